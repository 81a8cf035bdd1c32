// Cuts the language-model head off the graph of an embedding context, for every architecture at once.

#include "ggml-impl.h"
#include "llama-cparams.h"
#include "llama-graph.h"

// Nodes are in the order of their dependencies, so all that follows the embeddings only leads to the logits.
LLAMA_API void kindred_drop_head(const llm_graph_params & params, llm_graph_result & result) {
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
