#ifndef CPRIM_SORT_SHORT_ROWS_H
#define CPRIM_SORT_SHORT_ROWS_H

#include "runtime/call.h"
#include "sort/key_order.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { CPRIM_SHORT_ROW_KEYS = 512 };

/* Rows of scalars, up to CPRIM_SHORT_ROW_KEYS long. It leaves the others alone. */
typedef struct cprim_short_row_job {
    cprim_rows rows;
    cprim_key_order order;
    void *sorted;
    cprim_out positions; /* each key's position in its row, or what `carried` has there */
    const void *carried;
    uint64_t k;         /* unless 0, it writes as top-k does */
    uint32_t wave_rows; /* set by the launch */
} cprim_short_row_job;
hipError_t cprim_launch_short_sort(cprim_short_row_job job, bool is_stable,
                                   const cprim_device_traits *traits, hipStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
