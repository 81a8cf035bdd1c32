// GELU by arithmetic, eight values at a time, in place of ggml's table of half floats.
#pragma once

#include "simd.h"

namespace kindred {
namespace {

bool gelu(const ggml_compute_params & params, ggml_tensor & out) {
    const ggml_tensor & in = *out.src[0];
    if (ggml_get_unary_op(&out) != GGML_UNARY_OP_GELU || in.type != GGML_TYPE_F32 || out.type != GGML_TYPE_F32 ||
        !ggml_is_contiguous(&in) || !ggml_is_contiguous(&out) || ggml_nelements(&in) % 8 != 0) {
        return false;
    }
    // x (1 + tanh u) / 2 = x / (1 + e^-2u), where u = sqrt(2 / pi) (x + 0.044715 x^3).
    const float  linear = -2 * 0.797884561f * LOG2_E;
    const __m256 a = _mm256_set1_ps(linear), b = _mm256_set1_ps(linear * 0.044715f);
    const __m256 low = _mm256_set1_ps(-40), high = _mm256_set1_ps(40), one = _mm256_set1_ps(1);
    const float * from = row<float>(in, 0);
    float *       to   = row<float>(out, 0);
    const Share   share(params, ggml_nelements(&in) / 8);
    for (int64_t i = share.begin * 8; i < share.end * 8; i += 8) {
        const __m256 x     = _mm256_loadu_ps(from + i);
        const __m256 power = _mm256_mul_ps(x, _mm256_fmadd_ps(_mm256_mul_ps(x, x), b, a));
        const __m256 decay = exp2(_mm256_min_ps(_mm256_max_ps(power, low), high));
        _mm256_storeu_ps(to + i, _mm256_div_ps(x, _mm256_add_ps(one, decay)));
    }
    return true;
}

}  // namespace
}  // namespace kindred
