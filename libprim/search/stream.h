/* search, find_end, count and find_all on input in pageable memory, which may be larger than the
 * device's. Each piece is searched while the next is on its way. */
#ifndef CPRIM_SEARCH_STREAM_H
#define CPRIM_SEARCH_STREAM_H

#include "search/plan.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    /* Less than this goes in one copy, since starting threads would cost more than it saves. */
    CPRIM_STREAMED_INPUT_BYTES = 8 << 20,
    /* A piece is the input's share, within these bounds, unless the key needs more. */
    CPRIM_STREAMED_PIECES = 8,
    CPRIM_SMALLEST_PIECE_BYTES = 2 << 20,
    CPRIM_LARGEST_PIECE_BYTES = 16 << 20
};

/* cprim_call_input for the input, unless it is to be streamed: then that sets call->pageable. */
cprim_status cprim_call_streamable_input(cprim_call *call, cprim_view *input);
/* For such a call, these take the place of their twins in plan.h. */
size_t cprim_streamed_scratch_bytes(const cprim_call *call, const cprim_search_request *request);
cprim_enqueue cprim_enqueue_streamed;

#ifdef __cplusplus
}
#endif

#endif
