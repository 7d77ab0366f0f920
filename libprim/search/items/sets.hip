// Classifiers that look packed items up in shared memory, at a cost that does not grow with the
// set.
#include "search/items/members.hpp"
#include "search/items/packed.hpp"

namespace cprim::search {
namespace {

// From the top, a hash chooses a word of the Bloom filter, and then two bits of that.
constexpr uint32_t filter_word_bits = 13;
constexpr uint32_t word_shift = 32 - filter_word_bits;
constexpr uint32_t first_bit_shift = word_shift - 5;
constexpr uint32_t second_bit_shift = first_bit_shift - 5;

template <size_t Count>
CPRIM_DEVICE void fill(uint32_t (&words)[Count], uint32_t value) {
    for (uint32_t i = threadIdx.x; i < Count; i += blockDim.x) {
        words[i] = value;
    }
    __syncthreads();
}

// For wide items, a Bloom filter with two bits in one word. What passes is looked up in the set.
template <unsigned ItemBytes>
class SetClassifier : public PackedClassifier<ItemBytes> {
    using Base = PackedClassifier<ItemBytes>;

public:
    CPRIM_DEVICE explicit SetClassifier(const cprim_item_job &job) : Base(job) {
        CPRIM_SHARED(uint32_t[1U << filter_word_bits], filter);
        filter_ = filter;
        // It is no use if the set would saturate it, or outweighs the block's input.
        const bool pays =
            job.sweep.key.count < smaller(job.tested / gridDim.x + 1024, 8 * sizeof filter);
        fill(filter, pays ? 0 : ~0U);
        for (uint64_t i = threadIdx.x; pays && i < job.sweep.key.count; i += blockDim.x) {
            const uint32_t hash = hash_of(Base::member(i).word);
            atomicOr(&filter[hash >> word_shift],
                     1U << (hash >> first_bit_shift) % 32 | 1U << (hash >> second_bit_shift) % 32);
        }
        __syncthreads();
    }

    // Exact up to the lane's first bit, which is all that a run of one needs.
    CPRIM_DEVICE uint32_t passing(const LaneWords &fetched, uint64_t item) const {
        const LaneWords words = this->input_.canonical(fetched);
        uint32_t passed = 0;
        CPRIM_UNROLL
        for (unsigned i = 0; i < Base::items; ++i) {
            const uint32_t hash = hash_of(&words.word[i * Base::item_words]);
            const uint32_t word = filter_[hash >> word_shift];
            const uint32_t found = __funnelshift_r(word, word, hash >> first_bit_shift) &
                                   __funnelshift_r(word, word, hash >> second_bit_shift);
            passed = __funnelshift_r(passed, found, 1);
        }
        const cprim_item_job &job = this->job_;
        const auto *const data = static_cast<const unsigned char *>(job.sweep.input.data);
        for (passed >>= 32 - Base::items; passed != 0; passed &= passed - 1) {
            if (const uint64_t i = item + lowest_bit(passed);
                i < job.tested && set_contains(job, data + i * ItemBytes)) {
                break;
            }
        }
        return passed;
    }

private:
    // Its top 13 bits choose the word, and the next five and five the bits.
    static CPRIM_DEVICE uint32_t hash_of(const uint32_t *item) {
        uint32_t hash = 0;
        CPRIM_UNROLL
        for (unsigned i = 0; i < Base::item_words; ++i) {
            hash = (__funnelshift_r(hash, hash, 17) + item[i]) * 0x9e3779b1;
        }
        return hash;
    }

    const uint32_t *filter_;
};

// For bytes, a table with one word for each bank, so that no two lookups conflict. Each byte of it
// answers for the two that differ in the top bit.
template <>
class SetClassifier<1> : public PackedClassifier<1> {
public:
    CPRIM_DEVICE explicit SetClassifier(const cprim_item_job &job) : PackedClassifier(job) {
        CPRIM_SHARED(uint32_t[32], table);
        table_ = reinterpret_cast<const uint8_t *>(table);
        fill(table, 0);
        for (uint64_t i = threadIdx.x; i < job.sweep.key.count; i += blockDim.x) {
            const uint32_t byte = load<uint8_t>(item_address(job.sweep.key, i));
            const uint32_t bit = (byte < 128 ? 0x40U : 0x80U) << byte % 4 * 8;
            atomicOr(&table[byte % 128 / 4], bit);
            if (job.how.fold_case && fold_letters(byte) == fold_letters(byte ^ 0x20)) {
                atomicOr(&table[(byte ^ 0x20) / 4], bit);
            }
        }
        __syncthreads();
    }

