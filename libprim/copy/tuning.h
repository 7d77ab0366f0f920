/* The numbers that set the speed of copies and fills, and never their results. */
#ifndef CPRIM_COPY_TUNING_H
#define CPRIM_COPY_TUNING_H

enum {
    CPRIM_COPY_THREADS = 256,
    /* A wave's stores fill whole cache lines. */
    CPRIM_COPY_LINE_BYTES = 128,
    /* What one block writes. Memory serves a copy best at one chunk a thread, but a memset's
     * blocks would then end faster than they can be started. */
    CPRIM_COPY_TILE_BYTES = 4 << 10,
    CPRIM_SET_TILE_BYTES = 16 << 10,
    /* memmove goes through this much scratch, which is small enough to stay in the L2 cache. */
    CPRIM_MOVE_PART_BYTES = 16 << 20,

    /* Enough stores to pay for gathering a thread's 16 bytes of the pattern. */
    CPRIM_FILL_STORES = 16,
    /* A longer pattern is copied like a row. */
    CPRIM_FILL_LONGEST_PATTERN = 1024,

    /* Rows and buffers up to this long would leave a wave's lanes idle, and go by cells. */
    CPRIM_COPY_LONGEST_BY_CELLS = 512,
    /* What one wave copies of a longer row. */
    CPRIM_ROW_PART_BYTES = 4 << 10,

    /* About twice the threads that a compute unit holds, so that early finishers find more. */
    CPRIM_BATCH_THREADS_PER_UNIT = 4096,
    /* The most that one wave copies by itself, which bounds how long it can hold up the rest. */
    CPRIM_BATCH_WAVE_BYTES = 64 << 10,
    /* The same, when there are too few buffers to keep every wave busy. */
    CPRIM_BATCH_SPARSE_WAVE_BYTES = 4 << 10,
    /* Large buffers are shared out in granules, and no wave starts for less than a few. */
    CPRIM_BATCH_GRANULE_BYTES = 1 << 10,
    CPRIM_BATCH_LEAST_GRANULES = 4
};

#endif
