/* The rules for every call, as they apply to copies: errors, graphs, scratch and 64-bit sizes. */
#include "copy/arena.h"

Test(copy_rules, bad_arguments_are_refused_and_write_nothing) {
    cprim_queue *const queue = test_queue();
    arena memory = arena_new(ARENA_DEVICE, 1000, 0);
    unsigned char *const to = arena_take(&memory, 100, 0).data;
    const unsigned char *const from = arena_take(&memory, 100, 0).data;
    const cprim_status null = CPRIM_ERROR_NULL_POINTER;
    const cprim_status invalid = CPRIM_ERROR_INVALID_VALUE;
    cprim_options bitwise = CPRIM_OPTIONS_INIT;
    bitwise.flags = CPRIM_BITWISE;

    ASSERT_REFUSED(cprim_memset(NULL, to, 0, 1, NULL), CPRIM_ERROR_NULL_HANDLE, "cprim_memset");
    ASSERT_REFUSED(cprim_memset(queue, NULL, 0, 1, NULL), null, "to is NULL");
    ASSERT_REFUSED(cprim_memset(queue, to, 0, SIZE_MAX, NULL), invalid, "overflows");
    ASSERT_REFUSED(cprim_memset(queue, to, 0, 1, &bitwise), invalid, "CPRIM_BITWISE");
    ASSERT_REFUSED(cprim_memcpy(queue, to, NULL, 1, NULL), null, "from is NULL");
    ASSERT_REFUSED(cprim_memcpy(queue, to, to, 1, NULL), invalid, "overlap");
    ASSERT_REFUSED(cprim_memmove(queue, NULL, from, 1, NULL), null, "to is NULL");
    ASSERT_REFUSED(cprim_memmove(queue, to, from, SIZE_MAX, NULL), invalid, "overflows");
    ASSERT_REFUSED(cprim_fill(queue, to, NULL, 3, 3, NULL), null, "pattern is NULL");
    ASSERT_REFUSED(cprim_fill(queue, to, from, 4, SIZE_MAX / 2, NULL), invalid, "overflows");
    ASSERT_REFUSED(cprim_fill(queue, to, to + 8, 3, 3, NULL), invalid, "overlap");
    ASSERT_REFUSED(cprim_memcpy_2d(queue, to, 3, from, 4, 4, 2, NULL), invalid, "to_pitch is 3");
    ASSERT_REFUSED(cprim_memcpy_2d(queue, to, 4, from, 0, 4, 2, NULL), invalid, "from_pitch is 0");
    ASSERT_REFUSED(cprim_memcpy_2d(queue, to, SIZE_MAX, from, 4, 4, 2, NULL), invalid, "overflows");
    ASSERT_REFUSED(cprim_memcpy_2d(queue, to, 4, NULL, 4, 4, 2, NULL), null, "from is NULL");

    ASSERT_OK(cprim_memcpy(queue, NULL, NULL, 0, NULL));
    ASSERT_OK(cprim_memmove(queue, NULL, NULL, 0, NULL));
    ASSERT_OK(cprim_memset(queue, NULL, 0, 0, NULL));
    ASSERT_OK(cprim_fill(queue, NULL, NULL, 3, 0, NULL));
    ASSERT_OK(cprim_fill(queue, NULL, NULL, 0, 3, NULL));
    ASSERT_OK(cprim_memcpy_2d(queue, NULL, 0, NULL, 0, 5, 0, NULL));
    ASSERT_OK(cprim_memcpy_2d(queue, NULL, 0, NULL, 0, 0, 5, NULL));
    arena_finish(&memory);
}

