// Equality with a key that repeats a short period, such as a run of zeros.
//
// Such a key is at a start just when the input has that period for the key's length, and ends with
// the key's last period. The first is a run of bytes that each equal the byte one period on, and
// the second a short key. Neither costs more for a longer key, or for more matches.
#pragma once

#include "device/runs.hpp"
#include "search/engine/short_key.hpp"

namespace cprim::search {

template <unsigned Step>
constexpr uint32_t longest_period = short_key_bytes<Step> / 2;

template <unsigned Step>
CPRIM_DEVICE void search_periodic(const Search<Step> &search, const Range &starts,
                                  uint32_t period) {
    const Key &key = search.key;
    const InputBytes &input = search.input;
    const uint64_t run = key.length - period;
    wave_sync();
    if (lane_number() < sizeof key.storage.period / 8) {
        key.copy_pair(key.storage.period, lane_number(), run + 8 * lane_number());
    }
    wave_sync();
    uint64_t tile = search.tile_at(starts.begin);
    RunTracker<lane_bytes> tracker(tile, run);
    for (; search.goes_on(tile, starts.end + run); tile += tile_bytes()) {
        const uint64_t mine = tile + lane_number() * lane_bytes;
        const auto here = input.fetch_aligned<lane_words>(mine);
        const auto ahead = input.fetch<lane_words, Step>(mine + period);
        const uint32_t equal = ~nonzero_units<1>(input.canonical(here) ^ input.canonical(ahead));
        if (uint32_t mask = tracker.take<1>(tile, equal); wave_any(mask != 0)) {
            mask &= find_pieces<Step>(input, mine, key.storage.period, period);
            search.report(mine - run, search.clip(mine - run, mask, starts));
        }
    }
}

} // namespace cprim::search
