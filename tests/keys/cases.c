/* The header's examples, the lists that are hard for other tools, and what is refused. */
#include "problem.h"

#include <stdio.h>
#include <stdlib.h>

#define ASSERT_ITEMS(array, ...)                                                                   \
    ASSERT_EQUAL(memcmp(array, (const int64_t[]){__VA_ARGS__}, sizeof((int64_t[]){__VA_ARGS__})), 0)

static const cprim_options apart = {.size = sizeof apart, .flags = CPRIM_NON_OVERLAPPING};

static cprim_keys *set_from(key_list list) {
    cprim_keys *const set = make_set(&list, 0);
    free_keys(&list);
    return set;
}

Test(examples, find_all) {
    cprim_keys *const set = set_from(KEYS_FROM("ab", "abcd", "b"));
    int64_t at[3];
    int64_t which[3];
    int64_t total = 0;
    ASSERT_OK(cprim_keys_find_all(test_queue(), CPRIM_VIEW("abcd", 4), set, CPRIM_OUT(at, 3),
                                  CPRIM_OUT(which, 3), CPRIM_OUT(&total, 1), NULL));
    ASSERT_ITEMS(at, 0, 0, 1);
    ASSERT_ITEMS(which, 0, 1, 2);
    ASSERT_EQUAL(total, 3);
    ASSERT_OK(cprim_keys_find_all(test_queue(), CPRIM_VIEW("abcd", 4), set, CPRIM_OUT(at, 3),
                                  CPRIM_OUT(which, 3), CPRIM_OUT(&total, 1), &apart));
    ASSERT_ITEMS(at, 0);
    ASSERT_ITEMS(which, 1);
    ASSERT_EQUAL(total, 1);
    ASSERT_OK(cprim_keys_find_all(test_queue(), CPRIM_VIEW("abcd", 4), set, CPRIM_NO_OUT,
                                  CPRIM_NO_OUT, CPRIM_OUT(&total, 1), NULL));
    ASSERT_EQUAL(total, 3);
    ASSERT_OK(cprim_keys_destroy(set));
}

Test(examples, count) {
    cprim_keys *const set = set_from(KEYS_FROM("ab", "ba", "c"));
    int64_t counts[3];
    ASSERT_OK(
        cprim_keys_count(test_queue(), CPRIM_VIEW("abab", 4), set, CPRIM_OUT(counts, 3), NULL));
    ASSERT_ITEMS(counts, 2, 1, 0);
    ASSERT_OK(
        cprim_keys_count(test_queue(), CPRIM_VIEW("abab", 4), set, CPRIM_OUT(counts, 3), &apart));
    ASSERT_ITEMS(counts, 2, 0, 0);
    ASSERT_OK(cprim_keys_destroy(set));
}

Test(examples, rows) {
    cprim_keys *const set = set_from(KEYS_FROM("ab", "b"));
    key_list rows = KEYS_FROM("xab", "a", "bb");
    int64_t out[3][3];
    ASSERT_OK(cprim_keys_search_rows(test_queue(), rows_of(&rows), set, CPRIM_OUT(out[0], 3),
                                     CPRIM_OUT(out[1], 3), CPRIM_OUT(out[2], 3), NULL));
    ASSERT_ITEMS(out, 1, 1, 0, 0, 2, 1, 2, 0, 2);
    free_keys(&rows);
    ASSERT_OK(cprim_keys_destroy(set));
}

/* ---- Hard lists */

static key_problem bytes_of(unsigned char byte, size_t n) {
    test_describe("%zu bytes", n);
    return (key_problem){.keys.type = CPRIM_U8,
                         .input = memset(test_malloc(n), byte, n),
                         .n = n,
                         .skew = 5,
                         .seed = test_seeds().at[0]};
}

Test(lists, no_keys_match_nothing) {
    key_problem problem = bytes_of(0, 1000);
    ASSERT_EQUAL(check_problem(&problem), 0);
}

/* Their numbers are in no order of length, and some come twice. */
Test(lists, keys_inside_keys) {
    key_problem problem = bytes_of('a', 700);
    for (size_t i = 0; i < 400; i++) {
        add_key(&problem.keys, problem.input, 1 + i * 77 % 300);
    }
    ASSERT_EQUAL(check_problem(&problem) > 200000, true);
}

Test(lists, ten_thousand_copies_of_one_key) {
    key_problem problem = bytes_of('.', 2000);
    for (size_t i = 0; i < 10001; i++) {
        add_key(&problem.keys, "needles", i == 5000 ? 7 : 6);
    }
    memcpy(problem.input + 250, "needles", 7);
    memcpy(problem.input + 1994, "needle", 6);
    ASSERT_EQUAL(check_problem(&problem), 20001);
}

/* More keys than one block links, and deeper than a node's depth counts. */
Test(lists, many_long_keys_that_are_shifts_of_each_other) {
    key_problem problem = bytes_of(0, 3000);
    uint64_t random = problem.seed;
    for (size_t i = 0; i < problem.n; i++) {
        problem.input[i] = i < 700 || i % 601 == 0 ? (unsigned char)test_random_below(&random, 2)
                                                   : problem.input[i - 700];
    }
    for (size_t i = 0; i < 1100; i++) {
        add_key(&problem.keys, problem.input + i, 100 + i % 200);
    }
    ASSERT_EQUAL(check_problem(&problem) > 1100, true);
}

Test(lists, a_key_of_64_kib_among_short_ones) {
    enum { M = 64 * 1024 };
    key_problem problem = bytes_of(0, 3 * M + 100);
    uint64_t random = problem.seed;
    test_random_bytes(&random, problem.input, problem.n);
    memcpy(problem.input + 2 * M + 100, problem.input + 9, M);
    add_key(&problem.keys, problem.input + 9, M);
    add_key(&problem.keys, problem.input + 8, M + 1);
    add_key(&problem.keys, problem.input + M, 12);
    add_key(&problem.keys, problem.input + 9, 1);
    ASSERT_EQUAL(check_problem(&problem) > 4, true);
}

