/* Each allocation, and on `host` each runtime call, fails in turn. The call gives a status, works
 * when it is made again, and leaks nothing. */
#include "allocations.h"
#include "primitives.h"

#include <malloc.h>
#ifdef CPRIM_HIP_ON_HOST
#include <cprim_host.h>
#endif

/* What a failure may be reported as, and how many were. */
static cprim_status expected;
static size_t reported;
static int home_device;

static bool failed(cprim_status status, const char *call, int line) {
    if (status != CPRIM_SUCCESS) {
        test_check_status(status, expected, "cprim_", call, line);
        ASSERT_HIP(hipGetLastError());
        reported++;
        /* The call that failed may be the one that restores this. */
        ASSERT_HIP(hipSetDevice(home_device));
    }
    return status != CPRIM_SUCCESS;
}

#define MAY_FAIL(call) failed(call, #call, __LINE__)
#define UNTIL_OK(call)                                                                             \
    while (MAY_FAIL(call)) {                                                                       \
    }

static size_t live_objects(void) {
#ifdef CPRIM_HIP_ON_HOST
    return cprim_host_count().live_objects;
#else
    return allocations_so_far().device - allocations_so_far().freed;
#endif
}

/* A run is a function of this type. `break_nth` breaks its n-th step, or with 0 mends it. */
typedef void scenario(const void *argument);
typedef void breaker(size_t nth);
typedef size_t step_counter(void);

static void break_in_turn(scenario *run, const void *argument, breaker *break_nth,
                          step_counter *steps) {
    run(argument);
    const size_t live = live_objects();
    const size_t before = steps();
    run(argument);
    const size_t count = steps() - before;
    for (size_t nth = 1; nth <= count; nth++) {
        break_nth(nth);
        run(argument);
        break_nth(0);
        ASSERT_EQUAL(live_objects(), live);
    }
}

/* ---- Scenarios */

static uint64_t *pinned_position;
static operands *pinned_operands;

static void search_in_each_way(cprim_queue *queue, char *device_text) {
    static char text[4000];
    memset(text, 'x', sizeof text);
    text[2468] = '!';
    cprim_view even = CPRIM_VIEW(text, sizeof text / 2);
    even.stride = 2;
    uint64_t at = 0;
    UNTIL_OK(cprim_search(queue, even, CPRIM_VIEW("x!", 2), CPRIM_OUT(&at, 1), NULL))
    ASSERT_EQUAL(at, 1233);

    cprim_event *copied = NULL;
    cprim_event *done = NULL;
    UNTIL_OK(cprim_memcpy(queue, device_text, text, sizeof text, NULL))
    UNTIL_OK(cprim_queue_barrier(queue))
    UNTIL_OK(cprim_event_record(queue, &copied))
    const cprim_options options = {
        .size = sizeof options, .after = &copied, .after_count = 1, .done = &done};
    *pinned_position = 0;
    /* A key this long takes several launches. A call that failed may have started some. */
    while (MAY_FAIL(cprim_search(queue, CPRIM_VIEW(device_text, sizeof text),
                                 CPRIM_VIEW(text + 2000, 500), CPRIM_OUT(pinned_position, 1),
                                 &options))) {
        ASSERT_EQUAL(done, NULL);
    }
    UNTIL_OK(cprim_event_wait(done, CPRIM_FOREVER))
    ASSERT_EQUAL(*pinned_position, 2000);
    ASSERT_OK(cprim_event_destroy(done));
    ASSERT_OK(cprim_event_destroy(copied));
}

enum { WRAPPED = 1 << 30 }; /* no queue flag */

static void create_search_destroy(const void *argument) {
    const uint32_t flags = *(const uint32_t *)argument;
    static int device = -1;
    if (device < 0) {
        device = other_device();
    }
    cprim_context *context = NULL;
    cprim_queue *queue = NULL;
    void *text = NULL;
    UNTIL_OK(cprim_context_create(NULL, 0, &context))
    UNTIL_OK(flags == WRAPPED ? cprim_queue_wrap(context, device, NULL, &queue)
                              : cprim_queue_create(context, device, flags, &queue))
    UNTIL_OK(cprim_alloc(queue, CPRIM_MEMORY_DEVICE, 4000, &text))
    search_in_each_way(queue, text);
    cprim_index *index = NULL;
    UNTIL_OK(cprim_index_create(queue, CPRIM_VIEW_AS(CPRIM_U32, text, 1000), &index, NULL))
    MAY_FAIL(cprim_index_destroy(index));
    if (MAY_FAIL(cprim_free(queue, text))) {
        const cprim_status again = cprim_free(queue, text);
        ASSERT_EQUAL(again == CPRIM_SUCCESS || again == CPRIM_ERROR_INVALID_VALUE, true);
    }
    MAY_FAIL(cprim_queue_destroy(queue));
    ASSERT_OK(cprim_context_destroy(context));
}

