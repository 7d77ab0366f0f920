/* Blocks come in size classes, and a call takes one of its own class, so that no small call
 * keeps a huge block from the next large one. The pool's budget is twice its peak. It may go over
 * while calls run, and shrinks when none does. */
#include "runtime/pool.h"

#include "runtime/sizes.h"
#include "runtime/staging_ring.h"
#include "runtime/wait.h"

#include <stdlib.h>

enum {
    /* Most calls need less. A stream uses one at a time, so these stay outside the budget. */
    SMALLEST_BLOCK = 256 * 1024,
    /* Up to here the classes are powers of two. Beyond, that would waste too much. */
    LARGE_BLOCK = 64 * 1024 * 1024,
    /* On top of the budget: too little to be worth a wait for the device. */
    SLACK_BYTES = 1024 * 1024
};

typedef struct request {
    const cprim_borrower *borrower; /* NULL for a graph */
    hipStream_t stream;
    size_t needed, wanted;
} request;

typedef struct cprim_graph_share {
    cprim_allocation *allocation;
    struct cprim_graph_share *next;
} cprim_graph_share;

#define FOR_EACH_BLOCK(block, pool)                                                                \
    for (cprim_scratch * (block) = (pool)->blocks; (block) != NULL; (block) = (block)->next)

static void push(cprim_scratch **list, cprim_scratch *scratch) {
    scratch->next = *list;
    *list = scratch;
}

static cprim_scratch *pop(cprim_scratch **link) {
    cprim_scratch *const scratch = *link;
    *link = scratch->next;
    return scratch;
}

cprim_status cprim_pool_init(cprim_pool *pool, int device) {
    *pool = (cprim_pool){.device = device};
    CPRIM_TRY(cprim_proxy_streams_create(device, &pool->proxies));
    pthread_mutex_init(&pool->mutex, NULL);
    return CPRIM_SUCCESS;
}

bool cprim_pool_is_empty(cprim_pool *pool) {
    pthread_mutex_lock(&pool->mutex);
    const bool empty = pool->blocks == NULL && pool->captured == NULL && pool->shares == NULL &&
                       pool->rings == NULL;
    pthread_mutex_unlock(&pool->mutex);
    return empty && !cprim_has_abandoned(pool->device);
}

static void release_shares(cprim_graph_share *share) {
    while (share != NULL) {
        cprim_graph_share *const next = share->next;
        cprim_ignore_hip(cprim_allocation_release(share->allocation));
        free(share);
        share = next;
    }
}

void cprim_pool_destroy(cprim_pool *pool) {
    cprim_free_abandoned(pool->device);
    release_shares(pool->shares);
    cprim_scratch_free(pool->blocks);
    cprim_scratch_free(pool->captured);
    cprim_staging_ring_free(pool->rings);
    cprim_proxy_streams_release(pool->proxies);
    pthread_mutex_destroy(&pool->mutex);
}

/* ---- Taking stock, under the mutex */

static void reclaim_from_graphs(cprim_pool *pool) {
    const uint64_t ended = cprim_graphs_ended();
    for (cprim_scratch **link = &pool->captured; ended != pool->graphs_ended && *link != NULL;) {
        if (!cprim_allocation_is_shared((*link)->allocation)) {
            push(&pool->blocks, pop(link));
        } else {
            link = &(*link)->next;
        }
    }
    pool->graphs_ended = ended;
}

static bool all_are_idle(const cprim_pool *pool) {
    bool all = true;
    FOR_EACH_BLOCK(block, pool) {
        all &= cprim_scratch_is_idle(block);
    }
    return all;
}

/* The work that was on the stream when the ticket was taken has ended. */
static void note_ended(const cprim_pool *pool, const cprim_borrower *borrower, hipStream_t stream,
                       uint64_t ticket) {
    FOR_EACH_BLOCK(block, pool) {
        /* Without a marker the stream is alive, so an equal handle is the same stream. */
        if (block->state == CPRIM_SCRATCH_BUSY && block->stream == stream &&
            block->ticket < ticket && (block->borrower == borrower || !block->is_marked)) {
            block->state = CPRIM_SCRATCH_IDLE;
        }
    }
}

