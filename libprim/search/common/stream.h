/* Runs a search for any pattern: at once, or in pieces if the input is in pageable memory, which
 * may be larger than the device's. Each piece is searched while the next is on its way. */
#ifndef CPRIM_SEARCH_COMMON_STREAM_H
#define CPRIM_SEARCH_COMMON_STREAM_H

#include "runtime/call.h"
#include "search/common/state.h"

enum {
    /* Less than this goes in one copy, since starting threads would cost more than it saves. */
    CPRIM_STREAMED_INPUT_BYTES = 8 << 20,
    /* A piece is the input's share, within these bounds, unless the pattern needs more. */
    CPRIM_STREAMED_PIECES = 8,
    CPRIM_SMALLEST_PIECE_BYTES = 2 << 20,
    CPRIM_LARGEST_PIECE_BYTES = 16 << 20
};

/* A piece of the input, or all of it. */
typedef struct cprim_search_piece {
    cprim_view input; /* on the device; it may be shorter than the pattern, or empty */
    size_t origin;    /* its first item's number in the whole input */
    size_t own_items; /* a match that starts after these is left to the next piece */
    size_t earlier;   /* the matches that the pieces before it have counted */
    cprim_out result; /* for its count, or a position within it; it may have no data */
} cprim_search_piece;

/* Enqueues the search of one piece. With CPRIM_NON_OVERLAPPING and `longest` above 1, it also sets
 * state->resume if there is a match. */
typedef cprim_status cprim_piece_searcher(cprim_call *call, const void *request,
                                          const cprim_search_piece *piece);

typedef struct cprim_pattern_search {
    cprim_goal goal; /* FIRST, LAST or COUNT */
    cprim_view input;
    cprim_out result;
    /* A match's items. Pieces overlap by one less than `longest`. If `shortest` is 0 or more than
     * the input has, the input is not sent, and `search_piece` must read none of it. */
    size_t shortest, longest;
    cprim_piece_searcher *search_piece;
    const void *request;
    bool is_streamed;
} cprim_pattern_search;

/* cprim_call_input for the search's input, unless it is to be streamed. Sets `is_streamed`. */
cprim_status cprim_call_streamable_input(cprim_call *call, cprim_pattern_search *search);
/* The items of the largest piece, by which to size the scratch. */
size_t cprim_largest_piece(const cprim_pattern_search *search);
/* Takes a cprim_pattern_search, and sets call->written if that is wanted. */
cprim_enqueue cprim_enqueue_pattern_search;

/* The room that earlier pieces have left in an output with an item for each match. */
cprim_out cprim_room_left(const cprim_out *out, const cprim_search_piece *piece);

#endif
