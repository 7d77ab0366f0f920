/* One small call of each primitive, for tests of what holds for all. Each primitive's own tests
 * check its results. */
#ifndef CPRIM_TESTS_RUNTIME_PRIMITIVES_H
#define CPRIM_TESTS_RUNTIME_PRIMITIVES_H

#include "fixture.h"

enum { ITEMS = 600 };

/* All that a call reads and writes. */
typedef struct operands {
    uint32_t in[ITEMS]; /* ascending, in pairs */
    uint32_t out[ITEMS];
    uint32_t offsets[3]; /* of two rows of `in` */
} operands;
/* Also fills `out` with TEST_GARBAGE. */
void operands_reset(operands *data);

typedef struct primitive {
    const char *name;
    /* `count` is ITEMS or 0. */
    cprim_status (*call)(cprim_queue *queue, operands *data, size_t count,
                         const cprim_options *options);
    bool needs_device_memory; /* or pinned */
} primitive;
extern const primitive primitives[];
extern const size_t primitive_count;

/* Gives `data`, which is pinned, as a plain call on test_queue() leaves it, and resets it. */
operands primitive_result(const primitive *self, operands *data, size_t count);
#define ASSERT_SAME(a, b) ASSERT_EQUAL(memcmp(a, b, sizeof(operands)), 0)

#endif
