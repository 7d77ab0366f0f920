/* What a set of keys takes and refuses, and how long it lives. tests/runtime/ holds the searches to
 * the rules for every call. */
#include "problem.h"

#include <stdlib.h>

#ifdef CPRIM_HIP_ON_HOST
#include <cprim_host.h>
#endif

static const int offsets[] = {0, 2, 3};
#define AB_AND_B                                                                                   \
    ((cprim_rows){CPRIM_VIEW("abb", 3), CPRIM_VIEW(offsets, 2), CPRIM_VIEW(offsets + 1, 2)})

static void check_is_ab_and_b(cprim_queue *queue, const cprim_keys *set) {
    uint32_t counts[2];
    ASSERT_OK(cprim_keys_count(queue, CPRIM_VIEW("babb", 4), set, CPRIM_OUT(counts, 2), NULL));
    ASSERT_EQUAL(counts[0], 1);
    ASSERT_EQUAL(counts[1], 3);
}

static cprim_status create(cprim_rows rows, uint32_t flags) {
    cprim_keys *set = (cprim_keys *)&rows;
    const cprim_status status = cprim_keys_create(
        test_queue(), rows, &set, &(cprim_options){.size = sizeof(cprim_options), .flags = flags});
    ASSERT_EQUAL(set != NULL, status == CPRIM_SUCCESS);
    ASSERT_OK(cprim_keys_destroy(set));
    return status;
}

Test(create, refuses_bad_keys) {
    key_list list = KEYS_FROM("a", "b", "", "c", "");
    ASSERT_REFUSED(create(rows_of(&list), 0), CPRIM_ERROR_INVALID_VALUE, "key 2 is empty");
    free_keys(&list);
    cprim_rows rows = AB_AND_B;
    ASSERT_REFUSED(cprim_keys_create(test_queue(), rows, NULL, NULL), CPRIM_ERROR_NULL_POINTER,
                   "keys");
    ASSERT_REFUSED(create(rows, CPRIM_NON_OVERLAPPING), CPRIM_ERROR_INVALID_VALUE,
                   "CPRIM_NON_OVERLAPPING");
    rows.items = CPRIM_VIEW(((float[]){1, 2, 3}), 3);
    ASSERT_REFUSED(create(rows, 0), CPRIM_ERROR_INVALID_VALUE, "rows.items.type is F32");
    rows.items = CPRIM_VIEW_AS(CPRIM_TUPLE(CPRIM_U8, 2), "aabbcc", 3);
    ASSERT_REFUSED(create(rows, 0), CPRIM_ERROR_INVALID_VALUE, "rows.items.type is 2 x U8");
    rows.items = CPRIM_VIEW(offsets, 3);
    ASSERT_REFUSED(create(rows, CPRIM_IGNORE_CASE), CPRIM_ERROR_INVALID_VALUE, "use U8");
    rows.ends.count = 1;
    ASSERT_REFUSED(create(rows, 0), CPRIM_ERROR_INVALID_VALUE, "rows.ends.count is 1");
}

Test(create, refuses_what_is_past_its_limits) {
    enum { MIB = 1 << 20, KEYS = 2049 };
    static uint32_t begins[KEYS];
    static uint32_t ends[KEYS];
    for (size_t key = 0; key < KEYS; key++) {
        ends[key] = MIB;
    }
    test_buffer items = test_buffer_new(MIB + 1, 0);
    cprim_rows rows = {CPRIM_VIEW_AS(CPRIM_U8, items.data, MIB + 1), CPRIM_VIEW(begins, KEYS),
                       CPRIM_VIEW(ends, KEYS)};
    ASSERT_REFUSED(create(rows, 0), CPRIM_ERROR_INVALID_VALUE, "more than 2048 MiB");
    ends[7]++;
    ASSERT_REFUSED(create(rows, 0), CPRIM_ERROR_INVALID_VALUE, "key 7 has more than 1048576 bytes");
    rows.begins.count = rows.ends.count = (1 << 26) + 1;
    ASSERT_REFUSED(create(rows, 0), CPRIM_ERROR_INVALID_VALUE, "more than 67108864");
    test_buffer_free(&items);
}

