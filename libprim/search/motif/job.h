/* What the motif kernels are given. It all travels by value, so nothing waits for the motif. */
#ifndef CPRIM_SEARCH_MOTIF_JOB_H
#define CPRIM_SEARCH_MOTIF_JOB_H

#include "search/common/matches.h"
#include "search/motif/tests.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    CPRIM_MOTIF_BLOCKS = 3,              /* for each compute unit, if its shared memory allows */
    CPRIM_MOTIF_SHARED_BYTES = 32 * 1024 /* the most that a block of either engine has */
};

typedef struct cprim_motif_job {
    cprim_sweep sweep;    /* a segment is two tiles, each less the lanes that only read ahead */
    cprim_comparison how; /* of plain bytes: the tables fold the case */
    cprim_motif_tests tests;
    cprim_inline_argument tables;
    const uint32_t *large_tables; /* in scratch, for those that do not fit in `tables` */
} cprim_motif_job;

typedef hipError_t cprim_motif_launcher(const cprim_motif_job *job, hipStream_t stream);
cprim_motif_launcher cprim_launch_shift_or, cprim_launch_counting;

/* Writes the mismatches at each listed position, and copies listing->total, which is U64, to
 * `total` if that has data. */
hipError_t cprim_launch_mismatches(const cprim_motif_job *job, const cprim_listing *listing,
                                   const cprim_out *mismatches, const cprim_out *total,
                                   hipStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
