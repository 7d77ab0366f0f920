/* A hash only proposes: answers stay right where it collides. */
#include "collisions.h"

#include "harness.h"

#include <stdlib.h>

uint32_t colliding_word(void) {
    return 0xfffe0004; /* w + (w >> 15) wraps round to 0 */
}

uint32_t *colliding_words(size_t count) {
    uint32_t *const words = test_malloc(count * sizeof *words);
    for (size_t i = 0; i < count; i++) {
        words[i] = i % 16 == 8 && __builtin_parityll(i / 16) ? colliding_word() : 0;
    }
    return words;
}

static void assert_engines_include(uint32_t wanted) {
    uint32_t engines = 0;
    if (take_engines(&engines)) {
        ASSERT_EQUAL(engines & wanted, wanted);
    }
}

Test(collisions, two_way_takes_over_from_the_fingerprint) {
    enum { N = 30000, M = 400 };
    uint32_t *const input = colliding_words(N);
    uint32_t *const key = colliding_words(M);
    key[M / 2 + 1] = colliding_word();
    memcpy(input + N - 2000, key, M * sizeof *key);
    memcpy(input + N - M, key, M * sizeof *key);
    for (size_t size = 1; size <= 4; size *= 2) {
        const cprim_type type = size == 1 ? CPRIM_U8 : size == 2 ? CPRIM_U16 : CPRIM_U32;
        const search_setup setup = {
            .problem = {type, input, key, N * 4 / size, M * 4 / size, CPRIM_EQ, 0},
            .items_per_thread = UINT32_MAX,
            .every_call = true};
        check_search(&setup);
        assert_engines_include(CPRIM_ENGINE_TWO_WAY);
    }
    free(input);
    free(key);
}

/* The key's bytes lie across items first, and then twice on them, each in another lane's share. */
Test(collisions, two_way_finds_the_first_tuple_after_a_match_that_splits_items) {
    enum { N = 30000, M = 400 };
    uint32_t *const key = colliding_words(M);
    key[M / 2 + 1] = colliding_word();
    for (size_t split = N / 2 + 1; split < N / 2 + 4 * M; split += M / 2) {
        uint32_t *const input = colliding_words(N);
        memcpy(input + split, key, M * sizeof *key);
        memcpy(input + split + M + 1, key, M * sizeof *key);
        memcpy(input + split + 4 * M + 1, key, M * sizeof *key);
        const search_setup setup = {
            .problem = {CPRIM_TUPLE(CPRIM_U32, 2), input, key, N / 2, M / 2, CPRIM_EQ, 0},
            .items_per_thread = UINT32_MAX};
        check_search_gives(&setup, (split + M + 1) / 2);
        assert_engines_include(CPRIM_ENGINE_TWO_WAY);
        free(input);
    }
    free(key);
}

enum { BLOCK = 48, TRIES = 1 << 18 };

static void spell_block(uint64_t bits, uint32_t *words) {
    for (size_t i = 0; i < BLOCK; i++) {
        words[i] = (bits >> i & 1) != 0 ? colliding_word() : 0;
    }
}

typedef struct hashed_block {
    uint64_t hash, bits;
} hashed_block;

static int by_hash(const void *a, const void *b) {
    const uint64_t left = ((const hashed_block *)a)->hash;
    const uint64_t right = ((const hashed_block *)b)->hash;
    return (left > right) - (left < right);
}

/* Any two such blocks collide in the first hash, and among enough, two do in the second. */
static void find_colliding_blocks(uint32_t *one, uint32_t *other) {
    static hashed_block blocks[TRIES];
    uint64_t random = 1;
    for (size_t i = 0; i < TRIES; i++) {
        blocks[i].bits = test_random(&random);
        spell_block(blocks[i].bits, one);
        for (size_t j = 0; j < BLOCK; j++) {
            blocks[i].hash = (blocks[i].hash * 176235014 + (one[j] * 0x85ebca6b >> 2)) % 0x7fffffff;
        }
    }
    qsort(blocks, TRIES, sizeof *blocks, by_hash);
    size_t i = 1;
    while (i < TRIES && blocks[i].hash != blocks[i - 1].hash) {
        i++;
    }
    cr_assert_lt(i, TRIES);
    spell_block(blocks[i - 1].bits, one);
    spell_block(blocks[i].bits, other);
}

Test(collisions, a_long_keys_false_candidate_is_refuted) {
    enum { M = CPRIM_LONG_KEY_BYTES / 4 + 100, N = 4 * M };
    uint64_t random = test_seeds().at[0];
    uint32_t *const input = (uint32_t *)random_items(&random, CPRIM_U32, N);
    uint32_t *const key = input + 2 * M + 7;
    memcpy(input + 5, key, M * sizeof *key);
    find_colliding_blocks(input + 5 + M / 2, key + M / 2);
    const search_setup setup = {.problem = {CPRIM_U32, input, key, N, M, CPRIM_EQ, 0},
                                .every_call = true};
    check_search(&setup);
    assert_engines_include(CPRIM_ENGINE_LONG_KEY | CPRIM_ENGINE_FILTER);
    free(input);
}
