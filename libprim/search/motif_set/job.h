/* What the kernels that search for a set of motifs are given.
 *
 * They find matches in no order. To list the first few, a pass collects as many as fit, and a sort
 * orders those. If more matches exist than fit, two more passes are needed. The first pass has also
 * counted the matches in bins of starts, so the second can count them start by start in the bin
 * that has the last wanted match. The third then collects them up to that start. The device
 * decides, and a pass that is not needed has no starts. */
#ifndef CPRIM_SEARCH_MOTIF_SET_JOB_H
#define CPRIM_SEARCH_MOTIF_SET_JOB_H

#include "runtime/comparison.h"
#include "search/motif_set/set.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum cprim_motif_pass {
    CPRIM_COUNT_BY_MOTIF,
    CPRIM_COUNT_ALL,
    CPRIM_COLLECT_ANY,
    CPRIM_COUNT_BY_START,
    CPRIM_COLLECT_FIRST
} cprim_motif_pass;

/* It starts as zeros. */
typedef struct cprim_motif_progress {
    unsigned long long total, collected;
    uint64_t begin, end; /* the starts of the next pass */
    uint64_t before;     /* the matches that start before `begin` */
} cprim_motif_progress;

typedef struct cprim_motif_set_job {
    cprim_motif_index index;
    cprim_view input;
    cprim_comparison how; /* of plain bytes */
    uint64_t starts;

    cprim_motif_pass pass;
    cprim_motif_progress *progress;
    unsigned long long *counts; /* of motifs, bins or starts, by the pass */
    uint32_t bin_bits; /* a bin has 2^bin_bits starts, and there are no more bins than that */

    uint64_t *matches; /* each has its start above its motif's number */
    uint64_t capacity; /* `room`, and a match of every motif besides */
    uint64_t room;
} cprim_motif_set_job;

/* Each may have no data. */
typedef struct cprim_motif_outputs {
    cprim_out positions, which, mismatches, total;
    uint64_t origin; /* added to each position */
} cprim_motif_outputs;

/* A pass is these two. */
hipError_t cprim_launch_seeded_motifs(const cprim_motif_set_job *job,
                                      const cprim_device_traits *traits, hipStream_t stream);
hipError_t cprim_launch_unseeded_motifs(const cprim_motif_set_job *job,
                                        const cprim_device_traits *traits, hipStream_t stream);

/* Sets the starts of the pass after the job's. */
hipError_t cprim_launch_next_motif_pass(const cprim_motif_set_job *job, hipStream_t stream);
/* The matches are sorted by now. */
hipError_t cprim_launch_motif_outputs(const cprim_motif_set_job *job,
                                      const cprim_motif_outputs *outputs, hipStream_t stream);
hipError_t cprim_launch_motif_counts(const unsigned long long *counts, uint32_t count,
                                     const cprim_out *output, hipStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
