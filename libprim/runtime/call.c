/* The second half of a call: it gets its memory and its stream, and runs.
 *
 * Its scratch holds the primitive's own, then the inputs that travel by value. Unless the caller
 * brings it, where it comes from depends on how the call runs:
 *   - one that waits borrows a block for itself, so that it can wait without its slot's lock;
 *   - one that is captured gets a block that stays with the graph;
 *   - any other hands its block back at once, for the stream's next call to use after it. */
#include "runtime/call.h"
#include "runtime/event.h"
#include "runtime/uploader.h"
#include "runtime/wait.h"

#include <stdlib.h>

typedef struct run {
    cprim_call *call;
    cprim_enqueue *enqueue;
    void *plan;
    cprim_pool *pool;
    cprim_stream_slot *slot;
    size_t scratch_bytes; /* to find, beyond what the caller brought */
    size_t staging_bytes; /* for pageable operands that do not travel by value */
    const char *waits_for;
    cprim_scratch *block; /* unless it is captured */
    cprim_event *done;
} run;

static bool is_synchronous(const cprim_call *call) {
    return (call->options.flags & CPRIM_SYNCHRONOUS) != 0;
}

cprim_status cprim_call_launched(const cprim_call *call, hipError_t error, const char *action) {
    if (error == hipSuccess && is_synchronous(call)) {
        error = cprim_queue_wait_stream(call->queue, call->stream);
    }
    return cprim_from_hip(error, action);
}

/* With room for the zeroed bytes, in case no block brings them. */
static size_t own_scratch_bytes(const cprim_call *call) {
    return cprim_align_scratch(call->scratch_bytes) + (call->wants_zeroed ? CPRIM_ZEROED_BYTES : 0);
}

/* Enough wherever the inputs are and however the scratch is aligned, so that the answer to a query
 * holds for any call of the same shape. */
static size_t scratch_to_ask_for(const cprim_call *call) {
    return CPRIM_SCRATCH_ALIGNMENT + own_scratch_bytes(call) +
           (size_t)call->input_count * CPRIM_BY_VALUE_BYTES;
}

static cprim_status check_callers_scratch(cprim_call *call) {
    cprim_options *const options = &call->options;
    CPRIM_TRY(cprim_check_bytes(options->scratch, "options->scratch", options->scratch_bytes));
    if (options->scratch == NULL) {
        return CPRIM_SUCCESS;
    }
    if (options->scratch_bytes < scratch_to_ask_for(call)) {
        return cprim_fail(
            CPRIM_ERROR_INVALID_VALUE,
            "options->scratch_bytes is %zu but %zu are needed; ask with scratch_needed",
            options->scratch_bytes, scratch_to_ask_for(call));
    }
    cprim_memory_kind kind = CPRIM_KIND_PAGEABLE;
    CPRIM_TRY(cprim_call_locate(call, "options->scratch", options->scratch, &kind));
    if (kind != CPRIM_KIND_DEVICE && kind != CPRIM_KIND_MANAGED) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE,
                          "options->scratch is %p, in host memory; pass device memory",
                          options->scratch);
    }
    if (kind == CPRIM_KIND_MANAGED && !cprim_platform_has_managed_atomics()) {
        options->scratch = NULL;
    }
    return CPRIM_SUCCESS;
}

static cprim_status measure(run *self) {
    const cprim_call *const call = self->call;
    size_t scratch_bytes = own_scratch_bytes(call);
    self->waits_for = call->awaited;
    for (unsigned i = 0; i < call->staged_count; i++) {
        const cprim_staged *const staged = &call->staged[i];
        const size_t bytes = cprim_align_scratch(staged->bytes);
        if (staged->direction == CPRIM_STAGE_BY_VALUE) {
            scratch_bytes += bytes;
            continue;
        }
        self->waits_for = staged->name;
        if (__builtin_add_overflow(self->staging_bytes, bytes, &self->staging_bytes) ||
            self->staging_bytes > PTRDIFF_MAX) {
            return cprim_fail(CPRIM_ERROR_OUT_OF_MEMORY,
                              "%s has %zu bytes, more than a device holds", staged->name,
                              staged->bytes);
        }
    }
    self->scratch_bytes = call->options.scratch == NULL ? scratch_bytes : 0;
    return CPRIM_SUCCESS;
}

/* `memory` has room for the staging and then the scratch that had to be found. */
static void lay_out(const run *self, char *memory) {
    cprim_call *const call = self->call;
    for (unsigned i = 0; i < call->staged_count; i++) {
        if (call->staged[i].direction != CPRIM_STAGE_BY_VALUE) {
            cprim_staged_place(&call->staged[i], &memory);
        }
    }
    if (call->options.scratch != NULL) {
        const size_t address = (uintptr_t)call->options.scratch;
        memory = (char *)call->options.scratch + (cprim_align_scratch(address) - address);
    }
    call->scratch = memory;
    if (call->wants_zeroed) {
        call->zeroed = self->block != NULL ? self->block->zeroed
                                           : memory + cprim_align_scratch(call->scratch_bytes);
    }
    if (memory != NULL) {
        memory += own_scratch_bytes(call);
    }
    for (unsigned i = 0; i < call->staged_count; i++) {
        if (call->staged[i].direction == CPRIM_STAGE_BY_VALUE) {
            cprim_staged_place(&call->staged[i], &memory);
        }
    }
}

