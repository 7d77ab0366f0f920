/* The library against Vectorscan, on the project's own manual as real text. */
#include "problem.h"

#include <hs.h>
#include <stdio.h>
#include <stdlib.h>

static int on_match(unsigned key, unsigned long long from, unsigned long long to, unsigned flags,
                    void *matches) {
    (void)to;
    (void)flags;
    add_match(matches, from, key);
    return 0;
}

static int by_position_and_key(const void *a, const void *b) {
    const key_match *const left = a;
    const key_match *const right = b;
    return left->position != right->position ? (left->position > right->position ? 1 : -1)
                                             : (left->key > right->key) - (left->key < right->key);
}

enum { KEYS = 2000, MOST_BYTES = 1 << 16 };

static key_matches peers_matches(const key_problem *problem) {
    static const char *keys[KEYS];
    static size_t lengths[KEYS];
    static unsigned flags[KEYS];
    static unsigned numbers[KEYS];
    for (unsigned key = 0; key < KEYS; key++) {
        keys[key] = (const char *)problem->keys.items + problem->keys.bounds[key];
        lengths[key] = problem->keys.bounds[key + 1] - problem->keys.bounds[key];
        flags[key] = HS_FLAG_SOM_LEFTMOST | (problem->flags != 0 ? HS_FLAG_CASELESS : 0);
        numbers[key] = key;
    }
    hs_database_t *database = NULL;
    hs_compile_error_t *error = NULL;
    hs_scratch_t *scratch = NULL;
    key_matches matches = {0, NULL};
    ASSERT_EQUAL(hs_compile_lit_multi(keys, flags, numbers, lengths, KEYS, HS_MODE_BLOCK, NULL,
                                      &database, &error),
                 HS_SUCCESS);
    ASSERT_EQUAL(hs_alloc_scratch(database, &scratch), HS_SUCCESS);
    ASSERT_EQUAL(hs_scan(database, (const char *)problem->input, (unsigned)problem->n, 0, scratch,
                         on_match, &matches),
                 HS_SUCCESS);
    hs_free_scratch(scratch);
    hs_free_database(database);
    cr_assert_geq(matches.count, KEYS);
    qsort(matches.at, matches.count, sizeof *matches.at, by_position_and_key);
    return matches;
}

Test(vectorscan, finds_the_same_matches) {
    uint64_t random = test_seeds().at[0];
    for (size_t round = 0; round < 4; round++) {
        test_describe("round %zu", round);
        key_problem problem = {.keys.type = CPRIM_U8,
                               .input = test_malloc(MOST_BYTES),
                               .flags = round % 2 == 0 ? 0 : CPRIM_IGNORE_CASE,
                               .seed = random};
        FILE *const file = fopen(REAL_TEXT, "rb");
        cr_assert_not_null(file);
        problem.n = fread(problem.input, 1, MOST_BYTES, file);
        ASSERT_EQUAL(fclose(file), 0);
        while (problem.keys.count < KEYS) {
            const size_t m = (round < 2 ? 3 : 11) + test_random_below(&random, 20);
            add_key(&problem.keys, problem.input + test_random_below(&random, problem.n - m), m);
        }
        check_calls(&problem, peers_matches(&problem));
        free_problem(&problem);
    }
}
