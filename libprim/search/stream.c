#include "search/stream.h"

#include "runtime/sizes.h"
#include "runtime/uploader.h"
#include "search/sink/sink.h"

cprim_status cprim_call_streamable_input(cprim_call *call, cprim_view *input) {
    CPRIM_TRY(cprim_check_view(input, "input"));
    /* The answer to a scratch query must hold wherever the input is. */
    if (input->count * cprim_type_size(input->type) >= CPRIM_STREAMED_INPUT_BYTES &&
        call->options.scratch_needed == NULL) {
        cprim_place place = CPRIM_PLACE_PAGEABLE;
        CPRIM_TRY(cprim_call_locate(call, "input", input->data, &place));
        if (place == CPRIM_PLACE_PAGEABLE && input->indices != NULL) {
            CPRIM_TRY(cprim_call_locate(call, "input", input->indices, &place));
        }
        if (place == CPRIM_PLACE_PAGEABLE) {
            call->pageable = "input";
            return CPRIM_SUCCESS;
        }
    }
    return cprim_call_input(call, "input", input);
}

/* At least two keys, so that no item travels more than twice. */
static size_t piece_items(const cprim_search_request *request) {
    const cprim_view *const input = &request->input;
    const size_t item_bytes = larger(cprim_type_size(input->type), 1);
    const size_t share = input->count * item_bytes / CPRIM_STREAMED_PIECES;
    size_t bytes = CPRIM_SMALLEST_PIECE_BYTES;
    while (2 * bytes <= smaller(share, CPRIM_LARGEST_PIECE_BYTES)) {
        bytes *= 2;
    }
    return smaller(larger(bytes / item_bytes, 2 * request->key.count), input->count);
}

typedef struct stream {
    cprim_call *call;
    const cprim_search_request *request;
    cprim_uploader uploader;
    bool is_greedy;
    size_t answer; /* so far */
    bool settled;
    size_t resume; /* no match may start before this item */
} stream;

enum { MAILBOX_ANSWER, MAILBOX_RESUME };

/* The room for positions that earlier pieces have left. */
static cprim_out positions_left(const stream *self) {
    cprim_out left = self->request->positions;
    const size_t used = smaller(self->answer, left.count);
    if (used > 0) {
        left.data = (char *)left.data + used * cprim_type_size(left.type);
        left.count -= used;
    }
    return left;
}

/* Takes from the piece what the last match covers. */
static cprim_status begin_piece(stream *self, cprim_piece *piece) {
    cprim_call *const call = self->call;
    const size_t covered = larger(self->resume, piece->origin) - piece->origin;
    piece->origin += covered;
    piece->items = cprim_view_part(&piece->items, covered, piece->items.count - covered);

    cprim_search_request part = *self->request;
    part.input = piece->items;
    part.result = CPRIM_OUT(&self->uploader.mailbox[MAILBOX_ANSWER], 1);
    part.positions = positions_left(self);
    part.origin = piece->origin;
    CPRIM_TRY(cprim_uploader_await(&self->uploader));
    CPRIM_TRY(cprim_enqueue_search(call, &part));
    if (self->is_greedy) {
        const cprim_search_state *const state = call->scratch;
        CPRIM_TRY_HIP(hipMemcpyAsync(&self->uploader.mailbox[MAILBOX_RESUME], &state->resume,
                                     sizeof state->resume, hipMemcpyDefault, call->stream),
                      "read where the last match ends");
    }
    return CPRIM_SUCCESS;
}

static cprim_status end_piece(stream *self, const cprim_piece *piece) {
    const cprim_call *const call = self->call;
    CPRIM_TRY_HIP(cprim_queue_wait_stream(call->queue, call->stream),
                  "search a piece of the input");
    const size_t found = self->uploader.mailbox[MAILBOX_ANSWER];
    if (self->request->goal != CPRIM_GOAL_COUNT) {
        self->settled = found < piece->items.count;
        self->answer = self->settled ? piece->origin + found
                                     : cprim_not_found(&call->options, self->request->input.count);
        return CPRIM_SUCCESS;
    }
    self->answer += found;
    if (self->is_greedy && found > 0) {
        self->resume = piece->origin + self->uploader.mailbox[MAILBOX_RESUME];
    }
    return CPRIM_SUCCESS;
}

static cprim_status search_pieces(stream *self) {
    cprim_piece next;
    CPRIM_TRY(cprim_uploader_send(&self->uploader, &next));
    for (size_t i = 0; i < self->uploader.pieces && !self->settled; i++) {
        cprim_piece piece = next;
        CPRIM_TRY(begin_piece(self, &piece));
        if (i + 1 < self->uploader.pieces) {
            CPRIM_TRY(cprim_uploader_send(&self->uploader, &next));
        }
        CPRIM_TRY(end_piece(self, &piece));
    }
    return CPRIM_SUCCESS;
}

cprim_status cprim_enqueue_streamed(cprim_call *call, void *argument) {
    const cprim_search_request *const request = argument;
    if (request->key.count == 0 || request->key.count > request->input.count) {
        return cprim_enqueue_search(call, argument); /* which reads no item */
    }
    const cprim_cut cut = {.items = request->input.count,
                           .piece_items = piece_items(request),
                           .overlap = request->key.count - 1,
                           .backwards = request->goal == CPRIM_GOAL_LAST};
    stream self = {.call = call,
                   .request = request,
                   .is_greedy =
                       (call->options.flags & CPRIM_NON_OVERLAPPING) != 0 && cut.overlap > 0};
    const cprim_status status = cprim_uploader_begin(&self.uploader, call, &request->input, &cut);
    CPRIM_TRY(cprim_uploader_end(&self.uploader,
                                 status != CPRIM_SUCCESS ? status : search_pieces(&self)));
    return cprim_call_launched(
        call, cprim_launch_answer(&request->result, self.answer, NULL, 0, call->stream),
        "run the answer kernel");
}

size_t cprim_streamed_scratch_bytes(const cprim_call *call, const cprim_search_request *request) {
    cprim_search_request largest = *request;
    largest.input.count = piece_items(request);
    return cprim_search_scratch_bytes(call, &largest);
}
