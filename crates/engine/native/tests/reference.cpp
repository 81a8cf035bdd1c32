// Holds each kernel against plain scalar arithmetic in doubles, on seeded shapes with odd sizes and large outliers.
// The crate's tests run it for each instruction set that the CPU has, and `scripts/test-neon` runs it under emulation.

#include "../backend/masks.h"
#include "../backend/memory.h"

#include <cmath>
#include <cstdio>
#include <random>

namespace kindred {
namespace {

using Values = std::vector<float>;

// What a kernel must leave where it has nothing to write.
constexpr float UNTOUCHED = 12345;
constexpr float OUTLIER   = 300;

float to_float(uint16_t half) {
    const int   exponent = half >> 10 & 31, fraction = half & 1023;
    const float size =
        exponent == 31 ? INFINITY : std::ldexp(float(exponent ? 1024 + fraction : 2 * fraction), exponent - 25);
    return half >> 15 ? -size : size;
}

struct Trial {
    const Kernels & kernels;
    unsigned        seed;
    std::mt19937    random{ seed };
    int             failures = 0;

    int64_t below(int64_t limit) { return random() % limit; }

    Values values(int64_t count, float spread = 1) {
        Values values(count);
        for (float & value : values) value = spread * (below(2001) + below(2001) + below(2001) - 3000) / 1000;
        return values;
    }

    std::vector<int32_t> some_of(int64_t tokens) {
        std::vector<int32_t> picked = { int32_t(below(tokens)) };
        for (int32_t token = picked[0] + 1; token < tokens; token++) {
            if (below(3) == 0) picked.push_back(token);
        }
        return picked;
    }

    template <typename Run> void on_threads(Run run) {
        for (int index = 0, count = 1 + int(below(3)); index < count; index++) run(Thread{ index, count });
    }

    void expect(bool holds, const char * what, int64_t row) {
        if (!holds && failures++ == 0) std::fprintf(stderr, "Seed %u, row %lld: %s\n", seed, (long long)row, what);
    }

    // No value may be further off than `tolerance` times its own size, that of its row's values, or 1.
    void expect_near(const float * found, const std::vector<double> & right, double tolerance, const char * what,
                     int64_t row) {
        double squares = 0;
        for (double value : right) squares += value * value;
        for (size_t i = 0; i < right.size(); i++) {
            const double size = std::max({ std::abs(right[i]), std::sqrt(squares / right.size()), 1.0 });
            expect(std::abs(found[i] - right[i]) <= tolerance * size, what, row);
        }
    }

    // Picked tokens must have the very same values as among all tokens, and the rest none.
    void expect_picked(const Values & found, const Values & all, const std::vector<int32_t> & picked, int64_t width,
                       const char * what) {
        for (int64_t i = 0; i < int64_t(all.size()); i++) {
            expect(found[i] == (std::binary_search(picked.begin(), picked.end(), i / width) ? all[i] : UNTOUCHED), what,
                   i / width);
        }
    }

