// Products in 8-bit integers where one instruction makes a dot product: VNNI and NEON.
//
// Scaling the totals after each of Q8_0's blocks would take a fifth of the time. So where the product allows it,
// weights and activations get one scale for each span of blocks, and the weights are rounded again to the largest.
#pragma once

#include "pass.h"

namespace kindred {
namespace {

// The totals take three quarters of the registers. On NEON they take half, and the tokens' blocks a quarter.
constexpr int PANEL_VECTORS = REGISTERS / 8, PANEL_ROWS = PANEL_VECTORS * LANES, TILE_TOKENS = LANES == 4 ? 4 : 6;
constexpr int CELL = 4, CELLS = BLOCK / CELL;
// Against a scale for each block, this doubles a vector's error. Longer spans would take it past a cosine of 0.999.
constexpr int SPAN_BLOCKS = 4;

using Pass      = PassOf<TILE_TOKENS, SPAN_BLOCKS>;
using TileBlock = int8_t[TILE_TOKENS][BLOCK];
using Totals    = Ints[TILE_TOKENS][PANEL_VECTORS];

struct PanelBlock {
    // The same for all blocks of a span.
    float  scales[PANEL_ROWS];
    int8_t values[CELLS][PANEL_ROWS][CELL];
};

struct TileUnit {};

inline size_t panel_bytes(int64_t depth) { return depth / BLOCK * sizeof(PanelBlock); }

void pack_span(const Q8Block * weights, int64_t count, PanelBlock * blocks, int row) {
    // Halves compare as their bits do. A scale that is no number wins and spoils the row, so that the engine notices.
    uint16_t peak = 0;
    for (int64_t b = 0; b < count; b++) peak = (weights[b].scale & 0x7FFF) > peak ? weights[b].scale & 0x7FFF : peak;
    const float scale = from_half(peak);
    for (int64_t b = 0; b < count; b++) {
        const Floats gain = splat(from_half(weights[b].scale) / (scale + TINY));
        int8_t       bytes[BLOCK];
        UNROLLED for (int i = 0; i < BLOCK; i += LANES) {
            // Only -128 under a negative scale is larger.
            const Floats value = smaller(times(to_floats(load_bytes(weights[b].values + i)), gain), splat(127));
            store_low_bytes(bytes + i, as_ints(add(value, splat(WHOLE + WEIGHT_OFFSET))));
        }
        UNROLLED for (int c = 0; c < CELLS; c++) std::memcpy(blocks[b].values[c][row], bytes + c * CELL, CELL);
        blocks[b].scales[row] = scale;
    }
}

void pack_row(const Q8Block * weights, int64_t depth, int64_t span_blocks, char * panel, int row) {
    for (int64_t b = 0; b < depth / BLOCK; b += span_blocks) {
        pack_span(weights + b, least(span_blocks, depth / BLOCK - b), reinterpret_cast<PanelBlock *>(panel) + b, row);
    }
}

// Rounds values up to `peak` into a token's place in `pass`. What is lost goes to `rest`, unless that is null.
inline void quantise(const float * values, float peak, Pass & pass, int token, float * rest) {
    const float  unit   = (peak + TINY) * (1.0f / 127);
    const Floats gain   = splat(1 / unit);
    const int    blocks = pass.blocks;
    Floats       total  = splat(0);
    UNROLLED for (int b = 0; b < SPAN_BLOCKS; b++) {
        if (b == blocks) break;
        UNROLLED for (int i = 0; i < BLOCK; i += LANES) {
            const Floats value = load(values + b * BLOCK + i), rounded = multiply_add(value, gain, splat(WHOLE));
            const Floats whole = subtract(rounded, splat(WHOLE));
            store_low_bytes(pass.values[b][token] + i, as_ints(rounded));
            total = add(total, whole);
            if (rest) store(rest + b * BLOCK + i, multiply_add(whole, splat(-unit), value));
        }
    }
    // This start also makes a total's bits those of the float WHOLE + dot.
    const float start = WHOLE - WEIGHT_OFFSET * sum(total);
    std::memcpy(&pass.starts[token], &start, sizeof start);
    // A value that is no number must spoil the token.
    pass.scales[token] = unit + 0 * start;
}

#if defined(KINDRED_NEON_I8MM)
// One instruction multiplies two tokens by two rows, eight values deep.
inline void add_block(const PanelBlock & block, const TileBlock & tokens, Totals & totals) {
    UNROLLED for (int c = 0; c < CELLS; c += 2) {
        int8x16_t pairs[TILE_TOKENS / 2];
        UNROLLED for (int t = 0; t < TILE_TOKENS; t += 2) {
            pairs[t / 2] = vcombine_s8(vld1_s8(tokens[t] + c * CELL), vld1_s8(tokens[t + 1] + c * CELL));
        }
        UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) {
            const Ints      first  = load_ints(block.values[c][v * LANES]),
                            second = load_ints(block.values[c + 1][v * LANES]);
            const int8x16_t low  = vreinterpretq_s8_s32(vzip1q_s32(first, second)),
                            high = vreinterpretq_s8_s32(vzip2q_s32(first, second));
            UNROLLED for (int t = 0; t < TILE_TOKENS; t += 2) {
                totals[t][v]     = vmmlaq_s32(totals[t][v], pairs[t / 2], low);
                totals[t + 1][v] = vmmlaq_s32(totals[t + 1][v], pairs[t / 2], high);
            }
        }
    }
}

// `add_block` keeps two rows of two tokens in a vector. This goes to that order, and back.
inline void swap_order(Totals & totals) {
    UNROLLED for (int t = 0; t < TILE_TOKENS; t += 2) {
        UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) {
            const Ints low = totals[t][v], high = totals[t + 1][v];
            totals[t][v]     = low_halves(low, high);
            totals[t + 1][v] = high_halves(low, high);
        }
    }
}
#elif defined(KINDRED_NEON_DOTPROD)
// The instruction picks a cell from a register, so a token's four cells are one load.
template <int LANE>
inline void add_cell(const int8_t (*weights)[CELL], const int8x16_t (&cells)[TILE_TOKENS], Totals & totals) {
    UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) {
        const int8x16_t rows = vld1q_s8(weights[v * LANES]);
        UNROLLED for (int t = 0; t < TILE_TOKENS; t++) {
            totals[t][v] = vdotq_laneq_s32(totals[t][v], rows, cells[t], LANE);
        }
    }
}

