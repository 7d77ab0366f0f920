/* Seeded searches on small alphabets, where matches and near-matches are dense. */
#include "harness.h"
#include "runtime/sizes.h"
#include "words.h"

#include <stdlib.h>

typedef struct words {
    unsigned char *input, *key;
    size_t n, m;
} words;

static words new_words(word_family family, uint64_t *random, size_t n, size_t m) {
    const words made = {test_malloc(n), test_malloc(m), n, m};
    make_words(family, random, made.input, n, made.key, m);
    if (test_random(random) % 4 == 0) {
        memcpy(made.key, made.input + test_random_below(random, n - m + 1), m);
    }
    for (size_t copies = test_random_below(random, 3); copies > 0; copies--) {
        const size_t from_end = test_random_below(random, 1 + test_random_below(random, n - m + 1));
        memcpy(made.input + n - m - from_end, made.key, m);
    }
    return made;
}

/* Frees the words. Equality is checked against the letters, so that keys may be long. */
static void check_words(search_setup setup, words letters, uint64_t *random) {
    search_problem *const problem = &setup.problem;
    unsigned char *const input = spell(problem, letters.input, letters.n, random);
    unsigned char *const key = spell(problem, letters.key, letters.m, random);
    problem->input = input;
    problem->key = key;
    problem->n = letters.n;
    problem->m = letters.m;
    const match_list matches = problem->compare == CPRIM_EQ
                                   ? find_letters(letters.input, letters.n, letters.key, letters.m)
                                   : oracle_matches(problem);
    if (letters.n * letters.m <= 1 << 20) {
        ASSERT_EQUAL(oracle_search(problem), matches.count > 0 ? matches.at[0] : letters.n);
    }
    check_matches(&setup, &matches);
    free(matches.at);
    free(input);
    free(key);
    free(letters.input);
    free(letters.key);
}

static search_setup random_setup(uint64_t *random, uint64_t seed) {
    const uint32_t fields[] = {1, 1, 1, 2, 3};
    const uint32_t block_sizes[] = {0, 1, 1, 100};
    const uint32_t key_bytes[] = {0, 0, 16, 200, UINT32_MAX};
    search_setup setup = {.seed = seed, .every_call = true};
    const cprim_type scalar =
        test_random(random) % 4 == 0 ? CPRIM_U8 : scalar_types[test_random_below(random, 12)];
    setup.problem.type = CPRIM_TUPLE(scalar, fields[test_random_below(random, COUNT_OF(fields))]);
    if (test_random(random) % 4 == 0) {
        setup.problem.flags = scalar == CPRIM_U8 ? CPRIM_IGNORE_CASE : CPRIM_BITWISE;
    }
    if (test_random(random) % 3 == 0) {
        setup.input_layout = (layout)test_random_below(random, LAYOUTS);
        setup.key_layout = (layout)test_random_below(random, LAYOUTS);
    }
    setup.input_skew = test_random_below(random, 16);
    setup.key_skew = test_random_below(random, 16);
    setup.block_size = block_sizes[test_random_below(random, COUNT_OF(block_sizes))];
    setup.items_per_thread = test_random(random) % 4 == 0 ? UINT32_MAX : 0;
    setup.shared_key_bytes = key_bytes[test_random_below(random, COUNT_OF(key_bytes))];
    return setup;
}

/* On `host` it goes on until every engine but Two-Way has run, which has tests of its own. */
static void check_equality(uint64_t seed) {
    const uint32_t wanted = CPRIM_ENGINE_DIRECT | CPRIM_ENGINE_GENERIC | CPRIM_ENGINE_SKIP |
                            CPRIM_ENGINE_FILTER | CPRIM_ENGINE_PERIODIC | CPRIM_ENGINE_FINGERPRINT |
                            CPRIM_ENGINE_LONG_KEY | CPRIM_ENGINE_SHORT_KEY;
    uint32_t engines = 0;
    uint32_t missing = take_engines(&engines) ? wanted : 0;
    uint64_t random = seed;
    const size_t rounds = test_by_effort(60, 300, 600);
    for (size_t round = 0; round < rounds || (missing != 0 && round < 5000); round++) {
        const size_t m =
            1 + test_random_below(&random, (size_t)4 << test_random_below(&random, 11));
        const size_t n = m + test_random_below(&random, round % 4 == 0 ? 100 : 12000);
        const words letters = new_words((word_family)(round % WORD_FAMILIES), &random, n, m);
        check_words(random_setup(&random, seed), letters, &random);
        take_engines(&engines);
        missing &= ~engines;
    }
    ASSERT_EQUAL(missing, 0);
}

Test(property, equality_reaches_every_engine) {
    const test_list seeds = test_seeds();
    for (size_t i = 0; i < seeds.count; i++) {
        check_equality(seeds.at[i]);
    }
}

