// Products in 16-bit integers, for AVX2, whose 8-bit ones are no faster unless they may overflow.
//
// Each whole row gets one scale, so the inner loop is only a multiply-add and an add. A row is scaled by its length, not
// by its largest value: by Cauchy-Schwarz, no dot product or part of one can then overflow 32 bits.
#pragma once

#include "vector.h"

namespace kindred {
namespace {

// The totals take 12 of the 16 registers.
constexpr int PANEL_VECTORS = 2, PANEL_ROWS = PANEL_VECTORS * LANES, TILE_TOKENS = 6;
// The lengths that rows are scaled to. Their product, with room for rounding, is below 2^31.
constexpr float WEIGHT_LENGTH = 65536, ACTIVATION_LENGTH = 32000;
// A panel and a tile both start with what one unit of each of their rows is worth.
constexpr size_t UNITS_BYTES = 64;

struct TileUnit {};

inline size_t panel_bytes(int64_t depth) { return UNITS_BYTES + PANEL_ROWS * depth * sizeof(int16_t); }
inline size_t tile_bytes(int64_t depth) { return UNITS_BYTES + TILE_TOKENS * depth * sizeof(int16_t); }

// Writes a row as integers and returns what one unit is worth.
float quantise(const float * values, int64_t depth, float length, int16_t * out) {
    Floats squares[4] = {}, peaks = splat(0);
    for (int64_t k = 0; k < depth; k += BLOCK) {
        UNROLLED for (int i = 0; i < 4; i++) squares[i] = multiply_add(load(values + k + LANES * i), load(values + k + LANES * i), squares[i]);
    }
    float unit = square_root(sum(add(add(squares[0], squares[1]), add(squares[2], squares[3])))) / length;
    if (length > INT16_MAX) {
        for (int64_t k = 0; k < depth; k += LANES) peaks = larger(peaks, magnitude(load(values + k)));
        if (largest(peaks) > unit * INT16_MAX) unit = largest(peaks) / INT16_MAX;
    }
    const Floats gain = splat(unit > 0 ? 1 / unit : 0);
    for (int64_t k = 0; k < depth; k += 2 * LANES) {
        const Ints low = _mm256_cvtps_epi32(times(load(values + k), gain)), high = _mm256_cvtps_epi32(times(load(values + k + LANES), gain));
        _mm256_storeu_si256(reinterpret_cast<Ints *>(out + k), _mm256_permute4x64_epi64(_mm256_packs_epi32(low, high), 0xD8));
    }
    return unit;
}

void pack_row(const Q8Block * weights, int64_t depth, char * panel, int row, char * scratch) {
    float *   values = reinterpret_cast<float *>(scratch);
    int16_t * whole  = reinterpret_cast<int16_t *>(values + depth);
    for (int64_t b = 0; b < depth / BLOCK; b++) {
        const Floats scale = splat(from_half(weights[b].scale));
        UNROLLED for (int i = 0; i < BLOCK; i += LANES) store(values + b * BLOCK + i, times(to_floats(load_bytes(weights[b].values + i)), scale));
    }
    reinterpret_cast<float *>(panel)[row] = quantise(values, depth, WEIGHT_LENGTH, whole);
    for (int64_t k = 0; k < depth / 2; k++) std::memcpy(panel + UNITS_BYTES + 4 * (k * PANEL_ROWS + row), whole + 2 * k, 4);
}

void prepare_tile(const float * const * rows, int tokens, int64_t depth, char * tile) {
    if (tokens < TILE_TOKENS) std::memset(tile, 0, tile_bytes(depth));
    for (int t = 0; t < tokens; t++) {
        reinterpret_cast<float *>(tile)[t] = quantise(rows[t], depth, ACTIVATION_LENGTH, reinterpret_cast<int16_t *>(tile + UNITS_BYTES) + t * depth);
    }
}

inline Ints add_pairs(Ints total, Ints a, Ints b) {
#if defined(__GNUC__)
    // Given the intrinsics, GCC reorders the sums and moves the totals from register to register.
    Ints product;
    asm("vpmaddwd %3, %2, %1\n\tvpaddd %1, %0, %0" : "+x"(total), "=&x"(product) : "x"(a), "x"(b));
    return total;
#else
    return add_ints(total, _mm256_madd_epi16(a, b));
#endif
}

inline void multiply_tile(const char * panel, const char * tile, int64_t depth, int, float (*out)[PANEL_ROWS]) {
    const Ints *    weights = reinterpret_cast<const Ints *>(panel + UNITS_BYTES);
    const int16_t * tokens  = reinterpret_cast<const int16_t *>(tile + UNITS_BYTES);
    Ints            totals[TILE_TOKENS][PANEL_VECTORS] = {};
    for (int64_t step = 0; step < depth; step += 8) {
        UNROLLED for (int64_t k = 0; k < 8; k += 2) {
            const Ints low = load_ints(weights + step + k), high = load_ints(weights + step + k + 1);
            UNROLLED for (int t = 0; t < TILE_TOKENS; t++) {
                const Ints pair = splat_cell(tokens + t * depth + step + k);
                totals[t][0]    = add_pairs(totals[t][0], low, pair);
                totals[t][1]    = add_pairs(totals[t][1], high, pair);
            }
        }
    }
    UNROLLED for (int t = 0; t < TILE_TOKENS; t++) {
        UNROLLED for (int v = 0; v < PANEL_VECTORS; v++) {
            const Floats unit = times(load(reinterpret_cast<const float *>(panel) + v * LANES), splat(reinterpret_cast<const float *>(tile)[t]));
            store(out[t] + v * LANES, times(to_floats(totals[t][v]), unit));
        }
    }
}

}  // namespace
}  // namespace kindred
