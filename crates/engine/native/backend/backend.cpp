// A ggml backend that stands in front of the CPU's: it rewrites each graph, and has the CPU's backend run the result.
//
// It takes the CPU device's place rather than being a device of its own. So llama.cpp plans as it always does, lists no
// new device, and gives it nothing that a GPU computes.

#include "ggml-backend-impl.h"
#include "rewriter.h"

namespace kindred {
namespace {

const Kernels *       chosen;
ggml_backend_device_i stock_device;
thread_local bool     block_scales;

struct Backend : ggml_backend {
    ggml_backend_t stock;
    Rewriter       rewriter{ *chosen, block_scales };

    explicit Backend(ggml_backend_t stock) : ggml_backend(*stock), stock(stock) {}
};

ggml_status compute(ggml_backend_t given, ggml_cgraph * graph) try {
    Backend &   backend   = *static_cast<Backend *>(given);
    ggml_cgraph rewritten = backend.rewriter.rewrite(*graph);
    return backend.stock->iface.graph_compute(backend.stock, &rewritten);
} catch (const std::bad_alloc &) {
    return GGML_STATUS_ALLOC_FAILED;
}

ggml_backend_t start(ggml_backend_dev_t device, const char * settings) {
    ggml_backend_t stock = stock_device.init_backend(device, settings);
    if (!stock) return nullptr;
    Backend * backend            = new Backend(stock);
    backend->iface.graph_compute = compute;
    backend->iface.free          = [](ggml_backend_t given) {
        ggml_backend_free(static_cast<Backend *>(given)->stock);
        delete static_cast<Backend *>(given);
    };
    return backend;
}

// Keeps the weights that the kernels take out of the buffers where ggml would repack them for its own.
bool supports(ggml_backend_dev_t device, const ggml_tensor * node) {
    ggml_backend_buffer_t buffer   = node->op == GGML_OP_MUL_MAT ? node->src[0]->buffer : nullptr;
    const bool            repacked = buffer && buffer->buft->device == device && !ggml_backend_buffer_is_host(buffer);
    return !(repacked && takes_weights(*node->src[0])) && stock_device.supports_op(device, node);
}

}  // namespace
}  // namespace kindred

// Makes all CPU contexts use `kernels`. Call it once, after ggml's backends are loaded and before any model is.
extern "C" bool kindred_install(const kindred::Kernels * kernels) {
    ggml_backend_dev_t device = ggml_backend_dev_by_type(GGML_BACKEND_DEVICE_TYPE_CPU);
    if (!device) return false;
    kindred::chosen            = kernels;
    kindred::stock_device      = device->iface;
    device->iface.init_backend = kindred::start;
    device->iface.supports_op  = kindred::supports;
    return true;
}

// Sets `Product::block_scales` for the contexts that this thread makes from now on. llama.cpp passes no settings on.
extern "C" void kindred_keep_block_scales(bool keep) { kindred::block_scales = keep; }
