/* Exclusive prefix sums that later kernels look up. They are kept in two levels, so that one kernel
 * makes them and no block waits: the sum before a value's group, and the sum within the group. */
#ifndef CPRIM_DEVICE_PREFIX_SUMS_H
#define CPRIM_DEVICE_PREFIX_SUMS_H

#include "runtime/call.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { CPRIM_SUM_GROUP = 256 };

/* There is one sum more than there are values. It is their total. */
typedef struct cprim_prefix_sums {
    uint64_t *before_group, *within_group;
} cprim_prefix_sums;

static inline cprim_prefix_sums cprim_carve_prefix_sums(cprim_carver *carver, uint64_t count) {
    const size_t groups = count / CPRIM_SUM_GROUP + 1;
    cprim_prefix_sums sums;
    sums.before_group = (uint64_t *)cprim_carve(carver, groups * sizeof(uint64_t));
    sums.within_group =
        (uint64_t *)cprim_carve(carver, groups * CPRIM_SUM_GROUP * sizeof(uint64_t));
    return sums;
}

#ifdef __cplusplus
}
#endif

#endif
