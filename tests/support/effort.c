#include "support/support.h"

#include <stdlib.h>

static uint64_t setting(const char *name, uint64_t fallback) {
    const char *const text = getenv(name);
    return text != NULL && *text != '\0' ? strtoull(text, NULL, 0) : fallback;
}

unsigned test_effort(void) {
    return (unsigned)setting("CPRIM_TEST_EFFORT", test_on_host() ? 2 : 3);
}

size_t test_by_effort(size_t thin, size_t usual, size_t full) {
    const unsigned effort = test_effort();
    return effort <= 1 ? thin : effort == 2 ? usual : full;
}

test_list test_seeds(void) {
    const uint64_t chosen = setting("CPRIM_TEST_SEED", 42);
    return (test_list){test_by_effort(1, 1, 3), {chosen, 0, 1997132004}};
}

test_list test_sizes(uint64_t seed) {
    /* Each with the least effort that runs it. */
    const uint64_t standard[][2] = {
        {0, 1},
        {1, 1},
        {10, 2},
        {53, 1},
        {211, 2},
        {500, 3},
        {1024, 2},
        {1792, 3},
        {2048, 3},
        {2345, 1},
        {4096, 2},
        {11001, 2},
        {34567, 1},
        {64316, 3},
        {100000, 2},
        {1048699, 3},
        {test_random_below(&seed, 1 << 20) + 1, 3},
    };
    const unsigned effort = test_effort();
    test_list sizes = {0, {0}};
    for (size_t i = 0; i < COUNT_OF(standard); i++) {
        if (standard[i][1] <= effort) {
            sizes.at[sizes.count++] = standard[i][0];
        }
    }
    for (size_t i = 0; i < test_by_effort(0, 1, 3); i++) {
        sizes.at[sizes.count++] = test_random_below(&seed, 1 << 17) + 1;
    }
    if (effort >= 3) {
        sizes.at[sizes.count++] = test_random_below(&seed, 1 << 20) + 1;
    }
    return sizes;
}

/* SplitMix64 */
uint64_t test_random(uint64_t *state) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

size_t test_random_below(uint64_t *state, size_t bound) {
    return bound == 0 ? 0 : test_random(state) % bound;
}

void test_random_bytes(uint64_t *state, void *to, size_t bytes) {
    for (size_t at = 0; at < bytes; at += 8) {
        const uint64_t bits = test_random(state);
        memcpy((char *)to + at, &bits, bytes - at < 8 ? bytes - at : 8);
    }
}
