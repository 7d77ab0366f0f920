/* Past 2^32 items, and past 2^32 values. */
#include "problem.h"

#include <stdlib.h>

Test(large, past_2_to_the_32) {
    if (test_effort() < 3) {
        cr_skip_test("needs 8 GiB, so only at full effort");
    }
    /* Item i is 0 before starts[1], then 1, and so on. */
    const size_t big = (size_t)1 << 32;
    const size_t starts[] = {0, 1000, big / 2 + 1, big - 1, big + 5, big + 5, big + 4096};
    const size_t kinds = COUNT_OF(starts) - 1;
    const size_t n = starts[kinds];
    test_buffer items = test_buffer_new(n, 0);
    for (size_t kind = 0; kind < kinds; kind++) {
        ASSERT_HIP(hipMemsetAsync((char *)items.data + starts[kind], (int)kind,
                                  starts[kind + 1] - starts[kind], test_stream()));
    }
    const cprim_view sorted = CPRIM_VIEW_AS(CPRIM_U8, items.data, n);
    cprim_index *index = NULL;
    ASSERT_OK(cprim_index_create(test_queue(), sorted, &index, NULL));

    const size_t counts[] = {kinds, few_values() + 1, many_values()};
    uint8_t *const values = test_malloc(counts[2]);
    size_t *const lower = test_malloc(counts[2] * sizeof *lower);
    size_t *const upper = test_malloc(counts[2] * sizeof *upper);
    for (size_t i = 0; i < counts[2]; i++) {
        values[i] = (uint8_t)(i % kinds);
    }
    for (size_t turn = 0; turn < 2 * COUNT_OF(counts); turn++) {
        const size_t count = counts[turn / 2];
        cprim_options options = CPRIM_OPTIONS_INIT;
        options.index = turn % 2 == 1 ? index : NULL;
        test_describe("%zu values, index %zu", count, turn % 2);
        ASSERT_OK(cprim_equal_range(test_queue(), sorted, CPRIM_VIEW(values, count),
                                    CPRIM_OUT(lower, count), CPRIM_OUT(upper, count), &options));
        for (size_t i = 0; i < count; i++) {
            ASSERT_EQUAL(lower[i], starts[values[i]]);
            ASSERT_EQUAL(upper[i], starts[values[i] + 1]);
        }
    }
    ASSERT_REFUSED(cprim_lower_bound(test_queue(), sorted, CPRIM_VIEW(values, 1),
                                     CPRIM_OUT_AS(CPRIM_U32, lower, 1), NULL),
                   CPRIM_ERROR_INVALID_VALUE, "cannot hold");

    /* The same items as values: one set is too small for a tree, and the other is not. */
    const uint8_t set[] = {1, 3, 9, 9, 9};
    test_buffer found = test_buffer_new(n, 0);
    for (size_t set_count = 2; set_count <= 5 && !test_on_host(); set_count += 3) {
        ASSERT_HIP(hipMemsetAsync(found.data, TEST_GARBAGE, n, test_stream()));
        ASSERT_OK(cprim_binary_search(test_queue(), CPRIM_VIEW(set, set_count), sorted,
                                      CPRIM_OUT_AS(CPRIM_U8, found.data, n), NULL));
        uint8_t tail[4096 + 2];
        ASSERT_OK(
            cprim_memcpy(test_queue(), tail, (char *)found.data + big - 2, sizeof tail, NULL));
        for (size_t i = 0; i < sizeof tail; i++) {
            ASSERT_EQUAL(tail[i], i >= 1 && i < 7);
        }
    }
    ASSERT_OK(cprim_index_destroy(index));
    test_buffer_free(&found);
    test_buffer_free(&items);
    free(values);
    free(lower);
    free(upper);
}
