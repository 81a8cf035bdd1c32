// The kernels for one instruction set. The build compiles this once for each, with KINDRED_<SET> defined and
// KINDRED_KERNELS as the table's name.
//
// Nothing here may use an inline function that other files share, such as the standard library's: the linker keeps one
// copy of each, and it could be the copy with instructions that the CPU lacks.

#include "attention.h"
#include "product.h"
#include "rows.h"

using namespace kindred;

extern "C" const Kernels KINDRED_KERNELS = {
    packed_bytes, prepared_bytes, product_scratch_bytes, pack, prepare, multiply,
    normalise, rotate, average,
    QUERY_TOKENS, gathered_bytes, attention_scratch_bytes, gather, attend,
};
