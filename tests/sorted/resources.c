/* What only `host` can count: memory, and what is left after a failure. */
#include "problem.h"

#include <cprim_host.h>

Test(resources, an_index_takes_at_most_a_quarter) {
    const cprim_type types[] = {CPRIM_U8, CPRIM_F16, CPRIM_I32, CPRIM_F64,
                                CPRIM_TUPLE(CPRIM_U8, 3)};
    const test_list sizes = test_sizes(test_seeds().at[0]);
    test_queue();
    for (size_t t = 0; t < COUNT_OF(types); t++) {
        for (size_t i = 0; i < sizes.count; i++) {
            test_buffer items = test_buffer_new(sizes.at[i] * cprim_type_size(types[t]), 0);
            const uint64_t before = cprim_host_count().live_bytes;
            cprim_index *index = NULL;
            test_describe("type 0x%x, n %zu", types[t], (size_t)sizes.at[i]);
            ASSERT_OK(cprim_index_create(
                test_queue(), CPRIM_VIEW_AS(types[t], items.data, sizes.at[i]), &index, NULL));
            const uint64_t taken = cprim_host_count().live_bytes - before;
            ASSERT_EQUAL(taken <= items.bytes / 4, true);
            ASSERT_EQUAL(taken > items.bytes / 16 || items.bytes < 256, true);
            ASSERT_OK(cprim_index_destroy(index));
            ASSERT_EQUAL(cprim_host_count().live_bytes, before);
            test_buffer_free(&items);
        }
    }
}

Test(resources, a_failed_index_leaves_nothing) {
    test_buffer items = test_buffer_new(4000, 0);
    const cprim_view sorted = CPRIM_VIEW_AS(CPRIM_U32, items.data, 1000);
    cprim_queue *const queue = test_queue();
    cprim_index *first = NULL; /* after which the context has all that it keeps */
    ASSERT_OK(cprim_index_create(queue, sorted, &first, NULL));
    ASSERT_OK(cprim_index_destroy(first));
    const cprim_host_counters before = cprim_host_count();
    unsigned failures = 0;
    for (uint64_t nth = 1; nth < 30; nth++) {
        cprim_index *index = NULL;
        test_describe("call %d fails", (int)nth);
        cprim_host_fail_call(nth, hipErrorOutOfMemory);
        const cprim_status status = cprim_index_create(queue, sorted, &index, NULL);
        cprim_host_fail_call(0, hipSuccess);
        ASSERT_EQUAL(status, index != NULL ? CPRIM_SUCCESS : CPRIM_ERROR_OUT_OF_MEMORY);
        failures += index == NULL;
        ASSERT_OK(cprim_index_destroy(index));
        ASSERT_EQUAL(cprim_host_count().live_objects, before.live_objects);
    }
    cr_assert_geq(failures, 4);
    test_buffer_free(&items);
}

Test(resources, a_warm_search_allocates_nothing) {
    palette colors = palette_new(CPRIM_U32, 1000, 5);
    problem task = problem_new(&colors, (recipe){.n = 4096, .values = many_values()});
    test_buffer positions = test_buffer_new(task.recipe.values * sizeof(uint32_t), 0);
    const cprim_out out = CPRIM_OUT_AS(CPRIM_U32, positions.data, task.recipe.values);
    ASSERT_OK(cprim_upper_bound(test_queue(), task.sorted.view, task.values.view, out, NULL));
    const uint64_t before = cprim_host_count().allocations;
    ASSERT_OK(cprim_lower_bound(test_queue(), task.sorted.view, task.values.view, out, NULL));
    ASSERT_EQUAL(cprim_host_count().allocations, before);
    problem_check_lower(&task, &positions);
    test_buffer_free(&positions);
    problem_free(&task);
    palette_free(&colors);
}
