// Equality of packed items is equality of bytes, whatever their type, once the bits that do not
// matter are masked: the sign of a zero, or the case of a letter. A key with a NaN is dealt with
// apart, in begin.hpp.
#pragma once

#include "search/comparison.h"

#include <cprim/detail/search/stage.hpp>

namespace cprim::search {

CPRIM_DEVICE uint32_t low_half(uint64_t bits) {
    return static_cast<uint32_t>(bits);
}
CPRIM_DEVICE uint32_t high_half(uint64_t bits) {
    return static_cast<uint32_t>(bits >> 32);
}
CPRIM_DEVICE uint64_t half_of(const Chunk &chunk, unsigned half) {
    return chunk.word[2 * half] | uint64_t{chunk.word[2 * half + 1]} << 32;
}
CPRIM_DEVICE Chunk chunk_of(uint64_t low, uint64_t high) {
    return {{low_half(low), high_half(low), low_half(high), high_half(high)}};
}

// Bytes that can be read 16 at a time, at any alignment, without touching their neighbours.
class Bytes {
public:
    // The three aligned words around 16 bytes reach at most this far past them, on each side.
    static constexpr uint64_t margin = 8;

    CPRIM_DEVICE Bytes(const void *data, uint64_t size)
        : data_(static_cast<const unsigned char *>(data)), size_(size) {}

    CPRIM_DEVICE const unsigned char *data() const { return data_; }
    CPRIM_DEVICE uint64_t size() const { return size_; }

    // How far into an aligned chunk that offset lies.
    CPRIM_DEVICE uint32_t skew_at(uint64_t offset) const {
        return static_cast<uint32_t>((reinterpret_cast<uintptr_t>(data_) + offset) % sizeof(Chunk));
    }

    CPRIM_DEVICE bool is_interior(uint64_t offset) const {
        constexpr uint64_t outer = 2 * margin + sizeof(Chunk) - 1;
        return offset - margin < larger(size_, outer) - outer;
    }

    static CPRIM_DEVICE Chunk read_interior(const unsigned char *address) {
        const auto skew = static_cast<unsigned>(reinterpret_cast<uintptr_t>(address) & 7);
        uint32_t words[6];
        CPRIM_UNROLL
        for (unsigned i = 0; i < 3; ++i) {
            const auto pair = load<uint64_t>(address - skew + 8 * i);
            words[2 * i] = low_half(pair);
            words[2 * i + 1] = high_half(pair);
        }
        Chunk chunk;
        CPRIM_UNROLL
        for (unsigned i = 0; i < 4; ++i) {
            chunk.word[i] = __funnelshift_r(skew >= 4 ? words[i + 1] : words[i],
                                            skew >= 4 ? words[i + 2] : words[i + 1], skew * 8);
        }
        return chunk;
    }

    // Bytes outside read as zero. `offset` may have wrapped below 0.
    CPRIM_DEVICE uint32_t read_word_at_edge(uint64_t offset) const {
        uint32_t word = 0;
        CPRIM_UNROLL
        for (unsigned i = 0; i < 4; ++i) {
            word |= offset + i < size_ ? uint32_t{load<uint8_t>(data_ + (offset + i))} << 8 * i : 0;
        }
        return word;
    }

    CPRIM_DEVICE Chunk read(uint64_t offset) const {
        return is_interior(offset) ? read_interior(data_ + offset) : read_at_edge(offset);
    }

private:
    CPRIM_DEVICE Chunk read_at_edge(uint64_t offset) const {
        Chunk chunk{};
        CPRIM_NO_UNROLL
        for (unsigned i = 0; i < 4; ++i) {
            chunk = {
                {chunk.word[1], chunk.word[2], chunk.word[3], read_word_at_edge(offset + 4 * i)}};
        }
        return chunk;
    }

    const unsigned char *data_;
    uint64_t size_;
};

// Compares the key with the input at byte offsets. ItemMatcher has the same shape, in items.
class PackedMatcher {
public:
    static constexpr unsigned cell_units = CPRIM_CELL_BYTES;
    static constexpr unsigned interior_begin = cell_units;

    struct Cell {
        Chunk bits, care;
    };
    struct Pair {
        Chunk input, key;
    };

    CPRIM_DEVICE PackedMatcher(const Items &input_items, const Items &key_items,
                               const cprim_comparison &how)
        : input(bytes_of(input_items, how)), key(bytes_of(key_items, how)), how_(how) {}

    // Compares the key with itself, `shift` items on, at a start of units_of(shift).
    CPRIM_DEVICE PackedMatcher against_itself(uint64_t shift) const {
        PackedMatcher result = *this;
        result.input = key;
        result.key = Bytes(key.data(), key.size() - units_of(shift));
        return result;
    }

    CPRIM_DEVICE uint64_t length() const { return key.size(); }
    CPRIM_DEVICE uint64_t last_cell() const { return larger(length(), cell_units) - cell_units; }
    CPRIM_DEVICE uint64_t units_of(uint64_t items) const { return items * how_.item_bytes; }
    CPRIM_DEVICE uint64_t items_of(uint64_t bytes) const {
        return item_is_power_of_two() ? bytes >> lowest_bit(how_.item_bytes)
                                      : bytes / how_.item_bytes;
    }
    CPRIM_DEVICE bool starts_item(uint64_t offset) const {
        return units_of(items_of(offset)) == offset;
    }

