// Orders entries in registers, so the spread of the keys does not matter: Batcher's odd-even merge
// within each lane, and bitonic merges between the lanes of a team.
#pragma once

#include <cprim/detail/wave.hpp>

namespace cprim::sort {

using namespace detail;

template <class Word, bool IsStable>
struct Entry {
    Word key;

    static CPRIM_DEVICE Entry of(Word key, uint32_t /*index*/) { return {key}; }
    CPRIM_DEVICE bool operator<(const Entry &other) const { return key < other.key; }
};

template <>
struct Entry<uint32_t, true> {
    uint64_t both;

    static CPRIM_DEVICE Entry of(uint32_t key, uint32_t index) {
        return {uint64_t{key} << 32 | index};
    }
    CPRIM_DEVICE uint32_t index() const { return static_cast<uint32_t>(both); }
    CPRIM_DEVICE bool operator<(const Entry &other) const { return both < other.both; }
};

template <>
struct Entry<uint64_t, true> {
    uint32_t high, low, position;

    static CPRIM_DEVICE Entry of(uint64_t key, uint32_t index) {
        return {static_cast<uint32_t>(key >> 32), static_cast<uint32_t>(key), index};
    }
    CPRIM_DEVICE uint32_t index() const { return position; }
    CPRIM_DEVICE bool operator<(const Entry &other) const {
        const uint64_t rest = uint64_t{low} << 32 | position;
        const uint64_t others_rest = uint64_t{other.low} << 32 | other.position;
        return high != other.high ? high < other.high : rest < others_rest;
    }
};

template <class Item>
CPRIM_DEVICE void order_pair(Item &lower, Item &higher) {
    const Item a = lower;
    const Item b = higher;
    lower = b < a ? Item{b} : Item{a};
    higher = b < a ? Item{a} : Item{b};
}

// The stages from the one that merges runs of `Run` slots by pairs that lie `Gap` apart.
template <uint32_t Run = 1, uint32_t Gap = Run, class Item, uint32_t Slots>
CPRIM_DEVICE void sort_within(Item (&own)[Slots]) {
    CPRIM_UNROLL
    for (uint32_t i = 0; i + Gap < Slots; ++i) {
        const bool is_one_merge = i / (2 * Run) == (i + Gap) / (2 * Run);
        if (is_one_merge && ((i & Gap) == 0) == (Gap == Run)) {
            order_pair(own[i], own[i + Gap]);
        }
    }
    if constexpr (Gap > 1) {
        sort_within<Run, Gap / 2>(own);
    } else if constexpr (2 * Run < Slots) {
        sort_within<2 * Run>(own);
    }
}

// One stage between lanes. A mirrored one takes the other lane's slots in reverse.
template <bool IsMirrored, class Item, uint32_t Slots>
CPRIM_DEVICE void exchange_between(Item (&own)[Slots], uint32_t partner) {
    const uint32_t other_lane = lane_number() ^ partner;
    const bool keeps_lower = lane_number() < other_lane;
    const auto kept = [&](const Item mine, const Item theirs) {
        return (theirs < mine) == keeps_lower ? Item{theirs} : Item{mine};
    };
    CPRIM_UNROLL
    for (uint32_t i = 0; i < Slots / 2; ++i) {
        const uint32_t j = Slots - 1 - i;
        const Item for_i = wave_shuffle(own[IsMirrored ? j : i], other_lane);
        const Item for_j = wave_shuffle(own[IsMirrored ? i : j], other_lane);
        own[i] = kept(own[i], for_i);
        own[j] = kept(own[j], for_j);
    }
}

// Ends a bitonic merge, once each run of `Run` slots has the right items.
template <uint32_t Run, class Item, uint32_t Slots>
CPRIM_DEVICE void merge_within(Item (&own)[Slots]) {
    if constexpr (Run == 3) {
        CPRIM_UNROLL
        for (uint32_t i = 0; i < Slots; i += Run) {
            order_pair(own[i], own[i + 2]);
            order_pair(own[i], own[i + 1]);
            order_pair(own[i + 1], own[i + 2]);
        }
    } else if constexpr (Run > 1) {
        CPRIM_UNROLL
        for (uint32_t i = 0; i + Run / 2 < Slots; ++i) {
            if (i % Run < Run / 2) {
                order_pair(own[i], own[i + Run / 2]);
            }
        }
        merge_within<Run / 2>(own);
    }
}

template <class Item, uint32_t Slots>
CPRIM_DEVICE void merge_lanes(Item (&own)[Slots], uint32_t team_lanes) {
    CPRIM_NO_UNROLL
    for (uint32_t lanes = 2; lanes <= team_lanes; lanes *= 2) {
        exchange_between<true>(own, lanes - 1);
        CPRIM_NO_UNROLL
        for (uint32_t gap = lanes / 4; gap != 0; gap /= 2) {
            exchange_between<false>(own, gap);
        }
        merge_within<Slots>(own);
    }
}

// Calls take(rank, item) with the team's first `k` items. Each costs a pass over the lane's slots.
template <class Word, uint32_t Slots, class Take>
CPRIM_DEVICE void select_first(const Entry<Word, true> (&own)[Slots], uint32_t k,
                               uint32_t team_lanes, Take take) {
    using Item = Entry<Word, true>;
    const auto lower = [](const Item a, const Item b) { return b < a ? Item{b} : Item{a}; };
    Item taken{};
    CPRIM_NO_UNROLL
    for (uint32_t rank = 0; rank < k; ++rank) {
        Item next = Item::of(~Word{0}, UINT32_MAX);
        CPRIM_UNROLL
        for (const Item &item : own) {
            next = (rank == 0 || taken < item) && item < next ? Item{item} : Item{next};
        }
        taken = wave_reduce(next, lower, team_lanes);
        take(rank, taken);
    }
}

} // namespace cprim::sort
