/* The manual's examples, inputs that have broken other libraries, and bad arguments. */
#include "question.h"

#include <math.h>
#include <stdlib.h>

static void check(locate_call call, size_t run, search_problem problem, size_t expected) {
    question asked = {call, run, {.problem = problem}};
    check_answer(&asked, expected);
    asked.setup.input_layout = STRIDED;
    check_answer(&asked, expected);
}

Test(cases, the_manuals_examples) {
    const int32_t sevens[] = {7, 1, 7, 7, 9};
    const int32_t steps[] = {1, 3, 3, 2};
    check(SEARCH_N, 2, (search_problem){CPRIM_I32, sevens, sevens, 5, 1, CPRIM_EQ, 0}, 2);
    check(SEARCH_N, 3, (search_problem){CPRIM_I32, sevens, sevens, 5, 1, CPRIM_EQ, 0}, 5);
    check(SEARCH_N, 3, (search_problem){CPRIM_I32, sevens, sevens, 5, 1, CPRIM_GE, 0}, 2);
    check(FIND_FIRST_OF, 0, (search_problem){CPRIM_U8, "key = 1;", ";=", 8, 2, CPRIM_EQ, 0}, 4);
    check(ADJACENT_FIND, 0, (search_problem){CPRIM_I32, steps, steps, 4, 0, CPRIM_EQ, 0}, 1);
    check(ADJACENT_FIND, 0, (search_problem){CPRIM_I32, steps, steps, 4, 0, CPRIM_GT, 0}, 2);
}

Test(cases, empty_and_oversized) {
    check(SEARCH_N, 0, (search_problem){CPRIM_U8, "abc", "x", 3, 1, CPRIM_EQ, 0}, 0);
    check(SEARCH_N, 4, (search_problem){CPRIM_U8, "aaa", "a", 3, 1, CPRIM_EQ, 0}, 3);
    check(SEARCH_N, SIZE_MAX, (search_problem){CPRIM_U8, "aaa", "a", 3, 1, CPRIM_EQ, 0}, 3);
    check(FIND_FIRST_OF, 0, (search_problem){CPRIM_U8, "abc", "", 3, 0, CPRIM_NE, 0}, 3);
    check(ADJACENT_FIND, 0, (search_problem){CPRIM_U8, "a", "", 1, 0, CPRIM_NE, 0}, 1);
}

Test(cases, padding_does_not_match) {
    check(SEARCH_N, 2, (search_problem){CPRIM_U8, "\0\7\7\0", "", 4, 1, CPRIM_EQ, 0}, 4);
    check(FIND_FIRST_OF, 0,
          (search_problem){CPRIM_U16, (uint16_t[]){7, 7, 7}, (uint16_t[]){0, 1}, 3, 2, CPRIM_EQ, 0},
          3);
    check(ADJACENT_FIND, 0, (search_problem){CPRIM_U8, "\0\7\0", "", 3, 0, CPRIM_EQ, 0}, 3);
}

Test(cases, zeros_and_nans) {
    const float input[] = {NAN, NAN, -0.0F, 0.0F};
    const float set[] = {NAN, 0.0F};
    check(SEARCH_N, 2, (search_problem){CPRIM_F32, input, set, 4, 1, CPRIM_EQ, 0}, 4);
    check(SEARCH_N, 4, (search_problem){CPRIM_F32, input, set, 4, 1, CPRIM_NE, 0}, 0);
    check(SEARCH_N, 2, (search_problem){CPRIM_F32, input, set + 1, 4, 1, CPRIM_EQ, 0}, 2);
    check(FIND_FIRST_OF, 0, (search_problem){CPRIM_F32, input, set, 4, 2, CPRIM_EQ, 0}, 2);
    check(FIND_FIRST_OF, 0, (search_problem){CPRIM_F32, input, set, 4, 2, CPRIM_LE, 0}, 2);
    check(ADJACENT_FIND, 0, (search_problem){CPRIM_F32, input, set, 4, 0, CPRIM_EQ, 0}, 2);
    check(ADJACENT_FIND, 0, (search_problem){CPRIM_F32, input, set, 4, 0, CPRIM_EQ, CPRIM_BITWISE},
          0);
}

Test(cases, every_byte_and_only_ascii_letters_have_a_case) {
    unsigned char bytes[256];
    for (size_t i = 0; i < 256; i++) {
        bytes[i] = (unsigned char)i;
    }
    for (size_t i = 0; i < 256; i++) {
        const bool is_letter = (i | 0x20) >= 'a' && (i | 0x20) <= 'z';
        question asked = {
            FIND_FIRST_OF,
            0,
            {.problem = {CPRIM_U8, bytes, bytes + i, 256, 1, CPRIM_EQ, CPRIM_IGNORE_CASE}}};
        check_answer(&asked, is_letter ? i & ~0x20U : i);
        const unsigned char pair[] = {bytes[i], bytes[i ^ 0x20]};
        asked.call = ADJACENT_FIND;
        asked.setup.problem.input = pair;
        asked.setup.problem.n = 2;
        check_answer(&asked, is_letter ? 0 : 2);
    }
}

