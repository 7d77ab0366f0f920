/* The rules for every call, on every call. */
#include "primitives.h"

#define FOR_EACH_PRIMITIVE(each)                                                                   \
    for (const primitive *(each) = primitives; (each) < primitives + primitive_count; (each)++)

static operands *pinned_operands(void) {
    return lasting_memory(test_queue(), CPRIM_MEMORY_PINNED, sizeof(operands));
}

/* The operands hold zeros until the gate opens on another queue. */
static void check_after_and_done(const primitive *self, size_t count, cprim_queue *queue,
                                 operands *data, operands *ready) {
    const operands wanted = primitive_result(self, ready, count);
    operands_reset(data);
    ASSERT_OK(self->call(queue, data, count, NULL));
    ASSERT_OK(cprim_queue_finish(queue));
    ASSERT_OK(cprim_memcpy(test_queue(), data, ready, sizeof *data, NULL));
    ASSERT_OK(cprim_queue_finish(test_queue()));
    memset(data, 0, sizeof *data);

    cprim_event *written = NULL;
    cprim_event *done = NULL;
    cprim_options options = CPRIM_OPTIONS_INIT;
    options.done = &written;
    const gate closed = gate_close(test_stream());
    ASSERT_OK(cprim_memcpy(test_queue(), data, ready, sizeof *data, &options));
    options.after = &written;
    options.after_count = 1;
    options.done = &done;
    ASSERT_OK(self->call(queue, data, count, &options));
    ASSERT_HELD(done);
    gate_open(closed);
    wait_and_destroy(done);
    ASSERT_SAME(data, &wanted);
    ASSERT_OK(cprim_event_destroy(written));
}

Test(every_call, takes_after_and_done_across_queues_and_devices) {
    operands *const data = pinned_operands();
    operands *const ready = pinned_operands();
    cprim_queue *const near = new_queue(test_device(), 0);
    cprim_queue *const far = new_queue(other_device(), CPRIM_QUEUE_OUT_OF_ORDER);
    FOR_EACH_PRIMITIVE(each) {
        check_after_and_done(each, ITEMS, near, data, ready);
        check_after_and_done(each, ITEMS, far, data, ready);
        check_after_and_done(each, 0, near, data, ready);
    }
    ASSERT_OK(cprim_queue_destroy(near));
    ASSERT_OK(cprim_queue_destroy(far));
}

/* It is not among `primitives`, because its result is a handle. The items are zeros until the gate
 * opens. */
Test(every_call, an_index_is_built_between_after_and_done) {
    enum { COUNT = 1 << 15 };
    uint32_t *const ready = lasting_memory(test_queue(), CPRIM_MEMORY_PINNED, 3 * COUNT * 4);
    uint32_t *const items = ready + COUNT;
    uint32_t *const found = items + COUNT;
    for (uint32_t i = 0; i < COUNT; i++) {
        ready[i] = i;
    }
    cprim_queue *const queue = new_queue(other_device(), 0);
    for (int gated = 0; gated < 2; gated++) {
        memset(items, 0, 2 * COUNT * 4);
        cprim_index *index = NULL;
        cprim_event *written = NULL;
        cprim_event *done = NULL;
        const gate closed = gate_close(test_stream());
        if (!gated) {
            gate_open(closed);
        }
        cprim_options options = {.size = sizeof options, .done = &written};
        ASSERT_OK(cprim_memcpy(test_queue(), items, ready, COUNT * 4, &options));
        options =
            (cprim_options){sizeof options, .after = &written, .after_count = 1, .done = &done};
        ASSERT_OK(cprim_index_create(queue, CPRIM_VIEW(items, COUNT), &index, &options));
        if (gated) {
            ASSERT_HELD(done);
        }
        gate_open(closed);
        wait_and_destroy(done);
        wait_and_destroy(written);
        options = (cprim_options){sizeof options, .flags = CPRIM_SYNCHRONOUS, .index = index};
        ASSERT_OK(cprim_lower_bound(queue, CPRIM_VIEW(items, COUNT), CPRIM_VIEW(ready, COUNT),
                                    CPRIM_OUT(found, COUNT), &options));
        ASSERT_EQUAL(memcmp(found, ready, COUNT * 4), 0);
        ASSERT_OK(cprim_index_destroy(index));
    }
    ASSERT_OK(cprim_queue_destroy(queue));
}

