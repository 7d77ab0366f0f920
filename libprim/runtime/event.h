#ifndef CPRIM_RUNTIME_EVENT_H
#define CPRIM_RUNTIME_EVENT_H

#include "runtime/queue.h"

#ifdef __cplusplus
extern "C" {
#endif

struct cprim_event {
    int device;
    bool profiling, low_power;
    hipEvent_t start; /* only for a call on a profiling queue, and only for its time */
    cprim_marker end;
};

/* An event that is not recorded yet. `spans_call` adds `start` where the queue is profiling. Needs
 * the queue's device to be current. */
cprim_status cprim_event_new(const cprim_queue *queue, bool spans_call, cprim_event **event);
/* Needs no current device. NULL is fine. */
void cprim_event_free(cprim_event *event);
/* INVALID_VALUE if the queue discards events. */
cprim_status cprim_event_check_allowed(const cprim_queue *queue);

#ifdef __cplusplus
}
#endif

#endif
