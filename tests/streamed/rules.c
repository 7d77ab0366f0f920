/* The rules for every call hold while input is streamed. */
#include "check.h"

#include <pthread.h>
#include <stdlib.h>

#ifdef CPRIM_HIP_ON_HOST
#include <cprim_host.h>
#endif

enum { N = LEAST / 8, FIRST = 11, SECOND = N - 100 };

static const uint64_t key[] = {7, 7};
static uint64_t input[N];

__attribute__((constructor)) static void plant_keys(void) {
    input[FIRST] = input[FIRST + 1] = input[FIRST + 2] = input[SECOND] = input[SECOND + 1] = 7;
}

/* Asserts the answer if the call succeeds. */
static cprim_status find_both(cprim_queue *queue, cprim_options options) {
    size_t at[3] = {0};
    size_t total = 0;
    options.flags |= CPRIM_NON_OVERLAPPING;
    const cprim_status status = cprim_find_all(queue, CPRIM_VIEW(input, N), CPRIM_VIEW(key, 2),
                                               CPRIM_OUT(at, 3), CPRIM_OUT(&total, 1), &options);
    if (status == CPRIM_SUCCESS && options.scratch_needed == NULL) {
        ASSERT_EQUAL(total, 2);
        ASSERT_EQUAL(at[0], FIRST);
        ASSERT_EQUAL(at[1], SECOND);
    }
    return status;
}

static const cprim_options plain = CPRIM_OPTIONS_INIT;

Test(rules, the_callers_scratch) {
    size_t needed = 0;
    cprim_options options = CPRIM_OPTIONS_INIT;
    options.scratch_needed = &needed;
    ASSERT_OK(find_both(test_queue(), options));
    test_buffer scratch = test_buffer_new(needed, 1);
    options.scratch_needed = NULL;
    options.scratch = scratch.data;
    options.scratch_bytes = needed;
    ASSERT_OK(find_both(test_queue(), options));
    options.scratch_bytes = 10;
    ASSERT_REFUSED(find_both(test_queue(), options), CPRIM_ERROR_INVALID_VALUE, "scratch_bytes");
    test_buffer_free(&scratch);
}

Test(rules, a_capture_is_refused_and_stays_valid) {
    test_buffer at = test_buffer_new(sizeof(uint64_t), 0);
    test_capture_begin(test_stream());
    ASSERT_REFUSED(cprim_search(test_queue(), CPRIM_VIEW(input, N), CPRIM_VIEW(key, 2),
                                CPRIM_OUT_AS(CPRIM_U64, at.data, 1), NULL),
                   CPRIM_ERROR_UNSUPPORTED, "input is in pageable host memory");
    ASSERT_HIP(hipGraphExecDestroy(test_capture_end(test_stream())));
    test_buffer_free(&at);
}

Test(rules, the_queues_earlier_work_may_write_the_input) {
    test_buffer source = test_buffer_from(input, sizeof input, 0);
    test_buffer at = test_buffer_new(sizeof(uint64_t), 0);
    memset(input, 0, sizeof input);
    ASSERT_HIP(hipMemcpyAsync(input, source.data, sizeof input, hipMemcpyDefault, test_stream()));
    ASSERT_OK(cprim_find_end(test_queue(), CPRIM_VIEW(input, N), CPRIM_VIEW(key, 2),
                             CPRIM_OUT_AS(CPRIM_U64, at.data, 1), NULL));
    uint64_t position = 0;
    test_buffer_read(&at, &position);
    ASSERT_EQUAL(position, SECOND);
    test_buffer_free(&source);
    test_buffer_free(&at);
}

static void *find_twice(void *queue) {
    ASSERT_OK(find_both(queue, plain));
    ASSERT_OK(find_both(queue, plain));
    return NULL;
}

Test(rules, threads_share_every_kind_of_queue) {
    const uint32_t flags[] = {CPRIM_QUEUE_LOW_POWER_EVENTS, CPRIM_QUEUE_OUT_OF_ORDER,
                              CPRIM_QUEUE_USE_DEFAULT_STREAM};
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        cprim_queue *queue = NULL;
        ASSERT_OK(cprim_queue_create(test_context(), test_device(), flags[i], &queue));
        pthread_t other;
        ASSERT_EQUAL(pthread_create(&other, NULL, find_twice, queue), 0);
        find_twice(queue);
        ASSERT_EQUAL(pthread_join(other, NULL), 0);
        ASSERT_OK(cprim_queue_destroy(queue));
    }
}

#ifdef CPRIM_HIP_ON_HOST
static cprim_queue *lone_queue(void) {
    cprim_context *context = NULL;
    cprim_queue *queue = NULL;
    ASSERT_OK(cprim_context_create(NULL, 0, &context));
    ASSERT_OK(cprim_queue_create(context, test_device(), 0, &queue));
    ASSERT_OK(cprim_context_destroy(context));
    return queue;
}

Test(rules, nothing_is_allocated_once_warm) {
    ASSERT_OK(find_both(test_queue(), plain));
    const uint64_t before = cprim_host_count().allocations;
    ASSERT_OK(find_both(test_queue(), plain));
    ASSERT_EQUAL(cprim_host_count().allocations, before);
}

/* Each of the runtime's calls fails in turn: in a first call, and then in a warm one. */
Test(rules, a_failure_is_reported_and_leaves_the_queue_usable) {
    const uint64_t objects = cprim_host_count().live_objects;
    const size_t step = test_by_effort(11, 3, 1);
    for (int warm = 0; warm < 2; warm++) {
        cprim_queue *queue = lone_queue();
        size_t failures = 0;
        bool reached = true;
        for (uint64_t nth = 1 + test_seeds().at[0] % step; reached; nth += step) {
            test_describe("call %zu fails, warm %d", (size_t)nth, warm);
            const uint64_t before = cprim_host_count().calls;
            cprim_host_fail_call(nth, hipErrorOutOfMemory);
            const cprim_status status = find_both(queue, plain);
            cprim_host_fail_call(0, hipSuccess);
            reached = cprim_host_count().calls - before >= nth;
            ASSERT_EQUAL(status == CPRIM_ERROR_OUT_OF_MEMORY || status == CPRIM_SUCCESS, true);
            failures += status != CPRIM_SUCCESS ? 1 : 0;
            ASSERT_HIP(hipGetLastError());
            if (warm) {
                ASSERT_OK(find_both(queue, plain));
            } else {
                ASSERT_OK(cprim_queue_destroy(queue));
                ASSERT_EQUAL(cprim_host_count().live_objects, objects);
                queue = lone_queue();
            }
        }
        ASSERT_EQUAL(failures >= 30 / step, true);
        ASSERT_OK(cprim_queue_destroy(queue));
    }
    ASSERT_EQUAL(cprim_host_count().live_objects, objects);
}
#endif
