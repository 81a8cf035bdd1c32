// Brings a batch's output from the device with one wait, where llama.cpp waits once for each text.

#include "edits.h"

#include <cstring>

namespace kindred {

void read_back(ggml_backend_t backend, const ggml_tensor * tensor, void * to, size_t offset, size_t bytes) {
#if defined(__APPLE__)
    // Metal's asynchronous read wraps `to` in a buffer. Before macOS 14 that aborts unless it is whole pages.
    ggml_backend_synchronize(backend);
    ggml_backend_tensor_get(tensor, to, offset, bytes);
#else
    ggml_backend_tensor_get_async(backend, tensor, to, offset, bytes);
    ggml_backend_synchronize(backend);
#endif
}

void PooledRows::copy(void * to, size_t offset, size_t bytes) {
    if (!is_read) {
        read_back(backend, tensor, staging, 0, ggml_nbytes(tensor));
        is_read = true;
    }
    // The padding is a sequence too, and has no row.
    if (offset + bytes <= ggml_nbytes(tensor)) {
        std::memcpy(to, staging + offset, bytes);
    }
}

}  // namespace kindred
