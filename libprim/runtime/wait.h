/* Waiting on the host. The device must be current. */
#ifndef CPRIM_RUNTIME_WAIT_H
#define CPRIM_RUNTIME_WAIT_H

#include "runtime/error.h"

/* These only ask, and leave nothing for the application's next check. A failure gives false. */
bool cprim_event_is_complete(hipEvent_t event);
bool cprim_stream_is_idle(hipStream_t stream);

/* NotReady after the timeout, which may be CPRIM_FOREVER. With `sleeps`, these do not spin. */
hipError_t cprim_wait_event(hipEvent_t event, uint64_t timeout_ns, bool sleeps);
hipError_t cprim_wait_stream(hipStream_t stream, bool sleeps);
/* After a failure: work that was enqueued must end before its memory is used again. */
void cprim_drain_stream(hipStream_t stream);

#endif
