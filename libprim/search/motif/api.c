/* cprim_motif_find_all: checks the arguments, and plans each piece of the input. */
#include "runtime/device.h"
#include "runtime/sizes.h"
#include "search/common/grid.h"
#include "search/common/operands.h"
#include "search/common/stream.h"
#include "search/motif/job.h"
#include "search/motif/operands.h"
#include "search/motif/pattern.h"

#include <string.h>

typedef struct motif_request {
    cprim_pattern_search search;
    const cprim_motif_pattern *pattern;
    cprim_out positions, mismatches; /* cut to the room that can be used */
} motif_request;

typedef struct layout {
    uint32_t *large_tables;
    cprim_out positions; /* the caller's, or scratch if only their mismatches are wanted */
    bool has_bitmap;
    cprim_matches matches;
    size_t bytes;
} layout;

static size_t table_bytes(const cprim_motif_pattern *pattern) {
    return (size_t)pattern->tests.group_count * 256;
}

static size_t starts_in(size_t items, const cprim_motif_pattern *pattern) {
    return items >= pattern->tests.length ? items - pattern->tests.length + 1 : 0;
}

static layout lay_out(const cprim_call *call, const cprim_motif_pattern *pattern, size_t starts,
                      const cprim_out *positions, const cprim_out *mismatches) {
    const size_t gap = cprim_match_gap(call, pattern->tests.length);
    cprim_carver carver = cprim_open_search_scratch(call).rest;
    layout made = {.positions = *positions};
    if (table_bytes(pattern) > CPRIM_BY_VALUE_BYTES) {
        made.large_tables = cprim_carve(&carver, table_bytes(pattern));
    }
    if (positions->count < mismatches->count) {
        const size_t room = smaller(mismatches->count, starts);
        made.positions = CPRIM_OUT_AS(CPRIM_U64, cprim_carve(&carver, 8 * room), room);
    }
    made.has_bitmap = gap > 1 || made.positions.count > 0;
    if (made.has_bitmap) {
        made.matches = cprim_carve_matches(&carver, starts, gap);
    }
    made.bytes = carver.used;
    return made;
}

static cprim_status send_large_tables(const cprim_call *call, const cprim_motif_pattern *pattern,
                                      uint32_t *to) {
    for (size_t sent = 0; sent < table_bytes(pattern); sent += CPRIM_BY_VALUE_BYTES) {
        cprim_inline_argument part;
        memcpy(part.words, pattern->tables + sent / 4, sizeof part.words);
        CPRIM_TRY(cprim_call_launched(
            call,
            cprim_launch_unpack(&part, smaller(table_bytes(pattern) - sent, sizeof part.words),
                                to + sent / 4, call->stream),
            "send the motif to the device"));
    }
    return CPRIM_SUCCESS;
}

static cprim_status run_engine(const cprim_call *call, const cprim_motif_pattern *pattern,
                               cprim_motif_job *job) {
    cprim_sweep *const sweep = &job->sweep;
    const size_t read_ahead = round_up(pattern->tests.length - 1, CPRIM_LANE_BYTES);
    sweep->segment_starts = 2 * (cprim_tile_bytes(call) - read_ahead);
    cprim_set_grid(
        call, sweep, divide_up(sweep->starts, sweep->segment_starts),
        cprim_resident_blocks(call->traits, CPRIM_MOTIF_BLOCKS, CPRIM_MOTIF_SHARED_BYTES));
    return cprim_call_launched(
        call,
        (pattern->is_shift_or ? cprim_launch_shift_or : cprim_launch_counting)(job, call->stream),
        "run the motif kernel");
}