static cprim_status begin_work(const run *self) {
    const cprim_call *const call = self->call;
    for (size_t i = 0; i < call->options.after_count; i++) {
        CPRIM_TRY_HIP(hipStreamWaitEvent(call->stream, call->options.after[i]->end.event, 0),
                      "order the call after an event");
    }
    if (self->done != NULL && self->done->start != NULL) {
        CPRIM_TRY_HIP(hipEventRecord(self->done->start, call->stream), "record an event");
    }
    return CPRIM_SUCCESS;
}

static cprim_status launch_work(const run *self) {
    cprim_call *const call = self->call;
    if (call->wants_zeroed && (self->block == NULL || !self->block->cleared)) {
        CPRIM_TRY_HIP(hipMemsetAsync(call->zeroed, 0, CPRIM_ZEROED_BYTES, call->stream),
                      "clear the scratch");
        if (self->block != NULL) {
            self->block->cleared = true;
        }
    }
    for (unsigned i = 0; i < call->staged_count; i++) {
        CPRIM_TRY(cprim_call_launched(call,
                                      cprim_staged_send_by_value(&call->staged[i], call->stream),
                                      "send a small input to the device"));
    }
    const cprim_status status = self->enqueue(call, self->plan);
    if (status != CPRIM_SUCCESS && self->block != NULL) {
        /* The launch that failed may be the one that restores the zeros. */
        self->block->cleared = false;
    }
    return status;
}

static cprim_status end_work(const run *self) {
    return self->done == NULL
               ? CPRIM_SUCCESS
               : cprim_from_hip(cprim_marker_record_exactly(&self->done->end, self->call->stream),
                                "record an event");
}

/* ---- A captured call */

cprim_status cprim_call_uses(const cprim_call *call, cprim_allocation *allocation) {
    cprim_pool *const pool = &cprim_queue_device_state(call->queue)->pool;
    return call->is_captured ? cprim_pool_share_with_graph(pool, call->stream, allocation)
                             : CPRIM_SUCCESS;
}

static cprim_status run_captured(const run *self) {
    const cprim_options *const options = &self->call->options;
    if (self->waits_for != NULL) {
        return cprim_fail(CPRIM_ERROR_UNSUPPORTED,
                          "%s is in pageable host memory, so the call would wait, and a graph "
                          "cannot; use device or pinned memory",
                          self->waits_for);
    }
    if (options->after_count != 0 || options->done != NULL || is_synchronous(self->call)) {
        return cprim_fail(CPRIM_ERROR_UNSUPPORTED,
                          "options has %s, which cannot be captured in a graph; leave it out",
                          options->after_count != 0 ? "`after`"
                          : options->done != NULL   ? "`done`"
                                                    : "CPRIM_SYNCHRONOUS");
    }
    void *memory = NULL;
    if (self->scratch_bytes != 0) {
        CPRIM_TRY(cprim_pool_capture(self->pool, self->call->stream, self->scratch_bytes, &memory));
    }
    lay_out(self, memory);
    pthread_mutex_lock(&self->slot->mutex);
    const cprim_status status = launch_work(self);
    pthread_mutex_unlock(&self->slot->mutex);
    return status;
}

/* ---- A call that waits */

static cprim_status wait_for_stream(const cprim_call *call) {
    return cprim_from_hip(cprim_queue_wait_stream(call->queue, call->stream),
                          "finish the queue's work");
}

/* A copy of pageable memory spins until the work before it ends. */
static cprim_status sleep_before_copying(const cprim_call *call) {
    return cprim_queue_has(call->queue, CPRIM_QUEUE_LOW_POWER_EVENTS) ? wait_for_stream(call)
                                                                      : CPRIM_SUCCESS;
}

static cprim_status trim_to_written(cprim_call *call) {
    CPRIM_TRY_HIP(hipMemcpyAsync(&call->written_count, call->written, sizeof call->written_count,
                                 hipMemcpyDefault, call->stream),
                  "read how much was written");
    CPRIM_TRY(wait_for_stream(call));
    for (cprim_staged *staged = call->staged; staged < call->staged + call->staged_count;
         staged++) {
        if (staged->direction == CPRIM_STAGE_FIRST_OUT &&
            call->written_count < staged->host.count) {
            staged->bytes = call->written_count * cprim_type_size(staged->host.type);
        }
    }
    return CPRIM_SUCCESS;
}

