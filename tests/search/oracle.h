/* Search as a plain loop over numbers. It shares no code with the library. */
#ifndef CPRIM_TESTS_ORACLE_H
#define CPRIM_TESTS_ORACLE_H

#include <cprim.h>

/* Packed items in host memory, and how to compare them. */
typedef struct search_problem {
    cprim_type type;
    const void *input, *key;
    size_t n, m;
    cprim_compare compare;
    uint32_t flags;
} search_problem;

size_t oracle_search(const search_problem *problem);

/* Every match, in ascending order. Free `at`. */
typedef struct match_list {
    size_t count;
    size_t *at;
} match_list;
match_list oracle_matches(const search_problem *problem);
/* Keeps those that a greedy pass from the left takes. */
void drop_overlaps(match_list *matches, size_t m);

#endif
