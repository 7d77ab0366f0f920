/* Worked examples, and the ways in which a call can be run. */
#include "problem.h"

#include <math.h>
#include <stdlib.h>

/* Repeats the values until each kernel has taken them. */
static void check_ranges(cprim_view sorted, cprim_view values, uint32_t flags,
                         const size_t (*ranges)[2]) {
    const size_t bytes = cprim_type_size(values.type);
    const size_t counts[] = {values.count, few_values() + 1, many_values()};
    cprim_options options = CPRIM_OPTIONS_INIT;
    options.flags = flags;
    for (size_t c = 0; c < COUNT_OF(counts); c++) {
        const size_t count = counts[c];
        char *const repeated = test_malloc(count * bytes);
        size_t *const lower = test_malloc(count * sizeof *lower);
        int32_t *const upper = test_malloc(count * sizeof *upper);
        for (size_t i = 0; i < count; i++) {
            memcpy(repeated + i * bytes, (const char *)values.data + i % values.count * bytes,
                   bytes);
        }
        test_describe("%zu values", count);
        ASSERT_OK(cprim_equal_range(test_queue(), sorted,
                                    CPRIM_VIEW_AS(values.type, repeated, count),
                                    CPRIM_OUT(lower, count), CPRIM_OUT(upper, count), &options));
        for (size_t i = 0; i < count; i++) {
            ASSERT_EQUAL(lower[i], ranges[i % values.count][0]);
            ASSERT_EQUAL(upper[i], ranges[i % values.count][1]);
        }
        free(repeated);
        free(lower);
        free(upper);
    }
}

Test(cases, the_manuals_example) {
    const int sorted[] = {10, 20, 20, 30};
    const int values[] = {5, 20, 25, 40};
    check_ranges(CPRIM_VIEW(sorted, 4), CPRIM_VIEW(values, 4), CPRIM_SYNCHRONOUS,
                 (const size_t[][2]){{0, 0}, {1, 3}, {3, 3}, {4, 4}});
    uint8_t found[] = {9, 9, 9, 9, 9};
    ASSERT_OK(cprim_binary_search(test_queue(), CPRIM_VIEW(sorted, 4), CPRIM_VIEW(values, 4),
                                  CPRIM_OUT(found, 5), NULL));
    cr_assert_arr_eq(found, ((uint8_t[]){0, 1, 0, 0, 9}), sizeof found);
}

Test(cases, nan_in_sorted_input) {
    const float sorted[] = {-1, -0.0F, 0, 2, INFINITY, NAN, NAN};
    const float values[] = {INFINITY, -NAN, -0.0F};
    check_ranges(CPRIM_VIEW(sorted, 7), CPRIM_VIEW(values, 3), 0,
                 (const size_t[][2]){{4, 5}, {5, 7}, {1, 3}});
    cprim_view reversed = CPRIM_VIEW(&sorted[6], 7);
    reversed.stride = -reversed.stride;
    check_ranges(reversed, CPRIM_VIEW(values, 3), CPRIM_DESCENDING,
                 (const size_t[][2]){{2, 3}, {0, 2}, {4, 6}});
}

Test(cases, the_largest_key_is_not_padding) {
    const uint64_t sorted[] = {0, 0, 1, UINT64_MAX - 1, UINT64_MAX, UINT64_MAX};
    const uint64_t values[] = {0, UINT64_MAX - 1, UINT64_MAX};
    check_ranges(CPRIM_VIEW(sorted, 6), CPRIM_VIEW(values, 3), 0,
                 (const size_t[][2]){{0, 2}, {3, 4}, {4, 6}});
    check_ranges(CPRIM_VIEW(sorted, 4), CPRIM_VIEW(values, 3), 0,
                 (const size_t[][2]){{0, 2}, {3, 4}, {4, 4}});
}

