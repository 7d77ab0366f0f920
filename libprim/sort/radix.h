/* A radix sort from the most significant digit down. Rows are its first buckets.
 *
 * A level counts a digit in every bucket that is too large for one block, and partitions the bucket
 * by it. Each part is a bucket of the next level, or with its small neighbours a range, which one
 * block finishes at the end. A bucket only ever touches its own places, on any side, so buckets
 * need not keep step. The lists stay on the device, and a level with no buckets returns at once.
 *
 * Each level settles at least a byte of the keys, which bounds the time on any input. A few ranges'
 * worth of keys need no levels: blocks sort them as they come, and one more kernel merges those. */
#ifndef CPRIM_SORT_RADIX_H
#define CPRIM_SORT_RADIX_H

#include "sort/short_rows.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    CPRIM_DIGIT_BITS = 8,
    CPRIM_DIGITS = 1 << CPRIM_DIGIT_BITS,
    CPRIM_MOST_LEVELS = 9,

    CPRIM_COUNT_BLOCKS = 4, /* on a compute unit */

    CPRIM_PARTITION_THREADS = 512,
    CPRIM_PARTITION_BLOCKS = 2,

    CPRIM_FINISH_THREADS = 256,
    CPRIM_FINISH_THREAD_KEYS = 24,

    /* A thread has a whole number of batches. */
    CPRIM_SORT_BATCH = 4
};

/* As many as registers allow. */
#define CPRIM_PARTITION_THREAD_KEYS(bytes, has_values)                                             \
    ((bytes) == 8 ? 16U : (has_values) ? 28U : 32U)
/* The blocks of the finish that share a compute unit. */
#define CPRIM_FINISH_BLOCKS(bytes) ((bytes) == 8 ? 3U : 4U)
/* Shared memory beside the items: a counter for each wave and digit, and a little more. */
#define CPRIM_RANKING_BYTES(threads) ((threads) / 32U * CPRIM_DIGITS * 4U + 1024U)

/* Keys, or values. A bucket starts on side 0, and then goes back and forth between 1 and 2. */
typedef struct cprim_sort_array {
    const unsigned char *input;
    unsigned char *first, *second;
    unsigned char *output; /* one of those two, or NULL */
    uint32_t bytes;        /* of an item; 0 if there are none */
    uint32_t unit;         /* the bytes that move at once */
} cprim_sort_array;

typedef struct cprim_bucket {
    uint64_t begin, count;
    uint32_t first_tile;
    uint32_t shift; /* of its digit; the bits above that are the same in all its keys */
    uint32_t side;

    /* Found by the count. */
    uint32_t is_unsorted;
    unsigned long long differing_bits;

    uint32_t moves; /* decided by the plan */
} cprim_bucket;

typedef struct cprim_range {
    uint64_t begin;
    uint64_t row_begin; /* on side 0 */
    uint32_t count;
    uint16_t side, is_sorted;
} cprim_range;

typedef struct cprim_level {
    unsigned long long buckets; /* the counter of a WorkList, whose units are tiles */
    uint32_t next_tile;
    uint32_t has_moves;
} cprim_level;

typedef struct cprim_radix_state {
    cprim_level levels[CPRIM_MOST_LEVELS];
    unsigned long long admitted_keys;
    uint32_t ranges;
} cprim_radix_state;

typedef struct cprim_radix_job {
    cprim_rows rows;             /* its items are the keys' input */
    const uint64_t *value_count; /* the values' actual count, if they have one */
    bool has_rows;
    cprim_key_order order;
    cprim_sort_array keys, values; /* values with no input are the keys' positions in their rows */
    uint64_t limit;

    uint32_t levels;
    uint32_t tile_keys, range_keys; /* the most for a block that partitions, and that finishes */
    uint32_t item_bytes;            /* that shared memory needs for a key, or a value's unit */
    uint32_t tile_bytes;
    uint32_t most_tile_bytes, most_range_bytes; /* of any job on this device */
    bool launches_early;
    uint32_t parts; /* runs of tiles, one for each block that counts */

    /* With no state, the keys are cut into ranges as they come. */
    cprim_radix_state *state;
    cprim_bucket *even_buckets, *odd_buckets;
    cprim_range *ranges;
    uint32_t *tile_buckets;
    /* For each digit: the bucket's keys from the start of the tile's part through that tile, and
     * those in the earlier parts. */
    uint32_t *tile_counts;
    uint64_t *part_counts;
} cprim_radix_job;

/* It also sets `launches_early`. */
hipError_t cprim_launch_first_buckets(cprim_radix_job *job, hipStream_t stream);
hipError_t cprim_launch_digit_count(const cprim_radix_job *job, uint32_t level, hipStream_t stream);
hipError_t cprim_launch_bucket_plan(const cprim_radix_job *job, uint32_t level, uint32_t blocks,
                                    hipStream_t stream);
hipError_t cprim_launch_partition(const cprim_radix_job *job, uint32_t level, uint32_t blocks,
                                  hipStream_t stream);
hipError_t cprim_launch_finish(const cprim_radix_job *job, uint32_t blocks, hipStream_t stream);
/* Merges sorted ranges from the inputs to the outputs. */
hipError_t cprim_launch_range_merge(const cprim_radix_job *job, hipStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
