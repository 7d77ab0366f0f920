/* Lays out the scratch of a search for a set of keys, and launches its kernels. It sees sizes only,
 * never items. The call wants zeroed bytes. */
#ifndef CPRIM_SEARCH_KEYS_PLAN_H
#define CPRIM_SEARCH_KEYS_PLAN_H

#include "search/common/stream.h"
#include "search/keys/job.h"

/* One call of cprim_keys_find_all or cprim_keys_count. */
typedef struct cprim_keys_request {
    cprim_pattern_search search;
    const cprim_keys *set;
    cprim_out positions, which;
    bool wants_counts;
    cprim_out counts;
} cprim_keys_request;

size_t cprim_keys_scratch_bytes(const cprim_call *call, const cprim_keys_request *request);
cprim_piece_searcher cprim_search_for_keys;
cprim_enqueue cprim_enqueue_keys;

typedef struct cprim_key_rows_request {
    const cprim_keys *set;
    cprim_key_rows rows;
} cprim_key_rows_request;

size_t cprim_key_rows_scratch_bytes(const cprim_call *call, const cprim_key_rows_request *request);
cprim_enqueue cprim_enqueue_key_rows;

#endif
