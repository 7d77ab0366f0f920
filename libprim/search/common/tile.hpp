// A wave goes through its starts a tile at a time. Each lane has 32 neighbouring bytes of a tile in
// registers, and a mask with a bit for each as a start.
#pragma once

#include "device/bytes.hpp"
#include "search/common/launch.hpp"

namespace cprim::search {

constexpr uint32_t lane_bytes = CPRIM_LANE_BYTES;
constexpr uint32_t lane_words = lane_bytes / 4;

using LaneWords = Words<lane_words>;
using Vector = Words<4>;

CPRIM_DEVICE uint32_t tile_bytes() {
    return wave_size() * lane_bytes;
}

template <class Job>
CPRIM_DEVICE InputBytes input_of(const Job &job) {
    return {job.sweep.input, job.how, job.packed_input};
}

template <class Job>
CPRIM_DEVICE KeyBytes keys_of(const Job &job) {
    return {job.sweep.key, job.how, job.packed_key};
}

// The bits b for which origin + b lies in the range. `origin` may have wrapped below 0.
CPRIM_DEVICE uint32_t bits_within(uint64_t origin, const Range &range) {
    const auto below = [&](uint64_t limit) {
        return low_bits(static_cast<uint64_t>(larger(static_cast<int64_t>(limit - origin), 0)));
    };
    return below(range.end) & ~below(range.begin);
}

} // namespace cprim::search
