/* What the parts of the copy suite share. */
#ifndef CPRIM_BENCH_COPY_H
#define CPRIM_BENCH_COPY_H

#include "copy/layout.h"

#ifdef __cplusplus
extern "C" {
#endif

void bench_batches(void);
void bench_in_kernel_copies(void);

/* ---- Batches */

typedef struct bench_batch {
    void **to;
    const void **from;
    uint32_t *bytes;
    uint32_t count;
    void *peer_scratch;
    size_t peer_scratch_bytes;
} bench_batch;

/* NULL if this build has no peer. */
const char *bench_batch_peer_name(void);
/* With no scratch, only sets peer_scratch_bytes. */
hipError_t bench_launch_peer_batch(bench_batch *batch);

/* ---- In a kernel */

typedef enum bench_group { BENCH_THREAD, BENCH_WAVE, BENCH_BLOCK } bench_group;

/* Each of `groups` groups writes `bytes`, one after the other. */
typedef struct bench_in_kernel {
    unsigned char *to;
    const unsigned char *from; /* NULL sets `byte` */
    int byte;
    size_t bytes, groups;
    bench_group group;
    bool fixed;   /* for a thread: the size is a constant, 8 to 12, 64 or 256 */
    bool builtin; /* for a thread: the compiler's own memcpy or memset */
} bench_in_kernel;
hipError_t bench_launch_in_kernel(const bench_in_kernel *job);

#ifdef __cplusplus
}
#endif

#endif
