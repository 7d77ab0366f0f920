/* One device's scratch memory. Freeing device memory waits for the whole device, so blocks are
 * kept and lent again. All functions need the pool's device to be current. */
#ifndef CPRIM_RUNTIME_POOL_H
#define CPRIM_RUNTIME_POOL_H

#include "runtime/error.h"

#include <pthread.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { CPRIM_ZEROED_BYTES = 256 };

typedef struct cprim_scratch {
    void *zeroed; /* CPRIM_ZEROED_BYTES in front of `memory`, which stay zero once `cleared` */
    bool cleared;
    void *memory;
    size_t bytes;
    /* While `busy`, work on `stream` may use the memory until `idle` completes. */
    bool busy;
    hipStream_t stream;
    hipEvent_t idle;
    struct cprim_scratch *next;
} cprim_scratch;

typedef struct cprim_pool {
    pthread_mutex_t mutex;
    cprim_scratch *spare;
    cprim_scratch *captured;          /* owned by graphs, and never lent again */
    struct cprim_staging_ring *rings; /* spare ones */
} cprim_pool;

void cprim_pool_init(cprim_pool *pool);
void cprim_pool_destroy(cprim_pool *pool);
/* Blocks that are on loan do not count. Needs no current device. */
bool cprim_pool_is_empty(cprim_pool *pool);

/* Lends at least `bytes`, which work put on `stream` from now on may use. */
cprim_status cprim_pool_borrow(cprim_pool *pool, hipStream_t stream, size_t bytes,
                               cprim_scratch **scratch);
/* Notes that the work now on `stream` is the last to use the block. */
cprim_status cprim_scratch_mark(cprim_scratch *scratch, hipStream_t stream);
/* The block's users have finished, or it is marked. NULL is fine. Needs no current device. */
void cprim_pool_give_back(cprim_pool *pool, cprim_scratch *scratch);

cprim_status cprim_pool_capture(cprim_pool *pool, size_t bytes, void **memory);
void cprim_pool_release_captures(cprim_pool *pool);

/* Frees the spare blocks and rings, and returns the blocks' bytes. */
size_t cprim_pool_trim(cprim_pool *pool);

/* hipMalloc that frees the spare blocks before it gives up. */
cprim_status cprim_pool_malloc(cprim_pool *pool, size_t bytes, void **memory);

#ifdef __cplusplus
}
#endif

#endif
