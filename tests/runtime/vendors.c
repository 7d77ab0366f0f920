/* What HIP does and CUDA does not, so that only a careful library works on both. `host` does it
 * too. docs/internals/runtime.md has the list. */
#include "fixture.h"

enum { SORTED = 1 << 12 };

/* Everything that a queue leaves behind: its scratch, events of both kinds, and an index. */
typedef struct remains {
    haystack hay;
    cprim_event *events[2];
    uint32_t *items;
    cprim_index *index;
} remains;

static remains work_on(cprim_queue *queue) {
    remains left = {.hay = haystack_new(test_queue(), 42)};
    left.items = lasting_memory(queue, CPRIM_MEMORY_PINNED, SORTED * sizeof *left.items);
    for (uint32_t i = 0; i < SORTED; i++) {
        left.items[i] = 2 * i;
    }
    ASSERT_OK(cprim_index_create(queue, CPRIM_VIEW(left.items, SORTED), &left.index, NULL));
    left.events[0] = haystack_start(&left.hay, queue, NULL);
    ASSERT_OK(cprim_event_record(queue, &left.events[1]));
    return left;
}

static void use_from_another_queue(const remains *left) {
    cprim_queue *const queue = new_queue(test_device(), 0);
    uint32_t at = 0;
    const cprim_options options = {sizeof options, .index = left->index, .after = left->events,
                                   .after_count = COUNT_OF(left->events)};
    ASSERT_OK(cprim_lower_bound(queue, CPRIM_VIEW(left->items, SORTED),
                                CPRIM_VIEW(&(uint32_t){14}, 1), CPRIM_OUT(&at, 1), &options));
    ASSERT_EQUAL(at, 7);
    ASSERT_EQUAL(*left->hay.found, left->hay.place);
    for (size_t i = 0; i < COUNT_OF(left->events); i++) {
        ASSERT_OK(cprim_event_wait(left->events[i], 0));
        wait_and_destroy(left->events[i]);
    }
    /* More than the pool has at hand, so that it asks about every block. */
    enum { LARGE = 1 << 20 };
    char *const large = lasting_memory(queue, CPRIM_MEMORY_DEVICE, LARGE + 1);
    ASSERT_OK(cprim_memmove(queue, large + 1, large, LARGE, NULL));
    ASSERT_OK(cprim_queue_destroy(queue));
    ASSERT_OK(cprim_context_trim(test_context(), NULL));
    ASSERT_OK(cprim_index_destroy(left->index));
    ASSERT_HIP(hipGetLastError());
}

Test(vendors, events_scratch_and_indexes_outlive_their_stream) {
    hipStream_t stream = new_stream();
    cprim_queue *const queues[] = {wrapped_queue(stream), new_queue(test_device(), 0),
                                   new_queue(test_device(), CPRIM_QUEUE_OUT_OF_ORDER)};
    for (size_t i = 0; i < COUNT_OF(queues); i++) {
        test_describe("queue %zu", i);
        const remains left = work_on(queues[i]);
        if (i == 0) {
            ASSERT_HIP(hipStreamDestroy(stream));
        }
        ASSERT_OK(cprim_queue_destroy(queues[i]));
        use_from_another_queue(&left);
    }
}

Test(vendors, a_duration_outlives_its_stream) {
    const haystack hay = haystack_new(test_queue(), 42);
    cprim_queue *const queue = new_queue(test_device(), CPRIM_QUEUE_PROFILING);
    cprim_event *const done = haystack_start(&hay, queue, NULL);
    ASSERT_OK(cprim_queue_destroy(queue));
    uint64_t ns = 0;
    ASSERT_OK(cprim_event_duration(done, &ns));
    cr_assert_gt(ns, 0);
    wait_and_destroy(done);
}

/* The first mode lets waits through, so that it shows the use of events alone. */
Test(vendors, a_capture_that_begins_after_a_call_is_left_alone) {
    const hipStreamCaptureMode modes[] = {hipStreamCaptureModeRelaxed, hipStreamCaptureModeGlobal};
    hipStream_t stream = new_stream();
    for (size_t i = 0; i < 2 * COUNT_OF(modes); i++) {
        test_describe("turn %zu", i);
        cprim_queue *const queue = i % 2 == 0 ? wrapped_queue(stream) : new_queue(test_device(), 0);
        const remains left = work_on(queue);
        ASSERT_HIP(hipStreamBeginCapture(stream_of(queue), modes[i / 2]));
        use_from_another_queue(&left);
        ASSERT_HIP(hipGraphExecDestroy(test_capture_end(stream_of(queue))));
        ASSERT_OK(cprim_queue_destroy(queue));
    }
    ASSERT_HIP(hipStreamDestroy(stream));
}

Test(vendors, copies_between_managed_and_pinned_memory_do_not_wait) {
    char *const pinned = lasting_memory(test_queue(), CPRIM_MEMORY_PINNED, 2);
    void *managed = NULL;
    ASSERT_HIP(hipMallocManaged(&managed, 1, hipMemAttachGlobal));
    ASSERT_OK(cprim_memcpy(test_queue(), managed, pinned, 1, NULL));
    const gate closed = gate_close_writing(test_stream(), pinned, 'y');
    ASSERT_OK(cprim_memcpy(test_queue(), managed, pinned, 1, NULL));
    ASSERT_OK(cprim_memcpy(test_queue(), pinned + 1, managed, 1, NULL));
    gate_open(closed);
    ASSERT_OK(cprim_free(test_queue(), managed));
    ASSERT_EQUAL(pinned[1], 'y');
}

/* CUDA says so at the first launch. HIP would take the launch, so there the wrap is refused. */
Test(vendors, a_stream_of_another_device_is_refused) {
    skip_without_two_devices();
    cprim_queue *const far = new_queue(other_device(), 0);
    const haystack hay = haystack_new(test_queue(), 77);
    cprim_queue *wrong = NULL;
    cprim_status status = cprim_queue_wrap(test_context(), test_device(), stream_of(far), &wrong);
    if (strcmp(cprim_platform(), "nvidia") == 0) {
        status = haystack_search(&hay, wrong, NULL);
    }
    ASSERT_REFUSED(status, CPRIM_ERROR_INVALID_VALUE, "stream's device");
    ASSERT_OK(cprim_queue_destroy(wrong));
    ASSERT_OK(cprim_queue_destroy(far));
    haystack_check(&hay, test_queue());
}
