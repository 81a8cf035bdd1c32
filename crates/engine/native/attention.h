// Attention that costs each text's length squared, not the whole batch's.
//
// The mask tells which keys a token sees. Up to 16 neighbouring tokens of one text form a block, which is computed
// against that text's keys alone. A vector runs across the block's tokens, so the softmax needs no shuffles.
#pragma once

#include "simd.h"

#include <cstring>

namespace kindred {
namespace {

constexpr int      BLOCK_TOKENS = 16;
constexpr uint16_t HALF_HIDDEN  = 0xFC00;  // minus infinity
// Past this, a block's scores outgrow the cache and ggml's tiles do better.
constexpr int64_t MAX_KEYS = 2048;

struct Block {
    int64_t first, tokens, first_key, end_key;
    // The mask by key and token, in powers of two. Empty where every token sees every key of the block.
    std::vector<float> bias;
};

std::vector<Block> find_blocks(const ggml_tensor & mask, int64_t tokens, int64_t keys) {
    std::vector<Block> blocks;
    for (int64_t t = 0; t < tokens; t++) {
        const uint16_t * sees = row<uint16_t>(mask, t);
        int64_t          first = 0, end = keys;
        while (first < end && sees[first] == HALF_HIDDEN) first++;
        while (first < end && sees[end - 1] == HALF_HIDDEN) end--;
        Block * last = blocks.empty() ? nullptr : &blocks.back();
        if (last && last->tokens < BLOCK_TOKENS && first < last->end_key && end > last->first_key) {
            last->tokens++;
            last->first_key = std::min(last->first_key, first);
            last->end_key   = std::max(last->end_key, end);
        } else {
            blocks.push_back({ t, 1, first, end, {} });
        }
    }
    for (Block & block : blocks) {
        const int64_t width = block.end_key - block.first_key;
        uint16_t      any   = 0;
        for (int64_t t = 0; t < block.tokens; t++) {
            const uint16_t * sees = row<uint16_t>(mask, block.first + t) + block.first_key;
            for (int64_t key = 0; key < width; key++) any |= sees[key];
        }
        block.bias.resize(any ? width * BLOCK_TOKENS : 0);
        for (int64_t t = 0; any && t < block.tokens; t++) {
            const uint16_t * sees = row<uint16_t>(mask, block.first + t) + block.first_key;
            for (int64_t key = 0; key < width; key++) block.bias[key * BLOCK_TOKENS + t] = to_float(sees[key]) * LOG2_E;
        }
    }
    return blocks;
}

// out[r] = the sum over i of factors[r * stride + i * step] x lanes[i], where each of out and lanes is two vectors.
template <int ROWS>
void combine(const float * factors, int64_t stride, int64_t step, const __m256 * lanes, int64_t count, __m256 * out) {
    __m256 totals[ROWS][2] = {};
    for (int64_t i = 0; i < count; i++) {
        const __m256 low = lanes[2 * i], high = lanes[2 * i + 1];
#pragma GCC unroll 8
        for (int r = 0; r < ROWS; r++) {
            const __m256 factor = _mm256_set1_ps(factors[r * stride + i * step]);
            totals[r][0]        = _mm256_fmadd_ps(factor, low, totals[r][0]);
            totals[r][1]        = _mm256_fmadd_ps(factor, high, totals[r][1]);
        }
    }
#pragma GCC unroll 8
    for (int r = 0; r < ROWS; r++) {
        out[2 * r]     = totals[r][0];
        out[2 * r + 1] = totals[r][1];
    }
}

// `combine` for `rows` rows, rounded up to an even number.
void combine_rows(int64_t rows, const float * factors, int64_t stride, int64_t step, const __m256 * lanes,
                  int64_t count, __m256 * out) {
    for (int64_t r = 0; r < rows;) {
        // Six rows hide the latency of a multiply-add best, but two fours beat a six and a two.
        const int64_t left = rows - r, size = left > 8 || left == 6 || left == 5 ? 6 : left > 2 ? 4 : 2;
        const auto    tile = size == 6 ? combine<6> : size == 4 ? combine<4> : combine<2>;
        tile(factors + r * stride, stride, step, lanes, count, out + 2 * r);
        r += size;
    }
}

// Turns one half of a block's scores into weights, and returns one over their sum.
__m256 soften(__m256 * scores, const float * bias, int64_t keys) {
    __m256 top = _mm256_set1_ps(-1e30f), total = _mm256_set1_ps(1e-30f);
    for (int64_t key = 0; key < keys; key++) {
        if (bias) {
            scores[2 * key] = _mm256_add_ps(scores[2 * key], _mm256_loadu_ps(bias + key * BLOCK_TOKENS));
        }
        top = _mm256_max_ps(top, scores[2 * key]);
    }
    for (int64_t key = 0; key < keys; key++) {
        const __m256 power = _mm256_sub_ps(scores[2 * key], top);
        // A hidden key gets exactly nothing, and no weight is so small that it would make a slow subnormal.
        const __m256 counts = _mm256_cmp_ps(power, _mm256_set1_ps(-40), _CMP_NLT_UQ);
        scores[2 * key]     = _mm256_and_ps(exp2(power), counts);
        total               = _mm256_add_ps(total, scores[2 * key]);
    }
    return _mm256_div_ps(_mm256_set1_ps(1), total);
}

void widen_head(const ggml_tensor & halves, int64_t head, int64_t keys, float * out) {
    for (int64_t key = 0; key < keys; key++) {
        const __m128i * from = row<__m128i>(halves, key, head);
        for (int64_t i = 0; i < halves.ne[0] / 8; i++, out += 8) {
            _mm256_store_ps(out, _mm256_cvtph_ps(_mm_loadu_si128(from + i)));
        }
    }
}

bool attend(const ggml_compute_params & params, ggml_tensor & out) {
    const ggml_tensor &q = *out.src[0], &k = *out.src[1], &v = *out.src[2];
    const ggml_tensor *mask = out.src[3], *sinks = out.src[4];
    struct { float scale, max_bias, softcap; } settings;
    std::memcpy(&settings, out.op_params, sizeof settings);
    const int64_t key_size = k.ne[0], value_size = v.ne[0];
    if (!mask || mask->type != GGML_TYPE_F16 || !ggml_is_matrix(mask) || sinks || settings.max_bias != 0 ||
        settings.softcap != 0 || q.type != GGML_TYPE_F32 || k.type != GGML_TYPE_F16 || v.type != GGML_TYPE_F16 ||
        q.ne[3] != 1 || k.ne[2] != v.ne[2] || key_size % 8 != 0 || value_size % 8 != 0 || k.ne[1] > MAX_KEYS) {
        return false;
    }

    const std::vector<Block> blocks = find_blocks(*mask, q.ne[1], k.ne[1]);
    int64_t                  keys   = 0;
    for (const Block & block : blocks) keys = std::max(keys, block.end_key);

    // `combine_rows` may read one key and write one score past the last.
    thread_local Scratch<float> key_memory, value_memory, lane_memory;
    float *  head_keys   = key_memory.take((keys + 1) * key_size);
    float *  head_values = value_memory.take(keys * value_size);
    __m256 * queries = reinterpret_cast<__m256 *>(lane_memory.take((key_size + value_size + keys + 1) * BLOCK_TOKENS));
    __m256 * mixed   = queries + 2 * key_size;
    __m256 * scores  = mixed + 2 * value_size;

    const __m256  scale = _mm256_set1_ps(settings.scale * LOG2_E);
    const int64_t group = q.ne[2] / k.ne[2];
    const Share   share(params, q.ne[2]);
    for (int64_t head = share.begin; head < share.end; head++) {
        if (head == share.begin || head % group == 0) {
            widen_head(k, head / group, keys, head_keys);
            widen_head(v, head / group, keys, head_values);
        }
        for (const Block & block : blocks) {
            __m256 cells[8], shares[2];
            for (int half = 0; half < 2; half++) {
                for (int64_t i = 0; i < key_size; i += 8) {
                    for (int r = 0; r < 8; r++) {
                        const int64_t t = block.first + std::min<int64_t>(8 * half + r, block.tokens - 1);
                        cells[r]        = _mm256_mul_ps(_mm256_loadu_ps(row<float>(q, t, head) + i), scale);
                    }
                    transpose(cells);
                    for (int r = 0; r < 8; r++) queries[2 * (i + r) + half] = cells[r];
                }
            }

            const int64_t width = block.end_key - block.first_key;
            combine_rows(width, head_keys + block.first_key * key_size, key_size, 1, queries, key_size, scores);
            for (int half = 0; half < 2; half++) {
                shares[half] = soften(scores + half, block.bias.empty() ? nullptr : block.bias.data() + 8 * half, width);
            }
            combine_rows(value_size, head_values + block.first_key * value_size, 1, value_size, scores, width, mixed);

            for (int half = 0; half < 2; half++) {
                for (int64_t i = 0; i < value_size; i += 8) {
                    for (int r = 0; r < 8; r++) cells[r] = _mm256_mul_ps(mixed[2 * (i + r) + half], shares[half]);
                    transpose(cells);
                    for (int r = 0; r < 8 && 8 * half + r < block.tokens; r++) {
                        _mm256_storeu_ps(row<float>(out, head, block.first + 8 * half + r) + i, cells[r]);
                    }
                }
            }
        }
    }
    return true;
}

}  // namespace
}  // namespace kindred
