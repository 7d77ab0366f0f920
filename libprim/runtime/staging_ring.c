#include "runtime/staging_ring.h"

#include <stdlib.h>

enum {
    SLOTS_BYTES = CPRIM_RING_SLOTS * CPRIM_RING_SLOT_BYTES,
    RING_BYTES = SLOTS_BYTES + CPRIM_RING_RESULT_WORDS * sizeof(uint64_t)
};

size_t cprim_staging_ring_free(cprim_staging_ring *ring) {
    size_t bytes = 0;
    while (ring != NULL) {
        for (size_t i = 0; i < CPRIM_RING_SLOTS && ring->sent[i] != NULL; i++) {
            cprim_ignore_hip(hipEventDestroy(ring->sent[i]));
        }
        if (ring->stream != NULL) {
            cprim_ignore_hip(hipStreamDestroy(ring->stream));
        }
        if (ring->slots != NULL) {
            cprim_ignore_hip(hipHostFree(ring->slots));
            bytes += RING_BYTES;
        }
        cprim_staging_ring *const next = ring->next;
        free(ring);
        ring = next;
    }
    return bytes;
}

static cprim_status build(cprim_staging_ring *ring) {
    void *pinned = NULL;
    CPRIM_TRY_HIP(hipHostMalloc(&pinned, RING_BYTES, CPRIM_PINNED_FLAGS), "allocate pinned memory");
    ring->slots = pinned;
    ring->results = (uint64_t *)pinned + SLOTS_BYTES / sizeof(uint64_t);
    hipStream_t stream = NULL;
    CPRIM_TRY_HIP(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking), "create a stream");
    ring->stream = stream;
    for (size_t i = 0; i < CPRIM_RING_SLOTS; i++) {
        hipEvent_t event = NULL;
        CPRIM_TRY_HIP(hipEventCreateWithFlags(&event, hipEventDisableTiming), "create an event");
        ring->sent[i] = event;
    }
    return CPRIM_SUCCESS;
}

static cprim_staging_ring *take_spare(cprim_pool *pool) {
    pthread_mutex_lock(&pool->mutex);
    cprim_staging_ring *const ring = pool->rings;
    if (ring != NULL) {
        pool->rings = ring->next;
    }
    pthread_mutex_unlock(&pool->mutex);
    return ring;
}

cprim_status cprim_staging_ring_borrow(cprim_pool *pool, cprim_staging_ring **ring) {
    *ring = take_spare(pool);
    if (*ring != NULL) {
        return CPRIM_SUCCESS;
    }
    cprim_staging_ring *const made = calloc(1, sizeof *made);
    CPRIM_TRY(cprim_need_memory(made, "pinned buffers"));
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
