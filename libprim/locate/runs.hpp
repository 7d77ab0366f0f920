// Runs of places that pass: within one wave's segment, and across the segments of a launch.
//
// A run begins just past a failure, so all that must be carried along is where the last failure
// was. That costs the same whatever the length of the run that is wanted.
#pragma once

#include "locate/job.h"

#include <cprim/detail/wave.hpp>

namespace cprim::locate {

using namespace detail;

constexpr uint64_t nowhere = ~uint64_t{0};

// Of a mask that is not 0: one more than the number of its highest bit.
CPRIM_DEVICE unsigned bit_width(uint32_t mask) {
    return 32 - static_cast<unsigned>(__clz(static_cast<int>(mask)));
}
CPRIM_DEVICE unsigned bit_width(uint64_t mask) {
    return 64 - static_cast<unsigned>(__clzll(static_cast<long long>(mask)));
}

CPRIM_DEVICE uint32_t low_bits(uint64_t count) {
    return count < 32 ? (1U << count) - 1 : ~0U;
}

CPRIM_DEVICE unsigned lane_number() {
    return threadIdx.x % wave_size();
}

// The place of the first bit that is set in a row, or `nowhere`. A row starts at place `row`, and
// has `Items` places for each lane in turn.
template <unsigned Items>
CPRIM_DEVICE uint64_t first_in_row(uint64_t row, uint32_t bits) {
    const LaneMask lanes = wave_ballot(bits != 0);
    if (lanes == 0) {
        return nowhere;
    }
    const unsigned lane = lowest_bit(lanes);
    return row + lane * Items + lowest_bit(shuffle_word(bits, lane));
}

// A wave follows the runs through its segment's rows. Every lane holds the same state.
template <unsigned Items>
class RunFollower {
public:
    CPRIM_DEVICE RunFollower(uint64_t begin, uint64_t run) : run_(run), open_from_(begin) {}

    // Takes the next row. Gives the start of the first run that it completes, or `nowhere`.
    CPRIM_DEVICE uint64_t follow(uint64_t row, uint32_t passed) {
        const unsigned lane = lane_number();
        const uint32_t failed = ~passed & low_bits(Items);
        const LaneMask failing = wave_ballot(failed != 0);
        const uint32_t head_end = lane * Items + (failed != 0 ? lowest_bit(failed) : Items);
        const uint32_t tail_start = lane * Items + bit_width(failed);

        // The run that reaches this lane starts in the nearest lane with a failure, if any has one.
        const LaneMask earlier = failing & ((LaneMask{1} << lane) - 1);
        const uint32_t from = shuffle_word(tail_start, bit_width(earlier) - 1);
        const uint32_t needed_end = earlier != 0 ? from + capped(run_) : capped(open_end() - row);
        const bool reaches = head_end >= needed_end;
        const uint32_t inner = run_ < Items ? inner_starts(passed) : 0;

        uint64_t found = nowhere;
        if (const LaneMask lanes = wave_ballot(reaches || inner != 0); lanes != 0) {
            const uint64_t start = !reaches       ? row + lane * Items + lowest_bit(inner)
                                   : earlier != 0 ? row + from
                                                  : open_from_;
            found = wave_shuffle(start, lowest_bit(lanes));
        }
        if (failing != 0) {
            if (head_end_ == nowhere) {
                head_end_ = row + shuffle_word(head_end, lowest_bit(failing));
            }
            open_from_ = row + shuffle_word(tail_start, bit_width(failing) - 1);
        }
        return found;
    }

    // Takes the places [begin, end), which all fail.
    CPRIM_DEVICE void skip(uint64_t begin, uint64_t end) {
        head_end_ = smaller(head_end_, begin);
        open_from_ = end;
    }

    CPRIM_DEVICE cprim_segment_ends ends(uint64_t end) const {
        return {smaller(head_end_, end), head_end_ == nowhere ? 0 : open_from_};
    }

private:
    // Far past any row's end is as good as further.
    static CPRIM_DEVICE uint32_t capped(uint64_t places) {
        return static_cast<uint32_t>(smaller(places, 1U << 30));
    }

    CPRIM_DEVICE uint64_t open_end() const { return open_from_ + run_; }

    // The bits that start a whole run within the lane. Each step doubles the length checked.
    CPRIM_DEVICE uint32_t inner_starts(uint32_t passed) const {
        const auto run = static_cast<uint32_t>(run_);
        CPRIM_UNROLL
        for (uint32_t length = 1; length < Items; length *= 2) {
            passed &= passed >> smaller(length, larger(run, length) - length);
        }
        return passed;
    }

    uint64_t run_;
    uint64_t open_from_;
    uint64_t head_end_ = nowhere;
};

struct StitchStorage {
    uint64_t tail_starts[CPRIM_SWEEP_THREADS];
};

// A whole block joins the ends of a launch's segments. `tail_start` comes from the launch before.
// Gives each thread the first run that it completes, or `nowhere`, and moves `tail_start` on: in
// the block's last thread, to the launch's end.
CPRIM_DEVICE uint64_t stitch(StitchStorage &storage, const cprim_locate_job &job, uint32_t segments,
                             uint64_t &tail_start) {
    const uint32_t share = (segments + blockDim.x - 1) / blockDim.x;
    const uint32_t begin = smaller(threadIdx.x * share, segments);
    const uint32_t end = smaller(begin + share, segments);

    // The latest failure up to each thread's share.
    uint64_t latest = tail_start;
    for (uint32_t i = begin; i < end; ++i) {
        latest = larger(latest, load_fresh(&job.ends[i].tail_start));
    }
    for (uint32_t distance = 1;; distance *= 2) {
        storage.tail_starts[threadIdx.x] = latest;
        __syncthreads();
        if (distance >= blockDim.x) {
            break;
        }
        if (threadIdx.x >= distance) {
            latest = larger(latest, storage.tail_starts[threadIdx.x - distance]);
        }
        __syncthreads();
    }

    uint64_t found = nowhere;
    tail_start = threadIdx.x > 0 ? storage.tail_starts[threadIdx.x - 1] : tail_start;
    for (uint32_t i = begin; i < end; ++i) {
        if (load_fresh(&job.ends[i].head_end) >= tail_start + job.run) {
            found = smaller(found, tail_start);
        }
        tail_start = larger(tail_start, load_fresh(&job.ends[i].tail_start));
    }
    return found;
}

} // namespace cprim::locate