static size_t budgeted_bytes(size_t bytes) {
    return bytes == SMALLEST_BLOCK ? 0 : CPRIM_ZEROED_BYTES + bytes;
}

static size_t budget(const cprim_pool *pool) {
    return 2 * pool->peak + SLACK_BYTES;
}

static bool has_room_for(const cprim_pool *pool, size_t more_bytes) {
    FOR_EACH_BLOCK(block, pool) {
        more_bytes += budgeted_bytes(block->bytes);
    }
    return more_bytes <= budget(pool);
}

/* What may be in use beside a new call on `stream`. One stream's calls run one at a time. */
static size_t bytes_in_use_beside(const cprim_pool *pool, hipStream_t stream) {
    size_t bytes = 0;
    FOR_EACH_BLOCK(block, pool) {
        if (block->state == CPRIM_SCRATCH_LENT) {
            bytes += block->needed;
        } else if (block->state == CPRIM_SCRATCH_BUSY && block->stream != stream) {
            size_t counted = 0;
            for (const cprim_scratch *other = pool->blocks; other != block; other = other->next) {
                if (other->state == CPRIM_SCRATCH_BUSY && other->stream == block->stream) {
                    counted = larger(counted, other->needed);
                }
            }
            bytes += larger(block->needed, counted) - counted;
        }
    }
    return bytes;
}

/* Takes out the blocks that the budget has no room for, beside `more_bytes`. It keeps the largest,
 * since those can serve any call. */
static cprim_scratch *take_excess(cprim_pool *pool, size_t more_bytes) {
    if (has_room_for(pool, more_bytes) || !all_are_idle(pool)) {
        return NULL;
    }
    cprim_scratch *unsorted = pool->blocks;
    cprim_scratch *excess = NULL;
    pool->blocks = NULL;
    while (unsorted != NULL) {
        cprim_scratch **largest = &unsorted;
        for (cprim_scratch **link = &unsorted; *link != NULL; link = &(*link)->next) {
            largest = (*link)->bytes > (*largest)->bytes ? link : largest;
        }
        cprim_scratch *const block = pop(largest);
        const bool stays = has_room_for(pool, more_bytes + budgeted_bytes(block->bytes));
        push(stays ? &pool->blocks : &excess, block);
    }
    return excess;
}

/* ---- Freeing */

void cprim_pool_shrink(cprim_pool *pool) {
    pthread_mutex_lock(&pool->mutex);
    reclaim_from_graphs(pool);
    const bool frees_abandoned = cprim_has_abandoned(pool->device) && all_are_idle(pool);
    cprim_scratch *const excess = take_excess(pool, 0);
    pthread_mutex_unlock(&pool->mutex);
    cprim_scratch_free(excess);
    if (frees_abandoned) {
        cprim_free_abandoned(pool->device);
    }
}

size_t cprim_pool_trim(cprim_pool *pool) {
    pthread_mutex_lock(&pool->mutex);
    reclaim_from_graphs(pool);
    if (!all_are_idle(pool)) {
        pthread_mutex_unlock(&pool->mutex);
        return 0;
    }
    cprim_scratch *const blocks = pool->blocks;
    cprim_staging_ring *const rings = pool->rings;
    pool->blocks = NULL;
    pool->rings = NULL;
    pool->peak = 0;
    pthread_mutex_unlock(&pool->mutex);
    const size_t abandoned = cprim_free_abandoned(pool->device);
    return abandoned + cprim_scratch_free(blocks) + cprim_staging_ring_free(rings);
}

void cprim_pool_release_captures(cprim_pool *pool) {
    pthread_mutex_lock(&pool->mutex);
    cprim_scratch *const captured = pool->captured;
    cprim_graph_share *const shares = pool->shares;
    pool->captured = NULL;
    pool->shares = NULL;
    pthread_mutex_unlock(&pool->mutex);
    for (const cprim_scratch *block = captured; block != NULL; block = block->next) {
        cprim_allocation_revoke(block->allocation);
    }
    cprim_scratch_free(captured);
    release_shares(shares);
}

