// Turns a tile's activations into passes of 8-bit integers, for a format that has defined `Pass` and `quantise`.
//
// Each span is a pass. An outlier would drown the rest of its span, so its block gets a pass of its own, and the span's
// pass takes only what rounding left of that block. So do all blocks of a token that is to be treated with care.
#pragma once

namespace kindred {
namespace {

// A block holds an outlier if its peak is this many times the row's mean peak. For MiniLM their passes cost about 4%
// of the time. 3 takes up to a fifth off the error, and costs up to 8% more.
constexpr float OUTLIER = 4;

// At worst, each block has a pass of its own and is a span too.
inline size_t tile_bytes(int64_t depth) {
    return groups(2 * depth / BLOCK * Pass::bytes(1), CACHE_LINE) * CACHE_LINE;
}

inline float peak_of(const float * block) {
    Floats peaks                                              = magnitude(load(block));
    UNROLLED for (int i = LANES; i < BLOCK; i += LANES) peaks = larger(peaks, magnitude(load(block + i)));
    return largest(peaks);
}

// Puts an empty pass at `end`, and moves that on.
inline Pass * append_pass(char *& end, int64_t first_block, int64_t blocks) {
    Pass * pass = reinterpret_cast<Pass *>(end);
    for (size_t at = 0; at < Pass::bytes(blocks); at += BLOCK) std::memset(end + at, 0, BLOCK);
    end += Pass::bytes(blocks);
    pass->first_block = int16_t(first_block);
    pass->blocks      = int16_t(blocks);
    return pass;
}

void prepare_tile(const float * const * rows, const bool * careful, int tokens, int64_t depth, int64_t span_blocks,
                  char * tile) {
    const int64_t blocks = depth / BLOCK;
    float         peaks[MAX_DEPTH / BLOCK][TILE_TOKENS], limits[TILE_TOKENS];
    for (int t = 0; t < tokens; t++) {
        float total = 0;
        for (int64_t b = 0; b < blocks; b++) total += peaks[b][t] = peak_of(rows[t] + b * BLOCK);
        limits[t] = careful[t] ? 0 : OUTLIER * total / blocks;
    }
    // The passes come in the order of their blocks, so a token's sum does not depend on its neighbours.
    Pass * span = nullptr;
    for (int64_t first = 0; first < blocks; first += span_blocks) {
        const int64_t count = least(span_blocks, blocks - first);
        float         rests[TILE_TOKENS][SPAN_BLOCKS * BLOCK];
        const float * values[TILE_TOKENS];
        for (int t = 0; t < tokens; t++) values[t] = rows[t] + first * BLOCK;
        for (int64_t b = first; b < first + count; b++) {
            Pass * own = nullptr;
            for (int t = 0; t < tokens; t++) {
                if (!(peaks[b][t] > limits[t])) continue;
                if (!own) own = append_pass(tile, b, 1);
                if (values[t] != rests[t]) std::memcpy(rests[t], values[t], count * BLOCK * sizeof(float));
                values[t]    = rests[t];
                float * rest = rests[t] + (b - first) * BLOCK;
                quantise(rest, peaks[b][t], *own, t, rest);
                peaks[b][t] = peak_of(rest);
            }
        }
        span = append_pass(tile, first, count);
        for (int t = 0; t < tokens; t++) {
            float peak = 0;
            for (int64_t b = first; b < first + count; b++) peak = peak > peaks[b][t] ? peak : peaks[b][t];
            quantise(values[t], peak, *span, t, nullptr);
        }
    }
    span->last = true;
}

}  // namespace
}  // namespace kindred
