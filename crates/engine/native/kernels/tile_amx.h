// Products in bfloat16 on AMX. Every value has an exponent of its own, so outliers need no care.
#pragma once

#include "vector.h"

namespace kindred {
namespace {

// Two by two of the unit's eight registers hold totals, two hold tokens and two weights.
constexpr int PANEL_VECTORS = 2, PANEL_ROWS = PANEL_VECTORS * LANES, TILE_TOKENS = 32;
// No scales are left in the products, so there are none to share.
constexpr int SPAN_BLOCKS = 1;
// A register's rows, and the bytes of each.
constexpr int REGISTER_ROWS = 16, ROW_BYTES = 64;

// Holds the matrix unit for as long as it lives.
struct TileUnit {
    TileUnit() {
        struct alignas(64) {
            uint8_t  palette = 1, reserved[15] = {};
            uint16_t row_bytes[16] = {};
            uint8_t  rows[16]      = {};
        } shapes;
        for (int i = 0; i < 8; i++) shapes.row_bytes[i] = ROW_BYTES, shapes.rows[i] = REGISTER_ROWS;
        // GCC's intrinsic tells the compiler of only the first eight bytes.
        asm volatile("ldtilecfg %0" : : "m"(shapes) : "memory");
    }

    ~TileUnit() { _tile_release(); }
};

inline size_t panel_bytes(int64_t depth) { return depth / BLOCK * PANEL_ROWS * ROW_BYTES; }
inline size_t tile_bytes(int64_t depth) { return depth / BLOCK * TILE_TOKENS * ROW_BYTES; }

inline void store_bfloats(char * to, Floats low, Floats high) {
    _mm512_storeu_si512(to, (Ints)_mm512_cvtne2ps_pbh(high, low));
}

void pack_row(const Q8Block * weights, int64_t depth, int64_t, char * panel, int row) {
    char * to = panel + row / LANES * REGISTER_ROWS * ROW_BYTES + row % LANES * 4;
    for (int64_t b = 0; b < depth / BLOCK; b++, to += PANEL_ROWS * ROW_BYTES) {
        const Floats scale = splat(from_half(weights[b].scale));
        char         pairs[ROW_BYTES];
        store_bfloats(pairs, times(to_floats(load_bytes(weights[b].values)), scale),
                      times(to_floats(load_bytes(weights[b].values + LANES)), scale));
        UNROLLED for (int k = 0; k < REGISTER_ROWS; k++) std::memcpy(to + k * ROW_BYTES, pairs + 4 * k, 4);
    }
}

void prepare_tile(const float * const * rows, const bool *, int tokens, int64_t depth, int64_t, char * tile) {
    for (int t = 0; t < tokens; t++) {
        for (int64_t k = 0; k < depth; k += BLOCK) {
            store_bfloats(tile + (k / BLOCK * TILE_TOKENS + t) * ROW_BYTES, load(rows[t] + k),
                          load(rows[t] + k + LANES));
        }
    }
}

inline void multiply_tile(const char * panel, const char * tile, int64_t depth, int tokens, float (*out)[PANEL_ROWS]) {
    constexpr int HALF = REGISTER_ROWS * ROW_BYTES;
    const bool    both = tokens > REGISTER_ROWS;
    // GCC does not know that the unit reads and writes memory.
    asm volatile("" : : : "memory");
    _tile_zero(0);
    _tile_zero(1);
    _tile_zero(2);
    _tile_zero(3);
    for (int64_t k = 0; k < depth; k += BLOCK, panel += 2 * HALF, tile += 2 * HALF) {
        _tile_stream_loadd(4, tile, ROW_BYTES);
        _tile_loadd(6, panel, ROW_BYTES);
        _tile_dpbf16ps(0, 4, 6);
        _tile_loadd(7, panel + HALF, ROW_BYTES);
        _tile_dpbf16ps(1, 4, 7);
        if (both) {
            _tile_stream_loadd(5, tile + HALF, ROW_BYTES);
            _tile_dpbf16ps(2, 5, 6);
            _tile_dpbf16ps(3, 5, 7);
        }
    }
    _tile_stored(0, out[0], sizeof *out);
    _tile_stored(1, out[0] + LANES, sizeof *out);
    _tile_stored(2, out[REGISTER_ROWS], sizeof *out);
    _tile_stored(3, out[REGISTER_ROWS] + LANES, sizeof *out);
    asm volatile("" : : : "memory");
}

}  // namespace
}  // namespace kindred
