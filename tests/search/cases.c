/* Inputs that have broken other libraries. */
#include "harness.h"

#include <math.h>
#include <stdlib.h>

static void check(cprim_type type, const void *input, size_t n, const void *key, size_t m,
                  cprim_compare compare, uint32_t flags, size_t expected) {
    search_setup setup = {.problem = {type, input, key, n, m, compare, flags}, .every_call = true};
    for (; setup.input_layout <= STRIDED; setup.input_layout++) {
        check_search_gives(&setup, expected);
        if (m <= 3000) {
            check_search(&setup);
        }
    }
}

static void check_text(const char *input, size_t n, const char *key, uint32_t flags,
                       size_t expected) {
    check(CPRIM_U8, input, n, key, strlen(key), CPRIM_EQ, flags, expected);
}

Test(cases, small_texts) {
    char text[4097] = {0};
    memset(text, 'x', 4093);
    memcpy(text + 4093, "END", 4);
    check_text(text, 4096, "END", 0, 4093);
    check_text("one two three", 12, "three", 0, 12);
    check_text("ab", 2, "abc", 0, 2);
    check_text("\x41\xff\x3e\xbe\x41", 5, "\xbe", 0, 3);
    check(CPRIM_I8, "\x41\xff\x3e\xbe\x41", 5, "\xbe", 1, CPRIM_EQ, 0, 3);
    check(CPRIM_U8, "\7\7\7\7\7\7\7\7\7\7\7\7\7", 13, "\0", 2, CPRIM_EQ, 0, 13);
}

Test(cases, the_byte_after_the_input_is_not_input) {
    test_buffer text = test_buffer_from("one two three", 13, 0);
    size_t at = 0;
    ASSERT_OK(cprim_search(test_queue(), CPRIM_VIEW_AS(CPRIM_U8, text.data, 12),
                           CPRIM_VIEW("three", 5), CPRIM_OUT(&at, 1), NULL));
    ASSERT_EQUAL(at, 12);
    test_buffer_free(&text);
}

Test(cases, a_key_that_overlaps_itself) {
    const cprim_view input = CPRIM_VIEW("a:::b::", 7);
    cprim_options options = CPRIM_OPTIONS_INIT;
    for (size_t apart = 0; apart < 2; apart++, options.flags = CPRIM_NON_OVERLAPPING) {
        const uint32_t expected[2][5] = {{1, 2, 5, 9, 9}, {1, 5, 9, 9, 9}};
        uint32_t positions[5] = {9, 9, 9, 9, 9};
        size_t total = 0;
        ASSERT_OK(cprim_find_all(test_queue(), input, CPRIM_VIEW("::", 2), CPRIM_OUT(positions, 5),
                                 CPRIM_OUT(&total, 1), &options));
        ASSERT_EQUAL(total, 3 - apart);
        cr_assert_arr_eq(positions, expected[apart], sizeof positions);
    }
}

Test(cases, what_only_some_calls_take) {
    const cprim_view text = CPRIM_VIEW("abc", 3);
    size_t result = 7;
    const cprim_out out = CPRIM_OUT(&result, 1);
    cprim_options apart = CPRIM_OPTIONS_INIT;
    apart.flags = CPRIM_NON_OVERLAPPING;
    ASSERT_REFUSED(cprim_count(test_queue(), text, CPRIM_VIEW("", 0), out, NULL),
                   CPRIM_ERROR_INVALID_VALUE, "key.count is 0");
    ASSERT_REFUSED(cprim_find_all(test_queue(), text, CPRIM_VIEW("", 0), out, out, NULL),
                   CPRIM_ERROR_INVALID_VALUE, "key.count is 0");
    ASSERT_REFUSED(cprim_find_end(test_queue(), text, text, out, &apart), CPRIM_ERROR_INVALID_VALUE,
                   "NON_OVERLAPPING");
    ASSERT_REFUSED(
        cprim_find_all(test_queue(), text, text, CPRIM_OUT_AS(CPRIM_U64, NULL, 1), out, NULL),
        CPRIM_ERROR_NULL_POINTER, "positions");
    ASSERT_REFUSED(
        cprim_find_all(test_queue(), text, text, CPRIM_OUT_AS(CPRIM_F64, &result, 1), out, NULL),
        CPRIM_ERROR_INVALID_VALUE, "positions");
    ASSERT_EQUAL(result, 7);
    ASSERT_OK(
        cprim_find_all(test_queue(), text, text, CPRIM_OUT_AS(CPRIM_U64, NULL, 0), out, NULL));
    ASSERT_EQUAL(result, 1);
}

Test(cases, operand_order) {
    check(CPRIM_I32, (int32_t[]){1, 5, 2, 7}, 4, (int32_t[]){4}, 1, CPRIM_GT, 0, 1);
}