typedef struct primitive_case {
    const primitive *primitive;
    operands wanted;
} primitive_case;

static void call_on_a_new_context(const void *argument) {
    const primitive_case *const self = argument;
    cprim_context *context = NULL;
    cprim_queue *queue = NULL;
    operands pageable;
    UNTIL_OK(cprim_context_create(&home_device, 1, &context))
    UNTIL_OK(cprim_queue_create(context, home_device, 0, &queue))
    for (int i = 0; i < (self->primitive->needs_device_memory ? 1 : 2); i++) {
        operands *const data = i == 0 ? pinned_operands : &pageable;
        bool again = true;
        while (again) {
            operands_reset(data);
            again = MAY_FAIL(self->primitive->call(queue, data, ITEMS, NULL));
            UNTIL_OK(cprim_queue_finish(queue))
        }
        ASSERT_SAME(data, &self->wanted);
    }
    MAY_FAIL(cprim_queue_destroy(queue));
    ASSERT_OK(cprim_context_destroy(context));
}

static void break_every_scenario(breaker *break_nth, step_counter *steps, cprim_status status) {
    expected = status;
    reported = 0;
    home_device = test_device();
    pinned_position = lasting_memory(test_queue(), CPRIM_MEMORY_PINNED, sizeof *pinned_position);
    pinned_operands = lasting_memory(test_queue(), CPRIM_MEMORY_PINNED, sizeof *pinned_operands);
    const uint32_t kinds[] = {0, WRAPPED,
                              CPRIM_QUEUE_OUT_OF_ORDER | CPRIM_QUEUE_PROFILING |
                                  CPRIM_QUEUE_LOW_POWER_EVENTS | CPRIM_QUEUE_PRIORITY_HIGH};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        test_describe("flags 0x%x", kinds[i]);
        break_in_turn(create_search_destroy, &kinds[i], break_nth, steps);
    }
    for (const primitive *each = primitives; each < primitives + primitive_count; each++) {
        const primitive_case job = {each, primitive_result(each, pinned_operands, ITEMS)};
        break_in_turn(call_on_a_new_context, &job, break_nth, steps);
    }
    cr_assert_gt(reported, primitive_count);
}

/* Three in a row, because the pool tries again for less, and again after freeing its spares. */
static void break_allocation(size_t nth) {
    allocations_fail(nth, 3);
}

static size_t count_allocations(void) {
    return allocations_so_far().made;
}

Test(failures, each_allocation_in_turn) {
    break_every_scenario(break_allocation, count_allocations, CPRIM_ERROR_OUT_OF_MEMORY);
}

#ifdef CPRIM_HIP_ON_HOST
static void break_runtime_call(size_t nth) {
    cprim_host_fail_call(nth, expected == CPRIM_ERROR_OUT_OF_MEMORY ? hipErrorOutOfMemory
                                                                    : hipErrorLaunchFailure);
}

static size_t count_runtime_calls(void) {
    return cprim_host_count().calls;
}

Test(failures, each_runtime_call_in_turn_runs_out_of_memory) {
    break_every_scenario(break_runtime_call, count_runtime_calls, CPRIM_ERROR_OUT_OF_MEMORY);
}

Test(failures, each_runtime_call_in_turn_faults) {
    break_every_scenario(break_runtime_call, count_runtime_calls, CPRIM_ERROR_DEVICE_FAULT);
}
#endif

Test(failures, a_sort_in_place_that_gets_no_memory_leaves_its_input) {
    enum { COUNT = 20000 };
    static uint32_t pageable[2 * COUNT];
    uint32_t *const places[] = {pageable,
                                lasting_memory(test_queue(), CPRIM_MEMORY_PINNED, sizeof pageable)};
    for (size_t place = 0; place < COUNT_OF(places); place++) {
        uint32_t *const keys = places[place];
        uint32_t *const values = keys + COUNT;
        for (uint32_t i = 0; i < 2 * COUNT; i++) {
            keys[i] = 2 * COUNT - i;
        }
        size_t nth = 0;
        for (cprim_status status = CPRIM_ERROR_OUT_OF_MEMORY; status != CPRIM_SUCCESS;) {
            ASSERT_EQUAL(status, CPRIM_ERROR_OUT_OF_MEMORY);
            for (uint32_t i = 0; i < 2 * COUNT; i++) {
                ASSERT_EQUAL(keys[i], 2 * COUNT - i);
            }
            ASSERT_OK(cprim_context_trim(test_context(), NULL));
            break_allocation(++nth);
            status =
                cprim_sort_pairs(test_queue(), CPRIM_VIEW(keys, COUNT), CPRIM_VIEW(values, COUNT),
                                 CPRIM_OUT(keys, COUNT), CPRIM_OUT(values, COUNT), NULL);
            break_allocation(0);
            ASSERT_OK(cprim_queue_finish(test_queue()));
        }
        cr_assert_gt(nth, 1);
        ASSERT_EQUAL(keys[0], COUNT + 1);
        ASSERT_EQUAL(values[0], 1);
    }
}

