// The vector arithmetic that the kernels share.
#pragma once

#include "ggml-cpu-impl.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <immintrin.h>
#include <vector>

// Each CPU variant compiles these for its own instruction set, so nothing here may be shared between libraries.
namespace kindred {
namespace {

constexpr float LOG2_E = 1.44269504f;

// The stretch of `count` items that falls to this thread.
struct Share {
    int64_t begin, end;

    Share(const ggml_compute_params & params, int64_t count)
        : begin(count * params.ith / params.nth), end(count * (params.ith + 1) / params.nth) {}
};

// Memory that a thread reuses from one operation to the next, aligned to a cache line.
template <typename T> class Scratch {
    std::vector<char> bytes;

  public:
    T * take(size_t count) {
        bytes.resize(std::max(bytes.size(), count * sizeof(T) + 64));
        return reinterpret_cast<T *>((reinterpret_cast<uintptr_t>(bytes.data()) + 63) & ~uintptr_t(63));
    }
};

template <typename T> T * row(const ggml_tensor & tensor, int64_t i1, int64_t i2 = 0) {
    return reinterpret_cast<T *>(static_cast<char *>(tensor.data) + i1 * tensor.nb[1] + i2 * tensor.nb[2]);
}

inline float to_float(uint16_t half) {
    return _mm_cvtss_f32(_mm_cvtph_ps(_mm_cvtsi32_si128(half)));
}

inline float sum(__m256 v) {
    __m128 half = _mm_add_ps(_mm256_castps256_ps128(v), _mm256_extractf128_ps(v, 1));
    half        = _mm_add_ps(half, _mm_movehl_ps(half, half));
    return _mm_cvtss_f32(_mm_add_ss(half, _mm_movehdup_ps(half)));
}

// 2^x for |x| <= 126, to a relative error of 4e-6: the Taylor series of the fraction, shifted by the whole part.
inline __m256 exp2(__m256 x) {
    const __m256i whole    = _mm256_cvtps_epi32(x);
    const __m256  fraction = _mm256_sub_ps(x, _mm256_cvtepi32_ps(whole));
    __m256        series   = _mm256_set1_ps(0.00133335581f);
    for (float coefficient : { 0.00961812911f, 0.0555041087f, 0.240226507f, 0.693147181f, 1.0f }) {
        series = _mm256_fmadd_ps(series, fraction, _mm256_set1_ps(coefficient));
    }
    return _mm256_castsi256_ps(_mm256_add_epi32(_mm256_castps_si256(series), _mm256_slli_epi32(whole, 23)));
}

// Turns eight rows of eight 32-bit cells into eight columns.
inline void transpose(__m256 (&v)[8]) {
    __m256 pairs[8], quads[8];
    for (int i = 0; i < 8; i += 2) {
        pairs[i]     = _mm256_unpacklo_ps(v[i], v[i + 1]);
        pairs[i + 1] = _mm256_unpackhi_ps(v[i], v[i + 1]);
    }
    for (int i = 0; i < 8; i += 4) {
        quads[i]     = _mm256_shuffle_ps(pairs[i], pairs[i + 2], 0x44);
        quads[i + 1] = _mm256_shuffle_ps(pairs[i], pairs[i + 2], 0xEE);
        quads[i + 2] = _mm256_shuffle_ps(pairs[i + 1], pairs[i + 3], 0x44);
        quads[i + 3] = _mm256_shuffle_ps(pairs[i + 1], pairs[i + 3], 0xEE);
    }
    for (int i = 0; i < 4; i++) {
        v[i]     = _mm256_permute2f128_ps(quads[i], quads[i + 4], 0x20);
        v[i + 4] = _mm256_permute2f128_ps(quads[i], quads[i + 4], 0x31);
    }
}

}  // namespace
}  // namespace kindred