Test(cases, zeros_and_nans) {
    const float input[] = {NAN, -0.0F};
    check(CPRIM_F32, input, 2, (float[]){0.0F}, 1, CPRIM_EQ, 0, 1);
    check(CPRIM_F32, input, 2, (float[]){NAN}, 1, CPRIM_EQ, 0, 2);
    check(CPRIM_F32, input, 2, (float[]){0.0F}, 1, CPRIM_EQ, CPRIM_BITWISE, 2);
    check(CPRIM_F32, input, 2, (float[]){NAN}, 1, CPRIM_EQ, CPRIM_BITWISE, 0);
    check(CPRIM_F32, input, 2, (float[]){NAN}, 1, CPRIM_NE, 0, 0);
}

Test(cases, a_nan_deep_in_a_long_key) {
    enum { N = 40000, M = 3000 };
    double *const input = test_malloc(N * sizeof *input);
    for (size_t i = 0; i < N; i++) {
        input[i] = i == 35000 ? NAN : 1;
    }
    check(CPRIM_F64, input, N, input + 33000, M, CPRIM_EQ, 0, N);
    check(CPRIM_F64, input, N, input + 33000, M, CPRIM_EQ, CPRIM_BITWISE, 33000);
    free(input);
}

Test(cases, tuples_match_on_item_boundaries_only) {
    check(CPRIM_TUPLE(CPRIM_U8, 3), "xabcxxabc", 3, "abc", 1, CPRIM_EQ, 0, 2);
    check(CPRIM_I64, (int32_t[]){0, 1, 2, 0, 1, 2}, 3, (int32_t[]){1, 2}, 1, CPRIM_EQ, 0, 2);
}

Test(cases, only_ascii_letters_have_a_case) {
    unsigned char bytes[256];
    for (size_t i = 0; i < 256; i++) {
        bytes[i] = (unsigned char)i;
    }
    for (size_t i = 0; i < 256; i++) {
        check(CPRIM_U8, bytes, 256, &bytes[i], 1, CPRIM_EQ, CPRIM_IGNORE_CASE,
              i >= 'a' && i <= 'z' ? i - 0x20 : i);
    }
    check_text("a Needle, a NEEDLE", 18, "nEEdle", CPRIM_IGNORE_CASE, 2);
}

Test(cases, indices_are_clamped) {
    const int32_t items[] = {10, 20, 30, 40}; /* the last is beyond the extent */
    const int64_t indices[] = {1, -5, 99, INT64_MIN, 3};
    test_buffer data = test_buffer_from(items, sizeof items, 0);
    test_buffer picks = test_buffer_from(indices, sizeof indices, 0);
    /* Each of the two arrays on the device and in pageable memory. */
    for (unsigned places = 0; places < 4; places++) {
        cprim_view input = CPRIM_VIEW_AS(CPRIM_I32, places & 1 ? data.data : items, 5);
        input.indices = places & 2 ? picks.data : indices;
        input.index_type = CPRIM_I64;
        input.extent = 3;
        size_t at = 9;
        ASSERT_OK(cprim_search(test_queue(), input, CPRIM_VIEW(((int32_t[]){10, 30, 10, 30}), 4),
                               CPRIM_OUT(&at, 1), NULL));
        ASSERT_EQUAL(at, 1);
    }
    test_buffer_free(&data);
    test_buffer_free(&picks);
}

static size_t search_filled(size_t n, int byte, size_t place, const void *key, size_t m) {
    test_buffer input = test_buffer_new(n, 0);
    ASSERT_HIP(hipMemsetAsync(input.data, byte, n, test_stream()));
    if (place < n) {
        ASSERT_OK(cprim_memcpy(test_queue(), (char *)input.data + place, key, m, NULL));
    }
    cprim_view view = CPRIM_VIEW_AS(CPRIM_U8, input.data, n);
    size_t at = 0;
    ASSERT_OK(
        cprim_search(test_queue(), view, CPRIM_VIEW_AS(CPRIM_U8, key, m), CPRIM_OUT(&at, 1), NULL));
    test_buffer_free(&input);
    return at;
}

Test(cases, quadratic_for_a_plain_search) {
    const size_t n = test_by_effort(1, 64, 64) << 20;
    char key[4096];
    memset(key, 'a', sizeof key);
    key[2048] = 'b';
    ASSERT_EQUAL(search_filled(n, 'a', n, key, sizeof key), n);
}

