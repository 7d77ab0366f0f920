/* A point in a stream's work, which stays safe to use whatever then happens to the stream.
 *
 * A HIP event looks at its stream whenever it is asked or waited for. That is a use after free once
 * the stream is destroyed, and spoils a capture that has begun there since. So on HIP a proxy, a
 * stream of our own, waits for the event and records a second one, and only that is used later.
 *
 * The marker's device must be current. */
#ifndef CPRIM_RUNTIME_MARKER_H
#define CPRIM_RUNTIME_MARKER_H

#include "runtime/error.h"

#ifdef __cplusplus
extern "C" {
#endif

/* One device's proxies. They last until their maker and all their markers have let go. */
typedef struct cprim_proxy_streams cprim_proxy_streams;
cprim_status cprim_proxy_streams_create(int device, cprim_proxy_streams **proxies);
/* Needs no current device. */
void cprim_proxy_streams_release(cprim_proxy_streams *proxies);

typedef struct cprim_marker {
    hipEvent_t event;  /* to ask and wait for */
    hipEvent_t direct; /* on the stream itself: good only for its time. It may be `event`. */
    cprim_proxy_streams *proxies;
} cprim_marker;

/* `flags` are for `direct`. A failure leaves the marker all zeros. */
hipError_t cprim_marker_create(cprim_marker *marker, cprim_proxy_streams *proxies, unsigned flags);
/* All zeros is fine. */
void cprim_marker_destroy(cprim_marker *marker);

/* The marker may complete a moment after the stream's work does. */
hipError_t cprim_marker_record(const cprim_marker *marker, hipStream_t stream);
/* Whoever has waited for the stream finds this one complete, but the stream pauses for it. */
hipError_t cprim_marker_record_exactly(const cprim_marker *marker, hipStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