/* Which matches are taken depends on the input's very start, through three levels of transitions.
 */
Test(lists, a_choice_that_reaches_through_the_whole_input) {
    key_problem problem = bytes_of('a', test_by_effort(10000, 300000, 3000000));
    problem.keys = KEYS_FROM("aaa", "baaaa", "aaaaaaa");
    problem.input[0] = 'b';
    ASSERT_EQUAL(check_problem(&problem) > problem.n, true);
}

/* Runs in which no choice is ever forgotten, between stretches in which all are, over several
 * chunks. */
Test(lists, periodic_runs_of_any_length_in_random_input) {
    for (size_t round = 0; round < test_by_effort(2, 4, 12); round++) {
        key_problem problem = bytes_of('a', test_by_effort(200000, 300000, 10000000));
        uint64_t random = problem.seed + round;
        const size_t longest_run = (size_t)300 << round % 3 * 4;
        for (size_t at = 0; at < problem.n; at += test_random_below(&random, longest_run)) {
            for (size_t left = test_random_below(&random, 600); left > 0 && at < problem.n;
                 left--) {
                problem.input[at++] = (unsigned char)"abc"[test_random_below(&random, 3)];
            }
        }
        problem.keys = KEYS_FROM("aaa", "ab", "bca", "cb", "cc", "baaaa");
        unsigned char key[700];
        add_key(&problem.keys, memset(key, 'a', sizeof key), (size_t[]){64, 700, 65, 5}[round % 4]);
        ASSERT_EQUAL(check_problem(&problem) > 1000, true);
    }
}

/* Key k spells k in base 16, so the input's words say which they are. From the usual effort on,
 * the shared filter is crowded. */
Test(lists, very_many_keys) {
    const size_t count = test_by_effort(5000, 80000, 10000000);
    enum { DIGITS = 11, WORDS = 3000 };
    key_problem problem = bytes_of(' ', WORDS * (DIGITS + 1));
    key_matches all = {0, NULL};
    char word[32];
    for (size_t key = 0; key < count; key++) {
        (void)snprintf(word, sizeof word, "%011zx", key);
        add_key(&problem.keys, word, DIGITS);
    }
    uint64_t random = problem.seed;
    for (size_t at = 0; at < problem.n; at += DIGITS + 1) {
        const size_t key = at == 0 ? count - 1 : test_random_below(&random, count + count / 2);
        (void)snprintf(word, sizeof word, "%011zx", key);
        memcpy(problem.input + at, word, DIGITS);
        if (key < count) {
            add_match(&all, at, key);
        }
    }
    check_calls(&problem, all);
    free_problem(&problem);
}

/* ---- Large inputs */

/* Keys lie across every boundary of the pieces, and a run that is taken greedily crosses one. */
Test(large, pageable_input_is_streamed) {
    const size_t piece = 2 << 20;
    key_problem problem = bytes_of('.', 4 * piece + 6);
    problem.is_pageable = true;
    problem.keys =
        KEYS_FROM("aaaaaaaaaaa", "xyz-xyz-xyz-xyz-xyz-", "aaaaaaaaaaaaa", "z-xyz-xyz-xy");
    memset(problem.input + piece - 500, 'a', 1001);
    for (size_t i = 2; i <= 4; i++) {
        for (size_t at = i * piece - 150; at < i * piece + 6; at++) {
            problem.input[at] = (unsigned char)"xyz-"[at % 4];
        }
    }
    ASSERT_EQUAL(check_problem(&problem) > 2000, true);
}

Test(large, positions_past_32_bits) {
    if (test_on_host()) {
        cr_skip_test("it needs a GPU");
    }
    const size_t n = ((size_t)1 << 32) + 1000;
    cprim_keys *const set = set_from(KEYS_FROM("needle in hay", "dle"));
    char *input = NULL;
    ASSERT_OK(cprim_alloc(test_queue(), CPRIM_MEMORY_DEVICE, n, (void **)&input));
    ASSERT_OK(cprim_memset(test_queue(), input, '.', n, NULL));
    ASSERT_OK(cprim_memcpy(test_queue(), input + n - 13, "needle in hay", 13, NULL));
    const int64_t first = (int64_t)n - 13;
    int64_t out[3];
    ASSERT_OK(cprim_keys_find_all(test_queue(), CPRIM_VIEW(input, n), set, CPRIM_OUT(out, 2),
                                  CPRIM_NO_OUT, CPRIM_OUT(out + 2, 1), NULL));
    ASSERT_ITEMS(out, first, first + 3, 2);
    ASSERT_OK(cprim_keys_find_all(test_queue(), CPRIM_VIEW(input, n), set, CPRIM_OUT(out + 1, 1),
                                  CPRIM_NO_OUT, CPRIM_OUT(out + 2, 1), &apart));
    ASSERT_ITEMS(out + 1, first, 1);
    const size_t bounds[] = {3, n};
    const cprim_rows row = {CPRIM_VIEW(input, n), CPRIM_VIEW(bounds, 1), CPRIM_VIEW(bounds + 1, 1)};
    ASSERT_OK(cprim_keys_search_rows(test_queue(), row, set, CPRIM_OUT(out, 1),
                                     CPRIM_OUT(out + 1, 1), CPRIM_OUT(out + 2, 1), NULL));
    ASSERT_ITEMS(out, first - 3, 0, 2);
    ASSERT_OK(cprim_free(test_queue(), input));
    ASSERT_OK(cprim_keys_destroy(set));
}
