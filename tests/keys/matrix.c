/* Every type, against plain loops: at the standard sizes, and on inputs that are made up. */
#include "recipe.h"

#include <stdlib.h>

/* Keys of every class of length, cut from the input's ends and from anywhere. */
static void check_standard_sizes(cprim_type type, uint64_t seed) {
    const size_t size = cprim_type_size(type);
    const size_t lengths[] = {1, 2, 3, 4, 5, 7, 8, 10, 11, 12, 15, 16, 19, 20, 33, 300};
    const test_list sizes = test_sizes(seed);
    uint64_t random = seed;
    for (size_t i = 0; i < sizes.count; i++) {
        const size_t n = sizes.at[i];
        test_describe("type %u, n %zu, seed %zu", type, n, (size_t)seed);
        key_problem problem = {.keys.type = type,
                               .input = test_malloc(n * size),
                               .n = n,
                               .skew = test_random_below(&random, 32),
                               .seed = seed + i};
        test_random_bytes(&random, problem.input, n * size);
        for (size_t j = test_random_below(&random, COUNT_OF(lengths));
             j < COUNT_OF(lengths) && lengths[j] <= n; j++) {
            const size_t m = lengths[j];
            const size_t places[] = {0, n - m, test_random_below(&random, n - m + 1)};
            for (size_t k = 0; k < COUNT_OF(places); k++) {
                add_key(&problem.keys, problem.input + places[k] * size, m);
            }
        }
        const size_t keys = problem.keys.count;
        ASSERT_EQUAL(check_problem(&problem) >= keys, true);
    }
}

static size_t choose_at_random(void *state, size_t bound) {
    return test_random_below(state, bound);
}

static void check_made_up(cprim_type type, uint64_t seed, size_t rounds) {
    size_t matches = 0;
    for (size_t round = 0; round < rounds; round++) {
        test_describe("type %u, round %zu, seed %zu", type, round, (size_t)seed);
        uint64_t random = seed * 100000 + round * 16 + type;
        key_problem problem = make_up_problem(type, 13, 6, choose_at_random, &random);
        matches += check_problem(&problem);
    }
    ASSERT_EQUAL(matches > 0, true);
}

static void check_type(cprim_type type) {
    const test_list seeds = test_seeds();
    check_standard_sizes(type, seeds.at[seeds.count - 1]);
    for (size_t i = 0; i < seeds.count; i++) {
        check_made_up(type, seeds.at[i], test_by_effort(6, 20, 60) * (type == CPRIM_U8 ? 6 : 1));
    }
}

#define TYPE_TEST(type)                                                                            \
    Test(matrix, type) {                                                                           \
        check_type(CPRIM_##type);                                                                  \
    }
TYPE_TEST(U8)
TYPE_TEST(I8)
TYPE_TEST(U16)
TYPE_TEST(I16)
TYPE_TEST(U32)
TYPE_TEST(I32)
TYPE_TEST(U64)
TYPE_TEST(I64)
