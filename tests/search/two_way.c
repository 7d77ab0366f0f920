/* Two-Way runs only where the hash collides. These tests launch it directly, on every family of
 * words, and check the factorization against its definition. */
#include "two_way.h"

#include "harness.h"
#include "words.h"

#include <inttypes.h>
#include <stdlib.h>

static size_t shortest_period(const unsigned char *word, size_t length) {
    size_t period = 1;
    while (period < length && memcmp(word, word + period, length - period) != 0) {
        period++;
    }
    return period;
}

/* The shortest square that is centred at `cut`. It may hang over the word's ends. */
static size_t local_period(const unsigned char *word, size_t length, size_t cut) {
    for (size_t period = 1;; period++) {
        const size_t from = cut > period ? cut - period : 0;
        const size_t to = cut + period < length ? cut : length - period;
        if (from >= to || memcmp(word + from, word + from + period, to - from) == 0) {
            return period;
        }
    }
}

/* Its letters are scalars, so this is for items of one field. */
static void check_factors(const two_way_factors *factors, size_t size, const unsigned char *key,
                          size_t m) {
    const size_t period = shortest_period(key, m);
    const size_t shift = factors->shift / size;
    ASSERT_EQUAL(local_period(key, m, factors->cut / size), period);
    ASSERT_EQUAL(factors->cut / size < period, true);
    if (factors->kept != 0) {
        ASSERT_EQUAL(shift, period);
    } else {
        ASSERT_EQUAL((shift <= period || period == m) && 2 * shift >= m, true);
    }
}

enum { MOST_KEY = 3000, MOST_INPUT = 8 * MOST_KEY, MOST_ITEM_BYTES = 24 };

typedef struct device_memory {
    test_buffer input, key, ending, counters, position, factors;
} device_memory;

/* At the buffer's end, where reading too far meets the guard. */
static cprim_view upload(const test_buffer *buffer, const search_problem *problem,
                         const unsigned char *letters, size_t count, uint64_t *random) {
    const size_t bytes = count * cprim_type_size(problem->type);
    char *const to = (char *)buffer->data + buffer->bytes - bytes;
    unsigned char *const items = spell(problem, letters, count, random);
    ASSERT_HIP(hipMemcpy(to, items, bytes, hipMemcpyDefault));
    free(items);
    return CPRIM_VIEW_AS(problem->type, to, count);
}

static void check_round(const device_memory *memory, word_family family, uint64_t *random) {
    static unsigned char input[MOST_INPUT];
    static unsigned char key[MOST_KEY];
    const size_t m = 1 + test_random_below(random, MOST_KEY >> test_random_below(random, 9));
    const size_t n = m + test_random_below(random, 7 * m);
    make_words(family, random, input, n, key, m);
    if (test_random(random) % 4 == 0) {
        memcpy(key, input, m);
    }
    for (size_t copies = test_random_below(random, 4); copies > 0; copies--) {
        const size_t cut = test_random(random) % 2 == 0 ? 0 : test_random_below(random, m / 4 + 1);
        memcpy(input + test_random_below(random, n - m + 1) + cut, key + cut, m - cut);
    }
    const uint32_t fields = 1 + (uint32_t)test_random_below(random, 3);
    const search_problem problem = {
        .type = CPRIM_TUPLE(scalar_types[test_random_below(random, 12)], fields)};
    cprim_search_job job = {
        .sweep = {.input = upload(&memory->input, &problem, input, n, random),
                  .key = upload(&memory->key, &problem, key, m, random),
                  .goal = (cprim_goal)test_random_below(random, CPRIM_GOAL_BITMAP),
                  .result = CPRIM_OUT_AS(CPRIM_U64, memory->position.data, 1),
                  .not_found = n,
                  .counters = memory->counters.data,
                  .ending = memory->ending.data,
                  .starts = n - m + 1,
                  .segment_starts = m + test_random_below(random, n)}};
    ASSERT_OK(
        cprim_describe_comparison(&(cprim_options)CPRIM_OPTIONS_INIT, problem.type, &job.how));
    job.packed_input = n * job.how.item_bytes;
    job.packed_key = m * job.how.item_bytes;
    job.item_starts = 1; /* the engine reports one start at a time */
    test_describe("%s, family %d, n %zu, m %zu, goal %d, CPRIM_TEST_SEED=%" PRIu64,
                  cprim_name_type(problem.type).text, family, n, m, job.sweep.goal,
                  test_seeds().at[0]);

    two_way_factors factors;
    uint64_t result = 0;
    ASSERT_HIP(launch_two_way(&job, memory->factors.data));
    ASSERT_HIP(hipMemcpy(&factors, memory->factors.data, sizeof factors, hipMemcpyDefault));
    ASSERT_HIP(hipMemcpy(&result, job.sweep.result.data, sizeof result, hipMemcpyDefault));
    if (fields == 1) {
        check_factors(&factors, job.how.item_bytes, key, m);
    }
    const match_list matches = find_letters(input, n, key, m);
    ASSERT_EQUAL(result, job.sweep.goal == CPRIM_GOAL_COUNT  ? matches.count
                         : matches.count == 0                ? n
                         : job.sweep.goal == CPRIM_GOAL_LAST ? matches.at[matches.count - 1]
                                                             : matches.at[0]);
    free(matches.at);
}

Test(two_way, cuts_are_critical_and_answers_right) {
    device_memory memory = {test_buffer_new(MOST_INPUT * MOST_ITEM_BYTES, 0),
                            test_buffer_new(MOST_KEY * MOST_ITEM_BYTES, 0),
                            test_buffer_new(sizeof(cprim_ending), 0),
                            test_buffer_from(&(cprim_counters){0}, sizeof(cprim_counters), 0),
                            test_buffer_new(sizeof(uint64_t), 0),
                            test_buffer_new(sizeof(two_way_factors), 0)};
    uint64_t random = test_seeds().at[0];
    for (size_t round = 0; round < test_by_effort(90, 720, 1800); round++) {
        check_round(&memory, (word_family)(round % WORD_FAMILIES), &random);
    }
    test_buffer_free(&memory.input);
    test_buffer_free(&memory.key);
    test_buffer_free(&memory.ending);
    test_buffer_free(&memory.counters);
    test_buffer_free(&memory.position);
    test_buffer_free(&memory.factors);
}