Test(create, copies_any_view_on_the_device_and_outlives_the_context) {
    test_buffer items = test_buffer_from("b.b.a", 5, 0);
    test_buffer bounds = test_buffer_from(offsets, sizeof offsets, 0);
    cprim_rows rows = {CPRIM_VIEW((char *)items.data + 4, 3), CPRIM_VIEW((int *)bounds.data, 2),
                       CPRIM_VIEW((int *)bounds.data + 1, 2)};
    rows.items.stride = -2;
    const int device = test_device();
    cprim_context *context = NULL;
    cprim_queue *queue = NULL;
    cprim_keys *set = NULL;
    ASSERT_OK(cprim_context_create(&device, 1, &context));
    ASSERT_OK(cprim_queue_create(context, device, 0, &queue));
    ASSERT_OK(cprim_keys_create(queue, rows, &set, NULL));
    ASSERT_OK(cprim_queue_destroy(queue));
    ASSERT_OK(cprim_context_destroy(context));
    test_buffer_write(&items, "xxxxx");
    check_is_ab_and_b(test_queue(), set);
    ASSERT_OK(cprim_keys_destroy(set));
    test_buffer_free(&items);
    test_buffer_free(&bounds);
}

Test(create, takes_the_callers_scratch_and_gives_an_event) {
    size_t needed = 0;
    cprim_keys *set = NULL;
    cprim_event *done = NULL;
    cprim_options options = {.size = sizeof options, .scratch_needed = &needed, .done = &done};
    ASSERT_OK(cprim_keys_create(test_queue(), AB_AND_B, &set, &options));
    ASSERT_EQUAL(set, NULL);
    test_buffer scratch = test_buffer_new(needed, 1);
    options.scratch_needed = NULL;
    options.scratch = scratch.data;
    options.scratch_bytes = needed;
    ASSERT_OK(cprim_keys_create(test_queue(), AB_AND_B, &set, &options));
    test_buffer_free(&scratch);
    ASSERT_OK(cprim_event_wait(done, 0));
    ASSERT_OK(cprim_event_destroy(done));
    check_is_ab_and_b(test_queue(), set);
    ASSERT_OK(cprim_keys_destroy(set));
}

Test(create, is_refused_in_a_capture_which_stays_valid) {
    test_capture_begin(test_stream());
    ASSERT_REFUSED(create(AB_AND_B, 0), CPRIM_ERROR_UNSUPPORTED, "set of keys cannot be captured");
    ASSERT_HIP(hipGraphExecDestroy(test_capture_end(test_stream())));
}

Test(destroy, is_safe_while_a_call_uses_the_set) {
    enum { N = 1 << 18 };
    cprim_keys *set = NULL;
    ASSERT_OK(cprim_keys_create(test_queue(), AB_AND_B, &set, NULL));
    test_buffer input = test_buffer_new(N, 0);
    test_buffer counts = test_buffer_new(2 * sizeof(uint32_t), 0);
    ASSERT_OK(cprim_memset(test_queue(), input.data, 'b', N, NULL));
    ASSERT_OK(cprim_keys_count(test_queue(), CPRIM_VIEW_AS(CPRIM_U8, input.data, N), set,
                               CPRIM_OUT_AS(CPRIM_U32, counts.data, 2), NULL));
    ASSERT_OK(cprim_keys_destroy(set));
    uint32_t got[2];
    test_buffer_read(&counts, got);
    ASSERT_EQUAL(got[1], N);
    test_buffer_free(&input);
    test_buffer_free(&counts);
}

