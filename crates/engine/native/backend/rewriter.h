// Rewrites a ggml graph so that Kindred's kernels take the nodes that they know, several at once where they can.
#pragma once

#include "../kernels.h"
#include "ggml-impl.h"
#include "masks.h"
#include "weights.h"

#include <array>
#include <deque>
#include <functional>

namespace kindred {

// Whether the kernels multiply by these weights.
bool takes_weights(const ggml_tensor & weights);

// Belongs to one context.
class Rewriter {
  public:
    Rewriter(const Kernels & kernels, bool block_scales) : kernels(kernels), block_scales(block_scales) {}

    // A graph with the same results, good until the next call. The inputs of `graph` must be set.
    ggml_cgraph rewrite(const ggml_cgraph & graph);

  private:
    // A node that ggml's threads run as they do their own, each waiting for the others at its end.
    struct Step {
        ggml_tensor                 node;
        std::function<void(Thread)> run;
    };

    // Each takes the node at `at` and moves `at` to the last node that it fused, or declines and changes nothing.
    bool take_product();
    bool take_norm();
    bool take_rotation();
    bool take_attention();
    bool take_mean();

    int after(int index) const;
    ggml_tensor * sole_reader(ggml_op op) const;
    const float * fuse_row(ggml_op op);
    void find_pooled_tokens();
    void find_short_texts();
    Tokens tokens_of(const ggml_tensor & node) const;
    const float * turns(int64_t head_size, float base, float scale, int64_t positions);
    void add_step(std::function<void(Thread)> run);

    const Kernels & kernels;
    const bool      block_scales;

    std::map<ggml_backend_buffer_t, std::shared_ptr<PackedWeights>> weights;
    std::map<std::array<float, 3>, std::vector<float>>              turn_tables;
    // What one step hands to the next: a product's prepared input, or an attention's gathered keys and values.
    Memory handover_memory;
    char * handover       = nullptr;
    size_t handover_bytes = 0;

    const ggml_cgraph *                                         graph = nullptr;
    int                                                         at    = 0;
    std::vector<ggml_tensor *>                                  nodes;
    std::deque<Step>                                            steps;
    std::map<std::pair<const ggml_tensor *, bool>, QueryBlocks> masks;
    // The tensor that `handover` holds in prepared form at this point of the graph.
    const ggml_tensor * prepared = nullptr;
    // For each token. It says nothing of the rows from the node `head` on, which may be those of whole texts.
    std::vector<uint8_t> in_short_text;
    int                  head = 0;
    // From the last attention to the pooling, only these tokens count.
    struct {
        int    first, end;
        Tokens tokens;
    } pooled = {};
};

}  // namespace kindred
