#include "search/keys/plan.h"

#include "runtime/sizes.h"

/* ---- The job */

static size_t longest_items(const cprim_keys *set) {
    return set->longest_bytes / set->item_bytes;
}

static size_t candidate_words(const cprim_keys *set, size_t items) {
    return divide_up(items * set->item_bytes + CPRIM_LINE_BYTES, CPRIM_CANDIDATE_WORD_BYTES);
}

static size_t shortest_segment(const cprim_keys *set) {
    return larger(CPRIM_KEY_SEGMENT_BYTES / set->item_bytes, longest_items(set) / 2);
}

/* A segment's pass also reads a longest key's length past it. So it is several of those long, if
 * that leaves every thread some. */
static size_t segment_starts(const cprim_call *call, const cprim_keys *set, size_t items) {
    const size_t threads =
        (size_t)call->traits->compute_units * CPRIM_KEY_BLOCKS * CPRIM_KEY_THREADS;
    return larger(shortest_segment(set), smaller(items / threads + 1, 4 * longest_items(set)));
}

static cprim_key_job make_job(const cprim_call *call, const cprim_keys *set,
                              const cprim_view *input, uint64_t *candidates) {
    return (cprim_key_job){.set = *set,
                           .input = *input,
                           .how = {.item_bytes = set->item_bytes, .scalar_bytes = set->item_bytes},
                           .candidates = candidates,
                           .candidate_words = candidate_words(set, input->count),
                           .skew = (uint32_t)((uintptr_t)input->data % CPRIM_LINE_BYTES),
                           .compute_units = call->traits->compute_units,
                           .filter_blocks = cprim_resident_blocks(call->traits, CPRIM_FILTER_BLOCKS,
                                                                  CPRIM_SHARED_FILTER_BYTES),
                           .counters = call->zeroed};
}

static void cut_segments(cprim_key_job *job, size_t starts, size_t length) {
    job->starts = starts;
    job->segment_starts = length;
    job->segments = larger(divide_up(starts, length), 1);
}

static cprim_status run_filter(const cprim_call *call, const cprim_key_job *job) {
    return cprim_call_launched(call, cprim_launch_key_filter(job, call->stream),
                               "run the keys' filter");
}

/* ---- find_all and count */

static bool is_greedy(const cprim_call *call) {
    return (call->options.flags & CPRIM_NON_OVERLAPPING) != 0;
}

/* Every segment has a transition and a place on its stack for each of a longest key's items. So
 * there are as many segments as a fifth of the input's bytes pays for, or for a small input more.
 */
static cprim_key_greedy carve_greedy(cprim_carver *carver, const cprim_keys *set, size_t items) {
    enum { LEAST_STACK = 16, LEAST_SEGMENT_STACKS = 16, SPARE_BYTES = 32 << 20 };
    const size_t stack_size = larger(longest_items(set), LEAST_STACK);
    const size_t segment_bytes = stack_size * (sizeof(cprim_transition) + sizeof(cprim_key_match));
    const size_t segments =
        larger(smaller(items / (stack_size * LEAST_SEGMENT_STACKS),
                       larger(items * set->item_bytes / 5, SPARE_BYTES) / segment_bytes),
               1);
    const cprim_greedy tree = cprim_carve_greedy(carver, segments, longest_items(set) - 1);
    return (cprim_key_greedy){tree,
                              cprim_carve(carver, segments * stack_size * sizeof(cprim_key_match)),
                              (uint32_t)stack_size};
}

typedef struct layout {
    cprim_key_tally tally;
    size_t tally_bytes;
    uint64_t *candidates;
    cprim_key_greedy greedy;
    cprim_segment_sums sums;
    size_t bytes;
} layout;

/* The tally comes first, because it must stay in place from one piece to the next. */
static layout lay_out(const cprim_call *call, const cprim_keys_request *request, size_t items) {
    const cprim_keys *const set = request->set;
    cprim_carver carver = cprim_open_search_scratch(call).rest;
    layout made = {0};
    if (request->wants_counts) {
        const size_t before = carver.used;
        made.tally.longest = cprim_carve(&carver, set->count * sizeof *made.tally.longest);
        made.tally.as_prefix = cprim_carve(&carver, set->count * sizeof *made.tally.as_prefix);
        made.tally_bytes = carver.used - before;
    }
    made.candidates = cprim_carve(&carver, candidate_words(set, items) * sizeof *made.candidates);
    if (is_greedy(call)) {
        made.greedy = carve_greedy(&carver, set, items);
    } else if (!request->wants_counts) {
        const size_t groups = items / shortest_segment(set) / CPRIM_KEY_THREADS + 2;
        made.sums.before_group = cprim_carve(&carver, groups * sizeof(uint64_t));
        made.sums.through_segment =
            cprim_carve(&carver, groups * CPRIM_KEY_THREADS * sizeof(uint64_t));
    }
    made.bytes = carver.used;
    return made;
}

