// Sieves that look packed items up in shared memory, at a cost that does not grow with the set.
#include "locate/packed.hpp"
#include "locate/range.hpp"

namespace cprim::locate {
namespace {

// The table has 128 bytes, one word for each bank, so no two lookups conflict. An entry answers
// for the two bytes that differ in the top bit.
template <bool FindsRuns>
class ByteTableSieve : public PackedSieve<1> {
public:
    static constexpr bool finds_runs = FindsRuns;
    struct Storage {
        RangeStorage range;
        uint32_t members[256 / 32]; // by rank
        uint8_t table[128];
    };

    CPRIM_DEVICE ByteTableSieve(const cprim_locate_job &job, Storage &storage)
        : PackedSieve(job), table_(storage.table) {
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
            const uint32_t indices = word & ~top_bits<1>;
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
    static CPRIM_DEVICE void note_members(const cprim_locate_job &job, Storage &storage) {
        if (threadIdx.x < 256 / 32) {
            storage.members[threadIdx.x] = 0;
        }
        __syncthreads();
        for (uint64_t i = threadIdx.x; i < job.key.count; i += blockDim.x) {
            const uint8_t rank = rank_of(load<uint8_t>(item_address(job.key, i)), job.how);
            atomicOr(&storage.members[rank / 32], 1U << rank % 32);
        }
        __syncthreads();
    }

    const uint8_t *table_;
};

// The block's threads call `take` between them with every item that equals a member of the set.
template <class Take>
CPRIM_DEVICE void for_each_spelling(const cprim_locate_job &job, Take take) {
    CPRIM_NO_UNROLL
    for (uint64_t member = threadIdx.x; member < job.key.count; member += blockDim.x) {
        if (has_nan(job, member)) {
            continue;
        }
        uint32_t zeros = 0;
        CPRIM_NO_UNROLL
        for (uint32_t field = 0; field < job.how.fields; ++field) {
            zeros |= free_bit(job, member, field) != 0 ? 1U << field : 0;
        }
        uint32_t flipped = zeros;
        do {
            take(pack_fields(job.how, [&](uint32_t field) {
                return key_field(job, member, field) ^ (flipped >> field & 1) * job.how.format.sign;
            }));
            flipped = (flipped - 1) & zeros;
        } while (flipped != zeros);
    }
}

template <size_t Words>
CPRIM_DEVICE void clear(uint32_t (&words)[Words]) {
    for (uint32_t i = threadIdx.x; i < Words; i += blockDim.x) {
        words[i] = 0;
    }
    __syncthreads();
}

// A bit for each item of two bytes. Random lookups in that collide in the banks, so for a few
// members the threads try to find a perfect hash into a table with one word for each bank.
class PairTableSieve : public PackedSieve<2> {
    static constexpr unsigned slot_shift = 27;

public:
    static constexpr bool finds_runs = false;
    struct Storage {
        uint32_t bitmap[65536 / 32];
        uint32_t table[1U << (32 - slot_shift)];
        uint32_t members[CPRIM_FEW_MEMBERS], member_count;
        uint32_t factor; // 0 if there is no perfect hash
    };

    CPRIM_DEVICE PairTableSieve(const cprim_locate_job &job, Storage &storage)
        : PackedSieve(job), storage_(storage) {
        if (threadIdx.x == 0) {
            storage.member_count = storage.factor = 0;
        }
        clear(storage.bitmap);
        for_each_spelling(job, [&](const Chunk &spelling) {
            const uint32_t item = spelling.word[0];
            if ((atomicOr(&storage.bitmap[item / 32], 1U << item % 32) >> item % 32 & 1) == 0) {
                if (const uint32_t i = atomicAdd(&storage.member_count, 1U);
                    i < CPRIM_FEW_MEMBERS) {
                    storage.members[i] = item;
                }
            }
        });
        __syncthreads();
        if (storage.member_count <= CPRIM_FEW_MEMBERS) {
            find_perfect_hash(storage);
        }
        factor_ = storage.factor;
    }

