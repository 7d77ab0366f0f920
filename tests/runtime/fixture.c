#include "fixture.h"
#include "kernels.h"

#include <pthread.h>
#include <time.h>
#include <unistd.h>

cprim_queue *new_queue(int device, uint32_t flags) {
    cprim_queue *queue = NULL;
    ASSERT_OK(cprim_queue_create(test_context(), device, flags, &queue));
    return queue;
}

cprim_queue *wrapped_queue(hipStream_t stream) {
    cprim_queue *queue = NULL;
    ASSERT_OK(cprim_queue_wrap(test_context(), test_device(), stream, &queue));
    return queue;
}

hipStream_t stream_of(cprim_queue *queue) {
    void *stream = NULL;
    ASSERT_OK(cprim_queue_stream(queue, &stream));
    return stream;
}

hipStream_t new_stream(void) {
    hipStream_t stream = NULL;
    test_device();
    ASSERT_HIP(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
    return stream;
}

void *lasting_memory(cprim_queue *queue, cprim_memory kind, size_t bytes) {
    static void *volatile kept[1024]; /* where the leak checker finds them */
    static size_t count;
    void *memory = NULL;
    ASSERT_OK(cprim_alloc(queue, kind, bytes, &memory));
    kept[count++ % COUNT_OF(kept)] = memory;
    return memory;
}

gate gate_close_writing(hipStream_t stream, char *to, char byte) {
    enum { MOST_GATES = 1024, PATIENCE_SECONDS = 120 };
    static uint32_t *flags;
    static size_t used;
    if (flags == NULL) {
        flags = lasting_memory(test_queue(), CPRIM_MEMORY_PINNED, MOST_GATES * sizeof *flags);
    }
    const gate closed = {&flags[used++ % MOST_GATES]};
    *closed.is_open = 0;
    alarm(PATIENCE_SECONDS);
    ASSERT_HIP(launch_gate(closed.is_open, to, byte, stream));
    return closed;
}

gate gate_close(hipStream_t stream) {
    return gate_close_writing(stream, NULL, 0);
}

void gate_open(gate closed) {
    __atomic_store_n(closed.is_open, 1, __ATOMIC_SEQ_CST);
}

static void *nap_and_open(void *is_open) {
    nanosleep(&(struct timespec){.tv_nsec = SOON_NS}, NULL);
    gate_open((gate){is_open});
    return NULL;
}

void gate_open_soon(gate closed) {
    pthread_t thread;
    ASSERT_EQUAL(pthread_create(&thread, NULL, nap_and_open, closed.is_open), 0);
    pthread_detach(thread);
}

void wait_and_destroy(cprim_event *event) {
    ASSERT_OK(cprim_event_wait(event, CPRIM_FOREVER));
    ASSERT_OK(cprim_event_destroy(event));
}

haystack haystack_new(cprim_queue *queue, size_t place) {
    const haystack made = {lasting_memory(queue, CPRIM_MEMORY_DEVICE, HAYSTACK_BYTES), place,
                           lasting_memory(queue, CPRIM_MEMORY_PINNED, sizeof(uint64_t))};
    char text[HAYSTACK_BYTES];
    memset(text, 'x', sizeof text);
    memcpy(text + place, "needle", sizeof "needle");
    ASSERT_OK(cprim_memcpy(queue, made.text, text, sizeof text, NULL));
    haystack_check(&made, queue);
    return made;
}

cprim_status haystack_search(const haystack *self, cprim_queue *queue,
                             const cprim_options *options) {
    *self->found = UNWRITTEN;
    return cprim_search(queue, CPRIM_VIEW(self->text, HAYSTACK_BYTES), CPRIM_VIEW("needle", 6),
                        CPRIM_OUT(self->found, 1), options);
}

cprim_event *haystack_start(const haystack *self, cprim_queue *queue, cprim_event *after) {
    cprim_event *done = NULL;
    cprim_options options = CPRIM_OPTIONS_INIT;
    options.after = &after;
    options.after_count = after != NULL ? 1 : 0;
    options.done = &done;
    ASSERT_OK(haystack_search(self, queue, &options));
    return done;
}

void haystack_check(const haystack *self, cprim_queue *queue) {
    ASSERT_OK(haystack_search(self, queue, NULL));
    ASSERT_OK(cprim_queue_finish(queue));
    ASSERT_EQUAL(*self->found, self->place);
}
