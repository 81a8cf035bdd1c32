// A model's weights as the kernels want them, packed once and shared by its contexts.
#pragma once

#include "../kernels.h"
#include "ggml-backend.h"
#include "memory.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <utility>

namespace kindred {

class PackedWeights {
    // Packed weights take up to twice the file's room. What a large model has past this is packed again for each batch.
    static constexpr size_t MAX_BYTES = 256 << 20;

  public:
    struct Matrix {
        char * bytes = nullptr;

        // Not std::call_once, which under MinGW calls a null pointer when the C++ library is a DLL.
        template <typename Pack> void pack_once(Pack pack) {
            const std::lock_guard<std::mutex> lock(mutex);
            if (!std::exchange(packed, true)) pack();
        }

      private:
        std::mutex mutex;
        bool       packed = false;
    };

    // The packed form of the weights in `buffer`. Only contexts may hold it: they end before their model does.
    static std::shared_ptr<PackedWeights> of(ggml_backend_buffer_t buffer) {
        static std::mutex                                                    mutex;
        static std::map<ggml_backend_buffer_t, std::weak_ptr<PackedWeights>> known;
        const std::lock_guard<std::mutex>                                    lock(mutex);
        std::shared_ptr<PackedWeights>                                       weights = known[buffer].lock();
        if (!weights) known[buffer] = weights = std::make_shared<PackedWeights>(ggml_backend_buffer_get_size(buffer));
        return weights;
    }

    explicit PackedWeights(size_t file_bytes) : room(std::min(MAX_BYTES, 2 * file_bytes)), next(memory.take(room)) {}

    // The place for a product's weights, which has no bytes if there is no room.
    Matrix & place(const Product & product, size_t bytes) {
        const std::lock_guard<std::mutex> lock(mutex);
        const auto [entry, added] = matrices.try_emplace({ product.weights, product.gated });
        if (added && bytes <= room) {
            entry->second.bytes = next;
            next += bytes;
            room -= bytes;
        }
        return entry->second;
    }

  private:
    Memory                                             memory;
    size_t                                             room;
    char *                                             next;
    std::mutex                                         mutex;
    std::map<std::pair<const Q8Block *, bool>, Matrix> matrices;
};

}  // namespace kindred
