// Reads the prefix sums of the segments' matches.
#pragma once

#include "search/keys/job.h"

#include <cprim/detail/view.hpp>

namespace cprim::keys {

constexpr uint32_t group_segments = CPRIM_KEY_THREADS;

// With one more, whose sum is the total.
__host__ CPRIM_DEVICE uint64_t groups_of(uint64_t segments) {
    return (segments + group_segments - 1) / group_segments + 1;
}

__host__ CPRIM_DEVICE const uint64_t *total_of(const cprim_segment_sums &sums, uint64_t segments) {
    return sums.before_group + groups_of(segments) - 1;
}

// Their numbers among all.
CPRIM_DEVICE detail::Range matches_of_segment(const cprim_segment_sums &sums, uint64_t segment) {
    const uint64_t before = sums.before_group[segment / group_segments];
    return {before + (segment % group_segments != 0 ? sums.through_segment[segment - 1] : 0),
            before + sums.through_segment[segment]};
}

} // namespace cprim::keys
