/* One device's scratch memory. Freeing device memory waits for the whole device, so blocks are
 * kept and lent again. A block that a stream's work still uses is lent to that stream only.
 *
 * Unless it says otherwise, a function needs the pool's device to be current. */
#ifndef CPRIM_RUNTIME_POOL_H
#define CPRIM_RUNTIME_POOL_H

#include "runtime/scratch.h"

#include <pthread.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cprim_pool {
    int device;
    cprim_proxy_streams *proxies;
    pthread_mutex_t mutex;
    cprim_scratch *blocks;
    cprim_scratch *captured;          /* those that graphs hold */
    struct cprim_graph_share *shares; /* what it owns for graphs whose end it will not learn */
    struct cprim_staging_ring *rings; /* spare ones */
    size_t peak;                      /* the most that calls have needed at once since a trim */
    uint64_t tickets, graphs_ended;
} cprim_pool;

/* These two need no current device. */
cprim_status cprim_pool_init(cprim_pool *pool, int device);
bool cprim_pool_is_empty(cprim_pool *pool);
void cprim_pool_destroy(cprim_pool *pool);

/* Lends at least `bytes`, which work put on `stream` from now on may use. */
cprim_status cprim_pool_borrow(cprim_pool *pool, const cprim_borrower *borrower, hipStream_t stream,
                               size_t bytes, cprim_scratch **scratch);
/* The stream's work has ended. NULL is fine. */
void cprim_pool_give_back(cprim_pool *pool, cprim_scratch *scratch);
/* The work now on the stream is the last to use the block. `mark` is for a stream that may be gone
 * before its queue waits for it. */
cprim_status cprim_pool_give_back_busy(cprim_pool *pool, cprim_scratch *scratch, bool mark);
/* Memory for the graph that `stream` is capturing. */
cprim_status cprim_pool_capture(cprim_pool *pool, hipStream_t stream, size_t bytes, void **memory);
/* Keeps the allocation for as long as that graph may run. */
cprim_status cprim_pool_share_with_graph(cprim_pool *pool, hipStream_t stream,
                                         cprim_allocation *allocation);

/* Take a ticket, wait for a stream, and then say so: what was busy there before is idle. */
uint64_t cprim_pool_ticket(cprim_pool *pool);
void cprim_pool_waited(cprim_pool *pool, const cprim_borrower *borrower, hipStream_t stream,
                       uint64_t ticket);
/* These two need no current device. A borrower that goes has marked its work, or waited for it. */
void cprim_pool_share_streams(cprim_pool *pool, cprim_borrower *borrower);
void cprim_pool_forget(cprim_pool *pool, const cprim_borrower *borrower);

/* These two free nothing while a call may be running. The first keeps about twice the peak; the
 * second keeps nothing, and returns the bytes. */
void cprim_pool_shrink(cprim_pool *pool);
size_t cprim_pool_trim(cprim_pool *pool);
void cprim_pool_release_captures(cprim_pool *pool);

/* These two free what the pool can spare before they give up. The first is a plain hipMalloc. */
cprim_status cprim_pool_malloc(cprim_pool *pool, size_t bytes, void **memory);
cprim_status cprim_pool_allocate(cprim_pool *pool, size_t bytes, cprim_allocation **allocation);

#ifdef __cplusplus
}
#endif

#endif