/* After an allocation's `error`: whether memory was short, and some has now been freed. That waits
 * for the work on busy blocks, which is better than failing. */
static bool made_room(cprim_pool *pool, hipError_t error) {
    if (error != hipErrorOutOfMemory) {
        return false;
    }
    cprim_ignore_hip(error);
    cprim_scratch *spare = NULL;
    pthread_mutex_lock(&pool->mutex);
    reclaim_from_graphs(pool);
    for (cprim_scratch **link = &pool->blocks; *link != NULL;) {
        if ((*link)->state != CPRIM_SCRATCH_LENT) {
            push(&spare, pop(link));
        } else {
            link = &(*link)->next;
        }
    }
    pthread_mutex_unlock(&pool->mutex);
    const size_t abandoned = cprim_free_abandoned(pool->device);
    return abandoned + cprim_scratch_free(spare) != 0;
}

/* ---- Allocating */

static cprim_status allocated(hipError_t error, size_t bytes) {
    if (error == hipErrorOutOfMemory) {
        cprim_ignore_hip(error);
        return cprim_fail(CPRIM_ERROR_OUT_OF_MEMORY,
                          "the device has no room for %zu bytes; free some memory and call again",
                          bytes);
    }
    return cprim_from_hip(error, "allocate device memory");
}

cprim_status cprim_pool_malloc(cprim_pool *pool, size_t bytes, void **memory) {
    hipError_t error = hipMalloc(memory, bytes);
    if (made_room(pool, error)) {
        error = hipMalloc(memory, bytes);
    }
    if (error != hipSuccess) {
        *memory = NULL;
    }
    return allocated(error, bytes);
}

cprim_status cprim_pool_allocate(cprim_pool *pool, size_t bytes, cprim_allocation **allocation) {
    hipError_t error = cprim_allocation_create(pool->device, bytes, allocation);
    if (made_room(pool, error)) {
        error = cprim_allocation_create(pool->device, bytes, allocation);
    }
    return allocated(error, bytes);
}

static cprim_status new_block(cprim_pool *pool, const request *asked, cprim_scratch **scratch) {
    hipError_t error = cprim_scratch_create(pool->device, asked->wanted, scratch);
    if (error == hipErrorOutOfMemory) {
        cprim_ignore_hip(error);
        error = cprim_scratch_create(pool->device, asked->needed, scratch);
    }
    if (made_room(pool, error)) {
        error = cprim_scratch_create(pool->device, asked->needed, scratch);
    }
    return allocated(error, asked->needed);
}

/* ---- Lending */

/* A graph may replay on any stream, so it takes only idle blocks. */
static bool is_free_for(const cprim_scratch *block, const request *asked) {
    return block->state == CPRIM_SCRATCH_IDLE ||
           (block->state == CPRIM_SCRATCH_BUSY && asked->borrower != NULL &&
            block->stream == asked->stream);
}

/* The smallest that will do, and of those the stream's own. */
static cprim_scratch **best_fit(cprim_pool *pool, const request *asked, size_t most_bytes) {
    cprim_scratch **best = NULL;
    for (cprim_scratch **link = &pool->blocks; *link != NULL; link = &(*link)->next) {
        const cprim_scratch *const block = *link;
        if (block->bytes >= asked->needed && block->bytes <= most_bytes &&
            is_free_for(block, asked) &&
            (best == NULL || block->bytes < (*best)->bytes ||
             (block->bytes == (*best)->bytes && block->stream == asked->stream))) {
            best = link;
        }
    }
    return best;
}

