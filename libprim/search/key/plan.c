#include "search/key/plan.h"

#include "device/tiles.h"
#include "runtime/device.h"
#include "runtime/sizes.h"
#include "search/common/grid.h"

#include <cprim/detail/predicate.h>

_Static_assert(sizeof(cprim_search_counters) <= CPRIM_ZEROED_BYTES, "the counters must fit");

/* ---- Engines */

/* For each compute unit. All of a long key's kernels get through these in whole rounds. */
enum { LONG_KEY_BLOCKS = CPRIM_SWEEP_BLOCKS_PER_UNIT * CPRIM_EQUALITY_BLOCKS };

cprim_search_job cprim_make_search_job(const cprim_call *call, const cprim_view *input,
                                       const cprim_view *key, const cprim_comparison *how) {
    cprim_search_counters *const counters = call->zeroed;
    cprim_search_state *const state = cprim_open_search_scratch(call).state;
    uint32_t item_starts = 0;
    for (size_t byte = 0; how->item_bytes != 0 && byte < 32; byte += how->item_bytes) {
        item_starts |= 1U << byte;
    }
    return (cprim_search_job){.sweep = {.input = *input,
                                        .key = *key,
                                        .not_found = cprim_not_found(&call->options, input->count),
                                        .counters = &counters->sweep,
                                        .ending = &state->ending},
                              .how = *how,
                              .counters = counters,
                              .state = state,
                              .packed_input = cprim_packed_bytes(input),
                              .packed_key = cprim_packed_bytes(key),
                              .is_packed_equality = how->accepted == CPRIM_EQUAL &&
                                                    cprim_view_is_packed(input) &&
                                                    cprim_view_is_packed(key),
                              .item_starts = item_starts};
}

/* Any kernel after this one is its fallback. */
static cprim_status run(const cprim_call *call, cprim_search_job *job, cprim_launcher *launch,
                        const char *action) {
    const hipError_t error = launch(job, call->stream);
    job->sweep.is_fallback = true;
    return cprim_call_launched(call, error, action);
}

/* A hint asks for the kernels that take hints. */
static bool suits_direct(const cprim_call *call, const cprim_search_job *job) {
    return job->is_packed_equality && job->sweep.goal == CPRIM_GOAL_FIRST && !job->how.fold_case &&
           job->sweep.input.count <= CPRIM_DIRECT_ITEMS &&
           job->sweep.key.count * job->how.fields <= CPRIM_DIRECT_KEY_SCALARS &&
           call->options.block_size == 0 && call->options.items_per_thread == 0;
}

static cprim_status try_skip(const cprim_call *call, cprim_search_job *job) {
    const size_t units = call->traits->compute_units;
    const size_t key_bytes = job->sweep.key.count * job->how.item_bytes;
    const size_t bytes = job->sweep.starts * job->how.item_bytes;
    const size_t hint = call->options.shared_key_bytes;
    const bool pays = bytes >= units * CPRIM_SKIP_BYTES_PER_UNIT &&
                      key_bytes <= larger(job->packed_input / CPRIM_SKIP_INPUT_KEYS, 2 << 20);
    if (key_bytes <= CPRIM_SKIP_KEY_BYTES || (hint != 0 ? hint < 16 : !pays)) {
        return CPRIM_SUCCESS;
    }
    const size_t widest = smaller(key_bytes - 15, (size_t)CPRIM_SKIP_GRAMS * job->how.scalar_bytes);
    const size_t stride = (hint != 0 ? smaller(widest, hint) : widest) / 16 * 16;
    const size_t thread_bytes =
        larger(stride, (size_t)call->options.items_per_thread * job->how.item_bytes);
    const bool splits = stride / job->how.scalar_bytes <= CPRIM_SKIP_SPLIT_GRAMS;
    job->probe_stride = (uint32_t)stride;
    job->sweep.threads =
        cprim_block_threads(call, splits ? CPRIM_SWEEP_THREADS : CPRIM_SKIP_THREADS);
    job->sweep.blocks = (uint32_t)smaller(divide_up(bytes, job->sweep.threads * thread_bytes),
                                          splits ? 2 * units : units);
    return run(call, job, cprim_launch_skip, "run the skip kernel");
}

