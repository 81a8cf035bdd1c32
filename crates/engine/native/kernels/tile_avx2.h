// Products in 8-bit integers on AVX2, whose byte products come in sums of two and 16 bits.
//
// Widening each of those sums would cost what the narrow bytes gain. So the 16 products of half a block share one total
// of 16 bits. A dot product is at most the product of the two lengths, and both sides are scaled until that fits.
#pragma once

#include "pass.h"

namespace kindred {
namespace {

// The totals, whole and as floats, take 12 of the 16 registers.
constexpr int PANEL_VECTORS = 2, PANEL_ROWS = PANEL_VECTORS * LANES, TILE_TOKENS = 3;
// Cell `c` holds the values c and c + 8 of each half of its block.
constexpr int CELL = 4, CELLS = BLOCK / CELL;
// Totals of 16 bits hold no more than one block.
constexpr int SPAN_BLOCKS = 1;
// Rounding adds at most this to the length of a half.
constexpr float ROUNDING = 2;
// The longest halves. About one in ten of a model's is longer, and is rounded again.
constexpr float MAX_WEIGHTS = 280, MAX_ACTIVATIONS = INT16_MAX / MAX_WEIGHTS;
// The most that the activations of a pair add up to before rounding. Times 255, it must not saturate.
constexpr float MAX_PAIR = 126;

struct PanelBlock {
    uint8_t values[CELLS][PANEL_ROWS][CELL];
    // Of each half, in the row's unit. One instruction widens both totals, scales them and adds them.
    int16_t scales[PANEL_ROWS][2];
};

using Pass = PassOf<TILE_TOKENS, SPAN_BLOCKS>;

struct TileUnit {};

// The blocks, then each row's unit.
inline size_t blocks_bytes(int64_t depth) { return depth / BLOCK * sizeof(PanelBlock); }
inline size_t panel_bytes(int64_t depth) { return blocks_bytes(depth) + PANEL_ROWS * sizeof(float); }

// A block's whole numbers as bytes, cell by cell.
inline Ints to_cells(const Ints (&whole)[CELL]) {
    const Ints order = _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15));
    const Ints low = _mm256_packs_epi32(whole[0], whole[1]), high = _mm256_packs_epi32(whole[2], whole[3]);
    return _mm256_shuffle_epi8(_mm256_packs_epi16(low, high), order);
}

// The squared lengths of a block's halves, in turn.
inline __m128 squared_lengths(const Floats (&values)[CELL]) {
    const Floats low   = multiply_add(values[0], values[0], times(values[1], values[1]));
    const Floats high  = multiply_add(values[2], values[2], times(values[3], values[3]));
    const Floats fours = add(_mm256_unpacklo_ps(low, high), _mm256_unpackhi_ps(low, high));
    const __m128 twos  = _mm_add_ps(_mm256_castps256_ps128(fours), _mm256_extractf128_ps(fours, 1));
    return _mm_add_ps(twos, _mm_permute_ps(twos, 0x4E));
}

void pack_block(const Q8Block & weights, float unit, PanelBlock & block, int row) {
    Floats values[CELL];
    UNROLLED for (int i = 0; i < CELL; i++) values[i] = to_floats(load_bytes(weights.values + i * LANES));
    // A half that is too long is divided by its excess.
    const __m128 lengths = _mm_sqrt_ps(squared_lengths(values));
    const __m128 excess  = _mm_blendv_ps(_mm_set1_ps(1), _mm_mul_ps(lengths, _mm_set1_ps(1 / (MAX_WEIGHTS - ROUNDING))),
                                         _mm_cmpgt_ps(lengths, _mm_set1_ps(MAX_WEIGHTS)));
    const __m128 inverse = _mm_div_ps(_mm_set1_ps(1), excess);
    const Floats gains[] = { _mm256_broadcastss_ps(inverse), _mm256_broadcastss_ps(_mm_movehdup_ps(inverse)) };
    Ints         whole[CELL];
    UNROLLED for (int i = 0; i < CELL; i++) whole[i] = _mm256_cvtps_epi32(times(values[i], gains[i / 2]));

    uint8_t cells[CELLS][CELL];
    store_ints(cells, _mm256_add_epi8(to_cells(whole), _mm256_set1_epi8(char(WEIGHT_OFFSET))));
    UNROLLED for (int c = 0; c < CELLS; c++) std::memcpy(block.values[c][row], cells[c], CELL);
    const __m128i scales = _mm_cvtps_epi32(_mm_mul_ps(excess, _mm_set1_ps(from_half(weights.scale) / unit)));
    const int32_t both   = _mm_cvtsi128_si32(_mm_packs_epi32(scales, scales));
    std::memcpy(block.scales[row], &both, sizeof both);
}

void pack_row(const Q8Block * weights, int64_t depth, int64_t, char * panel, int row) {
    float peak = TINY, all = 0;
    for (int64_t b = 0; b < depth / BLOCK; b++) {
        const float scale = from_half(weights[b].scale & 0x7FFF);
        peak              = scale > peak ? scale : peak;
        all += scale;
    }
    // No excess reaches 2. A scale that is no number must spoil the row, so that the engine notices.
    const float unit                                            = 2 * peak / INT16_MAX + 0 * all;
    reinterpret_cast<float *>(panel + blocks_bytes(depth))[row] = unit;
    for (int64_t b = 0; b < depth / BLOCK; b++) {
        pack_block(weights[b], unit, reinterpret_cast<PanelBlock *>(panel)[b], row);
    }
}

