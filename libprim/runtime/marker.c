#include "runtime/marker.h"

#include "runtime/device.h"
#include "runtime/wait.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

/* It serves one stream at a time, so that no marker waits for another stream's work. */
typedef struct relay {
    hipStream_t stream;
    hipStream_t served; /* only compared: it may be gone */
    struct relay *next;
} relay;

struct cprim_relays {
    atomic_size_t references;
    int device;
    pthread_mutex_t mutex;
    relay *first;
};

cprim_status cprim_relays_create(int device, cprim_relays **relays) {
    cprim_relays *const made = calloc(1, sizeof *made);
    CPRIM_TRY(cprim_need_memory(made, "a context"));
    atomic_init(&made->references, 1);
    made->device = device;
    pthread_mutex_init(&made->mutex, NULL);
    *relays = made;
    return CPRIM_SUCCESS;
}

void cprim_relays_release(cprim_relays *relays) {
    if (atomic_fetch_sub(&relays->references, 1) != 1) {
        return;
    }
    while (relays->first != NULL) {
        relay *const gone = relays->first;
        relays->first = gone->next;
        cprim_device_guard guard;
        cprim_cleanup_begin(&guard, relays->device);
        cprim_ignore_hip(hipStreamDestroy(gone->stream));
        cprim_cleanup_end(&guard);
        free(gone);
    }
    pthread_mutex_destroy(&relays->mutex);
    free(relays);
}

static hipError_t find_relay(cprim_relays *relays, hipStream_t served, relay **found) {
    for (*found = relays->first; *found != NULL; *found = (*found)->next) {
        if ((*found)->served == served) {
            return hipSuccess;
        }
    }
    for (*found = relays->first; *found != NULL; *found = (*found)->next) {
        if (cprim_stream_is_idle((*found)->stream)) {
            (*found)->served = served;
            return hipSuccess;
        }
    }
    relay *const made = malloc(sizeof *made);
    if (made == NULL) {
        return hipErrorOutOfMemory;
    }
    *made = (relay){.served = served, .next = relays->first};
    const hipError_t error = hipStreamCreateWithFlags(&made->stream, hipStreamNonBlocking);
    if (error != hipSuccess) {
        free(made);
        return error;
    }
    *found = relays->first = made;
    return hipSuccess;
}

hipError_t cprim_marker_create(cprim_marker *marker, cprim_relays *relays, unsigned flags) {
    *marker = (cprim_marker){.relays = NULL};
    hipEvent_t direct = NULL;
    hipError_t error = hipEventCreateWithFlags(&direct, flags);
    if (error != hipSuccess) {
        return error;
    }
    if (cprim_platform_events_outlive_streams()) {
        *marker = (cprim_marker){direct, direct, NULL};
        return hipSuccess;
    }
    hipEvent_t relayed = NULL;
    error = hipEventCreateWithFlags(&relayed, hipEventDisableTiming);
    if (error != hipSuccess) {
        cprim_ignore_hip(hipEventDestroy(direct));
        return error;
    }
    atomic_fetch_add(&relays->references, 1);
    *marker = (cprim_marker){relayed, direct, relays};
    return hipSuccess;
}

void cprim_marker_destroy(cprim_marker *marker) {
    if (marker->direct != NULL) {
        cprim_ignore_hip(hipEventDestroy(marker->direct));
    }
    if (marker->relays != NULL) {
        cprim_ignore_hip(hipEventDestroy(marker->event));
        cprim_relays_release(marker->relays);
    }
}

hipError_t cprim_marker_record(const cprim_marker *marker, hipStream_t stream) {
    hipError_t error = hipEventRecord(marker->direct, stream);
    if (error != hipSuccess || marker->relays == NULL) {
        return error;
    }
    relay *chosen = NULL;
    pthread_mutex_lock(&marker->relays->mutex);
    error = find_relay(marker->relays, stream, &chosen);
    if (error == hipSuccess) {
        error = hipStreamWaitEvent(chosen->stream, marker->direct, 0);
    }
    if (error == hipSuccess) {
        error = hipEventRecord(marker->event, chosen->stream);
    }
    pthread_mutex_unlock(&marker->relays->mutex);
    return error;
}

hipError_t cprim_marker_record_exactly(const cprim_marker *marker, hipStream_t stream) {
    const hipError_t error = cprim_marker_record(marker, stream);
    return error != hipSuccess || marker->relays == NULL
               ? error
               : hipStreamWaitEvent(stream, marker->event, 0);
}
