/* What the kernels of sorted.hpp are given. The library's C code fills it in. */
#ifndef CPRIM_DETAIL_SORTED_QUERY_H
#define CPRIM_DETAIL_SORTED_QUERY_H

#include <cprim.h>

enum { CPRIM_NARY_MAX_THREADS = 256, CPRIM_BINARY_THREADS = 128 };

/* There is at least one value. An output that is not wanted has no data. */
typedef struct cprim_sorted_query {
    cprim_view sorted, values;
    cprim_out lower, upper, found;
} cprim_sorted_query;

/* A binary search takes `top_depth` steps among copies of its first pivots, and then `leaf_depth`
 * in the array; together they are the bit width of its count. The copies are in breadth-first
 * order from slot 1. With a top_depth of 0 there are none. */
typedef struct cprim_pivots {
    const void *slots;
    uint32_t slot_bytes, top_depth, leaf_depth;
} cprim_pivots;

#endif
