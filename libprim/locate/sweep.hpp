// The one kernel of search_n, find_first_of and adjacent_find.
//
// Each wave sweeps segments of the input by itself, in order, and stops once an earlier run is
// known. For a short run the segments overlap, so that every run lies within one. For a long run
// they do not: each wave notes the runs at its segment's ends, and the last block joins them.
//
// A sieve says which places pass. It has:
//   items            how many neighbouring places a lane takes, at most 32
//   finds_runs       false if the run is always 1
//   Storage          its shared memory; the whole block constructs the sieve
//   fetch(place)     the lane's loads, where all its places hold items
//   fetch_at_edge    the same, anywhere
//   passing(...)     a bit for each place that passes; the whole wave calls it
#pragma once

#include "locate/runs.hpp"
#include "runtime/launch.hpp"

#include <cprim/detail/view.hpp>

namespace cprim::locate {

struct NoStorage {};

// The lane's places, and which of them hold an item to test.
struct Places {
    uint64_t first;
    uint32_t valid;
};

CPRIM_DEVICE void report_run(const cprim_locate_job &job, uint64_t place) {
    atomicMax(&job.tally->best, ~static_cast<unsigned long long>(place));
    __threadfence();
}

template <class Sieve>
CPRIM_DEVICE void sift_step(const Sieve &sieve, const cprim_locate_job &job, uint64_t at,
                            uint32_t (&passed)[CPRIM_STEP_ROWS]) {
    const uint32_t row_places = wave_size() * Sieve::items;
    const uint64_t mine = at + lane_number() * Sieve::items;
    const uint64_t end = job.skew + job.tested;
    if (at >= job.skew && at + row_places * CPRIM_STEP_ROWS <= end) {
        decltype(sieve.fetch(at)) fetched[CPRIM_STEP_ROWS];
        CPRIM_UNROLL
        for (uint32_t row = 0; row < CPRIM_STEP_ROWS; ++row) {
            fetched[row] = sieve.fetch(mine + row * row_places);
        }
        CPRIM_UNROLL
        for (uint32_t row = 0; row < CPRIM_STEP_ROWS; ++row) {
            passed[row] =
                sieve.passing(fetched[row], {mine + row * row_places, low_bits(Sieve::items)});
        }
        return;
    }
    CPRIM_NO_UNROLL
    for (uint32_t row = 0; row < CPRIM_STEP_ROWS; ++row) {
        const uint64_t first = mine + row * row_places;
        const uint32_t valid = low_bits(smaller(larger(end, first) - first, Sieve::items)) &
                               ~low_bits(larger(first, job.skew) - first);
        const auto fetched =
            valid == low_bits(Sieve::items) ? sieve.fetch(first) : sieve.fetch_at_edge(first);
        // Shifting them in keeps the array in registers.
        CPRIM_UNROLL
        for (uint32_t i = 1; i < CPRIM_STEP_ROWS; ++i) {
            passed[i - 1] = passed[i];
        }
        passed[CPRIM_STEP_ROWS - 1] = sieve.passing(fetched, {first, valid}) & valid;
    }
}

// The first run that a step completes, or `nowhere`.
template <class Sieve>
CPRIM_DEVICE uint64_t follow_step(RunFollower<Sieve::items> &follower, uint64_t at,
                                  const uint32_t (&passed)[CPRIM_STEP_ROWS]) {
    const uint32_t row_places = wave_size() * Sieve::items;
    uint32_t any_passed = 0;
    CPRIM_UNROLL
    for (const uint32_t bits : passed) {
        any_passed |= bits;
    }
    if (!wave_any(any_passed != 0)) {
        follower.skip(at, at + row_places * CPRIM_STEP_ROWS);
        return nowhere;
    }
    CPRIM_UNROLL
    for (uint32_t i = 0; i < CPRIM_STEP_ROWS; ++i) {
        const uint64_t row = at + i * row_places;
        const uint64_t found = Sieve::finds_runs ? follower.follow(row, passed[i])
                                                 : first_in_row<Sieve::items>(row, passed[i]);
        if (found != nowhere) {
            return found;
        }
    }
    return nowhere;
}

// False if the wave has found a run or is past one. `steps` counts the wave's steps.
template <class Sieve>
CPRIM_DEVICE bool sweep_segment(const Sieve &sieve, const cprim_locate_job &job,
                                const cprim_locate_sweep &sweep, uint64_t segment,
                                uint32_t &steps) {
    const uint32_t step_places = wave_size() * Sieve::items * CPRIM_STEP_ROWS;
    const uint64_t begin = sweep.begin + segment * sweep.advance;
    const uint64_t end = smaller(begin + sweep.segment_places, sweep.end);
    RunFollower<Sieve::items> follower(begin, job.run);
    bool goes_on = true;
    uint32_t passed[CPRIM_STEP_ROWS] = {};
    for (uint64_t at = begin; goes_on && at < end; at += step_places, ++steps) {
        const bool polls = steps % CPRIM_SEGMENT_STEPS == 0 && steps > 0;
        const uint64_t polled = polls && lane_number() == 0 ? load_fresh(&job.tally->best) : 0;
        sift_step(sieve, job, at, passed);
        const uint64_t found = follow_step<Sieve>(follower, at, passed);
        if (found != nowhere && lane_number() == 0) {
            report_run(job, found);
        }
        goes_on = found == nowhere && !(polls && wave_any(polled != 0 && ~polled + job.run <= at));
        if (!goes_on) {
            // A whole run ends before here, so the first does too: the rest may count as failures.
            follower.skip(at + step_places, larger(end, at + step_places));
        }
    }
    if (Sieve::finds_runs && job.ends != nullptr && lane_number() == 0) {
        job.ends[segment] = follower.ends(end);
        __threadfence();
    }
    return goes_on;
}

// The last block to end clears the tally, and writes the answer or hands on to the next launch.
template <bool FindsRuns>
CPRIM_DEVICE void finish_sweep(const cprim_locate_job &job, const cprim_locate_sweep &sweep) {
    __syncthreads();
    const bool leads = threadIdx.x == blockDim.x - 1;
    const bool is_last = leads && atomicAdd(&job.tally->finished_blocks, 1U) == gridDim.x - 1;
    if (__syncthreads_or(is_last) == 0) {
        return;
    }
    __threadfence();
    uint64_t tail_start = 0;
    if constexpr (FindsRuns) {
        if (job.ends != nullptr) {
            CPRIM_SHARED(StitchStorage, storage);
            tail_start = sweep.begin > 0 ? job.state->tail_start : 0;
            const uint64_t found =
                stitch(storage, job, static_cast<uint32_t>(sweep.segments), tail_start);
            if (found != nowhere) {
                report_run(job, found);
            }
            __syncthreads();
        }
    }
    if (leads) {
        const uint64_t found = ~load_fresh(&job.tally->best);
        const bool settled = found != nowhere || sweep.end == job.skew + job.tested;
        *job.tally = {};
        *job.state = {tail_start, settled ? 1U : 0U};
        if (settled) {
            store_position(job.position, 0, found != nowhere ? found - job.skew : job.input.count);
        }
    }
}

// Without the 1, the compiler may spill registers to make room for a second block.
template <class Sieve>
__global__ void __launch_bounds__(CPRIM_SWEEP_THREADS, 1)
    sweep_with(const CPRIM_GRID_CONSTANT cprim_locate_job job,
               const CPRIM_GRID_CONSTANT cprim_locate_sweep sweep) {
    if (sweep.begin > 0 && job.state->settled != 0) {
        return;
    }
    CPRIM_SHARED(typename Sieve::Storage, storage);
    const Sieve sieve(job, storage);
    const uint32_t waves = gridDim.x * blockDim.x / wave_size();
    uint32_t steps = 0;
    uint64_t segment = (blockIdx.x * blockDim.x + threadIdx.x) / wave_size();
    while (segment < sweep.segments && sweep_segment(sieve, job, sweep, segment, steps)) {
        segment += waves;
    }
    finish_sweep<Sieve::finds_runs>(job, sweep);
}

template <class Sieve>
hipError_t launch_sweep(const cprim_locate_job *job, const cprim_locate_sweep *sweep,
                        hipStream_t stream) {
    return launch(sweep_with<Sieve>, {sweep->blocks, sweep->threads, stream}, *job, *sweep);
}

} // namespace cprim::locate
