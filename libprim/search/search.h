/* One call of search, find_end, count or find_all. */
#ifndef CPRIM_SEARCH_SEARCH_H
#define CPRIM_SEARCH_SEARCH_H

#include "search/plan.h"

typedef struct cprim_search_request {
    cprim_search_goal goal; /* FIRST, LAST or COUNT */
    cprim_view input, key;
    cprim_out result;
    cprim_out positions; /* with COUNT: room for the first matches, which may be none */
    cprim_comparison comparison;
} cprim_search_request;

/* It does not shrink as the input grows. */
size_t cprim_search_scratch_bytes(const cprim_call *call, const cprim_search_request *request);

/* A cprim_enqueue for a request whose operands are all on the device. The call wants zeroed bytes,
 * and its scratch starts with a cprim_search_state. */
cprim_status cprim_enqueue_search(cprim_call *call, void *argument);

/* For the call's scratch, with the goal still to set. */
cprim_sweep cprim_make_sweep(const cprim_call *call, const cprim_view *input, const cprim_view *key,
                             const cprim_comparison *comparison);

#endif
