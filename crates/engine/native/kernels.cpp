// AVX2 kernels for the operations that take nearly all of an embedding's time. ggml's own are made for generating one
// token at a time; these are made for a few hundred tokens at once. Whatever they decline, ggml computes.

#include "ggml-cpu-impl.h"

#if defined(__AVX2__)

#include "activation.h"
#include "attention.h"
#include "product.h"

#include <cstdlib>

bool kindred_compute(ggml_compute_params * params, ggml_tensor * op) {
    // Lets a benchmark or a doubtful user compare with ggml's kernels.
    static const bool stock = std::getenv("KINDRED_STOCK_KERNELS") != nullptr;
    if (stock) {
        return false;
    }
    switch (op->op) {
        case GGML_OP_MUL_MAT:        return kindred::multiply(*params, *op);
        case GGML_OP_FLASH_ATTN_EXT: return kindred::attend(*params, *op);
        case GGML_OP_UNARY:          return kindred::gelu(*params, *op);
        default:                     return false;
    }
}

#else

bool kindred_compute(ggml_compute_params *, ggml_tensor *) {
    return false;
}

#endif