inline void add_block(const PanelBlock & block, const TileBlock & tokens, Totals & totals) {
    UNROLLED for (int c = 0; c < CELLS; c += LANES) {
        int8x16_t cells[TILE_TOKENS];
        UNROLLED for (int t = 0; t < TILE_TOKENS; t++) cells[t] = vld1q_s8(tokens[t] + c * CELL);
        add_cell<0>(block.values[c], cells, totals);
        add_cell<1>(block.values[c + 1], cells, totals);
        add_cell<2>(block.values[c + 2], cells, totals);
        add_cell<3>(block.values[c + 3], cells, totals);
    }
}
#else
inline void add_block(const PanelBlock & block, const TileBlock & tokens, Totals & totals) {
    UNROLLED for (int c = 0; c < CELLS; c++) {
        Ints weights[PANEL_VECTORS];
        UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) weights[v] = load_ints(block.values[c][v * LANES]);
        UNROLLED for (int t = 0; t < TILE_TOKENS; t++) {
            const Ints cell                                               = splat_cell(tokens[t] + c * CELL);
            UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) totals[t][v] = add_dots(totals[t][v], weights[v], cell);
        }
    }
}
#endif

#if !defined(KINDRED_NEON_I8MM)
inline void swap_order(Totals &) {}
#endif

// Inlined, the compiler would try to hold `out` in registers too, and spill the totals.
template <bool FIRST>
OUT_OF_LINE void add_pass(const PanelBlock * blocks, const Pass & pass, float (*out)[PANEL_ROWS]) {
    Totals totals;
    UNROLLED for (int t = 0; t < TILE_TOKENS; t++) {
        UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) totals[t][v] = splat_int(pass.starts[t]);
    }
    swap_order(totals);
    int64_t b = 0;
    do add_block(blocks[b], pass.values[b], totals);
    while (++b < pass.blocks);
    swap_order(totals);
    UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) {
        // A half float times WHOLE is exact, so one multiply-add both converts a total and scales it.
        const Floats scale = load(blocks->scales + v * LANES), offset = times(scale, splat(-WHOLE));
        UNROLLED for (int t = 0; t < TILE_TOKENS; t++) {
            const Floats dot = multiply_add(as_floats(totals[t][v]), scale, offset);
            const Floats before = FIRST ? splat(0) : load(out[t] + v * LANES);
            store(out[t] + v * LANES, multiply_add(dot, splat(pass.scales[t]), before));
        }
    }
}

inline void multiply_tile(const char * panel, const char * tile, int64_t, int, float (*out)[PANEL_ROWS]) {
    const PanelBlock * blocks = reinterpret_cast<const PanelBlock *>(panel);
    const Pass *       pass   = reinterpret_cast<const Pass *>(tile);
    add_pass<true>(blocks + pass->first_block, *pass, out);
    while (!pass->last) {
        pass = pass->next();
        add_pass<false>(blocks + pass->first_block, *pass, out);
    }
}

}  // namespace
}  // namespace kindred
