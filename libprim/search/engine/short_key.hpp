// Equality with a key of up to 16 starts' length: every start is compared with all of it, in
// registers. Nothing is left to verify, so the time does not depend on how many starts match.
#pragma once

#include "search/engine/tile.hpp"

namespace cprim::search {

template <unsigned Step>
constexpr uint32_t short_key_bytes = 16 * Step;

// The lane's starts at which the input has the first `length` bytes of `pieces`. `mine` lies on a
// vector.
template <unsigned Step>
CPRIM_DEVICE uint32_t find_pieces(const InputBytes &input, uint64_t mine, const Vector *pieces,
                                  uint32_t length) {
    Words<lane_words> wrong{};
    CPRIM_NO_UNROLL
    for (uint32_t done = 0; done < (Step == 1 ? 1 : length); done += vector_bytes) {
        compare_piece<Step>(input.read_aligned<lane_words + 4>(mine + done),
                            pieces[done / vector_bytes], length - done, wrong);
    }
    return right_starts<Step>(wrong);
}

template <unsigned Step>
CPRIM_DEVICE void search_short_key(const Search<Step> &search, const Range &starts) {
    const Key &key = search.key;
    for (uint64_t tile = search.tile_at(starts.begin); search.goes_on(tile, starts.end);
         tile += tile_bytes()) {
        const uint64_t mine = tile + lane_number() * lane_bytes;
        const uint32_t mask = find_pieces<Step>(search.input, mine, key.storage.head,
                                                static_cast<uint32_t>(key.length));
        if (wave_any(mask != 0)) {
            search.report(mine, search.clip(mine, mask, starts));
        }
    }
}

} // namespace cprim::search
