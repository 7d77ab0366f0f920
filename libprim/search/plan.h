/* A search of device memory: its stages, and their kernels. See job.h for how they work together.
 */
#ifndef CPRIM_SEARCH_PLAN_H
#define CPRIM_SEARCH_PLAN_H

#include "runtime/call.h"
#include "search/comparison.h"

#include <cprim/detail/search/job.h>
#include <cprim/detail/search/tuning.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Where Two-Way cuts the key, and how far it moves after the right part has matched. In items. */
typedef struct cprim_key_factors {
    uint64_t cut;
    uint64_t shift;
    uint32_t periodic; /* `shift` is the key's period */
    uint32_t reversed; /* the cut came from the reversed order of items */
} cprim_key_factors;

/* What job.state points to. */
typedef struct cprim_search_scratch {
    cprim_search_state state;
    cprim_key_factors factors;
    uint64_t champions[CPRIM_FACTOR_SLICES];
} cprim_search_scratch;

/* One pass over the input, by as many stages as it takes. */
typedef struct cprim_sweep {
    cprim_search_job job;
    cprim_comparison comparison; /* unless the call's options have a predicate */
    bool packed;                 /* both views are packed, and the comparison is equality */
} cprim_sweep;

typedef struct cprim_search_plan {
    uint32_t stage_count;
    cprim_search_stage stages[CPRIM_SEARCH_METHODS];
} cprim_search_plan;

/* 0 < key.count, and unless the key is a row, key.count <= input.count. */
cprim_search_plan cprim_plan_search(const cprim_sweep *sweep, const cprim_call *call);

typedef hipError_t cprim_stage_launcher(const cprim_sweep *sweep, const cprim_search_stage *stage,
                                        hipStream_t stream);
cprim_stage_launcher cprim_launch_plain, cprim_launch_skip, cprim_launch_scan, cprim_launch_general,
    cprim_launch_two_way;

#ifdef __cplusplus
}
#endif

#endif
