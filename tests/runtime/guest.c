/* cprim inside an application that has streams, errors and a current device of its own. */
#include "fixture.h"
#include "runtime/queue.h"

Test(guest, a_call_follows_the_applications_kernel_and_returns_before_it_ends) {
    const haystack hay = haystack_new(test_queue(), 100);
    hipStream_t streams[] = {new_stream(), NULL};
    for (size_t i = 0; i < COUNT_OF(streams); i++) {
        cprim_queue *const queue = wrapped_queue(streams[i]);
        const char *const key = i == 0 ? "x!xxxx" : "x?xxxx";
        const gate closed = gate_close_writing(streams[i], hay.text + 8, key[1]);
        ASSERT_OK(cprim_search(queue, CPRIM_VIEW(hay.text, HAYSTACK_BYTES), CPRIM_VIEW(key, 6),
                               CPRIM_OUT(hay.found, 1), NULL));
        ASSERT_EQUAL(hipStreamQuery(streams[i]), hipErrorNotReady);
        gate_open(closed);
        ASSERT_HIP(hipStreamSynchronize(streams[i]));
        ASSERT_EQUAL(*hay.found, 7);
        *hay.found = UNWRITTEN;
        ASSERT_OK(cprim_queue_destroy(queue));
    }
    ASSERT_HIP(hipStreamDestroy(streams[0]));
}

/* The first queue is gone while its call still has the scratch. Another stream must neither share
 * that nor wait for it. */
Test(guest, scratch_in_use_is_not_lent_to_another_stream) {
    const haystack held = haystack_new(test_queue(), 100);
    const haystack hay = haystack_new(test_queue(), 200);
    hipStream_t streams[] = {new_stream(), new_stream()};
    const gate closed = gate_close(streams[0]);
    for (size_t i = 0; i < COUNT_OF(streams); i++) {
        cprim_queue *const queue = wrapped_queue(streams[i]);
        ASSERT_OK(haystack_search(i == 0 ? &held : &hay, queue, NULL));
        ASSERT_OK(cprim_queue_destroy(queue));
    }
    ASSERT_HIP(hipGetLastError());
    ASSERT_HIP(hipStreamSynchronize(streams[1]));
    ASSERT_EQUAL(*hay.found, hay.place);
    ASSERT_HIP(hipStreamDestroy(streams[1]));
    gate_open(closed);
    ASSERT_HIP(hipStreamSynchronize(streams[0]));
    ASSERT_EQUAL(*held.found, held.place);
    ASSERT_HIP(hipStreamDestroy(streams[0]));
    haystack_check(&hay, test_queue());
}

/* A new stream may get the handle of a destroyed one whose work is not over. No runtime does that
 * on request, so this changes the handle in the pool's own record. */
Test(guest, a_stream_with_a_dead_ones_handle_waits_for_its_scratch) {
    cprim_queue *const heir = test_queue();
    cprim_pool *const pool = &cprim_queue_device_state(heir)->pool;
    const haystack hay = haystack_new(heir, 100);
    hipStream_t dead = new_stream();
    cprim_queue *const queue = wrapped_queue(dead);
    const gate closed = gate_close(dead);
    ASSERT_OK(haystack_search(&hay, queue, NULL));
    ASSERT_OK(cprim_queue_destroy(queue));
    ASSERT_EQUAL(pool->blocks->stream, dead);
    pool->blocks->stream = stream_of(heir);

    cprim_event *const done = haystack_start(&hay, heir, NULL);
    ASSERT_HELD(done);
    gate_open(closed);
    wait_and_destroy(done);
    ASSERT_HIP(hipStreamDestroy(dead));
}

Test(guest, someone_elses_error_fails_nothing) {
    size_t at = 0;
    cprim_queue *const queue = test_queue();
    cr_assert_neq(hipSetDevice(999), hipSuccess);
    ASSERT_OK(
        cprim_search(queue, CPRIM_VIEW("abc", 3), CPRIM_VIEW("b", 1), CPRIM_OUT(&at, 1), NULL));
    ASSERT_EQUAL(at, 1);
    /* HIP before 7 keeps only the latest call's result. */
    if (strcmp(cprim_platform(), "amd") != 0) {
        ASSERT_EQUAL(hipGetLastError(), hipErrorInvalidDevice);
    }
}

static void assert_current(int device) {
    int current = -1;
    ASSERT_HIP(hipGetDevice(&current));
    ASSERT_EQUAL(current, device);
}

Test(guest, the_current_device_stays) {
    skip_without_two_devices();
    const int far = other_device();
    const int near = test_device();
    cprim_context *context = NULL;
    cprim_queue *queue = NULL;
    ASSERT_OK(cprim_context_create(NULL, 0, &context));
    ASSERT_OK(cprim_device_queue_flags(far, &(uint32_t){0}));
    ASSERT_OK(cprim_queue_create(context, far, CPRIM_QUEUE_PROFILING, &queue));
    assert_current(near);
    const haystack hay = haystack_new(queue, 77);
    assert_current(near);
    cprim_event *const done = haystack_start(&hay, queue, NULL);
    ASSERT_OK(cprim_event_duration(done, &(uint64_t){0}));
    wait_and_destroy(done);
    ASSERT_EQUAL(*hay.found, hay.place);
    ASSERT_OK(cprim_free(queue, hay.text));
    ASSERT_OK(cprim_queue_destroy(queue));
    ASSERT_OK(cprim_context_destroy(context));
    assert_current(near);
}
