// What the edited copies of llama.cpp's sources call. edits.cmake says where.
#pragma once

#include "ggml-backend.h"
#include "ggml-cpp.h"

#include <map>
#include <mutex>
#include <utility>
#include <vector>

struct llama_model;
struct llm_graph_context;
struct llm_graph_params;
class llm_graph_input_attn_no_cache;
class llm_graph_result;

namespace kindred {

// graph.cpp
void drop_head(const llm_graph_params & params, llm_graph_result & result);
void sum_in_single_precision(const llm_graph_params & params, llm_graph_result & result);

// padding.cpp. The others are only for a batch of which `is_padded` holds.
bool                            is_padded(const llm_graph_context & graph);
llm_graph_input_attn_no_cache * attention_input(const llm_graph_context & graph);
ggml_tensor * attend(const llm_graph_context & graph, ggml_tensor * q, ggml_tensor * k, ggml_tensor * v, float scale,
                     int layer);
ggml_tensor * pooled_tokens(const llm_graph_context & graph);
ggml_tensor * mean(const llm_graph_context & graph, ggml_tensor * embeddings);
void          skip_repeated_picks(const llm_graph_context & graph);

// fuse_qkv.cpp
using Weights = std::vector<std::pair<ggml_context_ptr, std::vector<ggml_backend_buffer_ptr>>>;
void fuse_qkv(llama_model & model, Weights & weights);

// read_back.cpp
void read_back(ggml_backend_t backend, const ggml_tensor * tensor, void * to, size_t offset, size_t bytes);

// Reads all pooled rows from the device at once, and hands them out from `staging`.
class PooledRows {
  public:
    PooledRows(ggml_backend_t backend, const ggml_tensor * tensor, void * staging) :
        backend(backend),
        tensor(tensor),
        staging(static_cast<char *>(staging)) {}

    void copy(void * to, size_t offset, size_t bytes);

  private:
    ggml_backend_t      backend;
    const ggml_tensor * tensor;
    char *              staging;
    bool                is_read = false;
};

// A vocabulary has only a few patterns, and threads may share a compiled one.
template <typename Regex> const Regex & compiled_once(const typename Regex::string_type & pattern,
                                                      typename Regex::flag_type           flags) {
    static std::mutex                                   mutex;
    static std::map<typename Regex::string_type, Regex> known;
    const std::lock_guard<std::mutex>                   lock(mutex);
    return known.try_emplace(pattern, pattern, flags).first->second;
}

}  // namespace kindred
