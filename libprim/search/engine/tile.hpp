// What the engines for equality share. A wave goes through its starts a tile at a time. Each lane
// has 32 neighbouring bytes of a tile in registers, and a mask with a bit for each as a start.
#pragma once

#include "search/pattern/key.hpp"

namespace cprim::search {

// The bits b for which distance + b is a multiple of `step`.
CPRIM_DEVICE uint32_t multiples(uint64_t step, uint64_t distance) {
    const uint64_t rest = (step & (step - 1)) == 0 ? distance & (step - 1) : distance % step;
    const uint64_t first = rest == 0 ? 0 : step - rest;
    uint32_t mask = first < 32 ? 1U << first : 0;
    for (auto gap = static_cast<uint32_t>(smaller(step, 32)); gap < 32; gap *= 2) {
        mask |= mask << gap;
    }
    return mask;
}

// The bits b for which origin + b lies in the range. `origin` may have wrapped below 0.
CPRIM_DEVICE uint32_t bits_within(uint64_t origin, const Range &range) {
    const auto below = [&](uint64_t limit) {
        return low_bits(static_cast<uint64_t>(larger(static_cast<int64_t>(limit - origin), 0)));
    };
    return below(range.end) & ~below(range.begin);
}

// Multiplying by this keeps a word's first `bytes` bytes apart, and pushes the others out. It does
// a mask's work on the multiplier, which would otherwise be idle.
CPRIM_DEVICE uint32_t keeping(uint64_t bytes) {
    return static_cast<uint32_t>(uint64_t{1} << 8 * (4 - smaller(bytes, 4)));
}

// A bit for each of the lane's starts at which `difference` is 0.
template <unsigned Step, class Difference>
CPRIM_DEVICE uint32_t starts_where(Difference difference) {
    uint32_t mask = 0;
    CPRIM_UNROLL
    for (unsigned byte = 0; byte < lane_bytes; byte += Step) {
        if (difference(byte) == 0) {
            mask += 1U << byte;
        }
    }
    return mask;
}

// One wave's search for one key. Offsets and starts are in bytes, from the start of the input.
template <unsigned Step>
struct Search {
    const cprim_comparison &how;
    const InputBytes input;
    Key key;
    Sink &sink;

    // Where the tile that begins with that byte's cache line begins.
    CPRIM_DEVICE uint64_t tile_at(uint64_t offset) const {
        return offset - input.skew_at(offset, CPRIM_LINE_BYTES);
    }

    // Whether a tile begins before `end`, and is wanted.
    CPRIM_DEVICE bool goes_on(uint64_t tile, uint64_t end) const {
        return static_cast<int64_t>(end - tile) > 0 && sink.wants_more();
    }

    // For a loop over one tile at a time, whose own loads would not keep the memory busy.
    CPRIM_DEVICE void prefetch(uint64_t mine, uint64_t end) const {
        if (const uint64_t ahead = mine + 2 * tile_bytes(); ahead < end) {
            input.prefetch(ahead);
        }
    }

    // Keeps the starts that lie in the range, and at the start of an item.
    CPRIM_DEVICE uint32_t clip(uint64_t origin, uint32_t mask, const Range &starts) const {
        mask &= bits_within(origin, starts);
        if (how.item_bytes != Step && mask != 0) {
            mask &= multiples(how.item_bytes, origin + lowest_bit(mask)) << lowest_bit(mask);
        }
        return mask;
    }

    // Hands the sink a clipped mask, in items. By a whole wave.
    CPRIM_DEVICE void report(uint64_t origin, uint32_t mask) const {
        if (sink.needs_positions() && mask != 0) {
            const uint32_t first = lowest_bit(mask);
            origin = divide(origin + first, how.item_bytes);
            mask >>= first;
            if (how.item_bytes > 1) {
                uint32_t bytes = mask;
                mask = 0;
                for (uint32_t bit = 1; bytes != 0; bit *= 2) {
                    mask |= (bytes & 1) * bit;
                    bytes = how.item_bytes < 32 ? bytes >> how.item_bytes : 0;
                }
            }
        }
        sink.take(origin, mask);
    }
};

} // namespace cprim::search
