/* Pinned slots through which ordinary memory reaches a device, and a stream for their copies.
 * Pinning is slow, so a pool keeps its docks and lends them again. */
#ifndef CPRIM_RUNTIME_DOCK_H
#define CPRIM_RUNTIME_DOCK_H

#include "runtime/pool.h"

enum { CPRIM_DOCK_SLOTS = 16, CPRIM_DOCK_SLOT_BYTES = 2 << 20, CPRIM_DOCK_MAILBOX_WORDS = 8 };

typedef struct cprim_dock {
    char *slots;
    uint64_t *mailbox; /* pinned too, for answers on their way back */
    hipStream_t stream;
    hipEvent_t sent[CPRIM_DOCK_SLOTS];
    bool sleeps; /* waits for its events do not spin */
    struct cprim_dock *next;
} cprim_dock;

/* The pool's device must be current. */
cprim_status cprim_dock_borrow(cprim_pool *pool, bool sleeps, cprim_dock **dock);
/* No work may be using the dock. NULL is fine. */
void cprim_dock_give_back(cprim_pool *pool, cprim_dock *dock);
/* Frees a list. */
void cprim_dock_free(cprim_dock *dock);

#endif
