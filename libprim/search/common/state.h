/* What the kernels of any search keep on the device. */
#ifndef CPRIM_SEARCH_COMMON_STATE_H
#define CPRIM_SEARCH_COMMON_STATE_H

#include "runtime/call.h"
#include "runtime/comparison.h"
#include "search/common/tuning.h"

#include <cprim/detail/search/sweep.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    CPRIM_LONG_KEY_HASHES = 2,
    /* A row's number within a batch and a count of segments share a word. */
    CPRIM_ROW_BITS = 24,
    CPRIM_BATCH_ROWS = (1 << CPRIM_ROW_BITS) - 1
};

/* The call's zeroed bytes. */
typedef struct cprim_search_counters {
    cprim_counters sweep;
    unsigned long long key_hashes[CPRIM_LONG_KEY_HASHES][4]; /* for each shift */
    unsigned long long listed_rows; /* how many, below the count of their segments */
    unsigned long long covered_items;
} cprim_search_counters;

/* What one kernel of a call leaves for the next. */
typedef struct cprim_search_state {
    cprim_ending ending;
    uint64_t total;        /* for a find_all whose positions are pageable */
    uint64_t resume;       /* where the last match without overlap ends */
    uint32_t rows_overlap; /* so that it costs less to search all the items once */
} cprim_search_state;

/* A row that is cut into segments. */
typedef struct cprim_listed_row {
    unsigned long long best; /* its best score */
    uint64_t work;           /* its number in the batch, below the number of its first segment */
} cprim_listed_row;

/* A call's scratch. While the call is only being sized, there is no state yet. */
typedef struct cprim_search_scratch {
    cprim_search_state *state;
    cprim_carver rest;
} cprim_search_scratch;

static inline cprim_search_scratch cprim_open_search_scratch(const cprim_call *call) {
    cprim_search_scratch scratch = {NULL, {(char *)call->scratch, 0}};
    scratch.state = (cprim_search_state *)cprim_carve(&scratch.rest, sizeof *scratch.state);
    return scratch;
}

#ifdef __cplusplus
}
#endif

#endif