/* The vendor copies pageable memory with one thread, which is several times slower than the bus. */
static cprim_status upload(const cprim_call *call, cprim_staged *staged) {
    const bool is_large =
        staged->direction == CPRIM_STAGE_IN && staged->bytes >= CPRIM_THREADED_UPLOAD_BYTES;
    return is_large ? cprim_upload(call, &staged->host, staged->device)
                    : cprim_staged_upload(staged, call->stream);
}

static cprim_status stage_and_launch(const run *self) {
    cprim_call *const call = self->call;
    CPRIM_TRY(begin_work(self));
    CPRIM_TRY(sleep_before_copying(call));
    for (unsigned i = 0; i < call->staged_count; i++) {
        CPRIM_TRY(upload(call, &call->staged[i]));
    }
    const bool launching_blocks = is_synchronous(call) || call->awaited != NULL;
    if (!launching_blocks) {
        pthread_mutex_lock(&self->slot->mutex);
    }
    const cprim_status status = launch_work(self);
    if (!launching_blocks) {
        pthread_mutex_unlock(&self->slot->mutex);
    }
    CPRIM_TRY(status);
    CPRIM_TRY(sleep_before_copying(call));
    if (call->wants_written) {
        CPRIM_TRY(trim_to_written(call));
    }
    for (unsigned i = 0; i < call->staged_count; i++) {
        CPRIM_TRY(cprim_staged_download(&call->staged[i], call->stream));
    }
    CPRIM_TRY(end_work(self));
    return wait_for_stream(call);
}

static cprim_status run_and_wait(run *self) {
    cprim_call *const call = self->call;
    const size_t bytes = self->staging_bytes + self->scratch_bytes;
    if (bytes != 0) {
        CPRIM_TRY(cprim_queue_borrow(call->queue, call->stream, bytes, &self->block));
    }
    lay_out(self, self->block != NULL ? self->block->memory : NULL);
    const cprim_status status = stage_and_launch(self);
    if (status != CPRIM_SUCCESS) {
        /* What was enqueued may still use the block and the caller's memory. */
        cprim_drain_stream(call->stream);
    }
    for (unsigned i = 0; i < call->staged_count; i++) {
        free(call->staged[i].gathered);
    }
    cprim_pool_give_back(self->pool, self->block);
    cprim_pool_shrink(self->pool);
    return status;
}

/* ---- An asynchronous call, under the stream slot's lock */

static cprim_status run_on_slot(run *self) {
    const cprim_call *const call = self->call;
    if (self->scratch_bytes != 0) {
        CPRIM_TRY(cprim_queue_borrow(call->queue, call->stream, self->scratch_bytes, &self->block));
    }
    lay_out(self, self->block != NULL ? self->block->memory : NULL);
    cprim_status status = begin_work(self);
    if (status == CPRIM_SUCCESS) {
        status = launch_work(self);
    }
    if (self->block != NULL) {
        CPRIM_TRY(cprim_pool_give_back_busy(self->pool, self->block,
                                            cprim_queue_is_wrapped(call->queue)));
    }
    CPRIM_TRY(status);
    return end_work(self);
}

static cprim_status run_on_device(run *self) {
    cprim_call *const call = self->call;
    CPRIM_TRY(cprim_slot_is_capturing(self->slot, &call->is_captured));
    if (call->is_captured) {
        return run_captured(self);
    }
    if (call->options.done != NULL) {
        CPRIM_TRY(cprim_event_new(call->queue, true, &self->done));
    }
    if (self->waits_for != NULL || is_synchronous(call)) {
        return run_and_wait(self);
    }
    pthread_mutex_lock(&self->slot->mutex);
    const cprim_status status = run_on_slot(self);
    pthread_mutex_unlock(&self->slot->mutex);
    return status;
}

cprim_status cprim_call_run(cprim_call *call, cprim_enqueue *enqueue, void *plan) {
    if (call->options.scratch_needed != NULL) {
        *call->options.scratch_needed = scratch_to_ask_for(call);
        return CPRIM_SUCCESS;
    }
    CPRIM_TRY(check_callers_scratch(call));
    CPRIM_TRY(cprim_call_check_overlap(call, scratch_to_ask_for(call)));
    run self = {.call = call,
                .enqueue = enqueue,
                .plan = plan,
                .pool = &cprim_queue_device_state(call->queue)->pool,
                .slot = cprim_queue_next_slot(call->queue)};
    call->stream = self.slot->stream;
    CPRIM_TRY(measure(&self));

    cprim_device_guard guard;
    CPRIM_TRY(cprim_guard_begin(&guard, call->device));
    const cprim_status status = cprim_guard_end(&guard, run_on_device(&self));
    if (status != CPRIM_SUCCESS) {
        cprim_event_free(self.done);
    } else if (call->options.done != NULL) {
        *call->options.done = self.done;
    }
    return status;
}

cprim_status cprim_call_refuse_capture(const cprim_call *call, const char *what) {
    cprim_device_guard guard;
    CPRIM_TRY(cprim_guard_begin(&guard, call->device));
    return cprim_guard_end(&guard, cprim_queue_refuse_capture(call->queue, what));
}
