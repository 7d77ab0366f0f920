#include "runtime/pool.h"
#include "runtime/staging_ring.h"

#include <stdlib.h>

/* Most calls need less, so one block serves a queue for life. */
enum { SMALLEST_BLOCK = 256 * 1024 };

void cprim_pool_init(cprim_pool *pool) {
    *pool = (cprim_pool){.spare = NULL};
    pthread_mutex_init(&pool->mutex, NULL);
}

bool cprim_pool_is_empty(cprim_pool *pool) {
    pthread_mutex_lock(&pool->mutex);
    const bool empty = pool->spare == NULL && pool->captured == NULL && pool->rings == NULL;
    pthread_mutex_unlock(&pool->mutex);
    return empty;
}

static void push(cprim_pool *pool, cprim_scratch **list, cprim_scratch *scratch) {
    pthread_mutex_lock(&pool->mutex);
    scratch->next = *list;
    *list = scratch;
    pthread_mutex_unlock(&pool->mutex);
}

static void free_block(cprim_scratch *scratch) {
    if (scratch->busy) {
        cprim_ignore_hip(hipEventSynchronize(scratch->idle));
    }
    if (scratch->idle != NULL) {
        cprim_ignore_hip(hipEventDestroy(scratch->idle));
    }
    if (scratch->zeroed != NULL) {
        cprim_ignore_hip(hipFree(scratch->zeroed));
    }
    free(scratch);
}

/* Returns whether there was anything to free. */
static bool free_list(cprim_pool *pool, cprim_scratch **list) {
    pthread_mutex_lock(&pool->mutex);
    cprim_scratch *scratch = *list;
    *list = NULL;
    pthread_mutex_unlock(&pool->mutex);
    const bool any = scratch != NULL;
    while (scratch != NULL) {
        cprim_scratch *const next = scratch->next;
        free_block(scratch);
        scratch = next;
    }
    return any;
}

void cprim_pool_release_captures(cprim_pool *pool) {
    free_list(pool, &pool->captured);
}

void cprim_pool_destroy(cprim_pool *pool) {
    free_list(pool, &pool->spare);
    free_list(pool, &pool->captured);
    cprim_staging_ring_free(pool->rings);
    pthread_mutex_destroy(&pool->mutex);
}

cprim_status cprim_pool_malloc(cprim_pool *pool, size_t bytes, void **memory) {
    hipError_t error = hipMalloc(memory, bytes);
    if (error == hipErrorOutOfMemory && free_list(pool, &pool->spare)) {
        cprim_ignore_hip(error);
        error = hipMalloc(memory, bytes);
    }
    if (error != hipSuccess) {
        *memory = NULL;
    }
    if (error == hipErrorOutOfMemory) {
        cprim_ignore_hip(error);
        return cprim_fail(CPRIM_ERROR_OUT_OF_MEMORY,
                          "the device has no room for %zu bytes; free some memory and call again",
                          bytes);
    }
    return cprim_from_hip(error, "allocate device memory");
}

/* Has `wanted` bytes, or `needed` if there is no room for more. */
static cprim_status new_block(cprim_pool *pool, size_t needed, size_t wanted,
                              cprim_scratch **result) {
    cprim_scratch *const scratch = calloc(1, sizeof *scratch);
    CPRIM_TRY(cprim_need_memory(scratch, "a block of scratch"));
    cprim_status status = CPRIM_SUCCESS;
    const hipError_t error = hipMalloc(&scratch->zeroed, CPRIM_ZEROED_BYTES + wanted);
    scratch->bytes = error == hipSuccess ? wanted : needed;
    if (error != hipSuccess) {
        cprim_ignore_hip(error);
        status = cprim_pool_malloc(pool, CPRIM_ZEROED_BYTES + needed, &scratch->zeroed);
    }
    if (status != CPRIM_SUCCESS) {
        free_block(scratch);
        return status;
    }
    scratch->memory = (char *)scratch->zeroed + CPRIM_ZEROED_BYTES;
    *result = scratch;
    return CPRIM_SUCCESS;
}

