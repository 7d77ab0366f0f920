/* What the planner and the kernels of search_n, find_first_of and adjacent_find agree on.
 *
 * All three look for the first run of items that pass a test; for the last two, a run of one. A
 * sieve applies the test, and sweep.hpp finds the run. Kernels count in places: item i is at place
 * i + skew, so that packed rows are aligned. A place that holds no item to test fails. */
#ifndef CPRIM_LOCATE_JOB_H
#define CPRIM_LOCATE_JOB_H

#include "locate/tuning.h"
#include "search/comparison.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum cprim_sieve {
    CPRIM_SIEVE_EQUAL,      /* packed items that equal a value, or do not */
    CPRIM_SIEVE_BYTE_TABLE, /* packed bytes against any set */
    CPRIM_SIEVE_HASHED_SET, /* wider packed items that equal one of several */
    CPRIM_SIEVE_RANGE,      /* wider packed scalars in any other relation with a set */
    CPRIM_SIEVE_NEIGHBOURS, /* packed items against the next */
    CPRIM_SIEVE_GENERAL     /* anything */
} cprim_sieve;

/* The runs at a segment's two ends, in places. */
typedef struct cprim_segment_ends {
    uint64_t head_end;   /* the first failure, or where the wave stopped */
    uint64_t tail_start; /* just past the last failure; 0 if there was none */
} cprim_segment_ends;

/* What one launch leaves for the next. */
typedef struct cprim_locate_state {
    uint64_t tail_start;
    uint64_t settled;
} cprim_locate_state;

/* What the blocks of one launch count together. It is all zeros between launches. */
typedef struct cprim_locate_tally {
    unsigned long long best; /* the complement of the first place at which a run was seen */
    uint32_t finished_blocks;
} cprim_locate_tally;

/* 0 < run <= tested. */
typedef struct cprim_locate_job {
    cprim_view input, key; /* the key is the value or the set */
    cprim_out position;
    cprim_comparison how;
    bool adjacent; /* there is no key: each item is compared with the next */
    uint64_t tested, run;
    cprim_sieve sieve;
    uint32_t skew;
    cprim_locate_tally *tally;
    cprim_locate_state *state;
    cprim_segment_ends *ends; /* one for each segment of a launch; NULL if segments overlap */
} cprim_locate_job;

/* One launch. Its segments start `advance` places apart in [begin, end). */
typedef struct cprim_locate_sweep {
    uint64_t begin, end;
    uint64_t advance, segment_places;
    uint64_t segments;
    uint32_t blocks, threads;
} cprim_locate_sweep;

struct cprim_device_traits;
size_t cprim_locate_scratch_bytes(const cprim_locate_job *job,
                                  const struct cprim_device_traits *traits);
/* Chooses the sieve and the skew, and lays out the scratch. */
void cprim_plan_locate(cprim_locate_job *job, const struct cprim_device_traits *traits,
                       void *scratch);
/* The launch that starts at place `begin`. */
cprim_locate_sweep cprim_plan_sweep(const cprim_locate_job *job,
                                    const struct cprim_device_traits *traits, uint64_t begin);

typedef hipError_t cprim_sieve_launcher(const cprim_locate_job *job,
                                        const cprim_locate_sweep *sweep, hipStream_t stream);
cprim_sieve_launcher cprim_sweep_byte_table, cprim_sweep_hashed_set, cprim_sweep_range,
    cprim_sweep_equal, cprim_sweep_neighbours, cprim_sweep_general;

#ifdef __cplusplus
}
#endif

#endif
