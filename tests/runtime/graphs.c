/* Capture. every_call.c captures each primitive. */
#include "fixture.h"

static const cprim_status unsupported = CPRIM_ERROR_UNSUPPORTED;

Test(graphs, what_cannot_be_captured_is_refused_and_spoils_nothing) {
    static const char long_key[1025];
    cprim_queue *const queue = test_queue();
    const haystack hay = haystack_new(queue, 42);
    const cprim_view text = CPRIM_VIEW(hay.text, HAYSTACK_BYTES);
    cprim_event *earlier = haystack_start(&hay, queue, NULL);
    cprim_event *event = NULL;
    size_t at = UNWRITTEN;
    ASSERT_OK(cprim_queue_finish(queue));

    test_capture_begin(test_stream());
    ASSERT_REFUSED(cprim_search(queue, text, CPRIM_VIEW("a", 1), CPRIM_OUT(&at, 1), NULL),
                   unsupported, "position is in pageable host memory");
    ASSERT_REFUSED(cprim_search(queue, text, CPRIM_VIEW(long_key, sizeof long_key),
                                CPRIM_OUT(hay.found, 1), NULL),
                   unsupported, "key is in pageable host memory");
    const size_t size = sizeof(cprim_options);
    ASSERT_REFUSED(
        haystack_search(&hay, queue, &(cprim_options){.size = size, .flags = CPRIM_SYNCHRONOUS}),
        unsupported, "CPRIM_SYNCHRONOUS");
    ASSERT_REFUSED(haystack_search(&hay, queue, &(cprim_options){.size = size, .done = &event}),
                   unsupported, "`done`");
    ASSERT_REFUSED(
        haystack_search(&hay, queue,
                        &(cprim_options){.size = size, .after = &earlier, .after_count = 1}),
        unsupported, "`after`");
    ASSERT_REFUSED(cprim_event_record(queue, &event), unsupported, "an event");
    ASSERT_REFUSED(cprim_queue_finish(queue), unsupported, "a wait");
    ASSERT_REFUSED(cprim_free(queue, hay.text), unsupported, "a wait");
    ASSERT_REFUSED(cprim_queue_destroy(queue), unsupported, "a wait");
    ASSERT_OK(cprim_queue_barrier(queue));
    ASSERT_OK(haystack_search(&hay, queue, NULL));
    hipGraphExec_t graph = test_capture_end(test_stream());

    cr_assert(at == UNWRITTEN && event == NULL && *hay.found == UNWRITTEN);
    test_replay(graph, test_stream());
    ASSERT_EQUAL(*hay.found, hay.place);
    ASSERT_HIP(hipGraphExecDestroy(graph));
    wait_and_destroy(earlier);
}

Test(graphs, a_capture_on_another_stream_is_left_alone) {
    hipStream_t captured = new_stream();
    const haystack hay = haystack_new(test_queue(), 42);
    test_capture_begin(captured);
    cprim_queue *const queue = new_queue(test_device(), CPRIM_QUEUE_PROFILING);
    cprim_event *const done = haystack_start(&hay, queue, NULL);
    ASSERT_OK(cprim_event_duration(done, &(uint64_t){0}));
    ASSERT_OK(cprim_event_wait(done, 0));
    wait_and_destroy(done);
    haystack_new(queue, 1);
    ASSERT_OK(cprim_queue_destroy(queue));
    ASSERT_HIP(hipGraphExecDestroy(test_capture_end(captured)));
    ASSERT_HIP(hipStreamDestroy(captured));
}

/* Each key travels through its call's scratch, so calls that shared any would mix them up. */
Test(graphs, keep_their_keys_and_replay_beside_each_other_and_plain_calls) {
    enum { GRAPHS = 3, ROUNDS = 30 };
    const haystack hay = haystack_new(test_queue(), 42);
    uint64_t *const found = lasting_memory(test_queue(), CPRIM_MEMORY_PINNED, GRAPHS * 8);
    hipGraphExec_t graphs[GRAPHS];
    hipStream_t streams[GRAPHS];
    for (size_t i = 0; i < GRAPHS; i++) {
        char key[3];
        memcpy(key, &"needle"[i + 1], sizeof key);
        test_capture_begin(test_stream());
        ASSERT_OK(cprim_search(test_queue(), CPRIM_VIEW(hay.text, HAYSTACK_BYTES),
                               CPRIM_VIEW(key, sizeof key), CPRIM_OUT(found + i, 1), NULL));
        graphs[i] = test_capture_end(test_stream());
        streams[i] = new_stream();
    }
    for (size_t round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < GRAPHS; i++) {
            found[i] = UNWRITTEN;
            ASSERT_HIP(hipGraphLaunch(graphs[i], streams[i]));
        }
        haystack_check(&hay, test_queue());
        ASSERT_HIP(hipDeviceSynchronize());
        for (size_t i = 0; i < GRAPHS; i++) {
            ASSERT_EQUAL(found[i], hay.place + i + 1);
        }
    }
    for (size_t i = 0; i < GRAPHS; i++) {
        ASSERT_HIP(hipGraphExecDestroy(graphs[i]));
        ASSERT_HIP(hipStreamDestroy(streams[i]));
    }
    ASSERT_OK(cprim_context_release_captures(test_context()));
    haystack_check(&hay, test_queue());
}
