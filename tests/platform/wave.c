/* Wave functions and barriers mean the same on every platform. */
#include "support/support.h"
#include "wave_kernels.h"

enum { BLOCKS = 3, THREADS = 192 };

static void run(wave_kernel which, uint32_t results[BLOCKS][THREADS]) {
    test_buffer out = test_buffer_new(sizeof(uint32_t[BLOCKS][THREADS]), 0);
    ASSERT_HIP(launch_wave_kernel(which, BLOCKS, THREADS, 0, out.data));
    test_buffer_read(&out, results);
    test_buffer_free(&out);
}

Test(wave, shuffle_ballot_and_barrier) {
    const cprim_device_info info = test_device_info();
    uint32_t neighbours[BLOCKS][THREADS];
    uint32_t votes[BLOCKS][THREADS];
    uint32_t reversed[BLOCKS][THREADS];
    run(KERNEL_NEIGHBOUR, neighbours);
    run(KERNEL_COUNT_VOTES, votes);
    run(KERNEL_REVERSE, reversed);
    for (uint32_t block = 0; block < BLOCKS; block++) {
        for (uint32_t thread = 0; thread < THREADS; thread++) {
            const uint32_t first = thread - thread % info.wave_width;
            ASSERT_EQUAL(neighbours[block][thread], thread ^ 1);
            ASSERT_EQUAL(votes[block][thread], (first + info.wave_width + 2) / 3 - (first + 2) / 3);
            ASSERT_EQUAL(reversed[block][thread], THREADS - 1 - thread);
        }
    }
}
