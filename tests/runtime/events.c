/* Events and barriers. every_call.c has `after` and `done` on each primitive. */
#include "fixture.h"
#include "kernels.h"

enum { MANY_CALLS = 20 }; /* more than an out-of-order queue has streams */

Test(events, a_timeout_leaves_the_event_usable_and_it_outlives_its_queue) {
    cprim_context *context = NULL;
    cprim_queue *queue = NULL;
    cprim_event *event = NULL;
    char *const byte = lasting_memory(test_queue(), CPRIM_MEMORY_PINNED, 1);
    ASSERT_OK(cprim_context_create(NULL, 0, &context));
    ASSERT_OK(cprim_queue_create(context, test_device(), 0, &queue));
    const gate closed = gate_close_writing(stream_of(queue), byte, 'y');
    ASSERT_OK(cprim_event_record(queue, &event));
    ASSERT_REFUSED(cprim_event_wait(event, 0), CPRIM_ERROR_TIMEOUT, "after 0 ns");
    ASSERT_HELD(event);
    ASSERT_HIP(hipGetLastError());

    gate_open(closed);
    ASSERT_OK(cprim_event_wait(event, CPRIM_FOREVER - 1));
    ASSERT_EQUAL(*byte, 'y');
    ASSERT_OK(cprim_queue_destroy(queue));
    ASSERT_OK(cprim_context_destroy(context));
    ASSERT_OK(cprim_event_wait(event, 0));
    wait_and_destroy(event);
}

Test(events, a_call_waits_for_all_of_after_even_once_they_are_destroyed) {
    cprim_queue *const queues[] = {new_queue(test_device(), 0), new_queue(test_device(), 0)};
    const haystack hay = haystack_new(test_queue(), 8);
    for (size_t last = 0; last < 2; last++) {
        gate gates[2];
        cprim_event *events[2];
        for (size_t i = 0; i < 2; i++) {
            gates[i] = gate_close(stream_of(queues[i]));
            ASSERT_OK(cprim_event_record(queues[i], &events[i]));
        }
        cprim_event *const first = events[0];
        cprim_options options = CPRIM_OPTIONS_INIT;
        options.after = events;
        options.after_count = 2;
        options.done = &events[0]; /* as in a chain of calls */
        ASSERT_OK(haystack_search(&hay, test_queue(), &options));
        ASSERT_OK(cprim_event_destroy(first));
        ASSERT_OK(cprim_event_destroy(events[1]));
        gate_open(gates[1 - last]);
        ASSERT_HELD(events[0]);
        gate_open(gates[last]);
        wait_and_destroy(events[0]);
        ASSERT_EQUAL(*hay.found, hay.place);
    }
    ASSERT_OK(cprim_queue_destroy(queues[0]));
    ASSERT_OK(cprim_queue_destroy(queues[1]));
}

/* Holds one call of `queue` back. */
static gate hold_a_search(const haystack *hay, cprim_queue *queue) {
    cprim_event *opened = NULL;
    const gate closed = gate_close(test_stream());
    ASSERT_OK(cprim_event_record(test_queue(), &opened));
    ASSERT_OK(cprim_event_destroy(haystack_start(hay, queue, opened)));
    ASSERT_OK(cprim_event_destroy(opened));
    return closed;
}

/* The held call lands on each of the queue's streams in turn. */
Test(events, barriers_events_and_finish_cover_a_whole_out_of_order_queue) {
    cprim_queue *const queue = new_queue(test_device(), CPRIM_QUEUE_OUT_OF_ORDER);
    const haystack hay = haystack_new(queue, 8);
    char *const spare = lasting_memory(queue, CPRIM_MEMORY_DEVICE, MANY_CALLS);
    ASSERT_OK(cprim_memset(test_queue(), spare, 0, 1, NULL));
    ASSERT_OK(cprim_queue_barrier(test_queue()));
    for (unsigned turn = 0; turn < 8; turn++) {
        test_describe("turn %u", turn);
        cprim_event *later[MANY_CALLS + 1];
        const gate closed = hold_a_search(&hay, queue);
        ASSERT_OK(cprim_event_record(queue, &later[MANY_CALLS]));
        ASSERT_HELD(later[MANY_CALLS]);
        ASSERT_OK(cprim_queue_barrier(queue));
        cprim_options options = CPRIM_OPTIONS_INIT;
        for (size_t i = 0; i < MANY_CALLS; i++) {
            options.done = &later[i];
            ASSERT_OK(cprim_memset(queue, spare + i, 0, 1, &options));
        }
        ASSERT_HELD(later[0]);
        for (size_t i = 0; i < COUNT_OF(later); i++) {
            ASSERT_EQUAL(cprim_event_wait(later[i], 0), CPRIM_ERROR_TIMEOUT);
            ASSERT_OK(cprim_event_destroy(later[i]));
        }
        gate_open(closed);
        ASSERT_OK(cprim_queue_finish(queue));
    }
    for (unsigned turn = 0; turn < 8; turn++) {
        gate_open_soon(hold_a_search(&hay, queue));
        ASSERT_OK(cprim_queue_finish(queue));
        ASSERT_EQUAL(*hay.found, hay.place);
    }
    ASSERT_OK(cprim_queue_destroy(queue));
}

Test(events, a_fault_surfaces_at_each_kind_of_wait) {
    if (strcmp(cprim_platform(), "amd") == 0) {
        cr_skip_test("HIP before 7 aborts on a fault, and AMD GPUs allow a misaligned access");
    }
    const cprim_status fault = CPRIM_ERROR_DEVICE_FAULT;
    cprim_queue *const queue = new_queue(test_device(), CPRIM_QUEUE_PROFILING);
    const haystack hay = haystack_new(queue, 8);
    ASSERT_HIP(launch_copy_16(hay.text + 1024, hay.text + 2048, stream_of(queue)));
    const gate closed = gate_close(stream_of(queue));
    ASSERT_HIP(launch_copy_16(hay.text + 1024, hay.text + 2049, stream_of(queue)));
    cprim_event *const done = haystack_start(&hay, queue, NULL);
    gate_open(closed);
    ASSERT_REFUSED(cprim_event_wait(done, CPRIM_FOREVER), fault, "until the process restarts");
    ASSERT_REFUSED(cprim_event_wait(done, 1000), fault, "cprim_event_wait");
    ASSERT_REFUSED(cprim_event_duration(done, &(uint64_t){0}), fault, "cprim_event_duration");
    ASSERT_REFUSED(cprim_queue_finish(queue), fault, "cprim_queue_finish");
    size_t at = 5;
    ASSERT_REFUSED(
        cprim_search(queue, CPRIM_VIEW("abc", 3), CPRIM_VIEW("b", 1), CPRIM_OUT(&at, 1), NULL),
        fault, "cprim_search");
    ASSERT_EQUAL(at, 5);
    ASSERT_OK(cprim_event_destroy(done));
    ASSERT_REFUSED(cprim_queue_destroy(queue), fault, "cprim_queue_destroy");
}