Test(searches, refuse_bad_arguments) {
    key_list list = KEYS_FROM("a", "aa", "aaa");
    cprim_keys *const set = make_set(&list, 0);
    cprim_queue *const queue = test_queue();
    cprim_view input = CPRIM_VIEW("aaaa", 2);
    int32_t out[4] = {0};
    const cprim_out room = CPRIM_OUT(out, 4);
    const cprim_out none = CPRIM_NO_OUT;
    const cprim_status invalid = CPRIM_ERROR_INVALID_VALUE;
    ASSERT_REFUSED(cprim_keys_count(queue, input, NULL, room, NULL), CPRIM_ERROR_NULL_HANDLE,
                   "keys");
    ASSERT_REFUSED(cprim_keys_count(queue, input, set, CPRIM_OUT(out, 2), NULL), invalid,
                   "counts.count is 2");
    ASSERT_REFUSED(cprim_keys_count(queue, CPRIM_VIEW(offsets, 2), set, room, NULL), invalid,
                   "input.type is I32 but the keys' type is U8");
    const cprim_options folding = {.size = sizeof folding, .flags = CPRIM_IGNORE_CASE};
    ASSERT_REFUSED(cprim_keys_count(queue, input, set, room, &folding), invalid,
                   "CPRIM_IGNORE_CASE");
    ASSERT_REFUSED(cprim_keys_find_all(queue, input, set, room, CPRIM_OUT(out, 3), none, NULL),
                   invalid, "which.count is 3");
    ASSERT_REFUSED(cprim_keys_find_all(queue, input, set, none, room, none, NULL), invalid,
                   "positions is not");
    input.stride = 2;
    ASSERT_REFUSED(cprim_keys_count(queue, input, set, room, NULL), invalid, "packed");

    /* Three keys may match at each of these positions. */
    const cprim_rows rows = {CPRIM_VIEW("aaaa", 1 << 30), AB_AND_B.begins, AB_AND_B.ends};
    ASSERT_REFUSED(cprim_keys_find_all(queue, rows.items, set, none, none, room, NULL), invalid,
                   "total.type is I32");
    ASSERT_REFUSED(cprim_keys_search_rows(queue, rows, set, none, none, room, NULL), invalid,
                   "counts.type is I32");
    ASSERT_EQUAL(out[0] | out[1] | out[2] | out[3], 0);
    ASSERT_OK(cprim_keys_destroy(set));
    free_keys(&list);
}

Test(searches, refuse_a_set_of_another_device) {
    skip_without_two_devices();
    cprim_queue *queue = NULL;
    cprim_keys *set = NULL;
    ASSERT_OK(cprim_queue_create(test_context(), other_device(), 0, &queue));
    ASSERT_OK(cprim_keys_create(queue, AB_AND_B, &set, NULL));
    ASSERT_REFUSED(cprim_keys_count(test_queue(), CPRIM_VIEW("a", 1), set, CPRIM_NO_OUT, NULL),
                   CPRIM_ERROR_INVALID_DEVICE, "keys is on device");
    check_is_ab_and_b(queue, set);
    ASSERT_OK(cprim_keys_destroy(set));
    ASSERT_OK(cprim_queue_destroy(queue));
}

#ifdef CPRIM_HIP_ON_HOST
Test(create, leaks_nothing_whichever_runtime_call_fails) {
    ASSERT_OK(create(AB_AND_B, 0));
    const uint64_t objects = cprim_host_count().live_objects;
    size_t failures = 0;
    bool reached = true;
    for (uint64_t nth = 1; reached; nth++) {
        test_describe("call %zu fails", (size_t)nth);
        cprim_keys *set = NULL;
        const uint64_t before = cprim_host_count().calls;
        cprim_host_fail_call(nth, hipErrorLaunchFailure);
        const cprim_status status = cprim_keys_create(test_queue(), AB_AND_B, &set, NULL);
        cprim_host_fail_call(0, hipSuccess);
        reached = cprim_host_count().calls - before >= nth;
        ASSERT_EQUAL(set != NULL, status == CPRIM_SUCCESS);
        failures += set == NULL;
        if (set != NULL) {
            check_is_ab_and_b(test_queue(), set);
        }
        ASSERT_OK(cprim_keys_destroy(set));
        ASSERT_EQUAL(cprim_host_count().live_objects <= objects, true);
    }
    ASSERT_EQUAL(failures > 10, true);
}
#endif
