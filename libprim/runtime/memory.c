#include "runtime/queue.h"

static cprim_status allocate(cprim_queue *queue, cprim_memory kind, size_t bytes, void **pointer) {
    if (bytes > PTRDIFF_MAX) {
        return cprim_fail(CPRIM_ERROR_OUT_OF_MEMORY, "bytes is %zu, more than any memory holds",
                          bytes);
    }
    if (kind == CPRIM_MEMORY_DEVICE) {
        return cprim_pool_malloc(&cprim_queue_device_state(queue)->pool, bytes, pointer);
    }
    void *pinned = NULL;
    CPRIM_TRY_HIP(hipHostMalloc(&pinned, bytes, CPRIM_PINNED_FLAGS), "allocate pinned memory");
    *pointer = pinned;
    return CPRIM_SUCCESS;
}

static hipError_t release(cprim_memory kind, void *pointer) {
    return kind == CPRIM_MEMORY_PINNED ? hipHostFree(pointer) : hipFree(pointer);
}

cprim_status cprim_alloc(cprim_queue *queue, cprim_memory kind, size_t bytes, void **pointer) {
    cprim_enter(__func__);
    CPRIM_TRY(cprim_need_result(pointer, "pointer"));
    *pointer = NULL;
    CPRIM_TRY(cprim_need_handle(queue, "queue"));
    if (kind != CPRIM_MEMORY_DEVICE && kind != CPRIM_MEMORY_PINNED) {
        return cprim_fail(CPRIM_ERROR_INVALID_ENUM,
                          "kind is %d; use CPRIM_MEMORY_DEVICE or CPRIM_MEMORY_PINNED", (int)kind);
    }
    if (bytes == 0) {
        return CPRIM_SUCCESS;
    }
    cprim_device_guard guard;
    CPRIM_TRY(cprim_guard_begin(&guard, cprim_queue_device_state(queue)->device));
    const cprim_status status = cprim_guard_end(&guard, allocate(queue, kind, bytes, pointer));
    if (status != CPRIM_SUCCESS && *pointer != NULL) {
        cprim_ignore_hip(release(kind, *pointer));
        *pointer = NULL;
    }
    return status;
}

static cprim_status wait_and_release(cprim_queue *queue, void *pointer) {
    cprim_location location;
    CPRIM_TRY_HIP(cprim_platform_locate(pointer, &location), "look up the pointer");
    if (location.kind == CPRIM_KIND_PAGEABLE) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE,
                          "pointer is %p, which is not from cprim_alloc or is already freed",
                          pointer);
    }
    bool is_inside = false;
    CPRIM_TRY_HIP(cprim_platform_is_inside(pointer, &is_inside), "look up the pointer");
    if (is_inside) {
        return cprim_fail(
            CPRIM_ERROR_INVALID_VALUE,
            "could not free the memory: pointer is %p, inside a block; pass its start", pointer);
    }
    CPRIM_TRY(cprim_queue_wait(queue));
    const cprim_memory kind =
        location.kind == CPRIM_KIND_PINNED ? CPRIM_MEMORY_PINNED : CPRIM_MEMORY_DEVICE;
    return cprim_from_hip(release(kind, pointer), "free the memory");
}

cprim_status cprim_free(cprim_queue *queue, void *pointer) {
    cprim_enter(__func__);
    CPRIM_TRY(cprim_need_handle(queue, "queue"));
    if (pointer == NULL) {
        return CPRIM_SUCCESS;
    }
    cprim_device_guard guard;
    CPRIM_TRY(cprim_guard_begin(&guard, cprim_queue_device_state(queue)->device));
    return cprim_guard_end(&guard, wait_and_release(queue, pointer));
}
