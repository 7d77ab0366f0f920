/* Chooses the kernels of a search of device memory, and launches them. It sees sizes only, never
 * items, so a captured graph stays right and fast when the key and the data change.
 *
 * The call wants zeroed bytes. */
#ifndef CPRIM_SEARCH_KEY_PLAN_H
#define CPRIM_SEARCH_KEY_PLAN_H

#include "search/common/matches.h"
#include "search/common/stream.h"
#include "search/key/job.h"

/* One call of search, find_end, count or find_all. */
typedef struct cprim_search_request {
    cprim_pattern_search search;
    cprim_view key;
    cprim_out positions; /* with COUNT: room for the first matches, which may be none */
    cprim_comparison how;
} cprim_search_request;

size_t cprim_search_scratch_bytes(const cprim_call *call, const cprim_search_request *request);
cprim_piece_searcher cprim_search_for_key;

/* With no goal, starts or grid yet. */
cprim_search_job cprim_make_search_job(const cprim_call *call, const cprim_view *input,
                                       const cprim_view *key, const cprim_comparison *how);

#endif
