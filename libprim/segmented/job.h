/* Reduce and scan of segments: rows, or runs of equal keys.
 *
 * The work is cut into equal parts, and a segment may span many. A part's tail is what it has of
 * the segment that goes on into the next. A first kernel folds the tails, so that the second can
 * take each part by itself. */
#ifndef CPRIM_SEGMENTED_JOB_H
#define CPRIM_SEGMENTED_JOB_H

#include "device/row_work.h"
#include "select/marks.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The carry since the last head, and whether there was one. */
typedef struct cprim_segment_carry {
    uint64_t value;
    uint64_t has_head;
} cprim_segment_carry;

typedef struct cprim_segment_job {
    cprim_arithmetic how;
    cprim_out output; /* for each item in a scan, and else for each segment */
    bool is_scan, is_exclusive;
    cprim_scan_tile tile;
    uint32_t most_parts;
    cprim_segment_carry *tails; /* of each part but the last */
} cprim_segment_job;

/* ---- Runs. Their heads are marked, in parts of whole tiles. */

/* A tile shares the block's memory with the list of its heads. */
enum { CPRIM_RUN_TILE_BYTES = 32 * 1024, CPRIM_RUN_TILE_ITEMS = 28 * CPRIM_TILE_THREADS };

typedef struct cprim_run_job {
    cprim_segment_job segments;
    cprim_view values;
    cprim_marks heads;
    /* Packed keys of 4 or 8 bytes are compacted beside the results. Otherwise `unique` has no
     * items. */
    cprim_view keys;
    cprim_out unique;
    uint64_t least_items; /* fewer are left to cprim_launch_few_runs */
} cprim_run_job;

hipError_t cprim_launch_run_tails(const cprim_run_job *job, hipStream_t stream);
hipError_t cprim_launch_runs(const cprim_run_job *job, hipStream_t stream);

/* Up to this many scalar keys take one kernel, with no marks. It does nothing if there are more. */
enum { CPRIM_FEW_RUN_ITEMS = 1 << 17, CPRIM_FEW_RUN_TILE_ITEMS = 4 * CPRIM_TILE_THREADS };

typedef struct cprim_few_run_job {
    cprim_segment_job segments; /* each part is a tile */
    cprim_out unique;
    void *look_back; /* zeros, for a pair from each tile */
} cprim_few_run_job;

hipError_t cprim_launch_few_runs(const cprim_mark_job *mark, const cprim_few_run_job *job,
                                 hipStream_t stream);

/* ---- Rows */

enum {
    CPRIM_ROW_COST = 4,
    /* A tile shares the block's memory with two bits for each of its items. */
    CPRIM_ROW_TILE_ITEMS = 108 * CPRIM_TILE_THREADS,
    /* Up to this many items and rows' costs, even one block is done about as soon as three kernels.
     * So the work is not added up, and the blocks take equally many rows. */
    CPRIM_FEW_ROW_UNITS = 1 << 17,
    CPRIM_FEW_ROW_PARTS = 128,
    /* But rows may overlap, so one block must not be able to get more items than this. */
    CPRIM_FEW_ROW_PART_ITEMS = 1 << 20
};
#define CPRIM_ARE_FEW_ROWS(rows, items)                                                            \
    ((rows) <= CPRIM_FEW_ROW_UNITS && (items) + CPRIM_ROW_COST * (rows) <= CPRIM_FEW_ROW_UNITS &&  \
     ((rows) / CPRIM_FEW_ROW_PARTS + 1) * (items) <= CPRIM_FEW_ROW_PART_ITEMS)

typedef struct cprim_row_position {
    uint64_t row, offset;
} cprim_row_position;

typedef struct cprim_row_job {
    cprim_segment_job segments;
    cprim_row_work work;
    cprim_row_position *ends; /* of each part */
} cprim_row_job;

hipError_t cprim_launch_row_tails(const cprim_row_job *job, hipStream_t stream);
hipError_t cprim_launch_row_segments(const cprim_row_job *job, hipStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