/* So many members that the filter passes many items wrongly. Members are odd, other items even. */
Test(cases, large_sets) {
    const cprim_type types[] = {CPRIM_U8, CPRIM_U16, CPRIM_F32, CPRIM_I64,
                                CPRIM_TUPLE(CPRIM_F64, 2)};
    const size_t n = test_by_effort(1500, 5000, 100000);
    const size_t m = 20000;
    uint64_t random = test_seeds().at[0];
    for (size_t t = 0; t < COUNT_OF(types); t++) {
        const size_t size = cprim_type_size(types[t]);
        unsigned char *const input = random_items(&random, types[t], n + m);
        for (size_t i = 0; i < n + m; i++) {
            input[i * size] = (unsigned char)((input[i * size] & 0xfe) | (i >= n ? 1 : 0));
        }
        const question asked = {
            FIND_FIRST_OF, 0, {.problem = {types[t], input, input + n * size, n, m, CPRIM_EQ, 0}}};
        check_answer(&asked, n);
        const size_t place = test_random_below(&random, n);
        memcpy(input + place * size, input + (n + m - 1) * size, size);
        check_answer(&asked, place);
        free(input);
    }
}

/* On both sides of the size up to which a perfect hash is sought. */
Test(cases, every_item_of_two_bytes) {
    enum { N = 1 << 16 };
    uint16_t *const input = test_malloc(N * sizeof *input);
    uint64_t random = test_seeds().at[0];
    for (size_t m = 2; m <= 18; m += test_by_effort(5, 1, 1)) {
        for (size_t i = 0; i < N; i++) {
            const size_t j = test_random_below(&random, i + 1);
            input[i] = j < i ? input[j] : 0;
            input[j] = (uint16_t)i;
        }
        const question asked = {
            FIND_FIRST_OF, 0, {.problem = {CPRIM_U16, input, input + N - m, N, m, CPRIM_EQ, 0}}};
        check_answer(&asked, N - m);
    }
    free(input);
}

Test(cases, a_graph_follows_its_input) {
    enum { N = 50000, RUN = 9000 };
    test_buffer input = test_buffer_new(N, 0);
    test_buffer positions = test_buffer_new(LOCATE_CALLS * sizeof(uint64_t), 0);
    cprim_options differs = CPRIM_OPTIONS_INIT;
    differs.compare = CPRIM_NE;
    test_capture_begin(test_stream());
    for (locate_call call = 0; call < LOCATE_CALLS; call++) {
        ASSERT_OK(ask(call, RUN, test_queue(), CPRIM_VIEW_AS(CPRIM_U8, input.data, N),
                      CPRIM_VIEW("a", 1), CPRIM_OUT((uint64_t *)positions.data + call, 1),
                      call == ADJACENT_FIND ? &differs : NULL));
    }
    hipGraphExec_t graph = test_capture_end(test_stream());
    const size_t places[] = {3, 40000, N, 9};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        static char text[N + RUN];
        memset(text, '.', N);
        memset(text + places[i], 'a', RUN);
        uint64_t at[LOCATE_CALLS];
        test_buffer_write(&input, text);
        test_replay(graph, test_stream());
        test_buffer_read(&positions, at);
        ASSERT_EQUAL(at[SEARCH_N], places[i]);
        ASSERT_EQUAL(at[FIND_FIRST_OF], places[i]);
        ASSERT_EQUAL(at[ADJACENT_FIND], places[i] == N ? N : places[i] - 1);
    }
    ASSERT_HIP(hipGraphExecDestroy(graph));
    test_buffer_free(&input);
    test_buffer_free(&positions);
}

Test(cases, bad_arguments_write_nothing) {
    size_t at = 77;
    const cprim_out out = CPRIM_OUT(&at, 1);
    const cprim_view text = CPRIM_VIEW("abba", 4);
    const cprim_view letter = CPRIM_VIEW("b", 1);
    const cprim_view number = CPRIM_VIEW(((const int32_t[]){1}), 1);
    const cprim_view opaque = CPRIM_VIEW_AS(CPRIM_OPAQUE(2), "ab", 1);
    cprim_queue *const queue = test_queue();
    for (locate_call call = 0; call < LOCATE_CALLS; call++) {
        const cprim_status invalid = CPRIM_ERROR_INVALID_VALUE;
        cprim_options options = CPRIM_OPTIONS_INIT;
        ASSERT_REFUSED(ask(call, 2, NULL, text, letter, out, NULL), CPRIM_ERROR_NULL_HANDLE,
                       "queue");
        ASSERT_REFUSED(ask(call, 2, queue, CPRIM_VIEW_AS(CPRIM_U8, NULL, 4), letter, out, NULL),
                       CPRIM_ERROR_NULL_POINTER, "input.data");
        ASSERT_REFUSED(ask(call, 2, queue, opaque, opaque, out, NULL), invalid, "no comparison");
        ASSERT_REFUSED(ask(call, 2, queue, text, letter, CPRIM_OUT(&at, 0), NULL), invalid,
                       "position.count");
        options.flags = CPRIM_NON_OVERLAPPING;
        ASSERT_REFUSED(ask(call, 2, queue, text, letter, out, &options), invalid,
                       "CPRIM_NON_OVERLAPPING");
        options.flags = CPRIM_IGNORE_CASE;
        ASSERT_REFUSED(ask(call, 2, queue, number, number, out, &options), invalid, "use U8");
        options.compare = CPRIM_LT;
        ASSERT_REFUSED(ask(call, 2, queue, text, letter, out, &options), invalid, "ordering");
    }
    ASSERT_REFUSED(cprim_search_n(queue, text, text, 2, out, NULL), CPRIM_ERROR_INVALID_VALUE,
                   "cprim_search_n: value.count is 4");
    ASSERT_REFUSED(cprim_find_first_of(queue, text, number, out, NULL), CPRIM_ERROR_INVALID_VALUE,
                   "set.type is I32");
    ASSERT_EQUAL(at, 77);
    for (locate_call call = 0; call < LOCATE_CALLS; call++) {
        at = 77;
        ASSERT_OK(ask(call, 2, queue, text, letter, out, NULL));
        ASSERT_EQUAL(at, 1);
    }
}
