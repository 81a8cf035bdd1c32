// Aligned memory that grows, and is reused.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#if defined(__linux__)
#include <sys/mman.h>
#endif

namespace kindred {

class Memory {
    std::unique_ptr<char[]> bytes;
    char *                  start = nullptr;
    size_t                  size  = 0;

  public:
    // At least `wanted` bytes. What they held is lost when they grow. Pages that are never written take no room.
    char * take(size_t wanted) {
        constexpr size_t CACHE_LINE = 64, HUGE_PAGE = 2 << 20;
        if (wanted > size || !start) {
            const size_t alignment = wanted < HUGE_PAGE ? CACHE_LINE : HUGE_PAGE;
            bytes.reset(new char[wanted + alignment]);
            start = bytes.get() + (alignment - reinterpret_cast<uintptr_t>(bytes.get()) % alignment);
            size  = wanted;
#if defined(__linux__)
            // Faults on small pages would take longer than packing the weights does.
            if (alignment == HUGE_PAGE) madvise(start, size, MADV_HUGEPAGE);
#endif
        }
        return start;
    }
};

}  // namespace kindred