Test(cases, empty_with_any_pointer) {
    const double value = 1;
    const cprim_view none = CPRIM_VIEW_AS(CPRIM_F64, (const void *)3, 0);
    check_ranges(none, CPRIM_VIEW(&value, 1), 0, (const size_t[][2]){{0, 0}});
    ASSERT_OK(cprim_lower_bound(test_queue(), CPRIM_VIEW(&value, 1), none,
                                CPRIM_OUT_AS(CPRIM_U32, NULL, 0), NULL));
    size_t bytes = 0;
    cprim_options options = CPRIM_OPTIONS_INIT;
    options.scratch_needed = &bytes;
    ASSERT_OK(
        cprim_binary_search(test_queue(), none, none, CPRIM_OUT_AS(CPRIM_U8, NULL, 0), &options));
    cr_assert_gt(bytes, 0);
}

Test(cases, dirty_unaligned_scratch) {
    palette colors = palette_new(CPRIM_F32, 5000, 1);
    problem task = problem_new(&colors, (recipe){.n = 11001, .values = many_values() + 45000});
    test_buffer positions = test_buffer_new(task.recipe.values * sizeof(uint32_t), 0);
    const cprim_out out = CPRIM_OUT_AS(CPRIM_U32, positions.data, task.recipe.values);
    cprim_options *const options = &task.options;
    options->scratch_needed = &options->scratch_bytes;
    ASSERT_OK(cprim_lower_bound(test_queue(), task.sorted.view, task.values.view, out, options));
    cr_assert_gt(options->scratch_bytes, task.recipe.n * sizeof(float));

    test_buffer scratch = test_buffer_new(options->scratch_bytes, 1);
    options->scratch_needed = NULL;
    options->scratch = scratch.data;
    ASSERT_OK(cprim_lower_bound(test_queue(), task.sorted.view, task.values.view, out, options));
    problem_check_lower(&task, &positions);
    options->scratch_bytes--;
    ASSERT_REFUSED(
        cprim_lower_bound(test_queue(), task.sorted.view, task.values.view, out, options),
        CPRIM_ERROR_INVALID_VALUE, "scratch_bytes");
    test_buffer_free(&scratch);
    test_buffer_free(&positions);
    problem_free(&task);
    palette_free(&colors);
}

/* Each replay sees the items of its own time, so no tree or result is stale. */
static void check_replays(size_t values, bool with_index) {
    palette colors = palette_new(CPRIM_I32, 5000, 2);
    recipe how = {.n = 11001, .values = values};
    problem captured = problem_new(&colors, how);
    test_buffer positions = test_buffer_new(values * sizeof(uint32_t), 0);
    cprim_index *index = NULL;
    test_capture_begin(test_stream());
    if (with_index) {
        ASSERT_OK(cprim_index_create(test_queue(), captured.sorted.view, &index, NULL));
        captured.options.index = index;
    }
    ASSERT_OK(cprim_lower_bound(test_queue(), captured.sorted.view, captured.values.view,
                                CPRIM_OUT_AS(CPRIM_U32, positions.data, values),
                                &captured.options));
    hipGraphExec_t graph = test_capture_end(test_stream());
    for (how.seed = 1; how.seed <= SPREAD_COUNT; how.seed++) {
        how.spread = (spread)(how.seed - 1);
        problem fresh = problem_new(&colors, how);
        test_buffer_write(&captured.sorted.items, fresh.sorted_items);
        test_buffer_write(&captured.values.items, fresh.value_items);
        test_replay(graph, test_stream());
        problem_check_lower(&fresh, &positions);
        problem_free(&fresh);
    }
    ASSERT_HIP(hipGraphExecDestroy(graph));
    ASSERT_OK(cprim_index_destroy(index));
    test_buffer_free(&positions);
    problem_free(&captured);
    palette_free(&colors);
}

Test(cases, graphs) {
    check_replays(3, false);
    check_replays(few_values() + 1, false);
    check_replays(many_values(), false);
    check_replays(few_values() + 1, true);
}