Test(copy_rules, only_copies_take_another_devices_memory) {
    skip_without_two_devices();
    arena memory = arena_new(ARENA_OTHER_DEVICE, 1000, 0);
    void *const to = arena_take(&memory, 100, 0).data;
    const cprim_status wrong = CPRIM_ERROR_INVALID_DEVICE;
    ASSERT_REFUSED(cprim_memset(test_queue(), to, 0, 9, NULL), wrong, "to is on device");
    ASSERT_REFUSED(cprim_fill(test_queue(), to, "abc", 3, 3, NULL), wrong, "to is on device");
    ASSERT_REFUSED(cprim_memset_batch(test_queue(), &to, 0, CPRIM_VIEW(&(int){9}, 1), NULL), wrong,
                   "to is on device");
    arena_finish(&memory);
}

/* A replay reads device and pinned memory afresh, and keeps small pageable inputs as they were. */
Test(copy_rules, a_graph_replays_every_call) {
    enum { BYTES = 3000 };
    cprim_queue *const queue = test_queue();
    for (arena_kind kind = ARENA_DEVICE; kind <= ARENA_PINNED; kind++) {
        arena memory = arena_new(kind, 7 * (BYTES + ARENA_OVERHEAD), test_seeds().at[0]);
        range parts[7];
        for (size_t i = 0; i < COUNT_OF(parts); i++) {
            parts[i] = arena_take(&memory, BYTES, i);
        }
        const range from = parts[0];
        char small[] = "abc";
        test_capture_begin(test_stream());
        ASSERT_OK(cprim_memcpy(queue, parts[1].data, from.data, BYTES, NULL));
        ASSERT_OK(cprim_memmove(queue, parts[1].data + 1, parts[1].data, BYTES - 1, NULL));
        ASSERT_OK(cprim_memcpy_2d(queue, parts[2].data, 2, from.data, 3, 2, 2, NULL));
        ASSERT_OK(cprim_fill(queue, parts[3].data, small, 3, 2, NULL));
        ASSERT_OK(cprim_memcpy(queue, parts[4].data, small, 3, NULL));
        ASSERT_OK(cprim_memcpy_2d(queue, parts[5].data, 1, small, 2, 1, 2, NULL));
        ASSERT_OK(cprim_memset(queue, parts[6].data, 9, BYTES, NULL));
        ASSERT_REFUSED(cprim_memset(queue, small, 0, 3, NULL), CPRIM_ERROR_UNSUPPORTED, "pageable");
        ASSERT_REFUSED(cprim_memmove(queue, small + 1, small, 2, NULL), CPRIM_ERROR_UNSUPPORTED,
                       "pageable");
        hipGraphExec_t graph = test_capture_end(test_stream());
        memset(small, 'x', 3);
        test_replay(graph, test_stream());

        uint64_t state = 1;
        for (size_t i = 0; i < COUNT_OF(parts); i++) {
            test_random_bytes(&state, parts[i].model, BYTES);
            range_upload(parts[i]);
        }
        test_replay(graph, test_stream());
        parts[1].model[0] = from.model[0];
        memcpy(parts[1].model + 1, from.model, BYTES - 1);
        memcpy(parts[2].model, from.model, 2);
        memcpy(parts[2].model + 2, from.model + 3, 2);
        memcpy(parts[3].model, (char[]){'a', 'b', 'c', 'a', 'b', 'c'}, 6);
        memcpy(parts[4].model, (char[]){'a', 'b', 'c'}, 3);
        memcpy(parts[5].model, (char[]){'a', 'c'}, 2);
        memset(parts[6].model, 9, BYTES);
        ASSERT_HIP(hipGraphExecDestroy(graph));
        arena_finish(&memory);
    }
}