/* The long-key engine must settle these by itself, with no engine after it. */
Test(property, long_keys) {
    const uint64_t seed = test_seeds().at[0];
    uint64_t random = seed;
    for (size_t round = 0; round < WORD_FAMILIES * test_by_effort(1, 3, 8); round++) {
        search_setup setup = random_setup(&random, seed);
        setup.shared_key_bytes = 1; /* no skip */
        const size_t m = (CPRIM_LONG_KEY_BYTES + test_random_below(&random, 30000)) /
                             larger(cprim_type_size(setup.problem.type), 1) +
                         1;
        const size_t n = m + test_random_below(&random, 6 * m);
        const words letters = new_words((word_family)(round % WORD_FAMILIES), &random, n, m);
        check_words(setup, letters, &random);
        uint32_t engines = 0;
        if (take_engines(&engines)) {
            ASSERT_EQUAL(engines, CPRIM_ENGINE_LONG_KEY);
        }
    }
}

/* Copies of one record with a few letters changed, and a key that spans at least one copy. */
Test(property, repeats) {
    const uint64_t seed = test_seeds().at[0];
    uint64_t random = seed;
    uint32_t engines = 0;
    uint32_t missing = take_engines(&engines) ? CPRIM_ENGINE_REPEAT : 0;
    for (size_t round = 0; round < test_by_effort(12, 40, 200); round++) {
        search_setup setup = random_setup(&random, seed);
        setup.items_per_thread = UINT32_MAX;
        const size_t period = 17 + test_random_below(&random, round % 2 == 0 ? 20 : 300);
        const size_t m = larger(period, CPRIM_LANE_KEY_BYTES + 1) + test_random_below(&random, 200);
        const size_t n = 60000 / larger(cprim_scalar_size(setup.problem.type), 1) + 10 * m;
        const words letters = new_words(WORD_RANDOM, &random, n, m);
        for (size_t i = period; i < n; i++) {
            letters.input[i] = letters.input[i - period];
        }
        memcpy(letters.key, letters.input + test_random_below(&random, period), m);
        for (size_t changes = test_random_below(&random, 5); changes > 0; changes--) {
            letters.input[test_random_below(&random, n)] ^= 1;
        }
        check_words(setup, letters, &random);
        take_engines(&engines);
        missing &= ~engines;
    }
    ASSERT_EQUAL(missing, 0);
}

/* The input ends near the end of a batch, and its matches are anywhere from dense to absent. */
Test(property, short_keys_in_several_batches) {
    const uint64_t seed = test_seeds().at[0];
    uint64_t random = seed;
    for (size_t round = 0; round < test_by_effort(4, 12, 48); round++) {
        const cprim_type type = scalar_types[round % 2 == 0 ? 0 : test_random_below(&random, 12)];
        const size_t size = larger(cprim_type_size(type), 1);
        const search_setup setup = {.problem = {.type = type},
                                    .input_skew = test_random_below(&random, 16),
                                    .every_call = true,
                                    .seed = seed,
                                    .random = &random};
        const size_t m = 1 + test_random_below(&random, CPRIM_SHORT_KEY_BYTES / size);
        const size_t n = (1 + round % 3) * CPRIM_SHORT_KEY_BATCH_BYTES / size -
                         test_random_below(&random, 16) + 8;
        const word_family family = (word_family)test_random_below(&random, WORD_FAMILIES);
        check_words(setup, new_words(family, &random, n, m), &random);
    }
}

Test(property, other_comparisons) {
    const uint64_t seed = test_seeds().at[0];
    uint64_t random = seed;
    for (size_t round = 0; round < test_by_effort(45, 225, 900); round++) {
        const size_t m = 1 + test_random_below(&random, (size_t)4 << test_random_below(&random, 6));
        search_setup setup = random_setup(&random, seed);
        setup.problem.compare = (cprim_compare)(CPRIM_NE + round % 5);
        setup.problem.flags = setup.problem.compare == CPRIM_NE ? setup.problem.flags : 0;
        const size_t n = m + test_random_below(&random, 3000);
        check_words(setup, new_words((word_family)(round % WORD_FAMILIES), &random, n, m), &random);
    }
}

/* Long stretches of overlapping matches, in which each choice hangs on all the earlier ones. */
Test(property, chains_of_overlaps_across_many_segments) {
    const size_t lengths[] = {2, 3, 5, 31, 32, 33, 70, 300};
    const uint64_t seed = test_seeds().at[0];
    uint64_t random = seed;
    for (size_t round = 0; round < COUNT_OF(lengths) * test_by_effort(1, 2, 6); round++) {
        const size_t m = lengths[round % COUNT_OF(lengths)];
        const size_t segments = m == 2 ? test_by_effort(70, 1100, 2200) : m < 9 ? 70 : 4;
        const size_t segment = larger(m * CPRIM_GREEDY_SEGMENT_GAPS, CPRIM_GREEDY_LEAST_SEGMENT);
        const size_t n = segments * segment + test_random_below(&random, 4 * m);
        const words letters = {test_malloc(n), test_malloc(m), n, m};
        const size_t period = m >= 5 ? 1 + test_random_below(&random, 2) : 1;
        for (size_t i = 0; i < n; i++) {
            letters.input[i] = (unsigned char)(i % period);
        }
        memcpy(letters.key, letters.input, m);
        for (size_t holes = test_random_below(&random, 5); holes > 0; holes--) {
            const size_t at = test_random_below(&random, n);
            memset(letters.input + at, 2,
                   test_random_below(&random, (n - at) >> test_random_below(&random, 16)) + 1);
        }
        check_words((search_setup){.problem.type = CPRIM_U8, .every_call = true, .seed = seed},
                    letters, &random);
    }
}