/* Takes a block out of the pool, or else finds the `excess` to free before one is made. */
static cprim_scratch *take_block(cprim_pool *pool, const request *asked, cprim_scratch **excess) {
    cprim_scratch **found = best_fit(pool, asked, asked->wanted);
    if (found != NULL) {
        return pop(found);
    }
    reclaim_from_graphs(pool);
    FOR_EACH_BLOCK(block, pool) {
        /* Asking a stream takes longer than a small call, so each gets a smallest block of its own.
         */
        if (block->is_marked || asked->wanted > SMALLEST_BLOCK) {
            (void)cprim_scratch_is_idle(block);
        }
    }
    const size_t beside = bytes_in_use_beside(pool, asked->stream);
    pool->peak = larger(pool->peak, beside + asked->needed);
    const size_t more_bytes = budgeted_bytes(asked->wanted);
    size_t most_bytes = asked->wanted;
    if (asked->borrower == NULL) {
        most_bytes = 2 * asked->needed;
    } else if (more_bytes != 0 && !has_room_for(pool, more_bytes)) {
        /* Calls of many sizes must share, or each would drive out another's block. */
        most_bytes = beside == 0 ? SIZE_MAX : 2 * asked->wanted;
    }
    found = best_fit(pool, asked, most_bytes);
    if (found != NULL) {
        return pop(found);
    }
    if (has_room_for(pool, more_bytes)) {
        return NULL;
    }
    if (asked->borrower != NULL) {
        if (!cprim_stream_is_idle(asked->stream)) {
            return NULL; /* freeing would make the call wait for the work before it */
        }
        note_ended(pool, asked->borrower, asked->stream, pool->tickets);
    }
    *excess = take_excess(pool, more_bytes);
    return NULL;
}

/* On success the mutex is held, and the block is in no list. */
static cprim_status obtain(cprim_pool *pool, const request *asked, cprim_scratch **scratch) {
    if (asked->needed > PTRDIFF_MAX / 4) {
        return allocated(hipErrorOutOfMemory, asked->needed);
    }
    cprim_scratch *excess = NULL;
    pthread_mutex_lock(&pool->mutex);
    const size_t peak = pool->peak;
    *scratch = take_block(pool, asked, &excess);
    if (*scratch != NULL) {
        return CPRIM_SUCCESS;
    }
    /* A call that gets no memory has used none. */
    const size_t new_peak = pool->peak;
    pool->peak = peak;
    pthread_mutex_unlock(&pool->mutex);
    cprim_scratch_free(excess);
    CPRIM_TRY(new_block(pool, asked, scratch));
    pthread_mutex_lock(&pool->mutex);
    pool->peak = larger(pool->peak, new_peak);
    return CPRIM_SUCCESS;
}

static size_t size_class(size_t bytes) {
    size_t power = SMALLEST_BLOCK;
    while (power < bytes && power <= SIZE_MAX / 2) {
        power *= 2;
    }
    return power <= LARGE_BLOCK || power < bytes ? power : round_up(bytes, power / 16);
}

cprim_status cprim_pool_borrow(cprim_pool *pool, const cprim_borrower *borrower, hipStream_t stream,
                               size_t bytes, cprim_scratch **scratch) {
    const request asked = {borrower, stream, bytes, size_class(bytes)};
    cprim_scratch *block = NULL;
    CPRIM_TRY(obtain(pool, &asked, &block));
    push(&pool->blocks, block);
    const bool is_busy = block->state == CPRIM_SCRATCH_BUSY;
    /* An equal handle may be a new stream in a dead one's place. */
    const hipError_t error = is_busy && block->is_marked && block->borrower != borrower
                                 ? hipStreamWaitEvent(stream, block->idle.event, 0)
                                 : hipSuccess;
    if (error == hipSuccess) {
        block->state = CPRIM_SCRATCH_LENT;
        block->needed = is_busy ? larger(block->needed, bytes) : bytes;
        block->borrower = borrower;
        block->stream = stream;
        *scratch = block;
    }
    pthread_mutex_unlock(&pool->mutex);
    return cprim_from_hip(error, "order the stream after its scratch's last user");
}

