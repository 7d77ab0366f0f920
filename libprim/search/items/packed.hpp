// What the classifiers of packed items share: a lane's bytes, in registers.
#pragma once

#include "search/items/sweep.hpp"
#include "search/pattern/key.hpp"

#include <type_traits>

namespace cprim::search {

// `WithNext` adds the item that follows the lane's own.
template <unsigned ItemBytes, bool WithNext = false>
class PackedClassifier {
public:
    static constexpr unsigned items = CPRIM_LANE_BYTES / ItemBytes;
    static constexpr unsigned item_words = (ItemBytes + 3) / 4;
    static constexpr unsigned fetched_words = lane_words + (!WithNext         ? 0
                                                            : ItemBytes == 16 ? 4
                                                                              : 2);
    using Fetched = Words<fetched_words>;

    CPRIM_DEVICE explicit PackedClassifier(const cprim_item_job &job)
        : job_(job), input_(job.sweep.input, job.how, 0), keys_(job.sweep.key, job.how, 0) {}

    CPRIM_DEVICE Fetched fetch(uint64_t place) const {
        return input_.load_vectors<fetched_words>((place - job_.skew) * ItemBytes);
    }

    CPRIM_DEVICE Fetched fetch_at_edge(uint64_t place) const {
        Fetched gathered{};
        CPRIM_NO_UNROLL
        for (unsigned done = 0; done < fetched_words; done += 2) {
            gathered.push_pair(read_at_edge(job_.sweep.input.data, input_.size(),
                                            (place - job_.skew) * ItemBytes + 4 * done));
        }
        return gathered;
    }

protected:
    // The canonical bytes of a key item, and zeros after them.
    CPRIM_DEVICE Vector member(uint64_t number) const {
        uint64_t low = 0;
        uint64_t high = 0;
        CPRIM_NO_UNROLL
        for (uint32_t at = 0; at < ItemBytes; at += job_.how.scalar_bytes) {
            const uint64_t bits = keys_.read_scalar(number * ItemBytes + at) << at % 8 * 8;
            low |= at < 8 ? bits : 0;
            high |= at < 8 ? 0 : bits;
        }
        Vector packed;
        packed.set_pair(0, low);
        packed.set_pair(2, high);
        return packed;
    }

    const cprim_item_job &job_;
    const InputBytes input_;
    const KeyBytes keys_;
};

// Shifts the top bits of a word's items of 1 or 2 bytes into `bits` from below. One product lines
// them up.
template <unsigned ItemBytes>
CPRIM_DEVICE uint32_t push_top_bits(uint32_t bits, uint32_t word) {
    return ItemBytes == 1 ? __funnelshift_r((word & 0x80808080) * 0x00204081, bits, 28)
                          : __funnelshift_r((word & 0x80008000) * 0x00008001, bits, 30);
}

// A bit for each of the lane's items whose bytes are not all 0 in word(0), word(1), ...
template <unsigned ItemBytes, class WordAt>
CPRIM_DEVICE uint32_t nonzero_items(WordAt word) {
    uint32_t mask = 0;
    uint32_t any = 0;
    CPRIM_UNROLL
    for (unsigned i = lane_words; i-- > 0;) {
        any |= word(i);
        if constexpr (ItemBytes < 4) {
            constexpr uint32_t lows = ItemBytes == 1 ? 0x7f7f7f7f : 0x7fff7fff;
            mask = push_top_bits<ItemBytes>(mask, ((word(i) & lows) + lows) | word(i));
        } else if (i % (ItemBytes / 4) == 0) {
            mask |= any != 0 ? 1U << 4 * i / ItemBytes : 0;
            any = 0;
        }
    }
    return mask;
}

// Scalar i. One of less than 4 bytes comes in the top of a word, with zeros below.
template <class Word, unsigned N>
CPRIM_DEVICE auto top_aligned(const Words<N> &words, unsigned i) {
    if constexpr (sizeof(Word) == 8) {
        return words.pair(2 * i);
    } else {
        constexpr unsigned bits = 8 * sizeof(Word);
        return words.word[i * bits / 32] >> i * bits % 32 << (32 - bits);
    }
}

// order_key of a top-aligned scalar that is known to be a float.
template <class Wide>
CPRIM_DEVICE Wide float_order_key(Wide bits) {
    return order_key(bits, {uint64_t{1} << (8 * sizeof(Wide) - 1), 1});
}

} // namespace cprim::search
