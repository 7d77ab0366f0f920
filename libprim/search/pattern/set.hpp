// Whether an item equals a member of a set. A small set is read through. A larger one has a hash
// table with linear probing, at most half full, so a lookup takes constant time on average.
#pragma once

#include "device/comparator.hpp"
#include "search/items/job.h"
#include "search/kernel.hpp"

namespace cprim::search {

class Set {
public:
    CPRIM_DEVICE explicit Set(const cprim_item_job &job) : job_(job) {}

    CPRIM_DEVICE bool contains(const unsigned char *item) const {
        if (job_.slots != nullptr) {
            return probe(item, [&](uint64_t slot, uint64_t /*tag*/) { return job_.slots[slot]; });
        }
        uint64_t member = 0;
        while (member < job_.sweep.key.count && !are_equal(item, address_of(member))) {
            ++member;
        }
        return member < job_.sweep.key.count;
    }

    // One that equals nothing or an earlier one stays out, so copies make no long chain.
    CPRIM_DEVICE void insert(uint64_t member) const {
        const unsigned char *const item = address_of(member);
        if (are_equal(item, item)) {
            probe(item, [&](uint64_t slot, uint64_t tag) {
                return atomicCAS(&job_.slots[slot], 0ULL, (tag | (member + 1)) + 0ULL);
            });
        }
    }

private:
    // A slot has the top of the hash, above the member's number plus 1; or it is 0.
    static constexpr uint64_t number_mask = (uint64_t{1} << 44) - 1;

    CPRIM_DEVICE const unsigned char *address_of(uint64_t member) const {
        return item_address(job_.sweep.key, member);
    }

    CPRIM_DEVICE bool are_equal(const unsigned char *a, const unsigned char *b) const {
        return relation(a, b, job_.how) == CPRIM_EQUAL;
    }

    template <class ReadSlot>
    CPRIM_DEVICE bool probe(const unsigned char *item, ReadSlot read_slot) const {
        const cprim_comparison &how = job_.how;
        uint64_t hash = 0;
        CPRIM_NO_UNROLL
        for (uint32_t at = 0; at < how.item_bytes; at += how.scalar_bytes) {
            hash = (hash ^ rank_at(item + at, how)) * 0x9e3779b97f4a7c15;
            hash = (hash ^ hash >> 32) * 0xbf58476d1ce4e5b9;
            hash ^= hash >> 32;
        }
        for (uint64_t slot = hash;; ++slot) {
            const uint64_t entry = read_slot(slot & (job_.slot_count - 1), hash & ~number_mask);
            if (entry == 0 || ((entry ^ hash) <= number_mask &&
                               are_equal(item, address_of((entry & number_mask) - 1)))) {
                return entry != 0;
            }
        }
    }

    const cprim_item_job &job_;
};

} // namespace cprim::search