    // The bits that must agree with `bits`, which are whole scalars.
    CPRIM_DEVICE uint64_t care_mask(uint64_t bits) const {
        if (how_.format.infinity != 0) {
            const uint64_t signs = how_.scalar_bytes == 2   ? 0x8000800080008000
                                   : how_.scalar_bytes == 4 ? 0x8000000080000000
                                                            : 0x8000000000000000;
            // A magnitude other than 0 carries into the sign's place.
            return ~signs | ((bits & ~signs) + ~signs);
        }
        if (how_.fold_case) {
            constexpr uint64_t each = 0x0101010101010101;
            const uint64_t lower = (bits | 0x20 * each) & 0x7f * each;
            const uint64_t letters = (lower + (0x80 - 'a') * each) &
                                     ~(lower + (0x7f - 'z') * each) & ~bits & 0x80 * each;
            return ~(letters >> 2);
        }
        return ~uint64_t{0};
    }

    // The bits of a word that matter whatever its scalars are.
    CPRIM_DEVICE uint32_t always_cared_for() const {
        return how_.fold_case              ? 0xdfdfdfdf
               : how_.format.infinity != 0 ? low_half(care_mask(0))
                                           : ~0U;
    }

    // Enough to hold a few items, so that a run of them is rare even among few distinct values.
    CPRIM_DEVICE uint32_t head_cells() const { return smaller(how_.item_bytes, CPRIM_HEAD_CELLS); }

    CPRIM_DEVICE Cell cell(uint64_t offset) const {
        const Chunk bits = key.read(offset);
        const auto left = static_cast<uint32_t>(smaller(length() - offset, cell_units));
        return {bits, chunk_of(care_mask(half_of(bits, 0)) & low_bytes(left),
                               care_mask(half_of(bits, 1)) & low_bytes(larger(left, 8) - 8))};
    }

    // Where a tile's checks count from. Nearly every tile is far from the input's ends.
    struct Site {
        const unsigned char *origin;
        bool is_interior;
    };
    CPRIM_DEVICE Site site(const Tile &tile) const {
        return {input.data() + tile.origin,
                tile.origin >= Bytes::margin &&
                    input.is_interior(tile.origin + tile.count + length())};
    }

    // `none` if the cell holds at that offset. Otherwise where, roughly, it fails: in which half.
    CPRIM_DEVICE uint32_t check(const Cell &cell, const Site &site, uint64_t offset) const {
        const Chunk bits = wrong_bits(
            cell, site.is_interior
                      ? Bytes::read_interior(site.origin + offset)
                      : input.read(static_cast<uint64_t>(site.origin - input.data()) + offset));
        const uint32_t early = bits.word[0] | bits.word[1];
        return (early | bits.word[2] | bits.word[3]) == 0 ? none : early != 0 ? 0 : 8;
    }

    // The same, to the byte.
    CPRIM_DEVICE uint32_t check_exactly(const Cell &cell, uint64_t at) const {
        const Chunk bits = wrong_bits(cell, input.read(at));
        const bool early = half_of(bits, 0) != 0;
        const uint64_t half = early ? half_of(bits, 0) : half_of(bits, 1);
        return half == 0 ? none : (early ? 0 : 8) + lowest_bit(half) / 8;
    }

    // The key's interior can be compared with no care for the edges, and in two steps, so that
    // several cells have their loads in flight.
    CPRIM_DEVICE bool is_interior(uint64_t offset) const { return key.is_interior(offset); }
    CPRIM_DEVICE uint64_t interior_end() const { return length() - Bytes::margin; }

    CPRIM_DEVICE Pair fetch(uint64_t start, uint64_t base, uint32_t offset) const {
        return {Bytes::read_interior(input.data() + (start + base) + offset),
                Bytes::read_interior(key.data() + base + offset)};
    }

    CPRIM_DEVICE bool fails(const Pair &pair) const {
        const uint64_t low = half_of(pair.input, 0) ^ half_of(pair.key, 0);
        const uint64_t high = half_of(pair.input, 1) ^ half_of(pair.key, 1);
        return (low | high) != 0 && ((low & care_mask(half_of(pair.key, 0))) |
                                     (high & care_mask(half_of(pair.key, 1)))) != 0;
    }

    Bytes input, key;

private:
    static CPRIM_DEVICE Bytes bytes_of(const Items &items, const cprim_comparison &how) {
        return {static_cast<const unsigned char *>(items.view->data) + items.first * how.item_bytes,
                items.count * how.item_bytes};
    }

    static CPRIM_DEVICE uint64_t low_bytes(uint32_t count) {
        return count < 8 ? (uint64_t{1} << 8 * count) - 1 : ~uint64_t{0};
    }

    static CPRIM_DEVICE Chunk wrong_bits(const Cell &cell, Chunk bits) {
        CPRIM_UNROLL
        for (unsigned i = 0; i < 4; ++i) {
            bits.word[i] = (bits.word[i] ^ cell.bits.word[i]) & cell.care.word[i];
        }
        return bits;
    }

    CPRIM_DEVICE bool item_is_power_of_two() const {
        return (how_.item_bytes & (how_.item_bytes - 1)) == 0;
    }

    const cprim_comparison &how_;
};

} // namespace cprim::search
