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

/* Each start needs room for a key, so the input is taken a chunk at a time. */
static size_t chunk_starts(const cprim_call *call, const cprim_keys *set, size_t items) {
    const size_t least =
        larger((size_t)call->traits->compute_units * CPRIM_LEAST_CHUNK_STARTS_PER_UNIT,
               4 * longest_items(set));
    return smaller(
        smaller(larger(divide_up(items, CPRIM_KEY_CHUNKS), least), CPRIM_MOST_CHUNK_STARTS), items);
}

/* A match that enters a stretch covers at most half of it. */
static size_t shortest_stretch(const cprim_keys *set) {
    return larger(shortest_segment(set), 2 * longest_items(set));
}

static cprim_key_greedy carve_greedy(cprim_carver *carver, const cprim_keys *set, size_t starts) {
    const size_t stretches = starts / shortest_stretch(set) + 1;
    const size_t words = divide_up(starts, 32);
    cprim_key_greedy greedy = {.keys = cprim_carve(carver, words * 32 * sizeof *greedy.keys)};
    greedy.has_key = cprim_carve(carver, words * sizeof *greedy.has_key);
    greedy.firsts =
        cprim_carve(carver, (starts / shortest_segment(set) + 1) * sizeof *greedy.firsts);
    greedy.anchors = cprim_carve(carver, stretches * sizeof *greedy.anchors);
    greedy.sums = cprim_carve_prefix_sums(carver, stretches);
    greedy.needs_tree = cprim_carve(carver, sizeof *greedy.needs_tree);
    greedy.tree = cprim_carve_greedy(carver, divide_up(stretches, CPRIM_TREE_STRETCHES),
                                     longest_items(set) - 1);
    return greedy;
}

typedef struct layout {
    cprim_key_histogram histogram;
    size_t histogram_bytes;
    uint64_t *candidates;
    cprim_key_greedy greedy;
    cprim_key_carry *carries; /* two, which the chunks use in turn */
    cprim_prefix_sums sums;
    size_t bytes;
} layout;

/* The histogram comes first, because it must stay in place from one piece to the next. */
static layout lay_out(const cprim_call *call, const cprim_keys_request *request, size_t items) {
    const cprim_keys *const set = request->set;
    cprim_carver carver = cprim_open_search_scratch(call).rest;
    layout made = {0};
    if (request->wants_counts) {
        const size_t before = carver.used;
        made.histogram.longest = cprim_carve(&carver, set->count * sizeof *made.histogram.longest);
        made.histogram.as_prefix =
            cprim_carve(&carver, set->count * sizeof *made.histogram.as_prefix);
        made.histogram_bytes = carver.used - before;
    }
    made.candidates = cprim_carve(&carver, candidate_words(set, items) * sizeof *made.candidates);
    if (is_greedy(call)) {
        made.greedy = carve_greedy(&carver, set, chunk_starts(call, set, items));
        made.carries = cprim_carve(&carver, 2 * sizeof *made.carries);
    } else if (!request->wants_counts) {
        made.sums = cprim_carve_prefix_sums(&carver, items / shortest_segment(set) + 1);
    }
    made.bytes = carver.used;
    return made;
}

size_t cprim_keys_scratch_bytes(const cprim_call *call, const cprim_keys_request *request) {
    return lay_out(call, request, cprim_largest_piece(&request->search)).bytes;
}

static cprim_status search_greedily(const cprim_call *call, const cprim_keys *set,
                                    const cprim_search_piece *piece, const layout *scratch,
                                    const cprim_key_listing *listing) {
    const size_t items = piece->input.count;
    const size_t chunk = chunk_starts(call, set, items);
    cprim_key_greedy greedy = scratch->greedy;
    greedy.resume = &cprim_open_search_scratch(call).state->resume;
    for (size_t number = 0; greedy.origin < piece->own_items; number++, greedy.origin += chunk) {
        const size_t starts = smaller(piece->own_items - greedy.origin, chunk);
        const cprim_view input =
            cprim_view_part(&piece->input, greedy.origin,
                            smaller(items - greedy.origin, starts + longest_items(set) - 1));
        cprim_key_job job = make_job(call, set, &input, scratch->candidates);
        /* A chunk has few segments, and shorter ones would mostly read ahead. */
        const size_t length = larger(segment_starts(call, set, starts), longest_items(set));
        cut_segments(&job, starts, round_up(length, 32));
        greedy.stretch_starts = (uint32_t)round_up(shortest_stretch(set), job.segment_starts);
        greedy.stretches = (uint32_t)divide_up(starts, greedy.stretch_starts);
        greedy.tree.segments = divide_up(greedy.stretches, CPRIM_TREE_STRETCHES);
        greedy.carry = greedy.next_carry;
        greedy.next_carry = &scratch->carries[number % 2];
        CPRIM_TRY(run_filter(call, &job));
        CPRIM_TRY(cprim_call_launched(
            call,
            cprim_launch_key_greedy(&job, &greedy, listing, &scratch->histogram, call->stream),
            "choose the matches"));
    }
    return CPRIM_SUCCESS;
}

cprim_status cprim_search_for_keys(cprim_call *call, const void *argument,
                                   const cprim_search_piece *piece) {
    const cprim_keys_request *const request = argument;
    if (request->set->count == 0 || piece->own_items == 0) {
        return cprim_write_answer(call, &piece->result, 0);
    }
    const layout scratch = lay_out(call, request, piece->input.count);
    const cprim_key_listing listing = {
        {cprim_room_left(&request->positions, piece), piece->result, piece->origin},
        cprim_room_left(&request->which, piece)};
    if (is_greedy(call)) {
        return search_greedily(call, request->set, piece, &scratch, &listing);
    }
    cprim_key_job job = make_job(call, request->set, &piece->input, scratch.candidates);
    CPRIM_TRY(run_filter(call, &job));
    cut_segments(&job, piece->own_items, segment_starts(call, request->set, job.input.count));
    if (!request->wants_counts) {
        return cprim_call_launched(
            call, cprim_launch_key_list(&job, &scratch.sums, &listing, call->stream),
            "list the matches");
    }
    CPRIM_TRY(cprim_call_launched(
        call, cprim_launch_key_histogram(&job, &scratch.histogram, call->stream),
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
        call, hipMemsetAsync(scratch.histogram.longest, 0, scratch.histogram_bytes, call->stream),
        "clear the counts"));
    CPRIM_TRY(cprim_enqueue_pattern_search(call, &request->search));
    return cprim_call_launched(call,
                               cprim_launch_key_counts(request->set, &scratch.histogram,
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