/* ---- Memory over time */

Test(memory, spare_scratch_is_given_up_before_an_allocation_fails) {
    const haystack hay = haystack_new(test_queue(), 5);
    cprim_queue *const queue = new_queue(test_device(), 0);
    haystack_check(&hay, queue);
    ASSERT_OK(cprim_queue_destroy(queue));
    const size_t freed = allocations_so_far().freed;
    allocations_fail(1, 1);
    cr_assert_not_null(lasting_memory(test_queue(), CPRIM_MEMORY_DEVICE, 1000));
    cr_assert_gt(allocations_so_far().freed, freed);
}

Test(memory, outgrown_scratch_is_lent_again_only_once_its_calls_have_ended) {
    enum { LARGE = 1 << 20 };
    const haystack hay = haystack_new(test_queue(), 5);
    char *const large = lasting_memory(test_queue(), CPRIM_MEMORY_DEVICE, LARGE + 1);
    cprim_queue *const queues[] = {new_queue(test_device(), 0), new_queue(test_device(), 0)};
    ASSERT_OK(cprim_memmove(test_queue(), large + 1, large, 1000, NULL));
    ASSERT_OK(cprim_memmove(test_queue(), hay.text + 101, hay.text + 100, 9, NULL));
    const gate closed = gate_close(test_stream());
    ASSERT_OK(haystack_search(&hay, test_queue(), NULL));
    ASSERT_OK(cprim_memmove(test_queue(), large + 1, large, LARGE, NULL));

    const size_t before = allocations_so_far().device;
    ASSERT_OK(cprim_memmove(queues[0], hay.text + 101, hay.text + 100, 9, NULL));
    ASSERT_EQUAL(allocations_so_far().device, before + 1);
    gate_open(closed);
    ASSERT_OK(cprim_queue_finish(test_queue()));
    haystack_check(&hay, queues[1]);
    ASSERT_EQUAL(allocations_so_far().device, before + 1);
    ASSERT_OK(cprim_queue_destroy(queues[0]));
    ASSERT_OK(cprim_queue_destroy(queues[1]));
}

/* Most are the cheapest call that uses scratch; each hundred has one of every other kind. */
static void make_calls(size_t count, const haystack *hay, cprim_queue *unordered) {
    for (size_t i = 0; i < count; i += 100) {
        for (size_t j = 0; j < 97; j++) {
            ASSERT_OK(cprim_search(test_queue(), CPRIM_VIEW(hay->text, 1), CPRIM_VIEW("ab", 2),
                                   CPRIM_OUT(hay->found, 1), NULL));
        }
        size_t at = 0;
        ASSERT_OK(cprim_search(test_queue(), CPRIM_VIEW("abc", 3), CPRIM_VIEW("c", 1),
                               CPRIM_OUT(&at, 1), NULL));
        ASSERT_EQUAL(at, 2);
        wait_and_destroy(haystack_start(hay, unordered, NULL));
        cprim_queue *const wrapped = wrapped_queue(test_stream());
        haystack_check(hay, wrapped);
        ASSERT_OK(cprim_queue_destroy(wrapped));
    }
}

Test(memory, stays_flat_over_100000_calls) {
    const haystack hay = haystack_new(test_queue(), 5);
    cprim_queue *const unordered = new_queue(test_device(), CPRIM_QUEUE_OUT_OF_ORDER);
    make_calls(3000, &hay, unordered);
    const size_t device_allocations = allocations_so_far().device;
    const size_t live = live_objects();
    const size_t heap_bytes = mallinfo2().uordblks;
    make_calls(test_by_effort(5000, 100000, 100000), &hay, unordered);
    ASSERT_EQUAL(allocations_so_far().device, device_allocations);
    ASSERT_EQUAL(live_objects(), live);
    cr_assert_lt(mallinfo2().uordblks, heap_bytes + 256 * 1024);
    ASSERT_OK(cprim_queue_destroy(unordered));
}