    void product() {
        Product p            = {};
        p.width              = ROW_MULTIPLE * (1 + below(7));
        p.depth              = BLOCK * (1 + below(13));
        p.activation         = Activation(below(3));
        p.block_scales       = seed % 2;
        p.gated              = p.activation != Activation::NONE && below(2);
        const int64_t tokens = 1 + below(70), rows = p.gated ? 2 * p.width : p.width, blocks = p.depth / BLOCK;

        std::vector<Q8Block> weights(rows * blocks);
        for (Q8Block & block : weights) {
            block.scale = uint16_t(0x0C00 + below(0x800));
            for (int8_t & value : block.values) value = int8_t(below(255) - 127);
            // With a row of equal activations, these are the largest sums that there can be.
            if (below(20) == 0) std::fill_n(block.values, BLOCK, int8_t(below(2) ? 127 : -128));
        }
        // The weights ignore one column, so the answer is lost if outliers there drown their neighbours.
        Values        input   = values(tokens * p.depth);
        const int64_t ignored = below(p.depth);
        for (int64_t row = 0; row < rows; row++) weights[row * blocks + ignored / BLOCK].values[ignored % BLOCK] = 0;
        for (int64_t t = 0; t < tokens; t++) {
            float * row = &input[t * p.depth];
            if (below(6) == 0) {
                std::fill_n(row, p.depth, float(below(3) - 1));
            }
            else if (blocks > 4 && below(2))
                row[below(2) ? ignored : below(p.depth)] = below(2) ? OUTLIER : -OUTLIER;
        }
        const Values         bias = values(rows), residual         = values(tokens * p.width);
        Values               all(tokens * p.width, UNTOUCHED), few = all;
        std::vector<uint8_t> careful(tokens);
        for (uint8_t & flag : careful) flag = below(5) == 0;
        p.careful  = careful.data();
        p.weights  = weights.data();
        p.input    = input.data();
        p.bias     = below(2) ? bias.data() : nullptr;
        p.residual = below(2) ? residual.data() : nullptr;

        Memory     packed, prepared, scratch_memory;
        char *     scratch = scratch_memory.take(kernels.product_scratch_bytes(p));
        const auto run     = [&](Tokens chosen, Values & out) {
            p.tokens   = chosen;
            p.out      = out.data();
            p.prepared = prepared.take(kernels.prepared_bytes(p));
            on_threads([&](Thread thread) { kernels.prepare(p, thread); });
            on_threads([&](Thread thread) { kernels.multiply(p, thread, scratch); });
        };
        const std::vector<int32_t> picked = some_of(tokens);
        run({ int64_t(picked.size()), picked.data() }, few);
        kernels.pack(p, packed.take(kernels.packed_bytes(p)));
        p.packed = packed.take(0);
        run({ tokens, nullptr }, all);
        expect_picked(few, all, picked, p.width, "a product depends on its batch, or on when its weights were packed");

        for (int64_t t = 0; t < tokens; t++) {
            std::vector<double> sums(rows), right(p.width);
            for (int64_t row = 0; row < rows; row++) {
                for (int64_t b = 0; b < blocks; b++) {
                    const Q8Block & block = weights[row * blocks + b];
                    double          dot   = 0;
                    for (int i = 0; i < BLOCK; i++) dot += block.values[i] * double(input[t * p.depth + b * BLOCK + i]);
                    sums[row] += dot * to_float(block.scale);
                }
                sums[row] += p.bias ? bias[row] : 0;
            }
            for (int64_t i = 0; i < p.width; i++) {
                const double x    = sums[i];
                const double gelu = x / 2 * (1 + std::tanh(0.7978845608 * (x + 0.044715 * x * x * x))),
                             silu = x / (1 + std::exp(-x));
                right[i] = p.activation == Activation::GELU ? gelu : p.activation == Activation::SILU ? silu : x;
                right[i] = right[i] * (p.gated ? sums[p.width + i] : 1) + (p.residual ? residual[t * p.width + i] : 0);
            }
            expect_near(&all[t * p.width], right, (p.gated ? 0.1 : 0.05) * (careful[t] ? 0.6 : 1),
                        "a product is wrong", t);
        }
    }

    void norm() {
        const int64_t width = ROW_MULTIPLE * (1 + below(27)), tokens = 1 + below(9);
        const Values  gain = values(width), bias = values(width);
        Values        input = values(tokens * width), few(input.size(), UNTOUCHED);
        for (int64_t t = 0; t < tokens; t += 2) input[t * width + below(width)] = 100 * OUTLIER;
        if (below(2)) std::fill_n(input.begin(), width, 0.0f);
        Values all = input;
        Norm   n   = { all.data(),
                       below(2) ? gain.data() : nullptr,
                       below(2) ? bias.data() : nullptr,
                       all.data(),
                       width,
                       { tokens, nullptr },
                       1e-5f,
                       below(2) == 0 };
        on_threads([&](Thread thread) { kernels.normalise(n, thread); });

        const std::vector<int32_t> picked = some_of(tokens);
        n.input                           = input.data();
        n.out                             = few.data();
        n.tokens                          = { int64_t(picked.size()), picked.data() };
        on_threads([&](Thread thread) { kernels.normalise(n, thread); });
        expect_picked(few, all, picked, width, "a norm depends on its batch");

        for (int64_t t = 0; t < tokens; t++) {
            std::vector<double> right(&input[t * width], &input[t * width] + width);
            double              mean = 0, variance = 0;
            for (double value : right) mean += n.centred ? value / width : 0;
            for (double value : right) variance += (value - mean) * (value - mean) / width;
            for (int64_t i = 0; i < width; i++) {
                right[i] = (right[i] - mean) / std::sqrt(variance + n.epsilon) * (n.gain ? gain[i] : 1) +
                           (n.bias ? bias[i] : 0);
            }
            expect_near(&all[t * width], right, 1e-4, "a norm is wrong", t);
        }
    }

