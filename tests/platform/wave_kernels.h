/* Small kernels that show what a platform does, some of them wrong on purpose. Each thread writes
 * one word of `out`. */
#ifndef CPRIM_TESTS_WAVE_KERNELS_H
#define CPRIM_TESTS_WAVE_KERNELS_H

#include <hip/hip_runtime_api.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum wave_kernel {
    KERNEL_NEIGHBOUR,     /* the number of the thread in lane ^ 1 */
    KERNEL_COUNT_VOTES,   /* how many lanes of the wave have a thread number divisible by 3 */
    KERNEL_REVERSE,       /* the block's thread numbers, reversed through shared memory */
    KERNEL_ARRIVAL_ORDER, /* how many threads ran before this one; out[threads] starts at 0 */
    KERNEL_READ_FRESH_SHARED,
    KERNEL_PARTIAL_BARRIER,
    KERNEL_TWO_BARRIERS,
    KERNEL_PARTIAL_BALLOT,
    KERNEL_MISALIGNED_LOAD,
    KERNEL_ATOMIC_MAX
} wave_kernel;

hipError_t launch_wave_kernel(wave_kernel which, unsigned blocks, unsigned threads,
                              size_t shared_bytes, uint32_t *out);

#ifdef __cplusplus
}
#endif

#endif
