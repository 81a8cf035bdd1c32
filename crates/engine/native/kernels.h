// What the kernels compute, in plain structs that know nothing of ggml. Strides count elements unless they say bytes.
#pragma once

#include <cstddef>
#include <cstdint>

namespace kindred {

// Rows of activations must be a multiple of this long: the widest vector.
constexpr int64_t ROW_MULTIPLE = 16;
// The longest row of a product's input. The kernels keep a few values for each of its blocks on the stack.
constexpr int64_t MAX_DEPTH = 32768;
constexpr float   LOG2_E    = 1.44269504f;

// Which of an operation's threads this is.
struct Thread {
    int index, count;
};

// The tokens to compute: those in `picked`, or without it the first `count`.
struct Tokens {
    int64_t         count;
    const int32_t * picked;
};

// GGUF's Q8_0.
constexpr int64_t BLOCK = 32;

struct Q8Block {
    uint16_t scale;
    int8_t   values[BLOCK];
};

enum class Activation { NONE, GELU, SILU };

// out = activation(weights x input + bias) + residual. If `gated`, the weights have twice `width` rows, and the
// activated first half is multiplied by the second.
struct Product {
    const Q8Block * weights;
    int64_t         width, depth;
    bool            gated;
    Activation      activation;
    const float *   input, *bias, *residual;
    float *         out;
    Tokens          tokens;
    // Whether blocks of the weights must keep their own scales, which is slower and rounds less.
    bool block_scales;
    // Null, or for each token whether to spend up to twice the time on it to round less.
    const uint8_t * careful;
    // The weights as `pack` wrote them. Without it, they are packed again a panel at a time.
    const char * packed;
    // The input as `prepare` writes it. After that, `out` may overwrite `input`.
    char * prepared;
};

// Layer norm, or without `centred` RMS norm. `gain` and `bias` may be null.
struct Norm {
    const float *input, *gain, *bias;
    float *      out;
    int64_t      width;
    Tokens       tokens;
    float        epsilon;
    bool         centred;
};

// Rotary positions, pairing each value of a head's first half with its like in the second.
struct Rotation {
    const float *   input;
    float *         out;
    int64_t         tokens, heads, head_size, token_stride, head_stride;
    const int32_t * positions;
    // For each position, half a head of cosines and then of sines.
    const float * turns;
};

// Mean pooling: each text's row is the sum of all tokens' rows, by weights that are 0 for the other texts' tokens.
struct Mean {
    const float *input, *weights;
    float *      out;
    int64_t      width, tokens, texts;
};

struct Heads {
    const char * data;
    int64_t      count, size, token_bytes, head_bytes;
    bool         halves;
};

// Neighbouring tokens of one text, and the keys that any of them sees.
struct QueryBlock {
    int64_t first, tokens, first_key, end_key;
    // The mask by key and then by `Kernels::block_tokens` tokens, in powers of two. Null where all see all.
    const float * mask;
};

struct Attention {
    Heads              queries, keys, values;
    int64_t            key_count;
    const QueryBlock * blocks;
    int64_t            block_count;
    float              scale;
    // By token, head and value.
    float * out;
    // The keys and values as `gather` writes them. After that, `out` may overwrite them.
    float * gathered;
};

// The kernels of one instruction set. All memory whose size they state must be aligned to 64 bytes. Each thread has
// scratch memory of its own, and all must finish `prepare` or `gather` before any goes on.
struct Kernels {
    size_t (*packed_bytes)(const Product &);
    size_t (*prepared_bytes)(const Product &);
    size_t (*product_scratch_bytes)(const Product &);
    void (*pack)(const Product &, char * packed);
    void (*prepare)(const Product &, Thread);
    void (*multiply)(const Product &, Thread, char * scratch);

    void (*normalise)(const Norm &, Thread);
    void (*rotate)(const Rotation &, Thread);
    void (*average)(const Mean &, Thread);

    int64_t block_tokens;
    size_t (*gathered_bytes)(const Attention &);
    size_t (*attention_scratch_bytes)(const Attention &);
    void (*gather)(const Attention &, Thread);
    void (*attend)(const Attention &, Thread, char * scratch);
};

}  // namespace kindred
