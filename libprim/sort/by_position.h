/* The kernels of a sort that moves positions in place of its items. */
#ifndef CPRIM_SORT_BY_POSITION_H
#define CPRIM_SORT_BY_POSITION_H

#include "runtime/call.h"
#include "sort/key_order.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cprim_position_job {
    cprim_rows rows; /* its items are the keys */
    const uint64_t *value_count;
    cprim_key_order order;
    cprim_out positions; /* in all the keys, not in a row */
    uint64_t *count;     /* of the keys that are sorted */
} cprim_position_job;

/* Writes `count`, and that many positions, each its own. */
hipError_t cprim_launch_first_positions(const cprim_position_job *job, hipStream_t stream);

/* For each position, joins the keys of the tuple's fields from `first` up to `end` in a word. */
hipError_t cprim_launch_join_fields(const cprim_position_job *job, uint32_t first, uint32_t end,
                                    const cprim_out *words, hipStream_t stream);

hipError_t cprim_launch_order(const cprim_position_job *job, const cprim_out *order,
                              hipStream_t stream);

/* Writes the outputs in the places that rows cover. `chunk_rows` is a zero for each chunk. */
enum { CPRIM_CHUNK_RANKS = 1024 };
hipError_t cprim_launch_row_outputs(const cprim_position_job *job, const cprim_out *sorted,
                                    const cprim_out *order, unsigned long long *chunk_rows,
                                    hipStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
