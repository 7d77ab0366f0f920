/* Pinned slots through which pageable memory reaches a device, and a stream for their copies.
 * Pinning is slow, so a pool keeps its rings and lends them again. */
#ifndef CPRIM_RUNTIME_STAGING_RING_H
#define CPRIM_RUNTIME_STAGING_RING_H

#include "runtime/pool.h"

enum { CPRIM_RING_SLOTS = 16, CPRIM_RING_SLOT_BYTES = 2 << 20, CPRIM_RING_RESULT_WORDS = 8 };

typedef struct cprim_staging_ring {
    char *slots;
    uint64_t *results; /* pinned too, for answers on their way back */
    hipStream_t stream;
    hipEvent_t sent[CPRIM_RING_SLOTS];
    struct cprim_staging_ring *next;
} cprim_staging_ring;

/* The pool's device must be current. */
cprim_status cprim_staging_ring_borrow(cprim_pool *pool, cprim_staging_ring **ring);
/* No work may be using the ring. NULL is fine. */
void cprim_staging_ring_give_back(cprim_pool *pool, cprim_staging_ring *ring);
/* Frees a list, and returns the bytes. */
size_t cprim_staging_ring_free(cprim_staging_ring *ring);

#endif
