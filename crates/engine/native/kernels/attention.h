// Attention that costs each text's length squared, not the whole batch's.
//
// A block of neighbouring tokens is computed against the keys that it sees, and no others. A vector runs across the
// block's tokens, so the softmax needs no shuffles, and a token's sums do not depend on its place in the batch.
#pragma once

#include "vector.h"

namespace kindred {
namespace {

constexpr int QUERY_VECTORS = 2, QUERY_TOKENS = QUERY_VECTORS * LANES;
// The keys, or the values of a head, whose totals are in registers at once: half of all there are.
constexpr int STRIP = REGISTERS / 2 / QUERY_VECTORS;

// A strip may reach past a block's last key. What it finds there is not used.
inline int64_t padded_keys(const Attention & a) { return a.key_count + STRIP; }
inline float * gathered_keys(const Attention & a, int64_t head) {
    return a.gathered + head * padded_keys(a) * (a.keys.size + a.values.size);
}
inline float * gathered_values(const Attention & a, int64_t head) {
    return gathered_keys(a, head) + padded_keys(a) * a.keys.size;
}

size_t gathered_bytes(const Attention & a) {
    return a.keys.count * padded_keys(a) * (a.keys.size + a.values.size) * sizeof(float);
}
size_t attention_scratch_bytes(const Attention & a) {
    return (a.keys.size + a.values.size + padded_keys(a)) * QUERY_TOKENS * sizeof(float);
}

void gather_head(const Heads heads, int64_t head, int64_t tokens, float * to) {
    for (int64_t t = 0; t < tokens; t++, to += heads.size) {
        const char * from = heads.data + t * heads.token_bytes + head * heads.head_bytes;
        for (int64_t k = 0; k < heads.size; k += LANES) {
            store(to + k, heads.halves ? load_halves(from + 2 * k) : load(reinterpret_cast<const float *>(from) + k));
        }
    }
    std::memset(to, 0, STRIP * heads.size * sizeof(float));
}

// Each head's keys and values are put side by side. A row apart, they would share a few sets of the cache.
void gather(const Attention & a, Thread thread) {
    const Share share(thread, a.keys.count);
    for (int64_t head = share.begin; head < share.end; head++) {
        gather_head(a.keys, head, a.key_count, gathered_keys(a, head));
        gather_head(a.values, head, a.key_count, gathered_values(a, head));
    }
}

// totals[r] = the sum over i of factors[r x stride + i x step] x lanes[i].
template <int VECTORS>
inline void combine(const float * factors, int64_t stride, int64_t step, const Floats * lanes, int64_t count,
                    Floats (&totals)[STRIP][VECTORS]) {
    UNROLLED for (int r = 0; r < STRIP; r++) {
        UNROLLED for (int v = 0; v < VECTORS; v++) totals[r][v] = splat(0);
    }
    for (int64_t i = 0; i < count; i++, factors += step, lanes += VECTORS) {
        UNROLLED for (int r = 0; r < STRIP; r++) {
            const Floats factor = splat(factors[r * stride]);
            UNROLLED for (int v = 0; v < VECTORS; v++) totals[r][v] = multiply_add(factor, lanes[v], totals[r][v]);
        }
    }
}

// Writes a block's queries by value and then by token, scaled so that scores are powers of two.
template <int VECTORS>
inline void read_queries(const Attention & a, const QueryBlock & block, int64_t head, Floats * queries) {
    const char * first = a.queries.data + block.first * a.queries.token_bytes + head * a.queries.head_bytes;
    for (int v = 0; v < VECTORS; v++) {
        for (int64_t k = 0; k < a.keys.size; k += LANES) {
            Floats square[LANES];
            UNROLLED for (int t = 0; t < LANES; t++) {
                const int64_t token = least(v * LANES + t, block.tokens - 1);
                square[t]           = load(reinterpret_cast<const float *>(first + token * a.queries.token_bytes) + k);
            }
            transpose(square);
            UNROLLED for (int i = 0; i < LANES; i++) {
                queries[(k + i) * VECTORS + v] = times(square[i], splat(a.scale * LOG2_E));
            }
        }
    }
}

// Turns scores into weights that do not yet add up to 1, and returns the factor that makes them.
template <int VECTORS> inline Floats softmax(Floats * scores, const float * mask, int64_t keys) {
    constexpr float LOWEST   = -3e38f;
    Floats          peaks[2] = { splat(LOWEST), splat(LOWEST) }, total = splat(0);
    for (int64_t key = 0; mask && key < keys; key++) {
        scores[key * VECTORS] = add(scores[key * VECTORS], load(mask + key * QUERY_TOKENS));
    }
    for (int64_t key = 0; key < keys; key += 2) {
        peaks[0] = larger(peaks[0], scores[key * VECTORS]);
        peaks[1] = larger(peaks[1], scores[least(key + 1, keys - 1) * VECTORS]);
    }
    const Floats peak = larger(peaks[0], peaks[1]);
    for (int64_t key = 0; key < keys; key++) {
        total = add(total, scores[key * VECTORS] = power_of_two(subtract(scores[key * VECTORS], peak)));
    }
    // The peak's own weight is 1, so only a token that sees no key has less.
    return divide(splat(1), larger(splat(0.5f), total));
}

template <int VECTORS>
void attend_block(const Attention & given, const QueryBlock block, int64_t head, Floats * queries) {
    const Attention a    = given;
    const int64_t   keys = block.end_key - block.first_key, shared = head / (a.queries.count / a.keys.count);
    Floats *        mixed = queries + a.keys.size * VECTORS, *scores = mixed + a.values.size * VECTORS;
    Floats          totals[STRIP][VECTORS], factors[VECTORS];

    read_queries<VECTORS>(a, block, head, queries);
    for (int64_t key = 0; key < keys; key += STRIP) {
        combine(gathered_keys(a, shared) + (block.first_key + key) * a.keys.size, a.keys.size, 1, queries, a.keys.size,
                totals);
        UNROLLED for (int r = 0; r < STRIP; r++) {
            UNROLLED for (int v = 0; v < VECTORS; v++) scores[(key + r) * VECTORS + v] = totals[r][v];
        }
    }
    for (int v = 0; v < VECTORS; v++) {
        factors[v] = softmax<VECTORS>(scores + v, block.mask ? block.mask + v * LANES : nullptr, keys);
    }
    for (int64_t k = 0; k < a.values.size; k += STRIP) {
        combine(gathered_values(a, shared) + block.first_key * a.values.size + k, 1, a.values.size, scores, keys,
                totals);
        UNROLLED for (int r = 0; r < STRIP; r++) {
            UNROLLED for (int v = 0; v < VECTORS; v++) mixed[(k + r) * VECTORS + v] = times(totals[r][v], factors[v]);
        }
    }
    for (int v = 0; v < VECTORS; v++) {
        float * out = a.out + ((block.first + v * LANES) * a.queries.count + head) * a.values.size;
        for (int64_t k = 0; k < a.values.size; k += LANES) {
            Floats square[LANES];
            UNROLLED for (int i = 0; i < LANES; i++) square[i] = mixed[(k + i) * VECTORS + v];
            transpose(square);
            UNROLLED for (int t = 0; t < LANES; t++) {
                if (v * LANES + t < block.tokens) store(out + t * a.queries.count * a.values.size + k, square[t]);
            }
        }
    }
}

void attend(const Attention & a, Thread thread, char * scratch) {
    const Share share(thread, a.queries.count * a.block_count);
    for (int64_t i = share.begin; i < share.end; i++) {
        const QueryBlock & block = a.blocks[i % a.block_count];
        const auto         run   = block.tokens > LANES ? attend_block<QUERY_VECTORS> : attend_block<1>;
        run(a, block, i / a.block_count, reinterpret_cast<Floats *>(scratch));
    }
}

}  // namespace
}  // namespace kindred
