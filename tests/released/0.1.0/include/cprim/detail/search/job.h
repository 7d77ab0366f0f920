/* What the library and the kernels of a search agree on. docs/search.md tells the whole story.
 *
 * A search is a chain of stages, fastest first. Each has a budget of work, and one that would
 * overspend gives up and says where. The next goes on from there, or returns at once if there is
 * nothing left to do, so the choice of method is made on the device.
 *
 * Users' predicates are compiled against these structs. A change to one needs a new
 * CPRIM_PREDICATE_VERSION, and the library must go on serving the old. */
#ifndef CPRIM_DETAIL_SEARCH_JOB_H
#define CPRIM_DETAIL_SEARCH_JOB_H

#include <cprim.h>
#include <stdbool.h>

typedef enum cprim_search_goal {
    CPRIM_GOAL_FIRST,
    CPRIM_GOAL_LAST, /* the sweep runs backwards */
    CPRIM_GOAL_COUNT,
    CPRIM_GOAL_MARK /* set a bit for each match */
} cprim_search_goal;

typedef enum cprim_search_method {
    CPRIM_SEARCH_SKIP,    /* packed equality with a long key: reads a sample of the input */
    CPRIM_SEARCH_SCAN,    /* packed equality: reads it all, through a filter */
    CPRIM_SEARCH_GENERAL, /* any view, comparison and predicate */
    CPRIM_SEARCH_TWO_WAY, /* equality on any view; never gives up */
    CPRIM_SEARCH_PLAIN,   /* the first match of a short key in a small packed input */
    CPRIM_SEARCH_METHODS
} cprim_search_method;

/* What the blocks of one kernel count together. It is all zeros between kernels. */
typedef struct cprim_search_tally {
    /* The complement of the frontier, which teams raise with atomicMax. The sweep's first
     * frontier / 2 starts are settled. If the frontier is even, the next start is the answer; if it
     * is odd, a team gave up there. */
    unsigned long long progress;
    unsigned long long matches;
    uint32_t finished_blocks;
    uint32_t key_has_nan;
    /* Factoring the key: the tasks handed out, and those finished. */
    uint32_t tasks_taken, tasks_done;
    uint32_t passes_done;
} cprim_search_tally;

/* What one kernel leaves for the next. Nothing in it is read before it is written. */
typedef struct cprim_search_state {
    uint64_t frontier;
    uint32_t methods_run;          /* a bit for each */
    uint32_t matches_nothing;      /* the key has a NaN: ignore any marks */
    uint64_t key_first, key_count; /* if the key is a row */
    uint64_t resume; /* if past the last start: where the last match without overlap ends */
} cprim_search_state;

/* A bit for each start, and a byte for each page of them that says whether any is set. */
enum { CPRIM_PAGE_STARTS = 4096 };
typedef struct cprim_marks {
    uint32_t *words;
    uint8_t *used_pages;
} cprim_marks;

typedef struct cprim_search_job {
    cprim_view input, key;
    cprim_out result;  /* the position or the count */
    cprim_marks marks; /* all zeros at first */
    cprim_search_state *state;
    cprim_search_tally *tally;
    cprim_search_goal goal;
    bool key_is_row; /* only part of `key` counts, and only the device knows which */
} cprim_search_job;

typedef struct cprim_search_stage {
    cprim_search_method method;
    bool is_first;
    uint32_t blocks, block_teams;
    uint32_t threads;       /* of a team */
    uint32_t probe_stride;  /* for CPRIM_SEARCH_SKIP, in bytes */
    uint32_t factor_slices; /* for CPRIM_SEARCH_TWO_WAY; no more than `threads` */
} cprim_search_stage;

#endif
