// Reads an attention mask into blocks of tokens, each with the keys that it sees.
#pragma once

#include "../kernels.h"

#include <algorithm>
#include <vector>

namespace kindred {

// Minus infinity, as a half float.
constexpr uint16_t HIDDEN = 0xFC00;

inline bool seen(uint16_t half) { return half != HIDDEN; }

// For each token, whether the run of keys that it sees is at most `reach` long.
inline std::vector<uint8_t> see_little(const uint16_t * mask, int64_t keys, int64_t tokens, int64_t reach) {
    std::vector<uint8_t> little(tokens);
    for (int64_t t = 0; t < tokens; t++) {
        const uint16_t *row = mask + t * keys, *first = std::find_if(row, row + keys, seen);
        little[t] = row + keys - first <= reach || !seen(first[reach]);
    }
    return little;
}

struct QueryBlocks {
    std::vector<QueryBlock>         blocks;
    std::vector<std::vector<float>> masks;
    int64_t                         key_count = 0;

    // `mask` has a row of half floats for each token. `to_float` converts those that are neither 0 nor hidden.
    QueryBlocks(const uint16_t * mask, int64_t keys, Tokens tokens, int64_t block_tokens, float (*to_float)(uint16_t)) {
        for (int64_t i = 0; i < tokens.count; i++) {
            const int64_t    token = tokens.picked ? tokens.picked[i] : i;
            const uint16_t * row   = mask + token * keys;
            int64_t          first = std::find_if(row, row + keys, seen) - row, end = keys;
            while (first < end && !seen(row[end - 1])) end--;
            if (first == end) first = end = 0;
            QueryBlock * last = blocks.empty() ? nullptr : &blocks.back();
            if (last && last->tokens < block_tokens && last->first + last->tokens == token && first < last->end_key &&
                end > last->first_key) {
                last->tokens++;
                last->first_key = std::min(last->first_key, first);
                last->end_key   = std::max(last->end_key, end);
            } else {
                blocks.push_back({ token, 1, first, end, nullptr });
            }
            key_count = std::max(key_count, end);
        }
        const float hidden = to_float(HIDDEN);
        for (QueryBlock & block : blocks) {
            const uint16_t * corner = mask + block.first * keys + block.first_key;
            const int64_t    width  = block.end_key - block.first_key;
            uint16_t         any    = 0;
            for (int64_t t = 0; t < block.tokens; t++) {
                for (int64_t key = 0; key < width; key++) any |= corner[t * keys + key];
            }
            if (!any) continue;
            float * powers = masks.emplace_back(width * block_tokens).data();
            for (int64_t t = 0; t < block.tokens; t++) {
                for (int64_t key = 0; key < width; key++) {
                    const uint16_t half            = corner[t * keys + key];
                    powers[key * block_tokens + t] = half == 0 ? 0 : half == HIDDEN ? hidden : to_float(half) * LOG2_E;
                }
            }
            block.mask = powers;
        }
    }
};

}  // namespace kindred
