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

typedef struct cprim_suffix_job {
    cprim_rows input;
    uint64_t shortest, longest;
    cprim_out positions, lengths, drafts; /* each may have no data */
    uint64_t draft_items;                 /* for each row */
    bool takes_latest, gives_all_ones;
    uint32_t threads, parts; /* of a block, and of a row */
    cprim_repeat *best;      /* of each part, if rows have several */
} cprim_suffix_job;

/* With one part a row, the first also does the second's work. */
hipError_t cprim_launch_suffix_search(const cprim_suffix_job *job, hipStream_t stream);
hipError_t cprim_launch_suffix_answers(const cprim_suffix_job *job, hipStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
