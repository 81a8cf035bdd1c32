// Products in 8-bit integers on AVX2, whose byte products come in sums of two and 16 bits.
//
// Widening each of those sums would cost what the narrow bytes gain. So activations are scaled until eight products
// are sure to fit in 16 bits, which leaves them about 7 bits, and get a scale for each half of a block.
#pragma once

#include "vector.h"

namespace kindred {
namespace {

// The totals take 12 of the 16 registers.
constexpr int PANEL_VECTORS = 2, PANEL_ROWS = PANEL_VECTORS * LANES, TILE_TOKENS = 6;
// Cell `c` holds the values c, c + 8, c + 16 and c + 24 of its block, and four cells are a half.
constexpr int CELL = 4, CELLS = BLOCK / CELL, HALF_CELLS = CELLS / 2;
// The instruction takes the weights as unsigned, so this is added to them.
constexpr int WEIGHT_OFFSET = 128;
// Limits on sums of activations' magnitudes, with room for rounding. A pair times 255 must not saturate, and the eight
// that share a total, times 128, must fit in it.
constexpr float MAX_PAIR = 126, MAX_EIGHT = 251;

struct PanelBlock {
    uint8_t values[CELLS][PANEL_ROWS][CELL];
    // In the row's unit, and twice, so that one instruction both widens a total and scales it.
    int16_t scales[PANEL_ROWS][2];
};

// One multiplication by a block of the weights. A token with no part in it has the scale 0.
struct alignas(64) Pass {
    int8_t values[TILE_TOKENS][BLOCK];
    // What each half's two totals start from: it cancels WEIGHT_OFFSET.
    int32_t starts[TILE_TOKENS][2];
    float   scales[TILE_TOKENS][2];
    int32_t block;
    bool    last;
};

struct TileUnit {};

// The blocks, then each row's unit.
inline size_t blocks_bytes(int64_t depth) { return depth / BLOCK * sizeof(PanelBlock); }
inline size_t panel_bytes(int64_t depth) { return blocks_bytes(depth) + PANEL_ROWS * sizeof(float); }

void pack_row(const Q8Block * weights, int64_t depth, char * panel, int row) {
    float peak = TINY, all = 0;
    for (int64_t b = 0; b < depth / BLOCK; b++) {
        const float scale = from_half(weights[b].scale & 0x7FFF);
        peak              = scale > peak ? scale : peak;
        all += scale;
    }
    // A scale that is no number must spoil the row, so that the engine notices.
    const float unit                                            = peak / INT16_MAX + 0 * all;
    reinterpret_cast<float *>(panel + blocks_bytes(depth))[row] = unit;
    for (int64_t b = 0; b < depth / BLOCK; b++) {
        PanelBlock & block = reinterpret_cast<PanelBlock *>(panel)[b];
        uint8_t      cells[CELLS][CELL];
        for (int c = 0; c < CELLS; c++) {
            UNROLLED for (int i = 0; i < CELL; i++) {
                cells[c][i] = uint8_t(weights[b].values[c + i * CELLS] + WEIGHT_OFFSET);
            }
        }
        UNROLLED for (int c = 0; c < CELLS; c++) std::memcpy(block.values[c][row], cells[c], CELL);
        block.scales[row][0] = block.scales[row][1] =
            int16_t(_mm_cvtss_si32(_mm_set_ss(from_half(weights[b].scale) / unit)));
    }
}

// Rounds a block into a token's place in `pass`. What is lost goes to `rest`, unless that is null.
inline void quantise(const float * block, float, Pass & pass, int token, float * rest) {
    Floats values[CELL];
    UNROLLED for (int i = 0; i < CELL; i++) values[i] = load(block + i * LANES);
    // Each half of a vector is a half of the block.
    const Floats low    = add(magnitude(values[0]), magnitude(values[1]));
    const Floats high   = add(magnitude(values[2]), magnitude(values[3]));
    const Floats fours  = add(_mm256_unpacklo_ps(low, high), _mm256_unpackhi_ps(low, high));
    const Floats eights = add(fours, _mm256_permute_ps(fours, 0x4E));
    Floats       unit =
        larger(times(larger(low, high), splat(1 / MAX_PAIR)), multiply_add(eights, splat(1 / MAX_EIGHT), splat(TINY)));
    unit = larger(unit, _mm256_permute_ps(unit, 0x4E));
    unit = larger(unit, _mm256_permute_ps(unit, 0xB1));

    const Floats gain = divide(splat(1), unit);
    Ints         whole[CELL];
    UNROLLED for (int i = 0; i < CELL; i++) {
        whole[i] = _mm256_cvtps_epi32(times(values[i], gain));
        if (rest) store(rest + i * LANES, _mm256_fnmadd_ps(to_floats(whole[i]), unit, values[i]));
    }
    const Ints by_cell =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15));
    const Ints bytes = _mm256_shuffle_epi8(
        _mm256_packs_epi16(_mm256_packs_epi32(whole[0], whole[1]), _mm256_packs_epi32(whole[2], whole[3])), by_cell);
    _mm256_storeu_si256(reinterpret_cast<Ints *>(pass.values[token]), bytes);

