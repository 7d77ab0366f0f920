/* On `host`, which counts loads: the work of a search does not grow with the key. */
#include "harness.h"
#include "words.h"

#include <cprim_host.h>
#include <stdlib.h>

static uint64_t loads_of_search(const search_setup *setup, size_t expected) {
    const uint64_t before = cprim_host_count().loads;
    check_search_gives(setup, expected);
    return (cprim_host_count().loads - before) / 2; /* the harness searches twice */
}

static uint64_t loads_of_count(const search_setup *setup, size_t expected) {
    const uint64_t before = cprim_host_count().loads;
    check_count_gives(setup, expected);
    return cprim_host_count().loads - before;
}

static double loads_per_item(word_family family, layout how, bool counting, size_t n, size_t m) {
    uint64_t random = test_seeds().at[0];
    unsigned char *const input = test_malloc(n);
    unsigned char *const key = test_malloc(m);
    make_words(family, &random, input, n, key, m);
    if (counting) {
        memcpy(key, input, m);
    }
    const match_list matches = find_letters(input, n, key, m);
    const search_setup setup = {.problem = {CPRIM_U8, input, key, n, m, CPRIM_EQ, 0},
                                .input_layout = how,
                                .block_size = 64,
                                .seed = test_seeds().at[0]};
    const size_t first = matches.count > 0 ? matches.at[0] : n;
    const uint64_t loads =
        counting ? loads_of_count(&setup, matches.count) : loads_of_search(&setup, first);
    cr_assert_gt(loads, 0);
    free(matches.at);
    free(input);
    free(key);
    return (double)loads / (double)(n + m);
}

/* A plain search makes up to m loads an item on these families. One bound on the loads for each
 * item of input and key holds for every m. It leaves room for the races between teams. */
static void check_work(layout how, bool counting) {
    const size_t n = test_by_effort(1 << 17, 1 << 18, 1 << 19);
    const size_t lengths[] = {300, 2000, 20000, n / 2};
    const double most = 40;
    for (word_family family = 0; family < WORD_FAMILIES; family++) {
        for (size_t i = 0; i < COUNT_OF(lengths); i++) {
            const double loads = loads_per_item(family, how, counting, n, lengths[i]);
            cr_expect_leq(loads, most, "%.1f loads an item in family %d [%s]", loads, family,
                          test_description());
        }
    }
}

Test(work, packed_items) {
    check_work(PACKED, false);
}

Test(work, strided_items) {
    check_work(STRIDED, false);
}

Test(work, counting_where_matches_are_dense) {
    check_work(PACKED, true);
}

Test(work, a_long_key_leaves_most_of_random_input_unread) {
    const size_t n = (size_t)16 << 20;
    uint64_t random = test_seeds().at[0];
    unsigned char *const input = random_items(&random, CPRIM_U8, n);
    const search_setup setup = {
        .problem = {CPRIM_U8, input, input + n - 4000, n, 4000, CPRIM_EQ, 0},
        .items_per_thread = UINT32_MAX, /* one block, on any machine */
        .shared_key_bytes = 4000};
    const uint64_t loads = loads_of_search(&setup, n - 4000);
    cr_assert_lt(loads, n / 16 / 10);
    free(input);
}

/* The body leaves out the key's edges. What fails there once must spare the other bodies. */
Test(work, near_misses_at_either_edge_do_not_defeat_the_skip) {
    enum { M = 4000, N = 100 * M };
    uint64_t random = test_seeds().at[0];
    unsigned char *const key = random_items(&random, CPRIM_U8, M);
    unsigned char *const input = test_malloc(N);
    for (size_t wrong = 0; wrong < M; wrong += M - 1) {
        for (size_t i = 0; i < N; i++) {
            input[i] = key[i % M] ^ (i % M == wrong ? 1 : 0);
        }
        const search_setup setup = {.problem = {CPRIM_U8, input, key, N, M, CPRIM_EQ, 0},
                                    .block_size = 256,
                                    .shared_key_bytes = 256};
        ASSERT_EQUAL(check_search_gives(&setup, N).methods_run, 1 << CPRIM_SEARCH_SKIP);
    }
    free(input);
    free(key);
}

static uint64_t loads_to_rule_out(const char *key, const unsigned char *input, size_t n) {
    const search_setup setup = {.problem = {CPRIM_U8, input, key, n, strlen(key), CPRIM_EQ, 0},
                                .items_per_thread = UINT32_MAX}; /* one team, on any machine */
    return loads_of_search(&setup, n);
}

/* Both halves of the key's last cell are common, and each refutes the other's candidates. */
Test(work, the_filter_finds_the_rare_part_of_a_key) {
    enum { N = 1 << 20 };
    const char text[] = "a commonand thisa commonand that";
    unsigned char *const input = test_malloc(N);
    for (size_t i = 0; i < N; i++) {
        input[i] = (unsigned char)text[i % strlen(text)];
    }
    const uint64_t rare_at_once = loads_to_rule_out("UNHEARD!a commonand thisand that", input, N);
    const uint64_t rare_inside = loads_to_rule_out("a commonUNHEARD!and thisand that", input, N);
    cr_assert_lt(rare_inside, rare_at_once + rare_at_once / 10);
    free(input);
}
