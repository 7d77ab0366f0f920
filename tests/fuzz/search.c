/* A libFuzzer target for search, find_end, count and find_all; scripts/fuzz runs it.
 *
 * Raw bytes would seldom make a long key that nearly matches, so they are read as a recipe: the
 * options, a family of hard words and its lengths, and then edits to those words. */
#include "choices.h"
#include "search/harness.h"
#include "search/words.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    LETTERS = 4,
    MOST_FIELDS = 5,
    MOST_ORACLE_STEPS = 1 << 21 /* n * m; beyond it, only equality of letters is checked */
};

#define TAKE_ONE_OF(self, array) ((array)[take(self, COUNT_OF(array))])

/* Below 2^most_bits, and mostly far below. Always three bytes, so a change shifts nothing. */
static size_t take_length(recipe *self, size_t most_bits) {
    const size_t bits = take(self, most_bits + 1);
    return take(self, 1 << 16) % ((size_t)1 << bits);
}

static search_setup take_setup(recipe *self) {
    const uint32_t fields[] = {1, 1, 1, 1, 2, 3, 4, MOST_FIELDS};
    const uint32_t block_sizes[] = {0, 0, 1, 1, 1, 100, 256, UINT32_MAX};
    const uint32_t thread_items[] = {0, 0, 1, 100, UINT32_MAX};
    const uint32_t key_bytes[] = {0, 1, 16, 48, 200, 1024, UINT32_MAX};
    search_setup setup = {.every_call = true};
    search_problem *const problem = &setup.problem;
    const size_t scalar_number = take(self, COUNT_OF(scalar_types) + 4);
    const cprim_type scalar =
        scalar_number < COUNT_OF(scalar_types) ? scalar_types[scalar_number] : CPRIM_U8;
    const uint32_t field_count = TAKE_ONE_OF(self, fields);
    problem->type = CPRIM_TUPLE(scalar, field_count);
    const size_t comparison = take(self, 24);
    problem->compare = comparison <= CPRIM_GE ? (cprim_compare)comparison : CPRIM_EQ;
    problem->flags = take(self, 4) == 1 ? CPRIM_BITWISE : 0;
    problem->flags |= take(self, 2) == 1 && scalar == CPRIM_U8 ? CPRIM_IGNORE_CASE : 0;
    if (problem->compare != CPRIM_EQ && problem->compare != CPRIM_NE) {
        problem->flags = 0;
    }
    const size_t layouts = take(self, 4 * LAYOUTS * LAYOUTS);
    if (layouts < LAYOUTS * LAYOUTS) {
        setup.input_layout = (layout)(layouts % LAYOUTS);
        setup.key_layout = (layout)(layouts / LAYOUTS);
    }
    setup.input_skew = take(self, 16);
    setup.key_skew = take(self, 16);
    setup.position_type = CPRIM_U32 + (cprim_type)take(self, 4);
    setup.block_size = TAKE_ONE_OF(self, block_sizes);
    setup.items_per_thread = TAKE_ONE_OF(self, thread_items);
    setup.shared_key_bytes = TAKE_ONE_OF(self, key_bytes);
    setup.captured = take(self, 8) == 1;
    setup.seed = take(self, 1 << 16);
    return setup;
}

static void edit_words(recipe *self, unsigned char *input, size_t n, unsigned char *key, size_t m) {
    enum { SET_INPUT, SET_KEY, PLANT_KEY, PLANT_PART, CUT_KEY, REPEAT, KINDS };
    while (self->next < self->end) {
        const size_t kind = take(self, KINDS);
        const size_t from_end = take(self, 2);
        const size_t offset = take_length(self, 16);
        const size_t start = from_end ? n - m - offset % (n - m + 1) : offset % (n - m + 1);
        const size_t inside = m - 1 - take_length(self, 16) % m;
        const size_t number = take(self, 256);
        switch (kind) {
        case SET_INPUT:
            input[start + inside] = (unsigned char)(number % LETTERS);
            break;
        case SET_KEY:
            key[from_end ? inside : m - 1 - inside] = (unsigned char)(number % LETTERS);
            break;
        case PLANT_KEY:
        case PLANT_PART:
            memcpy(input + start, key, kind == PLANT_KEY ? m : inside);
            break;
        case CUT_KEY:
            memcpy(key, input + start, m);
            break;
        default: /* from here on, the input has a period near the key's length, or a short one */
            for (size_t period = 1 + (number < 128 ? inside : number - 128), i = start + period;
                 i < n; i++) {
                input[i] = input[i - period];
            }
        }
    }
}

