/* Chooses a classifier, and cuts the input into sweeps and segments. It never sees an item. */
#include "runtime/device.h"
#include "runtime/sizes.h"
#include "search/common/matches.h"
#include "search/items/job.h"

enum {
    SEGMENT_STEPS = 8,
    /* Segments overlap if that costs no more than one part in this many. */
    OVERLAP_SHARE = 16
};

static cprim_item_launcher *choose_classifier(const cprim_item_job *job) {
    const cprim_comparison *const how = &job->how;
    const bool fills_vectors = job->packed_input != 0 && 16 % how->item_bytes == 0 &&
                               (uintptr_t)job->sweep.input.data % how->item_bytes == 0;
    return !fills_vectors || (how->fields > 1 && how->is_order) ? cprim_sweep_generic
           : job->adjacent                                      ? cprim_sweep_neighbours
           : job->sweep.key.count == 1 && !how->is_order        ? cprim_sweep_equal
           : how->accepted == CPRIM_EQUAL                       ? cprim_sweep_set
           : how->fields == 1                                   ? cprim_sweep_range
                                                                : cprim_sweep_generic;
}

static size_t resident_waves(const cprim_call *call) {
    return (size_t)call->traits->compute_units * (CPRIM_ITEM_THREADS / call->traits->wave_width);
}

size_t cprim_lay_out_item_job(const cprim_call *call, cprim_item_job *job) {
    cprim_carver carver = {call->scratch, 0};
    job->sweep.ending = cprim_carve(&carver, sizeof *job->sweep.ending);
    job->ends = cprim_carve(&carver, job->run > 1 ? resident_waves(call) * sizeof *job->ends : 0);
    if (job->how.accepted == CPRIM_EQUAL && job->sweep.key.count > CPRIM_LISTED_MEMBERS) {
        for (job->slot_count = 1; job->slot_count / 2 < job->sweep.key.count;) {
            job->slot_count *= 2;
        }
        job->slots = cprim_carve(&carver, job->slot_count * sizeof *job->slots);
    }
    return carver.used;
}

/* Each block reads the whole set, so a large one gets large blocks. */
static cprim_status run_sweep(const cprim_call *call, cprim_item_job *job) {
    cprim_sweep *const sweep = &job->sweep;
    const size_t wave = call->traits->wave_width;
    const size_t waves =
        smaller(divide_up(sweep->starts, sweep->segment_starts), resident_waves(call));
    const size_t block_waves = sweep->key.count > CPRIM_ITEM_THREADS
                                   ? CPRIM_ITEM_THREADS / wave
                                   : divide_up(waves, call->traits->compute_units);
    sweep->threads = (uint32_t)(block_waves * wave);
    sweep->blocks = (uint32_t)divide_up(waves, block_waves);
    return cprim_call_launched(call, choose_classifier(job)(job, call->stream),
                               "run the sweep kernel");
}

/* Over the first `starts`, with a segment of whole steps for each wave. */
static cprim_status sweep_and_join(const cprim_call *call, cprim_item_job *job, size_t starts,
                                   size_t step) {
    job->sweep.starts = starts;
    job->sweep.segment_starts = round_up(divide_up(starts, resident_waves(call)), step);
    CPRIM_TRY(run_sweep(call, job));
    return cprim_call_launched(call, cprim_join_segments(job, call->stream), "join the segments");
}

cprim_status cprim_enqueue_item_job(cprim_call *call, void *argument) {
    cprim_item_job *const job = argument;
    cprim_sweep *const sweep = &job->sweep;
    if (job->run == 0 || job->run > job->tested) {
        return cprim_write_answer(call, &sweep->result, job->run == 0 ? 0 : sweep->not_found);
    }
    cprim_lay_out_item_job(call, job);
    job->packed_input = cprim_packed_bytes(&sweep->input);
    job->packed_key = cprim_packed_bytes(&sweep->key);
    sweep->counters = call->zeroed;
    const bool is_generic = choose_classifier(job) == cprim_sweep_generic;
    if (job->slots != NULL && (is_generic || job->how.item_bytes > 2)) {
        CPRIM_TRY(
            cprim_call_launched(call, cprim_fill_set_table(job, call->stream), "hash the set"));
    }
    const size_t item_bytes = job->how.item_bytes;
    const size_t step = (is_generic ? CPRIM_LANE_ITEMS : CPRIM_LANE_BYTES / item_bytes) *
                        call->traits->wave_width * CPRIM_STEP_TILES;
    job->skew =
        is_generic ? 0 : (uint32_t)((uintptr_t)sweep->input.data % CPRIM_LINE_BYTES / item_bytes);
    const size_t offsets = job->skew + job->tested;
    const size_t overlap = round_up(job->run - 1, is_generic ? 1 : CPRIM_LINE_BYTES / item_bytes);
    if (overlap <= step * SEGMENT_STEPS / OVERLAP_SHARE) {
        const size_t steps = divide_up(offsets / resident_waves(call) + 1, step);
        job->ends = NULL;
        job->overlap = overlap;
        sweep->starts = offsets;
        sweep->segment_starts = step * smaller(larger(steps, 2), SEGMENT_STEPS) - overlap;
        return run_sweep(call, job);
    }
    /* A run that spans segments shows only when a sweep ends, so a short one goes first. */
    const size_t head = larger(resident_waves(call) * step * SEGMENT_STEPS / 2, 2 * job->run);
    if (head <= offsets / 8) {
        CPRIM_TRY(sweep_and_join(call, job, head, step));
        sweep->is_fallback = true;
    }
    return sweep_and_join(call, job, offsets, step);
}
