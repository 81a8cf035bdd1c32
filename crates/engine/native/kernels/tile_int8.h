// Products in 8-bit integers, for VNNI and NEON.
//
// The weights are Q8_0's own. Activations get a scale for each block of 32, and a block that holds an outlier is
// multiplied a second time, with what rounding left of it.
#pragma once

#include "vector.h"

namespace kindred {
namespace {

// The totals take three quarters of the registers.
constexpr int PANEL_VECTORS = REGISTERS / 8, PANEL_ROWS = PANEL_VECTORS * LANES, TILE_TOKENS = 6;
// A block holds an outlier if its peak is this many times the row's mean peak.
#ifndef OUTLIER_RATIO
#define OUTLIER_RATIO 3
#endif
constexpr float OUTLIER = OUTLIER_RATIO;
constexpr int   CELL = 4, CELLS = BLOCK / CELL;

struct PanelBlock {
    int8_t  values[CELLS][PANEL_ROWS][CELL];
    // What a total starts from: it cancels BYTE_OFFSET, and makes the total's bits those of the float WHOLE + dot.
    int32_t starts[PANEL_ROWS];
    float   scales[PANEL_ROWS];
};

// One multiplication by a block of the weights. A token with no part in it has the scale 0.
struct alignas(32) Pass {
    uint8_t values[TILE_TOKENS][BLOCK];
    float   scales[TILE_TOKENS];
    int32_t block;
    bool    last;
};

struct TileUnit {};

inline size_t panel_bytes(int64_t depth) { return depth / BLOCK * sizeof(PanelBlock); }
inline size_t tile_bytes(int64_t depth) { return 2 * depth / BLOCK * sizeof(Pass); }

void pack_row(const Q8Block * weights, int64_t depth, char * panel, int row, char *) {
    for (int64_t b = 0; b < depth / BLOCK; b++) {
        PanelBlock & block = reinterpret_cast<PanelBlock *>(panel)[b];
        int32_t      total = 0;
        for (int i = 0; i < BLOCK; i++) total += weights[b].values[i];
        UNROLLED for (int c = 0; c < CELLS; c++) std::memcpy(block.values[c][row], weights[b].values + c * CELL, CELL);
        block.starts[row] = WHOLE_BITS - BYTE_OFFSET * total;
        block.scales[row] = from_half(weights[b].scale);
    }
}

inline float peak_of(const float * block) {
    Floats peaks = magnitude(load(block));
    UNROLLED for (int i = LANES; i < BLOCK; i += LANES) peaks = larger(peaks, magnitude(load(block + i)));
    return largest(peaks);
}

// Rounds a block of values up to `peak` into a token's place in `pass`. What is lost goes to `rest`, unless that is null.
inline void quantise(const float * block, float peak, Pass & pass, int token, float * rest) {
    constexpr float TINY = 1e-30f;
    const float     unit = (peak + TINY) * (1.0f / 127);
    const Floats    gain = splat(1 / unit), zero = splat(WHOLE + BYTE_OFFSET);
    pass.scales[token]   = unit;
    UNROLLED for (int i = 0; i < BLOCK; i += LANES) {
        const Floats rounded = multiply_add(load(block + i), gain, zero);
        store_low_bytes(pass.values[token] + i, as_ints(rounded));
        if (rest) store(rest + i, multiply_add(subtract(zero, rounded), splat(unit), load(block + i)));
    }
}

void prepare_tile(const float * const * rows, int tokens, int64_t depth, char * tile) {
    const int64_t blocks = depth / BLOCK;
    Pass *        passes = reinterpret_cast<Pass *>(tile);
    int64_t       count  = blocks;
    for (int64_t b = 0; b < blocks; b++) passes[b] = { {}, {}, int32_t(b), false };
    float limits[TILE_TOKENS];
    for (int t = 0; t < tokens; t++) {
        float total = 0;
        for (int64_t b = 0; b < blocks; b++) total += passes[b].scales[t] = peak_of(rows[t] + b * BLOCK);
        limits[t] = OUTLIER * total / blocks;
    }
    // Second passes are in the order of their blocks, so that a token's sum does not depend on its neighbours.
    for (int64_t b = 0; b < blocks; b++) {
        Pass * second = nullptr;
        for (int t = 0; t < tokens; t++) {
            const float peak = passes[b].scales[t];
            if (peak > limits[t]) {
                if (!second) *(second = passes + count++) = { {}, {}, int32_t(b), false };
                float rest[BLOCK];
                quantise(rows[t] + b * BLOCK, peak, passes[b], t, rest);
                quantise(rest, peak / 250, *second, t, nullptr);
            } else {
                quantise(rows[t] + b * BLOCK, peak, passes[b], t, nullptr);
            }
        }
    }
    passes[count - 1].last = true;
}

#if defined(KINDRED_NEON_I8MM)
// One instruction multiplies two tokens by two rows, eight values deep.
inline void add_block(const PanelBlock & block, const Pass & pass, Ints (&totals)[TILE_TOKENS][PANEL_VECTORS]) {
    UNROLLED for (int c = 0; c < CELLS; c += 2) {
        int8x16_t pairs[TILE_TOKENS / 2];
        UNROLLED for (int t = 0; t < TILE_TOKENS; t += 2) {
            pairs[t / 2] = vreinterpretq_s8_u8(vcombine_u8(vld1_u8(pass.values[t] + c * CELL), vld1_u8(pass.values[t + 1] + c * CELL)));
        }
        UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) {
            const Ints      first = load_ints(block.values[c][v * LANES]), second = load_ints(block.values[c + 1][v * LANES]);
            const int8x16_t low = vreinterpretq_s8_s32(vzip1q_s32(first, second)), high = vreinterpretq_s8_s32(vzip2q_s32(first, second));
            UNROLLED for (int t = 0; t < TILE_TOKENS; t += 2) {
                totals[t][v]     = vmmlaq_s32(totals[t][v], pairs[t / 2], low);
                totals[t + 1][v] = vmmlaq_s32(totals[t + 1][v], pairs[t / 2], high);
            }
        }
    }
    UNROLLED for (int t = 0; t < TILE_TOKENS; t += 2) {
        UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) {
            const Ints low = totals[t][v], high = totals[t + 1][v];
            totals[t][v]     = low_halves(low, high);
            totals[t + 1][v] = high_halves(low, high);
        }
    }
}
#else
inline void add_block(const PanelBlock & block, const Pass & pass, Ints (&totals)[TILE_TOKENS][PANEL_VECTORS]) {
    UNROLLED for (int c = 0; c < CELLS; c++) {
        Ints weights[PANEL_VECTORS];
        UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) weights[v] = load_ints(block.values[c][v * LANES]);
        UNROLLED for (int t = 0; t < TILE_TOKENS; t++) {
            const Ints cell = splat_cell(pass.values[t] + c * CELL);
            UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) totals[t][v] = add_dots(totals[t][v], cell, weights[v]);
        }
    }
}
#endif

