// Rounds attention's keys and values to 16 bits, and puts each head's side by side. A row apart, they would share a
// few sets of the cache.
#pragma once

#include "vector.h"

namespace kindred {
namespace {

// Two numbers of 16 bits, which `add_pair_dots` multiplies by two others in one step.
using Pair = int32_t;

constexpr int QUERY_VECTORS = 2;
// The keys, or the values of a head, whose totals are in registers at once: half of all there are.
constexpr int STRIP = REGISTERS / 2 / QUERY_VECTORS;
// What a query or a key is scaled to. A dot product is at most the product of the two lengths, so it fits 32 bits.
constexpr float KEY_LENGTH = 32767;
// What a token's values are scaled to. The rest of 32 bits is for their weights.
constexpr float VALUE_LENGTH = 8191;

// Even. A strip may reach past a block's last key, and what it finds there is not used.
inline int64_t padded_keys(const Attention & a) { return groups(a.key_count, 2) * 2 + STRIP; }

// One head's part of `Attention::gathered`.
struct GatheredHead {
    // What 1 stands for in each token's key, and in its values.
    float *key_units, *value_units;
    // By token. A pair holds two neighbouring numbers of a key.
    Pair * keys;
    // By two tokens. A pair holds the same value of each.
    Pair * values;

    static size_t floats(const Attention & a) {
        return groups(padded_keys(a) * (2 + (a.keys.size + a.values.size) / 2), LANES) * LANES;
    }

    GatheredHead(const Attention & a, int64_t head) {
        values      = reinterpret_cast<Pair *>(a.gathered + head * floats(a));
        keys        = values + padded_keys(a) * a.values.size / 2;
        key_units   = reinterpret_cast<float *>(keys + padded_keys(a) * a.keys.size / 2);
        value_units = key_units + padded_keys(a);
    }
};

size_t gathered_bytes(const Attention & a) { return a.keys.count * GatheredHead::floats(a) * sizeof(float); }

// The nearest whole numbers to `values` times `gain`, in the low 16 bits.
inline Ints to_whole(Floats values, Floats gain) { return as_ints(multiply_add(values, gain, splat(WHOLE))); }

// One token's part of one head.
template <bool HALVES> struct Head {
    const char * data;
    float        unit;
    Floats       gain;

    Head(const Heads & heads, int64_t head, int64_t token, float length)
        : data(heads.data + token * heads.token_bytes + head * heads.head_bytes) {
        Floats squares = splat(0);
        for (int64_t k = 0; k < heads.size; k += LANES) squares = multiply_add(at(k), at(k), squares);
        unit = square_root(sum(squares) + TINY) * (1 / length);
        gain = splat(1 / unit);
    }

    Floats at(int64_t k) const {
        return HALVES ? load_halves(data + 2 * k) : load(reinterpret_cast<const float *>(data) + k);
    }
    Ints whole(int64_t k) const { return to_whole(at(k), gain); }
};

template <bool HALVES> void gather_keys(const Heads heads, int64_t head, int64_t tokens, const GatheredHead to) {
    for (int64_t t = 0; t < tokens; t++) {
        const Head<HALVES> key(heads, head, t, KEY_LENGTH);
        to.key_units[t] = key.unit;
        for (int64_t k = 0; k < heads.size; k += LANES)
            store_low_halves(to.keys + (t * heads.size + k) / 2, key.whole(k));
    }
    std::memset(to.keys + tokens * heads.size / 2, 0, STRIP * heads.size / 2 * sizeof(Pair));
}

template <bool HALVES> void gather_values(const Heads heads, int64_t head, int64_t tokens, const GatheredHead to) {
    for (int64_t t = 0; t < tokens; t += 2) {
        const Head<HALVES> first(heads, head, t, VALUE_LENGTH),
            second(heads, head, least(t + 1, tokens - 1), VALUE_LENGTH);
        to.value_units[t]     = first.unit;
        to.value_units[t + 1] = second.unit;
        for (int64_t k = 0; k < heads.size; k += LANES) {
            store_ints(to.values + t / 2 * heads.size + k, to_pairs(first.whole(k), second.whole(k)));
        }
    }
}

void gather(const Attention & a, Thread thread) {
    const Share share(thread, a.keys.count);
    for (int64_t head = share.begin; head < share.end; head++) {
        (a.keys.halves ? gather_keys<true> : gather_keys<false>)(a.keys, head, a.key_count, { a, head });
        (a.values.halves ? gather_values<true> : gather_values<false>)(a.values, head, a.key_count, { a, head });
    }
}

}  // namespace
}  // namespace kindred
