/* What the kernels that go item by item are given. There is at least one item. */
#ifndef CPRIM_TRANSFORM_JOB_H
#define CPRIM_TRANSFORM_JOB_H

#include "device/tiles.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cprim_operand_view {
    cprim_view items;
    cprim_scalar scalar;
    bool serves_all; /* it has one item, and the other operand more */
} cprim_operand_view;

typedef struct cprim_transform_job {
    bool converts; /* `a`, with no `b` and no operator */
    cprim_operand_view a, b;
    cprim_arithmetic how;
    cprim_out output; /* as long as the operands */
} cprim_transform_job;
hipError_t cprim_launch_transform(const cprim_transform_job *job, hipStream_t stream);

/* For two operands of up to this many items for each compute unit. The results are the same. */
enum { CPRIM_FEW_TRANSFORM_ITEMS = 1024 };
hipError_t cprim_launch_transform_few(const cprim_transform_job *job, hipStream_t stream);

hipError_t cprim_launch_iota(uint64_t first, uint64_t step, const cprim_out *output,
                             hipStream_t stream);

/* With no indices, it packs the input. */
typedef struct cprim_gather_job {
    cprim_view input, indices;
    cprim_out output; /* as long as the indices, or else the input */
} cprim_gather_job;
hipError_t cprim_launch_gather(const cprim_gather_job *job, hipStream_t stream);

typedef struct cprim_scatter_job {
    cprim_view values, indices;
    bool serves_all;      /* there is one value, and more indices */
    cprim_arithmetic how; /* unless it assigns */
    cprim_out output;
    bool has_all_atomics; /* across the bus, a minimum or maximum may be dropped */

    /* If set: a zero bit for each of `claim_count` items of the output, from `first_claim` on. Only
     * those are written, each by whoever sets its bit. */
    uint32_t *claims;
    uint64_t first_claim, claim_count;
} cprim_scatter_job;
hipError_t cprim_launch_assign(const cprim_scatter_job *job, hipStream_t stream);
hipError_t cprim_launch_accumulate(const cprim_scatter_job *job, hipStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
