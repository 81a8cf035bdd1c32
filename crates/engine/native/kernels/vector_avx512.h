// Vectors of 512 bits on x86.
#pragma once

#include <immintrin.h>

namespace kindred {
namespace {

using Floats = __m512;
using Ints   = __m512i;

constexpr int LANES = 16, REGISTERS = 32;

inline Floats load(const float * from) { return _mm512_loadu_ps(from); }
inline void store(float * to, Floats v) { _mm512_storeu_ps(to, v); }
inline Floats splat(float x) { return _mm512_set1_ps(x); }
inline Floats add(Floats a, Floats b) { return _mm512_add_ps(a, b); }
inline Floats subtract(Floats a, Floats b) { return _mm512_sub_ps(a, b); }
inline Floats times(Floats a, Floats b) { return _mm512_mul_ps(a, b); }
inline Floats multiply_add(Floats a, Floats b, Floats c) { return _mm512_fmadd_ps(a, b, c); }
// To 14 bits, in a fifth of a division's time.
inline Floats divide(Floats a, Floats b) { return _mm512_mul_ps(a, _mm512_rcp14_ps(b)); }
inline Floats larger(Floats a, Floats b) { return _mm512_max_ps(a, b); }
inline Floats smaller(Floats a, Floats b) { return _mm512_min_ps(a, b); }
inline Floats magnitude(Floats v) { return _mm512_abs_ps(v); }
inline float sum(Floats v) { return _mm512_reduce_add_ps(v); }
inline float largest(Floats v) { return _mm512_reduce_max_ps(v); }
inline float square_root(float x) { return _mm_cvtss_f32(_mm_sqrt_ss(_mm_set_ss(x))); }
inline Floats square_roots(Floats v) { return _mm512_sqrt_ps(v); }
inline Floats zero_below(Floats x, Floats limit, Floats v) {
    return _mm512_maskz_mov_ps(_mm512_cmp_ps_mask(x, limit, _CMP_NLT_UQ), v);
}

inline float from_half(uint16_t half) { return _mm_cvtss_f32(_mm_cvtph_ps(_mm_cvtsi32_si128(half))); }
inline Floats load_halves(const void * from) {
    return _mm512_cvtph_ps(_mm256_loadu_si256(static_cast<const __m256i *>(from)));
}

inline Ints load_ints(const void * from) { return _mm512_loadu_si512(from); }
inline void store_ints(void * to, Ints v) { _mm512_storeu_si512(to, v); }
inline Ints splat_int(int32_t x) { return _mm512_set1_epi32(x); }
inline Ints as_ints(Floats v) { return _mm512_castps_si512(v); }
inline Floats as_floats(Ints v) { return _mm512_castsi512_ps(v); }
inline Floats to_floats(Ints v) { return _mm512_cvtepi32_ps(v); }
inline Ints load_bytes(const int8_t * from) {
    return _mm512_cvtepi8_epi32(_mm_loadu_si128(reinterpret_cast<const __m128i *>(from)));
}
inline void store_low_bytes(int8_t * to, Ints v) {
    _mm_storeu_si128(reinterpret_cast<__m128i *>(to), _mm512_cvtepi32_epi8(v));
}
inline void store_low_halves(void * to, Ints v) {
    _mm256_storeu_si256(static_cast<__m256i *>(to), _mm512_cvtepi32_epi16(v));
}
// The low half of each lane of `a`, and then that of `b`.
inline Ints to_pairs(Ints a, Ints b) { return _mm512_mask_blend_epi16(0xAAAAAAAA, a, _mm512_slli_epi32(b, 16)); }
inline void prefetch(const char * at) { _mm_prefetch(at, _MM_HINT_T1); }

// The instruction takes the weights as unsigned, so this is added to them.
constexpr int WEIGHT_OFFSET = 128;

// Adds to each lane the dot product of its four bytes in `a` and `b`.
inline Ints add_dots(Ints total, Ints a, Ints b) {
#if defined(__GNUC__) && !defined(__clang__)
    // Given the intrinsic, GCC moves the totals from register to register.
    asm("vpdpbusd %2, %1, %0" : "+v"(total) : "v"(a), "v"(b));
    return total;
#else
    return _mm512_dpbusd_epi32(total, a, b);
#endif
}

// Adds to each lane the dot product of its two halves in `a` and `b`.
inline Ints add_pair_dots(Ints total, Ints a, Ints b) {
#if defined(__GNUC__) && !defined(__clang__)
    asm("vpdpwssd %2, %1, %0" : "+v"(total) : "v"(a), "v"(b));
    return total;
#else
    return _mm512_dpwssd_epi32(total, a, b);
#endif
}

inline void transpose(Floats (&v)[LANES]) {
    Floats t[LANES];
    UNROLLED for (int i = 0; i < LANES; i += 2) {
        t[i]     = _mm512_unpacklo_ps(v[i], v[i + 1]);
        t[i + 1] = _mm512_unpackhi_ps(v[i], v[i + 1]);
    }
    UNROLLED for (int i = 0; i < LANES; i += 4) {
        v[i]     = _mm512_shuffle_ps(t[i], t[i + 2], 0x44);
        v[i + 1] = _mm512_shuffle_ps(t[i], t[i + 2], 0xEE);
        v[i + 2] = _mm512_shuffle_ps(t[i + 1], t[i + 3], 0x44);
        v[i + 3] = _mm512_shuffle_ps(t[i + 1], t[i + 3], 0xEE);
    }
    UNROLLED for (int i = 0; i < 8; i++) {
        const int at = i + (i & 4);
        t[at]        = _mm512_shuffle_f32x4(v[at], v[at + 4], 0x88);
        t[at + 4]    = _mm512_shuffle_f32x4(v[at], v[at + 4], 0xDD);
    }
    UNROLLED for (int i = 0; i < 8; i++) {
        v[i]     = _mm512_shuffle_f32x4(t[i], t[i + 8], 0x88);
        v[i + 8] = _mm512_shuffle_f32x4(t[i], t[i + 8], 0xDD);
    }
}

}  // namespace
}  // namespace kindred
