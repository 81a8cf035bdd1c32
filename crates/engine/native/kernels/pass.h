// A tile's activations as 8-bit integers.
#pragma once

#include "vector.h"

namespace kindred {
namespace {

// One multiplication by up to BLOCKS neighbouring blocks of the weights. A token with no part in it has the scale 0.
// A tile's passes follow each other, and each takes only the room of its own blocks.
template <int TOKENS, int BLOCKS> struct PassOf {
    // What each token's totals start from: it cancels WEIGHT_OFFSET.
    int32_t starts[TOKENS];
    float   scales[TOKENS];
    int16_t first_block, blocks;
    bool    last;
    alignas(BLOCK) int8_t values[BLOCKS][TOKENS][BLOCK];

    static constexpr size_t bytes(int64_t blocks) { return sizeof(PassOf) - (BLOCKS - blocks) * TOKENS * BLOCK; }

    // Lets the compiler drop the loops over a pass that cannot have a second block.
    int64_t length() const { return BLOCKS == 1 ? 1 : blocks; }

    const PassOf * next() const {
        return reinterpret_cast<const PassOf *>(reinterpret_cast<const char *>(this) + bytes(length()));
    }
};

}  // namespace
}  // namespace kindred
