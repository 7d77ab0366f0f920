/* What the sorted searches' kernels are given, and their launchers. */
#ifndef CPRIM_SORTED_KERNELS_H
#define CPRIM_SORTED_KERNELS_H

#include "sorted/tree.h"

#include <cprim/detail/sorted_query.h>

#ifdef __cplusplus
extern "C" {
#endif

/* How items compare. */
typedef struct cprim_order {
    cprim_number_format format;
    uint64_t reversal; /* all ones if descending, else 0 */
    uint32_t fields;
} cprim_order;

static inline cprim_order cprim_order_of(cprim_type type, uint32_t flags) {
    const cprim_order order = {cprim_number_format_of(type),
                               (flags & CPRIM_DESCENDING) != 0 ? UINT64_MAX : 0,
                               cprim_fields_of(type)};
    return order;
}

/* A block for each value. `threads` is a power of two. */
hipError_t cprim_launch_nary_search(const cprim_sorted_query *query, const cprim_order *order,
                                    uint32_t threads, hipStream_t stream);
/* A thread for each value. `tree` is one of tuples, or none. */
hipError_t cprim_launch_binary_search(const cprim_sorted_query *query, const cprim_order *order,
                                      const cprim_tree *tree, hipStream_t stream);
/* `tree` is one of scalars. */
hipError_t cprim_launch_tree_search(const cprim_sorted_query *query, const cprim_order *order,
                                    const cprim_tree *tree, uint32_t compute_units,
                                    hipStream_t stream);
hipError_t cprim_launch_tree_build(const cprim_view *sorted, const cprim_order *order,
                                   const cprim_tree *tree, hipStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
