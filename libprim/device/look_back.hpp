// Gives each tile of a single pass the carry of all the tiles before it.
//
// Tiles form groups of 32, and groups form spans of 32. Every tile publishes its own carry. The
// last of a group publishes the group's, and the last of a span that of everything so far. A tile
// reads at most 31 tiles, 31 groups and one span, all at once. So it never walks back, and the
// order of the additions follows from its number alone.
//
// A tile waits only for earlier ones. Blocks take their numbers from a counter, so those have all
// begun, in whatever order the card starts its blocks.
#pragma once

#include "device/collectives.hpp"
#include "device/parts.hpp"

namespace cprim::detail {

class LookBack {
public:
    // `memory` has cprim_look_back_bytes of zeros.
    CPRIM_DEVICE LookBack(void *memory, uint64_t most_tiles)
        : memory_(memory), most_tiles_(most_tiles) {}

    // Calls compute(number, first, count) and then write(first, count) for each tile that the block
    // takes, with barriers between them. There is a tile even with no items.
    template <class Compute, class Write>
    CPRIM_FLATTEN CPRIM_DEVICE void for_each_tile(uint64_t items, uint32_t tile_items,
                                                  Compute compute, Write write) const {
        CPRIM_SHARED(uint64_t, taken);
        for (uint64_t turn = 0;; ++turn) {
            if (threadIdx.x == 0) {
                taken = most_tiles_ > 1
                            ? atomicAdd(static_cast<unsigned long long *>(memory_), 1ULL)
                            : turn;
            }
            __syncthreads();
            const uint64_t number = taken;
            const uint64_t first = number * tile_items;
            if (first >= larger(items, 1)) {
                return;
            }
            const uint32_t count = tile_count(first, items, tile_items);
            compute(number, first, count);
            __syncthreads();
            write(first, count);
            if (gridDim.x >= most_tiles_) {
                return; // the other blocks take the other tiles
            }
        }
    }

    // Once in each `compute`, by a whole block of at least two waves. `op` is commutative.
    template <class Op>
    CPRIM_DEVICE uint64_t before(uint64_t tile, uint64_t own, Op op, uint64_t identity) const {
        CPRIM_SHARED(uint64_t[2], found);
        if (most_tiles_ == 1) {
            return identity;
        }
        Slot *const tiles = static_cast<Slot *>(memory_) + 1;
        Slot *const groups = tiles + most_tiles_;
        Slot *const spans = groups + most_tiles_ / fan_out;
        const uint64_t group = tile / fan_out;
        const uint64_t span = group / fan_out;
        const bool ends_group = tile % fan_out == fan_out - 1;
        if (threadIdx.x == 0) {
            publish(tiles[tile], own);
        }
        // The first wave reads tiles. The second reads groups, and its spare lane the span.
        if (const unsigned level = threadIdx.x / wave_size(); level < 2) {
            const unsigned lane = threadIdx.x % fan_out;
            const uint64_t number = level == 0 ? tile : group;
            const Slot *slot = nullptr;
            if (lane < number % fan_out) {
                slot = (level == 0 ? tiles : groups) + (number - number % fan_out + lane);
            } else if (level == 1 && lane == fan_out - 1 && span != 0) {
                slot = spans + (span - 1);
            }
            const uint64_t carry = wave_reduce(await(slot, identity), op, fan_out);
            if (lane_number() == 0) {
                found[level] = carry;
            }
            if (threadIdx.x == 0 && ends_group) {
                publish(groups[group], op(carry, own));
            }
        }
        __syncthreads();
        const uint64_t carry = op(found[1], found[0]);
        if (threadIdx.x == 0 && ends_group && group % fan_out == fan_out - 1) {
            publish(spans[span], op(carry, own));
        }
        return carry;
    }

    // In place of `before`, for a tile whose own carry is the identity, and which needs none. Only
    // the last of a group waits.
    template <class Op>
    CPRIM_DEVICE void skip(uint64_t tile, Op op, uint64_t identity) const {
        if (tile % fan_out == fan_out - 1) {
            before(tile, identity, op, identity);
        } else if (threadIdx.x == 0 && most_tiles_ > 1) {
            publish((static_cast<Slot *>(memory_) + 1)[tile], identity);
        }
    }

    // In place of `before`, where there are no more tiles than threads in a block, and the caller
    // combines them in its own way. `memory` then has the zeros for twice as many tiles.
    struct Pair {
        uint64_t first, second;
    };

    CPRIM_DEVICE void publish_pair(uint64_t tile, const Pair &own) const {
        if (threadIdx.x == 0) {
            publish(pair_slots(tile)[0], own.first);
            publish(pair_slots(tile)[1], own.second);
        }
    }

    // By the whole block. Thread t gets the pair of tile t, if that comes before `tile`.
    CPRIM_DEVICE Pair earlier_pair(uint64_t tile, const Pair &otherwise) const {
        const Slot *const slots = pair_slots(smaller(tile, threadIdx.x));
        return {await(threadIdx.x < tile ? slots : nullptr, otherwise.first),
                await(threadIdx.x < tile ? slots + 1 : nullptr, otherwise.second)};
    }

private:
    static constexpr unsigned fan_out = logical_lanes;

    // Each word has half of the carry below a flag, so no fence is needed between the two.
    struct Slot {
        uint64_t halves[2];
    };
    static constexpr uint64_t is_ready = uint64_t{1} << 32;

    CPRIM_DEVICE Slot *pair_slots(uint64_t tile) const {
        return static_cast<Slot *>(memory_) + 1 + 2 * tile;
    }

    static CPRIM_DEVICE void publish(Slot &slot, uint64_t carry) {
        store_fresh(&slot.halves[0], is_ready | (carry & UINT32_MAX));
        store_fresh(&slot.halves[1], is_ready | carry >> 32);
    }

    // The whole wave waits together. A lane with no slot gets the identity.
    static CPRIM_DEVICE uint64_t await(const Slot *slot, uint64_t identity) {
        uint64_t carry = identity;
        for (;;) {
            if (slot != nullptr) {
                const Slot seen = {{load_fresh(&slot->halves[0]), load_fresh(&slot->halves[1])}};
                if ((seen.halves[0] & seen.halves[1] & is_ready) != 0) {
                    carry = seen.halves[1] << 32 | (seen.halves[0] & UINT32_MAX);
                    slot = nullptr;
                }
            }
            if (!wave_any(slot != nullptr)) {
                return carry;
            }
            back_off();
        }
    }

    void *memory_; // the counter, in a slot of its own, and then the three levels
    uint64_t most_tiles_;
};

} // namespace cprim::detail
