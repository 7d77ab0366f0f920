// Equality where the input repeats itself, as with copies of one record.
//
// If two matches are a period apart with none between them, then as far as the input keeps that
// period, there is one match in each and no other. So it is enough to compare the input with
// itself, and no start needs a hash.
#pragma once

#include "search/key/verifier.hpp"

namespace cprim::search {

// The repeat's match is the last before the starts. Returns the first start that it has not
// settled.
template <unsigned Step>
CPRIM_DEVICE uint64_t search_repeat(const Search<Step> &search, const Range &starts,
                                    const Repeat &repeat) {
    const uint64_t match_end = repeat.match + search.key.length;
    const uint64_t kept = agreement(search.input, match_end, search.input,
                                    match_end - repeat.period, starts.end - 1 - repeat.match);
    const Range settled{
        starts.begin,
        larger(repeat.match + (kept | (search.how.scalar_bytes - 1)) + 1, starts.begin)};
    const auto period = static_cast<uint32_t>(repeat.period);
    const uint32_t each_period = multiples(period, 0U);
    const uint32_t tile_step = tile_bytes() % period;
    uint64_t tile = search.tile_at(settled.begin);
    // From the lane's first byte to its first match.
    auto gap = static_cast<uint32_t>(
        period - 1 - (tile + lane_number() * lane_bytes - repeat.match - 1) % period);
    for (; search.goes_on(tile, settled.end); tile += tile_bytes()) {
        search.report_tile(tile, gap < 32 ? each_period << gap : 0, settled);
        gap += (gap < tile_step ? period : 0) - tile_step;
    }
    return settled.end;
}

} // namespace cprim::search
