// Computes an encoder's batch on a GPU with the texts as a dimension of their own.
//
// llama.cpp attends over a whole batch, with a mask that has a value for each pair of its tokens. `batch.rs` pads the
// texts to one width, so that here each attends only to itself, and a token's cost does not grow with the batch. The
// padding is a sequence of its own, so llama.cpp's own graph gives the same results for such a batch.

#include "edits.h"
#include "ggml-impl.h"
#include "llama-cparams.h"
#include "llama-graph.h"
#include "llama-impl.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <string>

namespace kindred {
namespace {

// `PADDING_SEQUENCE` in batch.rs.
constexpr llama_seq_id PADDING = LLAMA_MAX_SEQ - 1;
constexpr const char * PICKS   = "kindred_pooled_tokens";

// These have no cache, and keep only the output rows from right after their last attention.
bool takes_padding(llm_arch arch) {
    switch (arch) {
        case LLM_ARCH_BERT:
        case LLM_ARCH_MODERN_BERT:
        case LLM_ARCH_NOMIC_BERT:
        case LLM_ARCH_JINA_BERT_V2:
        case LLM_ARCH_JINA_BERT_V3:
        case LLM_ARCH_GEMMA_EMBEDDING: return true;
        default: return false;
    }
}

// Text `t` starts at token `t * width`.
struct Shape {
    int64_t texts;
    int64_t width;

    explicit Shape(const llama_ubatch & batch) {
        // Only the batch for which a context reserves memory has equal sequences, and none of them is padding.
        const bool is_reserve = batch.equal_seqs();
        texts                 = batch.n_seqs_unq - (!is_reserve && batch.seq_idx[PADDING] >= 0);
        width                 = batch.n_tokens / texts;
        for (int64_t text = 0; text < texts; text++) {
            GGML_ASSERT(batch.seq_id[text * width][0] == text && batch.pos[text * width] == 0 && "texts are padded");
        }
    }

    std::vector<int64_t> lengths(const llama_ubatch & batch) const {
        std::vector<int64_t> all(texts, width);
        for (int64_t text = 0; text < texts; text++) {
            while (batch.seq_id[text * width + all[text] - 1][0] == PADDING) {
                all[text]--;
            }
        }
        return all;
    }
};

// Writes an input of the graph, given the lengths of the batch's texts.
using Fill = std::function<void(ggml_tensor &, const std::vector<int64_t> &)>;

struct Input : llm_graph_input_i {
    Shape         shape;
    ggml_tensor * tensor;
    Fill          fill;

    Input(Shape shape, ggml_tensor * tensor, Fill fill) : shape(shape), tensor(tensor), fill(std::move(fill)) {}

    void set_input(const llama_ubatch * batch) override {
        GGML_ASSERT(ggml_backend_buffer_is_host(tensor->buffer));
        fill(*tensor, shape.lengths(*batch));
    }

    bool can_reuse(const llm_graph_params & params) override {
        const Shape next(params.ubatch);
        return next.texts == shape.texts && next.width == shape.width;
    }
};

// Stands for llama.cpp's masks. `attend` makes those that it needs.
struct NoMasks : llm_graph_input_attn_no_cache {
    using llm_graph_input_attn_no_cache::llm_graph_input_attn_no_cache;

    void set_input(const llama_ubatch *) override {}

