/* What the kernels of search_n, find_first_of and adjacent_find are given.
 *
 * All three look for the first run of items that pass a test; for the last two, a run of one. A
 * classifier applies the test, and sweep.hpp finds the run. Kernels count in offsets: item i is at
 * offset i + skew, so that packed tiles are aligned. An offset that holds no item to test fails. */
#ifndef CPRIM_SEARCH_ITEMS_JOB_H
#define CPRIM_SEARCH_ITEMS_JOB_H

#include "search/common/state.h"
#include "search/items/tuning.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The runs at a segment's two ends, in offsets. */
typedef struct cprim_segment_ends {
    uint64_t head_end;   /* the first failure, or where the wave stopped */
    uint64_t tail_start; /* just past the last failure; 0 if there was none */
} cprim_segment_ends;

/* 0 < run <= tested. */
typedef struct cprim_item_job {
    cprim_sweep sweep; /* its key is the value or the set, and its starts are offsets */
    cprim_comparison how;
    uint64_t packed_input, packed_key; /* their bytes, or 0 if not packed */
    bool adjacent;                     /* there is no key: each item is compared with the next */
    uint64_t tested, run;
    uint32_t skew;
    uint64_t overlap;          /* the offsets that a segment shares with the next */
    cprim_segment_ends *ends;  /* one for each segment; NULL if segments overlap */
    unsigned long long *slots; /* the set's hash table, or NULL */
    uint64_t slot_count;       /* a power of two */
} cprim_item_job;

/* Carves the job's scratch, if the call has any yet, and returns the bytes. */
size_t cprim_lay_out_item_job(const cprim_call *call, cprim_item_job *job);
cprim_enqueue cprim_enqueue_item_job;

typedef hipError_t cprim_item_launcher(const cprim_item_job *job, hipStream_t stream);
cprim_item_launcher cprim_sweep_equal, /* packed items that equal a value, or do not */
    cprim_sweep_set,                   /* packed items that equal one of several */
    cprim_sweep_range,                 /* packed scalars in any other relation with a set */
    cprim_sweep_neighbours,            /* packed items against the next */
    cprim_sweep_generic,               /* anything */
    cprim_fill_set_table, cprim_join_segments;

#ifdef __cplusplus
}
#endif

#endif
