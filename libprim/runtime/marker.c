#include "runtime/marker.h"

#include "runtime/device.h"
#include "runtime/wait.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

/* It serves one stream at a time, so that no marker waits for another stream's work. */
typedef struct proxy {
    hipStream_t stream;
    hipStream_t served; /* only compared: it may be gone */
    struct proxy *next;
} proxy;

struct cprim_proxy_streams {
    atomic_size_t references;
    int device;
    pthread_mutex_t mutex;
    proxy *first;
};

cprim_status cprim_proxy_streams_create(int device, cprim_proxy_streams **proxies) {
    cprim_proxy_streams *const made = calloc(1, sizeof *made);
    CPRIM_TRY(cprim_need_memory(made, "a context"));
    atomic_init(&made->references, 1);
    made->device = device;
    pthread_mutex_init(&made->mutex, NULL);
    *proxies = made;
    return CPRIM_SUCCESS;
}

void cprim_proxy_streams_release(cprim_proxy_streams *proxies) {
    if (atomic_fetch_sub(&proxies->references, 1) != 1) {
        return;
    }
    while (proxies->first != NULL) {
        proxy *const gone = proxies->first;
        proxies->first = gone->next;
        cprim_device_guard guard;
        cprim_cleanup_begin(&guard, proxies->device);
        cprim_ignore_hip(hipStreamDestroy(gone->stream));
        cprim_cleanup_end(&guard);
        free(gone);
    }
    pthread_mutex_destroy(&proxies->mutex);
    free(proxies);
}

static hipError_t find_proxy(cprim_proxy_streams *proxies, hipStream_t served, proxy **found) {
    for (*found = proxies->first; *found != NULL; *found = (*found)->next) {
        if ((*found)->served == served) {
            return hipSuccess;
        }
    }
    for (*found = proxies->first; *found != NULL; *found = (*found)->next) {
        if (cprim_stream_is_idle((*found)->stream)) {
            (*found)->served = served;
            return hipSuccess;
        }
    }
    proxy *const made = malloc(sizeof *made);
    if (made == NULL) {
        return hipErrorOutOfMemory;
    }
    *made = (proxy){.served = served, .next = proxies->first};
    const hipError_t error = hipStreamCreateWithFlags(&made->stream, hipStreamNonBlocking);
    if (error != hipSuccess) {
        free(made);
        return error;
    }
    *found = proxies->first = made;
    return hipSuccess;
}

hipError_t cprim_marker_create(cprim_marker *marker, cprim_proxy_streams *proxies, unsigned flags) {
    *marker = (cprim_marker){.proxies = NULL};
    hipEvent_t direct = NULL;
    hipError_t error = hipEventCreateWithFlags(&direct, flags);
    if (error != hipSuccess) {
        return error;
    }
    if (cprim_platform_events_outlive_streams()) {
        *marker = (cprim_marker){direct, direct, NULL};
        return hipSuccess;
    }
    hipEvent_t passed_on = NULL;
    error = hipEventCreateWithFlags(&passed_on, hipEventDisableTiming);
    if (error != hipSuccess) {
        cprim_ignore_hip(hipEventDestroy(direct));
        return error;
    }
    atomic_fetch_add(&proxies->references, 1);
    *marker = (cprim_marker){passed_on, direct, proxies};
    return hipSuccess;
}

void cprim_marker_destroy(cprim_marker *marker) {
    if (marker->direct != NULL) {
        cprim_ignore_hip(hipEventDestroy(marker->direct));
    }
    if (marker->proxies != NULL) {
        cprim_ignore_hip(hipEventDestroy(marker->event));
        cprim_proxy_streams_release(marker->proxies);
    }
}

hipError_t cprim_marker_record(const cprim_marker *marker, hipStream_t stream) {
    hipError_t error = hipEventRecord(marker->direct, stream);
    if (error != hipSuccess || marker->proxies == NULL) {
        return error;
    }
    proxy *chosen = NULL;
    pthread_mutex_lock(&marker->proxies->mutex);
    error = find_proxy(marker->proxies, stream, &chosen);
    if (error == hipSuccess) {
        error = hipStreamWaitEvent(chosen->stream, marker->direct, 0);
    }
    if (error == hipSuccess) {
        error = hipEventRecord(marker->event, chosen->stream);
    }
    pthread_mutex_unlock(&marker->proxies->mutex);
    return error;
}

hipError_t cprim_marker_record_exactly(const cprim_marker *marker, hipStream_t stream) {
    const hipError_t error = cprim_marker_record(marker, stream);
    return error != hipSuccess || marker->proxies == NULL
               ? error
               : hipStreamWaitEvent(stream, marker->event, 0);
}
