/* The parts of the sorted search's benchmark. They know U32, U64 and F32. */
#ifndef CPRIM_BENCH_SORTED_H
#define CPRIM_BENCH_SORTED_H

#include "bench.h"

#ifdef __cplusplus
extern "C" {
#endif

/* All in device memory. */
typedef struct bench_bounds {
    cprim_view sorted, values;
    uint32_t *positions;
    const cprim_options *options; /* for cprim alone */
} bench_bounds;

/* Uniform over all integers, or over the floats from -1 to 1. In order, item i is uniform over the
 * i-th of `count` equal parts of that range. */
void bench_sorted_fill(cprim_type type, void *items, size_t count, bool in_order, uint64_t seed);
/* Adds to `*wrong` the number of positions that are not lower bounds. */
void bench_sorted_verify(const bench_bounds *work, uint32_t *wrong);

/* NULL if this build has no peer. */
extern const char *const bench_sorted_peer_name;
void bench_sorted_peer(void *bounds);

#ifdef __cplusplus
}

/* Calls `body` with an item of the type. */
template <class Body>
void with_item_of(cprim_type type, Body body) {
    if (type == CPRIM_U32) {
        body(uint32_t{});
    } else if (type == CPRIM_U64) {
        body(uint64_t{});
    } else {
        body(float{});
    }
}
#endif

#endif
