// The thin layer over each instruction set's vectors, and the arithmetic that the kernels share.
#pragma once

#include "../kernels.h"

#include <cstring>

#if defined(__clang__)
#define UNROLLED    _Pragma("unroll")
#define OUT_OF_LINE __attribute__((noinline))
#elif defined(__GNUC__)
#define UNROLLED    _Pragma("GCC unroll 32")
#define OUT_OF_LINE __attribute__((noinline))
#else
#define UNROLLED
#define OUT_OF_LINE
#endif

#if defined(KINDRED_AMX) || defined(KINDRED_AVX512_VNNI)
#include "vector_avx512.h"
#elif defined(KINDRED_AVX_VNNI) || defined(KINDRED_AVX2)
#include "vector_avx2.h"
#else
#include "vector_neon.h"
#endif

namespace kindred {
namespace {

constexpr int64_t CACHE_LINE = 64;

inline int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }
inline int64_t groups(int64_t count, int64_t size) { return (count + size - 1) / size; }
inline int64_t token_at(Tokens tokens, int64_t index) { return tokens.picked ? tokens.picked[index] : index; }

// The stretch of `count` items that falls to a thread.
struct Share {
    int64_t begin, end;

    Share(Thread thread, int64_t count)
        : begin(count * thread.index / thread.count), end(count * (thread.index + 1) / thread.count) {}
};

inline Ints splat_cell(const void * cell) {
    int32_t bits;
    std::memcpy(&bits, cell, sizeof bits);
    return splat_int(bits);
}

// 1.5 x 2^23. Near it, floats are whole numbers and count up as their bits do.
constexpr float   WHOLE      = 12582912.0f;
constexpr int32_t WHOLE_BITS = 0x4B400000;
// Keeps the scale of a block of zeros from being divided by.
constexpr float TINY = 1e-20f;
// Exponents are kept within this of 0, which keeps infinities and slow subnormal numbers out of the sums.
constexpr float MAX_POWER = 60;

// 2^x for x within MAX_POWER of 0, to a relative error of 1e-4: a polynomial of the fraction, shifted by the rest.
inline Floats power_of_two(Floats x) {
#if defined(KINDRED_AMX) || defined(KINDRED_AVX512_VNNI)
    const Floats fraction = _mm512_reduce_ps(x, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC);
    Floats       series   = multiply_add(splat(0.0770670f), fraction, splat(0.2276450f));
    series                = multiply_add(series, fraction, splat(0.6951168f));
    return _mm512_scalef_ps(multiply_add(series, fraction, splat(1)), x);
#else
    const Floats whole = add(x, splat(WHOLE)), fraction = subtract(x, subtract(whole, splat(WHOLE)));
    Floats       series = multiply_add(splat(0.0550089f), fraction, splat(0.2422110f));
    series              = multiply_add(series, fraction, splat(0.6932829f));
    series              = multiply_add(series, fraction, splat(1));
    return as_floats(add_ints(as_ints(series), to_exponent(as_ints(whole))));
#endif
}

}  // namespace
}  // namespace kindred