// The step in which a block of activations is rounded.
inline float unit_of(const Floats (&values)[CELL]) {
    constexpr float BY_LENGTH = 1 / (MAX_ACTIVATIONS - ROUNDING);
    // Below this, squares lose their precision.
    constexpr float LEAST_UNIT = 1e-18f;
    const Floats    pairs = larger(magnitude(add(values[0], values[1])), magnitude(add(values[2], values[3])));
    const __m128    lengths = squared_lengths(values);
    const __m128    longest = _mm_sqrt_ss(_mm_max_ss(lengths, _mm_movehdup_ps(lengths)));
    const __m128    by_pair = _mm_set_ss(largest(pairs) * (1 / MAX_PAIR) + LEAST_UNIT);
    return _mm_cvtss_f32(_mm_max_ss(by_pair, _mm_mul_ss(longest, _mm_set_ss(BY_LENGTH))));
}

// Rounds a block into a token's place in `pass`. What is lost goes to `rest`, unless that is null.
inline void quantise(const float * block, float, Pass & pass, int token, float * rest) {
    Floats values[CELL];
    UNROLLED for (int i = 0; i < CELL; i++) values[i] = load(block + i * LANES);
    const float unit = unit_of(values);
    Ints        whole[CELL];
    UNROLLED for (int i = 0; i < CELL; i++) {
        whole[i] = _mm256_cvtps_epi32(times(values[i], splat(1 / unit)));
        if (rest) store(rest + i * LANES, multiply_add(to_floats(whole[i]), splat(-unit), values[i]));
    }
    const Ints bytes = to_cells(whole);
    store_ints(pass.values[0][token], bytes);

    const Ints offsets = _mm256_maddubs_epi16(_mm256_set1_epi8(char(WEIGHT_OFFSET)), bytes);
    __m128i    total   = _mm_add_epi16(_mm256_castsi256_si128(offsets), _mm256_extracti128_si256(offsets, 1));
    total              = _mm_add_epi16(total, _mm_shuffle_epi32(total, 0x4E));
    total              = _mm_add_epi16(total, _mm_shuffle_epi32(total, 0xB1));
    pass.starts[token] = _mm_cvtsi128_si32(_mm_sub_epi16(_mm_setzero_si128(), total));
    pass.scales[token] = unit;
}

// Adds a cell's products with two vectors of weights. A total may wrap around on the way, as long as it ends in range.
inline void add_pairs(Ints (&totals)[PANEL_VECTORS], Ints low, Ints high, Ints cell) {
#if defined(__GNUC__)
    // Given the intrinsics, compilers reorder the sums and run out of registers.
    Ints product;
    asm("vpmaddubsw %3, %4, %2\n\tvpmaddubsw %3, %5, %3\n\tvpaddw %2, %0, %0\n\tvpaddw %3, %1, %1"
        : "+x"(totals[0]), "+x"(totals[1]), "=&x"(product), "+&x"(cell)
        : "x"(low), "x"(high));
#else
    totals[0] = _mm256_add_epi16(totals[0], _mm256_maddubs_epi16(low, cell));
    totals[1] = _mm256_add_epi16(totals[1], _mm256_maddubs_epi16(high, cell));
#endif
}

inline void multiply_tile(const char * panel, const char * tile, int64_t depth, int, float (*out)[PANEL_ROWS]) {
    Floats sums[TILE_TOKENS][PANEL_VECTORS] = {};
    for (const Pass * pass = reinterpret_cast<const Pass *>(tile);; pass = pass->next()) {
        const PanelBlock & block = reinterpret_cast<const PanelBlock *>(panel)[pass->first_block];
        Ints               totals[TILE_TOKENS][PANEL_VECTORS];
        UNROLLED for (int t = 0; t < TILE_TOKENS; t++) totals[t][0] = totals[t][1] = splat_int(pass->starts[t]);
        UNROLLED for (int c = 0; c < CELLS; c++) {
            const Ints low = load_ints(block.values[c][0]), high = load_ints(block.values[c][LANES]);
            UNROLLED for (int t = 0; t < TILE_TOKENS; t++) {
                add_pairs(totals[t], low, high, splat_cell(pass->values[0][t] + c * CELL));
            }
        }
        UNROLLED for (int t = 0; t < TILE_TOKENS; t++) {
            UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) {
                const Floats dot = to_floats(_mm256_madd_epi16(totals[t][v], load_ints(block.scales[v * LANES])));
                sums[t][v]       = multiply_add(dot, splat(pass->scales[t]), sums[t][v]);
            }
        }
        if (pass->last) break;
    }
    UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) {
        const Floats unit = load(reinterpret_cast<const float *>(panel + blocks_bytes(depth)) + v * LANES);
        UNROLLED for (int t = 0; t < TILE_TOKENS; t++) store(out[t] + v * LANES, times(sums[t][v], unit));
    }
}

}  // namespace
}  // namespace kindred
