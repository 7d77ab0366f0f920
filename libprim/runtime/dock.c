#include "runtime/dock.h"

#include <stdlib.h>

void cprim_dock_free(cprim_dock *dock) {
    while (dock != NULL) {
        for (size_t i = 0; i < CPRIM_DOCK_SLOTS && dock->sent[i] != NULL; i++) {
            cprim_ignore_hip(hipEventDestroy(dock->sent[i]));
        }
        if (dock->stream != NULL) {
            cprim_ignore_hip(hipStreamDestroy(dock->stream));
        }
        if (dock->slots != NULL) {
            cprim_ignore_hip(hipHostFree(dock->slots));
        }
        cprim_dock *const next = dock->next;
        free(dock);
        dock = next;
    }
}

static cprim_status build(cprim_dock *dock) {
    const size_t slot_bytes = (size_t)CPRIM_DOCK_SLOTS * CPRIM_DOCK_SLOT_BYTES;
    void *pinned = NULL;
    CPRIM_TRY_HIP(hipHostMalloc(&pinned, slot_bytes + CPRIM_DOCK_MAILBOX_WORDS * sizeof(uint64_t),
                                hipHostMallocPortable),
                  "allocate pinned memory");
    dock->slots = pinned;
    dock->mailbox = (uint64_t *)pinned + slot_bytes / sizeof(uint64_t);
    hipStream_t stream = NULL;
    CPRIM_TRY_HIP(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking), "create a stream");
    dock->stream = stream;
    const unsigned flags = hipEventDisableTiming | (dock->sleeps ? hipEventBlockingSync : 0U);
    for (size_t i = 0; i < CPRIM_DOCK_SLOTS; i++) {
        hipEvent_t event = NULL;
        CPRIM_TRY_HIP(hipEventCreateWithFlags(&event, flags), "create an event");
        dock->sent[i] = event;
    }
    return CPRIM_SUCCESS;
}

static cprim_dock *take_spare(cprim_pool *pool, bool sleeps) {
    pthread_mutex_lock(&pool->mutex);
    cprim_dock **link = &pool->docks;
    while (*link != NULL && (*link)->sleeps != sleeps) {
        link = &(*link)->next;
    }
    cprim_dock *const dock = *link;
    if (dock != NULL) {
        *link = dock->next;
    }
    pthread_mutex_unlock(&pool->mutex);
    return dock;
}

cprim_status cprim_dock_borrow(cprim_pool *pool, bool sleeps, cprim_dock **dock) {
    *dock = take_spare(pool, sleeps);
    if (*dock != NULL) {
        return CPRIM_SUCCESS;
    }
    cprim_dock *const made = calloc(1, sizeof *made);
    CPRIM_TRY(cprim_need_memory(made, "pinned buffers"));
    made->sleeps = sleeps;
    const cprim_status status = build(made);
    if (status != CPRIM_SUCCESS) {
        cprim_dock_free(made);
        return status;
    }
    *dock = made;
    return CPRIM_SUCCESS;
}

void cprim_dock_give_back(cprim_pool *pool, cprim_dock *dock) {
    if (dock != NULL) {
        pthread_mutex_lock(&pool->mutex);
        dock->next = pool->docks;
        pool->docks = dock;
        pthread_mutex_unlock(&pool->mutex);
    }
}
