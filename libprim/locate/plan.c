/* Chooses a sieve, and cuts the input into launches and segments. It never sees an item. */
#include "locate/job.h"
#include "runtime/device.h"
#include "runtime/sizes.h"

#include <cprim/detail/search/job.h>

static uint64_t round_up(uint64_t amount, uint64_t part) {
    return divide_up(amount, part) * part;
}

/* Whether whole items fill each aligned 16 bytes. */
static bool fits_rows(const cprim_locate_job *job) {
    return cprim_view_is_packed(&job->input) && 16 % job->how.item_bytes == 0 &&
           (uintptr_t)job->input.data % job->how.item_bytes == 0;
}

static cprim_sieve choose_sieve(const cprim_locate_job *job) {
    const cprim_comparison *const how = &job->how;
    const bool is_equal = how->accepted == CPRIM_EQUAL;
    const bool is_order = !is_equal && (how->accepted & CPRIM_UNORDERED) == 0;
    if (!fits_rows(job) || (how->fields > 1 && (is_order || how->fold_case))) {
        return CPRIM_SIEVE_GENERAL;
    }
    if (job->adjacent) {
        const bool has_small_floats = how->format.infinity != 0 && how->fields > 1 &&
                                      (how->fields > 2 || how->scalar_bytes < 4);
        return has_small_floats ? CPRIM_SIEVE_GENERAL : CPRIM_SIEVE_NEIGHBOURS;
    }
    if (job->key.count == 1 && !is_order) {
        return CPRIM_SIEVE_EQUAL;
    }
    if (how->item_bytes == 1) {
        return CPRIM_SIEVE_BYTE_TABLE;
    }
    if (is_equal) {
        return CPRIM_SIEVE_HASHED_SET;
    }
    return how->fields == 1 ? CPRIM_SIEVE_RANGE : CPRIM_SIEVE_GENERAL;
}

static uint64_t resident_waves(const cprim_device_traits *traits) {
    return (uint64_t)traits->compute_units * (CPRIM_SWEEP_THREADS / traits->wave_width);
}

static uint64_t step_places(const cprim_locate_job *job, const cprim_device_traits *traits) {
    const uint64_t lane_items = job->sieve == CPRIM_SIEVE_GENERAL
                                    ? CPRIM_LANE_ITEMS
                                    : CPRIM_LANE_BYTES / job->how.item_bytes;
    return lane_items * traits->wave_width * CPRIM_STEP_ROWS;
}

/* What a segment must share with the next, so that every run lies within one. */
static uint64_t overlap_places(const cprim_locate_job *job) {
    return round_up(job->run - 1,
                    job->sieve == CPRIM_SIEVE_GENERAL ? 1 : CPRIM_LINE_BYTES / job->how.item_bytes);
}

size_t cprim_locate_scratch_bytes(const cprim_locate_job *job, const cprim_device_traits *traits) {
    const uint64_t segments = job->run > 1 ? resident_waves(traits) : 0;
    /* The answer kernel clears a search's state. */
    return larger(sizeof(cprim_locate_state) + segments * sizeof(cprim_segment_ends),
                  sizeof(cprim_search_state));
}

void cprim_plan_locate(cprim_locate_job *job, const cprim_device_traits *traits, void *scratch) {
    job->sieve = choose_sieve(job);
    if (job->sieve != CPRIM_SIEVE_GENERAL) {
        job->skew = (uint32_t)((uintptr_t)job->input.data % CPRIM_LINE_BYTES) / job->how.item_bytes;
    }
    job->state = scratch;
    const uint64_t segment = step_places(job, traits) * CPRIM_SEGMENT_STEPS;
    job->ends = overlap_places(job) > segment / CPRIM_OVERLAP_SHARE
                    ? (cprim_segment_ends *)(job->state + 1)
                    : NULL;
}

cprim_locate_sweep cprim_plan_sweep(const cprim_locate_job *job, const cprim_device_traits *traits,
                                    uint64_t begin) {
    const uint64_t step = step_places(job, traits);
    const uint64_t most_waves = resident_waves(traits);
    cprim_locate_sweep sweep = {.begin = begin,
                                .end = job->skew + job->tested,
                                .segment_places = step * CPRIM_SEGMENT_STEPS};
    if (job->ends == NULL) {
        sweep.advance = sweep.segment_places - overlap_places(job);
    } else {
        /* A run that spans segments shows only when the launch ends, so launches start small. */
        const uint64_t left = sweep.end - begin;
        const uint64_t wanted = begin == 0 ? larger(most_waves * sweep.segment_places, job->run)
                                : begin > left / CPRIM_SWEEP_GROWTH ? left
                                                                    : begin * CPRIM_SWEEP_GROWTH;
        const uint64_t places = wanted < left / 2 ? wanted : left;
        sweep.advance = sweep.segment_places = round_up(divide_up(places, most_waves), step);
        sweep.end = smaller(sweep.end, begin + round_up(places, sweep.advance));
    }
    sweep.segments = divide_up(sweep.end - begin, sweep.advance);
    const uint64_t waves = smaller(sweep.segments, most_waves);
    const uint64_t block_waves = divide_up(waves, traits->compute_units);
    sweep.threads = (uint32_t)block_waves * traits->wave_width;
    sweep.blocks = (uint32_t)divide_up(waves, block_waves);
    return sweep;
}
