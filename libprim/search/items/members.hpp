// Whether an item equals a member of a set. A small set is read through. A larger one has a hash
// table with linear probing, at most half full, so a lookup takes constant time on average.
#pragma once

#include "device/comparator.hpp"
#include "search/common/launch.hpp"
#include "search/items/job.h"

namespace cprim::search {

// A slot has the top of the hash, above the member's number plus 1; or it is 0.
constexpr uint64_t member_mask = (uint64_t{1} << 44) - 1;

CPRIM_DEVICE bool is_member(const cprim_item_job &job, const unsigned char *item, uint64_t member) {
    return relation(item, item_address(job.sweep.key, member), job.how) == CPRIM_EQUAL;
}

// Calls read_slot(slot, top of the hash) until that is empty or holds the item. True if it does.
template <class ReadSlot>
CPRIM_DEVICE bool probe(const cprim_item_job &job, const unsigned char *item, ReadSlot read_slot) {
    uint64_t hash = 0;
    CPRIM_NO_UNROLL
    for (uint32_t at = 0; at < job.how.item_bytes; at += job.how.scalar_bytes) {
        hash = (hash ^ rank_at(item + at, job.how)) * 0x9e3779b97f4a7c15;
        hash = (hash ^ hash >> 32) * 0xbf58476d1ce4e5b9;
        hash ^= hash >> 32;
    }
    for (uint64_t slot = hash;; ++slot) {
        const uint64_t entry =
            read_slot(&job.slots[slot & (job.slot_count - 1)], hash & ~member_mask);
        if (entry == 0 ||
            ((entry ^ hash) <= member_mask && is_member(job, item, (entry & member_mask) - 1))) {
            return entry != 0;
        }
    }
}

CPRIM_DEVICE bool set_contains(const cprim_item_job &job, const unsigned char *item) {
    if (job.slots != nullptr) {
        return probe(job, item,
                     [](const unsigned long long *slot, uint64_t /*top*/) { return *slot; });
    }
    uint64_t member = 0;
    while (member < job.sweep.key.count && !is_member(job, item, member)) {
        ++member;
    }
    return member < job.sweep.key.count;
}

} // namespace cprim::search