    bool can_reuse(const llm_graph_params &) override { return true; }
};

// The input of this name, which is made when it is first asked for. Its last dimension is the texts.
ggml_tensor * input(const llm_graph_context & graph, const std::string & name, ggml_type type,
                    std::vector<int64_t> dimensions, Fill fill) {
    if (ggml_tensor * known = ggml_get_tensor(graph.ctx0, name.c_str())) {
        return known;
    }
    const Shape shape(graph.ubatch);
    dimensions.push_back(shape.texts);
    ggml_tensor * tensor = ggml_new_tensor(graph.ctx0, type, int(dimensions.size()), dimensions.data());
    ggml_set_name(tensor, name.c_str());
    ggml_set_input(tensor);
    graph.res->add_input(std::make_unique<Input>(shape, tensor, std::move(fill)));
    return tensor;
}

// The tokens of a text whose rows are wanted.
enum class Queries { ALL, FIRST, LAST };

Queries pooled_queries(const llm_graph_context & graph) {
    switch (graph.pooling_type) {
        case LLAMA_POOLING_TYPE_CLS: return Queries::FIRST;
        case LLAMA_POOLING_TYPE_LAST: return Queries::LAST;
        case LLAMA_POOLING_TYPE_RANK:
            return graph.hparams.pooling_type_cls == LLAMA_POOLING_TYPE_MEAN ? Queries::ALL : Queries::FIRST;
        default: return Queries::ALL;
    }
}

// The position of the token that has this row. Padding counts as the text's last token, so that it sees something.
int64_t position(Queries queries, int64_t row, int64_t length) {
    return queries == Queries::LAST ? length - 1 : std::min(row, length - 1);
}

template <typename Value>
void fill_mask(ggml_tensor & mask, const std::vector<int64_t> & lengths, const llama_hparams & hparams, bool is_local,
               Queries queries) {
    const int64_t width  = mask.ne[0];
    const Value   hidden = llama_cast<Value>(-INFINITY);
    // What a token sees of another depends only on their distance, so each row is a slice of this one.
    std::vector<Value> by_distance(2 * width);
    for (int64_t key = 0; key < 2 * width; key++) {
        const bool  is_far = is_local && llama_hparams::is_masked_swa(hparams.n_swa, hparams.swa_type, key, width);
        const float bias   = hparams.use_alibi ? -float(std::abs(key - width)) : 0.0f;
        by_distance[key]   = is_far ? hidden : llama_cast<Value>(bias);
    }
    Value * out = static_cast<Value *>(mask.data);
    for (const int64_t length : lengths) {
        for (int64_t row = 0; row < mask.ne[1]; row++) {
            out = std::copy_n(by_distance.data() + width - position(queries, row, length), length, out);
            out = std::fill_n(out, width - length, hidden);
        }
    }
}

ggml_tensor * mask(const llm_graph_context & graph, bool is_local, Queries queries) {
    const int64_t     width = Shape(graph.ubatch).width;
    const int64_t     rows  = queries == Queries::ALL ? width : 1;
    const std::string name  = std::string("kindred_mask") + (is_local ? "_local" : "") + (rows == 1 ? "_pooled" : "");
    // Flash attention wants half floats.
    const bool is_half = graph.cparams.flash_attn;
    const auto fill    = is_half ? fill_mask<ggml_fp16_t> : fill_mask<float>;
    return input(graph, name, is_half ? GGML_TYPE_F16 : GGML_TYPE_F32, { width, rows, 1 },
                 [=, &hparams = graph.hparams](ggml_tensor & tensor, const std::vector<int64_t> & lengths) {
                     fill(tensor, lengths, hparams, is_local, queries);
                 });
}

// From [head size, heads, tokens] to [head size, heads, width, texts].
ggml_tensor * by_text(ggml_context * context, ggml_tensor * heads, Shape shape) {
    return ggml_view_4d(context, heads, heads->ne[0], heads->ne[1], shape.width, shape.texts, heads->nb[1],
                        heads->nb[2], heads->nb[2] * shape.width, 0);
}

}  // namespace

// The engine offloads attention on a GPU, and only there. It then pads every batch of such a model.
bool is_padded(const llm_graph_context & graph) {
    return graph.cparams.embeddings && graph.cparams.offload_kqv && takes_padding(graph.arch) &&
           graph.hparams.n_layer_decision == 0;
}

llm_graph_input_attn_no_cache * attention_input(const llm_graph_context & graph) {
    return static_cast<NoMasks *>(graph.res->add_input(std::make_unique<NoMasks>(graph.hparams, graph.cparams)));
}

// In the last layer only the pooled tokens attend, and all that follows has one row for each text.
ggml_tensor * attend(const llm_graph_context & graph, ggml_tensor * q, ggml_tensor * k, ggml_tensor * v, float scale,
                     int layer) {
    const Shape   shape(graph.ubatch);
    const Queries queries = layer == graph.n_layer - 1 ? pooled_queries(graph) : Queries::ALL;
    if (queries != Queries::ALL) {
        ggml_tensor * rows   = ggml_view_2d(graph.ctx0, q, q->ne[0] * q->ne[1], q->ne[2], q->nb[2], 0);
        ggml_tensor * picked = ggml_get_rows(graph.ctx0, rows, pooled_tokens(graph));
        q                    = ggml_reshape_3d(graph.ctx0, picked, q->ne[0], q->ne[1], shape.texts);
    }
    return graph.build_attn_mha(q, by_text(graph.ctx0, k, shape), by_text(graph.ctx0, v, shape), nullptr,
                                mask(graph, graph.hparams.is_swa(layer), queries), nullptr, nullptr, 0, scale, layer);
}

// The index of each text's pooled token in the batch. Null where pooling needs every token.
ggml_tensor * pooled_tokens(const llm_graph_context & graph) {
    const Queries queries = pooled_queries(graph);
    if (queries == Queries::ALL) {
        return nullptr;
    }
    const int64_t width = Shape(graph.ubatch).width;
    return input(graph, PICKS, GGML_TYPE_I32, {}, [=](ggml_tensor & tensor, const std::vector<int64_t> & lengths) {
        for (size_t text = 0; text < lengths.size(); text++) {
            static_cast<int32_t *>(tensor.data)[text] = int32_t(text * width + position(queries, 0, lengths[text]));
        }
    });
}

ggml_tensor * mean(const llm_graph_context & graph, ggml_tensor * embeddings) {
    const Shape shape(graph.ubatch);
    const auto  fill = [=](ggml_tensor & tensor, const std::vector<int64_t> & lengths) {
        float * out = static_cast<float *>(tensor.data);
        for (const int64_t length : lengths) {
            out = std::fill_n(out, length, 1.0f / length);
            out = std::fill_n(out, shape.width - length, 0.0f);
        }
    };
    ggml_tensor * shares  = input(graph, "kindred_shares", GGML_TYPE_F32, { shape.width, 1 }, fill);
    ggml_tensor * texts   = ggml_reshape_3d(graph.ctx0, embeddings, embeddings->ne[0], shape.width, shape.texts);
    ggml_tensor * columns = ggml_cont(graph.ctx0, ggml_transpose(graph.ctx0, texts));
    return ggml_reshape_2d(graph.ctx0, ggml_mul_mat(graph.ctx0, columns, shares), embeddings->ne[0], shape.texts);
}

// The model picks the pooled tokens from its last attention, and pooling picks them again. By then they are all that
// is left, so these picks become views.
void skip_repeated_picks(const llm_graph_context & graph) {
    const ggml_tensor * picks = ggml_get_tensor(graph.ctx0, PICKS);
    for (int index = 0; picks && index < graph.gf->n_nodes; index++) {
        ggml_tensor * node   = graph.gf->nodes[index];
        ggml_tensor * source = node->src[0];
        if (node->op == GGML_OP_GET_ROWS && node->src[1] == picks && source->ne[1] != graph.n_tokens) {
            node->op        = GGML_OP_RESHAPE;
            node->src[1]    = nullptr;
            node->view_src  = source->view_src ? source->view_src : source;
            node->view_offs = source->view_offs;
        }
    }
}

}  // namespace kindred

// Whether `padding.cpp` computes the batches of a model whose GGUF names this architecture.
extern "C" LLAMA_API bool kindred_takes_padding(const char * architecture) {
    return kindred::takes_padding(llm_arch_from_string(architecture));
}
