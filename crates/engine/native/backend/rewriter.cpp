#include "rewriter.h"

#include <cmath>
#include <cstring>

namespace kindred {
namespace {

// Past this, a block's scores outgrow the cache and ggml's tiles do better.
constexpr int64_t MAX_KEYS = 2048;
// Rounding errors average out over a text's tokens. Texts of up to this many have too few, and are cheap anyway.
constexpr int64_t SHORT_TEXT_TOKENS = 8;

char * scratch(size_t bytes) {
    thread_local Memory memory;
    return memory.take(bytes);
}

float * floats(const ggml_tensor & tensor) { return static_cast<float *>(tensor.data); }

bool is_dense(const ggml_tensor & tensor) { return tensor.type == GGML_TYPE_F32 && ggml_is_contiguous(&tensor); }

// Whether `out` can be written value by value while `in` is read. The allocator may give a fused node the memory of
// an input that, unfused, would have been read by then.
bool can_write(const ggml_tensor & out, const ggml_tensor & in) {
    const char *to = static_cast<char *>(out.data), *from = static_cast<char *>(in.data);
    return (to == from && ggml_are_same_stride(&out, &in)) || to + ggml_nbytes(&out) <= from ||
           from + ggml_nbytes(&in) <= to;
}

// Without the edits to llama.cpp, an embedding's graph ends in a language model's head, which nobody reads.
bool is_idle(const ggml_tensor & node) {
    return ggml_op_is_empty(node.op) || !(node.flags & GGML_TENSOR_FLAG_COMPUTE) ||
           std::strcmp(node.name, "result_output") == 0;
}

bool is_float_cast(const ggml_tensor & node) {
    return node.op == GGML_OP_CPY && node.src[1] == &node && node.src[0]->type == GGML_TYPE_F32 &&
           node.src[0]->nb[0] == sizeof(float);
}

// Whether each row of the result comes from the same row of the activations, and from no other.
bool keeps_rows(const ggml_tensor & node) {
    switch (node.op) {
        case GGML_OP_ADD:
        case GGML_OP_MUL:
        case GGML_OP_SCALE:
        case GGML_OP_NORM:
        case GGML_OP_RMS_NORM:
        case GGML_OP_UNARY:
        case GGML_OP_GLU: return true;
        case GGML_OP_MUL_MAT: return node.src[0]->op == GGML_OP_NONE;
        case GGML_OP_GET_ROWS: {
            const int32_t * ids = static_cast<int32_t *>(node.src[1]->data);
            int32_t         row = 0;
            return node.src[1]->flags & GGML_TENSOR_FLAG_INPUT &&
                   std::all_of(ids, ids + node.ne[1], [&](int32_t id) { return id == row++; });
        }
        default: return false;
    }
}

// Whether it is one row of half floats for each token, and can be read before the graph runs.
bool is_plain_mask(const ggml_tensor * mask) {
    return mask && mask->type == GGML_TYPE_F16 && mask->flags & GGML_TENSOR_FLAG_INPUT && ggml_is_matrix(mask) &&
           ggml_is_contiguous(mask);
}

Heads heads_of(const ggml_tensor & tensor) {
    return { static_cast<char *>(tensor.data), tensor.ne[2], tensor.ne[0], int64_t(tensor.nb[1]), int64_t(tensor.nb[2]),
             tensor.type == GGML_TYPE_F16 };
}

bool has_plain_heads(const ggml_tensor & tensor) {
    return (tensor.type == GGML_TYPE_F16 || tensor.type == GGML_TYPE_F32) &&
           tensor.nb[0] == ggml_type_size(tensor.type) && tensor.ne[0] % ROW_MULTIPLE == 0 && tensor.ne[3] == 1;
}

}  // namespace

bool takes_weights(const ggml_tensor & weights) {
    return weights.type == GGML_TYPE_Q8_0 && ggml_is_matrix(&weights) && ggml_is_contiguous(&weights) &&
           weights.ne[1] % ROW_MULTIPLE == 0 && weights.ne[0] <= MAX_DEPTH;
}

ggml_cgraph Rewriter::rewrite(const ggml_cgraph & given) {
    graph = &given;
    nodes.clear();
    steps.clear();
    masks.clear();
    prepared = nullptr;
    find_pooled_tokens();
    find_short_texts();
    for (at = after(-1); at < graph->n_nodes; at = after(at)) {
        if (take_product()) continue;
        prepared = nullptr;
        if (!take_norm() && !take_rotation() && !take_attention() && !take_mean()) nodes.push_back(graph->nodes[at]);
    }
    handover = handover_memory.take(handover_bytes);

    ggml_cgraph rewritten = given;
    rewritten.nodes       = nodes.data();
    rewritten.n_nodes     = int(nodes.size());
    return rewritten;
}

bool Rewriter::take_product() {
    const ggml_tensor & node = *graph->nodes[at];
    if (node.op != GGML_OP_MUL_MAT) return false;
    const ggml_tensor &matrix = *node.src[0], &input = *node.src[1];
    if (!takes_weights(matrix) || !matrix.buffer || !ggml_backend_buffer_is_host(matrix.buffer) ||
        ggml_backend_buffer_get_usage(matrix.buffer) != GGML_BACKEND_BUFFER_USAGE_WEIGHTS || !is_dense(input) ||
        !is_dense(node) || !ggml_is_matrix(&input) || ggml_is_empty(&node)) {
        return false;
    }

    Product product      = {};
    product.block_scales = block_scales;

    product.weights = static_cast<Q8Block *>(matrix.data);
    product.width   = matrix.ne[1];
    product.depth   = matrix.ne[0];
    product.input   = floats(input);
    product.tokens  = tokens_of(node);
    product.careful = int64_t(in_short_text.size()) == node.ne[1] && at < head ? in_short_text.data() : nullptr;
    product.bias    = fuse_row(GGML_OP_ADD);
    if (const ggml_tensor * unary = sole_reader(GGML_OP_UNARY)) {
        const ggml_unary_op op = ggml_get_unary_op(unary);
        product.activation     = op == GGML_UNARY_OP_GELU   ? Activation::GELU
                                 : op == GGML_UNARY_OP_SILU ? Activation::SILU
                                                            : Activation::NONE;
    } else if (const ggml_tensor * glu = sole_reader(GGML_OP_GLU)) {
        const ggml_glu_op op      = ggml_get_glu_op(glu);
        const bool        swapped = ggml_get_op_params_i32(glu, 1);
        product.gated             = !glu->src[1] && !swapped && glu->ne[0] % ROW_MULTIPLE == 0 &&
                                    (op == GGML_GLU_OP_GEGLU || op == GGML_GLU_OP_SWIGLU);
        if (product.gated) product.activation = op == GGML_GLU_OP_GEGLU ? Activation::GELU : Activation::SILU;
    }
    if (product.activation != Activation::NONE) at = after(at);
    const ggml_tensor * sum = sole_reader(GGML_OP_ADD);
    if (sum && is_dense(*sum->src[1]) && ggml_are_same_shape(sum, sum->src[1]) && can_write(*sum, *sum->src[1])) {
        product.residual = floats(*sum->src[1]);
        at               = after(at);
    }
    product.width = graph->nodes[at]->ne[0];
    product.out   = floats(*graph->nodes[at]);

    std::shared_ptr<PackedWeights> & packed = weights[matrix.buffer];
    if (!packed) packed = PackedWeights::of(matrix.buffer);
    PackedWeights::Matrix & place = packed->place(product, kernels.packed_bytes(product));
    product.packed                = place.bytes;
    handover_bytes                = std::max(handover_bytes, kernels.prepared_bytes(product));

    // Queries, keys and values are products of the same input.
    if (prepared != &input) {
        add_step([this, product](Thread thread) {
            Product own  = product;
            own.prepared = handover;
            kernels.prepare(own, thread);
        });
    }
    prepared = &input;
    add_step([this, product, &place](Thread thread) {
        Product own  = product;
        own.prepared = handover;
        if (place.bytes) place.pack_once([&] { kernels.pack(own, place.bytes); });
        kernels.multiply(own, thread, scratch(kernels.product_scratch_bytes(own)));
    });
    return true;
}

bool Rewriter::take_norm() {
    const ggml_tensor & node = *graph->nodes[at];
    if (node.op != GGML_OP_NORM && node.op != GGML_OP_RMS_NORM) return false;
    const ggml_tensor & input = *node.src[0];
    if (!is_dense(input) || !is_dense(node) || node.ne[0] % ROW_MULTIPLE != 0) return false;

    const int first = at;
    Norm      norm  = {};
    norm.input      = floats(input);
    norm.width      = node.ne[0];
    norm.tokens     = tokens_of(node);
    norm.epsilon    = ggml_get_op_params_f32(&node, 0);
    norm.centred    = node.op == GGML_OP_NORM;
    norm.gain       = fuse_row(GGML_OP_MUL);
    norm.bias       = fuse_row(GGML_OP_ADD);
    norm.out        = floats(*graph->nodes[at]);
    if (!can_write(*graph->nodes[at], input)) {
        at = first;
        return false;
    }
    add_step([this, norm](Thread thread) { kernels.normalise(norm, thread); });
    return true;
}

bool Rewriter::take_rotation() {
    const ggml_tensor & node = *graph->nodes[at];
    if (node.op != GGML_OP_ROPE) return false;
    struct {
        int32_t unused, size, mode, context[2];
        float   base, scale, extension, magnitude, betas[2];
        int32_t sections[4], offset;
    } settings;
    static_assert(sizeof settings == sizeof node.op_params, "ggml_rope_impl writes these");
    std::memcpy(&settings, node.op_params, sizeof settings);
    const ggml_tensor & input = *node.src[0];
    if (settings.mode != GGML_ROPE_TYPE_NEOX || settings.size != node.ne[0] || settings.extension != 0 ||
        settings.magnitude != 1 || settings.offset != 0 || node.src[2] ||
        !(node.src[1]->flags & GGML_TENSOR_FLAG_INPUT) || input.type != GGML_TYPE_F32 || !has_plain_heads(input) ||
        node.ne[0] % (2 * ROW_MULTIPLE) != 0 || !is_dense(node) || ggml_is_empty(&node)) {
        return false;
    }
    const int32_t * positions    = static_cast<int32_t *>(node.src[1]->data);
    const auto [lowest, highest] = std::minmax_element(positions, positions + node.ne[2]);
    if (*lowest < 0) return false;

    const Rotation rotation = { floats(input),
                                floats(node),
                                node.ne[2],
                                node.ne[1],
                                node.ne[0],
                                int64_t(input.nb[2] / sizeof(float)),
                                int64_t(input.nb[1] / sizeof(float)),
                                positions,
                                turns(node.ne[0], settings.base, settings.scale, *highest + 1) };
    add_step([this, rotation](Thread thread) { kernels.rotate(rotation, thread); });
    return true;
}

bool Rewriter::take_attention() {
    // llama.cpp casts an encoder's keys and values to half floats just before. The kernels read the originals.
    int last = at;
    while (last < graph->n_nodes && is_float_cast(*graph->nodes[last])) last = after(last);
    if (last == graph->n_nodes || graph->nodes[last]->op != GGML_OP_FLASH_ATTN_EXT) return false;
    const ggml_tensor & node = *graph->nodes[last];
    const ggml_tensor * q = node.src[0], *k = node.src[1], *v = node.src[2], *mask = node.src[3], *sinks = node.src[4];
    for (int index = at; index < last; index = after(index)) {
        const ggml_tensor * cast = graph->nodes[index];
        // A cast counts as a use of itself.
        if ((cast != k && cast != v) || !ggml_node_has_n_uses(graph, index, 2)) return false;
        (cast == k ? k : v) = cast->src[0];
    }
    const float scale = ggml_get_op_params_f32(&node, 0), alibi = ggml_get_op_params_f32(&node, 1),
                softcap = ggml_get_op_params_f32(&node, 2);
    if (!is_plain_mask(mask) || mask->ne[0] != k->ne[1] || sinks || alibi != 0 || softcap != 0 ||
        q->type != GGML_TYPE_F32 || !has_plain_heads(*q) || !has_plain_heads(*k) || !has_plain_heads(*v) ||
        k->ne[2] != v->ne[2] || k->ne[1] > MAX_KEYS) {
        return false;
    }

    at                         = last;
    const Tokens        tokens = at == pooled.first && pooled.end ? pooled.tokens : Tokens{ q->ne[1], nullptr };
    const QueryBlocks & found = masks
                                    .try_emplace({ mask, tokens.picked }, static_cast<uint16_t *>(mask->data), k->ne[1],
                                                 tokens, kernels.block_tokens, ggml_fp16_to_fp32)
                                    .first->second;
    const Attention     attention = { heads_of(*q),    heads_of(*k),        heads_of(*v),
                                      found.key_count, found.blocks.data(), int64_t(found.blocks.size()),
                                      scale,           floats(node),        nullptr };
    handover_bytes                = std::max(handover_bytes, kernels.gathered_bytes(attention));
    const auto placed             = [this, attention] {
        Attention own = attention;
        own.gathered  = reinterpret_cast<float *>(handover);
        return own;
    };
    add_step([this, placed](Thread thread) { kernels.gather(placed(), thread); });
    add_step([this, placed](Thread thread) {
        kernels.attend(placed(), thread, scratch(kernels.attention_scratch_bytes(placed())));
    });
    return true;
}

// llama.cpp pools by transposing the embeddings, and multiplying them by a matrix of weights.
bool Rewriter::take_mean() {
    const ggml_tensor & copy = *graph->nodes[at];
    const ggml_tensor * product =
        copy.op == GGML_OP_CONT && copy.src[0]->op == GGML_OP_TRANSPOSE ? sole_reader(GGML_OP_MUL_MAT) : nullptr;
    if (!product) return false;
    const ggml_tensor &input = *copy.src[0]->src[0], &shares = *product->src[1];
    if (!is_dense(input) || !is_dense(shares) || !ggml_is_matrix(&input) || !ggml_is_matrix(&shares) ||
        input.ne[0] % ROW_MULTIPLE != 0 || !ggml_are_same_shape(&copy, copy.src[0]) ||
        !(input.flags & GGML_TENSOR_FLAG_OUTPUT)) {
        return false;
    }
    at              = after(at);
    const Mean mean = { floats(input), floats(shares), floats(*product), input.ne[0], input.ne[1], shares.ne[1] };
    add_step([this, mean](Thread thread) { kernels.average(mean, thread); });
    return true;
}

// The next node that computes something, or the graph's end.
int Rewriter::after(int index) const {
    do index++;
    while (index < graph->n_nodes && is_idle(*graph->nodes[index]));
    return index;
}

// The next node, if it is `op` on the node at `at`, and nothing else needs that node's result.
ggml_tensor * Rewriter::sole_reader(ggml_op op) const {
    if (after(at) == graph->n_nodes || !ggml_node_has_n_uses(graph, at, 1)) return nullptr;
    ggml_tensor * next = graph->nodes[after(at)];
    return next->op == op && next->src[0] == graph->nodes[at] && is_dense(*next) ? next : nullptr;
}

// Fuses the next node if it is `op` with one row of weights for all tokens, and returns that row.
const float * Rewriter::fuse_row(ggml_op op) {
    const ggml_tensor * next = sole_reader(op);
    const ggml_tensor * row  = next ? next->src[1] : nullptr;
    if (!row || row->op != GGML_OP_NONE || !is_dense(*row) || !ggml_is_vector(row) || row->ne[0] != next->ne[0]) {
        return nullptr;
    }
    at = after(at);
    return floats(*row);
}

// CLS and last-token pooling, and rerankers, pick one row of each text from the embeddings.
void Rewriter::find_pooled_tokens() {
    pooled             = {};
    const auto is_pick = [](const ggml_tensor * node) {
        return node->op == GGML_OP_GET_ROWS && node->src[0]->flags & GGML_TENSOR_FLAG_OUTPUT &&
               node->src[1]->flags & GGML_TENSOR_FLAG_INPUT;
    };
    const int pick = int(std::find_if(graph->nodes, graph->nodes + graph->n_nodes, is_pick) - graph->nodes);
    if (pick == graph->n_nodes) return;
    const ggml_tensor & picked = *graph->nodes[pick];
    for (int index = pick - 1; index >= 0; index--) {
        const ggml_tensor & node = *graph->nodes[index];
        if (node.op == GGML_OP_FLASH_ATTN_EXT && node.ne[2] == picked.src[0]->ne[1]) {
            pooled = { index, pick, { picked.ne[1], static_cast<int32_t *>(picked.src[1]->data) } };
            return;
        }
        if (!is_idle(node) && !(ggml_is_matrix(&node) && node.ne[1] == picked.src[0]->ne[1] && keeps_rows(node))) {
            return;
        }
    }
}

// Only the attention's mask tells where texts begin and end.
void Rewriter::find_short_texts() {
    in_short_text.clear();
    for (head = 0; head < graph->n_nodes && !(graph->nodes[head]->flags & GGML_TENSOR_FLAG_OUTPUT); head++) {
        const ggml_tensor & node = *graph->nodes[head];
        if (node.op == GGML_OP_FLASH_ATTN_EXT && is_plain_mask(node.src[3]) && in_short_text.empty()) {
            in_short_text = see_little(static_cast<uint16_t *>(node.src[3]->data), node.src[3]->ne[0], node.ne[2],
                                       SHORT_TEXT_TOKENS);
        }
    }
}

Tokens Rewriter::tokens_of(const ggml_tensor & node) const {
    return at > pooled.first && at < pooled.end ? pooled.tokens : Tokens{ ggml_nrows(&node), nullptr };
}

// All rotations of a graph have the same positions, so a table grows only for the first that uses it.
const float * Rewriter::turns(int64_t head_size, float base, float scale, int64_t positions) {
    std::vector<float> & table = turn_tables[{ float(head_size), base, scale }];
    const int64_t        known = int64_t(table.size()) / head_size, half = head_size / 2;
    table.resize(std::max(known, positions) * head_size);
    for (int64_t k = 0; known < positions && k < half; k++) {
        const double speed = scale * std::pow(double(base), -double(k) / half);
        for (int64_t position = known; position < positions; position++) {
            table[position * head_size + k]        = float(std::cos(position * speed));
            table[position * head_size + half + k] = float(std::sin(position * speed));
        }
    }
    return table.data();
}

void Rewriter::add_step(std::function<void(Thread)> run) {
    Step &                      step = steps.emplace_back(Step{ {}, std::move(run) });
    const ggml_custom_op_params call = { [](ggml_tensor *, int index, int count, void * step) {
                                            static_cast<Step *>(step)->run({ index, count });
                                        },
                                         GGML_N_TASKS_MAX, &step };
    step.node.op    = GGML_OP_CUSTOM;
    step.node.flags = GGML_TENSOR_FLAG_COMPUTE;
    std::fill_n(step.node.ne, GGML_MAX_DIMS, 1);
    ggml_set_op_params(&step.node, &call, sizeof call);
    nodes.push_back(&step.node);
}

}  // namespace kindred
