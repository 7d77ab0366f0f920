#include "runtime/context.h"

#include <stdatomic.h>
#include <stdlib.h>

struct cprim_context {
    atomic_size_t references; /* the caller's, and one for each queue */
    size_t device_count;
    cprim_device_state states[];
};

static cprim_device_state *find_state(cprim_context *context, int device) {
    for (size_t i = 0; i < context->device_count; i++) {
        if (context->states[i].device == device) {
            return &context->states[i];
        }
    }
    return NULL;
}

cprim_status cprim_context_device_state(cprim_context *context, int device,
                                        cprim_device_state **state) {
    *state = find_state(context, device);
    if (*state == NULL) {
        return cprim_fail(CPRIM_ERROR_INVALID_DEVICE,
                          "device %d is not in the context; choose one that it was made with",
                          device);
    }
    return CPRIM_SUCCESS;
}

void cprim_context_retain(cprim_context *context) {
    atomic_fetch_add(&context->references, 1);
}

/* A device that was never used is not selected. */
static void for_each_pool(cprim_context *context, void (*release)(cprim_pool *)) {
    for (size_t i = 0; i < context->device_count; i++) {
        cprim_device_state *const state = &context->states[i];
        if (cprim_pool_is_empty(&state->pool)) {
            release(&state->pool);
            continue;
        }
        cprim_device_guard guard;
        cprim_cleanup_begin(&guard, state->device);
        release(&state->pool);
        cprim_cleanup_end(&guard);
    }
}

void cprim_context_release(cprim_context *context) {
    if (atomic_fetch_sub(&context->references, 1) == 1) {
        for_each_pool(context, cprim_pool_destroy);
        free(context);
    }
}

static cprim_status add_device(cprim_context *context, int device) {
    if (find_state(context, device) != NULL) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE, "devices has %d twice; name each once",
                          device);
    }
    cprim_device_state *const state = &context->states[context->device_count];
    state->device = device;
    CPRIM_TRY(cprim_device_read_traits(device, &state->traits));
    CPRIM_TRY(cprim_pool_init(&state->pool, device));
    context->device_count++;
    return CPRIM_SUCCESS;
}

cprim_status cprim_context_create(const int *devices, size_t count, cprim_context **context) {
    cprim_enter(__func__);
    CPRIM_TRY(cprim_need_result(context, "context"));
    *context = NULL;
    if (devices == NULL && count != 0) {
        return cprim_fail(CPRIM_ERROR_NULL_POINTER,
                          "devices is NULL but count is %zu; NULL and 0 take every device", count);
    }
    int present = 0;
    CPRIM_TRY(cprim_device_check_number(0));
    CPRIM_TRY_HIP(hipGetDeviceCount(&present), "count the devices");

    /* No device can be added twice, so there is always room, also for trying one too many. */
    cprim_context *const made =
        calloc(1, sizeof *made + ((size_t)present + 1) * sizeof(cprim_device_state));
    CPRIM_TRY(cprim_need_memory(made, "a context"));
    atomic_init(&made->references, 1);
    for (size_t i = 0; i < (count != 0 ? count : (size_t)present); i++) {
        const cprim_status status = add_device(made, count != 0 ? devices[i] : (int)i);
        if (status != CPRIM_SUCCESS) {
            cprim_context_release(made);
            return status;
        }
    }
    *context = made;
    return CPRIM_SUCCESS;
}

cprim_status cprim_context_destroy(cprim_context *context) {
    cprim_enter(__func__);
    if (context != NULL) {
        cprim_context_release(context);
    }
    return CPRIM_SUCCESS;
}

cprim_status cprim_context_release_captures(cprim_context *context) {
    cprim_enter(__func__);
    CPRIM_TRY(cprim_need_handle(context, "context"));
    for_each_pool(context, cprim_pool_release_captures);
    return CPRIM_SUCCESS;
}

cprim_status cprim_context_trim(cprim_context *context, size_t *bytes) {
    cprim_enter(__func__);
    size_t unwanted = 0;
    size_t *const freed = bytes != NULL ? bytes : &unwanted;
    *freed = 0;
    CPRIM_TRY(cprim_need_handle(context, "context"));
    for (size_t i = 0; i < context->device_count; i++) {
        cprim_device_state *const state = &context->states[i];
        if (!cprim_pool_is_empty(&state->pool)) {
            cprim_device_guard guard;
            CPRIM_TRY(cprim_guard_begin(&guard, state->device));
            *freed += cprim_pool_trim(&state->pool);
            CPRIM_TRY(cprim_guard_end(&guard, CPRIM_SUCCESS));
        }
    }
    return CPRIM_SUCCESS;
}
