// Counts the mismatches of 32 starts at once, for any motif.
//
// For each class, a lane makes a mask of its bytes that the class rejects. Shifted by a place's
// number, that class's masks say which starts have a mismatch at the place. Those go into
// bit-sliced counters, which begin so high that one mismatch too many overflows them.
#pragma once

#include "search/motif/sweep.hpp"

namespace cprim::search {

using MotifTables = uint32_t[CPRIM_MOST_GROUPS * CPRIM_GROUP_TABLE_WORDS];

// Word c has a bit for each byte that class c rejects. Byte k of word j starts as the table's entry
// for byte 8 k + j, and then each 8 × 8 bits are transposed.
CPRIM_DEVICE Words<CPRIM_GROUP_CLASSES> classify(const uint8_t *tables, uint32_t group,
                                                 const LaneWords &bytes) {
    Words<CPRIM_GROUP_CLASSES> masks{};
    CPRIM_UNROLL
    for (unsigned i = 0; i < lane_bytes; ++i) {
        masks.word[i % 8] += uint32_t{tables[offset_of(bytes, i, 1, 256 * group)]} << i / 8 * 8;
    }
    CPRIM_UNROLL
    for (unsigned gap = 4; gap > 0; gap /= 2) {
        const uint32_t low = ~0U / ((1U << gap) + 1);
        CPRIM_UNROLL
        for (unsigned j = 0; j < 8; ++j) {
            if ((j & gap) == 0) {
                const uint32_t lower = masks.word[j];
                const uint32_t upper = masks.word[j + gap];
                masks.word[j] = (lower & low) | (upper << gap & ~low);
                masks.word[j + gap] = (lower >> gap & low) | (upper & ~low);
            }
        }
    }
    return masks;
}

// A full adder for each bit. Returns the carries.
CPRIM_DEVICE uint64_t add_bits(uint64_t &sum, uint64_t a, uint64_t b) {
    const uint64_t carries = (sum & a) | (sum & b) | (a & b);
    sum ^= a ^ b;
    return carries;
}

template <unsigned Bits>
class Counters {
public:
    CPRIM_DEVICE explicit Counters(uint32_t allowed) {
        CPRIM_UNROLL
        for (unsigned i = 0; i < Bits; ++i) {
            slices_[i] = uint64_t{allowed >> i & 1} - 1;
        }
    }

    // Returns the counters that overflow.
    CPRIM_DEVICE uint64_t add(const uint64_t (&ones)[4]) {
        const uint64_t twos = add_bits(slices_[0], ones[0], ones[1]);
        uint64_t carries = add_bits(slices_[1], twos, add_bits(slices_[0], ones[2], ones[3]));
        CPRIM_UNROLL
        for (unsigned i = 2; i < Bits; ++i) {
            carries = add_bits(slices_[i], carries, 0);
        }
        return carries;
    }

private:
    uint64_t slices_[Bits];
};

// A lane's masks of one class in both tiles.
struct alignas(8) MaskPair {
    uint32_t a, b;
};

// The last lanes of a wave read this far past its masks, though their results are not used.
constexpr uint32_t mask_padding = CPRIM_MOTIF_MAX_PLACES / 32;
constexpr uint32_t class_masks = CPRIM_SWEEP_THREADS + block_waves * mask_padding;

// `masks` starts at the lane's own.
CPRIM_DEVICE void find_mismatches(const MaskPair *masks, cprim_quad quad, uint64_t (&starts)[4]) {
    CPRIM_UNROLL
    for (unsigned i = 0; i < 4; ++i) {
        const uint32_t place = quad.places[i];
        const MaskPair *const near = masks + quad.classes[i] * class_masks + place / 32;
        const MaskPair low = near[0];
        const MaskPair high = near[1];
        starts[i] = __funnelshift_r(low.a, high.a, place) |
                    uint64_t{__funnelshift_r(low.b, high.b, place)} << 32;
    }
}

using MaskStorage = MaskPair[(CPRIM_GROUP_CLASSES + 1) * class_masks];

// The lane's part of a block's storage.
CPRIM_DEVICE MaskPair *own_masks(MaskStorage &storage) {
    MaskPair *const masks = storage + threadIdx.x + wave_in_block() * mask_padding;
    masks[CPRIM_GROUP_CLASSES * class_masks] = {0, 0};
    return masks;
}

// The `misses` of a sweep, for fewer than 2^Bits mismatches. `tables` is in shared memory.
template <unsigned Bits>
CPRIM_DEVICE uint64_t count_misses(const cprim_motif_tests &tests, const uint8_t *tables,
                                   MaskPair *masks, const LaneWords &a, const LaneWords &b) {
    Counters<Bits> counters(tests.mismatches);
    uint64_t misses = 0;
    uint64_t found[4];
    CPRIM_NO_UNROLL
    for (uint32_t group = 0, quad = 0; group < tests.group_count; ++group) {
        const auto of_a = classify(tables, group, a);
        const auto of_b = classify(tables, group, b);
        wave_sync();
        CPRIM_UNROLL
        for (unsigned i = 0; i < CPRIM_GROUP_CLASSES; ++i) {
            masks[i * class_masks] = {of_a.word[i], of_b.word[i]};
        }
        wave_sync();
        CPRIM_NO_UNROLL
        for (; quad < tests.groups[group].strict_end; ++quad) {
            find_mismatches(masks, tests.quads[quad], found);
            misses |= found[0] | found[1] | found[2] | found[3];
        }
        CPRIM_NO_UNROLL
        for (; quad < tests.groups[group].end; ++quad) {
            find_mismatches(masks, tests.quads[quad], found);
            misses |= counters.add(found);
        }
    }
    return misses;
}

} // namespace cprim::search