/* A segment has two tiles or more, and a span more than 3/8 of a key. The input has at most a key
 * for each wave. */
static cprim_long_key carve_long_key(const cprim_call *call, cprim_carver *carver,
                                     size_t input_bytes) {
    const size_t waves = smaller(cprim_waves_in(call, LONG_KEY_BLOCKS),
                                 input_bytes / 2 / cprim_tile_bytes(call) + 2);
    cprim_segment_hashes *const hashes = cprim_carve(carver, waves * sizeof *hashes);
    const size_t spans = smaller(3 * waves, input_bytes / (CPRIM_LONG_KEY_BYTES / 8 * 3) + 2);
    return (cprim_long_key){.hashes = hashes,
                            .spans = cprim_carve(carver, spans * sizeof(cprim_candidate_span))};
}

static cprim_status run_long_key(const cprim_call *call, cprim_search_job *job) {
    const size_t tile = cprim_tile_bytes(call);
    const size_t bytes = job->sweep.input.count * job->how.item_bytes + CPRIM_LINE_BYTES;
    const size_t key_bytes = job->sweep.key.count * job->how.item_bytes;
    cprim_long_key *const plan = &job->long_key;
    cprim_set_grid(call, &job->sweep, divide_up(bytes, 2 * tile), LONG_KEY_BLOCKS);
    const size_t waves = (size_t)job->sweep.blocks * job->sweep.threads / call->traits->wave_width;
    plan->segment_bytes = round_up(divide_up(bytes, waves), tile);
    plan->span_bytes = key_bytes / 2 / tile * tile;
    plan->span_count = (bytes - key_bytes) / plan->span_bytes + 1;
    return run(call, job, cprim_launch_long_key, "run the kernels for a long key");
}

static cprim_status run_predicate(const cprim_call *call, const cprim_search_job *job) {
    const cprim_predicate *const predicate = call->options.predicate;
    const int error = predicate->search(&job->sweep, call->options.predicate_data, call->stream);
    return cprim_call_launched(call, (hipError_t)error, "run the predicate's kernel");
}

/* Fastest first. The last kernel never gives up. */
static cprim_status run_engines(const cprim_call *call, cprim_search_job *job) {
    cprim_sweep *const sweep = &job->sweep;
    const bool is_equality = job->how.accepted == CPRIM_EQUAL;
    const bool has_long_key =
        is_equality && sweep->key.count * job->how.item_bytes > CPRIM_LONG_KEY_BYTES &&
        sweep->key.count > sweep->input.count / cprim_waves_in(call, CPRIM_EQUALITY_BLOCKS) / 3;
    if (suits_direct(call, job)) {
        sweep->threads = CPRIM_DIRECT_THREADS;
        sweep->blocks =
            (uint32_t)divide_up(sweep->starts, CPRIM_DIRECT_THREADS * CPRIM_DIRECT_STARTS);
        return run(call, job, cprim_launch_direct, "run the direct kernel");
    }
    if (job->is_packed_equality) {
        CPRIM_TRY(try_skip(call, job));
    } else if (!has_long_key) {
        cprim_cut_segments(call, sweep, is_equality ? sweep->key.count : 1,
                           CPRIM_SWEEP_BLOCKS_PER_UNIT);
        CPRIM_TRY(call->options.predicate != NULL
                      ? run_predicate(call, job)
                      : run(call, job, cprim_launch_generic, "run the generic kernel"));
    }
    if (has_long_key) {
        CPRIM_TRY(run_long_key(call, job));
    }
    if (!is_equality) {
        return CPRIM_SUCCESS;
    }
    cprim_cut_segments(call, sweep, sweep->key.count, CPRIM_EQUALITY_BLOCKS);
    return run(call, job, cprim_launch_equality, "run the equality kernel");
}

static bool is_short_key(const cprim_search_request *request) {
    const cprim_comparison *const how = &request->how;
    return how->accepted == CPRIM_EQUAL && how->fields == 1 &&
           request->key.count * how->item_bytes <= CPRIM_SHORT_KEY_BYTES;
}

