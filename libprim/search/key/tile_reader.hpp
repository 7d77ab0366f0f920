#pragma once

#include "search/common/tile.hpp"
#include "search/key/tuning.h"

namespace cprim::search {

// A lane's N words of one tile after another, from an offset that lies on a multiple of
// `Alignment`. An engine advances before it works on a tile, so that the next is on its way
// meanwhile.
//
// A trailing reader follows another over the same bytes. It need not prefetch, and it lets the
// cache drop what it has read, which doubles how far behind it can be and still hit.
template <unsigned N, unsigned Alignment = vector_bytes, bool IsTrailing = false>
class TileReader {
    static constexpr unsigned loaded = Alignment == vector_bytes ? N : N + 4;

public:
    CPRIM_DEVICE TileReader(const InputBytes &input, uint64_t offset)
        : input_(input), skew_(input.skew_at(offset, vector_bytes)),
          mine_(offset - skew_ + lane_number() * lane_bytes),
          tiles_left_(static_cast<int32_t>(
              smaller(larger(static_cast<int64_t>(input.packed_size() - offset), 0) / tile_bytes(),
                      1 << 30))),
          held_(input.fetch<loaded, vector_bytes>(mine_)) {}

    // Not yet canonical.
    CPRIM_DEVICE Words<N> words() const { return shifted<N, Alignment>(held_, skew_); }

    CPRIM_DEVICE void advance() {
        mine_ += tile_bytes();
        if (--tiles_left_ > CPRIM_PREFETCH_TILES) {
            held_ = input_.load_vectors<loaded, IsTrailing>(mine_);
            if constexpr (!IsTrailing) {
                input_.prefetch(mine_ + CPRIM_PREFETCH_TILES * tile_bytes(), true);
            }
        } else {
            held_ = input_.fetch<loaded, vector_bytes>(mine_);
        }
    }

private:
    const InputBytes &input_;
    const uint32_t skew_;
    uint64_t mine_;
    int32_t tiles_left_; // whole and packed, from the one that is held on
    Words<loaded> held_;
};

} // namespace cprim::search
