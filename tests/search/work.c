/* On `host`, which counts loads: the work of a search does not grow with the key. */
#include "collisions.h"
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
 * item of input and key holds for every m. It leaves room for the races between waves. */
static void check_work(layout how, bool counting) {
    const size_t n = test_by_effort(1 << 16, 1 << 17, 1 << 19);
    const size_t lengths[] = {3, 9, 16, 17, 47, 128, 129, 300, 2000, 20000, n / 2};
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

/* Every aligned start has the key's hash, and agrees with the key for long. */
Test(work, thue_morse_blocks_that_collide_in_the_hash) {
    const size_t n = test_by_effort(1 << 15, 1 << 16, 1 << 18);
    for (size_t m = 100; m <= 3000; m *= 5) {
        uint32_t *const input = colliding_words(n);
        uint32_t *const key = colliding_words(m);
        key[m / 2] ^= colliding_word();
        const search_setup setup = {.problem = {CPRIM_U8, input, key, 4 * n, 4 * m, CPRIM_EQ, 0}};
        const double loads = (double)loads_of_count(&setup, 0) / (double)(4 * (n + m));
        cr_expect_leq(loads, 40, "%.1f loads an item [%s]", loads, test_description());
        free(input);
        free(key);
    }
}

static double loads_per_row_item(word_family family, size_t length, size_t m) {
    enum { N = 1 << 16 };
    static unsigned char input[N + N / 2];
    static uint32_t bounds[4][N / 32];
    static uint32_t positions[N / 32];
    uint64_t random = test_seeds().at[0];
    const size_t rows = N / length;
    make_words(family, &random, input, N, input + N, m);
    for (size_t row = 0; row < rows; row++) {
        bounds[0][row] = (uint32_t)(row * length);
        bounds[1][row] = (uint32_t)((row + 1) * length);
        bounds[2][row] = N;
        bounds[3][row] = (uint32_t)(N + m);
    }
    const cprim_view items = CPRIM_VIEW(input, sizeof input);
    const uint64_t before = cprim_host_count().loads;
    ASSERT_OK(cprim_search_rows(
        test_queue(), (cprim_rows){items, CPRIM_VIEW(bounds[0], rows), CPRIM_VIEW(bounds[1], rows)},
        (cprim_rows){items, CPRIM_VIEW(bounds[2], rows), CPRIM_VIEW(bounds[3], rows)},
        CPRIM_OUT(positions, rows), NULL));
    const uint64_t loads = cprim_host_count().loads - before;
    for (size_t row = 0; row < rows; row++) {
        ASSERT_EQUAL(positions[row],
                     oracle_search(&(search_problem){CPRIM_U8, input + row * length, input + N,
                                                     length, m, CPRIM_EQ, 0}));
    }
    return (double)loads / (double)N;
}

Test(work, rows_with_a_key_each) {
    for (word_family family = 0; family < WORD_FAMILIES; family++) {
        for (size_t length = 256; length <= 16384; length *= 8) {
            const double loads = loads_per_row_item(family, length, length / 3);
            cr_expect_leq(loads, 40, "%.1f loads an item in family %d, rows of %zu", loads, family,
                          length);
        }
    }
}

static uint64_t loads_of_rows(size_t n, const uint32_t *begins, const uint32_t *ends, size_t rows) {
    unsigned char *const input = calloc(n, 1);
    uint32_t *const positions = test_malloc(rows * sizeof *positions);
    const uint32_t key_bounds[] = {0, 2};
    const uint64_t before = cprim_host_count().loads;
    ASSERT_OK(cprim_search_rows(
        test_queue(),
        (cprim_rows){CPRIM_VIEW(input, n), CPRIM_VIEW(begins, rows), CPRIM_VIEW(ends, rows)},
        (cprim_rows){CPRIM_VIEW("ab", 2), CPRIM_VIEW(key_bounds, 1), CPRIM_VIEW(key_bounds + 1, 1)},
        CPRIM_OUT(positions, rows), NULL));
    ASSERT_EQUAL(positions[rows - 1], ends[rows - 1] - begins[rows - 1]);
    free(input);
    free(positions);
    return cprim_host_count().loads - before;
}

Test(work, rows_with_one_key_cost_the_less_of_their_sum_and_their_items) {
    enum { N = 1 << 22, ROWS = 100 };
    uint32_t begins[ROWS];
    uint32_t ends[ROWS];
    for (uint32_t row = 0; row < ROWS; row++) {
        begins[row] = row * (N / ROWS);
        ends[row] = begins[row] + 100;
    }
    cr_assert_lt(loads_of_rows(N, begins, ends, ROWS), N / 16 / 20);
    for (uint32_t row = 0; row < ROWS; row++) {
        ends[row] = N;
    }
    cr_assert_lt(loads_of_rows(N, begins, ends, ROWS), N / 4);
}

/* The set has each of its members many times, and the input none of them. */
Test(work, find_first_of_is_linear_in_input_and_set) {
    enum { N = 40000, M = 30000 };
    static uint32_t input[N];
    static uint32_t set[M];
    for (uint32_t i = 0; i < N; i++) {
        input[i] = 2 * i;
        set[i % M] = 2 * (i % 5000) + 1;
    }
    for (uint32_t fields = 1; fields <= 3; fields += 2) {
        const cprim_type type = CPRIM_TUPLE(CPRIM_U32, fields);
        size_t position = 0;
        const uint64_t before = cprim_host_count().loads;
        ASSERT_OK(cprim_find_first_of(test_queue(), CPRIM_VIEW_AS(type, input, N / fields),
                                      CPRIM_VIEW_AS(type, set, M / fields), CPRIM_OUT(&position, 1),
                                      NULL));
        ASSERT_EQUAL(position, N / fields);
        cr_assert_lt(cprim_host_count().loads - before, 10 * (N + M));
    }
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
        check_search_gives(&setup, N);
        ASSERT_EQUAL(cprim_host_take_marks(), CPRIM_ENGINE_SKIP);
    }
    free(input);
    free(key);
}

static uint64_t loads_to_rule_out(const char *key, const unsigned char *input, size_t n) {
    const search_setup setup = {.problem = {CPRIM_U8, input, key, n, strlen(key), CPRIM_EQ, 0},
                                .items_per_thread = UINT32_MAX}; /* one wave, on any machine */
    return loads_of_search(&setup, n);
}

/* The key's first and last bytes are all common. */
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
