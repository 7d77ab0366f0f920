/* Block shuffles inside a kernel, by cprim or by a peer. */
#ifndef CPRIM_BENCH_SHUFFLE_H
#define CPRIM_BENCH_SHUFFLE_H

#include "bench.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { BENCH_SHUFFLE_THREADS = 256, BENCH_UP_ITEMS = 4 };

typedef enum bench_shuffle_kind { BENCH_OFFSET, BENCH_ROTATE, BENCH_UP } bench_shuffle_kind;

/* Each thread loads its items, shuffles them in place `rounds` times, and stores them. */
typedef struct bench_shuffle {
    bench_shuffle_kind kind;
    const int32_t *input;
    int32_t *output;
    unsigned blocks, rounds;
    int distance;
    bool any_shape; /* hides the block's shape from cprim's compiler; a peer always knows it */
} bench_shuffle;

hipError_t bench_launch_shuffle(const bench_shuffle *job);
/* NULL if this build has no peer. */
const char *bench_shuffle_peer_name(void);
hipError_t bench_launch_peer_shuffle(const bench_shuffle *job);

#ifdef __cplusplus
}
#endif

#endif
