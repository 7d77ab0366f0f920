/* What the runtime's tests share. */
#ifndef CPRIM_TESTS_RUNTIME_FIXTURE_H
#define CPRIM_TESTS_RUNTIME_FIXTURE_H

#include "support/support.h"

/* These come from test_context(). */
cprim_queue *new_queue(int device, uint32_t flags);
cprim_queue *wrapped_queue(hipStream_t stream);
hipStream_t stream_of(cprim_queue *queue);
hipStream_t new_stream(void); /* non-blocking */
/* Lives as long as the process. Freeing would wait for the device, which a gate prevents. */
void *lasting_memory(cprim_queue *queue, cprim_memory kind, size_t bytes);

/* ---- A gate is a kernel that runs until it is opened, so that a test can order work without
 * timing it. A test that wrongly waits for a closed gate is ended by an alarm.
 *
 * CUDA loads a kernel at its first launch, and may wait for the device to do so. So make each call
 * once before closing a gate. */

typedef struct gate {
    uint32_t *is_open;
} gate;
gate gate_close(hipStream_t stream);
/* When it opens, its kernel writes one byte. */
gate gate_close_writing(hipStream_t stream, char *to, char byte);
void gate_open(gate closed);
/* Opens it from another thread, after long enough for this one to be waiting. */
void gate_open_soon(gate closed);
enum { SOON_NS = 100 * 1000 * 1000 };

/* The event does not complete in the time that work which is not held back would take. */
#define ASSERT_HELD(event)                                                                         \
    ASSERT_REFUSED(cprim_event_wait(event, 10 * 1000 * 1000), CPRIM_ERROR_TIMEOUT, "not complete")
void wait_and_destroy(cprim_event *event);

/* ---- A search with a known answer, which needs scratch and does not wait. */

enum { HAYSTACK_BYTES = 3000, UNWRITTEN = 77777 };
typedef struct haystack {
    char *text; /* on the device, with "needle" at `place` */
    size_t place;
    uint64_t *found; /* pinned */
} haystack;
haystack haystack_new(cprim_queue *queue, size_t place);
/* Sets `*found` to UNWRITTEN first. */
cprim_status haystack_search(const haystack *self, cprim_queue *queue,
                             const cprim_options *options);
/* Starts the search after `after`, unless that is NULL, and returns its `done`. */
cprim_event *haystack_start(const haystack *self, cprim_queue *queue, cprim_event *after);
/* Searches, finishes the queue, and checks the answer. */
void haystack_check(const haystack *self, cprim_queue *queue);

#endif
