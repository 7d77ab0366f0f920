/* A kernel that makes many calls on one cprim::BlockShuffle, with no barrier between them. */
#ifndef CPRIM_TESTS_SHUFFLE_IN_KERNEL_H
#define CPRIM_TESTS_SHUFFLE_IN_KERNEL_H

#include <hip/hip_runtime_api.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum shuffle_kind { OFFSET, ROTATE, UP, DOWN } shuffle_kind;

typedef struct shuffle_step {
    shuffle_kind kind;
    bool in_place;
    bool with_leaving;
    const int32_t *distances; /* one for each thread of the grid */
    const void *input;
    void *output;
    void *leaving; /* an item for each thread of the grid */
} shuffle_step;

enum { MANY_ITEMS = 128, MOST_THREADS_WITH_MANY_ITEMS = 256, WIDE_ITEM_BYTES = 37 };

/* Items have 1, 2, 4, 8, 12 or WIDE_ITEM_BYTES bytes, and a thread has 1 or 2 of them. For up and
 * down it may have MANY_ITEMS, unless they are wide. */
hipError_t launch_shuffle_steps(const shuffle_step *steps, size_t count, size_t item_bytes,
                                unsigned items, unsigned blocks, const unsigned shape[3]);

#ifdef __cplusplus
}
#endif

#endif
