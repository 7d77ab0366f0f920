#include "search/common/stream.h"

#include "runtime/sizes.h"
#include "runtime/uploader.h"
#include "search/common/matches.h"

cprim_status cprim_call_streamable_input(cprim_call *call, cprim_pattern_search *search) {
    cprim_view *const input = &search->input;
    CPRIM_TRY(cprim_check_view(input, "input"));
    /* The answer to a scratch query must hold wherever the input is. */
    if (input->count * cprim_type_size(input->type) >= CPRIM_STREAMED_INPUT_BYTES &&
        call->options.scratch_needed == NULL) {
        cprim_memory_kind kind = CPRIM_KIND_PAGEABLE;
        CPRIM_TRY(cprim_call_locate(call, "input", input->data, &kind));
        if (kind == CPRIM_KIND_PAGEABLE && input->indices != NULL) {
            CPRIM_TRY(cprim_call_locate(call, "input", input->indices, &kind));
        }
        if (kind == CPRIM_KIND_PAGEABLE) {
            search->is_streamed = true;
            return cprim_call_unstaged_input(call, "input", input);
        }
    }
    return cprim_call_input(call, "input", input);
}

/* At least two matches, so that no item travels more than twice. */
size_t cprim_largest_piece(const cprim_pattern_search *search) {
    const cprim_view *const input = &search->input;
    if (!search->is_streamed) {
        return input->count;
    }
    const size_t item_bytes = larger(cprim_type_size(input->type), 1);
    const size_t share = input->count * item_bytes / CPRIM_STREAMED_PIECES;
    size_t bytes = CPRIM_SMALLEST_PIECE_BYTES;
    while (2 * bytes <= smaller(share, CPRIM_LARGEST_PIECE_BYTES)) {
        bytes *= 2;
    }
    return smaller(larger(bytes / item_bytes, 2 * search->longest), input->count);
}

cprim_out cprim_room_left(const cprim_out *out, const cprim_search_piece *piece) {
    cprim_out left = *out;
    const size_t used = smaller(piece->earlier, left.count);
    left.data = used > 0 ? (char *)left.data + used * cprim_type_size(left.type) : left.data;
    left.count -= used;
    return left;
}

typedef struct stream {
    cprim_call *call;
    const cprim_pattern_search *search;
    cprim_cut cut;
    cprim_uploader uploader;
    bool is_greedy, is_settled;
    size_t answer; /* so far */
    size_t resume; /* no match may start before this item */
} stream;

enum { RESULT_ANSWER, RESULT_RESUME };

/* Takes from the piece what the last match covers. */
static cprim_status begin_piece(stream *self, cprim_piece *piece) {
    cprim_call *const call = self->call;
    const size_t covered = larger(self->resume, piece->origin) - piece->origin;
    piece->origin += covered;
    piece->items = cprim_view_part(&piece->items, covered, piece->items.count - covered);

    const cprim_pattern_search *const search = self->search;
    const size_t count = piece->items.count;
    const bool is_last = piece->origin + count == search->input.count;
    const cprim_search_piece part = {
        .input = piece->items,
        .origin = piece->origin,
        .own_items = is_last ? count : cprim_starts_in(&self->cut, count),
        .earlier = search->goal == CPRIM_GOAL_COUNT ? self->answer : 0,
        .result = CPRIM_OUT(&self->uploader.results[RESULT_ANSWER], 1)};
    CPRIM_TRY(cprim_uploader_await(&self->uploader));
    CPRIM_TRY(search->search_piece(call, search->request, &part));
    if (self->is_greedy) {
        const cprim_search_state *const state = cprim_open_search_scratch(call).state;
        CPRIM_TRY_HIP(hipMemcpyAsync(&self->uploader.results[RESULT_RESUME], &state->resume,
                                     sizeof state->resume, hipMemcpyDefault, call->stream),
                      "read where the last match ends");
    }
    return CPRIM_SUCCESS;
}

static cprim_status end_piece(stream *self, const cprim_piece *piece) {
    const cprim_call *const call = self->call;
    CPRIM_TRY_HIP(cprim_queue_wait_stream(call->queue, call->stream),
                  "search a piece of the input");
    const size_t found = self->uploader.results[RESULT_ANSWER];
    if (self->search->goal != CPRIM_GOAL_COUNT) {
        self->is_settled = found < piece->items.count;
        self->answer = self->is_settled
                           ? piece->origin + found
                           : cprim_not_found(&call->options, self->search->input.count);
        return CPRIM_SUCCESS;
    }
    self->answer += found;
    if (self->is_greedy && found > 0) {
        self->resume = piece->origin + self->uploader.results[RESULT_RESUME];
    }
    return CPRIM_SUCCESS;
}

static cprim_status search_pieces(stream *self) {
    cprim_piece next;
    CPRIM_TRY(cprim_uploader_send(&self->uploader, &next));
    for (size_t i = 0; i < self->uploader.pieces && !self->is_settled; i++) {
        cprim_piece piece = next;
        CPRIM_TRY(begin_piece(self, &piece));
        if (i + 1 < self->uploader.pieces) {
            CPRIM_TRY(cprim_uploader_send(&self->uploader, &next));
        }
        CPRIM_TRY(end_piece(self, &piece));
    }
    return CPRIM_SUCCESS;
}

static cprim_status search_into(cprim_call *call, const cprim_pattern_search *search,
                                const cprim_out *result) {
    const size_t n = search->input.count;
    if (!search->is_streamed || search->shortest == 0 || search->shortest > n) {
        const cprim_search_piece all = {.input = search->input, .own_items = n, .result = *result};
        return search->search_piece(call, search->request, &all);
    }
    stream self = {.call = call,
                   .search = search,
                   .cut = {.items = n,
                           .piece_items = cprim_largest_piece(search),
                           .overlap = smaller(search->longest, n) - 1,
                           .backwards = search->goal == CPRIM_GOAL_LAST},
                   .is_greedy = cprim_match_gap(call, search->longest) > 1};
    const cprim_status status =
        cprim_uploader_begin(&self.uploader, call, &search->input, &self.cut);
    CPRIM_TRY(cprim_uploader_end(&self.uploader,
                                 status != CPRIM_SUCCESS ? status : search_pieces(&self)));
    return cprim_write_answer(call, result, self.answer);
}

cprim_status cprim_enqueue_pattern_search(cprim_call *call, void *argument) {
    const cprim_pattern_search *const search = argument;
    if (!call->wants_written) {
        return search_into(call, search, &search->result);
    }
    cprim_search_state *const state = cprim_open_search_scratch(call).state;
    const cprim_out total = CPRIM_OUT(&state->total, 1);
    call->written = &state->total;
    CPRIM_TRY(search_into(call, search, &total));
    return cprim_copy_answer(call, &search->result, &state->total, 0);
}
