/* What the kernels that search for one key are given. They also serve a batch of rows. */
#ifndef CPRIM_SEARCH_KEY_JOB_H
#define CPRIM_SEARCH_KEY_JOB_H

#include "search/common/matches.h"
#include "search/key/engines.h"
#include "search/key/tuning.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cprim_row_batch {
    cprim_rows input, keys;
    cprim_out positions;
    uint64_t first, count;
    cprim_listed_row *list; /* NULL unless the call searches rows */
} cprim_row_batch;

typedef struct cprim_segment_hashes {
    uint32_t head[CPRIM_LONG_KEY_HASHES], whole[CPRIM_LONG_KEY_HASHES];
} cprim_segment_hashes;

/* The candidates among half a key's length of starts. */
typedef struct cprim_candidate_span {
    unsigned long long first_complement, last, count;
} cprim_candidate_span;

typedef struct cprim_long_key {
    uint64_t segment_bytes, span_bytes, span_count;
    cprim_segment_hashes *hashes;
    cprim_candidate_span *spans;
} cprim_long_key;

typedef struct cprim_search_job {
    cprim_sweep sweep;
    cprim_comparison how; /* unless there is a predicate */
    cprim_search_counters *counters;
    cprim_search_state *state;
    uint64_t packed_input, packed_key; /* their bytes, or 0 if not packed */
    bool is_packed_equality;
    uint32_t item_starts;  /* a bit for each multiple of the item's size */
    uint32_t probe_stride; /* for the skip engine, in bytes */
    cprim_long_key long_key;
    cprim_row_batch rows;
} cprim_search_job;

typedef hipError_t cprim_launcher(const cprim_search_job *job, hipStream_t stream);
cprim_launcher cprim_launch_direct, cprim_launch_generic, cprim_launch_skip, cprim_launch_equality,
    cprim_launch_long_key;

typedef struct cprim_short_key_pass {
    cprim_listing listing;
    uint64_t most_batches;
    void *look_back; /* zeros */
} cprim_short_key_pass;
/* For packed equality of scalars. Of the sweep's grid it takes only the blocks. */
hipError_t cprim_launch_short_key(const cprim_search_job *job, const cprim_short_key_pass *pass,
                                  hipStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
