// Vectors of 256 bits on x86.
#pragma once

#include <immintrin.h>

namespace kindred {
namespace {

using Floats = __m256;
using Ints   = __m256i;

constexpr int LANES = 8, REGISTERS = 16;

inline Floats load(const float * from) { return _mm256_loadu_ps(from); }
inline void store(float * to, Floats v) { _mm256_storeu_ps(to, v); }
inline Floats splat(float x) { return _mm256_set1_ps(x); }
inline Floats add(Floats a, Floats b) { return _mm256_add_ps(a, b); }
inline Floats subtract(Floats a, Floats b) { return _mm256_sub_ps(a, b); }
inline Floats times(Floats a, Floats b) { return _mm256_mul_ps(a, b); }
inline Floats multiply_add(Floats a, Floats b, Floats c) { return _mm256_fmadd_ps(a, b, c); }
inline Floats divide(Floats a, Floats b) { return _mm256_div_ps(a, b); }
inline Floats larger(Floats a, Floats b) { return _mm256_max_ps(a, b); }
inline Floats smaller(Floats a, Floats b) { return _mm256_min_ps(a, b); }
inline Floats magnitude(Floats v) { return _mm256_andnot_ps(splat(-0.0f), v); }
inline float square_root(float x) { return _mm_cvtss_f32(_mm_sqrt_ss(_mm_set_ss(x))); }
inline Floats square_roots(Floats v) { return _mm256_sqrt_ps(v); }
inline Floats zero_below(Floats x, Floats limit, Floats v) {
    return _mm256_and_ps(_mm256_cmp_ps(x, limit, _CMP_NLT_UQ), v);
}

inline float sum(Floats v) {
    __m128 half = _mm_add_ps(_mm256_castps256_ps128(v), _mm256_extractf128_ps(v, 1));
    half        = _mm_add_ps(half, _mm_movehl_ps(half, half));
    return _mm_cvtss_f32(_mm_add_ss(half, _mm_movehdup_ps(half)));
}

inline float largest(Floats v) {
    __m128 half = _mm_max_ps(_mm256_castps256_ps128(v), _mm256_extractf128_ps(v, 1));
    half        = _mm_max_ps(half, _mm_movehl_ps(half, half));
    return _mm_cvtss_f32(_mm_max_ss(half, _mm_movehdup_ps(half)));
}

inline float from_half(uint16_t half) { return _mm_cvtss_f32(_mm_cvtph_ps(_mm_cvtsi32_si128(half))); }
inline Floats load_halves(const void * from) {
    return _mm256_cvtph_ps(_mm_loadu_si128(static_cast<const __m128i *>(from)));
}

inline Ints load_ints(const void * from) { return _mm256_loadu_si256(static_cast<const __m256i *>(from)); }
inline void store_ints(void * to, Ints v) { _mm256_storeu_si256(static_cast<__m256i *>(to), v); }
inline Ints splat_int(int32_t x) { return _mm256_set1_epi32(x); }
inline Ints add_ints(Ints a, Ints b) { return _mm256_add_epi32(a, b); }
inline Ints to_exponent(Ints v) { return _mm256_slli_epi32(v, 23); }
inline Ints as_ints(Floats v) { return _mm256_castps_si256(v); }
inline Floats as_floats(Ints v) { return _mm256_castsi256_ps(v); }
inline Floats to_floats(Ints v) { return _mm256_cvtepi32_ps(v); }
inline Ints load_bytes(const int8_t * from) {
    return _mm256_cvtepi8_epi32(_mm_loadl_epi64(reinterpret_cast<const __m128i *>(from)));
}
inline void store_low_halves(void * to, Ints v) {
    const Ints low = _mm256_shuffle_epi8(v, _mm256_set1_epi64x(0x0D0C090805040100));
    _mm_storeu_si128(static_cast<__m128i *>(to), _mm256_castsi256_si128(_mm256_permute4x64_epi64(low, 0x08)));
}
// The low half of each lane of `a`, and then that of `b`.
inline Ints to_pairs(Ints a, Ints b) { return _mm256_blend_epi16(a, _mm256_slli_epi32(b, 16), 0xAA); }
inline void prefetch(const char * at) { _mm_prefetch(at, _MM_HINT_T1); }

// The instruction takes the weights as unsigned, so this is added to them.
constexpr int WEIGHT_OFFSET = 128;

#if defined(KINDRED_AVX_VNNI)
inline void store_low_bytes(int8_t * to, Ints v) {
    const Ints low = _mm256_shuffle_epi8(v, splat_int(0x0C080400));
    _mm_storel_epi64(reinterpret_cast<__m128i *>(to),
                     _mm_unpacklo_epi32(_mm256_castsi256_si128(low), _mm256_extracti128_si256(low, 1)));
}

// Adds to each lane the dot product of its four bytes in `a` and `b`.
inline Ints add_dots(Ints total, Ints a, Ints b) {
#if defined(__GNUC__) && !defined(__clang__)
    // Given the intrinsic, GCC moves the totals from register to register.
    asm("%{vex%} vpdpbusd %2, %1, %0" : "+x"(total) : "x"(a), "x"(b));
    return total;
#else
    return _mm256_dpbusd_avx_epi32(total, a, b);
#endif
}
#endif

// Adds to each lane the dot product of its two halves in `a` and `b`.
inline Ints add_pair_dots(Ints total, Ints a, Ints b) {
#if !defined(KINDRED_AVX_VNNI)
    return add_ints(total, _mm256_madd_epi16(a, b));
#elif defined(__GNUC__) && !defined(__clang__)
    asm("%{vex%} vpdpwssd %2, %1, %0" : "+x"(total) : "x"(a), "x"(b));
    return total;
#else
    return _mm256_dpwssd_avx_epi32(total, a, b);
#endif
}

inline void transpose(Floats (&v)[LANES]) {
    Floats pairs[LANES], quads[LANES];
    UNROLLED for (int i = 0; i < LANES; i += 2) {
        pairs[i]     = _mm256_unpacklo_ps(v[i], v[i + 1]);
        pairs[i + 1] = _mm256_unpackhi_ps(v[i], v[i + 1]);
    }
    UNROLLED for (int i = 0; i < LANES; i += 4) {
        quads[i]     = _mm256_shuffle_ps(pairs[i], pairs[i + 2], 0x44);
        quads[i + 1] = _mm256_shuffle_ps(pairs[i], pairs[i + 2], 0xEE);
        quads[i + 2] = _mm256_shuffle_ps(pairs[i + 1], pairs[i + 3], 0x44);
        quads[i + 3] = _mm256_shuffle_ps(pairs[i + 1], pairs[i + 3], 0xEE);
    }
    UNROLLED for (int i = 0; i < 4; i++) {
        v[i]     = _mm256_permute2f128_ps(quads[i], quads[i + 4], 0x20);
        v[i + 4] = _mm256_permute2f128_ps(quads[i], quads[i + 4], 0x31);
    }
}

}  // namespace
}  // namespace kindred