Test(cases, past_2_to_the_32) {
    if (test_effort() < 3) {
        cr_skip_test("needs 4 GiB, and runs at effort 3");
    }
    const size_t four_gib = (size_t)1 << 32;
    const size_t n = four_gib + 4096;
    uint64_t random = 1;
    unsigned char key[1000];
    test_random_bytes(&random, key, sizeof key);
    ASSERT_EQUAL(search_filled(n, 'x', four_gib + 5, "needle", 6), four_gib + 5);
    ASSERT_EQUAL(search_filled(n, 'x', four_gib + 5, key, sizeof key), four_gib + 5);

    /* Runs that are too short bring in Two-Way, and an order takes the general kernel. */
    test_buffer input = test_buffer_new(n, 0);
    char *const bytes = input.data;
    ASSERT_HIP(hipMemset(bytes, 0, n));
    for (size_t at = 0; at < 60000; at += 1000) {
        ASSERT_HIP(hipMemset(bytes + at, 7, 999));
    }
    ASSERT_HIP(hipMemset(bytes + four_gib + 5, 7, sizeof key));
    ASSERT_HIP(hipDeviceSynchronize());
    memset(key, 7, sizeof key);
    cprim_options options = CPRIM_OPTIONS_INIT;
    for (size_t i = 0; i < 2; i++, options.compare = CPRIM_GE) {
        size_t at = 0;
        ASSERT_OK(cprim_search(test_queue(), CPRIM_VIEW(bytes, n), CPRIM_VIEW(key, sizeof key),
                               CPRIM_OUT(&at, 1), &options));
        ASSERT_EQUAL(at, four_gib + 5);
    }

    /* The zeros match all over, and the sevens here and there. */
    const cprim_view all = CPRIM_VIEW(bytes, n);
    size_t result = 0;
    size_t positions[62] = {0};
    ASSERT_OK(cprim_find_end(test_queue(), all, CPRIM_VIEW(key, sizeof key), CPRIM_OUT(&result, 1),
                             NULL));
    ASSERT_EQUAL(result, four_gib + 5);
    for (options.compare = CPRIM_EQ; options.flags <= CPRIM_NON_OVERLAPPING;
         options.flags += CPRIM_NON_OVERLAPPING) {
        ASSERT_OK(cprim_find_all(test_queue(), all, CPRIM_VIEW(key, 999), CPRIM_OUT(positions, 62),
                                 CPRIM_OUT(&result, 1), &options));
        ASSERT_EQUAL(result, options.flags == 0 ? 62 : 61);
        ASSERT_EQUAL(positions[60], four_gib + 5);
    }
    ASSERT_HIP(hipMemsetAsync(bytes, 0, 60000, test_stream()));
    ASSERT_OK(cprim_count(test_queue(), all, CPRIM_VIEW("", 1), CPRIM_OUT(&result, 1), NULL));
    ASSERT_EQUAL(result, n - sizeof key);
    const size_t bounds[] = {1, n, 0, 3};
    const cprim_rows row = {all, CPRIM_VIEW(bounds, 1), CPRIM_VIEW(bounds + 1, 1)};
    const cprim_rows keys = {CPRIM_VIEW(key, 3), CPRIM_VIEW(bounds + 2, 1),
                             CPRIM_VIEW(bounds + 3, 1)};
    ASSERT_OK(cprim_search_rows(test_queue(), row, keys, CPRIM_OUT(&result, 1), NULL));
    ASSERT_EQUAL(result, four_gib + 4);

    uint32_t narrow = 0;
    ASSERT_REFUSED(cprim_search(test_queue(), CPRIM_VIEW(bytes, n), CPRIM_VIEW(key, 1),
                                CPRIM_OUT(&narrow, 1), NULL),
                   CPRIM_ERROR_INVALID_VALUE, "cannot hold");
    test_buffer_free(&input);
}

Test(cases, a_key_as_long_as_the_input) {
    const size_t n = test_by_effort(70000, 300000, 3000000);
    unsigned char *const input = test_malloc(2 * n);
    memset(input, 5, 2 * n);
    check(CPRIM_U8, input, n, input, n, CPRIM_EQ, 0, 0);
    input[n - n / 4] = 6;
    check(CPRIM_U8, input, 2 * n, input + n, n, CPRIM_EQ, 0, n - n / 4 + 1);
    free(input);
}

Test(cases, dirty_unaligned_scratch_and_a_query_on_nothing) {
    size_t at = 7;
    size_t needed = 0;
    cprim_options options = CPRIM_OPTIONS_INIT;
    options.scratch_needed = &needed;
    ASSERT_OK(cprim_search(test_queue(), CPRIM_VIEW_AS(CPRIM_U8, NULL, 0), CPRIM_VIEW("END", 3),
                           CPRIM_OUT(&at, 1), &options));
    cr_assert_gt(needed, 0);
    ASSERT_EQUAL(at, 7);

    char text[4097] = {0};
    memset(text, 'x', 4093);
    memcpy(text + 4093, "END", 4);
    const cprim_view input = CPRIM_VIEW(text, 4096);
    ASSERT_OK(cprim_search(test_queue(), input, CPRIM_VIEW("END", 3), CPRIM_OUT(&at, 1), &options));
    test_buffer scratch = test_buffer_new(needed, 1);
    ASSERT_HIP(hipMemsetAsync(scratch.data, 0xff, needed, test_stream()));
    options.scratch_needed = NULL;
    options.scratch = scratch.data;
    options.scratch_bytes = needed;
    ASSERT_OK(cprim_search(test_queue(), input, CPRIM_VIEW("END", 3), CPRIM_OUT(&at, 1), &options));
    ASSERT_EQUAL(at, 4093);
    test_buffer_free(&scratch);
}

