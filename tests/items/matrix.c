/* Every type, comparison, view and output. Inputs are words over a small palette of items, drawn
 * so that near-matches are dense and the first match may be anywhere. */
#include "question.h"

#include <stdlib.h>

enum { LETTERS = 24, WIDEST_ITEM = 32, LARGEST_SET = 20 };

typedef struct palette {
    unsigned char items[LETTERS][WIDEST_ITEM];
    bool related[LETTERS][LETTERS];
} palette;

/* Half are edge values. The rest differ from one of those in a single bit. */
static void mix_palette(palette *colours, const search_problem *problem, uint64_t *random) {
    const cprim_number_format format = cprim_number_format_of(problem->type);
    const size_t width = cprim_scalar_size(problem->type);
    const size_t size = cprim_type_size(problem->type);
    const uint64_t top = UINT64_C(0x80) << 8 * (width - 1);
    const uint64_t infinity = format.infinity != 0 ? format.infinity : 'Z';
    const uint64_t edges[] = {0,
                              top,
                              1,
                              top | 1,
                              'a',
                              'A',
                              infinity,
                              top - 1,
                              top | infinity,
                              test_random(random),
                              2 * top - 1,
                              infinity + 1,
                              'z',
                              0,
                              top};
    for (size_t i = 0; i < LETTERS / 2; i++) {
        for (size_t at = 0; at < size; at += width) {
            memcpy(colours->items[i] + at, &edges[test_random_below(random, COUNT_OF(edges))],
                   width);
        }
        const size_t field = test_random_below(random, size / width) * width * 8;
        const size_t bits[] = {0, 5, width * 8 - 1, test_random_below(random, width * 8)};
        const size_t bit = field + bits[test_random_below(random, COUNT_OF(bits))];
        memcpy(colours->items[LETTERS / 2 + i], colours->items[i], size);
        colours->items[LETTERS / 2 + i][bit / 8] ^= (unsigned char)(1 << bit % 8);
    }
    for (size_t i = 0; i < LETTERS * LETTERS; i++) {
        colours->related[i / LETTERS][i % LETTERS] =
            stands_in_relation(problem, colours->items[i / LETTERS], colours->items[i % LETTERS]);
    }
}

/* A letter whose verdict is `wanted`, if there is one. */
static unsigned char draw_letter(const bool verdicts[LETTERS], bool wanted, uint64_t *random) {
    size_t letter = test_random_below(random, LETTERS);
    for (size_t tried = 1; tried < LETTERS && verdicts[letter] != wanted; tried++) {
        letter = (letter + 7) % LETTERS;
    }
    return (unsigned char)letter;
}

/* Runs that are too short, by one or by more, and from `planted` on one that is long enough. */
static void draw_runs(unsigned char *word, size_t n, const bool passes[LETTERS], size_t run,
                      size_t planted, uint64_t *random) {
    const size_t style = test_random_below(random, 3);
    size_t left = 0;
    for (size_t i = 0; i < n; i++) {
        const bool is_planted = i >= planted && i - planted < run;
        word[i] = draw_letter(passes, is_planted || (left > 0 && i + 1 != planted), random);
        if (left-- == 0) {
            left = style == 0 && run > 0 ? run - 1
                   : style == 1 || test_random_below(random, 3000) == 0
                       ? test_random_below(random, run)
                       : 0;
        }
    }
}

static size_t first_run(const unsigned char *word, size_t n, const bool passes[LETTERS],
                        size_t run) {
    size_t length = 0;
    size_t i = 0;
    for (; i < n && length < run; i++) {
        length = passes[word[i]] ? length + 1 : 0;
    }
    return length == run ? i - run : n;
}

static size_t first_pair(const unsigned char *word, size_t n, const palette *colours) {
    for (size_t i = 0; i + 1 < n; i++) {
        if (colours->related[word[i]][word[i + 1]]) {
            return i;
        }
    }
    return n;
}

/* An order allows few steps without a match, so there the word mostly stands still. */
static void draw_pairs(unsigned char *word, size_t n, const palette *colours, size_t planted,
                       uint64_t *random) {
    for (size_t i = 0; i < n; i++) {
        word[i] = i == 0 ? (unsigned char)test_random_below(random, LETTERS)
                         : draw_letter(colours->related[word[i - 1]], i - 1 == planted, random);
    }
}

static unsigned char *spell(const palette *colours, size_t size, const unsigned char *word,
                            size_t count) {
    unsigned char *const items = test_malloc(count * size);
    for (size_t i = 0; i < count; i++) {
        memcpy(items + i * size, colours->items[word[i]], size);
    }
    return items;
}

/* Draws the items for a question whose sizes and options are set. */
static void check_drawn(question asked, uint64_t *random) {
    search_problem *const problem = &asked.setup.problem;
    const size_t n = problem->n;
    const size_t run = asked.call == SEARCH_N ? asked.run : 1;
    palette colours;
    mix_palette(&colours, problem, random);
    unsigned char set[LARGEST_SET];
    bool passes[LETTERS] = {false};
    for (size_t j = 0; j < problem->m; j++) {
        set[j] = (unsigned char)test_random_below(random, LETTERS / 2);
        for (size_t i = 0; i < LETTERS; i++) {
            passes[i] |= colours.related[i][set[j]];
        }
    }

    const size_t last = n - (asked.call == ADJACENT_FIND ? 2 : run);
    const size_t places[] = {last, last + 1, test_random_below(random, n),
                             test_random_below(random, n)};
    const size_t planted = places[test_random_below(random, COUNT_OF(places))];
    unsigned char *const word = test_malloc(n);
    if (asked.call == ADJACENT_FIND) {
        draw_pairs(word, n, &colours, planted, random);
    } else {
        draw_runs(word, n, passes, run, planted, random);
    }
    unsigned char *const input = spell(&colours, cprim_type_size(problem->type), word, n);
    unsigned char *const key = spell(&colours, cprim_type_size(problem->type), set, problem->m);
    problem->input = input;
    problem->key = key;
    check_answer(&asked, asked.call == ADJACENT_FIND ? first_pair(word, n, &colours)
                                                     : first_run(word, n, passes, run));
    free(word);
    free(input);
    free(key);
}

