/* memcpy and memset of <cprim/device.hpp>. */
#include "in_kernel.h"
#include "copy/arena.h"

#include <stdlib.h>

/* Takes the ranges of one job, and does it on the model. */
static copy_job take_job(arena *memory, size_t bytes, size_t to_place, size_t from_place,
                         bool copies) {
    const range to = arena_take(memory, bytes, to_place);
    const range from = arena_take(memory, bytes, from_place);
    for (size_t i = 0; i < bytes; i++) {
        to.model[i] = copies ? from.model[i] : SET_BYTE;
    }
    return (copy_job){to.data, copies ? from.data : NULL, bytes};
}

Test(in_kernel, each_thread_writes_its_own_few_bytes) {
    const cprim_device_info info = test_device_info();
    const size_t sizes[] = {FIXED_SIZES};
    const unsigned grids[][2] = {{2, 2}, {3, 37}, {1, 1024}, {info.compute_units * 8, 256}};
    const size_t places[][2] = {{0, 0}, {1, 0}, {2, 7}};
    for (size_t grid = 0; grid < COUNT_OF(grids); grid++) {
        const size_t threads = (size_t)grids[grid][0] * grids[grid][1];
        for (size_t i = 0; i < COUNT_OF(sizes); i++) {
            const size_t bytes = threads * sizes[i];
            arena memory =
                arena_new(ARENA_DEVICE, 12 * (bytes + ARENA_OVERHEAD), test_seeds().at[0]);
            for (size_t k = 0; k < 2 * COUNT_OF(places); k++) {
                const size_t *const place = places[k / 2];
                arena_case(&memory, "%s of %zu by %zu threads, to + %zu, from + %zu",
                           k % 2 ? "copy" : "set", sizes[i], threads, place[0], place[1]);
                copy_job each = take_job(&memory, bytes, place[0], place[1], k % 2 != 0);
                each.bytes = sizes[i];
                ASSERT_HIP(launch_fixed_copies(each, grids[grid][0], grids[grid][1]));
            }
            arena_finish(&memory);
        }
    }
}

/* Copies each size at all 16 x 16 alignments, or at one in `thinning`, and sets it at all 16. */
static void check_sizes(const size_t *sizes, size_t size_count, size_t thinning, copy_group group,
                        copy_route route, const unsigned shape[3]) {
    const size_t cases = route == FROM_SHARED ? 256 : 256 + 16;
    size_t bytes = 0;
    for (size_t i = 0; i < size_count; i++) {
        bytes += (256 / thinning + 17) * 2 * (sizes[i] + ARENA_OVERHEAD);
    }
    arena memory = arena_new(ARENA_DEVICE, bytes, test_seeds().at[0]);
    copy_job *const jobs = test_malloc(size_count * cases * sizeof *jobs);
    size_t count = 0;
    for (size_t i = 0; i < size_count; i++) {
        for (size_t k = i % thinning; k < cases; k += k < 256 ? thinning : 1) {
            arena_case(&memory, "%s of %zu, to + %zu, from + %zu, route %d, %u x %u x %u threads",
                       k < 256 ? "copy" : "set", sizes[i], k % 16, k / 16 % 16, (int)route,
                       shape[0], shape[1], shape[2]);
            jobs[count++] = take_job(&memory, sizes[i], k % 16, k / 16, k < 256);
        }
    }
    unsigned spoiled = 0;
    test_buffer device_jobs = test_buffer_from(jobs, count * sizeof *jobs, 0);
    test_buffer counter = test_buffer_from(&spoiled, sizeof spoiled, 0);
    ASSERT_HIP(launch_copy_jobs(device_jobs.data, count, group, route, shape, counter.data));
    arena_finish(&memory);
    test_buffer_read(&counter, &spoiled);
    ASSERT_EQUAL(spoiled, 0);
    test_buffer_free(&counter);
    test_buffer_free(&device_jobs);
    free(jobs);
}

static void check_group(copy_group group) {
    size_t short_sizes[LONGEST_IN_SHARED + 1];
    for (size_t i = 0; i < COUNT_OF(short_sizes); i++) {
        short_sizes[i] = i;
    }
    /* 45 threads end in part of a wave, whatever its width. */
    const unsigned shapes[][3] = {{5, 3, 3}, {1, 1, 1}, {37, 1, 1}, {16, 16, 1}, {1024, 1, 1}};
    for (copy_route route = IN_GLOBAL; route <= FROM_SHARED; route++) {
        const size_t thinning = route == IN_GLOBAL ? 1 : test_by_effort(23, 3, 1);
        check_sizes(short_sizes, COUNT_OF(short_sizes), thinning, group, route, shapes[0]);
    }
    /* Around a round of loads by a wave, and by each of the blocks. */
    const size_t long_sizes[] = {511, 1024, 2047, 2048, 2099, 4097, 16384, 34567, 65537};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        check_sizes(long_sizes, COUNT_OF(long_sizes), test_by_effort(67, 23, 7), group, IN_GLOBAL,
                    shapes[i]);
    }
}

Test(in_kernel, by_a_thread_at_every_size_and_alignment) {
    check_group(BY_THREAD);
}

Test(in_kernel, by_a_wave_at_every_size_and_alignment) {
    check_group(BY_WAVE);
}

Test(in_kernel, by_a_block_at_every_size_and_alignment) {
    check_group(BY_BLOCK);
}

/* Lanes may help each other with long ranges, which must not show. */
Test(in_kernel, a_thread_sees_its_own_long_writes_at_once) {
    const unsigned cases[][2] = {{256, 0}, {256, 3}, {256, 100}, {45, 0}, {1, 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        unsigned wrong = 0;
        test_describe("%u threads, of which one in %u sits out", cases[i][0], cases[i][1]);
        test_buffer slots = test_buffer_new((size_t)cases[i][0] * 2 * OWN_SLOT_BYTES, 0);
        test_buffer counter = test_buffer_from(&wrong, sizeof wrong, 0);
        ASSERT_HIP(launch_own_copies(slots.data, cases[i][0], cases[i][1], counter.data));
        test_buffer_read(&counter, &wrong);
        ASSERT_EQUAL(wrong, 0);
        test_buffer_free(&counter);
        test_buffer_free(&slots);
    }
}

/* Type-based alias analysis must not move a copy's word loads past the user's float stores. */
Test(in_kernel, sees_stores_of_any_type) {
    float values[4];
    test_buffer buffer = test_buffer_new(sizeof values, 0);
    float *const floats = buffer.data;
    ASSERT_HIP(launch_typed_copies(floats, floats + 3, floats + 3));
    test_buffer_read(&buffer, values);
    for (size_t i = 0; i < 3; i++) {
        ASSERT_EQUAL(values[i], i + 1);
    }
    test_buffer_free(&buffer);
}
