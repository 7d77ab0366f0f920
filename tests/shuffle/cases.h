/* The blocks and distances that both kinds of shuffle are tested with. */
#ifndef CPRIM_TESTS_SHUFFLE_CASES_H
#define CPRIM_TESTS_SHUFFLE_CASES_H

#include "copy/arena.h"

static const unsigned block_shapes[][3] = {{32, 1, 1}, {64, 1, 1},  {128, 1, 1},  {129, 1, 1},
                                           {81, 2, 1}, {192, 1, 1}, {255, 1, 1},  {256, 1, 1},
                                           {1, 1, 1},  {37, 1, 1},  {1024, 1, 1}, {5, 3, 3}};

static inline unsigned threads_of(const unsigned shape[3]) {
    return shape[0] * shape[1] * shape[2];
}

static inline unsigned test_blocks(void) {
    return (unsigned)test_by_effort(2, 11, 11);
}

enum { DISTANCES = 21 + 8 };
/* -10 to 10, and then to the block's edge and beyond it. */
static inline int32_t distance_number(size_t i, unsigned threads) {
    const int32_t edge = (int32_t)threads;
    const int32_t far[] = {edge - 1, 1 - edge,      edge,      -edge,
                           edge + 3, -2 * edge - 1, INT32_MAX, INT32_MIN};
    return i < 21 ? (int32_t)i - 10 : far[i - 21];
}

/* Where item i of a tile comes from, or -1 if it stays as it was. */
static inline int64_t source_of(size_t i, int64_t distance, size_t tile, bool wraps) {
    const int64_t length = (int64_t)tile;
    const int64_t source = (int64_t)i + distance;
    if (source >= 0 && source < length) {
        return source;
    }
    return wraps ? (source % length + length) % length : -1;
}

#endif
