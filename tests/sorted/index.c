/* An index's life: what it is refused with, and what it is ordered after. */
#include "problem.h"

Test(index, bad_arguments) {
    const int items[4] = {0};
    cprim_index *index = NULL;
    ASSERT_REFUSED(cprim_index_create(test_queue(), CPRIM_VIEW(items, 4), NULL, NULL),
                   CPRIM_ERROR_NULL_POINTER, "cprim_index_create: index");
    ASSERT_REFUSED(cprim_index_create(NULL, CPRIM_VIEW(items, 4), &index, NULL),
                   CPRIM_ERROR_NULL_HANDLE, "queue");
    ASSERT_REFUSED(
        cprim_index_create(test_queue(), CPRIM_VIEW_AS(CPRIM_OPAQUE(4), items, 4), &index, NULL),
        CPRIM_ERROR_INVALID_VALUE, "no comparison");
    size_t bytes = 0;
    cprim_options options = CPRIM_OPTIONS_INIT;
    options.scratch_needed = &bytes;
    ASSERT_OK(cprim_index_create(test_queue(), CPRIM_VIEW(items, 4), &index, &options));
    cr_assert(bytes > 0 && index == NULL);
    ASSERT_OK(cprim_index_destroy(NULL));
}

Test(index, is_refused_with_another_view_order_or_device) {
    static const int items[400];
    static const uint32_t picks[201];
    cprim_view view = CPRIM_VIEW(items, 100);
    view.indices = picks;
    view.index_type = CPRIM_U32;
    view.extent = 100;
    cprim_index *index = NULL;
    ASSERT_OK(cprim_index_create(test_queue(), view, &index, NULL));
    cprim_options options = CPRIM_OPTIONS_INIT;
    options.index = index;
    size_t at = 77;
    const cprim_out out = CPRIM_OUT(&at, 1);

    const char *const fields[] = {"sorted.type",   "sorted.count",   "sorted.data",
                                  "sorted.stride", "sorted.indices", "sorted.index_type",
                                  "sorted.extent"};
    cprim_view others[] = {view, view, view, view, view, view, view};
    others[0].type = CPRIM_F32;
    others[1].count--;
    others[2].data = items + 1;
    others[3].stride *= 2;
    others[4].indices = NULL;
    others[5].index_type = CPRIM_I32;
    others[6].extent++;
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        ASSERT_REFUSED(cprim_lower_bound(test_queue(), others[i],
                                         CPRIM_VIEW_AS(others[i].type, items, 1), out, &options),
                       CPRIM_ERROR_INVALID_VALUE, fields[i]);
    }
    const cprim_view value = CPRIM_VIEW(items, 1);
    options.flags = CPRIM_DESCENDING;
    ASSERT_REFUSED(cprim_lower_bound(test_queue(), view, value, out, &options),
                   CPRIM_ERROR_INVALID_VALUE, "without CPRIM_DESCENDING");
    options.flags = 0;

    if (device_count() > 1) {
        cprim_queue *elsewhere = NULL;
        ASSERT_OK(cprim_queue_create(test_context(), other_device(), 0, &elsewhere));
        ASSERT_REFUSED(cprim_lower_bound(elsewhere, view, value, out, &options),
                       CPRIM_ERROR_INVALID_DEVICE, "options->index is on device");
        ASSERT_OK(cprim_queue_destroy(elsewhere));
    }
    ASSERT_EQUAL(at, 77);
    ASSERT_OK(cprim_upper_bound(test_queue(), view, value, out, &options));
    ASSERT_EQUAL(at, 100);
    ASSERT_OK(cprim_index_destroy(index));
}

static void keep_busy(cprim_queue *queue, const test_buffer *ballast) {
    const size_t half = ballast->bytes / 2;
    for (int i = 0; i < 30; i++) {
        ASSERT_OK(cprim_memcpy(queue, ballast->data, (char *)ballast->data + half, half, NULL));
    }
}

Test(index, another_queue_waits_for_the_build_and_destroying_waits_for_the_search) {
    palette colors = palette_new(CPRIM_U32, 5000, 3);
    problem task = problem_new(&colors, (recipe){.n = 34567, .values = many_values()});
    const size_t count = task.recipe.values;
    test_buffer ballast = test_buffer_new((size_t)(test_on_host() ? 8 : 256) << 20, 0);
    test_buffer positions = test_buffer_new(count * sizeof(uint32_t), 0);
    cprim_queue *other = NULL;
    void *other_stream = NULL;
    ASSERT_OK(cprim_queue_create(test_context(), test_device(), 0, &other));
    ASSERT_OK(cprim_queue_stream(other, &other_stream));

    cprim_index *index = NULL;
    keep_busy(test_queue(), &ballast);
    ASSERT_OK(cprim_index_create(test_queue(), task.sorted.view, &index, NULL));
    task.options.index = index;
    ASSERT_OK(cprim_lower_bound(other, task.sorted.view, task.values.view,
                                CPRIM_OUT_AS(CPRIM_U32, positions.data, count), &task.options));
    ASSERT_OK(cprim_index_destroy(index));
    ASSERT_HIP(hipStreamQuery(other_stream));
    problem_check_lower(&task, &positions);

    ASSERT_OK(cprim_queue_destroy(other));
    test_buffer_free(&ballast);
    test_buffer_free(&positions);
    problem_free(&task);
    palette_free(&colors);
}

Test(index, outlives_its_context_and_serves_a_graph_and_pageable_memory) {
    palette colors = palette_new(CPRIM_F64, 5000, 4);
    problem task = problem_new(&colors, (recipe){.n = 11001, .values = few_values() + 1});
    const size_t count = task.recipe.values;
    const cprim_view pageable = CPRIM_VIEW_AS(CPRIM_F64, task.sorted_items, task.recipe.n);
    cprim_context *context = NULL;
    cprim_queue *queue = NULL;
    cprim_index *of_device = NULL;
    cprim_index *of_pageable = NULL;
    ASSERT_OK(cprim_context_create(NULL, 0, &context));
    ASSERT_OK(cprim_queue_create(context, test_device(), 0, &queue));
    ASSERT_OK(cprim_index_create(queue, task.sorted.view, &of_device, NULL));
    ASSERT_OK(cprim_index_create(queue, pageable, &of_pageable, NULL));
    ASSERT_OK(cprim_queue_destroy(queue));
    ASSERT_OK(cprim_context_destroy(context));

    test_buffer positions = test_buffer_new(count * sizeof(uint32_t), 0);
    task.options.index = of_device;
    test_capture_begin(test_stream());
    ASSERT_OK(cprim_lower_bound(test_queue(), task.sorted.view, task.values.view,
                                CPRIM_OUT_AS(CPRIM_U32, positions.data, count), &task.options));
    hipGraphExec_t graph = test_capture_end(test_stream());
    test_replay(graph, test_stream());
    problem_check_lower(&task, &positions);
    ASSERT_HIP(hipGraphExecDestroy(graph));

    task.options.index = of_pageable;
    task.sorted.view = pageable;
    problem_check(&task, &count, 1);

    ASSERT_OK(cprim_index_destroy(of_device));
    ASSERT_OK(cprim_index_destroy(of_pageable));
    test_buffer_free(&positions);
    problem_free(&task);
    palette_free(&colors);
}