    Ints starts = _mm256_sub_epi16(splat_int(0), _mm256_maddubs_epi16(_mm256_set1_epi8(char(WEIGHT_OFFSET)), bytes));
    starts      = _mm256_add_epi16(starts, _mm256_shuffle_epi32(starts, 0x4E));
    starts      = _mm256_add_epi16(starts, _mm256_shuffle_epi32(starts, 0xB1));
    pass.starts[token][0] = _mm_cvtsi128_si32(_mm256_castsi256_si128(starts));
    pass.starts[token][1] = _mm_cvtsi128_si32(_mm256_extracti128_si256(starts, 1));
    pass.scales[token][0] = _mm_cvtss_f32(_mm256_castps256_ps128(unit));
    pass.scales[token][1] = _mm_cvtss_f32(_mm256_extractf128_ps(unit, 1));
}

// A total may wrap around on the way, as long as it ends in range.
inline Ints add_pairs(Ints total, Ints weights, Ints cell) {
#if defined(__GNUC__)
    // Given the intrinsics, compilers reorder the sums and run out of registers.
    Ints product;
    asm("vpmaddubsw %3, %2, %1\n\tvpaddw %1, %0, %0" : "+x"(total), "=&x"(product) : "x"(weights), "x"(cell));
    return total;
#else
    return _mm256_add_epi16(total, _mm256_maddubs_epi16(weights, cell));
#endif
}

inline void add_half(const PanelBlock & block, const Pass & pass, int half, float (*out)[PANEL_ROWS]) {
    Ints totals[TILE_TOKENS][PANEL_VECTORS];
    UNROLLED for (int t = 0; t < TILE_TOKENS; t++) totals[t][0] = totals[t][1] = splat_int(pass.starts[t][half]);
    UNROLLED for (int c = 0; c < HALF_CELLS; c++) {
        const Ints low  = load_ints(block.values[half * HALF_CELLS + c][0]);
        const Ints high = load_ints(block.values[half * HALF_CELLS + c][LANES]);
        UNROLLED for (int t = 0; t < TILE_TOKENS; t++) {
            const Ints cell = splat_cell(pass.values[t] + (half * HALF_CELLS + c) * CELL);
            totals[t][0]    = add_pairs(totals[t][0], low, cell);
            totals[t][1]    = add_pairs(totals[t][1], high, cell);
        }
    }
    UNROLLED for (int t = 0; t < TILE_TOKENS; t++) {
        const Floats scale = splat(pass.scales[t][half]);
        UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) {
            const Floats dot = to_floats(_mm256_madd_epi16(totals[t][v], load_ints(block.scales[v * LANES])));
            store(out[t] + v * LANES, multiply_add(dot, scale, load(out[t] + v * LANES)));
        }
    }
}

inline void multiply_tile(const char * panel, const char * tile, int64_t depth, int, float (*out)[PANEL_ROWS]) {
    UNROLLED for (int t = 0; t < TILE_TOKENS; t++) {
        UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) store(out[t] + v * LANES, splat(0));
    }
    for (const Pass * pass = reinterpret_cast<const Pass *>(tile);; pass++) {
        UNROLLED for (int half = 0; half < 2; half++) {
            add_half(reinterpret_cast<const PanelBlock *>(panel)[pass->block], *pass, half, out);
        }
        if (pass->last) break;
    }
    UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) {
        const Floats unit = load(reinterpret_cast<const float *>(panel + blocks_bytes(depth)) + v * LANES);
        UNROLLED for (int t = 0; t < TILE_TOKENS; t++) store(out[t] + v * LANES, times(load(out[t] + v * LANES), unit));
    }
}

}  // namespace
}  // namespace kindred
