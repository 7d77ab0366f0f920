/* What the kernels of cprim_longest_suffix are given. */
#ifndef CPRIM_SEARCH_SUFFIX_JOB_H
#define CPRIM_SEARCH_SUFFIX_JOB_H

#include "search/common/state.h"
#include "search/suffix/tuning.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A row's last `length` items also occur `shift` items earlier. */
typedef struct cprim_repeat {
    uint64_t length, shift;
} cprim_repeat;

/* The candidates among some consecutive shifts. They are evenly spaced. */
typedef struct cprim_shift_group {
    uint64_t count, first, last;
    uint64_t next, run_last; /* the candidate after `last`, and the last of the run that it is in */
    uint64_t extension;      /* its number in the round */
} cprim_shift_group;

/* A candidate that a round compares. Each mismatch that is found lowers `length`. */
typedef struct cprim_extension {
    unsigned long long length;
    uint64_t shift;
} cprim_extension;

/* A row's present round, which extends candidates from `matched` items to `goal`. */
typedef struct cprim_suffix_round {
    cprim_repeat best; /* so far; of length 0 before the first round */
    uint64_t matched, goal;
    uint32_t group_count, extension_count;
    bool is_open; /* whether a longer repeat may yet be found */
} cprim_suffix_round;

typedef struct cprim_suffix_job {
    cprim_rows input;
    uint64_t shortest, longest;
    cprim_out positions, lengths, drafts; /* each may have no data */
    uint64_t draft_items;                 /* for each row */
    bool takes_latest, gives_all_ones;
    uint32_t threads, parts; /* of a block, and of a row */
    cprim_repeat *best;      /* of each part, if rows have several, or rounds */

    /* For long_repeats.hip. All are 0 if `longest` is too short for it. */
    uint32_t part_groups; /* the most that a part may have */
    uint32_t grid_rounds;
    cprim_suffix_round *rounds; /* of each row */
    cprim_shift_group *groups;
    cprim_extension *extensions;
} cprim_suffix_job;

/* One of the other two follows the search and writes the answers, unless `best` is NULL. */
hipError_t cprim_launch_suffix_search(const cprim_suffix_job *job, hipStream_t stream);
hipError_t cprim_launch_suffix_answers(const cprim_suffix_job *job, hipStream_t stream);
hipError_t cprim_launch_long_repeats(const cprim_suffix_job *job, hipStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
