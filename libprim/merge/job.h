#ifndef CPRIM_MERGE_JOB_H
#define CPRIM_MERGE_JOB_H

#include "runtime/call.h"
#include "sort/key_order.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { CPRIM_MERGE_THREADS = 256 };

/* The outputs of a thread. An odd number keeps the threads on different banks. With more than 31, a
 * tile of 4-byte keys and its origins would not fit in 48 KiB. */
#define CPRIM_MERGE_THREAD_KEYS(scalar_bytes) ((scalar_bytes) == 8 ? 15U : 31U)

typedef struct cprim_merge_job {
    cprim_view a, b;
    cprim_key_order order;
    cprim_out merged, positions;
    uint64_t most_tiles;
    uint64_t *splits; /* for each tile and for the end: the keys of `a` that come before */
} cprim_merge_job;

hipError_t cprim_launch_merge(const cprim_merge_job *job, hipStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
