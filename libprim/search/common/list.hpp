// Writes the matches in a wave's masks as positions, in ascending order.
#pragma once

#include "search/common/launch.hpp"
#include "search/common/matches.h"

namespace cprim::search {

// A lane's masks of 32 starts. Those of a row lie side by side, and the next row follows them.
struct alignas(16) MaskRows {
    static constexpr uint32_t rows = 4;
    uint32_t mask[rows];
};

// By a wave, whose first match is number `before` of the list. The match of bit i, counted through
// the rows, is at position_of(i). The lanes spell out their matches in shared memory, as many rows
// at a time as fit, so that neighbouring lanes can write neighbouring positions. Returns how many
// matches there are.
template <uint32_t Threads, class PositionOf>
CPRIM_DEVICE uint32_t list_masks(const MaskRows &masks, const cprim_out &positions, uint64_t before,
                                 PositionOf position_of) {
    constexpr uint32_t rows = MaskRows::rows;
    CPRIM_SHARED(uint16_t[Threads * 32], storage);
    const uint32_t lane = lane_number();
    uint16_t *const offsets = storage + (threadIdx.x - lane) * 32;
    uint64_t counts = 0; // 16 bits for each row
    CPRIM_UNROLL
    for (uint32_t row = 0; row < rows; ++row) {
        counts |= uint64_t{count_bits(masks.mask[row])} << 16 * row;
    }
    const uint64_t running = wave_inclusive_sum(counts);
    const uint64_t totals = wave_shuffle(running, wave_size() - 1);
    const auto of_row = [](uint64_t four, uint32_t row) {
        return static_cast<uint32_t>(four >> 16 * row & 0xffff);
    };
    uint32_t listed = 0;
    uint32_t held = 0;
    CPRIM_UNROLL
    for (uint32_t row = 0; row < rows; ++row) {
        uint16_t *to = offsets + held + of_row(running - counts, row);
        CPRIM_NO_UNROLL
        for (uint32_t mask = masks.mask[row]; mask != 0; mask &= mask - 1) {
            *to++ = static_cast<uint16_t>((row * wave_size() + lane) * 32 + lowest_bit(mask));
        }
        held += of_row(totals, row);
        if (row + 1 == rows || held + of_row(totals, (row + 1) % rows) > wave_size() * 32) {
            const uint64_t first = before + listed;
            const auto count =
                static_cast<uint32_t>(smaller(larger(positions.count, first) - first, held));
            wave_sync();
            for (uint32_t i = lane; i < count; i += wave_size()) {
                store_position(positions, first + i, position_of(offsets[i]));
            }
            wave_sync();
            listed += held;
            held = 0;
        }
    }
    return listed;
}

} // namespace cprim::search
