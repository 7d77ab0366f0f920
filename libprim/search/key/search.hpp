// What the engines for equality share.
#pragma once

#include "search/key/masks.hpp"
#include "search/key/segments.hpp"
#include "search/key/tile_reader.hpp"

namespace cprim::search {

// One wave's search for one key. Offsets and starts are in bytes, from the start of the input.
template <unsigned Step>
struct Search {
    // The key is all of the job's, until it is assigned.
    CPRIM_DEVICE Search(const cprim_search_job &its_job, Sink &its_sink)
        : job(its_job), how(job.how), input(input_of(job)),
          key{keys_of(job), wave_storage(), 0, job.sweep.key.count * how.item_bytes},
          sink(its_sink) {}

    // Where the tile that begins with that byte's cache line begins.
    CPRIM_DEVICE uint64_t tile_at(uint64_t offset) const {
        return offset - input.skew_at(offset, CPRIM_LINE_BYTES);
    }

    // Whether a tile begins before `end`, and is wanted.
    CPRIM_DEVICE bool goes_on(uint64_t tile, uint64_t end) const {
        return static_cast<int64_t>(tile) < static_cast<int64_t>(end) &&
               sink.wants_more(static_cast<uint32_t>(tile) / tile_bytes() % 32 == 0);
    }

    // Keeps the starts that lie in the range, and at the start of an item.
    CPRIM_DEVICE uint32_t clip(uint64_t origin, uint32_t mask, const Range &starts) const {
        mask &= bits_within(origin, starts);
        return how.item_bytes != Step ? mask & item_starts(job, origin) : mask;
    }

    // Hands the sink a clipped mask, in items. By a whole wave.
    CPRIM_DEVICE void report(uint64_t origin, uint32_t mask) const {
        if (sink.needs_positions() && mask != 0) {
            const uint32_t first = lowest_bit(mask);
            origin += first;
            mask >>= first;
            if (Step > 1 || how.item_bytes > 1) {
                origin = divide(origin, how.item_bytes);
                mask = in_items(mask);
            }
        }
        sink.take(origin, mask);
    }

    // Clips and reports the masks of a whole tile. Few tiles lie at an end of the range.
    CPRIM_DEVICE void report_tile(uint64_t tile, uint32_t mask, const Range &starts) const {
        const uint64_t mine = tile + lane_number() * lane_bytes;
        const bool is_inside =
            static_cast<int64_t>((tile - starts.begin) | (starts.end - tile_bytes() - tile)) >= 0;
        report(mine, is_inside && how.item_bytes == Step ? mask : clip(mine, mask, starts));
    }

    const cprim_search_job &job;
    const cprim_comparison &how;
    const InputBytes input;
    Key key;
    Sink &sink;

private:
    // Closes the gaps in a mask whose bit 0 is an item's.
    CPRIM_DEVICE uint32_t in_items(uint32_t mask) const {
        if (how.item_bytes == Step) {
            CPRIM_UNROLL
            for (unsigned group = 1; group * Step < 32; group *= 2) {
                // Each group of bits moves down to its neighbour, and the two are one group then.
                const uint64_t joined_bits = (1ULL << 2 * group) - 1;
                const uint64_t each_joined_group = ~0U / ((1ULL << 2 * group * Step) - 1);
                const auto kept = static_cast<uint32_t>(each_joined_group * joined_bits);
                mask = (mask | mask >> group * (Step - 1)) & kept;
            }
            return mask;
        }
        uint32_t items = 0;
        for (uint32_t bit = 1; mask != 0; bit *= 2) {
            items |= (mask & 1) * bit;
            mask = how.item_bytes < 32 ? mask >> how.item_bytes : 0;
        }
        return items;
    }
};

} // namespace cprim::search
