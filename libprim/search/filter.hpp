// The scan's filters. Each tests a window of 8 bytes of the key at the places of one aligned chunk
// of input, in registers. A place passes if its difference() is 0. A filter may pass a place
// wrongly, but never stops a right one.
#pragma once

#include "search/packed.hpp"

namespace cprim::search {

constexpr uint32_t window_bytes = 8;

// A chunk and the bytes after it, which the windows of its last places reach into.
struct Stretch {
    uint32_t word[(sizeof(Chunk) + window_bytes) / 4];

    // The four bytes from `byte` on.
    CPRIM_DEVICE uint32_t at(unsigned byte) const {
        return byte % 4 == 0 ? word[byte / 4]
                             : __funnelshift_r(word[byte / 4], word[byte / 4 + 1], byte % 4 * 8);
    }
};

// Multiplying by this keeps a word's first `bytes` bytes apart, and pushes the others out.
CPRIM_DEVICE uint32_t factor_for(uint32_t odd, uint32_t bytes) {
    return static_cast<uint32_t>(uint64_t{odd} << 8 * (4 - smaller(bytes, 4)));
}

constexpr uint32_t golden = 0x9e3779b1;

CPRIM_DEVICE uint32_t window_length(const PackedMatcher &matcher) {
    return static_cast<uint32_t>(smaller(matcher.length(), window_bytes));
}

// A MaskFilter's first look. It masks each word once, with the bits that matter in any scalar, and
// hashes the places on the multiplier.
template <unsigned Step>
class CoarseFilter {
public:
    static constexpr unsigned step = Step;

    CPRIM_DEVICE CoarseFilter(const PackedMatcher &matcher, uint64_t bits)
        : care_(matcher.always_cared_for()), low_(factor_for(1, window_length(matcher))),
          high_(factor_for(golden, larger(window_length(matcher), 4) - 4)),
          wanted_((low_half(bits) & care_) * low_ + (high_half(bits) & care_) * high_) {}

    CPRIM_DEVICE uint32_t difference(Stretch stretch, unsigned byte) const {
        CPRIM_UNROLL
        for (uint32_t &word : stretch.word) {
            word &= care_;
        }
        return stretch.at(byte) * low_ + stretch.at(byte + 4) * high_ - wanted_;
    }

private:
    uint32_t care_, low_, high_, wanted_;
};

// For places `Step` bytes apart. It passes no place wrongly.
template <unsigned Step>
class MaskFilter {
public:
    static constexpr unsigned step = Step;
    static constexpr unsigned exact_bytes = window_bytes;

    MaskFilter() = default;
    CPRIM_DEVICE MaskFilter(const PackedMatcher &matcher, uint64_t offset) {
        const PackedMatcher::Cell cell = matcher.cell(offset);
        bits_ = half_of(cell.bits, 0);
        care_ = half_of(cell.care, 0);
    }

    CPRIM_DEVICE uint32_t difference(const Stretch &stretch, unsigned byte) const {
        return ((stretch.at(byte) ^ low_half(bits_)) & low_half(care_)) |
               ((stretch.at(byte + 4) ^ high_half(bits_)) & high_half(care_));
    }

    // For the hot loop. Where places lie close, masking each would outlast the chunk's load.
    CPRIM_DEVICE auto first_look([[maybe_unused]] const PackedMatcher &matcher) const {
        if constexpr (Step < 4) {
            return CoarseFilter<Step>(matcher, bits_);
        } else {
            return *this;
        }
    }

private:
    uint64_t bits_, care_;
};

// For plain bytes: one multiply-add a place, and no mask. `Tiny` is for keys of up to 4 bytes, and
// passes no place wrongly.
template <bool Tiny>
class HashFilter {
public:
    static constexpr unsigned step = 1;
    static constexpr unsigned exact_bytes = Tiny ? 4 : 0;

    HashFilter() = default;
    CPRIM_DEVICE HashFilter(const PackedMatcher &matcher, uint64_t offset)
        : factor_(factor_for(golden, window_length(matcher) - (Tiny ? 0 : 4))) {
        const Chunk bits = matcher.key.read(offset);
        wanted_ = hash(bits.word[0], bits.word[1]);
    }

    CPRIM_DEVICE uint32_t difference(const Stretch &stretch, unsigned byte) const {
        return hash(stretch.at(byte), stretch.at(byte + 4)) - wanted_;
    }

    CPRIM_DEVICE HashFilter first_look(const PackedMatcher & /*matcher*/) const { return *this; }

private:
    CPRIM_DEVICE uint32_t hash(uint32_t low, uint32_t high) const {
        return Tiny ? low * factor_ : low + high * factor_;
    }

    uint32_t factor_, wanted_;
};

// For a key of one byte, such as a separator: it tests the four bytes of a word at once.
class ByteFilter {
public:
    static constexpr unsigned step = 1;
    static constexpr unsigned exact_bytes = 1;

    ByteFilter() = default;
    CPRIM_DEVICE ByteFilter(const PackedMatcher &matcher, uint64_t /*offset*/)
        : repeated_(load<uint8_t>(matcher.key.data()) * 0x01010101U) {}

    CPRIM_DEVICE uint32_t difference(const Stretch &stretch, unsigned byte) const {
        return (stretch.at(byte) ^ repeated_) & 0xff;
    }

    // The top bit of each byte that passes: any other carries into it, or has it.
    CPRIM_DEVICE uint32_t passing_bytes(uint32_t word) const {
        word ^= repeated_;
        return ~(((word & 0x7f7f7f7f) + 0x7f7f7f7f) | word) & 0x80808080;
    }

    CPRIM_DEVICE ByteFilter first_look(const PackedMatcher & /*matcher*/) const { return *this; }

private:
    uint32_t repeated_;
};

template <class Filter>
CPRIM_DEVICE bool any_place_passes(const Filter &filter, const Stretch &stretch) {
    bool passed = false;
    CPRIM_UNROLL
    for (unsigned byte = 0; byte < sizeof(Chunk); byte += Filter::step) {
        passed |= filter.difference(stretch, byte) == 0;
    }
    return passed;
}

// A bit for each place that passes. A minimum and a multiply-add share the work among the units
// better than a comparison and a choice, which the compiler would make of them if it knew that
// `one` is 1.
template <class Filter>
CPRIM_DEVICE uint32_t passing_places(const Filter &filter, const Stretch &stretch) {
    constexpr unsigned places = sizeof(Chunk) / Filter::step;
    const uint32_t one = blockDim.z;
    uint32_t failed = 0;
    CPRIM_UNROLL
    for (unsigned place = places; place-- > 0;) {
        failed = failed * 2 + smaller(filter.difference(stretch, place * Filter::step), one);
    }
    return failed ^ ((1U << places) - 1);
}

CPRIM_DEVICE bool any_place_passes(const ByteFilter &filter, const Stretch &stretch) {
    return (filter.passing_bytes(stretch.word[0]) | filter.passing_bytes(stretch.word[1]) |
            filter.passing_bytes(stretch.word[2]) | filter.passing_bytes(stretch.word[3])) != 0;
}

CPRIM_DEVICE uint32_t passing_places(const ByteFilter &filter, const Stretch &stretch) {
    uint32_t passed = 0;
    CPRIM_UNROLL
    for (unsigned i = 0; i < sizeof(Chunk) / 4; ++i) {
        // The product has the four bits side by side at its top.
        passed |= filter.passing_bytes(stretch.word[i]) * 0x00204081 >> 28 << 4 * i;
    }
    return passed;
}

} // namespace cprim::search
