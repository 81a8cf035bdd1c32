// The product of Q8_0 weights and float activations, with the bias, activation and residual that follow it.
//
// The weights are cut into panels of a few rows, and the activations into tiles of a few tokens. One panel stays in the
// cache while all tiles pass by it. How the two are stored and multiplied is the instruction set's matter.
#pragma once

#if defined(KINDRED_AMX)
#include "tile_amx.h"
#elif defined(KINDRED_AVX2)
#include "tile_avx2.h"
#include "outliers.h"
#else
#include "tile_dots.h"
#include "outliers.h"
#endif

namespace kindred {
namespace {

// How many neighbouring blocks share a scale.
inline int64_t span_blocks(const Product & p) { return p.block_scales ? 1 : SPAN_BLOCKS; }
// A gated panel holds the gates in its first half, and their values in the second.
inline int64_t panel_width(const Product & p) { return p.gated ? PANEL_ROWS / 2 : PANEL_ROWS; }
inline int64_t panel_count(const Product & p) { return groups(p.width, panel_width(p)); }

size_t packed_bytes(const Product & p) { return panel_count(p) * panel_bytes(p.depth); }
size_t prepared_bytes(const Product & p) { return groups(p.tokens.count, TILE_TOKENS) * tile_bytes(p.depth); }
size_t product_scratch_bytes(const Product & p) { return p.packed ? 0 : panel_bytes(p.depth); }

void pack_panel(const Product & p, int64_t index, char * panel) {
    const int64_t width = panel_width(p);
    for (int r = 0; r < PANEL_ROWS; r++) {
        // The last row is repeated to fill the last panel.
        const int64_t row = least(index * width + r % width, p.width - 1) + r / width * p.width;
        pack_row(p.weights + row * (p.depth / BLOCK), p.depth, span_blocks(p), panel, r);
    }
}

void pack(const Product & p, char * packed) {
    for (int64_t i = 0; i < panel_count(p); i++) pack_panel(p, i, packed + i * panel_bytes(p.depth));
}

void prepare(const Product & p, Thread thread) {
    const Share share(thread, groups(p.tokens.count, TILE_TOKENS));
    for (int64_t i = share.begin; i < share.end; i++) {
        const int     tokens = int(least(TILE_TOKENS, p.tokens.count - i * TILE_TOKENS));
        const float * rows[TILE_TOKENS];
        bool          careful[TILE_TOKENS];
        for (int t = 0; t < tokens; t++) {
            const int64_t token = token_at(p.tokens, i * TILE_TOKENS + t);
            rows[t]             = p.input + token * p.depth;
            careful[t]          = p.careful && p.careful[token];
        }
        prepare_tile(rows, careful, tokens, p.depth, span_blocks(p), p.prepared + i * tile_bytes(p.depth));
    }
}

// Both are x / (1 + e^-u). For GELU, u is 2 sqrt(2 / pi) (x + 0.044715 x^3).
template <Activation KIND> inline Floats activate(Floats x) {
    if (KIND == Activation::NONE) return x;
    constexpr float LINEAR = -2 * 0.797884561f * LOG2_E;
    const Floats    slope =
        KIND == Activation::SILU ? splat(-LOG2_E) : multiply_add(times(x, x), splat(LINEAR * 0.044715f), splat(LINEAR));
    const Floats    power = larger(smaller(times(x, slope), splat(MAX_POWER)), splat(-MAX_POWER));
    return divide(x, add(splat(1), power_of_two(power)));
}

template <Activation KIND, bool GATED> void multiply_panels(const Product p, Thread thread, char * scratch) {
    constexpr int WIDTH      = GATED ? PANEL_ROWS / 2 : PANEL_ROWS;
    const int64_t panel_size = panel_bytes(p.depth), tile_size = tile_bytes(p.depth);
    // The next panel is fetched from memory a few lines with each token, or for few tokens left to the CPU.
    constexpr int64_t MAX_LINES_AHEAD = 16;
    const int64_t lines_ahead = p.packed ? least(groups(panel_size / CACHE_LINE, p.tokens.count), MAX_LINES_AHEAD) : 0;
    const Share   share(thread, panel_count(p));
    [[maybe_unused]] const TileUnit unit{};
    for (int64_t i = share.begin; i < share.end; i++) {
        if (!p.packed) pack_panel(p, i, scratch);
        const char *  panel = p.packed ? p.packed + i * panel_size : scratch;
        const char *  ahead = panel + panel_size;
        const int64_t first = i * WIDTH, width = least(WIDTH, p.width - first);
        Floats        bias[PANEL_VECTORS] = {};
        for (int c = 0; p.bias && c < width; c += LANES) {
            bias[c / LANES] = load(p.bias + first + c);
            if (GATED) bias[(WIDTH + c) / LANES] = load(p.bias + p.width + first + c);
        }
        for (int64_t start = 0; start < p.tokens.count; start += TILE_TOKENS) {
            const int         tokens = int(least(TILE_TOKENS, p.tokens.count - start));
            alignas(64) float totals[TILE_TOKENS][PANEL_ROWS];
            multiply_tile(panel, p.prepared + start / TILE_TOKENS * tile_size, p.depth, tokens, totals);
            for (int t = 0; t < tokens; t++) {
                for (int64_t line = 0; line < lines_ahead; line++, ahead += CACHE_LINE) prefetch(ahead);
                const int64_t at = token_at(p.tokens, start + t) * p.width + first;
                UNROLLED for (int c = 0; c < WIDTH; c += LANES) {
                    if (c >= width) break;
                    Floats value = activate<KIND>(add(load(totals[t] + c), bias[c / LANES]));
                    if (GATED) value = times(value, add(load(totals[t] + WIDTH + c), bias[(WIDTH + c) / LANES]));
                    store(p.out + at + c, p.residual ? add(value, load(p.residual + at + c)) : value);
                }
            }
        }
    }
}

void multiply(const Product & p, Thread thread, char * scratch) {
    switch (p.activation) {
        case Activation::NONE: return multiply_panels<Activation::NONE, false>(p, thread, scratch);
        case Activation::GELU:
            return (p.gated ? multiply_panels<Activation::GELU, true>
                            : multiply_panels<Activation::GELU, false>)(p, thread, scratch);
        case Activation::SILU:
            return (p.gated ? multiply_panels<Activation::SILU, true>
                            : multiply_panels<Activation::SILU, false>)(p, thread, scratch);
    }
}

}  // namespace
}  // namespace kindred
