/* What becomes of the marks, a bit for each start, once a sweep has set them. */
#ifndef CPRIM_SEARCH_MARKS_H
#define CPRIM_SEARCH_MARKS_H

#include "search/plan.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Hands out pieces of scratch. With no `base` it only adds up their sizes. */
typedef struct cprim_carver {
    char *base;
    size_t used;
} cprim_carver;

static inline void *cprim_carve(cprim_carver *carver, size_t bytes) {
    char *const piece = carver->base != NULL ? carver->base + carver->used : NULL;
    carver->used += cprim_align_scratch(bytes);
    return piece;
}

/* For each i from 0 to `count`, the sum of the values before value i. It is kept in two parts, so
 * that one kernel makes it: the sum before i's group, and the sum within the group. */
typedef struct cprim_sums {
    uint64_t *within, *groups;
    uint64_t count;
} cprim_sums;
cprim_sums cprim_carve_sums(cprim_carver *carver, uint64_t count);

typedef struct cprim_ranked_marks {
    cprim_marks marks;
    uint64_t starts;
    cprim_sums pages; /* of the marks in each */
    cprim_search_state *state;
    cprim_search_tally *tally;
} cprim_ranked_marks;
cprim_ranked_marks cprim_carve_marks(cprim_carver *carver, uint64_t starts);

/* Puts the stages of a sweep on the call's stream. */
cprim_status cprim_enqueue_sweep(const cprim_call *call, const cprim_sweep *sweep);
/* Clears the marks, sweeps to set them, and counts them. */
cprim_status cprim_enqueue_marking(const cprim_call *call, cprim_sweep *sweep,
                                   cprim_ranked_marks *ranked);

/* The first positions.count matches, and how many there are. */
typedef struct cprim_listing {
    cprim_out positions, total;
} cprim_listing;

/* Taking matches greedily from the left, each at least `gap` after the one before: see greedy.hip.
 */
typedef struct cprim_leg {
    uint64_t exit, matches;
} cprim_leg;
typedef struct cprim_greedy {
    uint64_t gap, segments;
    cprim_leg *legs;
} cprim_greedy;
cprim_greedy cprim_carve_greedy(cprim_carver *carver, uint64_t starts, uint64_t gap);

hipError_t cprim_launch_rank(const cprim_ranked_marks *ranked, hipStream_t stream);
hipError_t cprim_launch_list(const cprim_ranked_marks *ranked, const cprim_listing *listing,
                             hipStream_t stream);
hipError_t cprim_launch_greedy(const cprim_ranked_marks *ranked, const cprim_greedy *greedy,
                               const cprim_listing *listing, hipStream_t stream);
/* For an answer that needs no search. */
hipError_t cprim_launch_answer(const cprim_out *result, uint64_t answer, cprim_search_state *state,
                               hipStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