static void check_calls(search_setup setup, uint64_t *random) {
    const size_t n = setup.problem.n;
    const size_t runs[] = {test_random_below(random, 34), test_random_below(random, 1200),
                           test_random_below(random, n + 2)};
    const size_t sets[] = {test_random_below(random, 4),
                           test_random_below(random, LARGEST_SET + 1)};
    setup.problem.m = 1;
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        check_drawn((question){SEARCH_N, runs[i], setup}, random);
    }
    check_drawn((question){ADJACENT_FIND, 0, setup}, random);
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        setup.problem.m = sets[i];
        check_drawn((question){FIND_FIRST_OF, 0, setup}, random);
    }
}

static void check_sizes(search_setup setup, uint64_t *random) {
    const test_list sizes = test_sizes(setup.seed);
    for (size_t i = 0; i < sizes.count; i++) {
        setup.problem.n = sizes.at[i];
        check_calls(setup, random);
    }
}

static void check_comparisons(search_setup setup, uint64_t *random) {
    const cprim_type scalar = cprim_scalar_of(setup.problem.type);
    const uint32_t flag = scalar == CPRIM_U8    ? CPRIM_IGNORE_CASE
                          : scalar >= CPRIM_F16 ? CPRIM_BITWISE
                                                : 0;
    for (size_t round = 0; round < 8 * test_by_effort(1, 2, 2); round++) {
        setup.problem.compare = (cprim_compare)(round % 8 % 6);
        setup.problem.flags = round % 8 >= 6 ? flag : 0;
        setup.problem.n = test_random_below(random, round / 8 == 0 ? 3000 : 200);
        setup.input_skew = test_random_below(random, 64) * (round % 3 == 2 ? 1 : 2);
        setup.key_skew = test_random_below(random, 16);
        check_calls(setup, random);
    }
}

static void run_matrix(search_setup setup) {
    const test_list seeds = test_seeds();
    for (size_t s = 0; s < seeds.count; s++) {
        uint64_t random = (setup.seed = seeds.at[s]) + setup.problem.type;
        if (s == 0) {
            check_sizes(setup, &random);
        }
        check_comparisons(setup, &random);
    }
}

#define MATRIX(name, ...)                                                                          \
    Test(matrix, name) {                                                                           \
        run_matrix((search_setup){__VA_ARGS__});                                                   \
    }

Test(matrix, integers) {
    for (cprim_type type = CPRIM_U8; type <= CPRIM_I64; type++) {
        run_matrix((search_setup){.problem.type = type});
    }
}

Test(matrix, floats) {
    for (cprim_type type = CPRIM_F16; type <= CPRIM_F64; type++) {
        run_matrix((search_setup){.problem.type = type});
    }
}

MATRIX(two_u8, .problem.type = CPRIM_TUPLE(CPRIM_U8, 2))
MATRIX(three_u8, .problem.type = CPRIM_TUPLE(CPRIM_U8, 3))
MATRIX(two_f16, .problem.type = CPRIM_TUPLE(CPRIM_F16, 2))
MATRIX(two_i32, .problem.type = CPRIM_TUPLE(CPRIM_I32, 2), .position_type = CPRIM_U32)
MATRIX(two_f32, .problem.type = CPRIM_TUPLE(CPRIM_F32, 2), .position_type = CPRIM_I32)
MATRIX(four_i32, .problem.type = CPRIM_TUPLE(CPRIM_I32, 4), .position_type = CPRIM_I64)
MATRIX(four_f32, .problem.type = CPRIM_TUPLE(CPRIM_F32, 4))
MATRIX(two_f64, .problem.type = CPRIM_TUPLE(CPRIM_F64, 2))
MATRIX(graph, .problem.type = CPRIM_I32, .captured = true)
MATRIX(indices, .problem.type = CPRIM_F64, .input_layout = INDEXED, .key_layout = INDEXED)
MATRIX(strides, .problem.type = CPRIM_I16, .input_layout = BACKWARDS, .key_layout = STRIDED)
MATRIX(strided_set, .problem.type = CPRIM_F32, .key_layout = BACKWARDS)

Test(matrix, every_start_alignment) {
    uint64_t random = test_seeds().at[0];
    search_setup setup = {.problem.type = CPRIM_U8, .seed = random};
    for (; setup.input_skew < 128; setup.input_skew += test_by_effort(9, 3, 1)) {
        setup.problem.n = test_random_below(&random, setup.input_skew % 2 == 0 ? 70 : 9000);
        check_calls(setup, &random);
    }
}

/* Around a lane's share, a row, a step, a segment, and the switch to joining segments' ends. */
Test(matrix, runs_at_every_switch) {
    uint64_t random = test_seeds().at[0];
    const cprim_type types[] = {CPRIM_U8, CPRIM_I64};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        const search_setup setup = {.problem = {.type = types[i], .n = 40000, .m = 1},
                                    .seed = test_seeds().at[0]};
        for (size_t power = 2; power <= 16384; power *= 2) {
            for (size_t run = power - 1; run <= power + 2; run += test_by_effort(3, 1, 1)) {
                check_drawn((question){SEARCH_N, run, setup}, &random);
            }
        }
    }
}
