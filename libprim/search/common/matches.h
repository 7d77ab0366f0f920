/* The kernels that turn what a search has found into its outputs. */
#ifndef CPRIM_SEARCH_COMMON_MATCHES_H
#define CPRIM_SEARCH_COMMON_MATCHES_H

#include "device/prefix_sums.h"
#include "search/common/state.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { CPRIM_FULL_PAGE = 2 }; /* in used_pages, once scanned */

/* A match bitmap, with prefix sums of its pages' matches. */
typedef struct cprim_scanned_bitmap {
    cprim_bitmap bits;
    uint64_t starts, pages;
    size_t bytes; /* from bits.words on, which must be cleared */
    cprim_prefix_sums sums;
} cprim_scanned_bitmap;
cprim_scanned_bitmap cprim_carve_bitmap(cprim_carver *carver, uint64_t starts);

/* Room for the first matches, and for how many there are. Either may have no data. */
typedef struct cprim_listing {
    cprim_out positions, total;
    uint64_t origin; /* added to each position */
} cprim_listing;

/* Taking matches greedily from the left, each at least `gap` after the one before. */
typedef struct cprim_transition {
    uint64_t exit, matches;
} cprim_transition;
typedef struct cprim_greedy {
    uint64_t gap, segments;
    cprim_transition *transitions;
} cprim_greedy;
cprim_greedy cprim_carve_greedy(cprim_carver *carver, uint64_t segments, uint64_t gap);

/* The way from an engine to a list of matches: carve, clear the bitmap, let the engine set its
 * bits, and list. The call has zeroed bytes. */
typedef struct cprim_matches {
    cprim_scanned_bitmap bitmap;
    cprim_greedy greedy; /* its gap is 0 if every match is taken */
    uint64_t segment_starts;
    /* The last segment's transitions, unless it is the only one. Their exits say where its last
     * match ends. */
    cprim_transition *endings;
} cprim_matches;
/* How far apart the call's flags want matches of that length to start. */
static inline size_t cprim_match_gap(const cprim_call *call, size_t length) {
    return (call->options.flags & CPRIM_NON_OVERLAPPING) != 0 ? length : 1;
}
cprim_matches cprim_carve_matches(cprim_carver *carver, uint64_t starts, uint64_t gap);
cprim_status cprim_clear_bitmap(const cprim_call *call, const cprim_scanned_bitmap *bitmap);
cprim_status cprim_list_matches(const cprim_call *call, const cprim_matches *matches,
                                const cprim_listing *listing);
/* Writes what a kernel left in `found`, or if that is NULL, `otherwise`. */
cprim_status cprim_copy_answer(const cprim_call *call, const cprim_out *result,
                               const uint64_t *found, uint64_t otherwise);
/* For an answer that needs no search. */
static inline cprim_status cprim_write_answer(const cprim_call *call, const cprim_out *result,
                                              uint64_t answer) {
    return cprim_copy_answer(call, result, NULL, answer);
}

/* Makes the prefix sums, unless `is_needed` points to a 0. */
hipError_t cprim_launch_page_scan(const cprim_scanned_bitmap *bitmap, cprim_counters *counters,
                                  const uint32_t *is_needed, hipStream_t stream);
hipError_t cprim_launch_list(const cprim_scanned_bitmap *bitmap, const cprim_listing *listing,
                             hipStream_t stream);
/* Also sets state->resume, if there is a match. */
hipError_t cprim_launch_greedy(const cprim_matches *matches, const cprim_listing *listing,
                               const cprim_call *call);

#ifdef __cplusplus
}
#endif

#endif
