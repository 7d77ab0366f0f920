/* Compaction in two passes, with no wait between blocks. The first marks items in a bitmap, and
 * counts each part's marks. The second moves what is marked. The by-key calls use both. */
#ifndef CPRIM_SELECT_MARKS_H
#define CPRIM_SELECT_MARKS_H

#include "device/tiles.h"
#include "runtime/comparison.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Of the items before some position. */
typedef struct cprim_mark_sum {
    uint64_t marked;
    uint64_t past_last; /* one more than the last mark's position, or 0 */
} cprim_mark_sum;

typedef struct cprim_mark_totals {
    uint64_t items; /* the actual count */
    uint64_t marked;
} cprim_mark_totals;

/* What the first pass leaves in scratch. */
typedef struct cprim_marks {
    uint32_t granule; /* of the parts: a multiple of 32 */
    uint32_t most_parts;
    /* With no more parts than a block has threads, the second pass may add up their sums and write
     * the totals, which is sooner done. `before` then has each part's own sum. */
    bool is_unscanned;
    cprim_out total; /* the caller's; it may have no data */
    cprim_mark_totals *totals;
    cprim_mark_sum *before; /* each part, and the end */
    uint32_t *bitmap;
} cprim_marks;

typedef struct cprim_mark_job {
    bool marks_runs; /* the first key of each, with no value */
    cprim_view tested, value;
    cprim_view partner; /* as long as `tested`; only its actual count is read */
    cprim_comparison how;
    cprim_marks marks;
    uint32_t *finished_blocks;
} cprim_mark_job;

/* An output that is not wanted has a count of 0. */
typedef struct cprim_compact_job {
    cprim_view input;
    cprim_out output;
    cprim_out run_lengths; /* from each mark to the next, or to the end */
    bool keeps_unmarked;   /* behind the marked */
    cprim_marks marks;
} cprim_compact_job;

/* In place of both passes, for scalars of 4 or 8 bytes that are themselves tested. Of the marks, it
 * writes only how many there are. */
typedef struct cprim_one_pass {
    cprim_out output;
    uint64_t most_tiles; /* of CPRIM_TILE_BYTES */
    void *look_back;     /* zeros */
} cprim_one_pass;

hipError_t cprim_launch_one_pass(const cprim_mark_job *job, const cprim_one_pass *pass,
                                 uint32_t most_blocks, hipStream_t stream);
hipError_t cprim_launch_mark(const cprim_mark_job *job, hipStream_t stream);
hipError_t cprim_launch_compact(const cprim_compact_job *job, hipStream_t stream);

/* Both passes by one block, for up to so many scalars. */
enum { CPRIM_ONE_BLOCK_ITEMS = 8 * CPRIM_TILE_THREADS };
hipError_t cprim_launch_one_block(const cprim_mark_job *mark, const cprim_compact_job *job,
                                  hipStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
