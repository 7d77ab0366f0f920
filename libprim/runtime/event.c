#include "runtime/event.h"

#include "runtime/wait.h"

#include <inttypes.h>
#include <stdlib.h>

cprim_status cprim_event_check_allowed(const cprim_queue *queue) {
    if (cprim_queue_has(queue, CPRIM_QUEUE_DISCARD_EVENTS)) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE,
                          "queue has DISCARD_EVENTS and records none; make it without that flag");
    }
    return CPRIM_SUCCESS;
}

void cprim_event_free(cprim_event *event) {
    if (event == NULL) {
        return;
    }
    cprim_device_guard guard;
    cprim_cleanup_begin(&guard, event->device);
    if (event->start != NULL) {
        cprim_ignore_hip(hipEventDestroy(event->start));
    }
    cprim_marker_destroy(&event->end);
    cprim_cleanup_end(&guard);
    free(event);
}

cprim_status cprim_event_new(const cprim_queue *queue, bool spans_call, cprim_event **event) {
    cprim_event *const made = calloc(1, sizeof *made);
    CPRIM_TRY(cprim_need_memory(made, "an event"));
    made->device = cprim_queue_device_state(queue)->device;
    made->profiling = cprim_queue_has(queue, CPRIM_QUEUE_PROFILING);
    made->low_power = cprim_queue_has(queue, CPRIM_QUEUE_LOW_POWER_EVENTS);
    const unsigned flags = made->profiling ? hipEventDefault : hipEventDisableTiming;
    hipError_t error =
        cprim_marker_create(&made->end, cprim_queue_device_state(queue)->pool.proxies, flags);
    if (error == hipSuccess && spans_call && made->profiling) {
        error = hipEventCreateWithFlags(&made->start, flags);
    }
    if (error != hipSuccess) {
        cprim_event_free(made);
        return cprim_from_hip(error, "create an event");
    }
    *event = made;
    return CPRIM_SUCCESS;
}

static cprim_status record(cprim_queue *queue, cprim_event **event) {
    hipStream_t stream = NULL;
    CPRIM_TRY(cprim_queue_refuse_capture(queue, "an event"));
    CPRIM_TRY(cprim_event_new(queue, false, event));
    CPRIM_TRY(cprim_queue_join(queue, &stream));
    return cprim_from_hip(cprim_marker_record_exactly(&(*event)->end, stream), "record an event");
}

cprim_status cprim_event_record(cprim_queue *queue, cprim_event **event) {
    cprim_enter(__func__);
    CPRIM_TRY(cprim_need_result(event, "event"));
    *event = NULL;
    CPRIM_TRY(cprim_need_handle(queue, "queue"));
    CPRIM_TRY(cprim_event_check_allowed(queue));
    cprim_device_guard guard;
    CPRIM_TRY(cprim_guard_begin(&guard, cprim_queue_device_state(queue)->device));
    const cprim_status status = cprim_guard_end(&guard, record(queue, event));
    if (status != CPRIM_SUCCESS) {
        cprim_event_free(*event);
        *event = NULL;
    }
    return status;
}

static cprim_status wait_for(const cprim_event *event, uint64_t timeout_ns) {
    const hipError_t error = cprim_wait_event(event->end.event, timeout_ns, event->low_power);
    if (error == hipErrorNotReady) {
        return cprim_fail(CPRIM_ERROR_TIMEOUT,
                          "event is not complete after %" PRIu64 " ns; it can be waited for again",
                          timeout_ns);
    }
    return cprim_from_hip(error, "finish the event's work");
}

cprim_status cprim_event_wait(cprim_event *event, uint64_t timeout_ns) {
    cprim_enter(__func__);
    CPRIM_TRY(cprim_need_handle(event, "event"));
    cprim_device_guard guard;
    CPRIM_TRY(cprim_guard_begin(&guard, event->device));
    return cprim_guard_end(&guard, wait_for(event, timeout_ns));
}

static cprim_status read_duration(const cprim_event *event, float *ms) {
    CPRIM_TRY(wait_for(event, CPRIM_FOREVER));
    return event->start == NULL
               ? CPRIM_SUCCESS
               : cprim_from_hip(hipEventElapsedTime(ms, event->start, event->end.direct),
                                "read the event's time");
}

cprim_status cprim_event_duration(cprim_event *event, uint64_t *ns) {
    cprim_enter(__func__);
    CPRIM_TRY(cprim_need_handle(event, "event"));
    CPRIM_TRY(cprim_need_result(ns, "ns"));
    if (!event->profiling) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE,
                          "event is not timed; make its queue with CPRIM_QUEUE_PROFILING");
    }
    float ms = 0;
    cprim_device_guard guard;
    CPRIM_TRY(cprim_guard_begin(&guard, event->device));
    CPRIM_TRY(cprim_guard_end(&guard, read_duration(event, &ms)));
    *ns = ms > 0 ? (uint64_t)((double)ms * 1e6) : 0;
    return CPRIM_SUCCESS;
}

cprim_status cprim_event_destroy(cprim_event *event) {
    cprim_enter(__func__);
    cprim_event_free(event);
    return CPRIM_SUCCESS;
}
