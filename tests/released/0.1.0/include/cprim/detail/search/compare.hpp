// A whole team compares a stretch of the key with the input at one start.
//
// Offsets and starts are in the matcher's units: bytes for PackedMatcher, items for ItemMatcher.
#pragma once

#include <cprim/detail/search/team.hpp>
#include <cprim/detail/search/tuning.h>

namespace cprim::search {

// Compares `Rows` cells a thread, from `base` on but none past base + latest. Gives the offset from
// `base` of the first that fails, or `none`.
template <unsigned Rows, class Matcher>
CPRIM_DEVICE uint32_t compare_rows(Team &team, const Matcher &matcher, uint64_t start,
                                   uint64_t base, uint32_t latest) {
    const auto offset_of = [](uint32_t row) {
        return (row * blockDim.x + threadIdx.x) * Matcher::cell_units;
    };
    typename Matcher::Pair pairs[Rows];
    CPRIM_UNROLL
    for (uint32_t row = 0; row < Rows; ++row) {
        pairs[row] = matcher.fetch(start, base, smaller(offset_of(row), latest));
    }
    uint32_t found = none;
    CPRIM_UNROLL
    for (uint32_t row = 0; row < Rows; ++row) {
        if (found == none && matcher.fails(pairs[row])) {
            found = smaller(offset_of(row), latest);
        }
    }
    return team.least(found);
}

// The first of the cells at from, from + 1 cell, ... that fails, or `to`. The last cell is moved
// back to end at `to`. They are in the key's interior, and there is room for one.
template <class Matcher>
CPRIM_DEVICE uint64_t first_failing_cell(Team &team, const Matcher &matcher, uint64_t start,
                                         uint64_t from, uint64_t to) {
    const uint32_t row = blockDim.x * Matcher::cell_units;
    const uint32_t step = row * CPRIM_CELLS_IN_FLIGHT;
    const uint64_t last = to - Matcher::cell_units;
    for (uint64_t base = from;; base = smaller(base + step, last)) {
        const auto latest = static_cast<uint32_t>(smaller(last - base, step));
        const bool is_final = latest + Matcher::cell_units <= step;
        const uint32_t first =
            latest + Matcher::cell_units <= row
                ? compare_rows<1>(team, matcher, start, base, latest)
                : compare_rows<CPRIM_CELLS_IN_FLIGHT>(team, matcher, start, base, latest);
        if (first != none || is_final) {
            return first != none ? base + first : to;
        }
    }
}

// The first offset in [from, to) at which the key fails, or `to`.
template <class Matcher>
CPRIM_DEVICE uint64_t first_mismatch(Team &team, const Matcher &matcher, uint64_t start,
                                     uint64_t from, uint64_t to) {
    for (; from < to; from += Matcher::cell_units) {
        const uint64_t end = smaller(to, matcher.interior_end());
        if (matcher.is_interior(from) && from + Matcher::cell_units <= end) {
            from = first_failing_cell(team, matcher, start, from, end);
        }
        if (from == to) {
            break;
        }
        if (const uint32_t within = matcher.check_exactly(matcher.cell(from), start + from);
            within != none) {
            return smaller(from + within, to);
        }
    }
    return to;
}

} // namespace cprim::search
