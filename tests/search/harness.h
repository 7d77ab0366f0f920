/* Runs one search on the device, in several ways at once, and asserts the answer. */
#ifndef CPRIM_TESTS_SEARCH_HARNESS_H
#define CPRIM_TESTS_SEARCH_HARNESS_H

#include "image.h"
#include "oracle.h"
#include "search/key/plan.h"

typedef struct search_setup {
    search_problem problem;
    layout input_layout, key_layout;
    size_t input_skew, key_skew; /* scalars past an aligned address */
    cprim_type position_type;    /* U64 if 0 */
    uint32_t block_size, items_per_thread, shared_key_bytes;
    const cprim_predicate *predicate; /* stands in for problem.compare */
    bool every_call;                  /* whatever the effort */
    bool captured;                    /* the run on the queue is captured, and replayed */
    uint64_t seed;                    /* for the failure's message */
    uint64_t *random;                 /* picks calls, queues and room; may be NULL */
} search_setup;

/* Searches on the null stream with the caller's scratch, and on an ordinary queue. */
void check_search_gives(const search_setup *setup, size_t expected);
/* Counts, once. */
void check_count_gives(const search_setup *setup, size_t expected);
/* Searches as above, and also checks find_end, and count and find_all with and without
 * NON_OVERLAPPING: all five at full effort, and otherwise one at random. */
void check_matches(const search_setup *setup, const match_list *matches);
/* The same, against the oracle. */
void check_search(const search_setup *setup);

/* The engines that have run since this was last asked. False on a GPU, which does not tell. */
bool take_engines(uint32_t *engines);

extern const cprim_type scalar_types[12];

/* Random items whose floats are finite. Free the result. */
unsigned char *random_items(uint64_t *random, cprim_type type, size_t count);

#endif
