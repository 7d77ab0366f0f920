/* Two-Way runs only after the filters give up, which few inputs make them do. These tests launch it
 * directly, on every family of words, and check the factorization against its definition. */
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

static void check_factors(const cprim_key_factors *factors, const unsigned char *key, size_t m) {
    const size_t period = shortest_period(key, m);
    ASSERT_EQUAL(local_period(key, m, factors->cut), period);
    ASSERT_EQUAL(factors->cut < period, true);
    if (factors->periodic) {
        ASSERT_EQUAL(factors->shift, period);
    } else {
        ASSERT_EQUAL(factors->shift <= period && 3 * factors->shift >= m, true);
    }
}

enum { MOST_KEY = 3000, MOST_INPUT = 8 * MOST_KEY, MOST_ITEM_BYTES = 24 };

typedef struct device_memory {
    test_buffer input, key, state, tally, position;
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
    const size_t first = test_random_below(random, (n - m) / 4);
    const uint32_t fields = 1 + (uint32_t)test_random_below(random, 3);
    const search_problem problem = {
        .type = CPRIM_TUPLE(scalar_types[test_random_below(random, 12)], fields)};
    cprim_sweep sweep = {
        .job = {.input = upload(&memory->input, &problem, input, n, random),
                .key = upload(&memory->key, &problem, key, m, random),
                .result = CPRIM_OUT_AS(CPRIM_U64, memory->position.data, 1),
                .state = memory->state.data,
                .tally = memory->tally.data,
                .goal = (cprim_search_goal)test_random_below(random, CPRIM_GOAL_MARK)},
        .packed = test_random(random) % 2 == 0};
    ASSERT_OK(cprim_describe_comparison(&(cprim_options)CPRIM_OPTIONS_INIT, problem.type,
                                        &sweep.comparison));
    const cprim_device_info device = test_device_info();
    const uint32_t block_teams = 1 + (uint32_t)test_random_below(random, 2);
    const cprim_search_stage stage = {.method = CPRIM_SEARCH_TWO_WAY,
                                      .blocks = 1 + (uint32_t)test_random_below(random, 3),
                                      .block_teams = block_teams,
                                      .threads = block_teams > 1 ? device.wave_width : 64,
                                      .factor_slices = test_random(random) % 4 == 0 ? 3 : 1};
    test_describe("%s, family %d, n %zu, m %zu, packed %d, goal %d, CPRIM_TEST_SEED=%" PRIu64,
                  cprim_name_type(problem.type).text, family, n, m, sweep.packed, sweep.job.goal,
                  test_seeds().at[0]);

    cprim_search_scratch scratch = {.state.frontier = 2 * first + 1};
    uint64_t result = 0;
    ASSERT_HIP(hipMemcpy(sweep.job.state, &scratch, sizeof scratch, hipMemcpyDefault));
    ASSERT_HIP(cprim_launch_two_way(&sweep, &stage, NULL));
    ASSERT_HIP(hipMemcpy(&scratch, sweep.job.state, sizeof scratch, hipMemcpyDefault));
    ASSERT_HIP(hipMemcpy(&result, sweep.job.result.data, sizeof result, hipMemcpyDefault));
    check_factors(&scratch.factors, key, m);

    /* The sweep's `first` starts count as settled. */
    const bool backwards = sweep.job.goal == CPRIM_GOAL_LAST;
    const match_list matches = find_letters(input + (backwards ? 0 : first), n - first, key, m);
    ASSERT_EQUAL(result, sweep.job.goal == CPRIM_GOAL_COUNT ? matches.count
                         : matches.count == 0               ? n
                         : backwards                        ? matches.at[matches.count - 1]
                                                            : first + matches.at[0]);
    free(matches.at);
}

Test(two_way, cuts_are_critical_and_answers_right) {
    device_memory memory = {
        test_buffer_new(MOST_INPUT * MOST_ITEM_BYTES, 0),
        test_buffer_new(MOST_KEY * MOST_ITEM_BYTES, 0),
        test_buffer_new(sizeof(cprim_search_scratch), 0),
        test_buffer_from(&(cprim_search_tally){0}, sizeof(cprim_search_tally), 0),
        test_buffer_new(sizeof(uint64_t), 0)};
    uint64_t random = test_seeds().at[0];
    for (size_t round = 0; round < test_by_effort(90, 720, 1800); round++) {
        check_round(&memory, (word_family)(round % WORD_FAMILIES), &random);
    }
    test_buffer_free(&memory.input);
    test_buffer_free(&memory.key);
    test_buffer_free(&memory.state);
    test_buffer_free(&memory.tally);
    test_buffer_free(&memory.position);
}
