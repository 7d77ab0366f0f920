// Equality with a key that repeats a short period, such as a run of zeros. A key of up to 16 bytes
// is its own period.
//
// Such a key is at a start just when the input has that period for the key's length, and ends with
// the key's last period. The first is a run of bytes that each equal the byte one period on, and
// the second is compared in registers. Neither costs more for a longer key, or for more matches.
#pragma once

#include "device/runs.hpp"
#include "search/key/search.hpp"

namespace cprim::search {

// A lane reaches that far on by shifting its own words, and those of the next 16 bytes.
template <unsigned Step>
constexpr uint32_t longest_period = Step == 4 ? 16 : 15;

template <unsigned Step>
CPRIM_DEVICE void search_periodic(const Search<Step> &search, const Range &starts,
                                  uint32_t period) {
    const Key &key = search.key;
    const uint64_t run = key.length - period;
    const Vector last_period = shifted<4, 1>(key.storage.tail.from<0, 8>(), vector_bytes - period);
    uint64_t tile = search.tile_at(starts.begin);
    RunTracker<lane_bytes> tracker(tile, run);
    for (TileReader<lane_words + 4> reader(search.input, tile);
         search.goes_on(tile, starts.end + run); tile += tile_bytes()) {
        const auto words = search.input.canonical(reader.words());
        reader.advance();
        uint32_t mask = ~0U;
        if (run != 0) {
            const auto ahead = Step == 4
                                   ? shifted<lane_words, 4>(words.template from<4>(), period - 4)
                                   : shifted<lane_words, Step>(words, period);
            const auto wrong = ahead ^ words.template from<0, lane_words>();
            mask = tracker.take<1>(tile, ~(nonzero_units<Step>(wrong) * low_bits(Step)));
        }
        if (run == 0 || wave_any(mask != 0)) {
            search.report_tile(tile - run, mask & find_substring<Step>(words, last_period, period),
                               starts);
        }
    }
}

} // namespace cprim::search
