#include "copy/batch.h"
#include "copy/tuning.h"

#define POINTER_TYPE CPRIM_UNSIGNED_OF(void *)

typedef struct batch_plan {
    cprim_view to, from, bytes; /* `from` is empty in a memset */
    int byte;
} batch_plan;

static size_t slice_count(size_t buffers) {
    return buffers < CPRIM_BATCH_SLICE ? buffers : CPRIM_BATCH_SLICE;
}

static cprim_status enqueue_slice(cprim_call *call, cprim_batch *batch) {
    const uint32_t width = call->traits->wave_width;
    const uint32_t device_threads = call->traits->compute_units * CPRIM_BATCH_THREADS_PER_UNIT;
    const uint32_t device_waves = device_threads / width;
    /* A wave takes several buffers only once every wave has one. */
    const uint32_t spread = (batch->count - 1) / device_waves + 1;
    batch->per_wave = spread < width ? spread : width;
    batch->longest_small = batch->count <= device_waves / 4
                               ? CPRIM_BATCH_SPARSE_WAVE_BYTES
                               : CPRIM_BATCH_WAVE_BYTES / batch->per_wave;
    const uint32_t waves = (batch->count - 1) / batch->per_wave + 1;

    CPRIM_TRY(cprim_call_launched(
        call, cprim_launch_set(batch->large, 0, sizeof *batch->large, call->stream),
        "clear the list of large buffers"));
    CPRIM_TRY(cprim_call_launched(call,
                                  cprim_launch_batch_small(batch, waves * width, call->stream),
                                  "write the small buffers"));
    return cprim_call_launched(call, cprim_launch_batch_large(batch, device_threads, call->stream),
                               "write the large buffers");
}

size_t cprim_batch_scratch_bytes(size_t buffers) {
    return (1 + slice_count(buffers)) * sizeof(uint64_t);
}

cprim_status cprim_enqueue_batch(cprim_call *call, cprim_batch batch, size_t buffers) {
    for (; batch.first < buffers; batch.first += batch.count) {
        batch.count = (uint32_t)slice_count(buffers - batch.first);
        CPRIM_TRY(enqueue_slice(call, &batch));
    }
    return CPRIM_SUCCESS;
}

static cprim_status enqueue_batch(cprim_call *call, void *argument) {
    const batch_plan *const plan = argument;
    const cprim_batch batch = {.to = plan->to.data,
                               .from = plan->from.data,
                               .byte = plan->byte,
                               .bytes = plan->bytes,
                               .large = call->scratch};
    return cprim_enqueue_batch(call, batch, plan->bytes.count);
}

/* Looking a pointer up takes far longer than copying a short buffer, so only the first is. */
static cprim_status check_buffers(const cprim_call *call, const char *name,
                                  const cprim_view *pointers, const cprim_view *bytes) {
    bool pointers_are_pageable = false;
    bool bytes_are_pageable = false;
    if (pointers->count != 0) {
        CPRIM_TRY(cprim_call_can_read(call, name, pointers, &pointers_are_pageable));
        CPRIM_TRY(cprim_call_can_read(call, "bytes", bytes, &bytes_are_pageable));
    }
    if (!pointers_are_pageable || !bytes_are_pageable) {
        return CPRIM_SUCCESS;
    }
    cprim_memory_kind kind = CPRIM_KIND_PAGEABLE;
    for (size_t i = 0; i < bytes->count; i++) {
        const void *const buffer = ((const void *const *)pointers->data)[i];
        if ((buffer != NULL && kind != CPRIM_KIND_PAGEABLE) || cprim_view_count_at(bytes, i) == 0) {
            continue;
        }
        if (buffer == NULL) {
            return cprim_fail(CPRIM_ERROR_NULL_POINTER,
                              "%s[%zu] is NULL but has %zu bytes; pass a pointer or a size of 0",
                              name, i, cprim_view_count_at(bytes, i));
        }
        CPRIM_TRY(cprim_call_locate(call, name, buffer, &kind));
        if (kind == CPRIM_KIND_PAGEABLE) {
            return cprim_fail(CPRIM_ERROR_INVALID_VALUE,
                              "%s[%zu] is %p, in pageable host memory; use device or pinned memory",
                              name, i, buffer);
        }
    }
    return CPRIM_SUCCESS;
}

static cprim_status run_batch(cprim_call *call, batch_plan *plan) {
    CPRIM_TRY(cprim_check_view(&plan->bytes, "bytes"));
    CPRIM_TRY(cprim_check_count_type(plan->bytes.type, "bytes"));
    CPRIM_TRY(cprim_check_view(&plan->to, "to"));
    CPRIM_TRY(cprim_check_view(&plan->from, "from"));
    CPRIM_TRY(check_buffers(call, "to", &plan->to, &plan->bytes));
    CPRIM_TRY(check_buffers(call, "from", &plan->from, &plan->bytes));
    CPRIM_TRY(cprim_call_input(call, "to", &plan->to));
    CPRIM_TRY(cprim_call_input(call, "from", &plan->from));
    CPRIM_TRY(cprim_call_input(call, "bytes", &plan->bytes));
    call->scratch_bytes = cprim_batch_scratch_bytes(plan->bytes.count);
    return cprim_call_run(call, enqueue_batch, plan);
}

cprim_status cprim_memcpy_batch(cprim_queue *queue, void *const *to, const void *const *from,
                                cprim_view bytes, const cprim_options *options) {
    cprim_call call;
    CPRIM_TRY(cprim_call_init(&call, __func__, queue, options, 0));
    batch_plan plan = {CPRIM_VIEW_AS(POINTER_TYPE, to, bytes.count),
                       CPRIM_VIEW_AS(POINTER_TYPE, from, bytes.count), bytes, 0};
    return run_batch(&call, &plan);
}

cprim_status cprim_memset_batch(cprim_queue *queue, void *const *to, int byte, cprim_view bytes,
                                const cprim_options *options) {
    cprim_call call;
    CPRIM_TRY(cprim_call_init(&call, __func__, queue, options, 0));
    batch_plan plan = {CPRIM_VIEW_AS(POINTER_TYPE, to, bytes.count),
                       CPRIM_VIEW_AS(POINTER_TYPE, NULL, 0), bytes, byte};
    return run_batch(&call, &plan);
}
