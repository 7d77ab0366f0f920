// What the engines for equality share. A wave goes through its starts a tile at a time. Each lane
// has 32 neighbouring bytes of a tile in registers, and a mask with a bit for each as a start.
#pragma once

#include "search/pattern/key.hpp"

namespace cprim::search {

// The bits b for which distance + b is a multiple of `step`.
template <class Unsigned>
CPRIM_DEVICE uint32_t multiples(Unsigned step, Unsigned distance) {
    const Unsigned first = step - 1 - (distance + step - 1) % step;
    uint32_t mask = first < 32 ? 1U << first : 0;
    for (auto gap = static_cast<uint32_t>(smaller(step, 32)); gap < 32; gap *= 2) {
        mask |= mask << gap;
    }
    return mask;
}

// Multiplying by this keeps a word's first `bytes` bytes apart, and pushes the others out. It does
// a mask's work on the multiplier, which would otherwise be idle.
CPRIM_DEVICE uint32_t keeping(uint64_t bytes) {
    return static_cast<uint32_t>(uint64_t{1} << 8 * (4 - smaller(bytes, 4)));
}

// A bit at every `Step` bytes that are all 0.
template <unsigned Step>
CPRIM_DEVICE uint32_t right_starts(const LaneWords &wrong) {
    return ~nonzero_units<Step>(wrong) & ~0U / low_bits(Step);
}

// One operation serves all the starts in a word. It recurses, because clang does not unroll a loop
// that may end early.
template <unsigned Step, unsigned Byte, unsigned N>
CPRIM_DEVICE void compare_piece(const Words<lane_words + N> &words, const Words<N> &piece,
                                uint32_t length, LaneWords &wrong) {
    const uint32_t word = piece.word[Byte / 4];
    const uint32_t repeated =
        Step == 4 ? word : __byte_perm(word, 0, Byte % 4 * 0x1111 + (Step - 1) * 0x1010);
    wrong = LaneWords::of(
        [&](unsigned i) { return wrong.word[i] | (words.at(4 * i + Byte) ^ repeated); });
    if constexpr (Byte + Step < 4 * N) {
        if (Byte + Step < length) {
            compare_piece<Step, Byte + Step>(words, piece, length, wrong);
        }
    }
}

// The lane's starts that have the first `length` bytes of a piece of the key.
template <unsigned Step, unsigned N>
CPRIM_DEVICE uint32_t find_piece(const Words<lane_words + N> &words, const Words<N> &piece,
                                 uint32_t length) {
    LaneWords wrong{};
    compare_piece<Step, 0>(words, piece, length, wrong);
    return right_starts<Step>(wrong);
}

// The bits b for which an item starts at origin + b, as far as that is not below 0.
CPRIM_DEVICE uint32_t item_starts(const cprim_search_job &job, uint64_t origin) {
    const uint32_t size = job.how.item_bytes;
    const uint64_t raised = origin + 32 * size - 1;
    const auto first = static_cast<uint32_t>(divide(raised, size) * size + size - 1 - raised);
    return first < 32 ? job.item_starts << first : 0;
}

// A lane's N words of one tile after another, from an offset that lies on a multiple of
// `Alignment`. An engine advances before it works on a tile, so that the next is on its way
// meanwhile.
template <unsigned N, unsigned Alignment = vector_bytes>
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
            held_ = input_.load_vectors<loaded>(mine_);
            input_.prefetch(mine_ + CPRIM_PREFETCH_TILES * tile_bytes(), true);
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
                mask = (mask | mask >> group * (Step - 1)) &
                       static_cast<uint32_t>(~0U / ((1ULL << 2 * group * Step) - 1) *
                                             ((1ULL << 2 * group) - 1));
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