    void rotation() {
        constexpr int64_t    POSITIONS = 50;
        const int64_t        tokens = 1 + below(9), heads = 1 + below(5), half = ROW_MULTIPLE * (1 + below(3)),
                             size  = 2 * half;
        const Values         input = values(tokens * 3 * heads * size, OUTLIER), turns = values(POSITIONS * size);
        std::vector<int32_t> positions(tokens);
        for (int32_t & position : positions) position = int32_t(below(POSITIONS));
        Values         out(tokens * heads * size);
        const Rotation r = { input.data(),     out.data(), tokens,           heads,       size,
                             3 * heads * size, size,       positions.data(), turns.data() };
        on_threads([&](Thread thread) { kernels.rotate(r, thread); });

        for (int64_t row = 0; row < tokens * heads; row++) {
            const float *head = &input[row / heads * r.token_stride + row % heads * size],
                        *turn = &turns[positions[row / heads] * size];
            std::vector<double> right(size);
            for (int64_t i = 0; i < half; i++) {
                right[i]        = double(head[i]) * turn[i] - double(head[half + i]) * turn[half + i];
                right[half + i] = double(head[i]) * turn[half + i] + double(head[half + i]) * turn[i];
            }
            expect_near(&out[row * size], right, 1e-5, "a rotation is wrong", row);
        }
    }

    void mean() {
        const int64_t width = ROW_MULTIPLE * (1 + below(5)), tokens = 1 + below(30), texts = 1 + below(5);
        const Values  input   = values(tokens * width, OUTLIER);
        Values        weights = values(texts * tokens), out(texts * width, UNTOUCHED);
        for (float & weight : weights) weight *= below(2);
        on_threads([&](Thread thread) {
            kernels.average({ input.data(), weights.data(), out.data(), width, tokens, texts }, thread);
        });
        for (int64_t text = 0; text < texts; text++) {
            std::vector<double> right(width);
            for (int64_t i = 0; i < tokens * width; i++) {
                right[i % width] += double(input[i]) * weights[text * tokens + i / width];
            }
            expect_near(&out[text * width], right, 1e-5, "a mean is wrong", text);
        }
    }

    // Texts side by side, in which a token sees all of its text, what precedes it, or a window.
    std::vector<uint16_t> mask(int64_t tokens) {
        constexpr uint16_t    MINUS_TWO = 0xC000;
        std::vector<uint16_t> mask(tokens * tokens, HIDDEN);
        const int64_t kind = below(4), before = kind == 2 ? 1 + below(9) : tokens, behind = kind == 1 ? 0 : before;
        for (int64_t first = 0, end; first < tokens; first = end) {
            end = std::min(tokens, first + 1 + below(below(2) ? 5 : 75));
            for (int64_t t = first; t < end; t++) {
                for (int64_t key = std::max(first, t - before); key < std::min(end, t + behind + 1); key++) {
                    mask[t * tokens + key] = kind == 3 && below(2) ? MINUS_TWO : 0;
                }
            }
        }
        return mask;
    }