/* Between replays the data changes so much that another method settles each search. */
Test(cases, a_graph_follows_its_input_and_key) {
    enum { N = 60000, M = 600 };
    static unsigned char input[N];
    unsigned char key[M];
    test_buffer source = test_buffer_new(N, 0);
    test_buffer copy = test_buffer_new(N, 0);
    test_buffer device_key = test_buffer_new(M, 0);
    test_buffer position = test_buffer_new(sizeof(uint64_t), 0);
    cprim_options options = CPRIM_OPTIONS_INIT;
    options.shared_key_bytes = M;
    hipStream_t stream = test_stream();
    test_capture_begin(stream);
    ASSERT_OK(cprim_memcpy(test_queue(), copy.data, source.data, N, NULL));
    ASSERT_OK(cprim_search(test_queue(), CPRIM_VIEW_AS(CPRIM_U8, copy.data, N),
                           CPRIM_VIEW_AS(CPRIM_U8, device_key.data, M),
                           CPRIM_OUT_AS(CPRIM_U64, position.data, 1), &options));
    hipGraphExec_t graph = test_capture_end(stream);

    const size_t places[] = {3, 9, N, 50000, 40000, N, 17};
    uint64_t random = 1;
    for (size_t replay = 0; replay < COUNT_OF(places); replay++) {
        test_random_bytes(&random, key, M);
        test_random_bytes(&random, input, N);
        if (replay >= 3 && replay <= 5) {
            memset(key, 0, M);
            key[M / 2] = replay == 3 ? 1 : 0;
            for (size_t i = 0; i < N; i++) {
                input[i] = replay > 3 && i % 500 == 499 ? 1 : 0;
            }
        }
        if (places[replay] < N) {
            memcpy(input + places[replay], key, M);
        }
        uint64_t at = 0;
        test_buffer_write(&source, input);
        test_buffer_write(&device_key, key);
        test_replay(graph, stream);
        test_buffer_read(&position, &at);
        ASSERT_EQUAL(at, places[replay]);
    }
    ASSERT_HIP(hipGraphExecDestroy(graph));
    test_buffer_free(&source);
    test_buffer_free(&copy);
    test_buffer_free(&device_key);
    test_buffer_free(&position);
}

/* The larger input is streamed. */
Test(cases, find_all_does_without_either_output) {
    enum { LARGE = 9 << 20 };
    char *const text = calloc(LARGE, 1);
    const cprim_view key = CPRIM_VIEW("::", 2);
    cprim_options options = CPRIM_OPTIONS_INIT;
    for (size_t i = 0; i < 4; i++) {
        const size_t n = i / 2 == 0 ? 100 : LARGE;
        const cprim_view input = CPRIM_VIEW(text, n);
        const bool is_apart = i % 2 != 0;
        uint32_t found[] = {7, 7, 7, 7};
        uint32_t total = 0;
        memset(text, 0, LARGE);
        memset(text + 1, ':', 3);
        memset(text + n - 2, ':', 2);
        options.flags = is_apart ? CPRIM_NON_OVERLAPPING : 0;
        cprim_queue *const queue = test_queue();
        ASSERT_OK(cprim_find_all(queue, input, key, CPRIM_OUT(found, 4), CPRIM_NO_OUT, &options));
        ASSERT_OK(cprim_find_all(queue, input, key, CPRIM_NO_OUT, CPRIM_OUT(&total, 1), &options));
        ASSERT_OK(cprim_find_all(queue, input, key, CPRIM_NO_OUT, CPRIM_NO_OUT, &options));
        ASSERT_EQUAL(total, is_apart ? 2 : 3);
        ASSERT_EQUAL(found[0], 1);
        ASSERT_EQUAL(found[total - 1], n - 2);
        ASSERT_EQUAL(found[total], 7);
    }
    ASSERT_REFUSED(cprim_count(test_queue(), key, key, CPRIM_NO_OUT, NULL),
                   CPRIM_ERROR_INVALID_ENUM, "total");
    ASSERT_OK(cprim_queue_finish(test_queue()));
    free(text);
}