size_t cprim_keys_scratch_bytes(const cprim_call *call, const cprim_keys_request *request) {
    return lay_out(call, request, cprim_largest_piece(&request->search)).bytes;
}

cprim_status cprim_search_for_keys(cprim_call *call, const void *argument,
                                   const cprim_search_piece *piece) {
    const cprim_keys_request *const request = argument;
    if (request->set->count == 0 || piece->input.count == 0) {
        return cprim_write_answer(call, &piece->result, 0);
    }
    layout scratch = lay_out(call, request, piece->input.count);
    cprim_key_job job = make_job(call, request->set, &piece->input, scratch.candidates);
    const cprim_key_listing listing = {
        {cprim_room_left(&request->positions, piece), piece->result, piece->origin},
        cprim_room_left(&request->which, piece)};
    CPRIM_TRY(run_filter(call, &job));
    if (is_greedy(call)) {
        cprim_greedy *const tree = &scratch.greedy.tree;
        cprim_search_state *const state = cprim_open_search_scratch(call).state;
        cut_segments(&job, piece->own_items, piece->input.count / tree->segments + 1);
        tree->segments = job.segments;
        return cprim_call_launched(call,
                                   cprim_launch_key_greedy(&job, &scratch.greedy, &listing,
                                                           &scratch.tally, &state->resume,
                                                           call->stream),
                                   "choose the matches");
    }
    cut_segments(&job, piece->own_items, segment_starts(call, request->set, job.input.count));
    if (!request->wants_counts) {
        return cprim_call_launched(
            call, cprim_launch_key_list(&job, &scratch.sums, &listing, call->stream),
            "list the matches");
    }
    CPRIM_TRY(cprim_call_launched(call, cprim_launch_key_tally(&job, &scratch.tally, call->stream),
                                  "count the matches"));
    return cprim_write_answer(call, &piece->result, 0);
}

cprim_status cprim_enqueue_keys(cprim_call *call, void *argument) {
    cprim_keys_request *const request = argument;
    CPRIM_TRY(cprim_call_uses(call, request->set->allocation));
    if (!request->wants_counts || request->set->count == 0) {
        return cprim_enqueue_pattern_search(call, &request->search);
    }
    const layout scratch = lay_out(call, request, 0);
    CPRIM_TRY(cprim_call_launched(
        call, hipMemsetAsync(scratch.tally.longest, 0, scratch.tally_bytes, call->stream),
        "clear the counts"));
    CPRIM_TRY(cprim_enqueue_pattern_search(call, &request->search));
    return cprim_call_launched(call,
                               cprim_launch_key_counts(request->set, &scratch.tally,
                                                       !is_greedy(call), &request->counts,
                                                       call->stream),
                               "write the counts");
}

/* ---- Rows */

/* Returns the bytes. */
static size_t lay_out_rows(const cprim_call *call, const cprim_key_rows_request *request,
                           uint64_t **candidates, cprim_long_row **list) {
    const cprim_rows *const input = &request->rows.input;
    cprim_carver carver = {call->scratch, 0};
    *candidates = cprim_carve(&carver, candidate_words(request->set, input->items.count) *
                                           sizeof **candidates);
    *list = cprim_carve(&carver, smaller(input->begins.count, CPRIM_BATCH_ROWS) * sizeof **list);
    return carver.used;
}

size_t cprim_key_rows_scratch_bytes(const cprim_call *call, const cprim_key_rows_request *request) {
    return lay_out_rows(call, request, &(uint64_t *){NULL}, &(cprim_long_row *){NULL});
}

cprim_status cprim_enqueue_key_rows(cprim_call *call, void *argument) {
    const cprim_key_rows_request *const request = argument;
    CPRIM_TRY(cprim_call_uses(call, request->set->allocation));
    cprim_key_rows rows = request->rows;
    const size_t count = rows.input.begins.count;
    uint64_t *candidates = NULL;
    lay_out_rows(call, request, &candidates, &rows.list);
    cprim_key_job job = make_job(call, request->set, &rows.input.items, candidates);
    cut_segments(&job, job.input.count, segment_starts(call, request->set, job.input.count));
    if (count > 0) {
        CPRIM_TRY(run_filter(call, &job));
    }
    for (; rows.first < count; rows.first += rows.count) {
        rows.count = smaller(count - rows.first, CPRIM_BATCH_ROWS);
        CPRIM_TRY(cprim_call_launched(call, cprim_launch_key_rows(&job, &rows, call->stream),
                                      "search the rows"));
    }
    return CPRIM_SUCCESS;
}
