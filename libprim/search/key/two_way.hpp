// Equality in linear time on any input at all: Crochemore and Perrin's Two-Way, with each lane on a
// share of the starts. It is slow, and runs only on input that was made to collide in the hash.
//
// The key is cut at a critical position, and the part to the right is compared first. A mismatch
// after k of its scalars rules out the next k starts as well. If it all matches, the next match is
// a period of the key away or more. Either way, the work done is paid for by starts passed over.
#pragma once

#include "search/key/search.hpp"

namespace cprim::search {

// In bytes. After the right part has matched, the key moves by `shift`, and its first `kept` bytes
// are then known to match.
struct Factorization {
    uint64_t cut, shift, kept;
};

// Where the key's greatest suffix starts, and its period.
CPRIM_DEVICE Factorization greatest_suffix(const Key &key, uint32_t unit, bool reversed) {
    uint64_t best = 0;
    uint64_t rival = unit;
    uint64_t agreed = 0;
    uint64_t period = unit;
    while (rival + agreed < key.length) {
        const uint64_t theirs = key.bytes.read_scalar(key.begin + rival + agreed);
        const uint64_t ours = key.bytes.read_scalar(key.begin + best + agreed);
        agreed += unit;
        if (theirs != ours && (theirs > ours) != reversed) {
            best = rival;
            rival += unit;
            period = unit;
            agreed = 0;
        } else if (theirs != ours || agreed == period) {
            rival += agreed;
            period = theirs != ours ? rival - best : period;
            agreed = 0;
        }
    }
    return {best, period, 0};
}

// The later of the greatest suffixes under the two orders starts at a critical position. By a whole
// wave.
CPRIM_DEVICE Factorization factorize(const Key &key, uint32_t unit) {
    const Factorization mine =
        lane_number() < 2 ? greatest_suffix(key, unit, lane_number() == 1) : Factorization{};
    const Factorization found =
        wave_shuffle(mine, wave_shuffle(mine.cut, 0) < wave_shuffle(mine.cut, 1) ? 1 : 0);
    const uint64_t cut = found.cut;
    return agreement(key.bytes, key.begin, key.bytes, key.begin + found.shift, cut) == cut
               ? Factorization{cut, found.shift, key.length - found.shift}
               : Factorization{cut, larger(cut, key.length - cut) + unit, 0};
}

template <unsigned Step>
CPRIM_DEVICE void search_two_way(const Search<Step> &search, const Range &starts) {
    const Key &key = search.key;
    const uint32_t unit = search.how.scalar_bytes;
    const Factorization factors = factorize(key, unit);
    const uint64_t share = larger((starts.size() / wave_size() + 8) / 8 * 8, key.length);
    uint64_t start = starts.begin + lane_number() * share;
    const uint64_t end = smaller(start + share, starts.end);
    const auto mismatch = [&](uint64_t from, uint64_t to) {
        while (from < to &&
               search.input.read_scalar(start + from) == key.bytes.read_scalar(key.begin + from)) {
            from += unit;
        }
        return from;
    };
    for (uint64_t known = 0; wave_any(start < end) && search.sink.wants_more();) {
        uint64_t match = 0;
        uint32_t mask = 0;
        while (start < end && mask == 0) {
            if (const uint64_t at = mismatch(larger(factors.cut, known), key.length);
                at < key.length) {
                start += at - factors.cut + unit;
                known = 0;
            } else {
                match = start;
                mask =
                    mismatch(known, factors.cut) < factors.cut ? 0 : search.clip(start, 1, starts);
                start += factors.shift;
                known = factors.kept;
            }
        }
        search.report(match, mask);
    }
}

} // namespace cprim::search