/* Under the mutex. */
static hipError_t share_with_graph(cprim_pool *pool, hipStream_t stream,
                                   cprim_allocation *allocation) {
    const hipError_t error = cprim_allocation_give_to_graph(allocation, stream);
    if (error != hipErrorNotSupported) {
        return error;
    }
    cprim_graph_share *const share = malloc(sizeof *share);
    if (share == NULL) {
        return hipErrorOutOfMemory;
    }
    cprim_allocation_retain(allocation);
    *share = (cprim_graph_share){allocation, pool->shares};
    pool->shares = share;
    return hipSuccess;
}

cprim_status cprim_pool_capture(cprim_pool *pool, hipStream_t stream, size_t bytes, void **memory) {
    cprim_scratch *block = NULL;
    CPRIM_TRY(obtain(pool, &(request){NULL, stream, bytes, bytes}, &block));
    block->borrower = NULL;
    *memory = block->memory;
    const hipError_t error = share_with_graph(pool, stream, block->allocation);
    push(error == hipSuccess ? &pool->captured : &pool->blocks, block);
    pthread_mutex_unlock(&pool->mutex);
    return cprim_from_hip(error, "tie the scratch to the graph");
}

cprim_status cprim_pool_share_with_graph(cprim_pool *pool, hipStream_t stream,
                                         cprim_allocation *allocation) {
    pthread_mutex_lock(&pool->mutex);
    const hipError_t error = share_with_graph(pool, stream, allocation);
    pthread_mutex_unlock(&pool->mutex);
    return cprim_from_hip(error, "tie the memory to the graph");
}

/* ---- Taking back */

void cprim_pool_give_back(cprim_pool *pool, cprim_scratch *scratch) {
    if (scratch != NULL) {
        pthread_mutex_lock(&pool->mutex);
        scratch->state = CPRIM_SCRATCH_IDLE;
        pthread_mutex_unlock(&pool->mutex);
    }
}

static hipError_t mark_work(const cprim_pool *pool, cprim_scratch *scratch) {
    const hipError_t error =
        scratch->idle.event != NULL
            ? hipSuccess
            : cprim_marker_create(&scratch->idle, pool->proxies, hipEventDisableTiming);
    return error != hipSuccess ? error : cprim_marker_record(&scratch->idle, scratch->stream);
}

cprim_status cprim_pool_give_back_busy(cprim_pool *pool, cprim_scratch *scratch, bool mark) {
    hipError_t error = mark ? mark_work(pool, scratch) : hipSuccess;
    if (error != hipSuccess) {
        /* With nothing to say when the block is idle, make it so. */
        cprim_ignore_hip(error);
        error = cprim_wait_stream(scratch->stream, false);
        cprim_pool_give_back(pool, scratch);
        return cprim_from_hip(error, "wait for the stream");
    }
    pthread_mutex_lock(&pool->mutex);
    scratch->state = CPRIM_SCRATCH_BUSY;
    scratch->is_marked = mark;
    scratch->ticket = pool->tickets++;
    pthread_mutex_unlock(&pool->mutex);
    return CPRIM_SUCCESS;
}

uint64_t cprim_pool_ticket(cprim_pool *pool) {
    pthread_mutex_lock(&pool->mutex);
    const uint64_t ticket = pool->tickets;
    pthread_mutex_unlock(&pool->mutex);
    return ticket;
}

void cprim_pool_waited(cprim_pool *pool, const cprim_borrower *borrower, hipStream_t stream,
                       uint64_t ticket) {
    pthread_mutex_lock(&pool->mutex);
    note_ended(pool, borrower, stream, ticket);
    pthread_mutex_unlock(&pool->mutex);
}

void cprim_pool_share_streams(cprim_pool *pool, cprim_borrower *borrower) {
    pthread_mutex_lock(&pool->mutex);
    borrower->shares_streams = true;
    pthread_mutex_unlock(&pool->mutex);
}

void cprim_pool_forget(cprim_pool *pool, const cprim_borrower *borrower) {
    pthread_mutex_lock(&pool->mutex);
    FOR_EACH_BLOCK(block, pool) {
        if (block->borrower == borrower) {
            block->borrower = NULL;
            block->state = block->is_marked ? block->state : CPRIM_SCRATCH_IDLE;
        }
    }
    pthread_mutex_unlock(&pool->mutex);
}
