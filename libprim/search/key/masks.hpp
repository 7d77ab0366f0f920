// Masks of a lane's starts: those that have a window of the key, and those at which an item begins.
#pragma once

#include "search/key/key.hpp"

#include <type_traits>

namespace cprim::search {

// The engines for equality try a start at every `Step` bytes. Calls `body` with that constant.
template <class Body>
hipError_t with_step(const cprim_comparison &how, Body body) {
    return how.scalar_bytes == 1   ? body(std::integral_constant<unsigned, 1>{})
           : how.scalar_bytes == 2 ? body(std::integral_constant<unsigned, 2>{})
                                   : body(std::integral_constant<unsigned, 4>{});
}

// The bits b for which distance + b is a multiple of `step`.
template <class Unsigned>
CPRIM_DEVICE uint32_t multiples(Unsigned step, Unsigned distance) {
    const Unsigned first = step - 1 - (distance + step - 1) % step;
    uint32_t mask = first < 32 ? 1U << first : 0;
    for (auto gap = static_cast<uint32_t>(smaller(step, 32)); gap < 32; gap *= 2) {
        mask |= mask << gap;
    }
    return mask;
}

// Multiplying by this keeps a word's first `bytes` bytes apart, and pushes the others out. It does
// a mask's work on the multiplier, which would otherwise be idle.
CPRIM_DEVICE uint32_t keeping(uint64_t bytes) {
    return static_cast<uint32_t>(uint64_t{1} << 8 * (4 - smaller(bytes, 4)));
}

// A bit at every `Step` bytes that are all 0.
template <unsigned Step>
CPRIM_DEVICE uint32_t right_starts(const LaneWords &wrong) {
    return ~nonzero_units<Step>(wrong) & ~0U / low_bits(Step);
}

// One operation serves all the starts in a word. It recurses, because clang does not unroll a loop
// that may end early.
template <unsigned Step, unsigned Byte, unsigned N>
CPRIM_DEVICE void compare_substring(const Words<lane_words + N> &words, const Words<N> &substring,
                                    uint32_t length, LaneWords &wrong) {
    const uint32_t word = substring.word[Byte / 4];
    const uint32_t repeated =
        Step == 4 ? word : __byte_perm(word, 0, Byte % 4 * 0x1111 + (Step - 1) * 0x1010);
    wrong = LaneWords::of(
        [&](unsigned i) { return wrong.word[i] | (words.at(4 * i + Byte) ^ repeated); });
    if constexpr (Byte + Step < 4 * N) {
        if (Byte + Step < length) {
            compare_substring<Step, Byte + Step>(words, substring, length, wrong);
        }
    }
}

// The lane's starts that have the first `length` bytes of a substring of the key.
template <unsigned Step, unsigned N>
CPRIM_DEVICE uint32_t find_substring(const Words<lane_words + N> &words, const Words<N> &substring,
                                     uint32_t length) {
    LaneWords wrong{};
    compare_substring<Step, 0>(words, substring, length, wrong);
    return right_starts<Step>(wrong);
}

// The bits b for which an item starts at origin + b, as far as that is not below 0.
CPRIM_DEVICE uint32_t item_starts(const cprim_search_job &job, uint64_t origin) {
    const uint32_t size = job.how.item_bytes;
    const uint64_t raised = origin + 32 * size - 1;
    const auto first = static_cast<uint32_t>(divide(raised, size) * size + size - 1 - raised);
    return first < 32 ? job.item_starts << first : 0;
}

} // namespace cprim::search
