// Joins an encoder's weights for queries, keys and values once it is loaded, so that a GPU computes one product in
// place of three. llama.cpp's graphs take the joined weights wherever a layer has them.

#include "edits.h"
#include "llama-model.h"

#include <array>

namespace kindred {
namespace {

using Parts = std::array<const ggml_tensor *, 3>;

// Whether all are there, of one type and shape, and in buffers that can be read.
bool can_join(const Parts & parts, ggml_backend_buffer_type_t buffer_type) {
    for (const ggml_tensor * part : parts) {
        if (!part || part->type != parts[0]->type || !ggml_are_same_shape(part, parts[0])) {
            return false;
        }
        if (ggml_backend_buffer_get_type(part->buffer) != buffer_type && !ggml_backend_buffer_is_host(part->buffer)) {
            return false;
        }
    }
    return true;
}

void join(const Parts & parts, ggml_tensor * whole) {
    const size_t      part_bytes = ggml_nbytes(parts[0]);
    std::vector<char> bytes(parts.size() * part_bytes);
    for (size_t at = 0; at < parts.size(); at++) {
        ggml_backend_tensor_get(parts[at], bytes.data() + at * part_bytes, 0, part_bytes);
    }
    ggml_backend_tensor_set(whole, bytes.data(), 0, bytes.size());
}

}  // namespace

void fuse_qkv(llama_model & model, Weights & weights) {
    // The other encoders come fused, or are so large that three products keep a GPU busy.
    if (model.arch != LLM_ARCH_BERT && model.arch != LLM_ARCH_JINA_BERT_V2) {
        return;
    }
    struct Fused {
        llama_layer * layer;
        ggml_tensor * matrix;
        ggml_tensor * bias;
    };
    ggml_backend_buffer_type_t buffer_type = ggml_backend_dev_buffer_type(model.dev_layer(0));
    ggml_context_ptr           context(ggml_init({ 2 * model.layers.size() * ggml_tensor_overhead(), nullptr, true }));
    std::vector<Fused>         all;
    for (llama_layer & layer : model.layers) {
        const bool is_scaled = layer.wq_s || layer.wk_s || layer.wv_s;
        if (!is_scaled && can_join({ layer.wq, layer.wk, layer.wv }, buffer_type) &&
            can_join({ layer.wq_b, layer.wk_b, layer.wv_b }, buffer_type)) {
            const int64_t rows = 3 * layer.wq->ne[1];
            all.push_back({ &layer, ggml_new_tensor_2d(context.get(), layer.wq->type, layer.wq->ne[0], rows),
                            ggml_new_tensor_1d(context.get(), layer.wq_b->type, rows) });
        }
    }
    if (all.empty()) {
        return;
    }
    std::vector<ggml_backend_buffer_ptr> buffers;
    buffers.emplace_back(ggml_backend_alloc_ctx_tensors_from_buft(context.get(), buffer_type));
    // Without the memory for them, the model runs unfused.
    if (!buffers[0]) {
        return;
    }
    ggml_backend_buffer_set_usage(buffers[0].get(), GGML_BACKEND_BUFFER_USAGE_WEIGHTS);
    for (const auto & [layer, matrix, bias] : all) {
        join({ layer->wq, layer->wk, layer->wv }, matrix);
        join({ layer->wq_b, layer->wk_b, layer->wv_b }, bias);
        layer->wqkv   = matrix;
        layer->wqkv_b = bias;
    }
    weights.emplace_back(std::move(context), std::move(buffers));
}

}  // namespace kindred
