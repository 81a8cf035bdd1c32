// The product of Q8_0 weights and float activations, in 16-bit integers.
//
// ggml converts to float and rescales after every block of 32 values. Here each whole row gets one scale, so the inner
// loop is only a multiply-add and an add. A row is scaled by its length, not by its largest value: by Cauchy-Schwarz,
// no dot product or part of one can then overflow 32 bits. Activations keep about 11 bits, where ggml keeps 8.
#pragma once

#include "simd.h"

#include <cstring>

namespace kindred {
namespace {

// The lengths that rows are scaled to. Their product, with room for rounding, is below 2^31.
constexpr float WEIGHT_LENGTH     = 65536;
constexpr float ACTIVATION_LENGTH = 32000;
// The longest row whose rounding errors still fit in that room.
constexpr int64_t MAX_DEPTH = 65536;

// A tile of 16 weight rows by 6 tokens takes 12 of the 16 registers.
constexpr int PANEL_ROWS  = 16;
constexpr int TILE_TOKENS = 6;

struct Q8Block {
    uint16_t scale;
    int8_t   values[32];
};

// Writes a row of activations as integers and returns what one unit is worth.
float quantise(const float * values, int64_t depth, int16_t * out) {
    __m256 squares[4] = {};
    for (int64_t k = 0; k < depth; k += 32) {
        for (int i = 0; i < 4; i++) {
            const __m256 v = _mm256_loadu_ps(values + k + 8 * i);
            squares[i]     = _mm256_fmadd_ps(v, v, squares[i]);
        }
    }
    const __m256 all = _mm256_add_ps(_mm256_add_ps(squares[0], squares[1]), _mm256_add_ps(squares[2], squares[3]));
    const float  unit  = std::sqrt(sum(all)) / ACTIVATION_LENGTH;
    const __m256 scale = _mm256_set1_ps(unit > 0 ? 1 / unit : 0);
    for (int64_t k = 0; k < depth; k += 16) {
        const __m256i low  = _mm256_cvtps_epi32(_mm256_mul_ps(_mm256_loadu_ps(values + k), scale));
        const __m256i high = _mm256_cvtps_epi32(_mm256_mul_ps(_mm256_loadu_ps(values + k + 8), scale));
        const __m256i both = _mm256_permute4x64_epi64(_mm256_packs_epi32(low, high), 0xD8);
        _mm256_store_si256(reinterpret_cast<__m256i *>(out + k), both);
    }
    return unit;
}

// Widens eight weight rows into every second vector of `panel`, where a vector holds two values of each row. Returns
// what one unit of each row is worth. `factors` has room for eight values for each block.
__m256 widen(const ggml_tensor & weights, int64_t first, int32_t * factors, __m256i * panel) {
    const int64_t   blocks = weights.ne[0] / 32;
    const Q8Block * rows[8];
    for (int r = 0; r < 8; r++) {
        rows[r] = row<Q8Block>(weights, first + r);
    }
    auto scales = [&](int64_t b) {
        return _mm256_cvtph_ps(_mm_setr_epi16(rows[0][b].scale, rows[1][b].scale, rows[2][b].scale, rows[3][b].scale,
                                              rows[4][b].scale, rows[5][b].scale, rows[6][b].scale, rows[7][b].scale));
    };

    // The length that a row would have if every value were 128 bounds its real one, and needs only the scales.
    __m256 squares = _mm256_set1_ps(1e-30f);
    for (int64_t b = 0; b < blocks; b++) {
        const __m256 scale = scales(b);
        _mm256_store_ps(reinterpret_cast<float *>(factors + 8 * b), scale);
        squares = _mm256_fmadd_ps(scale, scale, squares);
    }
    const __m256 unit = _mm256_mul_ps(_mm256_sqrt_ps(squares), _mm256_set1_ps(128 * std::sqrt(32.0f) / WEIGHT_LENGTH));
    const __m256 gain = _mm256_div_ps(_mm256_set1_ps(128), unit);

    for (int64_t b = 0; b < blocks; b++) {
        const __m256  scale  = _mm256_load_ps(reinterpret_cast<float *>(factors + 8 * b));
        const __m256i factor = _mm256_cvtps_epi32(_mm256_mul_ps(scale, gain));
        const __m256i twice  = _mm256_blend_epi16(factor, _mm256_slli_epi32(factor, 16), 0xAA);
        for (int half = 0; half < 2; half++) {
            __m256 cells[8];
            for (int r = 0; r < 8; r++) {
                const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i *>(rows[r][b].values + 16 * half));
                cells[r]            = _mm256_castsi256_ps(_mm256_slli_epi16(_mm256_cvtepi8_epi16(bytes), 8));
            }
            transpose(cells);
            for (int pair = 0; pair < 8; pair++) {
                // (256 value x factor) >> 15 is value x scale / unit.
                panel[2 * (16 * b + 8 * half + pair)] = _mm256_mulhrs_epi16(_mm256_castps_si256(cells[pair]), twice);
            }
        }
    }
    return unit;
}

struct Panel {
    const __m256i * weights;
    __m256          units[2];
    int64_t         depth;
};

inline __m256i multiply_add(__m256i total, __m256i a, __m256i b) {
#if defined(__GNUC__)
    // Given the intrinsics, GCC reorders the sums and moves the totals from register to register.
    __m256i product;
    asm("vpmaddwd %3, %2, %1\n\tvpaddd %1, %0, %0" : "+x"(total), "=&x"(product) : "x"(a), "x"(b));
    return total;
#else
    return _mm256_add_epi32(total, _mm256_madd_epi16(a, b));
#endif
}

template <int TOKENS>
void multiply_tile(const Panel & panel, const int16_t * tokens, const float * units, float * out, int64_t out_stride) {
    __m256i totals[TOKENS][2] = {};
#pragma GCC unroll 4
    for (int64_t k = 0; k < panel.depth; k += 2) {
        const __m256i low = panel.weights[k], high = panel.weights[k + 1];
#pragma GCC unroll 8
        for (int t = 0; t < TOKENS; t++) {
            int32_t pair;
            std::memcpy(&pair, tokens + t * panel.depth + k, sizeof pair);
            const __m256i both = _mm256_set1_epi32(pair);
            totals[t][0]       = multiply_add(totals[t][0], low, both);
            totals[t][1]       = multiply_add(totals[t][1], high, both);
        }
    }
#pragma GCC unroll 8
    for (int t = 0; t < TOKENS; t++) {
        for (int half = 0; half < 2; half++) {
            const __m256 unit = _mm256_mul_ps(panel.units[half], _mm256_set1_ps(units[t]));
            _mm256_storeu_ps(out + t * out_stride + 8 * half, _mm256_mul_ps(_mm256_cvtepi32_ps(totals[t][half]), unit));
        }
    }
}

bool multiply(const ggml_compute_params & params, ggml_tensor & out) {
    const ggml_tensor &weights = *out.src[0], &input = *out.src[1];
    const int64_t      depth = weights.ne[0], count = input.ne[1];
    // Weights with `extra` have been repacked for another kernel, such as AMX.
    if (weights.type != GGML_TYPE_Q8_0 || weights.extra || input.type != GGML_TYPE_F32 || out.type != GGML_TYPE_F32 ||
        !ggml_is_matrix(&weights) || !ggml_is_matrix(&input) || input.nb[0] != sizeof(float) ||
        !ggml_is_contiguous(&out) || weights.ne[1] % PANEL_ROWS != 0 || depth > MAX_DEPTH) {
        return false;
    }

    // Each thread quantises all tokens for itself, which costs less than waiting at a barrier.
    thread_local Scratch<int16_t> token_memory, panel_memory;
    thread_local Scratch<float>   unit_memory;
    thread_local Scratch<int32_t> factor_memory;
    int16_t * tokens  = token_memory.take(count * depth);
    float *   units   = unit_memory.take(count);
    int32_t * factors = factor_memory.take(depth / 4);
    __m256i * widened = reinterpret_cast<__m256i *>(panel_memory.take(PANEL_ROWS * depth));
    for (int64_t t = 0; t < count; t++) {
        units[t] = quantise(row<float>(input, t), depth, tokens + t * depth);
    }

    constexpr decltype(&multiply_tile<1>) tiles[TILE_TOKENS] = { multiply_tile<1>, multiply_tile<2>, multiply_tile<3>,
                                                                 multiply_tile<4>, multiply_tile<5>, multiply_tile<6> };
    const Share share(params, weights.ne[1] / PANEL_ROWS);
    for (int64_t first = share.begin * PANEL_ROWS; first < share.end * PANEL_ROWS; first += PANEL_ROWS) {
        const Panel panel = {
            widened, { widen(weights, first, factors, widened), widen(weights, first + 8, factors, widened + 1) }, depth
        };
        for (int64_t t = 0; t < count; t += TILE_TOKENS) {
            const auto tile = tiles[std::min<int64_t>(TILE_TOKENS, count - t) - 1];
            tile(panel, tokens + t * depth, units + t, row<float>(out, t) + first, out.ne[0]);
        }
    }
    return true;
}

}  // namespace
}  // namespace kindred
