// Attention that costs each text's length squared, not the whole batch's.
//
// A block of neighbouring tokens is computed against the keys that it sees, and no others. A vector runs across the
// block's tokens, so the softmax needs no shuffles, and a token's sums do not depend on its place in the batch. Both
// products are in integers of 16 bits, which x86 multiplies twice as fast as floats.
#pragma once

#include "heads.h"

namespace kindred {
namespace {

constexpr int QUERY_TOKENS = QUERY_VECTORS * LANES;
// The most that one weight is scaled to, and that all of a token's add up to. Rounding may add a little to either.
constexpr float MAX_WEIGHT = 32000, MAX_WEIGHTS_SUM = 0.95f * INT32_MAX / VALUE_LENGTH;

size_t attention_scratch_bytes(const Attention & a) {
    return (a.keys.size + a.values.size + 1 + padded_keys(a)) * QUERY_TOKENS * sizeof(float);
}

// out[r] = the sum over i of the dot products of factors[r x stride + i x step] and lanes[i]. `count` is at least 1.
template <int VECTORS>
OUT_OF_LINE void combine(const Pair * factors, int64_t stride, int64_t step, const Floats * lanes, int64_t count,
                         Floats * out) {
    Ints totals[STRIP][VECTORS];
    UNROLLED for (int r = 0; r < STRIP; r++) {
        UNROLLED for (int v = 0; v < VECTORS; v++) totals[r][v] = splat_int(0);
    }
    do {
        UNROLLED for (int r = 0; r < STRIP; r++) {
            const Ints factor = splat_int(factors[r * stride]);
            UNROLLED for (int v = 0; v < VECTORS; v++) {
                totals[r][v] = add_pair_dots(totals[r][v], as_ints(lanes[v]), factor);
            }
        }
        factors += step;
        lanes += VECTORS;
    } while (--count);
    UNROLLED for (int r = 0; r < STRIP; r++) {
        UNROLLED for (int v = 0; v < VECTORS; v++) out[r * VECTORS + v] = to_floats(totals[r][v]);
    }
}

// Scratch memory holds the pairs in the place of the floats that they were made of.
inline Floats to_whole_pairs(Floats first, Floats second, Floats gain) {
    return as_floats(to_pairs(to_whole(first, gain), to_whole(second, gain)));
}

// Writes a block's queries by pair and then by token. Returns their units, which make scores powers of two.
template <int VECTORS>
inline Floats read_queries(const Attention & a, const QueryBlock & block, int64_t head, int v, Floats * queries) {
    const char * first      = a.queries.data + block.first * a.queries.token_bytes + head * a.queries.head_bytes;
    Floats       squares[2] = { splat(TINY), splat(0) };
    for (int64_t k = 0; k < a.keys.size; k += LANES) {
        Floats square[LANES];
        UNROLLED for (int t = 0; t < LANES; t++) {
            const int64_t token = least(v * LANES + t, block.tokens - 1);
            square[t]           = load(reinterpret_cast<const float *>(first + token * a.queries.token_bytes) + k);
        }
        transpose(square);
        UNROLLED for (int i = 0; i < LANES; i++) {
            queries[(k + i) * VECTORS + v] = square[i];
            squares[i % 2]                 = multiply_add(square[i], square[i], squares[i % 2]);
        }
    }
    const Floats length = square_roots(add(squares[0], squares[1]));
    // A little short, since `divide` rounds.
    const Floats gain = divide(splat(KEY_LENGTH - 8), length);
    for (int64_t k = 0; k < a.keys.size; k += 2) {
        queries[k / 2 * VECTORS + v] = to_whole_pairs(queries[k * VECTORS + v], queries[(k + 1) * VECTORS + v], gain);
    }
    return divide(splat(a.scale * LOG2_E), gain);
}

// Turns the dot products with `keys` keys into scores, and finds each token's highest.
template <int VECTORS>
inline void score(Floats * dots, const Floats * query_units, const float * key_units, const float * mask, int64_t keys,
                  Floats * peaks) {
    Floats highest[VECTORS];
    UNROLLED for (int v = 0; v < VECTORS; v++) highest[v] = splat(-3e38f);
    for (int64_t key = 0; key < keys; key++, dots += VECTORS) {
        UNROLLED for (int v = 0; v < VECTORS; v++) {
            Floats score = times(times(dots[v], splat(key_units[key])), query_units[v]);
            if (mask) score = add(score, load(mask + key * QUERY_TOKENS + v * LANES));
            highest[v] = larger(highest[v], dots[v] = score);
        }
    }
    UNROLLED for (int v = 0; v < VECTORS; v++) peaks[v] = highest[v];
}

// What makes a vector's weights whole numbers, and what then turns their sums of values into the result.
struct Weighting {
    Floats gain, factor;
};

// The softmax of one vector's scores, not yet divided by its total, and multiplied by the values' units.
template <int VECTORS>
OUT_OF_LINE Weighting weigh(Floats * scores, const Floats * highest, const float * units, int64_t keys) {
    const Floats peak  = *highest;
    Floats       total = splat(0), weights = splat(0), heaviest = splat(0);
    for (int64_t key = 0; key < keys; key++, scores += VECTORS) {
        const Floats power = subtract(*scores, peak), floor = splat(-MAX_POWER);
        const Floats share = zero_below(power, floor, power_of_two(power)), weight = times(share, splat(units[key]));
        *scores  = weight;
        total    = add(total, share);
        weights  = add(weights, weight);
        heaviest = larger(heaviest, weight);
    }
    const Floats unit = larger(times(heaviest, splat(1 / MAX_WEIGHT)), times(weights, splat(1 / MAX_WEIGHTS_SUM)));
    const Floats gain = divide(splat(1), larger(splat(TINY), unit));
    // The peak's own share is 1, so only a token that sees no key has less.
    return { gain, divide(splat(1), times(gain, larger(splat(0.5f), total))) };
}

template <int VECTORS>
void attend_block(const Attention & given, const QueryBlock block, int64_t head, Floats * queries) {
    const Attention    a = given;
    const GatheredHead from(a, head / (a.queries.count / a.keys.count));
    const int64_t      keys = block.end_key - block.first_key, depth = a.keys.size / 2;
    Floats *           mixed = queries + a.keys.size * VECTORS, *scores = mixed + (a.values.size + 1) * VECTORS;
    Floats             units[VECTORS], peaks[VECTORS];
    Weighting          weightings[VECTORS];

    for (int v = 0; v < VECTORS; v++) units[v] = read_queries<VECTORS>(a, block, head, v, queries);
    for (int64_t key = 0; key < keys; key += STRIP) {
        combine<VECTORS>(from.keys + (block.first_key + key) * depth, depth, 1, queries, depth, scores + key * VECTORS);
    }
    score<VECTORS>(scores, units, from.key_units + block.first_key, block.mask, keys, peaks);
    for (int v = 0; v < VECTORS; v++) {
        weightings[v] = weigh<VECTORS>(scores + v, peaks + v, from.value_units + block.first_key, keys);
        // The values come in pairs from an even key on, so there may be one more at either end.
        scores[v - VECTORS] = scores[keys * VECTORS + v] = splat(0);
    }
    const int64_t early = block.first_key % 2, pairs = keys ? groups(early + keys, 2) : 1;
    Floats *      weights = scores - early * VECTORS;
    for (int64_t pair = 0; pair < pairs; pair++) {
        UNROLLED for (int v = 0; v < VECTORS; v++) {
            const Floats * both         = weights + 2 * pair * VECTORS + v;
            weights[pair * VECTORS + v] = to_whole_pairs(both[0], both[VECTORS], weightings[v].gain);
        }
    }
    for (int64_t k = 0; k < a.values.size; k += STRIP) {
        combine<VECTORS>(from.values + block.first_key / 2 * a.values.size + k, 1, a.values.size, weights, pairs,
                         mixed + k * VECTORS);
    }
    for (int v = 0; v < VECTORS; v++) {
        float * out = a.out + ((block.first + v * LANES) * a.queries.count + head) * a.values.size;
        for (int64_t k = 0; k < a.values.size; k += LANES) {
            Floats square[LANES];
            UNROLLED for (int i = 0; i < LANES; i++) square[i] =
                times(mixed[(k + i) * VECTORS + v], weightings[v].factor);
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
