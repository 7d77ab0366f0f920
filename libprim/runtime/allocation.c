#include "runtime/allocation.h"

#include "runtime/device.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

struct cprim_allocation {
    atomic_size_t owners;
    int device;
    void *memory;
    size_t bytes;
    cprim_allocation *next; /* among the abandoned */
};

/* Of the whole process, because a graph may outlive every context. */
static pthread_mutex_t abandoned_mutex = PTHREAD_MUTEX_INITIALIZER;
static cprim_allocation *abandoned;
static atomic_uint_least64_t graphs_ended;

hipError_t cprim_allocation_create(int device, size_t bytes, cprim_allocation **allocation) {
    cprim_allocation *const made = calloc(1, sizeof *made);
    const hipError_t error = made != NULL ? hipMalloc(&made->memory, bytes) : hipErrorOutOfMemory;
    if (error != hipSuccess) {
        free(made);
        return error;
    }
    atomic_init(&made->owners, 1);
    made->device = device;
    made->bytes = bytes;
    *allocation = made;
    return hipSuccess;
}

static hipError_t destroy(cprim_allocation *allocation) {
    const hipError_t error = allocation->memory != NULL ? hipFree(allocation->memory) : hipSuccess;
    free(allocation);
    return error;
}

hipError_t cprim_allocation_release(cprim_allocation *allocation) {
    if (allocation == NULL) {
        return hipSuccess;
    }
    cprim_free_abandoned(allocation->device);
    return atomic_fetch_sub(&allocation->owners, 1) == 1 ? destroy(allocation) : hipSuccess;
}

void cprim_allocation_revoke(cprim_allocation *allocation) {
    cprim_ignore_hip(hipFree(allocation->memory));
    allocation->memory = NULL;
}

void *cprim_allocation_memory(const cprim_allocation *allocation) {
    return allocation->memory;
}

size_t cprim_allocation_bytes(const cprim_allocation *allocation) {
    return allocation->bytes;
}

bool cprim_allocation_is_shared(const cprim_allocation *allocation) {
    return atomic_load(&allocation->owners) > 1;
}

void cprim_allocation_retain(cprim_allocation *allocation) {
    atomic_fetch_add(&allocation->owners, 1);
}

/* ---- Graphs */

static void abandon(cprim_allocation *allocation) {
    if (allocation->memory == NULL) {
        free(allocation);
        return;
    }
    pthread_mutex_lock(&abandoned_mutex);
    allocation->next = abandoned;
    abandoned = allocation;
    pthread_mutex_unlock(&abandoned_mutex);
}

static void on_graph_end(void *argument) {
    cprim_allocation *const allocation = argument;
    if (atomic_fetch_sub(&allocation->owners, 1) == 1) {
        abandon(allocation);
    }
    atomic_fetch_add(&graphs_ended, 1);
}

hipError_t cprim_allocation_give_to_graph(cprim_allocation *allocation, hipStream_t stream) {
    cprim_allocation_retain(allocation);
    const hipError_t error = cprim_platform_watch_graph(stream, on_graph_end, allocation);
    if (error != hipSuccess) {
        atomic_fetch_sub(&allocation->owners, 1);
    }
    return error;
}

uint64_t cprim_graphs_ended(void) {
    return atomic_load(&graphs_ended);
}

/* Under the mutex. The link holds NULL if the device has none. */
static cprim_allocation **find_abandoned(int device) {
    cprim_allocation **link = &abandoned;
    while (*link != NULL && (*link)->device != device) {
        link = &(*link)->next;
    }
    return link;
}

bool cprim_has_abandoned(int device) {
    pthread_mutex_lock(&abandoned_mutex);
    const bool has = *find_abandoned(device) != NULL;
    pthread_mutex_unlock(&abandoned_mutex);
    return has;
}

static cprim_allocation *take_abandoned(int device) {
    pthread_mutex_lock(&abandoned_mutex);
    cprim_allocation **const link = find_abandoned(device);
    cprim_allocation *const taken = *link;
    if (taken != NULL) {
        *link = taken->next;
    }
    pthread_mutex_unlock(&abandoned_mutex);
    return taken;
}

size_t cprim_free_abandoned(int device) {
    size_t bytes = 0;
    for (cprim_allocation *each = take_abandoned(device); each != NULL;
         each = take_abandoned(device)) {
        bytes += each->bytes;
        cprim_device_guard guard;
        cprim_cleanup_begin(&guard, device);
        cprim_ignore_hip(destroy(each));
        cprim_cleanup_end(&guard);
    }
    return bytes;
}

hipError_t cprim_allocation_release_on(int device, cprim_allocation *allocation) {
    cprim_device_guard guard;
    cprim_cleanup_begin(&guard, device);
    const hipError_t error = cprim_allocation_release(allocation);
    cprim_cleanup_end(&guard);
    return error;
}
