// Changes the finished graph of an embedding context, for every architecture at once.

#include "edits.h"
#include "ggml-impl.h"
#include "llama-cparams.h"
#include "llama-graph.h"

namespace kindred {

// Cuts off the language-model head. Nodes are in the order of their dependencies, so all that follows the embeddings
// only leads to the logits.
void drop_head(const llm_graph_params & params, llm_graph_result & result) {
    if (!params.cparams.embeddings || !result.t_logits || !result.t_embd) {
        return;
    }
    ggml_cgraph * graph = result.get_gf();
    for (int node = graph->n_nodes - 1; node >= 0; node--) {
        if (graph->nodes[node] == result.t_embd) {
            graph->n_nodes  = node + 1;
            result.t_logits = nullptr;
            return;
        }
    }
}

// By default a GPU may sum a product in half precision and clamp an overflow, which gives a finite, wrong vector.
void sum_in_single_precision(const llm_graph_params & params, llm_graph_result & result) {
    if (!params.cparams.embeddings || !params.cparams.offload_kqv) {
        return;
    }
    ggml_cgraph * graph = result.get_gf();
    for (int node = 0; node < graph->n_nodes; node++) {
        if (graph->nodes[node]->op == GGML_OP_MUL_MAT) {
            ggml_prec_set_acc(graph->nodes[node], GGML_PREC_F32);
        }
    }
}

}  // namespace kindred
