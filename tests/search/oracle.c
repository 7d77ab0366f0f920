#include "oracle.h"

#include "support/number.h"

#include <stdbool.h>
#include <stdlib.h>

static long double lower_case(long double letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static bool satisfies(const search_problem *problem, const unsigned char *item,
                      const unsigned char *key_item, size_t item_bytes, size_t field_bytes) {
    const cprim_type scalar = problem->flags & CPRIM_BITWISE ? CPRIM_U64 : problem->type & 0xff;
    long double a = 0;
    long double b = 0;
    for (size_t at = 0; at < item_bytes && a == b; at += field_bytes) {
        a = test_number(scalar, item + at, field_bytes);
        b = test_number(scalar, key_item + at, field_bytes);
        if (problem->flags & CPRIM_IGNORE_CASE) {
            a = lower_case(a);
            b = lower_case(b);
        }
    }
    switch (problem->compare) {
    case CPRIM_EQ:
        return a == b;
    case CPRIM_NE:
        return a != b;
    case CPRIM_LT:
        return a < b;
    case CPRIM_LE:
        return a <= b;
    case CPRIM_GT:
        return a > b;
    default:
        return a >= b;
    }
}

static size_t first_match_from(const search_problem *problem, size_t start) {
    const size_t item_bytes = cprim_type_size(problem->type);
    const size_t field_bytes = cprim_type_size(problem->type & 0xff);
    const unsigned char *const input = problem->input;
    const unsigned char *const key = problem->key;
    /* Trying first the item that failed last changes no answer, and keeps repetitive cases quick.
     */
    size_t j = 0;
    for (; start + problem->m <= problem->n; start++) {
        size_t held = 0;
        while (held < problem->m && satisfies(problem, input + (start + j) * item_bytes,
                                              key + j * item_bytes, item_bytes, field_bytes)) {
            held++;
            j = (j == 0 ? problem->m : j) - 1;
        }
        if (held == problem->m) {
            return start;
        }
    }
    return problem->n;
}

size_t oracle_search(const search_problem *problem) {
    return first_match_from(problem, 0);
}

match_list oracle_matches(const search_problem *problem) {
    match_list matches = {0, malloc((problem->n + 1) * sizeof(size_t))};
    if (matches.at == NULL) {
        abort();
    }
    for (size_t at = 0; problem->m > 0 && (at = first_match_from(problem, at)) < problem->n; at++) {
        matches.at[matches.count++] = at;
    }
    return matches;
}

void drop_overlaps(match_list *matches, size_t m) {
    size_t kept = 0;
    for (size_t i = 0; i < matches->count; i++) {
        if (kept == 0 || matches->at[i] >= matches->at[kept - 1] + m) {
            matches->at[kept++] = matches->at[i];
        }
    }
    matches->count = kept;
}
