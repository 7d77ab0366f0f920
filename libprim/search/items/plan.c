/* Chooses a classifier, and cuts the input into sweeps and segments. It never sees an item. */
#include "runtime/device.h"
#include "runtime/sizes.h"
#include "search/items/job.h"
#include "search/sink/sink.h"

enum {
    SEGMENT_STEPS = 8,
    /* Segments overlap if that costs no more than one part in this many. */
    OVERLAP_SHARE = 16,
    /* Otherwise each sweep covers this many times what the earlier ones did. */
    SWEEP_GROWTH = 7
};

/* Whether whole items fill each aligned 16 bytes. */
static bool fits_vectors(const cprim_item_job *job) {
    return cprim_view_is_packed(&job->sweep.input) && 16 % job->how.item_bytes == 0 &&
           (uintptr_t)job->sweep.input.data % job->how.item_bytes == 0;
}

static cprim_item_launcher *choose_classifier(const cprim_item_job *job) {
    const cprim_comparison *const how = &job->how;
    const bool is_equal = how->accepted == CPRIM_EQUAL;
    const bool is_order = !is_equal && (how->accepted & CPRIM_UNORDERED) == 0;
    if (!fits_vectors(job) || (how->fields > 1 && is_order)) {
        return cprim_sweep_generic;
    }
    if (job->adjacent) {
        return cprim_sweep_neighbours;
    }
    if (job->sweep.key.count == 1 && !is_order) {
        return cprim_sweep_equal;
    }
    if (how->item_bytes == 1) {
        return cprim_sweep_byte_table;
    }
    if (is_equal) {
        return cprim_sweep_hashed_set;
    }
    return how->fields == 1 ? cprim_sweep_range : cprim_sweep_generic;
}

static size_t resident_waves(const cprim_call *call) {
    return (size_t)call->traits->compute_units * (CPRIM_ITEM_THREADS / call->traits->wave_width);
}

/* Returns the bytes. */
static size_t lay_out(const cprim_call *call, cprim_item_job *job) {
    cprim_carver carver = {call->scratch, 0};
    job->state = cprim_carve(&carver, sizeof *job->state);
    job->ends = cprim_carve(&carver, job->run > 1 ? resident_waves(call) * sizeof *job->ends : 0);
    if (job->how.accepted == CPRIM_EQUAL && job->sweep.key.count > CPRIM_LISTED_MEMBERS) {
        for (job->slot_count = 1; job->slot_count / 2 < job->sweep.key.count;) {
            job->slot_count *= 2;
        }
        job->slots = cprim_carve(&carver, job->slot_count * sizeof *job->slots);
    }
    return carver.used;
}

size_t cprim_item_scratch_bytes(const cprim_call *call, const cprim_item_job *job) {
    cprim_item_job copy = *job;
    return lay_out(call, &copy);
}

/* A run that spans segments shows only when a sweep ends, so sweeps start small. */
static void plan_joined_sweep(const cprim_call *call, cprim_item_job *job, size_t step) {
    const size_t left = job->skew + job->tested - job->origin;
    const size_t wanted = job->origin == 0
                              ? larger(resident_waves(call) * step * SEGMENT_STEPS, job->run)
                          : job->origin > left / SWEEP_GROWTH ? left
                                                              : job->origin * SWEEP_GROWTH;
    const size_t places = wanted < left / 2 ? wanted : left;
    job->sweep.segment_starts = round_up(divide_up(places, resident_waves(call)), step);
    job->sweep.starts = smaller(left, round_up(places, job->sweep.segment_starts));
}

/* Each block reads the whole set, so a large one gets large blocks. */
static void set_grid(const cprim_call *call, cprim_sweep *sweep) {
    const size_t wave = call->traits->wave_width;
    const size_t waves =
        smaller(divide_up(sweep->starts, sweep->segment_starts), resident_waves(call));
    const size_t block_waves = sweep->key.count > CPRIM_ITEM_THREADS
                                   ? CPRIM_ITEM_THREADS / wave
                                   : divide_up(waves, call->traits->compute_units);
    sweep->threads = (uint32_t)(block_waves * wave);
    sweep->blocks = (uint32_t)divide_up(waves, block_waves);
}

cprim_status cprim_enqueue_item_job(cprim_call *call, void *argument) {
    cprim_item_job *const job = argument;
    cprim_sweep *const sweep = &job->sweep;
    if (job->run == 0 || job->run > job->tested) {
        return cprim_write_answer(call, &sweep->result, job->run == 0 ? 0 : sweep->not_found);
    }
    lay_out(call, job);
    sweep->counters = call->zeroed;
    sweep->outcome = &job->state->outcome;
    cprim_item_launcher *const classifier = choose_classifier(job);
    const bool is_generic = classifier == cprim_sweep_generic;
    if (job->slots != NULL && (is_generic || job->how.item_bytes > 2)) {
        CPRIM_TRY(
            cprim_call_launched(call, cprim_fill_set_table(job, call->stream), "hash the set"));
    }
    const size_t item_bytes = job->how.item_bytes;
    const size_t step = (is_generic ? CPRIM_LANE_ITEMS : CPRIM_LANE_BYTES / item_bytes) *
                        call->traits->wave_width * CPRIM_STEP_TILES;
    job->skew =
        is_generic ? 0 : (uint32_t)((uintptr_t)sweep->input.data % CPRIM_LINE_BYTES / item_bytes);
    const size_t places = job->skew + job->tested;
    const size_t overlap = round_up(job->run - 1, is_generic ? 1 : CPRIM_LINE_BYTES / item_bytes);
    if (overlap <= step * SEGMENT_STEPS / OVERLAP_SHARE) {
        const size_t steps = divide_up(places / resident_waves(call) + 1, step);
        job->ends = NULL;
        job->overlap = overlap;
        sweep->starts = places;
        sweep->segment_starts = step * smaller(larger(steps, 2), SEGMENT_STEPS) - overlap;
        set_grid(call, sweep);
        return cprim_call_launched(call, classifier(job, call->stream), "run the sweep kernel");
    }
    for (; job->origin < places; job->origin += sweep->starts, sweep->is_fallback = true) {
        plan_joined_sweep(call, job, step);
        set_grid(call, sweep);
        CPRIM_TRY(cprim_call_launched(call, classifier(job, call->stream), "run the sweep kernel"));
        CPRIM_TRY(
            cprim_call_launched(call, cprim_join_segments(job, call->stream), "join the segments"));
    }
    return CPRIM_SUCCESS;
}
