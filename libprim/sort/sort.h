/* A sort with checked operands, for the calls and for other primitives. */
#ifndef CPRIM_SORT_SORT_H
#define CPRIM_SORT_SORT_H

#include "runtime/call.h"

/* What is absent has type 0. There are values or an order, but not both. */
typedef struct cprim_sort_task {
    cprim_rows keys; /* with no bounds, it is one row */
    cprim_view values;
    cprim_out sorted_keys, sorted_values, order;
    bool is_descending;
    size_t limit; /* unless 0, only that many first outputs need be right */
} cprim_sort_task;

static inline bool cprim_has_bounds(const cprim_rows *rows) {
    return rows->begins.type != 0;
}

/* For scalar keys, and values of up to CPRIM_MOST_CARRIED_BYTES. */
enum { CPRIM_MOST_CARRIED_BYTES = 32 };
size_t cprim_radix_sort_bytes(const cprim_call *call, const cprim_sort_task *task);
cprim_status cprim_enqueue_radix_sort(const cprim_call *call, const cprim_sort_task *task,
                                      void *scratch);

/* Up to here, merging what blocks have sorted is quicker than the launches of the levels. */
enum { CPRIM_MOST_MERGED_KEYS = 1 << 16 };
/* The most keys that one block sorts, if the wider of a key and a value has that many bytes. */
uint32_t cprim_most_range_keys(const cprim_device_traits *traits, uint32_t item_bytes);

/* For any keys and values. */
size_t cprim_sort_bytes(const cprim_call *call, const cprim_sort_task *task);
cprim_status cprim_enqueue_sort(const cprim_call *call, const cprim_sort_task *task, void *scratch);

#endif