/* Items for the letters, from the bytes that make zeros, NaNs, extremes and ASCII's edges. */
static void make_alphabet(uint64_t *random, unsigned char *alphabet, size_t item_bytes) {
    const unsigned char edges[] = {0x00, 0x00, 0x80, 0xff, 0x7f, 0x7c, 0xf0, 0x01, '@',
                                   'A',  'Z',  '[',  '`',  'a',  'z',  '{',  0xc1, 0xe1};
    memset(alphabet, edges[test_random_below(random, 5)], LETTERS * item_bytes);
    for (size_t changes = 2 + test_random_below(random, 12); changes > 0; changes--) {
        const size_t at = test_random_below(random, LETTERS * item_bytes);
        alphabet[at] = edges[test_random_below(random, COUNT_OF(edges))];
    }
}

static unsigned char *spell_with(const unsigned char *alphabet, size_t item_bytes,
                                 const unsigned char *letters, size_t count) {
    unsigned char *const items = test_malloc(count * item_bytes);
    for (size_t i = 0; i < count; i++) {
        memcpy(items + i * item_bytes, alphabet + letters[i] * item_bytes, item_bytes);
    }
    return items;
}

static const char *const names[] = {"direct",      "generic", "skip",     "filter",    "periodic",
                                    "fingerprint", "two-way", "long-key", "short-key", "repeat"};
_Static_assert(1 << COUNT_OF(names) == CPRIM_ENGINES_END, "each engine needs a name");
static size_t cases_by_engines[1 << COUNT_OF(names)];

static void report_engines(void) {
    for (size_t engines = 0; engines < COUNT_OF(cases_by_engines); engines++) {
        if (cases_by_engines[engines] > 0) {
            printf("%8zu cases ran", cases_by_engines[engines]);
            for (size_t i = 0; i < COUNT_OF(names); i++) {
                printf("%s%s", engines >> i & 1 ? " " : "", engines >> i & 1 ? names[i] : "");
            }
            printf("\n");
        }
    }
}

// NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer fixes the signature
int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc;
    (void)argv;
    return atexit(report_engines);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    recipe self = {data, data + size};
    search_setup setup = take_setup(&self);
    search_problem *const problem = &setup.problem;
    uint64_t random = setup.seed;
    setup.random = &random;

    const size_t item_bytes = cprim_type_size(problem->type);
    /* Only many copies of a key that is not short make the faster engines give up. */
    const size_t copies = TAKE_ONE_OF(&self, ((size_t[]){1, 1, 1, 1, 2, 8, 24}));
    const size_t m = problem->m = copies > 2 ? (item_bytes <= 2 ? 260 : 70) + take_length(&self, 9)
                                             : 1 + take_length(&self, item_bytes <= 2 ? 15 : 12);
    const size_t n = problem->n = copies * m + take_length(&self, item_bytes <= 2 ? 16 : 13);
    const bool is_long = n * m > MOST_ORACLE_STEPS;
    const bool has_edges = take(&self, 2) == 1 && !is_long;
    problem->compare = is_long ? CPRIM_EQ : problem->compare;

    unsigned char *const letters = test_malloc(n + m); /* the input's, then the key's */
    const size_t family = take(&self, copies > 2 ? 2 * WORD_FAMILIES : WORD_FAMILIES);
    make_words(family < WORD_FAMILIES ? (word_family)family : WORD_SHORT_RUNS, &random, letters, n,
               letters + n, m);
    edit_words(&self, letters, n, letters + n, m);
    unsigned char alphabet[LETTERS * MOST_FIELDS * sizeof(uint64_t)];
    make_alphabet(&random, alphabet, item_bytes);
    unsigned char *const items = has_edges ? spell_with(alphabet, item_bytes, letters, n + m)
                                           : spell(problem, letters, n + m, &random);
    problem->input = items;
    problem->key = items + n * item_bytes;

    const match_list matches =
        is_long ? find_letters(letters, n, letters + n, m) : oracle_matches(problem);
    check_matches(&setup, &matches);
    uint32_t engines = 0;
    take_engines(&engines);
    cases_by_engines[engines]++;
    free(matches.at);
    free(items);
    free(letters);
    return 0;
}
