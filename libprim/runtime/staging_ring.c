#include "runtime/staging_ring.h"

#include <stdlib.h>

void cprim_staging_ring_free(cprim_staging_ring *ring) {
    while (ring != NULL) {
        for (size_t i = 0; i < CPRIM_RING_SLOTS && ring->sent[i] != NULL; i++) {
            cprim_ignore_hip(hipEventDestroy(ring->sent[i]));
        }
        if (ring->stream != NULL) {
            cprim_ignore_hip(hipStreamDestroy(ring->stream));
        }
        if (ring->slots != NULL) {
            cprim_ignore_hip(hipHostFree(ring->slots));
        }
        cprim_staging_ring *const next = ring->next;
        free(ring);
        ring = next;
    }
}

static cprim_status build(cprim_staging_ring *ring) {
    const size_t slot_bytes = (size_t)CPRIM_RING_SLOTS * CPRIM_RING_SLOT_BYTES;
    void *pinned = NULL;
    CPRIM_TRY_HIP(hipHostMalloc(&pinned, slot_bytes + CPRIM_RING_MAILBOX_WORDS * sizeof(uint64_t),
                                CPRIM_PINNED_FLAGS),
                  "allocate pinned memory");
    ring->slots = pinned;
    ring->mailbox = (uint64_t *)pinned + slot_bytes / sizeof(uint64_t);
    hipStream_t stream = NULL;
    CPRIM_TRY_HIP(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking), "create a stream");
    ring->stream = stream;
    const unsigned flags = hipEventDisableTiming | (ring->sleeps ? hipEventBlockingSync : 0U);
    for (size_t i = 0; i < CPRIM_RING_SLOTS; i++) {
        hipEvent_t event = NULL;
        CPRIM_TRY_HIP(hipEventCreateWithFlags(&event, flags), "create an event");
        ring->sent[i] = event;
    }
    return CPRIM_SUCCESS;
}

static cprim_staging_ring *take_spare(cprim_pool *pool, bool sleeps) {
    pthread_mutex_lock(&pool->mutex);
    cprim_staging_ring **link = &pool->rings;
    while (*link != NULL && (*link)->sleeps != sleeps) {
        link = &(*link)->next;
    }
    cprim_staging_ring *const ring = *link;
    if (ring != NULL) {
        *link = ring->next;
    }
    pthread_mutex_unlock(&pool->mutex);
    return ring;
}

cprim_status cprim_staging_ring_borrow(cprim_pool *pool, bool sleeps, cprim_staging_ring **ring) {
    *ring = take_spare(pool, sleeps);
    if (*ring != NULL) {
        return CPRIM_SUCCESS;
    }
    cprim_staging_ring *const made = calloc(1, sizeof *made);
    CPRIM_TRY(cprim_need_memory(made, "pinned buffers"));
    made->sleeps = sleeps;
    const cprim_status status = build(made);
    if (status != CPRIM_SUCCESS) {
        cprim_staging_ring_free(made);
        return status;
    }
    *ring = made;
    return CPRIM_SUCCESS;
}

void cprim_staging_ring_give_back(cprim_pool *pool, cprim_staging_ring *ring) {
    if (ring != NULL) {
        pthread_mutex_lock(&pool->mutex);
        ring->next = pool->rings;
        pool->rings = ring;
        pthread_mutex_unlock(&pool->mutex);
    }
}