    void attention() {
        const int64_t tokens = 1 + below(90), shared = 1 + below(2), heads = shared * (1 + below(2));
        const int64_t key_size = ROW_MULTIPLE * (1 + below(3)), value_size = ROW_MULTIPLE * (1 + below(3)),
                      width  = shared * (key_size + value_size);
        const bool    halves = below(2), outliers = below(2);

        // Each token's row holds all keys and then all values. Outliers are so large that they take all the
        // weight, and leave their neighbours five of the 16 bits.
        Values                queries = values(tokens * heads * key_size), cache(tokens * width);
        std::vector<uint16_t> half_cache(cache.size());
        for (size_t i = 0; i < cache.size(); i++) {
            half_cache[i] = uint16_t(below(2) << 15 | ((outliers && below(500) == 0 ? 0x5000 : 0x3000) + below(0x1000)));
            cache[i]      = to_float(half_cache[i]);
        }
        const int64_t bytes = halves ? 2 : 4;
        const char *  data =
            halves ? reinterpret_cast<char *>(half_cache.data()) : reinterpret_cast<char *>(cache.data());
        Attention a = {};
        a.queries   = {
            reinterpret_cast<char *>(queries.data()), heads, key_size, 4 * heads * key_size, 4 * key_size, false
        };
        a.keys   = { data, shared, key_size, bytes * width, bytes * key_size, halves };
        a.values = { data + bytes * shared * key_size, shared, value_size, bytes * width, bytes * value_size, halves };
        a.scale  = 1 / std::sqrt(float(key_size));

        const std::vector<uint16_t> sees = mask(tokens);
        Values                      all(tokens * heads * value_size, UNTOUCHED), few = all;
        const auto                  run = [&](Tokens chosen, Values & out) {
            const QueryBlocks found(sees.data(), tokens, chosen, kernels.block_tokens, to_float);
            Memory            gathered, scratch;
            a.blocks      = found.blocks.data();
            a.block_count = int64_t(found.blocks.size());
            a.key_count   = found.key_count;
            a.out         = out.data();
            a.gathered    = reinterpret_cast<float *>(gathered.take(kernels.gathered_bytes(a)));
            on_threads([&](Thread thread) { kernels.gather(a, thread); });
            on_threads(
                [&](Thread thread) { kernels.attend(a, thread, scratch.take(kernels.attention_scratch_bytes(a))); });
        };
        const std::vector<int32_t> picked = some_of(tokens);
        run({ tokens, nullptr }, all);
        run({ int64_t(picked.size()), picked.data() }, few);
        expect_picked(few, all, picked, heads * value_size, "attention depends on its batch");

        for (int64_t row = 0; row < tokens * heads; row++) {
            const int64_t       head = row % heads / (heads / shared);
            std::vector<double> scores(tokens), right(value_size);
            for (int64_t key = 0; key < tokens; key++) {
                scores[key] = to_float(sees[row / heads * tokens + key]);
                for (int64_t i = 0; i < key_size; i++)
                    scores[key] +=
                        double(a.scale) * queries[row * key_size + i] * cache[key * width + head * key_size + i];
            }
            const double peak  = *std::max_element(scores.begin(), scores.end());
            double       total = 0;
            for (double & score : scores) total += score = std::exp(score - peak);
            for (int64_t key = 0; key < tokens; key++) {
                for (int64_t i = 0; i < value_size; i++) {
                    right[i] += scores[key] / total * cache[key * width + shared * key_size + head * value_size + i];
                }
            }
            expect_near(&all[row * value_size], right, outliers ? 2e-2 : 1e-3, "attention is wrong", row);
        }
    }
};

}  // namespace
}  // namespace kindred

// The number of seeds at which `kernels` are wrong. The first fault of each goes to standard error.
extern "C" int kindred_check_kernels(const kindred::Kernels * kernels) {
    constexpr unsigned SEEDS  = 100;
    int                failed = 0;
    for (unsigned seed = 0; seed < SEEDS; seed++) {
        kindred::Trial trial{ *kernels, seed };
        trial.product();
        trial.norm();
        trial.rotation();
        trial.mean();
        trial.attention();
        failed += trial.failures > 0;
    }
    return failed;
}

// Built with one set of kernels, this is a program.
#if defined(KINDRED_KERNELS)
extern "C" const kindred::Kernels KINDRED_KERNELS;

int main() { return kindred_check_kernels(&KINDRED_KERNELS) != 0; }
#endif
