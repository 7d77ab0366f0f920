/* Inputs that take several launches, or many segments for each wave. */
#include "question.h"

#ifdef CPRIM_HIP_ON_HOST
#include <cprim_host.h>
#endif

static void paint(const test_buffer *input, size_t from, size_t count, int byte) {
    ASSERT_HIP(hipMemsetAsync((char *)input->data + from, byte, count, test_stream()));
}

static size_t answer(locate_call call, size_t run, cprim_view input, cprim_compare compare) {
    cprim_options options = CPRIM_OPTIONS_INIT;
    options.compare = compare;
    size_t at = 0;
    ASSERT_OK(ask(call, run, test_queue(), input, CPRIM_VIEW("a", 1), CPRIM_OUT(&at, 1), &options));
    return at;
}

/* What the first launch of a long run covers, unless twice the run is more. */
static size_t first_launch_bytes(void) {
    return (size_t)test_device_info().compute_units * 1024 * 256;
}

Test(large, runs_across_launches) {
    const size_t launch = first_launch_bytes();
    const size_t n = 20 * launch;
    uint64_t random = test_seeds().at[0];
    test_buffer input = test_buffer_new(n, 3);
    const cprim_view view = CPRIM_VIEW_AS(CPRIM_U8, input.data, n);
    for (size_t round = 0; round < test_by_effort(4, 12, 60); round++) {
        const size_t limits[] = {100, 5000, launch, 4 * launch};
        const size_t run = 2 + test_random_below(&random, limits[round % COUNT_OF(limits)]);
        const size_t ends[] = {launch - 3, 2 * run, test_random_below(&random, 12 * launch)};
        const size_t place = ends[round % COUNT_OF(ends)] -
                             test_random_below(&random, run) % (ends[round % COUNT_OF(ends)] + 1);
        test_describe("n %zu, run %zu at %zu, CPRIM_TEST_SEED=%zu", n, run, place,
                      (size_t)test_seeds().at[0]);
        paint(&input, 0, n, '.');
        if (place > run) {
            paint(&input, place - run, run - 1, 'a');
        }
        paint(&input, place, run, 'a');
        paint(&input, n - run - 1, run + 1, 'a');
        ASSERT_EQUAL(answer(SEARCH_N, run, view, CPRIM_EQ), place);
        ASSERT_EQUAL(answer(SEARCH_N, run + 1, view, CPRIM_EQ), n - run - 1);
    }
    paint(&input, 0, n, 'a');
    ASSERT_EQUAL(answer(SEARCH_N, n, view, CPRIM_EQ), 0);
    paint(&input, 0, 1, '.');
    ASSERT_EQUAL(answer(SEARCH_N, n, view, CPRIM_EQ), n);
    ASSERT_EQUAL(answer(SEARCH_N, n - 1, view, CPRIM_EQ), 1);
    test_buffer_free(&input);
}

Test(large, past_2_to_the_32) {
    if (test_effort() < 3) {
        cr_skip_test("needs 4 GiB, and runs at effort 3");
    }
    const size_t place = ((size_t)1 << 32) + 5;
    const size_t n = place + 100000;
    test_buffer input = test_buffer_new(n, 0);
    paint(&input, 0, n, '.');
    paint(&input, place, 50000, 'a');
    cprim_view view = CPRIM_VIEW_AS(CPRIM_U8, input.data, n);
    ASSERT_EQUAL(answer(SEARCH_N, 3, view, CPRIM_EQ), place);
    ASSERT_EQUAL(answer(SEARCH_N, 50000, view, CPRIM_EQ), place);
    ASSERT_EQUAL(answer(SEARCH_N, place, view, CPRIM_NE), 0);
    ASSERT_EQUAL(answer(SEARCH_N, place + 1, view, CPRIM_NE), n);
    ASSERT_EQUAL(answer(FIND_FIRST_OF, 0, view, CPRIM_EQ), place);
    ASSERT_EQUAL(answer(ADJACENT_FIND, 0, view, CPRIM_LT), place - 1);

    paint(&input, place, 50000, '.');
    paint(&input, 0, 10, 'a');
    view.data = (char *)input.data + n - 1;
    view.stride = -1;
    ASSERT_EQUAL(answer(SEARCH_N, 10, view, CPRIM_EQ), n - 10);
    uint32_t narrow = 0;
    ASSERT_REFUSED(cprim_adjacent_find(test_queue(), view, CPRIM_OUT(&narrow, 1), NULL),
                   CPRIM_ERROR_INVALID_VALUE, "cannot hold");
    test_buffer_free(&input);
}

#ifdef CPRIM_HIP_ON_HOST
static double share_read(locate_call call, size_t run, const test_buffer *input, size_t expected) {
    const uint64_t before = cprim_host_count().loads;
    const cprim_view view = CPRIM_VIEW_AS(CPRIM_U8, input->data, input->bytes);
    ASSERT_EQUAL(answer(call, run, view, call == ADJACENT_FIND ? CPRIM_LT : CPRIM_EQ), expected);
    cr_assert_gt(cprim_host_count().loads, before);
    return (double)(cprim_host_count().loads - before) * 16 / (double)input->bytes;
}

Test(large, work_does_not_grow_with_the_run) {
    test_buffer input = test_buffer_new((size_t)2 << 20, 0);
    const size_t runs[] = {300, 2000, 100000, 1 << 20};
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        paint(&input, 0, input.bytes, 'a');
        for (size_t at = runs[i] - 1; at < input.bytes; at += runs[i]) {
            paint(&input, at, 1, '.');
        }
        cr_assert_lt(share_read(SEARCH_N, runs[i], &input, input.bytes), 1.1);
    }
    test_buffer_free(&input);
}

/* `host` may run a whole wave before the one with the first match, so every wave gets a match. */
Test(large, a_match_stops_the_sweep) {
    const size_t launch = first_launch_bytes();
    test_buffer input = test_buffer_new(20 * launch, 0);
    paint(&input, 0, input.bytes, '.');
    paint(&input, 1000, launch, 'a');
    cr_assert_lt(share_read(SEARCH_N, launch / 2, &input, 1000), 0.2);
    cr_assert_lt(share_read(SEARCH_N, 10, &input, 1000), 0.2);
    cr_assert_lt(share_read(FIND_FIRST_OF, 0, &input, 1000), 0.2);
    test_buffer_free(&input);
}
#endif