static bool is_free_for(cprim_scratch *scratch, hipStream_t stream) {
    if (scratch->busy && scratch->stream != stream) {
        const hipError_t error = cprim_query_event(scratch->idle);
        scratch->busy = error != hipSuccess;
        cprim_ignore_hip(error == hipErrorNotReady ? hipSuccess : error);
        return !scratch->busy;
    }
    return true;
}

/* The smallest spare block that will do without making `stream` wait for another. */
static cprim_scratch *take_spare(cprim_pool *pool, hipStream_t stream, size_t bytes) {
    pthread_mutex_lock(&pool->mutex);
    cprim_scratch **best = NULL;
    for (cprim_scratch **link = &pool->spare; *link != NULL; link = &(*link)->next) {
        if ((*link)->bytes >= bytes && (best == NULL || (*link)->bytes < (*best)->bytes) &&
            is_free_for(*link, stream)) {
            best = link;
        }
    }
    cprim_scratch *const scratch = best != NULL ? *best : NULL;
    if (scratch != NULL) {
        *best = scratch->next;
    }
    pthread_mutex_unlock(&pool->mutex);
    return scratch;
}

cprim_status cprim_pool_borrow(cprim_pool *pool, hipStream_t stream, size_t bytes,
                               cprim_scratch **scratch) {
    cprim_scratch *const spare = take_spare(pool, stream, bytes);
    if (spare == NULL) {
        /* Powers of two keep all the outgrown blocks smaller than the newest. */
        size_t rounded = SMALLEST_BLOCK;
        while (rounded < bytes && rounded <= SIZE_MAX / 2) {
            rounded *= 2;
        }
        return new_block(pool, bytes, rounded < bytes ? bytes : rounded, scratch);
    }
    /* An equal handle may be a new stream in a dead one's place, so the wait is needed. */
    const hipError_t error = spare->busy ? hipStreamWaitEvent(stream, spare->idle, 0) : hipSuccess;
    if (error != hipSuccess) {
        cprim_pool_give_back(pool, spare);
        return cprim_from_hip(error, "order the stream after its scratch's last user");
    }
    *scratch = spare;
    return CPRIM_SUCCESS;
}

cprim_status cprim_scratch_mark(cprim_scratch *scratch, hipStream_t stream) {
    hipError_t error = hipSuccess;
    if (scratch->idle == NULL) {
        error = hipEventCreateWithFlags(&scratch->idle, hipEventDisableTiming);
    }
    if (error == hipSuccess) {
        error = hipEventRecord(scratch->idle, stream);
    }
    scratch->busy = error == hipSuccess;
    scratch->stream = stream;
    if (error != hipSuccess) {
        /* With no event to say when the block is idle, make it so. */
        cprim_ignore_hip(error);
        return cprim_from_hip(hipStreamSynchronize(stream), "wait for the stream");
    }
    return CPRIM_SUCCESS;
}

void cprim_pool_give_back(cprim_pool *pool, cprim_scratch *scratch) {
    if (scratch != NULL) {
        push(pool, &pool->spare, scratch);
    }
}

cprim_status cprim_pool_capture(cprim_pool *pool, size_t bytes, void **memory) {
    cprim_scratch *scratch = NULL;
    CPRIM_TRY(new_block(pool, bytes, bytes, &scratch));
    *memory = scratch->memory;
    push(pool, &pool->captured, scratch);
    return CPRIM_SUCCESS;
}

size_t cprim_pool_trim(cprim_pool *pool) {
    size_t bytes = 0;
    pthread_mutex_lock(&pool->mutex);
    for (cprim_scratch *scratch = pool->spare; scratch != NULL; scratch = scratch->next) {
        if (scratch->busy && cprim_query_event(scratch->idle) != hipSuccess) {
            pthread_mutex_unlock(&pool->mutex);
            return 0;
        }
        bytes += CPRIM_ZEROED_BYTES + scratch->bytes;
    }
    cprim_staging_ring *const rings = pool->rings;
    pool->rings = NULL;
    pthread_mutex_unlock(&pool->mutex);
    cprim_staging_ring_free(rings);
    free_list(pool, &pool->spare);
    return bytes;
}
