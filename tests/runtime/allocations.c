/* The linker sends the allocators' callers here, with --wrap. */
#include "allocations.h"

#include <hip/hip_runtime_api.h>
#include <stdbool.h>
#include <string.h>

#define REAL(symbol) __asm__("__real_" symbol)
#define WRAPPER(symbol) __asm__("__wrap_" symbol)
void *real_malloc(size_t bytes) REAL("malloc");
void *real_calloc(size_t count, size_t bytes) REAL("calloc");
hipError_t real_device_malloc(void **memory, size_t bytes) REAL(RUNTIME_PREFIX "Malloc");
hipError_t real_device_free(void *memory) REAL(RUNTIME_PREFIX "Free");
void *failing_malloc(size_t bytes) WRAPPER("malloc");
void *failing_calloc(size_t count, size_t bytes) WRAPPER("calloc");
hipError_t failing_device_malloc(void **memory, size_t bytes) WRAPPER(RUNTIME_PREFIX "Malloc");
hipError_t counting_device_free(void *memory) WRAPPER(RUNTIME_PREFIX "Free");

static _Thread_local allocation_counts counts;
static _Thread_local size_t first_failing, failing_count;

allocation_counts allocations_so_far(void) {
    return counts;
}

void allocations_fail(size_t nth, size_t count) {
    first_failing = counts.made + nth;
    failing_count = nth != 0 ? count : 0;
}

static bool next_fails(void) {
    return ++counts.made - first_failing < failing_count;
}

/* CUDA's runtime is linked statically, so its own allocations would come here too. */
static bool next_fails_on_host(void) {
    return strcmp(RUNTIME_PREFIX, "cuda") != 0 && next_fails();
}

void *failing_malloc(size_t bytes) {
    return next_fails_on_host() ? NULL : real_malloc(bytes);
}

void *failing_calloc(size_t count, size_t bytes) {
    return next_fails_on_host() ? NULL : real_calloc(count, bytes);
}

static _Thread_local struct allocation {
    void *memory;
    size_t bytes;
} live[1024];

/* NULL finds an empty place. */
static struct allocation *find(const void *memory) {
    struct allocation *found = live;
    while (found < live + sizeof live / sizeof *live - 1 && found->memory != memory) {
        found++;
    }
    return found;
}

hipError_t failing_device_malloc(void **memory, size_t bytes) {
    /* The runtime itself refuses, and so keeps the error as it would. */
    const hipError_t error = real_device_malloc(memory, next_fails() ? (size_t)1 << 50 : bytes);
    if (error == hipSuccess) {
        counts.device++;
        counts.live_bytes += bytes;
        *find(NULL) = (struct allocation){*memory, bytes};
    }
    return error;
}

hipError_t counting_device_free(void *memory) {
    if (memory != NULL) {
        struct allocation *const gone = find(memory);
        counts.freed++;
        counts.live_bytes -= gone->bytes;
        *gone = (struct allocation){NULL, 0};
    }
    return real_device_free(memory);
}
