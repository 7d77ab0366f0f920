/* On `host`, which counts loads: the work at a position does not grow with the keys. */
#include "problem.h"
#include "search/words.h"

#include <cprim_host.h>
#include <stdlib.h>

enum { N = 1 << 15 };

static double loads_per_byte(const unsigned char *input, key_list *list, uint32_t flags) {
    cprim_keys *const set = make_set(list, 0);
    test_buffer counts = test_buffer_new(list->count * sizeof(uint64_t), 0);
    const uint64_t before = cprim_host_count().loads;
    ASSERT_OK(cprim_keys_count(test_queue(), CPRIM_VIEW(input, N), set,
                               CPRIM_OUT_AS(CPRIM_U64, counts.data, list->count),
                               &(cprim_options){.size = sizeof(cprim_options), .flags = flags}));
    const uint64_t loads = cprim_host_count().loads - before;
    test_buffer_free(&counts);
    ASSERT_OK(cprim_keys_destroy(set));
    return (double)loads / (double)N;
}

/* The keys are pieces of the input, of many lengths, and every other one has its first byte
 * changed. Walking a trie from each start would take about a key's length of loads. */
Test(work, is_bounded_whatever_the_keys) {
    static unsigned char input[N];
    unsigned char key[2000];
    uint64_t random = test_seeds().at[0];
    for (word_family family = 0; family < WORD_FAMILIES; family++) {
        for (size_t longest = 20; longest <= sizeof key; longest *= 10) {
            key_list list = {.type = CPRIM_U8};
            make_words(family, &random, input, N, key, longest);
            for (size_t i = 0; i < 40; i++) {
                const size_t m = 1 + test_random_below(&random, longest);
                memcpy(key, input + test_random_below(&random, N - m), m);
                key[0] ^= (unsigned char)(i % 2);
                add_key(&list, key, m);
            }
            const double all = loads_per_byte(input, &list, 0);
            const double apart = loads_per_byte(input, &list, CPRIM_NON_OVERLAPPING);
            cr_expect(all > 0 && all <= 20 && apart <= 30,
                      "%.1f and %.1f loads in family %d, m %zu", all, apart, family, longest);
            free_keys(&list);
        }
    }
}

Test(work, one_short_key_does_not_blunt_the_filter) {
    static unsigned char input[N];
    unsigned char key[16];
    uint64_t random = test_seeds().at[0];
    for (size_t i = 0; i < N; i++) {
        input[i] = (unsigned char)('a' + test_random_below(&random, 26));
    }
    key_list list = KEYS_FROM("!");
    for (size_t i = 0; i < 1000; i++) {
        for (size_t j = 0; j < sizeof key; j++) {
            key[j] = (unsigned char)('a' + test_random_below(&random, 26));
        }
        add_key(&list, key, i % 2 == 0 ? 7 : sizeof key);
    }
    const double loads = loads_per_byte(input, &list, 0);
    cr_expect_leq(loads, 0.6, "%.2f loads a byte", loads);
    free_keys(&list);
}