/* The size is asked for with pointers that do not overlap, and must do for ones that do. */
Test(copy_rules, memmove_takes_dirty_unaligned_scratch_of_the_size_asked_for) {
    enum { BYTES = 34567 };
    arena memory = arena_new(ARENA_DEVICE, 3 * BYTES, test_seeds().at[0]);
    const range both = arena_take(&memory, 2 * BYTES, 0);
    size_t needed = 0;
    cprim_options options = CPRIM_OPTIONS_INIT;
    options.scratch_needed = &needed;
    ASSERT_OK(cprim_memmove(test_queue(), both.data + BYTES, both.data, BYTES, &options));
    test_buffer scratch = test_buffer_new(needed, 1);
    options.scratch_needed = NULL;
    options.scratch = scratch.data;
    options.scratch_bytes = needed - 1;
    ASSERT_REFUSED(cprim_memmove(test_queue(), both.data + 7, both.data, BYTES, &options),
                   CPRIM_ERROR_INVALID_VALUE, "scratch_bytes");
    options.scratch_bytes = needed;
    ASSERT_OK(cprim_memmove(test_queue(), both.data + 7, both.data, BYTES, &options));
    memmove(both.model + 7, both.model, BYTES);
    arena_finish(&memory);
    test_buffer_free(&scratch);
}

/* Compares some bytes at the start, around 2^31 and 2^32 and at the end with a repeating text. */
static void check_samples(const char *what, const unsigned char *data, size_t bytes,
                          const char *text, size_t phase) {
    unsigned char got[600];
    const size_t starts[] = {0, ((size_t)1 << 31) - 300, ((size_t)1 << 32) - 300,
                             bytes - sizeof got};
    for (size_t s = 0; s < COUNT_OF(starts); s++) {
        test_describe("%s, at %zu", what, starts[s]);
        ASSERT_OK(cprim_memcpy(test_queue(), got, data + starts[s], sizeof got, NULL));
        for (size_t i = 0; i < sizeof got; i++) {
            ASSERT_EQUAL(got[i], text[(phase + starts[s] + i) % strlen(text)]);
        }
    }
}

Test(copy_rules, more_than_4_gib) {
    if (test_on_host() || test_effort() < 3) {
        cr_skip_test("needs a GPU and full effort");
    }
    cprim_queue *const queue = test_queue();
    const size_t bytes = (((size_t)1 << 32) / 7000 + 2) * 7000;
    test_buffer source = test_buffer_new(bytes, 1);
    test_buffer target = test_buffer_new(bytes, 6);
    unsigned char *const to = target.data;
    const unsigned char *const from = source.data;

    ASSERT_OK(cprim_fill(queue, source.data, "abcdefg", 7, bytes / 7, NULL));
    check_samples("fill", from, bytes, "abcdefg", 0);
    ASSERT_OK(cprim_memset(queue, to, 'x', bytes, NULL));
    check_samples("memset", to, bytes, "x", 0);
    ASSERT_OK(cprim_memcpy(queue, to, from + 1, bytes - 1, NULL));
    check_samples("memcpy", to, bytes - 1, "abcdefg", 1);
    ASSERT_OK(cprim_memmove(queue, to, to + 2, bytes - 3, NULL));
    check_samples("memmove", to, bytes - 3, "abcdefg", 3);
    ASSERT_OK(cprim_fill(queue, to, from + 5, 7000, bytes / 7000, NULL));
    check_samples("long pattern", to, bytes, "abcdefg", 5);
    ASSERT_OK(cprim_memset_batch(queue, &target.data, 'y', CPRIM_VIEW(&bytes, 1), NULL));
    check_samples("memset batch", to, bytes, "y", 0);
    ASSERT_OK(cprim_memcpy_batch(queue, &target.data, &(const void *){from}, CPRIM_VIEW(&bytes, 1),
                                 NULL));
    check_samples("memcpy batch", to, bytes, "abcdefg", 0);

    /* Two rows 2^32 apart, to the device and to pageable memory. */
    char rows[9] = "";
    ASSERT_OK(cprim_memcpy_2d(queue, to, (size_t)1 << 32, from + 1, (size_t)1 << 32, 4, 2, NULL));
    ASSERT_OK(cprim_memcpy_2d(queue, rows, 4, to, (size_t)1 << 32, 4, 2, NULL));
    cr_assert_str_eq(rows, "bcdefgab");
    test_buffer_free(&source);
    test_buffer_free(&target);
}
