/* The calls that search for a set of motifs: they check the arguments, and plan each piece of the
 * input. */
#include "runtime/sizes.h"
#include "search/common/matches.h"
#include "search/common/operands.h"
#include "search/common/stream.h"
#include "search/motif/operands.h"
#include "search/motif_set/job.h"
#include "sort/sort.h"

typedef struct set_request {
    cprim_pattern_search search;
    const cprim_motif_set *set;
    bool wants_counts;
    cprim_out counts, positions, which, mismatches;
    size_t room; /* of those three */
} set_request;

static size_t most_matches(const cprim_motif_set *set, size_t items) {
    size_t most = 0;
    return __builtin_mul_overflow(items, set->index.count, &most) ? SIZE_MAX : most;
}

/* The same for every piece. */
typedef struct layout {
    unsigned long long *by_motif;
    cprim_motif_progress *progress;
    unsigned long long *by_bin, *by_start;
    size_t cleared_bytes; /* of those three */
    uint32_t bin_bits;
    cprim_sort_task sort;
    void *sort_scratch;
    size_t bytes;
} layout;

static layout lay_out(const cprim_call *call, const set_request *request) {
    const size_t motifs = request->set->index.count;
    const size_t items = cprim_largest_piece(&request->search);
    cprim_carver carver = cprim_open_search_scratch(call).rest;
    layout made = {.by_motif =
                       cprim_carve(&carver, request->wants_counts ? motifs * sizeof(uint64_t) : 0)};
    while (request->room != 0 && items >> made.bin_bits >> made.bin_bits != 0) {
        made.bin_bits++;
    }
    const size_t before = carver.used;
    made.progress = cprim_carve(&carver, sizeof *made.progress);
    made.by_bin = cprim_carve(&carver, sizeof *made.by_bin << made.bin_bits);
    made.by_start = cprim_carve(&carver, sizeof *made.by_start << made.bin_bits);
    made.cleared_bytes = carver.used - before;
    if (request->room != 0) {
        const size_t capacity = smaller(request->room + motifs, most_matches(request->set, items));
        uint64_t *const matches = cprim_carve(&carver, capacity * sizeof *matches);
        const void *const collected = made.progress != NULL ? &made.progress->collected : NULL;
        made.sort.keys.items = cprim_first(CPRIM_VIEW(matches, capacity), collected);
        made.sort.sorted_keys = CPRIM_OUT(matches, capacity);
        made.sort_scratch = cprim_carve(&carver, cprim_sort_bytes(call, &made.sort));
    }
    made.bytes = carver.used;
    return made;
}

static cprim_status run_pass(const cprim_call *call, cprim_motif_set_job *job,
                             cprim_motif_pass pass, unsigned long long *counts) {
    job->pass = pass;
    job->counts = counts;
    if (job->index.shape_count != 0) {
        CPRIM_TRY(cprim_call_launched(call,
                                      cprim_launch_seeded_motifs(job, call->traits, call->stream),
                                      "look up the seeds"));
    }
    return job->index.unseeded_count == 0
               ? CPRIM_SUCCESS
               : cprim_call_launched(call,
                                     cprim_launch_unseeded_motifs(job, call->traits, call->stream),
                                     "search for the motifs without seeds");
}

static cprim_status choose_starts(const cprim_call *call, const cprim_motif_set_job *job) {
    return cprim_call_launched(call, cprim_launch_next_motif_pass(job, call->stream),
                               "find the last wanted match");
}

static cprim_status collect_in_order(const cprim_call *call, cprim_motif_set_job *job,
                                     const layout *scratch) {
    CPRIM_TRY(run_pass(call, job, CPRIM_COLLECT_ANY, scratch->by_bin));
    CPRIM_TRY(choose_starts(call, job));
    CPRIM_TRY(run_pass(call, job, CPRIM_COUNT_BY_START, scratch->by_start));
    CPRIM_TRY(choose_starts(call, job));
    CPRIM_TRY(run_pass(call, job, CPRIM_COLLECT_FIRST, NULL));
    return cprim_enqueue_sort(call, &scratch->sort, scratch->sort_scratch);
}

static cprim_status search_piece(cprim_call *call, const void *argument,
                                 const cprim_search_piece *piece) {
    const set_request *const request = argument;
    const cprim_motif_index *const index = &request->set->index;
    if (index->count == 0 || piece->input.count < index->shortest) {
        return cprim_write_answer(call, &piece->result, 0);
    }
    const layout scratch = lay_out(call, request);
    cprim_motif_set_job job = {.index = *index,
                               .input = piece->input,
                               .how = {.item_bytes = 1, .scalar_bytes = 1, .fields = 1},
                               .starts = piece->own_items,
                               .progress = scratch.progress,
                               .bin_bits = scratch.bin_bits,
                               .matches = scratch.sort.sorted_keys.data,
                               .capacity = scratch.sort.sorted_keys.count,
                               .room = request->room - smaller(piece->earlier, request->room)};
    if (request->wants_counts) {
        CPRIM_TRY(run_pass(call, &job, CPRIM_COUNT_BY_MOTIF, scratch.by_motif));
        return cprim_write_answer(call, &piece->result, 0);
    }
    CPRIM_TRY(cprim_call_launched(
        call, hipMemsetAsync(scratch.progress, 0, scratch.cleared_bytes, call->stream),
        "clear the counts"));
    CPRIM_TRY(job.room != 0 ? collect_in_order(call, &job, &scratch)
                            : run_pass(call, &job, CPRIM_COUNT_ALL, NULL));
    const cprim_motif_outputs outputs = {
        cprim_room_left(&request->positions, piece), cprim_room_left(&request->which, piece),
        cprim_room_left(&request->mismatches, piece), piece->result, piece->origin};
    return cprim_call_launched(call, cprim_launch_motif_outputs(&job, &outputs, call->stream),
                               "write the matches");
}