static cprim_status list_short_key(const cprim_call *call, cprim_search_job *job,
                                   const cprim_short_key_pass *pass) {
    CPRIM_TRY(cprim_clear_look_back(call, pass->look_back, pass->most_batches));
    const size_t unit_blocks =
        cprim_resident_blocks(call->traits, CPRIM_SHORT_KEY_BLOCKS, CPRIM_SHORT_KEY_SHARED_BYTES);
    job->sweep.blocks =
        (uint32_t)smaller(pass->most_batches, call->traits->compute_units * unit_blocks);
    return cprim_call_launched(call, cprim_launch_short_key(job, pass, call->stream),
                               "list the matches");
}

/* ---- search, find_end, count and find_all */

static bool needs_search(size_t input_items, size_t key_items) {
    return key_items != 0 && key_items <= input_items;
}

typedef struct layout {
    cprim_long_key long_key;
    cprim_short_key_pass short_key; /* with no batches if it cannot serve */
    cprim_matches matches;          /* with no pages if the call needs no bitmap */
    size_t bytes;
} layout;

/* It must not depend on whether the views are packed, since a scratch query need not be. */
static layout lay_out(const cprim_call *call, const cprim_search_request *request, size_t n,
                      size_t room) {
    const size_t m = request->key.count;
    const size_t input_bytes = n * request->how.item_bytes;
    const size_t gap = cprim_match_gap(call, m);
    cprim_carver carver = cprim_open_search_scratch(call).rest;
    layout made = {0};
    if (request->how.accepted == CPRIM_EQUAL &&
        m * request->how.item_bytes > CPRIM_LONG_KEY_BYTES) {
        made.long_key = carve_long_key(call, &carver, input_bytes);
    }
    if (is_short_key(request) && gap == 1 && room > 0) {
        const size_t batches =
            divide_up(input_bytes + CPRIM_LINE_BYTES, CPRIM_SHORT_KEY_BATCH_BYTES);
        made.short_key.most_batches = batches;
        made.short_key.look_back = cprim_carve(&carver, cprim_look_back_bytes(batches));
    }
    if (needs_search(n, m) && (gap > 1 || room > 0)) {
        made.matches = cprim_carve_matches(&carver, n - m + 1, gap);
    }
    made.bytes = carver.used;
    return made;
}

size_t cprim_search_scratch_bytes(const cprim_call *call, const cprim_search_request *request) {
    return lay_out(call, request, cprim_largest_piece(&request->search), request->positions.count)
        .bytes;
}

cprim_status cprim_search_for_key(cprim_call *call, const void *argument,
                                  const cprim_search_piece *piece) {
    const cprim_search_request *const request = argument;
    const cprim_goal goal = request->search.goal;
    const size_t n = piece->input.count;
    cprim_search_job job = cprim_make_search_job(call, &piece->input, &request->key, &request->how);
    if (!needs_search(n, request->key.count)) {
        const uint64_t answer = goal == CPRIM_GOAL_COUNT  ? 0
                                : request->key.count != 0 ? job.sweep.not_found
                                : goal == CPRIM_GOAL_LAST ? n
                                                          : 0;
        return cprim_write_answer(call, &piece->result, answer);
    }
    const cprim_listing listing = {cprim_room_left(&request->positions, piece), piece->result,
                                   piece->origin};
    layout scratch = lay_out(call, request, n, listing.positions.count);
    if (scratch.short_key.most_batches != 0 && job.is_packed_equality) {
        scratch.short_key.listing = listing;
        return list_short_key(call, &job, &scratch.short_key);
    }
    const cprim_matches *const matches = &scratch.matches;
    job.long_key = scratch.long_key;
    job.sweep.starts = n - request->key.count + 1;
    if (matches->bitmap.pages == 0) {
        job.sweep.goal = goal;
        job.sweep.result = piece->result;
        return run_engines(call, &job);
    }
    job.sweep.goal = CPRIM_GOAL_BITMAP;
    job.sweep.bitmap = matches->bitmap.bits;
    CPRIM_TRY(cprim_clear_bitmap(call, &matches->bitmap));
    CPRIM_TRY(run_engines(call, &job));
    return cprim_list_matches(call, matches, &listing);
}
