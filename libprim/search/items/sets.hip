// Classifiers that look packed items up in shared memory, at a cost that does not grow with the
// set.
#include "search/items/packed.hpp"
#include "search/items/range.hpp"
#include "search/pattern/set.hpp"

namespace cprim::search {
namespace {

// The table has 128 bytes, one word for each bank, so no two lookups conflict. An entry answers
// for the two bytes that differ in the top bit.
template <bool FindsRuns>
class ByteTableClassifier : public PackedClassifier<1> {
public:
    static constexpr bool finds_runs = FindsRuns;
    struct Storage {
        RangeStorage range;
        uint32_t members[256 / 32]; // by rank
        uint8_t table[128];
    };

    CPRIM_DEVICE ByteTableClassifier(const cprim_item_job &job, Storage &storage)
        : PackedClassifier(job), table_(storage.table) {
        const bool is_equal = job.how.accepted == CPRIM_EQUAL;
        RankRange<uint8_t> range{};
        if (is_equal) {
            note_members(job, storage);
        } else {
            range = accepted_range<uint8_t>(job, storage.range);
        }
        const auto accepts = [&](uint32_t byte) {
            const uint8_t rank = rank_of(static_cast<uint8_t>(byte), job.how);
            return is_equal ? (storage.members[rank / 32] >> rank % 32 & 1) != 0
                            : range.contains(rank);
        };
        for (uint32_t byte = threadIdx.x; byte < 128; byte += blockDim.x) {
            storage.table[byte] = (accepts(byte + 128) ? 0x80 : 0) | (accepts(byte) ? 0x40 : 0);
        }
        __syncthreads();
    }

    CPRIM_DEVICE uint32_t passing(const Fetched &fetched, Places /*any*/) const {
        uint32_t passed = 0;
        CPRIM_UNROLL
        for (unsigned i = 1; i <= lane_words; ++i) {
            const uint32_t word = fetched.word[lane_words - i];
            const uint32_t indices = word & 0x7f7f7f7f;
            uint32_t entries = 0;
            CPRIM_UNROLL
            for (unsigned byte = 0; byte < 4; ++byte) {
                entries += table_[__byte_perm(indices, 0, 0x4440 + byte)] * (1U << 8 * byte);
            }
            const uint32_t flags = (entries & word) | (entries * 2 & ~word);
            passed = push_top_bits<1>(passed, flags);
        }
        return passed;
    }

private:
    static CPRIM_DEVICE void note_members(const cprim_item_job &job, Storage &storage) {
        if (threadIdx.x < 256 / 32) {
            storage.members[threadIdx.x] = 0;
        }
        __syncthreads();
        for (uint64_t i = threadIdx.x; i < job.sweep.key.count; i += blockDim.x) {
            const uint8_t rank = rank_of(load<uint8_t>(item_address(job.sweep.key, i)), job.how);
            atomicOr(&storage.members[rank / 32], 1U << rank % 32);
        }
        __syncthreads();
    }

    const uint8_t *table_;
};

template <size_t Count>
CPRIM_DEVICE void fill(uint32_t (&words)[Count], uint32_t value) {
    for (uint32_t i = threadIdx.x; i < Count; i += blockDim.x) {
        words[i] = value;
    }
    __syncthreads();
}

// A bit for each item of two bytes. Random lookups in that collide in the banks, so for a few
// members the threads try to find a perfect hash into a table with one word for each bank.
class PairTableClassifier : public PackedClassifier<2> {
    static constexpr unsigned slot_shift = 27;
    static constexpr unsigned few_members = 16; // one hash in a hundred spreads them over 32 slots

public:
    static constexpr bool finds_runs = false;
    struct Storage {
        uint32_t bitmap[65536 / 32];
        uint32_t table[1U << (32 - slot_shift)];
        uint32_t members[few_members], member_count;
        uint32_t factor; // 0 if there is no perfect hash
    };

    CPRIM_DEVICE PairTableClassifier(const cprim_item_job &job, Storage &storage)
        : PackedClassifier(job), storage_(storage) {
        if (threadIdx.x == 0) {
            storage.member_count = storage.factor = 0;
        }
        fill(storage.bitmap, 0);
        for (uint64_t number = threadIdx.x; number < job.sweep.key.count; number += blockDim.x) {
            const uint32_t item = member(number).word[0];
            if ((atomicOr(&storage.bitmap[item / 32], 1U << item % 32) >> item % 32 & 1) == 0) {
                if (const uint32_t i = atomicAdd(&storage.member_count, 1U); i < few_members) {
                    storage.members[i] = item;
                }
            }
        }
        __syncthreads();
        if (storage.member_count <= few_members) {
            find_perfect_hash(storage);
        }
        factor_ = storage.factor;
    }

