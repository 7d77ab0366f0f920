// Runs of offsets that pass a test, as a wave meets them tile by tile. A tile has `Offsets`
// neighbouring offsets for each lane in turn, and a lane has a bit for each of its own.
//
// A run begins just past a failure, so all that must be carried along is where the last failure
// was. That costs the same whatever the length of the run that is wanted.
#pragma once

#include <cprim/detail/wave.hpp>

namespace cprim::detail {

// Every lane holds the same state. Offsets may have wrapped below 0.
template <unsigned Offsets>
class RunTracker {
public:
    CPRIM_DEVICE RunTracker(uint64_t begin, uint64_t run) : open_from(begin), run_(run) {}

    // Takes the tile that starts at offset `tile`. Gives a bit for each of the lane's offsets that
    // ends a run or, with a `Lag` of 1, that comes right after one.
    template <unsigned Lag>
    CPRIM_DEVICE uint32_t take(uint64_t tile, uint32_t passed) {
        const unsigned lane = lane_number();
        const uint32_t failed = ~passed & low_bits(Offsets);
        const LaneMask failing = wave_ballot(failed != 0);
        const uint32_t tail_start = lane * Offsets + bit_width(failed);

        // The run that reaches this lane starts in the nearest lane with a failure, if any has one.
        const LaneMask earlier = failing & ((LaneMask{1} << lane) - 1);
        const uint32_t from = shuffle_word(tail_start, bit_width(earlier) - 1);
        const int32_t needed_end = earlier != 0 ? capped(run_) + static_cast<int32_t>(from)
                                                : capped(open_from + run_ - tile);
        const int32_t too_early = needed_end - static_cast<int32_t>(lane * Offsets + 1 - Lag);
        const uint32_t before_failure = Lag != 0 ? failed ^ (failed - 1) : ~failed & (failed - 1);
        const uint32_t ends =
            before_failure & ~low_bits(static_cast<uint32_t>(larger(too_early, 0)));
        if (failing != 0) {
            open_from = tile + shuffle_word(tail_start, bit_width(failing) - 1);
        }
        return (ends | (run_ < Offsets ? inner_ends(passed) << Lag : 0)) & low_bits(Offsets);
    }

    uint64_t open_from; // just past the last failure

private:
    // Far outside a tile is as good as further.
    static CPRIM_DEVICE int32_t capped(uint64_t offsets) {
        return static_cast<int32_t>(smaller(larger(static_cast<int64_t>(offsets), 0), 1 << 30));
    }

    // The bits that end a whole run within the lane. Each step doubles the length checked.
    CPRIM_DEVICE uint32_t inner_ends(uint32_t passed) const {
        const auto run = static_cast<uint32_t>(run_);
        CPRIM_UNROLL
        for (uint32_t length = 1; length < Offsets; length *= 2) {
            passed &= passed << smaller(length, larger(run, length) - length);
        }
        return passed;
    }

    uint64_t run_;
};

} // namespace cprim::detail
