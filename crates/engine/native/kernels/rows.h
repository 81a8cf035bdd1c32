// What works on one token's row at a time: norms, rotary positions and mean pooling.
#pragma once

#include "vector.h"

namespace kindred {
namespace {

// The sum of `term` over a row, in four chains that do not wait for each other.
template <typename Term> inline float sum_of(const float * row, int64_t width, Term term) {
    Floats  totals[4] = { splat(0), splat(0), splat(0), splat(0) };
    int64_t k         = 0;
    for (; k + 4 * LANES <= width; k += 4 * LANES) {
        UNROLLED for (int i = 0; i < 4; i++) totals[i] = add(totals[i], term(load(row + k + i * LANES)));
    }
    for (; k < width; k += LANES) totals[0] = add(totals[0], term(load(row + k)));
    return sum(add(add(totals[0], totals[1]), add(totals[2], totals[3])));
}

void normalise(const Norm & given, Thread thread) {
    const Norm  n = given;
    const Share share(thread, n.tokens.count);
    for (int64_t i = share.begin; i < share.end; i++) {
        const float * row  = n.input + token_at(n.tokens, i) * n.width;
        float *       out  = n.out + token_at(n.tokens, i) * n.width;
        const Floats  mean = splat(n.centred ? sum_of(row, n.width, [](Floats x) { return x; }) / n.width : 0);
        const float   squares =
            sum_of(row, n.width, [&](Floats x) { return times(subtract(x, mean), subtract(x, mean)); });
        const Floats scale = splat(1 / square_root(squares / n.width + n.epsilon));
        for (int64_t k = 0; k < n.width; k += LANES) {
            const Floats value = times(subtract(load(row + k), mean), scale);
            store(out + k,
                  multiply_add(value, n.gain ? load(n.gain + k) : splat(1), n.bias ? load(n.bias + k) : splat(0)));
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
                const Floats x = load(head + k), y = load(head + half + k), cosine = load(turn + k),
                             sine = load(turn + half + k);
                store(out + k, subtract(times(x, cosine), times(y, sine)));
                store(out + half + k, multiply_add(x, sine, times(y, cosine)));
            }
        }
    }
}

void average(const Mean & given, Thread thread) {
    const Mean  m = given;
    const Share share(thread, m.texts);
    for (int64_t text = share.begin; text < share.end; text++) {
        float * out = m.out + text * m.width;
        std::memset(out, 0, m.width * sizeof(float));
        for (int64_t t = 0; t < m.tokens; t++) {
            const float weight = m.weights[text * m.tokens + t];
            for (int64_t k = 0; weight != 0 && k < m.width; k += LANES) {
                store(out + k, multiply_add(load(m.input + t * m.width + k), splat(weight), load(out + k)));
            }
        }
    }
}

}  // namespace
}  // namespace kindred
