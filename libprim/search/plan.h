/* Chooses the kernels of a search of device memory, and launches them. It sees sizes only, never
 * items, so a captured graph stays right and fast when the key and the data change.
 *
 * The call wants zeroed bytes, and its scratch starts with a cprim_search_state. */
#ifndef CPRIM_SEARCH_PLAN_H
#define CPRIM_SEARCH_PLAN_H

#include "search/sink/sink.h"
#include "search/stream.h"

/* One call of search, find_end, count or find_all. */
typedef struct cprim_search_request {
    cprim_pattern_search search;
    cprim_view key;
    cprim_out positions; /* with COUNT: room for the first matches, which may be none */
    cprim_comparison how;
} cprim_search_request;

size_t cprim_search_scratch_bytes(const cprim_call *call, const cprim_search_request *request);
cprim_piece_searcher cprim_search_for_key;

/* One call of cprim_search_rows. */
typedef struct cprim_rows_request {
    cprim_row_batch rows;
    cprim_ranked_bitmap bitmap; /* if they share a key */
    cprim_comparison how;
} cprim_rows_request;

/* Carves the scratch, if the call has any yet, and returns the bytes. */
size_t cprim_lay_out_rows(const cprim_call *call, cprim_rows_request *request);
cprim_enqueue cprim_enqueue_rows;

#endif