    CPRIM_DEVICE uint32_t passing(const Fetched &fetched, Places /*any*/) const {
        const Fetched words = input_.canonical(fetched);
        return factor_ != 0 ? look_up<true>(words) : look_up<false>(words);
    }

private:
    // An odd factor gives each item a product of its own, so the table holds products.
    static CPRIM_DEVICE void find_perfect_hash(Storage &storage) {
        const uint32_t factor = (threadIdx.x + 1) * 0x9e3779b1 | 1;
        uint32_t used = 0;
        CPRIM_NO_UNROLL
        for (uint32_t i = 0; i < storage.member_count; ++i) {
            used |= 1U << (storage.members[i] * factor >> slot_shift);
        }
        if (count_bits(used) == storage.member_count) {
            atomicMax(&storage.factor, factor);
        }
        if (threadIdx.x < 1U << (32 - slot_shift)) {
            storage.table[threadIdx.x] = ~threadIdx.x << slot_shift; // no product of this slot
        }
        __syncthreads();
        if (storage.factor != 0 && threadIdx.x < storage.member_count) {
            const uint32_t product = storage.members[threadIdx.x] * storage.factor;
            storage.table[product >> slot_shift] = product;
        }
        __syncthreads();
    }

    template <bool Hashed>
    CPRIM_DEVICE uint32_t look_up(const Fetched &fetched) const {
        uint32_t passed = 0;
        CPRIM_UNROLL
        for (unsigned i = 0; i < items; ++i) {
            const uint32_t item = fetched.word[i / 2] >> i % 2 * 16 & 0xffff;
            const uint32_t product = item * factor_;
            if (Hashed ? storage_.table[product >> slot_shift] == product
                       : (storage_.bitmap[item / 32] >> item % 32 & 1) != 0) {
                passed |= 1U << i;
            }
        }
        return passed;
    }

    const Storage &storage_;
    uint32_t factor_;
};

// A Bloom filter with two bits in one word. What passes is looked up in the set.
template <unsigned ItemBytes>
class BloomClassifier : public PackedClassifier<ItemBytes> {
    using Base = PackedClassifier<ItemBytes>;
    static constexpr unsigned log_words = 13; // 32 KiB of shared memory

public:
    static constexpr bool finds_runs = false;
    using Storage = uint32_t[1U << log_words];

    CPRIM_DEVICE BloomClassifier(const cprim_item_job &job, Storage &filter)
        : Base(job), filter_(filter) {
        // A set that would saturate the filter, or outweighs the block's input, is not worth
        // reading.
        const bool pays =
            job.sweep.key.count < smaller(job.tested / gridDim.x + 1024, 32U << log_words);
        fill(filter, pays ? 0 : ~0U);
        if (!pays) {
            return;
        }
        for (uint64_t number = threadIdx.x; number < job.sweep.key.count; number += blockDim.x) {
            const Slot slot = slot_of(Base::member(number).word);
            atomicOr(&filter[slot.word], 1U << slot.bit % 32 | 1U << slot.other_bit % 32);
        }
        __syncthreads();
    }

    // Exact up to the lane's first bit, which is all that a run of one needs.
    CPRIM_DEVICE uint32_t passing(const typename Base::Fetched &fetched, Places places) const {
        const auto words = this->input_.canonical(fetched);
        uint32_t passed = 0;
        CPRIM_UNROLL
        for (unsigned i = 0; i < Base::items; ++i) {
            const Slot slot = slot_of(&words.word[i * Base::item_words]);
            const uint32_t word = filter_[slot.word];
            const uint32_t found =
                __funnelshift_r(word, word, slot.bit) & __funnelshift_r(word, word, slot.other_bit);
            passed = __funnelshift_r(passed, found, 1);
        }
        const cprim_item_job &job = this->job_;
        const auto *const mine = static_cast<const unsigned char *>(job.sweep.input.data);
        passed = passed >> (32 - Base::items) & places.valid;
        while (
            passed != 0 &&
            !Set(job).contains(mine + (places.first + lowest_bit(passed) - job.skew) * ItemBytes)) {
            passed &= passed - 1;
        }
        return passed;
    }

private:
    // Bits count modulo 32.
    struct Slot {
        uint32_t word, bit, other_bit;
    };

    static CPRIM_DEVICE Slot slot_of(const uint32_t *item) {
        uint32_t hash = 0;
        CPRIM_UNROLL
        for (unsigned i = 0; i < Base::item_words; ++i) {
            hash = (__funnelshift_r(hash, hash, 17) + item[i]) * 0x9e3779b1;
        }
        return {hash >> (32 - log_words), hash >> (27 - log_words), hash >> (22 - log_words)};
    }

    const uint32_t *filter_;
};

} // namespace
} // namespace cprim::search

using namespace cprim::search;

hipError_t cprim_sweep_byte_table(const cprim_item_job *job, hipStream_t stream) {
    // The lookups leave no time to spare, so a run of one gets a leaner kernel.
    return (job->run > 1 ? launch_sweep<ByteTableClassifier<true>>
                         : launch_sweep<ByteTableClassifier<false>>)(job, stream);
}

hipError_t cprim_sweep_hashed_set(const cprim_item_job *job, hipStream_t stream) {
    const uint32_t bytes = job->how.item_bytes;
    return (bytes == 2   ? launch_sweep<PairTableClassifier>
            : bytes == 4 ? launch_sweep<BloomClassifier<4>>
            : bytes == 8 ? launch_sweep<BloomClassifier<8>>
                         : launch_sweep<BloomClassifier<16>>)(job, stream);
}
