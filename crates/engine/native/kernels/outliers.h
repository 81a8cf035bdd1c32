// Turns a tile's activations into passes of 8-bit integers, for a format that has defined `Pass` and `quantise`.
//
// Each block of 32 is a pass. An outlier would drown the rest of its block, so such a block gets a second pass, with
// what rounding left of it. So do all blocks of a token that is to be treated with care.
#pragma once

namespace kindred {
namespace {

// A block holds an outlier if its peak is this many times the row's mean peak. For MiniLM this halves the error and
// costs about 3% of the time. 2 takes off another sixth, and costs 16%.
constexpr float OUTLIER = 4;

inline size_t tile_bytes(int64_t depth) { return 2 * depth / BLOCK * sizeof(Pass); }

inline float peak_of(const float * block) {
    Floats peaks = magnitude(load(block));
    UNROLLED for (int i = LANES; i < BLOCK; i += LANES) peaks = larger(peaks, magnitude(load(block + i)));
    return largest(peaks);
}

inline Pass & empty(Pass & pass, int64_t block) {
    UNROLLED for (size_t i = 0; i < sizeof pass / sizeof(float); i += LANES) {
        store(reinterpret_cast<float *>(&pass) + i, splat(0));
    }
    pass.block = int32_t(block);
    return pass;
}

void prepare_tile(const float * const * rows, const bool * careful, int tokens, int64_t depth, char * tile) {
    const int64_t blocks = depth / BLOCK;
    Pass *        passes = reinterpret_cast<Pass *>(tile);
    int64_t       count  = blocks;
    float         peaks[MAX_DEPTH / BLOCK][TILE_TOKENS], limits[TILE_TOKENS];
    for (int t = 0; t < tokens; t++) {
        float total = 0;
        for (int64_t b = 0; b < blocks; b++) total += peaks[b][t] = peak_of(rows[t] + b * BLOCK);
        limits[t] = careful[t] ? 0 : OUTLIER * total / blocks;
    }
    // Second passes follow all first ones in the order of their blocks, so a token's sum does not depend on its
    // neighbours.
    for (int64_t b = 0; b < blocks; b++) {
        Pass &first = empty(passes[b], b), *second = nullptr;
        for (int t = 0; t < tokens; t++) {
            if (peaks[b][t] > limits[t]) {
                if (!second) second = &empty(passes[count++], b);
                float rest[BLOCK];
                quantise(rows[t] + b * BLOCK, peaks[b][t], first, t, rest);
                quantise(rest, peak_of(rest), *second, t, nullptr);
            } else {
                quantise(rows[t] + b * BLOCK, peaks[b][t], first, t, nullptr);
            }
        }
    }
    passes[count - 1].last = true;
}

}  // namespace
}  // namespace kindred
