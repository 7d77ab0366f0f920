/* One call of search_n, find_first_of or adjacent_find. */
#ifndef CPRIM_TESTS_ITEMS_QUESTION_H
#define CPRIM_TESTS_ITEMS_QUESTION_H

#include "search/harness.h"

typedef enum locate_call { SEARCH_N, FIND_FIRST_OF, ADJACENT_FIND, LOCATE_CALLS } locate_call;

typedef struct question {
    locate_call call;
    size_t run;         /* for SEARCH_N */
    search_setup setup; /* the key is the value or the set */
} question;

/* The call itself. adjacent_find ignores `key`. */
cprim_status ask(locate_call call, size_t run, cprim_queue *queue, cprim_view input, cprim_view key,
                 cprim_out position, const cprim_options *options);
/* Asks on the null stream with the caller's scratch, and on an ordinary queue. */
void check_answer(const question *asked, size_t expected);
/* By search's oracle: item OP other, under the problem's type and options. */
bool stands_in_relation(const search_problem *problem, const void *item, const void *other);

#endif
