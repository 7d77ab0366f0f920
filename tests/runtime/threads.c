/* Handles shared by threads. ThreadSanitizer runs these too. */
#include "fixture.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { THREADS = 8, TEXT_BYTES = 4000, KEY_BYTES = 100 };

typedef struct worker {
    int number, device;
    cprim_context *context;
    cprim_queue *queue;  /* shared, or NULL for one of its own in each round */
    cprim_event *shared; /* complete */
    char *text;          /* on the device */
    uint64_t *found;     /* pinned */
} worker;

/* Keys travel through the scratch, so a call that is torn apart, or that shares its scratch,
 * searches for another thread's key. */
static void search_once(const worker *self, cprim_queue *queue, size_t round) {
    char text[TEXT_BYTES];
    char key[KEY_BYTES];
    const size_t place = (round * 131 + (size_t)self->number) % (TEXT_BYTES - KEY_BYTES);
    memset(text, '.', sizeof text);
    memset(key, 'a' + self->number, sizeof key);
    memcpy(text + place, key, sizeof key);
    ASSERT_OK(cprim_memcpy(queue, self->text, text, sizeof text, NULL));

    uint64_t pageable = 0;
    uint64_t *const found = round % 3 == 0 ? &pageable : self->found;
    cprim_event *done = NULL;
    cprim_options options = CPRIM_OPTIONS_INIT;
    options.flags = round % 7 == 0 ? CPRIM_SYNCHRONOUS : 0;
    options.after = &self->shared;
    options.after_count = 1;
    options.done = &done;
    ASSERT_OK(cprim_search(queue, CPRIM_VIEW(self->text, TEXT_BYTES), CPRIM_VIEW(key, KEY_BYTES),
                           CPRIM_OUT(found, 1), &options));
    ASSERT_OK(round % 2 == 0 ? cprim_queue_barrier(queue) : cprim_queue_finish(queue));
    wait_and_destroy(done);
    ASSERT_OK(cprim_event_wait(self->shared, 0));
    ASSERT_EQUAL(*found, place);
}

static void *work(void *argument) {
    const worker *const self = argument;
    char number[16];
    uint32_t flags = 0;
    hipStream_t stream = NULL;
    (void)snprintf(number, sizeof number, "is %d;", 1000 + self->number);
    ASSERT_REFUSED(cprim_device_queue_flags(1000 + self->number, &flags),
                   CPRIM_ERROR_INVALID_DEVICE, number);
    ASSERT_HIP(hipSetDevice(self->device));
    ASSERT_HIP(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
    for (size_t round = 0; round < test_by_effort(8, 40, 100); round++) {
        test_describe("thread %d, round %zu", self->number, round);
        cprim_queue *own = NULL;
        if (self->queue == NULL) {
            ASSERT_OK(round % 2 == 0 ? cprim_queue_wrap(self->context, self->device, stream, &own)
                                     : cprim_queue_create(self->context, self->device, 0, &own));
            ASSERT_OK(cprim_context_release_captures(self->context));
        }
        search_once(self, own != NULL ? own : self->queue, round);
        ASSERT_OK(cprim_queue_destroy(own));
    }
    ASSERT_HIP(hipStreamDestroy(stream));
    const bool sentence_is_its_own = strstr(cprim_last_error(), number) != NULL;
    ASSERT_EQUAL(sentence_is_its_own, true);
    return NULL;
}

static void run_workers(cprim_queue *queue) {
    worker workers[THREADS];
    pthread_t threads[THREADS];
    cprim_event *shared = NULL;
    ASSERT_OK(cprim_event_record(test_queue(), &shared));
    for (int i = 0; i < THREADS; i++) {
        workers[i] = (worker){i,
                              test_device(),
                              test_context(),
                              queue,
                              shared,
                              lasting_memory(test_queue(), CPRIM_MEMORY_DEVICE, TEXT_BYTES),
                              lasting_memory(test_queue(), CPRIM_MEMORY_PINNED, sizeof(uint64_t))};
        ASSERT_EQUAL(pthread_create(&threads[i], NULL, work, &workers[i]), 0);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
    wait_and_destroy(shared);
    ASSERT_OK(cprim_queue_destroy(queue));
}

Test(threads, eight_share_a_context) {
    run_workers(NULL);
}

Test(threads, eight_share_a_queue) {
    run_workers(new_queue(test_device(), 0));
    run_workers(new_queue(test_device(), CPRIM_QUEUE_OUT_OF_ORDER));
    run_workers(new_queue(test_device(), CPRIM_QUEUE_LOW_POWER_EVENTS | CPRIM_QUEUE_PROFILING));
    run_workers(wrapped_queue(NULL));
}

static void *count_in_pageable_memory(void *queue) {
    enum { BYTES = 9 << 20, EVERY = 1 << 20 };
    char *const text = memset(test_malloc(BYTES), '.', BYTES);
    for (size_t at = EVERY - 3; at + 6 < BYTES; at += EVERY) {
        memcpy(text + at, "needle", sizeof "needle");
    }
    size_t count = 0;
    ASSERT_OK(cprim_count(queue, CPRIM_VIEW(text, BYTES), CPRIM_VIEW("needle", 6),
                          CPRIM_OUT(&count, 1), NULL));
    ASSERT_EQUAL(count, 8);
    free(text);
    return NULL;
}

/* An input this large is streamed, by threads of the library's own. */
Test(threads, two_stream_their_inputs_at_once) {
    pthread_t other;
    ASSERT_EQUAL(pthread_create(&other, NULL, count_in_pageable_memory, test_queue()), 0);
    count_in_pageable_memory(test_queue());
    pthread_join(other, NULL);
}

static void *search_and_wait(void *hay) {
    cprim_options options = CPRIM_OPTIONS_INIT;
    options.flags = CPRIM_SYNCHRONOUS;
    ASSERT_OK(haystack_search(hay, test_queue(), &options));
    return NULL;
}

static void *finish(void *queue) {
    ASSERT_OK(cprim_queue_finish(queue));
    return NULL;
}

Test(threads, one_that_waits_keeps_no_other_out) {
    haystack waited_for = haystack_new(test_queue(), 1);
    const haystack hay = haystack_new(test_queue(), 2);
    pthread_t threads[2];
    const gate closed = gate_close(test_stream());
    ASSERT_EQUAL(pthread_create(&threads[0], NULL, search_and_wait, &waited_for), 0);
    ASSERT_EQUAL(pthread_create(&threads[1], NULL, finish, test_queue()), 0);
    for (int i = 0; i < 5; i++) {
        cprim_event *const done = haystack_start(&hay, test_queue(), NULL);
        ASSERT_HELD(done);
        ASSERT_OK(cprim_event_destroy(done));
    }
    gate_open(closed);
    pthread_join(threads[0], NULL);
    pthread_join(threads[1], NULL);
    ASSERT_OK(cprim_queue_finish(test_queue()));
    ASSERT_EQUAL(*waited_for.found, waited_for.place);
    ASSERT_EQUAL(*hay.found, hay.place);
}