    CPRIM_DEVICE uint32_t passing(const Fetched &fetched, Places /*any*/) const {
        return factor_ != 0 ? look_up<true>(fetched) : look_up<false>(fetched);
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

// A Bloom filter with two bits in one word. The wave compares its candidates with the set.
template <unsigned ItemBytes>
class BloomSieve : public PackedSieve<ItemBytes> {
    using Base = PackedSieve<ItemBytes>;
    static constexpr unsigned log_words = CPRIM_SET_FILTER_LOG_WORDS;

public:
    static constexpr bool finds_runs = false;
    using Storage = uint32_t[1U << log_words];

    CPRIM_DEVICE BloomSieve(const cprim_locate_job &job, Storage &filter)
        : Base(job), filter_(filter) {
        clear(filter);
        for_each_spelling(job, [&](const Chunk &spelling) {
            const Slot slot = slot_of(spelling.word);
            atomicOr(&filter[slot.word], 1U << slot.bit % 32 | 1U << slot.other_bit % 32);
        });
        __syncthreads();
    }

    // Exact up to the wave's first bit, which is all that a run of one needs.
    CPRIM_DEVICE uint32_t passing(const typename Base::Fetched &fetched, Places places) const {
        uint32_t passed = 0;
        CPRIM_UNROLL
        for (unsigned i = 0; i < Base::items; ++i) {
            const Slot slot = slot_of(&fetched.word[i * Base::item_words]);
            const uint32_t word = filter_[slot.word];
            const uint32_t found =
                __funnelshift_r(word, word, slot.bit) & __funnelshift_r(word, word, slot.other_bit);
            passed = __funnelshift_r(passed, found, 1);
        }
        return drop_false_candidates(passed >> (32 - Base::items) & places.valid, places.first);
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

    CPRIM_DEVICE uint32_t drop_false_candidates(uint32_t candidates, uint64_t first) const {
        const uint64_t row = first - lane_number() * Base::items;
        for (;;) {
            const uint64_t place = first_in_row<Base::items>(row, candidates);
            if (place == nowhere || is_member(place - this->job_.skew)) {
                return candidates;
            }
            if (place - first < Base::items) {
                candidates &= candidates - 1;
            }
        }
    }

    // Each lane takes a share of the set.
    CPRIM_DEVICE bool is_member(uint64_t index) const {
        const cprim_locate_job &job = this->job_;
        const unsigned char *const item = item_address(job.input, index);
        bool found = false;
        CPRIM_NO_UNROLL
        for (uint64_t i = lane_number(); i < job.key.count; i += wave_size()) {
            bool equal = true;
            CPRIM_NO_UNROLL
            for (uint32_t field = 0; equal && field < job.how.fields; ++field) {
                equal = are_equal(
                    search::load_scalar(item + field * job.how.scalar_bytes, job.how.scalar_bytes),
                    key_field(job, i, field), job.how.format);
            }
            found |= equal;
        }
        return wave_any(found);
    }

    const uint32_t *filter_;
};

} // namespace
} // namespace cprim::locate

using namespace cprim::locate;

hipError_t cprim_sweep_byte_table(const cprim_locate_job *job, const cprim_locate_sweep *sweep,
                                  hipStream_t stream) {
    // The lookups leave no time to spare, so a run of one gets a leaner kernel.
    return (job->run > 1 ? launch_sweep<ByteTableSieve<true>>
                         : launch_sweep<ByteTableSieve<false>>)(job, sweep, stream);
}

hipError_t cprim_sweep_hashed_set(const cprim_locate_job *job, const cprim_locate_sweep *sweep,
                                  hipStream_t stream) {
    const uint32_t bytes = job->how.item_bytes;
    return (bytes == 2   ? launch_sweep<PairTableSieve>
            : bytes == 4 ? launch_sweep<BloomSieve<4>>
            : bytes == 8 ? launch_sweep<BloomSieve<8>>
                         : launch_sweep<BloomSieve<16>>)(job, sweep, stream);
}
