/* Builds a set's index on the host. */
#ifndef CPRIM_SEARCH_MOTIF_SET_INDEX_H
#define CPRIM_SEARCH_MOTIF_SET_INDEX_H

#include "search/motif_set/set.h"

typedef struct cprim_host_array {
    void *data;
    size_t bytes, room;
} cprim_host_array;

/* The arrays of a cprim_motif_index. */
typedef enum cprim_index_array {
    CPRIM_MEMBERS,
    CPRIM_RECORDS,
    CPRIM_UNSEEDED,
    CPRIM_SHAPES,
    CPRIM_SEEDS,
    CPRIM_SEED_KEYS,
    CPRIM_BUCKETS,
    CPRIM_SEED_FILTER,
    CPRIM_INDEX_ARRAYS
} cprim_index_array;

typedef struct cprim_host_index {
    cprim_motif_index sizes; /* with no arrays */
    cprim_host_array arrays[CPRIM_INDEX_ARRAYS];
} cprim_host_index;

/* `index` starts as zeros, and must be freed after a failure too. */
cprim_status cprim_index_motifs(cprim_motif *const *motifs, size_t count, bool fold_case,
                                cprim_host_index *index);
void cprim_free_host_index(cprim_host_index *index);

#endif
