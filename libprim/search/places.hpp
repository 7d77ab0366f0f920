// A tile of the scan in registers, and the places in it that pass the filter.
#pragma once

#include "search/filter.hpp"

#include <type_traits>

namespace cprim::search {

constexpr uint32_t chunk_bytes = sizeof(Chunk);

// Where this thread's chunk of that number lies, from the tile's first chunk.
CPRIM_DEVICE uint32_t chunk_offset(uint32_t chunk) {
    const uint32_t lane = threadIdx.x % wave_size();
    return ((threadIdx.x - lane) * CPRIM_SCAN_CHUNKS + lane + chunk * wave_size()) * chunk_bytes;
}

CPRIM_DEVICE Stretch read_stretch(const unsigned char *address) {
    const auto chunk = load<Chunk>(address);
    const auto next = load<uint64_t>(address + chunk_bytes);
    return {{chunk.word[0], chunk.word[1], chunk.word[2], chunk.word[3], low_half(next),
             high_half(next)}};
}

// A tile has one chunk more than its starts need, so that they fit at any alignment.
CPRIM_DEVICE uint32_t read_bytes() {
    return blockDim.x * CPRIM_SCAN_CHUNKS * chunk_bytes;
}
CPRIM_DEVICE uint32_t tile_starts() {
    return read_bytes() - chunk_bytes;
}

// From this thread's first chunk on, by a whole wave. Without the barrier the compiler may put a
// load off until its use, which costs a tenth of the speed.
CPRIM_DEVICE void read_stretches(const unsigned char *first,
                                 Stretch (&stretches)[CPRIM_SCAN_CHUNKS]) {
    CPRIM_UNROLL
    for (uint32_t i = 0; i < CPRIM_SCAN_CHUNKS; ++i) {
        stretches[i] = read_stretch(first + i * wave_size() * chunk_bytes);
    }
    wave_sync();
}

// Which places pass. These chunks may lie across the input's ends.
template <class Filter>
class PassingPlaces {
public:
    // The tile's first start has its window at offset `at`.
    CPRIM_DEVICE PassingPlaces(const Filter &filter, const Bytes &input, uint64_t at)
        : skew_(input.skew_at(at)), first_start_(chunk_offset(0) - skew_) {
        const uint64_t first_chunk = at - skew_;
        if (at >= skew_ && first_chunk + (read_bytes() + window_bytes) <= input.size()) {
            Stretch stretches[CPRIM_SCAN_CHUNKS];
            read_stretches(input.data() + first_chunk + chunk_offset(0), stretches);
            CPRIM_UNROLL
            for (uint32_t i = 0; i < CPRIM_SCAN_CHUNKS; ++i) {
                passed_ |= Places{passing_places(filter, stretches[i])} << i * places;
            }
            return;
        }
        CPRIM_NO_UNROLL
        for (uint32_t i = 0; i < CPRIM_SCAN_CHUNKS; ++i) {
            const uint64_t offset = first_chunk + chunk_offset(i);
            if (offset + skew_ < input.size() + skew_) {
                passed_ |= Places{passing_places(filter, read_near_edge(input, offset))}
                           << i * places;
            }
        }
    }

    CPRIM_DEVICE bool any() const { return passed_ != 0; }

    CPRIM_DEVICE bool next(uint32_t &start) {
        if (passed_ == 0) {
            return false;
        }
        const uint32_t bit = lowest_bit(passed_);
        passed_ &= passed_ - 1;
        start =
            first_start_ + bit / places * wave_size() * chunk_bytes + bit % places * Filter::step;
        return true;
    }

    // Whether thin() can be used, and pays.
    CPRIM_DEVICE bool is_crowded(const Bytes &key) const {
        return key.size() >= (CPRIM_THINNING_SAMPLES + 2) * chunk_bytes &&
               count_bits(wave_ballot(any())) >= CPRIM_MANY_CANDIDATES;
    }

    // For dense candidates, as among few distinct values. A match also fixes whether the filter
    // passes one chunk away, two chunks away and so on, and the neighbouring lanes know whether it
    // did.
    CPRIM_DEVICE void thin(const Filter &filter, const Bytes &key, uint64_t window) {
        const auto before =
            static_cast<uint32_t>(smaller(window / chunk_bytes, CPRIM_THINNING_SAMPLES));
        const uint32_t lane = threadIdx.x % wave_size();
        const uint64_t offset =
            window - before * chunk_bytes + smaller(lane, CPRIM_THINNING_SAMPLES) * chunk_bytes;
        const bool is_known = key.is_interior(offset);
        const Chunk sample = Bytes::read_interior(key.data() + (is_known ? offset : chunk_bytes));
        const LaneMask known = wave_ballot(is_known);
        const LaneMask expected =
            wave_ballot(filter.difference({{sample.word[0], sample.word[1]}}, 0) == 0);
        constexpr Places all = ~Places{0} >> (8 * sizeof(Places) - places * CPRIM_SCAN_CHUNKS);
        Places refuted = 0;
        CPRIM_NO_UNROLL
        for (uint32_t i = 0; i <= CPRIM_THINNING_SAMPLES; ++i) {
            // Past the wave's end lies its next chunk, and before its start the previous one.
            const uint32_t other = lane + i - before;
            const Places wrong =
                wave_shuffle(passed_, other) ^ ((expected >> i & 1) != 0 ? all : 0);
            if ((known >> i & 1) != 0) {
                refuted |= other < wave_size() ? wrong
                           : i > before        ? wrong >> places
                                               : wrong << places;
            }
        }
        passed_ &= ~refuted;
    }

    // Where each place is an item and each that passes is a match: records them a chunk at a time.
    CPRIM_DEVICE void record_all(Stage &stage, const Tile &tile) const {
        CPRIM_UNROLL
        for (uint32_t i = 0; i < CPRIM_SCAN_CHUNKS; ++i) {
            uint32_t bits = static_cast<uint32_t>(passed_ >> i * places) & ((1U << places) - 1);
            uint32_t start = chunk_offset(i) - skew_;
            if (i == 0 && threadIdx.x == 0) {
                bits >>= skew_ / Filter::step;
                start = 0;
            }
            if (start + chunk_bytes > tile.count) {
                bits &=
                    (1U << (larger(tile.count, start) - start + Filter::step - 1) / Filter::step) -
                    1;
            }
            if (bits != 0) {
                stage.record((tile.origin + start) / Filter::step, bits);
            }
        }
    }

private:
    static constexpr unsigned places = chunk_bytes / Filter::step;
    using Places = std::conditional_t<(places * CPRIM_SCAN_CHUNKS > 32), uint64_t, uint32_t>;

    static CPRIM_DEVICE Stretch read_near_edge(const Bytes &input, uint64_t at) {
        if (at < input.size() && input.size() - at >= sizeof(Stretch)) {
            return read_stretch(input.data() + at);
        }
        Stretch stretch{};
        CPRIM_NO_UNROLL
        for (uint32_t i = 0; i < sizeof(Stretch); i += 8) {
            stretch = {{stretch.word[2], stretch.word[3], stretch.word[4], stretch.word[5],
                        input.read_word_at_edge(at + i), input.read_word_at_edge(at + i + 4)}};
        }
        return stretch;
    }

    Places passed_ = 0;
    uint32_t skew_;
    uint32_t first_start_; // of this thread's first place; it may have wrapped below 0
};

} // namespace cprim::search
