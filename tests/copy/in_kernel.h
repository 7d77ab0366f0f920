/* Kernels that call the memcpy and memset of <cprim/device.hpp>, on the null stream. */
#ifndef CPRIM_TESTS_COPY_IN_KERNEL_H
#define CPRIM_TESTS_COPY_IN_KERNEL_H

#include <hip/hip_runtime_api.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { SET_BYTE = 0xbe, LONGEST_IN_SHARED = 130, MOST_THREADS_WITH_SHARED = 128 };

typedef struct copy_job {
    unsigned char *to;
    const unsigned char *from; /* NULL sets SET_BYTE */
    size_t bytes;
} copy_job;

typedef enum copy_group { BY_THREAD, BY_WAVE, BY_BLOCK } copy_group;
/* Which side stands in shared memory for the call, at the same alignment. */
typedef enum copy_route { IN_GLOBAL, TO_SHARED, FROM_SHARED } copy_route;

/* Each job goes to one group. `*spoiled` counts bytes of shared memory that changed wrongly. */
hipError_t launch_copy_jobs(const copy_job *jobs, size_t count, copy_group group, copy_route route,
                            const unsigned shape[3], unsigned *spoiled);

#define FIXED_SIZES 1, 2, 3, 8, 9, 10, 11, 12, 16, 17, 64, 128
/* Thread t does `each` moved on by t times its size, which is a constant: one of FIXED_SIZES. */
hipError_t launch_fixed_copies(copy_job each, unsigned blocks, unsigned threads);

enum { OWN_SLOT_BYTES = 400 };
/* Each thread writes and at once reads back two slots of its own, at sizes and alignments of its
 * own, and counts the bytes that are wrong. One lane in `skip` sits out, unless that is 0. */
hipError_t launch_own_copies(unsigned char *slots, unsigned threads, unsigned skip,
                             unsigned *wrong);

/* Stores 1, 2 and 3 in turn as a float at `from`, and copies each to `to`, then one float on. */
hipError_t launch_typed_copies(float *to, float *from, const void *from_again);

#ifdef __cplusplus
}
#endif

#endif
