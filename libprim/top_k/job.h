/* Top-k on a tree of minima, in which a node is the first in order of its 32 children, and the keys
 * are the leaves.
 *
 * The first k keys all lie under the first k nodes of any level, where of equal nodes the earlier
 * comes first: any other key has k nodes, and so k keys, before it. One read builds the tree, and
 * the way down looks at 32 k nodes on each level, whatever the keys. */
#ifndef CPRIM_TOP_K_JOB_H
#define CPRIM_TOP_K_JOB_H

#include "runtime/call.h"
#include "sort/key_order.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    CPRIM_FAN_OUT_BITS = 5,
    CPRIM_FAN_OUT = 1 << CPRIM_FAN_OUT_BITS,
    /* Up to here, a block keeps its lists of nodes in shared memory. */
    CPRIM_MOST_SMALL_K = 2046,
    CPRIM_DESCENT_BLOCKS = 2, /* on a compute unit */
    CPRIM_ARGMIN_BLOCKS = 6
};

/* A level with more nodes than this is worth looking at from the one above. */
#define CPRIM_MOST_TOP_NODES(k) (40 * (k) + 2048)
/* The levels above the keys lie end to end, each aligned for the widest loads. */
#define CPRIM_LEVEL_BYTES(nodes, item_bytes) (((nodes) * (item_bytes) + 15) / 16 * 16)

typedef struct cprim_top_k_job {
    cprim_rows rows;
    bool has_rows, is_descending;
    cprim_key_order order;
    uint64_t k;
    cprim_out items, positions;

    unsigned char *tree;
    uint32_t height;
    uint64_t *lists; /* for a large k: two for each block, of k + 2 entries */
} cprim_top_k_job;

/* Writes a parent for each whole 32 of the children, and `parent_count` if it is not NULL. The
 * actual count is the keys', and the children are on that level. */
typedef struct cprim_minima_job {
    cprim_view children;
    uint32_t level;
    cprim_key_order order;
    void *parents;
    uint64_t *parent_count;
} cprim_minima_job;
hipError_t cprim_launch_minima(const cprim_minima_job *job, hipStream_t stream);

/* A block for each row. It leaves out rows of scalars that are short. */
hipError_t cprim_launch_descent(const cprim_top_k_job *job, uint32_t blocks, hipStream_t stream);

/* For k = 1 and one row of scalars. `job->lists` has two words for each block. */
hipError_t cprim_launch_argmin(const cprim_top_k_job *job, uint32_t blocks,
                               uint32_t *finished_blocks, hipStream_t stream);

/* ---- One row and a large k, for which one block is too few */

/* Keys with their positions. */
typedef struct cprim_candidates {
    cprim_out keys, positions;
    uint64_t *count;
} cprim_candidates;

/* Lists the children of `parents`, and then the keys that have no parent. */
hipError_t cprim_launch_children(const cprim_top_k_job *job, const cprim_view *parents,
                                 const cprim_candidates *children, hipStream_t stream);
/* Writes the job's outputs from sorted candidates. */
hipError_t cprim_launch_first_k(const cprim_top_k_job *job, const cprim_candidates *sorted,
                                hipStream_t stream);

size_t cprim_top_k_by_sort_bytes(const cprim_call *call, const cprim_top_k_job *job);
cprim_status cprim_enqueue_top_k_by_sort(const cprim_call *call, const cprim_top_k_job *job);

#ifdef __cplusplus
}
#endif

#endif
