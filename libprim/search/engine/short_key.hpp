// Equality with a key of up to 16 starts' length: every start is compared with all of it, in
// registers. Nothing is left to verify, so the time does not depend on how many starts match.
#pragma once

#include "search/engine/tile.hpp"

namespace cprim::search {

template <unsigned Step>
constexpr uint32_t short_key_bytes = 16 * Step;

// The lane's starts that have the piece's first `length` bytes, which reach into word N - 1.
template <unsigned Step, unsigned N>
CPRIM_DEVICE uint32_t find_words(const Words<lane_words + 4> &words, const Vector &piece,
                                 uint32_t length) {
    const uint32_t factor = keeping(length - 4 * (N - 1));
    const uint32_t last = piece.word[N - 1] * factor;
    return starts_where<Step>([&](unsigned byte) {
        uint32_t wrong = words.at(byte + 4 * (N - 1)) * factor - last;
        CPRIM_UNROLL
        for (unsigned i = 1; i < N; ++i) {
            wrong |= words.at(byte + 4 * (i - 1)) ^ piece.word[i - 1];
        }
        return wrong;
    });
}

// Those of the lane's starts at which the input has the first `length` bytes of `pieces`. `mine`
// lies on a vector. By a whole wave.
template <unsigned Step>
CPRIM_DEVICE uint32_t keep_equal(const InputBytes &input, uint64_t mine, uint32_t mask,
                                 const Vector *pieces, uint32_t length) {
    for (uint32_t done = 0; done < length && wave_any(mask != 0); done += vector_bytes) {
        const auto words = input.read_aligned<lane_words + 4>(mine + done);
        const Vector piece = pieces[done / vector_bytes];
        const uint32_t left = length - done;
        mask &= left <= 4    ? find_words<Step, 1>(words, piece, left)
                : left <= 8  ? find_words<Step, 2>(words, piece, left)
                : left <= 12 ? find_words<Step, 3>(words, piece, left)
                             : find_words<Step, 4>(words, piece, left);
    }
    return mask;
}

template <unsigned Step>
CPRIM_DEVICE void search_short_key(const Search<Step> &search, const Range &starts) {
    const Key &key = search.key;
    for (uint64_t tile = search.tile_at(starts.begin); search.goes_on(tile, starts.end);
         tile += tile_bytes()) {
        const uint64_t mine = tile + lane_number() * lane_bytes;
        search.prefetch(mine, starts.end);
        const uint32_t mask = keep_equal<Step>(search.input, mine, ~0U, key.storage.head,
                                               static_cast<uint32_t>(key.length));
        if (wave_any(mask != 0)) {
            search.report(mine, search.clip(mine, mask, starts));
        }
    }
}

} // namespace cprim::search
