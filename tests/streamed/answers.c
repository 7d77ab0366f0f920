/* Matches at the pieces' edges, in every kind of view, and in very large input. */
#include "check.h"

#include <stdlib.h>
#include <sys/mman.h>

static const cprim_options plain = CPRIM_OPTIONS_INIT;

static void *zeros(size_t bytes) {
    return memset(test_malloc(bytes), 0, bytes);
}

/* The edge of the first piece, whether the search runs forwards or backwards. */
Test(answers, a_match_that_straddles_pieces_is_found_once) {
    enum { M = 3, N = LEAST / 8, EDGE = PIECE / 8 };
    const int64_t key[M] = {1, 2, 3};
    int64_t *const input = zeros(N * sizeof *input);
    for (size_t before = 0; before <= M; before += test_by_effort(2, 1, 1)) {
        test_describe("%zu of the key's items before the edge", before);
        size_t places[] = {EDGE - before, N - EDGE - before};
        for (size_t i = 0; i < 2; i++) {
            memcpy(input + places[i], key, sizeof key);
            check_searches(CPRIM_VIEW(input, N), CPRIM_VIEW(key, M), plain,
                           (matches){1, &places[i]}, CPRIM_U32, 3);
            memset(input + places[i], 0, sizeof key);
        }
    }
    check_searches(CPRIM_VIEW(input, N), CPRIM_VIEW(key, M), plain, (matches){0, NULL}, CPRIM_U64,
                   0);
    free(input);
}

/* The first piece's last start matches, and so does the second piece's first. */
Test(answers, the_only_match_of_a_piece_covers_one_in_the_next) {
    enum { M = 3, N = LEAST / 8, EDGE = PIECE / 8 };
    const int64_t ones[M + 1] = {1, 1, 1, 1};
    int64_t *const input = zeros(N * sizeof *input);
    size_t places[] = {EDGE - M, EDGE - M + 1};
    memcpy(input + places[0], ones, sizeof ones);
    check_searches(CPRIM_VIEW(input, N), CPRIM_VIEW(ones, M), plain, (matches){2, places},
                   CPRIM_U32, 3);
    free(input);
}

/* The key is one item over and over, and so is the input around each edge, so that every greedy
 * choice depends on the piece before. */
Test(answers, dense_matches_in_every_kind_of_view) {
    const cprim_type types[] = {CPRIM_TUPLE(CPRIM_U64, 3), CPRIM_TUPLE(CPRIM_U8, 7), CPRIM_U64,
                                CPRIM_TUPLE(CPRIM_I64, 255), CPRIM_U8};
    uint64_t random = test_seeds().at[0];
    for (size_t round = 0; round < test_by_effort(4, 7, 20); round++) {
        const cprim_type type = types[round % COUNT_OF(types)];
        const size_t size = cprim_type_size(type);
        const size_t n = (LEAST + test_random_below(&random, PIECE)) / size + 1;
        const size_t m = 1 + test_random_below(&random, round % 3 == 0 ? 60 : 6);
        const size_t layout = size == 1 ? 0 : round % 4;
        test_describe("%s, n %zu, m %zu, layout %zu, CPRIM_TEST_SEED=%zu",
                      cprim_name_type(type).text, n, m, layout, (size_t)test_seeds().at[0]);
        char *const packed = zeros(n * size);
        char *const key = memset(test_malloc(m * size), 1, m * size);
        for (size_t edge = 0; edge < n; edge += PIECE / size) {
            const size_t from = edge - test_random_below(&random, edge < 300 ? edge : 300);
            memset(packed + from * size, 1, ((edge + 200 < n ? edge + 200 : n) - from) * size);
        }
        const matches expected =
            plain_matches(CPRIM_VIEW_AS(type, packed, n), CPRIM_VIEW_AS(type, key, m));

        /* Packed; with gaps; backwards with gaps; and backwards through indices. */
        const size_t step = size + (layout == 0 ? 0 : cprim_scalar_size(type));
        char *const stored = test_malloc(n * step);
        uint32_t *const indices = test_malloc(n * sizeof *indices);
        for (size_t i = 0; layout > 0 && i < n; i++) {
            indices[i] = (uint32_t)(layout == 1 ? i : n - 1 - i);
            memcpy(stored + indices[i] * step, packed + i * size, size);
        }
        cprim_view input = CPRIM_VIEW_AS(
            type, layout == 0 ? packed : stored + (layout == 2 ? (n - 1) * step : 0), n);
        input.stride = layout == 2 ? -(ptrdiff_t)step : (ptrdiff_t)step;
        if (layout == 3) {
            input.indices = indices;
            input.index_type = CPRIM_U32;
            input.extent = n;
        }
        check_searches(input, CPRIM_VIEW_AS(type, key, m), plain, expected,
                       CPRIM_U32 + (cprim_type)test_random_below(&random, 4),
                       test_random_below(&random, 2 * expected.count));
        free(packed);
        free(key);
        free(stored);
        free(indices);
        free(expected.at);
    }
}