    CPRIM_DEVICE uint32_t passing(LaneWords words, uint64_t /*item*/) const {
        CPRIM_UNROLL
        for (uint32_t &word : words.word) {
            uint32_t entries = 0;
            CPRIM_UNROLL
            for (unsigned i = 0; i < 4; ++i) {
                entries += table_[__byte_perm(word & 0x7f7f7f7f, 0, 0x4440 + i)] * (1U << 8 * i);
            }
            word = ((entries & word) | (entries * 2 & ~word)) & 0x80808080;
        }
        return nonzero_units<1>(words);
    }

private:
    const uint8_t *table_;
};

// For items of two bytes, a bit for each. Random lookups in that collide in the banks, so for a few
// members the threads try to find a perfect hash into a table with one word for each bank.
template <>
class SetClassifier<2> : public PackedClassifier<2> {
    static constexpr unsigned slot_shift = 27;
    struct Storage {
        uint32_t bitmap[65536 / 32], table[1U << (32 - slot_shift)];
        uint32_t members[16]; // one hash in a hundred spreads that many over the table
        uint32_t factor;      // 0 if there is no perfect hash
    };

public:
    // An odd factor gives each item a product of its own, so the table holds products.
    CPRIM_DEVICE explicit SetClassifier(const cprim_item_job &job) : PackedClassifier(job) {
        CPRIM_SHARED(Storage, storage);
        storage_ = &storage;
        const uint64_t count = job.sweep.key.count;
        if (threadIdx.x < 1U << (32 - slot_shift)) {
            storage.table[threadIdx.x] = ~threadIdx.x << slot_shift; // no product of this slot
        }
        if (threadIdx.x == 0) {
            storage.factor = 0;
        }
        fill(storage.bitmap, 0);
        for (uint64_t i = threadIdx.x; i < count; i += blockDim.x) {
            const uint32_t item = member(i).word[0] & 0xffff;
            atomicOr(&storage.bitmap[item / 32], 1U << item % 32);
            if (i < 16) {
                storage.members[i] = item;
            }
        }
        __syncthreads();
        const uint32_t factor = (threadIdx.x + 1) * 0x9e3779b1 | 1;
        uint32_t used = 0;
        for (uint32_t i = 0; i < smaller(count, 16); ++i) {
            used |= 1U << (storage.members[i] * factor >> slot_shift);
        }
        if (count_bits(used) == count) {
            atomicMax(&storage.factor, factor);
        }
        __syncthreads();
        if (storage.factor != 0 && threadIdx.x < count) {
            const uint32_t product = storage.members[threadIdx.x] * storage.factor;
            storage.table[product >> slot_shift] = product;
        }
        __syncthreads();
    }

    CPRIM_DEVICE uint32_t passing(const LaneWords &fetched, uint64_t /*item*/) const {
        const LaneWords words = input_.canonical(fetched);
        const auto item = [&](unsigned i) { return words.word[i / 2] >> i % 2 * 16 & 0xffff; };
        if (const uint32_t factor = storage_->factor; factor != 0) {
            return mask_of<items>([&](unsigned i) {
                return storage_->table[item(i) * factor >> slot_shift] == item(i) * factor;
            });
        }
        return mask_of<items>(
            [&](unsigned i) { return (storage_->bitmap[item(i) / 32] >> item(i) % 32 & 1) != 0; });
    }

private:
    const Storage *storage_;
};

} // namespace

extern "C" hipError_t cprim_sweep_set(const cprim_item_job *job, hipStream_t stream) {
    return launch_packed<SetClassifier>(job, stream);
}

} // namespace cprim::search
