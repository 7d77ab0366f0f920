#include "copy/kernels.h"
#include "copy/tuning.h"
#include "runtime/call.h"

#include <string.h>

typedef struct fill_plan {
    cprim_out to;
    cprim_view pattern; /* empty in a memset */
    int byte;
} fill_plan;

static hipError_t launch_fill(const cprim_call *call, const fill_plan *plan) {
    const size_t pattern_bytes = plan->pattern.count;
    if (pattern_bytes == 0) {
        return cprim_launch_set(plan->to.data, plan->byte, plan->to.count, call->stream);
    }
    if (pattern_bytes <= CPRIM_FILL_LONGEST_PATTERN) {
        return cprim_launch_fill(plan->to.data, plan->pattern.data, (uint32_t)pattern_bytes,
                                 plan->to.count, call->stream);
    }
    const cprim_row_copy rows = {.to = plan->to.data,
                                 .to_pitch = pattern_bytes,
                                 .from = plan->pattern.data,
                                 .from_pitch = 0,
                                 .row_bytes = pattern_bytes,
                                 .rows = plan->to.count / pattern_bytes};
    return cprim_launch_rows(&rows, call->traits->wave_width, call->stream);
}

static cprim_status enqueue_fill(cprim_call *call, void *argument) {
    const fill_plan *const plan = argument;
    return plan->to.count == 0 ? CPRIM_SUCCESS
                               : cprim_call_launched(call, launch_fill(call, plan), "fill");
}

static cprim_status set_on_host(cprim_call *call, void *argument) {
    const fill_plan *const plan = argument;
    CPRIM_TRY_HIP(cprim_queue_wait_stream(call->queue, call->stream),
                  "wait for the queue's earlier work");
    memset(plan->to.data, plan->byte, plan->to.count);
    return CPRIM_SUCCESS;
}

cprim_status cprim_memset(cprim_queue *queue, void *to, int byte, size_t bytes,
                          const cprim_options *options) {
    cprim_call call;
    CPRIM_TRY(cprim_call_init(&call, __func__, queue, options, 0));
    CPRIM_TRY(cprim_check_bytes(to, "to", bytes));
    fill_plan plan = {.to = CPRIM_OUT_AS(CPRIM_U8, to, bytes), .byte = byte};
    cprim_memory_kind kind = CPRIM_KIND_DEVICE;
    if (bytes != 0) {
        CPRIM_TRY(cprim_call_locate(&call, "to", to, &kind));
    }
    if (kind == CPRIM_KIND_PAGEABLE) {
        call.awaited = "to";
        return cprim_call_run(&call, set_on_host, &plan);
    }
    return cprim_call_run(&call, enqueue_fill, &plan);
}

cprim_status cprim_fill(cprim_queue *queue, void *to, const void *pattern, size_t pattern_bytes,
                        size_t repeats, const cprim_options *options) {
    cprim_call call;
    CPRIM_TRY(cprim_call_init(&call, __func__, queue, options, 0));
    size_t bytes = 0;
    if (__builtin_mul_overflow(pattern_bytes, repeats, &bytes)) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE,
                          "%zu repeats of %zu bytes overflows; check the sizes", repeats,
                          pattern_bytes);
    }
    fill_plan plan = {.to = CPRIM_OUT_AS(CPRIM_U8, to, bytes),
                      .pattern = CPRIM_VIEW_AS(CPRIM_U8, pattern, bytes != 0 ? pattern_bytes : 0)};
    CPRIM_TRY(cprim_check_bytes(to, "to", bytes));
    CPRIM_TRY(cprim_check_bytes(pattern, "pattern", plan.pattern.count));
    CPRIM_TRY(cprim_call_input(&call, "pattern", &plan.pattern));
    CPRIM_TRY(cprim_call_output(&call, "to", &plan.to, bytes, CPRIM_WRITES_ALL));
    return cprim_call_run(&call, enqueue_fill, &plan);
}