static cprim_status search_piece(cprim_call *call, const void *argument,
                                 const cprim_search_piece *piece) {
    const motif_request *const request = argument;
    const cprim_motif_pattern *const pattern = request->pattern;
    const size_t starts = starts_in(piece->input.count, pattern);
    if (starts == 0) {
        return cprim_write_answer(call, &piece->result, 0);
    }
    const cprim_out positions = cprim_room_left(&request->positions, piece);
    const cprim_out mismatches = cprim_room_left(&request->mismatches, piece);
    const layout scratch = lay_out(call, pattern, starts, &positions, &mismatches);
    cprim_search_state *const state = cprim_open_search_scratch(call).state;
    cprim_motif_job job = {
        .sweep = {.input = piece->input,
                  .goal = scratch.has_bitmap ? CPRIM_GOAL_BITMAP : CPRIM_GOAL_COUNT,
                  .result = scratch.has_bitmap ? CPRIM_NO_OUT : piece->result,
                  .bitmap = scratch.matches.bitmap.bits,
                  .counters = call->zeroed,
                  .ending = &state->ending,
                  .starts = starts},
        .how = {.item_bytes = 1, .scalar_bytes = 1, .fields = 1},
        .tests = pattern->tests,
        .large_tables = scratch.large_tables};
    memcpy(job.tables.words, pattern->tables, sizeof job.tables.words);
    if (scratch.large_tables != NULL) {
        CPRIM_TRY(send_large_tables(call, pattern, scratch.large_tables));
    }
    if (!scratch.has_bitmap) {
        return run_engine(call, pattern, &job);
    }
    const cprim_listing listing = {
        scratch.positions, mismatches.count > 0 ? CPRIM_OUT(&state->total, 1) : piece->result,
        piece->origin};
    CPRIM_TRY(cprim_clear_bitmap(call, &scratch.matches.bitmap));
    CPRIM_TRY(run_engine(call, pattern, &job));
    CPRIM_TRY(cprim_list_matches(call, &scratch.matches, &listing));
    return mismatches.count == 0
               ? CPRIM_SUCCESS
               : cprim_call_launched(call,
                                     cprim_launch_mismatches(&job, &listing, &mismatches,
                                                             &piece->result, call->stream),
                                     "count the mismatches");
}

static cprim_status take_outputs(cprim_call *call, motif_request *request) {
    const size_t n = request->search.input.count;
    const size_t starts = starts_in(n, request->pattern);
    const bool wants_positions = cprim_is_wanted(&request->positions);
    const size_t room = wants_positions ? request->positions.count : request->mismatches.count;
    if (wants_positions) {
        CPRIM_TRY(cprim_call_match_positions(call, &request->positions, n, starts));
    }
    if (cprim_is_wanted(&request->mismatches)) {
        CPRIM_TRY(
            cprim_check_mismatches(&request->mismatches, room, request->pattern->tests.mismatches));
        request->mismatches.count = smaller(room, starts);
        CPRIM_TRY(cprim_call_output(call, "mismatches", &request->mismatches,
                                    request->mismatches.count, CPRIM_WRITES_FIRST));
    }
    return cprim_is_wanted(&request->search.result)
               ? cprim_call_positions(call, "total", &request->search.result, 1, n)
               : CPRIM_SUCCESS;
}

cprim_status cprim_motif_find_all(cprim_queue *queue, cprim_view input, const cprim_motif *motif,
                                  cprim_out positions, cprim_out mismatches, cprim_out total,
                                  const cprim_options *options) {
    cprim_call call;
    CPRIM_TRY(cprim_call_init(&call, __func__, queue, options,
                              CPRIM_NON_OVERLAPPING | CPRIM_IGNORE_CASE));
    CPRIM_TRY(cprim_need_handle(motif, "motif"));
    const cprim_motif_pattern *const pattern =
        (call.options.flags & CPRIM_IGNORE_CASE) != 0 ? motif->case_folded : motif->as_written;
    const size_t length = pattern->tests.length;
    motif_request request = {
        {CPRIM_GOAL_COUNT, input, total, length, length, search_piece, &request, false},
        pattern,
        positions,
        mismatches};
    CPRIM_TRY(cprim_call_motif_input(&call, &request.search));
    CPRIM_TRY(take_outputs(&call, &request));
    const size_t starts = starts_in(cprim_largest_piece(&request.search), pattern);
    call.scratch_bytes =
        lay_out(&call, pattern, starts, &request.positions, &request.mismatches).bytes;
    call.wants_zeroed = true;
    return cprim_call_run(&call, cprim_enqueue_pattern_search, &request.search);
}