Test(every_call, is_complete_on_return_if_synchronous_or_given_pageable_memory) {
    operands *const data = pinned_operands();
    FOR_EACH_PRIMITIVE(each) {
        const operands wanted = primitive_result(each, data, ITEMS);
        cprim_event *done = NULL;
        cprim_options options = CPRIM_OPTIONS_INIT;
        options.flags = CPRIM_SYNCHRONOUS;
        options.done = &done;
        ASSERT_OK(each->call(test_queue(), data, ITEMS, &options));
        ASSERT_SAME(data, &wanted);
        ASSERT_OK(cprim_event_wait(done, 0));
        ASSERT_OK(cprim_event_destroy(done));
        if (!each->needs_device_memory) {
            operands pageable;
            operands_reset(&pageable);
            ASSERT_OK(each->call(test_queue(), &pageable, ITEMS, NULL));
            ASSERT_SAME(&pageable, &wanted);
        }
    }
}

Test(every_call, runs_nothing_for_a_query_and_takes_that_much_dirty_scratch) {
    operands *const data = pinned_operands();
    FOR_EACH_PRIMITIVE(each) {
        const operands wanted = primitive_result(each, data, ITEMS);
        const operands before = *data;
        size_t needed = 0;
        cprim_event *done = NULL;
        cprim_options options = CPRIM_OPTIONS_INIT;
        options.scratch_needed = &needed;
        options.done = &done;
        ASSERT_OK(each->call(test_queue(), data, ITEMS, &options));
        ASSERT_EQUAL(needed > 0, true);

        test_buffer scratch = test_buffer_new(needed, 1);
        options.scratch_needed = NULL;
        options.scratch = scratch.data;
        options.scratch_bytes = needed - 1;
        ASSERT_REFUSED(each->call(test_queue(), data, ITEMS, &options), CPRIM_ERROR_INVALID_VALUE,
                       "scratch_bytes");
        ASSERT_OK(cprim_queue_finish(test_queue()));
        ASSERT_SAME(data, &before);
        ASSERT_EQUAL(done, NULL);

        options.scratch_bytes = needed;
        ASSERT_OK(each->call(test_queue(), data, ITEMS, &options));
        wait_and_destroy(done);
        ASSERT_SAME(data, &wanted);
        test_buffer_free(&scratch);
    }
}

Test(every_call, can_be_captured_as_a_queues_first_and_replayed_elsewhere) {
    operands *const data = pinned_operands();
    hipStream_t stream = new_stream();
    FOR_EACH_PRIMITIVE(each) {
        test_describe("%s", each->name);
        cprim_queue *const queue = wrapped_queue(stream);
        memset(data, 0, sizeof *data);
        test_capture_begin(stream);
        ASSERT_OK(each->call(queue, data, ITEMS, NULL));
        ASSERT_OK(cprim_queue_destroy(queue));
        hipGraphExec_t graph = test_capture_end(stream);
        const operands wanted = primitive_result(each, data, ITEMS);
        for (int replay = 0; replay < 2; replay++) {
            operands_reset(data);
            test_replay(graph, test_stream());
            ASSERT_SAME(data, &wanted);
        }
        ASSERT_HIP(hipGraphExecDestroy(graph));
    }
    ASSERT_HIP(hipStreamDestroy(stream));
}

Test(every_call, names_itself_when_it_refuses) {
    operands data;
    operands_reset(&data);
    FOR_EACH_PRIMITIVE(each) {
        ASSERT_REFUSED(each->call(NULL, &data, ITEMS, NULL), CPRIM_ERROR_NULL_HANDLE, each->name);
        ASSERT_REFUSED(each->call(test_queue(), &data, ITEMS, &(cprim_options){0}),
                       CPRIM_ERROR_INVALID_VALUE, each->name);
    }
}
