// Equality with a key of up to 16 bytes: every start is compared with all of it, in registers.
// Nothing is left to verify, so the time does not depend on how many starts match.
#pragma once

#include "search/engine/tile.hpp"

namespace cprim::search {

template <unsigned Step>
CPRIM_DEVICE void search_short_key(const Search<Step> &search, const Range &starts) {
    const Vector key = search.key.storage.head[0];
    const auto length = static_cast<uint32_t>(search.key.length);
    uint64_t tile = search.tile_at(starts.begin);
    for (TileReader<lane_words + 4> reader(search.input, tile); search.goes_on(tile, starts.end);
         tile += tile_bytes()) {
        const auto words = search.input.canonical(reader.words());
        reader.advance();
        search.report_tile(tile, find_piece<Step>(words, key, length), starts);
    }
}

} // namespace cprim::search
