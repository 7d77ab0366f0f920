/* The runtimes' own waits fall short in three ways: they have no timeout, those that should sleep
 * spin in HIP up to 6.2, and HIP 5.7 and 6.0 refuse them while any stream is captured in global
 * mode. Asking an event again and again has none of these faults. */
#include "runtime/wait.h"

#include "runtime/clock.h"
#include "runtime/sizes.h"

#include <sched.h>

/* Between looks at an event: short beside a sleep's own cost in latency. */
enum { NAP_NS = 200 * 1000 };

/* Some runtimes count "not ready" as an error. With the others, an earlier error must stay. */
static hipError_t without_trace(hipError_t answer) {
    if (answer != hipSuccess && hipPeekAtLastError() == answer) {
        (void)hipGetLastError();
    }
    return answer;
}

bool cprim_event_is_complete(hipEvent_t event) {
    return without_trace(hipEventQuery(event)) == hipSuccess;
}

bool cprim_stream_is_idle(hipStream_t stream) {
    return without_trace(hipStreamQuery(stream)) == hipSuccess;
}

static hipError_t poll_event(hipEvent_t event, uint64_t timeout_ns, bool sleeps) {
    const uint64_t began = cprim_now_ns();
    for (;;) {
        const uint64_t waited = cprim_now_ns() - began;
        const hipError_t error = without_trace(hipEventQuery(event));
        if (error != hipErrorNotReady || waited >= timeout_ns) {
            return error;
        }
        if (sleeps) {
            nanosleep(&(struct timespec){0, (long)smaller(timeout_ns - waited, NAP_NS)}, NULL);
        } else {
            sched_yield();
        }
    }
}

hipError_t cprim_wait_event(hipEvent_t event, uint64_t timeout_ns, bool sleeps) {
    if (timeout_ns == CPRIM_FOREVER && !sleeps) {
        const hipError_t error = without_trace(hipEventSynchronize(event));
        if (error != hipErrorStreamCaptureUnsupported) {
            return error;
        }
    }
    return poll_event(event, timeout_ns, sleeps);
}

hipError_t cprim_wait_stream(hipStream_t stream, bool sleeps) {
    if (!sleeps) {
        const hipError_t error = without_trace(hipStreamSynchronize(stream));
        if (error != hipErrorStreamCaptureUnsupported) {
            return error;
        }
    }
    hipEvent_t event = NULL;
    hipError_t error = hipEventCreateWithFlags(&event, hipEventDisableTiming);
    if (error != hipSuccess) {
        return error;
    }
    error = hipEventRecord(event, stream);
    if (error == hipSuccess) {
        error = poll_event(event, CPRIM_FOREVER, sleeps);
    }
    cprim_ignore_hip(hipEventDestroy(event));
    return error;
}

void cprim_drain_stream(hipStream_t stream) {
    cprim_ignore_hip(cprim_wait_stream(stream, false));
}
