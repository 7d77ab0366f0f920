/* What cprim_search_rows hands its kernels. */
#ifndef CPRIM_SEARCH_ROWS_H
#define CPRIM_SEARCH_ROWS_H

#include "search/marks.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cprim_rows_job {
    cprim_rows input, keys;
    cprim_out positions;
    /* With a key for each row: */
    cprim_sums tiles;         /* of each row */
    unsigned long long *best; /* each row's answer so far */
} cprim_rows_job;

/* With one key: tells the sweep where it is, and afterwards finds each row's first mark. */
hipError_t cprim_launch_locate_key(const cprim_rows_job *rows, cprim_search_state *state,
                                   hipStream_t stream);
hipError_t cprim_launch_first_marks(const cprim_rows_job *rows, const cprim_ranked_marks *ranked,
                                    hipStream_t stream);

/* With a key for each row. `stage` has teams of one wave. */
hipError_t cprim_launch_row_tiles(const cprim_rows_job *rows, const cprim_sweep *sweep,
                                  const cprim_search_stage *stage, hipStream_t stream);
hipError_t cprim_launch_row_search(const cprim_rows_job *rows, const cprim_sweep *sweep,
                                   const cprim_search_stage *stage, hipStream_t stream);
hipError_t cprim_launch_row_answers(const cprim_rows_job *rows, hipStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
