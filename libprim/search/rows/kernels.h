/* The kernels of cprim_search_rows, beside those for one key. */
#ifndef CPRIM_SEARCH_ROWS_KERNELS_H
#define CPRIM_SEARCH_ROWS_KERNELS_H

#include "search/common/matches.h"
#include "search/key/job.h"

#ifdef __cplusplus
extern "C" {
#endif

cprim_launcher cprim_launch_short_rows;

/* For rows with one key. If they cover too many items, sets state->rows_overlap and clears the
 * bitmap. */
hipError_t cprim_launch_measure_rows(const cprim_search_job *job,
                                     const cprim_scanned_bitmap *bitmap, hipStream_t stream);
hipError_t cprim_launch_row_answers(const cprim_search_job *job, const cprim_scanned_bitmap *bitmap,
                                    hipStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
