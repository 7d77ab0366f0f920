/* All four searches of one input in pageable memory, against a list of its matches. */
#ifndef CPRIM_TESTS_STREAMED_CHECK_H
#define CPRIM_TESTS_STREAMED_CHECK_H

#include "search/common/stream.h"
#include "support/support.h"

/* The least input that is streamed, and the size of its pieces. */
enum { LEAST = CPRIM_STREAMED_INPUT_BYTES, PIECE = CPRIM_SMALLEST_PIECE_BYTES };

typedef struct matches {
    size_t count;
    size_t *at; /* ascending, overlaps included */
} matches;

/* By comparing bytes at every start of packed items. Free `at`. */
matches plain_matches(cprim_view input, cprim_view key);

/* find_all gets room for `room` positions of `position_type`, with and without NON_OVERLAPPING. */
void check_searches(cprim_view input, cprim_view key, cprim_options options, matches expected,
                    cprim_type position_type, size_t room);

#endif
