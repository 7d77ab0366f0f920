#include "words.h"

#include "runtime/view.h"
#include "support/support.h"

#include <stdlib.h>

static void fill_random(uint64_t *random, unsigned char *word, size_t length, size_t letters) {
    for (size_t i = 0; i < length; i++) {
        word[i] = (unsigned char)test_random_below(random, letters);
    }
}

static void repeat(unsigned char *word, size_t length, size_t period) {
    for (size_t i = period; i < length; i++) {
        word[i] = word[i - period];
    }
}

static void fill_fibonacci(unsigned char *word, size_t length) {
    /* The word is its own image under 0 -> 01, 1 -> 0. */
    word[0] = 0;
    for (size_t read = 0, written = 0; written < length; read++) {
        const bool doubles = word[read] == 0;
        word[written++] = 0;
        if (doubles && written < length) {
            word[written++] = 1;
        }
    }
}

static void fill_input(word_family family, uint64_t *random, unsigned char *input, size_t n,
                       size_t m) {
    const size_t periods[] = {1, 2, 3, 17, m / 3 + 1, m / 2 + 1};
    fill_random(random, input, n, 2 + test_random_below(random, 3));
    switch (family) {
    case WORD_CONSTANT:
        repeat(input, n, 1);
        break;
    case WORD_PERIODIC:
    case WORD_SHORT_RUNS:
    case WORD_HEADED_RUNS:
        repeat(input, n, periods[test_random_below(random, COUNT_OF(periods))]);
        break;
    case WORD_NEAR_MISS:
    case WORD_ROVING:
        repeat(input, n, m);
        break;
    case WORD_FIBONACCI:
        fill_fibonacci(input, n);
        break;
    case WORD_THUE_MORSE:
        for (size_t i = 0; i < n; i++) {
            input[i] = (unsigned char)__builtin_parityll(i);
        }
        break;
    case WORD_SPARSE:
    case WORD_RUNS:
        repeat(input, n, family == WORD_RUNS ? periods[test_random_below(random, 4)] : 1);
        for (size_t at = test_random_below(random, m); at < n;
             at += 1 + test_random_below(random, 2 * m)) {
            input[at] ^= 1;
        }
        break;
    default:
        break;
    }
}

void make_words(word_family family, uint64_t *random, unsigned char *input, size_t n,
                unsigned char *key, size_t m) {
    fill_input(family, random, input, n, m);
    const bool is_tiled = family == WORD_NEAR_MISS || family == WORD_ROVING;
    memcpy(key, input + (is_tiled ? 0 : test_random_below(random, n - m + 1)), m);

    const bool has_runs = family == WORD_SHORT_RUNS || family == WORD_HEADED_RUNS;
    const bool is_morphic = family == WORD_FIBONACCI || family == WORD_THUE_MORSE;
    if (is_tiled) {
        for (size_t copy = 0; copy + m <= n; copy += m) {
            input[copy + (family == WORD_ROVING ? test_random_below(random, m) : m - 1)] ^= 1;
        }
    } else if (has_runs || (is_morphic && test_random(random) % 2 == 0)) {
        for (size_t at = m - 1; at < n; at += m - test_random_below(random, m / 4)) {
            input[at] ^= 2;
        }
        key[0] ^= family == WORD_HEADED_RUNS ? 1 : 0;
    } else {
        const size_t places[] = {0, m - 1, 2 * m / 3, test_random_below(random, m)};
        key[places[test_random_below(random, COUNT_OF(places))]] ^= 1;
    }
}

unsigned char *spell(const search_problem *problem, const unsigned char *letters, size_t count,
                     uint64_t *random) {
    const size_t size = cprim_type_size(problem->type);
    const size_t width = cprim_scalar_size(problem->type);
    const bool signed_zeros = cprim_number_format_of(problem->type).infinity != 0 &&
                              (problem->flags & CPRIM_BITWISE) == 0;
    unsigned char *const items = test_malloc(count * size);
    memset(items, 0, count * size);
    for (size_t i = 0; i < count; i++) {
        unsigned char *const item = items + i * size;
        const uint64_t coins = test_random(random);
        /* Letters 2 and 3 differ in the last field's sign alone. */
        item[letters[i] == 1 ? 0 : size - width] = letters[i] < 3 ? letters[i] : 2;
        item[size - 1] |= letters[i] == 3 ? 0x80 : 0;
        if (problem->flags & CPRIM_IGNORE_CASE) {
            item[0] = (unsigned char)(('A' + letters[i]) | (coins & 0x20));
        } else if (signed_zeros && letters[i] == 0) {
            item[width - 1] |= (unsigned char)(coins & 0x80);
        }
    }
    return items;
}

match_list find_letters(const unsigned char *input, size_t n, const unsigned char *key, size_t m) {
    size_t *const border = test_malloc((m + 1) * sizeof *border);
    border[0] = border[1] = 0;
    for (size_t i = 1, held = 0; i < m; i++) {
        while (held > 0 && key[i] != key[held]) {
            held = border[held];
        }
        held += key[i] == key[held] ? 1 : 0;
        border[i + 1] = held;
    }
    match_list found = {0, test_malloc(n * sizeof(size_t))};
    for (size_t i = 0, held = 0; i < n; i++) {
        while (held == m || (held > 0 && input[i] != key[held])) {
            held = border[held];
        }
        held += input[i] == key[held] ? 1 : 0;
        if (held == m) {
            found.at[found.count++] = i + 1 - m;
        }
    }
    free(border);
    return found;
}