inline void multiply_tile(const char * panel, const char * tile, int64_t, int, float (*out)[PANEL_ROWS]) {
    UNROLLED for (int t = 0; t < TILE_TOKENS; t++) {
        UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) store(out[t] + v * LANES, splat(0));
    }
    for (const Pass * pass = reinterpret_cast<const Pass *>(tile);; pass++) {
        const PanelBlock & block = reinterpret_cast<const PanelBlock *>(panel)[pass->block];
        Ints               totals[TILE_TOKENS][PANEL_VECTORS];
        UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) {
            UNROLLED for (int t = 0; t < TILE_TOKENS; t++) totals[t][v] = load_ints(block.starts + v * LANES);
        }
        add_block(block, *pass, totals);
        UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) {
            // A half float times WHOLE is exact, so one multiply-add both converts a total and scales it.
            const Floats scale = load(block.scales + v * LANES), offset = times(scale, splat(-WHOLE));
            UNROLLED for (int t = 0; t < TILE_TOKENS; t++) {
                const Floats dot = multiply_add(as_floats(totals[t][v]), scale, offset);
                store(out[t] + v * LANES, multiply_add(dot, splat(pass->scales[t]), load(out[t] + v * LANES)));
            }
        }
        if (pass->last) return;
    }
}

}  // namespace
}  // namespace kindred
