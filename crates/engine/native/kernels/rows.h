// What works on one token's row at a time: norms and rotary positions.
#pragma once

#include "vector.h"

namespace kindred {
namespace {

void normalise(const Norm & given, Thread thread) {
    const Norm  n = given;
    const Share share(thread, n.tokens.count);
    for (int64_t i = share.begin; i < share.end; i++) {
        const float * row = n.input + token_at(n.tokens, i) * n.width;
        float *       out = n.out + token_at(n.tokens, i) * n.width;
        Floats        total = splat(0), squares = splat(0);
        for (int64_t k = 0; n.centred && k < n.width; k += LANES) total = add(total, load(row + k));
        const Floats mean = splat(sum(total) / n.width);
        for (int64_t k = 0; k < n.width; k += LANES) {
            const Floats value = subtract(load(row + k), mean);
            squares            = multiply_add(value, value, squares);
        }
        const Floats scale = splat(1 / square_root(sum(squares) / n.width + n.epsilon));
        for (int64_t k = 0; k < n.width; k += LANES) {
            const Floats value = times(subtract(load(row + k), mean), scale);
            store(out + k, multiply_add(value, n.gain ? load(n.gain + k) : splat(1), n.bias ? load(n.bias + k) : splat(0)));
        }
    }
}

void rotate(const Rotation & given, Thread thread) {
    const Rotation r    = given;
    const int64_t  half = r.head_size / 2;
    const Share    share(thread, r.tokens);
    for (int64_t t = share.begin; t < share.end; t++) {
        const float * turn = r.turns + r.positions[t] * r.head_size;
        for (int64_t h = 0; h < r.heads; h++) {
            const float * head = r.input + t * r.token_stride + h * r.head_stride;
            float *       out  = r.out + (t * r.heads + h) * r.head_size;
            for (int64_t k = 0; k < half; k += LANES) {
                const Floats x = load(head + k), y = load(head + half + k), cosine = load(turn + k), sine = load(turn + half + k);
                store(out + k, subtract(times(x, cosine), times(y, sine)));
                store(out + half + k, multiply_add(x, sine, times(y, cosine)));
            }
        }
    }
}

}  // namespace
}  // namespace kindred
