/* One pass of a search kernel over its input: all that the library and a predicate's kernel must
 * agree on.
 *
 * Users' predicates are compiled against this file. A change to it needs a new
 * CPRIM_PREDICATE_VERSION, so that the library refuses those until they are rebuilt. */
#ifndef CPRIM_DETAIL_SEARCH_SWEEP_H
#define CPRIM_DETAIL_SEARCH_SWEEP_H

#include <cprim.h>
#include <stdbool.h>

enum {
    /* The most threads of a block, and how many such blocks share a compute unit. That leaves 80
     * registers a thread; with 64 the kernels spill. */
    CPRIM_SWEEP_THREADS = 256,
    CPRIM_SWEEP_BLOCKS_PER_UNIT = 3,
    CPRIM_PAGE_STARTS = 4096
};

typedef enum cprim_goal {
    CPRIM_GOAL_FIRST,
    CPRIM_GOAL_LAST,
    CPRIM_GOAL_COUNT,
    CPRIM_GOAL_BITMAP
} cprim_goal;

/* A bit for each start, and a byte for each page of them that says whether any is set. */
typedef struct cprim_bitmap {
    uint32_t *words;
    uint8_t *used_pages;
} cprim_bitmap;

/* What the blocks of one kernel count together. It is all zeros between kernels. */
typedef struct cprim_counters {
    unsigned long long best; /* the score of the best match so far: see Sink */
    unsigned long long matches;
    uint32_t finished_blocks;
} cprim_counters;

/* Why a search needs another kernel, if it does. */
typedef enum cprim_ending {
    CPRIM_SETTLED,
    CPRIM_GAVE_UP,      /* its engine is too slow for this input */
    CPRIM_NOT_YET_FOUND /* it took only the first of the starts */
} cprim_ending;

typedef struct cprim_sweep {
    cprim_view input, key;
    cprim_goal goal;
    cprim_out result; /* the position or the count; it may have no data */
    uint64_t not_found;
    cprim_bitmap bitmap; /* all zeros at first */
    cprim_counters *counters;
    cprim_ending *ending;            /* which a kernel leaves for the next */
    uint64_t starts, segment_starts; /* waves take segments of the starts in turn */
    uint32_t blocks, threads;
    bool is_fallback; /* it runs only if the kernel before it has not settled the search */
} cprim_sweep;

#endif
