// Products in 8-bit integers where one instruction makes a dot product: VNNI and NEON. The weights are Q8_0's own, and
// activations get a scale for each block of 32.
#pragma once

#include "vector.h"

namespace kindred {
namespace {

// The totals take three quarters of the registers. On NEON they take half, and the tokens' blocks a quarter.
constexpr int PANEL_VECTORS = REGISTERS / 8, PANEL_ROWS = PANEL_VECTORS * LANES, TILE_TOKENS = LANES == 4 ? 4 : 6;
constexpr int CELL = 4, CELLS = BLOCK / CELL;

struct PanelBlock {
    int8_t values[CELLS][PANEL_ROWS][CELL];
    // What a total starts from: it cancels BYTE_OFFSET, and makes the total's bits those of the float WHOLE + dot.
    int32_t starts[PANEL_ROWS];
    float   scales[PANEL_ROWS];
};

// One multiplication by a block of the weights. A token with no part in it has the scale 0.
struct alignas(64) Pass {
    uint8_t values[TILE_TOKENS][BLOCK];
    float   scales[TILE_TOKENS];
    int32_t block;
    bool    last;
};

struct TileUnit {};

inline size_t panel_bytes(int64_t depth) { return depth / BLOCK * sizeof(PanelBlock); }

void pack_row(const Q8Block * weights, int64_t depth, char * panel, int row) {
    for (int64_t b = 0; b < depth / BLOCK; b++) {
        PanelBlock & block = reinterpret_cast<PanelBlock *>(panel)[b];
        int32_t      total = 0;
        for (int i = 0; i < BLOCK; i++) total += weights[b].values[i];
        UNROLLED for (int c = 0; c < CELLS; c++) std::memcpy(block.values[c][row], weights[b].values + c * CELL, CELL);
        block.starts[row] = WHOLE_BITS - BYTE_OFFSET * total;
        block.scales[row] = from_half(weights[b].scale);
    }
}

// Rounds a block of values up to `peak` into a token's place in `pass`. What is lost goes to `rest`, unless that is
// null.
inline void quantise(const float * block, float peak, Pass & pass, int token, float * rest) {
    const float  unit = (peak + TINY) * (1.0f / 127);
    const Floats gain = splat(1 / unit), zero = splat(WHOLE + BYTE_OFFSET);
    pass.scales[token] = unit;
    UNROLLED for (int i = 0; i < BLOCK; i += LANES) {
        const Floats rounded = multiply_add(load(block + i), gain, zero);
        store_low_bytes(pass.values[token] + i, as_ints(rounded));
        if (rest) store(rest + i, multiply_add(subtract(zero, rounded), splat(unit), load(block + i)));
    }
}

#if defined(KINDRED_NEON_I8MM)
// One instruction multiplies two tokens by two rows, eight values deep.
inline void add_block(const PanelBlock & block, const Pass & pass, Ints (&totals)[TILE_TOKENS][PANEL_VECTORS]) {
    UNROLLED for (int c = 0; c < CELLS; c += 2) {
        int8x16_t pairs[TILE_TOKENS / 2];
        UNROLLED for (int t = 0; t < TILE_TOKENS; t += 2) {
            pairs[t / 2] = vreinterpretq_s8_u8(
                vcombine_u8(vld1_u8(pass.values[t] + c * CELL), vld1_u8(pass.values[t + 1] + c * CELL)));
        }
        UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) {
            const Ints      first  = load_ints(block.values[c][v * LANES]),
                            second = load_ints(block.values[c + 1][v * LANES]);
            const int8x16_t low    = vreinterpretq_s8_s32(vzip1q_s32(first, second)),
                            high   = vreinterpretq_s8_s32(vzip2q_s32(first, second));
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
#elif defined(KINDRED_NEON_DOTPROD)
// The instruction picks a cell from a register, so a token's four cells are one load.
template <int LANE>
inline void add_cell(const int8_t (*weights)[CELL], const int8x16_t (&cells)[TILE_TOKENS],
                     Ints (&totals)[TILE_TOKENS][PANEL_VECTORS]) {
    UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) {
        const int8x16_t rows = vld1q_s8(weights[v * LANES]);
        UNROLLED for (int t = 0; t < TILE_TOKENS; t++) {
            totals[t][v] = vdotq_laneq_s32(totals[t][v], rows, cells[t], LANE);
        }
    }
}

inline void add_block(const PanelBlock & block, const Pass & pass, Ints (&totals)[TILE_TOKENS][PANEL_VECTORS]) {
    UNROLLED for (int c = 0; c < CELLS; c += LANES) {
        int8x16_t cells[TILE_TOKENS];
        UNROLLED for (int t = 0; t < TILE_TOKENS; t++) {
            cells[t] = vreinterpretq_s8_u8(vld1q_u8(pass.values[t] + c * CELL));
        }
        add_cell<0>(block.values[c], cells, totals);
        add_cell<1>(block.values[c + 1], cells, totals);
        add_cell<2>(block.values[c + 2], cells, totals);
        add_cell<3>(block.values[c + 3], cells, totals);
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