Test(answers, comparisons_and_flags_reach_every_piece) {
    enum { N = LEAST / sizeof(double) };
    double *const input = zeros(N * sizeof *input);
    size_t places[] = {7, N / 2 - 1, N - 2};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        input[places[i]] = 5;
        input[places[i] + 1] = -0.0;
    }
    cprim_options options = CPRIM_OPTIONS_INIT;
    options.compare = CPRIM_GE;
    options.flags = CPRIM_SYNCHRONOUS;
    check_searches(CPRIM_VIEW(input, N), CPRIM_VIEW(((double[]){4, 0}), 2), options,
                   (matches){3, places}, CPRIM_I64, 2);
    options.compare = CPRIM_EQ;
    options.flags = CPRIM_BITWISE;
    check_searches(CPRIM_VIEW(input, N), CPRIM_VIEW(((double[]){5, 0}), 2), options,
                   (matches){0, NULL}, CPRIM_I64, 2);
    free(input);
}

Test(answers, a_key_longer_than_a_piece) {
    const size_t m = PIECE / 8 + 1000;
    const size_t n = 4 * m;
    uint64_t random = test_seeds().at[0];
    uint64_t *const input = test_malloc(n * sizeof *input);
    test_random_bytes(&random, input, n * sizeof *input);
    size_t places[] = {300, m + 300, 2 * m + 400};
    memcpy(input + places[1], input + places[0], m * sizeof *input);
    memcpy(input + places[2], input + places[0], m * sizeof *input);
    const cprim_view all = CPRIM_VIEW(input, n);
    check_searches(all, CPRIM_VIEW(input + places[0], m), plain, (matches){3, places}, CPRIM_U64,
                   5);
    check_searches(CPRIM_VIEW(input, n - 1), all, plain, (matches){0, NULL}, CPRIM_U64, 5);
    size_t at = 9;
    ASSERT_OK(cprim_search(test_queue(), all, CPRIM_VIEW(input, 0), CPRIM_OUT(&at, 1), NULL));
    ASSERT_EQUAL(at, 0);
    if (test_effort() > 1) {
        check_searches(all, all, plain, (matches){1, &at}, CPRIM_U64, 5);
    }
    free(input);
}

/* Zeros that take no memory until they are written. */
static char *map_zeros(size_t bytes) {
    void *const mapped = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapped == MAP_FAILED) {
        cr_skip_test("the system will not map %zu bytes", bytes);
    }
    return mapped;
}

Test(answers, more_input_than_the_device_has_memory) {
    const size_t n = (test_device_info().memory_bytes + ((size_t)1 << 32)) / sizeof(uint64_t);
    uint64_t *const input = (uint64_t *)map_zeros(n * sizeof *input);
    const size_t depth = CPRIM_LARGEST_PIECE_BYTES / sizeof *input + 5;
    input[depth] = input[n - depth] = 7;
    size_t at = 0;
    ASSERT_OK(cprim_search(test_queue(), CPRIM_VIEW(input, n), CPRIM_VIEW(input + depth, 2),
                           CPRIM_OUT(&at, 1), NULL));
    ASSERT_EQUAL(at, depth);
    ASSERT_OK(cprim_find_end(test_queue(), CPRIM_VIEW(input, n), CPRIM_VIEW(input + depth, 2),
                             CPRIM_OUT(&at, 1), NULL));
    ASSERT_EQUAL(at, n - depth);
    ASSERT_EQUAL(munmap(input, n * sizeof *input), 0);
}

Test(answers, past_2_to_the_32) {
    if (test_effort() < 3) {
        cr_skip_test("reads 4 GiB, and runs at effort 3");
    }
    const size_t place = ((size_t)1 << 32) + 5;
    const size_t n = place + 4096;
    char *const input = map_zeros(n);
    input[9] = input[place] = 'x';
    size_t at[3] = {0};
    size_t total = 0;
    ASSERT_OK(cprim_find_all(test_queue(), CPRIM_VIEW(input, n), CPRIM_VIEW("x", 2),
                             CPRIM_OUT(at, 3), CPRIM_OUT(&total, 1), NULL));
    ASSERT_EQUAL(total, 2);
    ASSERT_EQUAL(at[0], 9);
    ASSERT_EQUAL(at[1], place);
    ASSERT_EQUAL(munmap(input, n), 0);
}
