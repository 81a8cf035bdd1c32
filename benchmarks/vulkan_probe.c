// A library for LD_PRELOAD that counts what Kindred asks of Vulkan, and skips every dispatch. gpu_host.py builds it.
//
// With nothing computed, each text gets made-up numbers that depend only on its tokens. The CPU's are replaced in the
// same way, so Kindred's checks of the GPU pass and cost what they always do.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <vulkan/vulkan.h>

enum { SEQUENCES = 256, PADDING = 255 };

// All processes share them, in the file that $VULKAN_PROBE_COUNTS names.
static struct { _Atomic uint64_t batches, tokens, padding, dispatches, waits; } * counts;

static PFN_vkQueueSubmit      real_submit;
static _Thread_local uint64_t hashes[SEQUENCES];
static _Thread_local int      has_dispatched;

__attribute__((constructor)) static void map_counts(void) {
    const int file = open(getenv("VULKAN_PROBE_COUNTS"), O_RDWR | O_CLOEXEC);
    counts         = mmap(NULL, sizeof *counts, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
}

static void dispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
    counts->dispatches++;
    has_dispatched = 1;
}

// ggml passes a fence only to wait for it.
static VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo * work, VkFence fence) {
    counts->waits += fence != VK_NULL_HANDLE;
    return real_submit(queue, count, work, fence);
}

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char * name) {
    const PFN_vkGetInstanceProcAddr real  = dlsym(dlopen("libvulkan.so.1", RTLD_NOW), "vkGetInstanceProcAddr");
    const PFN_vkVoidFunction        found = real(instance, name);
    if (strcmp(name, "vkCmdDispatch") == 0) return (PFN_vkVoidFunction) dispatch;
    if (strcmp(name, "vkQueueSubmit") != 0) return found;
    real_submit = (PFN_vkQueueSubmit) found;
    return (PFN_vkVoidFunction) submit;
}

// As in llama.h.
struct llama_batch {
    int32_t   count;
    int32_t * tokens;
    float *   vectors;
    int32_t * positions;
    int32_t * sequence_counts;
    int32_t ** sequences;
    int8_t *  flags;
};

int32_t llama_decode(void * context, struct llama_batch batch) {
    int32_t (*real)(void *, struct llama_batch) = dlsym(RTLD_NEXT, "llama_decode");
    uint64_t padding                            = 0;
    memset(hashes, 0, sizeof hashes);
    for (int32_t at = 0; at < batch.count; at++) {
        const int32_t sequence = batch.sequences[at][0];
        hashes[sequence]       = (hashes[sequence] ^ batch.tokens[at]) * 1099511628211u + 1;
        padding += sequence == PADDING;
    }
    has_dispatched       = 0;
    const int32_t status = real(context, batch);
    if (has_dispatched) {
        counts->batches++;
        counts->tokens += batch.count - padding;
        counts->padding += padding;
    }
    return status;
}

float * llama_get_embeddings_seq(void * context, int32_t sequence) {
    static float * (*real)(void *, int32_t);
    static void * (*model_of)(void *);
    static int32_t (*dimensions_of)(void *);
    if (!real) {
        model_of      = dlsym(RTLD_NEXT, "llama_get_model");
        dimensions_of = dlsym(RTLD_NEXT, "llama_model_n_embd");
        real          = dlsym(RTLD_NEXT, "llama_get_embeddings_seq");
    }
    float *       vector     = real(context, sequence);
    const int32_t dimensions = dimensions_of(model_of(context));
    uint64_t      state      = hashes[sequence];
    for (int32_t at = 0; vector && at < dimensions; at++) {
        state      = state * 6364136223846793005u + 1;
        vector[at] = (int16_t) (state >> 48);
    }
    return vector;
}
