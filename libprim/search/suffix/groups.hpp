// How a row's shifts are divided: into a part for each block, each part into chunks, and, if long
// repeats are left to long_repeats.hip, a part's chunks into groups.
#pragma once

#include "search/suffix/extend.hpp"

namespace cprim::search {

// In words of 32 shifts. They start `skew` before shift 0, at an aligned pack.
struct Parts {
    uint64_t skew, all_words, part_words;
};

CPRIM_DEVICE cprim_shift_group *groups_of_row(const cprim_suffix_job &job, uint64_t number) {
    return job.groups + number * job.parts * job.part_groups;
}

// Those of the block's part. It lies in shared memory, which spares the search its registers.
struct PartGroups {
    cprim_shift_group *groups; // null if the row needs no rounds
    uint64_t origin;           // the first shift
    uint64_t longest;          // as far as the block extends its candidates
    uint32_t group_chunks;
};

CPRIM_DEVICE PartGroups &part_groups() {
    CPRIM_SHARED(PartGroups, groups);
    return groups;
}

// Starts the row's rounds and this part's groups, and returns how far the block is to extend. By
// the whole block.
CPRIM_DEVICE uint64_t open_rounds(const cprim_suffix_job &job, uint64_t number, const Parts &parts,
                                  uint64_t longest) {
    const auto chunks = static_cast<uint32_t>((parts.part_words - 1) / chunk_words + 1);
    const uint32_t group_chunks = (chunks - 1) / job.part_groups + 1;
    const uint32_t count = (chunks - 1) / group_chunks + 1;
    const uint64_t group_shifts =
        32 * smaller(uint64_t{group_chunks} * chunk_words, parts.part_words);
    // Those of a group's shifts that match this many items are evenly spaced.
    const uint64_t long_length = 2 * group_shifts;
    const bool is_open = long_length < longest;
    cprim_shift_group *const groups = groups_of_row(job, number) + blockIdx.y * count;
    for (uint32_t i = threadIdx.x; is_open && i < count; i += blockDim.x) {
        groups[i].count = 0;
    }
    if (threadIdx.x == 0) {
        part_groups() = {is_open ? groups : nullptr,
                         32 * (blockIdx.y * parts.part_words) - parts.skew,
                         smaller(long_length, longest), group_chunks};
    }
    if (threadIdx.x == 0 && blockIdx.y == 0) {
        cprim_suffix_round round{};
        round.goal = long_length;
        round.group_count = job.parts * count;
        round.is_open = is_open;
        job.rounds[number] = round;
    }
    __syncthreads();
    return part_groups().longest;
}

// Adds the candidates that an Extension has left in a chunk to its group. By the whole block.
CPRIM_DEVICE void add_candidates(uint64_t origin, uint32_t word_count) {
    struct Bits {
        uint32_t first, last, count;
    };
    Bits own{no_bit, 0, 0};
    for (uint32_t word = threadIdx.x; word < word_count; word += blockDim.x) {
        const uint32_t bits = chunk_storage().candidates.words[word];
        if (bits != 0) {
            own = {smaller(own.first, word * 32 + lowest_bit(bits)),
                   word * 32 + bit_width(bits) - 1, own.count + count_bits(bits)};
        }
    }
    const Bits all = block_reduce<CPRIM_SUFFIX_THREADS>(own, [](Bits a, Bits b) {
        return Bits{smaller(a.first, b.first), larger(a.last, b.last), a.count + b.count};
    });
    if (threadIdx.x == 0) {
        const PartGroups &part = part_groups();
        const auto chunk = static_cast<uint32_t>((origin - part.origin) / CPRIM_SUFFIX_CHUNK);
        cprim_shift_group &group = part.groups[chunk / part.group_chunks];
        group.first = group.count == 0 ? origin + all.first : group.first;
        group.last = origin + all.last;
        group.count += all.count;
    }
}

} // namespace cprim::search