static cprim_status enqueue(cprim_call *call, void *argument) {
    set_request *const request = argument;
    const uint32_t motifs = request->set->index.count;
    CPRIM_TRY(cprim_call_uses(call, request->set->allocation));
    if (!request->wants_counts || motifs == 0) {
        return cprim_enqueue_pattern_search(call, &request->search);
    }
    unsigned long long *const counts = lay_out(call, request).by_motif;
    CPRIM_TRY(cprim_call_launched(call,
                                  hipMemsetAsync(counts, 0, motifs * sizeof *counts, call->stream),
                                  "clear the counts"));
    CPRIM_TRY(cprim_enqueue_pattern_search(call, &request->search));
    return cprim_call_launched(
        call, cprim_launch_motif_counts(counts, motifs, &request->counts, call->stream),
        "write the counts");
}

static cprim_status begin(cprim_call *call, const char *function, cprim_queue *queue,
                          cprim_view input, const cprim_motif_set *set,
                          const cprim_options *options, set_request *request) {
    CPRIM_TRY(cprim_call_init(call, function, queue, options, 0));
    CPRIM_TRY(cprim_need_handle(set, "set"));
    CPRIM_TRY(cprim_check_set_device(call, "set", set->device));
    *request = (set_request){.search = {.goal = CPRIM_GOAL_COUNT,
                                        .input = input,
                                        .shortest = set->index.shortest,
                                        .longest = set->index.longest,
                                        .search_piece = search_piece,
                                        .request = request},
                             .set = set};
    return cprim_call_motif_input(call, &request->search);
}

static cprim_status run(cprim_call *call, set_request *request) {
    call->scratch_bytes = lay_out(call, request).bytes;
    return cprim_call_run(call, enqueue, request);
}

static cprim_status take_lists(cprim_call *call, set_request *request) {
    const cprim_motif_index *const index = &request->set->index;
    const size_t n = request->search.input.count;
    const size_t room = cprim_is_wanted(&request->positions) ? request->positions.count
                        : cprim_is_wanted(&request->which)   ? request->which.count
                                                             : request->mismatches.count;
    request->room = smaller(room, most_matches(request->set, n));
    if (request->room != 0 &&
        cprim_largest_piece(&request->search) >> (64 - CPRIM_MOTIF_NUMBER_BITS) != 0) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE,
                          "input.count is %zu, which is 4 TiB or more; search it in parts", n);
    }
    if (cprim_is_wanted(&request->positions)) {
        CPRIM_TRY(cprim_call_match_positions(call, &request->positions, n, request->room));
    }
    if (cprim_is_wanted(&request->which)) {
        CPRIM_TRY(cprim_check_position_type(&request->which, "which", index->count));
        CPRIM_TRY(cprim_check_out(&request->which, "which", room));
        CPRIM_TRY(cprim_call_first_items(call, "which", &request->which, request->room));
    }
    if (cprim_is_wanted(&request->mismatches)) {
        CPRIM_TRY(cprim_check_mismatches(&request->mismatches, room, index->most_mismatches));
        CPRIM_TRY(cprim_call_first_items(call, "mismatches", &request->mismatches, request->room));
    }
    return CPRIM_SUCCESS;
}

cprim_status cprim_motif_set_find_all(cprim_queue *queue, cprim_view input,
                                      const cprim_motif_set *set, cprim_out positions,
                                      cprim_out which, cprim_out mismatches, cprim_out total,
                                      const cprim_options *options) {
    cprim_call call;
    set_request request;
    CPRIM_TRY(begin(&call, __func__, queue, input, set, options, &request));
    request.positions = positions;
    request.which = which;
    request.mismatches = mismatches;
    request.search.result = total;
    CPRIM_TRY(take_lists(&call, &request));
    if (cprim_is_wanted(&total)) {
        CPRIM_TRY(cprim_call_positions(&call, "total", &request.search.result, 1,
                                       most_matches(set, input.count)));
    }
    return run(&call, &request);
}

cprim_status cprim_motif_set_count(cprim_queue *queue, cprim_view input, const cprim_motif_set *set,
                                   cprim_out counts, const cprim_options *options) {
    cprim_call call;
    set_request request;
    CPRIM_TRY(begin(&call, __func__, queue, input, set, options, &request));
    request.wants_counts = true;
    request.counts = counts;
    CPRIM_TRY(
        cprim_call_positions(&call, "counts", &request.counts, set->index.count, input.count));
    return run(&call, &request);
}
