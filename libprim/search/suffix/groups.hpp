// How a row's shifts are divided: into a part for each block, each part into chunks, and, if long
// repeats are left to long_repeats.hip, a part's chunks into groups.
#pragma once

#include "search/suffix/extend.hpp"

namespace cprim::search {

// In words of 32 shifts. They start `skew` before shift 0, at an aligned pack.
struct Parts {
    uint64_t skew, all_words, part_words;
};

struct Groups {
    uint64_t words;     // in each
    uint32_t each_part; // at most job.part_groups

    CPRIM_DEVICE Groups(const cprim_suffix_job &job, const Parts &parts) {
        const uint64_t chunks = (parts.part_words - 1) / chunk_words + 1;
        const uint64_t group_chunks = (chunks - 1) / job.part_groups + 1;
        words = smaller(group_chunks * chunk_words, parts.part_words);
        each_part = static_cast<uint32_t>((chunks - 1) / group_chunks + 1);
    }

    // Twice a group's shifts, so that those which match this many items are evenly spaced.
    CPRIM_DEVICE uint64_t long_length() const { return 2 * 32 * words; }
};

CPRIM_DEVICE cprim_shift_group *groups_of_row(const cprim_suffix_job &job, uint64_t number) {
    return job.groups + number * job.parts * job.part_groups;
}

// Adds the candidates that an Extension has left to their group. By the whole block.
CPRIM_DEVICE void add_candidates(cprim_shift_group &group, uint64_t origin, uint32_t word_count) {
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
        group.first = group.count == 0 ? origin + all.first : group.first;
        group.last = origin + all.last;
        group.count += all.count;
    }
}

} // namespace cprim::search
