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
    static constexpr unsigned words = lane_words + (WithNext ? item_words : 0);

    struct Fetched {
        uint32_t word[words];

        // Scalar i. One of less than 4 bytes comes in the top of a word, with zeros below.
        template <class Word>
        CPRIM_DEVICE auto scalar(unsigned i) const {
            if constexpr (sizeof(Word) == 8) {
                return word[2 * i] | uint64_t{word[2 * i + 1]} << 32;
            } else {
                constexpr unsigned bits = 8 * sizeof(Word);
                return word[i * bits / 32] >> i * bits % 32 << (32 - bits);
            }
        }
    };

    CPRIM_DEVICE explicit PackedClassifier(const cprim_item_job &job) : job_(job) {}

    CPRIM_DEVICE Fetched fetch(uint64_t place) const {
        const auto *const address =
            static_cast<const unsigned char *>(job_.sweep.input.data) + offset_of(place);
        Fetched fetched;
        CPRIM_UNROLL
        for (unsigned i = 0; i < lane_words; i += 4) {
            put<Chunk>(fetched, i, address);
        }
        if constexpr (WithNext && ItemBytes == 16) {
            put<Chunk>(fetched, lane_words, address);
        } else if constexpr (WithNext && ItemBytes == 8) {
            put<uint64_t>(fetched, lane_words, address);
        } else if constexpr (WithNext) {
            using Item = std::conditional_t<ItemBytes == 1, uint8_t,
                                            std::conditional_t<ItemBytes == 2, uint16_t, uint32_t>>;
            fetched.word[lane_words] = load<Item>(address + CPRIM_LANE_BYTES);
        }
        return fetched;
    }

    CPRIM_DEVICE Fetched fetch_at_edge(uint64_t place) const {
        Words<words + words % 2> gathered{};
        CPRIM_NO_UNROLL
        for (unsigned done = 0; done < words; done += 2) {
            gathered.push_pair(read_at_edge(job_.sweep.input.data,
                                            job_.sweep.input.count * ItemBytes,
                                            offset_of(place) + 4 * done));
        }
        Fetched fetched;
        __builtin_memcpy(&fetched, &gathered, sizeof fetched);
        return fetched;
    }

protected:
    const cprim_item_job &job_;

private:
    CPRIM_DEVICE uint64_t offset_of(uint64_t place) const {
        return (place - job_.skew) * ItemBytes;
    }

    template <class T>
    static CPRIM_DEVICE void put(Fetched &fetched, unsigned word, const unsigned char *address) {
        const auto loaded = load<T>(address + 4 * word);
        __builtin_memcpy(&fetched.word[word], &loaded, sizeof loaded);
    }
};

// Field `field` of a key item, whatever the width of the scalar.
CPRIM_DEVICE uint64_t key_field(const cprim_item_job &job, uint64_t item, uint32_t field) {
    return load_scalar(item_address(job.sweep.key, item) + field * job.how.scalar_bytes,
                       job.how.scalar_bytes);
}

// The bytes of an item whose fields are field_bits(0), field_bits(1), ...
template <class FieldBits>
CPRIM_DEVICE Vector pack_fields(const cprim_comparison &how, FieldBits field_bits) {
    uint64_t low = 0;
    uint64_t high = 0;
    CPRIM_NO_UNROLL
    for (uint32_t field = 0; field < how.fields; ++field) {
        const uint32_t at = field * how.scalar_bytes * 8;
        const uint64_t bits = field_bits(field) << at % 64;
        low |= at < 64 ? bits : 0;
        high |= at < 64 ? 0 : bits;
    }
    Vector packed;
    packed.set_pair(0, low);
    packed.set_pair(2, high);
    return packed;
}

// The bit that equality ignores in a key's field, or 0: the sign of a zero, or the case of a
// letter.
CPRIM_DEVICE uint64_t free_bit(const cprim_item_job &job, uint64_t item, uint32_t field) {
    const cprim_number_format &format = job.how.format;
    const uint64_t bits = key_field(job, item, field);
    if (job.how.fold_case) {
        return fold_letter(bits) == fold_letter(bits ^ 0x20) ? 0x20 : 0;
    }
    return format.infinity != 0 && magnitude_of(bits, format) == 0 ? format.sign : 0;
}

CPRIM_DEVICE bool has_nan(const cprim_item_job &job, uint64_t item) {
    bool found = false;
    CPRIM_NO_UNROLL
    for (uint32_t field = 0; job.how.format.infinity != 0 && field < job.how.fields; ++field) {
        found |= is_nan(key_field(job, item, field), job.how.format);
    }
    return found;
}

template <class Wide>
CPRIM_DEVICE bool are_equal(Wide a, Wide b, const cprim_number_format &format) {
    const bool are_zeros = format.infinity != 0 && magnitude_of<Wide>(a | b, format) == 0;
    return are_zeros || (a == b && !is_nan(a, format));
}

// A word of items of 1 or 2 bytes is tested at once, and each item's verdict is its top bit.
template <unsigned ItemBytes>
constexpr uint32_t top_bits = ItemBytes == 1 ? 0x80808080 : 0x80008000;

// An item's top bit says whether it had any of the others set.
template <unsigned ItemBytes>
CPRIM_DEVICE uint32_t low_bits_carried(uint32_t word) {
    return (word & ~top_bits<ItemBytes>)+~top_bits<ItemBytes>;
}

// Shifts the verdicts into `bits` from below. One product lines them up.
template <unsigned ItemBytes>
CPRIM_DEVICE uint32_t push_top_bits(uint32_t bits, uint32_t verdicts) {
    const uint32_t tops = verdicts & top_bits<ItemBytes>;
    return ItemBytes == 1 ? __funnelshift_r(tops * 0x00204081, bits, 28)
                          : __funnelshift_r(tops * 0x00008001, bits, 30);
}

// The format of the scalars that Fetched::scalar gives.
template <class Word>
CPRIM_DEVICE cprim_number_format top_aligned(const cprim_number_format &format) {
    constexpr unsigned shift = sizeof(Word) < 4 ? 32 - 8 * sizeof(Word) : 0;
    return {format.sign << shift, format.infinity << shift};
}

// order_key of a top-aligned scalar that is known to be a float.
template <class Wide>
CPRIM_DEVICE Wide float_order_key(Wide bits) {
    return order_key(bits, {uint64_t{1} << (8 * sizeof(Wide) - 1), 1});
}

} // namespace cprim::search
