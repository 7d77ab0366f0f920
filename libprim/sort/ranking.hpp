// A block's counting sort by one digit: it tells each item its slot.
//
// Each wave has neighbouring items and a counter for each digit. The waves count, the block scans
// the counters by digit and then by wave, and the waves take slots from them in the items' order.
// So equal digits can change places only within one round of one wave.
//
// Ballots prevent that. Atomics take a third of their instructions, and NVIDIA's cards serve a
// wave's lanes in order. As nobody promises that, whoever needs the order checks it, and turns to
// ballots if it is wrong.
#pragma once

#include "device/collectives.hpp"
#include "sort/radix.hpp"

namespace cprim::sort {

constexpr int batch = CPRIM_SORT_BATCH;

// A lane's items in some neighbouring rounds.
struct Batch {
    int first_round, first_item, items_left;

    CPRIM_DEVICE bool has_item(int i) const {
        return i * static_cast<int>(wave_size()) < items_left;
    }
    CPRIM_DEVICE int item(int i) const { return first_item + i * static_cast<int>(wave_size()); }
};

// A thread's share of the block's items: one in each round of its wave. Only the last batch of
// rounds may lack items, so only that pays for asking.
template <unsigned Threads, unsigned Rounds>
class Strip {
public:
    CPRIM_DEVICE explicit Strip(uint32_t count) {
        const auto batches = static_cast<int>((count + Threads * batch - 1) / (Threads * batch));
        const int wave_first = static_cast<int>(wave_in_block()) * batches * batch_items();
        const int items =
            larger(smaller(static_cast<int>(count) - wave_first, batches * batch_items()), 0);
        first_ = wave_first + static_cast<int>(lane_number());
        whole_batches_ = smaller(items / batch_items(), last_batch);
        last_items_ = items - whole_batches_ * batch_items();
    }

    CPRIM_DEVICE bool has_first_round() const { return whole_batches_ != 0; }

    // Calls visit(batch) in all lanes together.
    template <class Visit>
    CPRIM_FLATTEN CPRIM_DEVICE void for_each_batch(Visit visit) const {
        visit_whole_batches<0>(visit);
        if (last_items_ != 0) {
            visit(Batch{last_batch * batch, first_ + whole_batches_ * batch_items(),
                        last_items_ - static_cast<int>(lane_number())});
        }
    }

    // Calls visit(round, item) for the items that there are.
    template <class Visit>
    CPRIM_FLATTEN CPRIM_DEVICE void for_each(Visit visit) const {
        for_each_batch([&](const Batch &rounds) {
            CPRIM_UNROLL
            for (int i = 0; i < batch; ++i) {
                if (rounds.has_item(i)) {
                    visit(rounds.first_round + i, rounds.item(i));
                }
            }
        });
    }

private:
    static constexpr int last_batch = Rounds / batch - 1;
    static_assert(Rounds % batch == 0);

    static CPRIM_DEVICE int batch_items() { return batch * static_cast<int>(wave_size()); }

    // Not a loop, because clang does not unroll one that both ends early and has ballots.
    template <int Number, class Visit>
    CPRIM_FLATTEN CPRIM_DEVICE void visit_whole_batches(Visit &visit) const {
        if constexpr (Number < last_batch) {
            if (Number < whole_batches_) {
                visit(Batch{Number * batch, first_ + Number * batch_items(), batch_items()});
                visit_whole_batches<Number + 1>(visit);
            }
        }
    }

    int first_, whole_batches_, last_items_;
};

// Keeps the lanes among `peers` whose `value` has the same Bit as this lane's.
template <uint32_t Bit>
CPRIM_DEVICE LaneMask match_bit(LaneMask peers, uint32_t value) {
#if defined(__CUDA_ARCH__) && !defined(__HIP__)
    // nvcc would choose between two masks, which takes an instruction more.
    asm volatile("{.reg .pred set; .reg .b32 same; and.b32 same, %1, %2; setp.ne.u32 set, same, 0;"
                 "vote.sync.ballot.b32 same, set, 0xffffffff; @!set not.b32 same, same;"
                 "and.b32 %0, %0, same;}"
                 : "+r"(peers)
                 : "r"(value), "n"(1U << Bit));
    return peers;
#else
    const bool is_set = (value >> Bit & 1) != 0;
    const LaneMask set = wave_ballot(is_set);
    return peers & (is_set ? set : ~set);
#endif
}

template <uint32_t Bits = digit_bits>
CPRIM_DEVICE LaneMask match_digit(LaneMask peers, uint32_t digit) {
    if constexpr (Bits == 0) {
        return peers;
    } else {
        return match_bit<Bits - 1>(match_digit<Bits - 1>(peers, digit), digit);
    }
}

template <unsigned Threads>
class Ranking {
public:
    struct alignas(Chunk) Counters {
        uint32_t of_waves[Threads / min_wave_size * digits];
    };
    static_assert(Threads >= digits && sizeof(Counters) < CPRIM_RANKING_BYTES(Threads));

    CPRIM_DEVICE explicit Ranking(Counters &counters)
        : all_(counters.of_waves), own_(all_ + wave_in_block() * digits) {}

    CPRIM_DEVICE void clear() const {
        wave_sync();
        CPRIM_UNROLL
        for (uint32_t first = 0; first < digits; first += 4 * wave_size()) {
            store(own_ + first + 4 * lane_number(), Chunk{});
        }
        wave_sync();
    }

    CPRIM_DEVICE void count(uint32_t digit) const { atomicAdd(own_ + digit, 1U); }

    // These two are for the digit that is the thread's number, between the barriers that end the
    // counting and begin the taking.
    CPRIM_DEVICE uint32_t total() const {
        uint32_t sum = 0;
        for (uint32_t wave = 0; wave < Threads / wave_size(); ++wave) {
            sum += all_[wave * digits + threadIdx.x];
        }
        return sum;
    }

    CPRIM_DEVICE void start_at(uint32_t slot) const {
        for (uint32_t wave = 0; wave < Threads / wave_size(); ++wave) {
            uint32_t &counter = all_[wave * digits + threadIdx.x];
            const uint32_t counted = counter;
            counter = slot;
            slot += counted;
        }
    }

    // Calls put(round, item, slot) for each of the strip's items.
    template <unsigned Rounds, class DigitOf, class Put>
    CPRIM_DEVICE void take(const Strip<Threads, Rounds> &strip, bool needs_ballots,
                           DigitOf digit_of, Put put) const {
        // A batch's slots come first, so that its rounds need not wait for each other.
        const auto take_with = [&](auto take_one) {
            strip.for_each_batch([&](const Batch &rounds) {
                uint32_t slots[batch];
                CPRIM_UNROLL
                for (int i = 0; i < batch; ++i) {
                    wave_sync();
                    slots[i] = take_one(digit_of(rounds.first_round + i), rounds.has_item(i));
                }
                CPRIM_UNROLL
                for (int i = 0; i < batch; ++i) {
                    if (rounds.has_item(i)) {
                        put(rounds.first_round + i, rounds.item(i), slots[i]);
                    }
                }
            });
        };
        if (needs_ballots) {
            take_with(
                [&](uint32_t digit, bool has_item) { return take_in_order(digit, has_item); });
        } else if (strip.has_first_round() && is_crowded(digit_of(0))) {
            take_with(
                [&](uint32_t digit, bool has_item) { return take_in_crowd(digit, has_item); });
        } else {
            take_with([&](uint32_t digit, bool has_item) {
                return has_item ? atomicAdd(own_ + digit, 1U) : 0;
            });
        }
    }

private:
    static CPRIM_DEVICE LaneMask lower_lanes() { return (LaneMask{1} << lane_number()) - 1; }

    CPRIM_DEVICE bool is_crowded(uint32_t digit) const {
        const auto sharing = [&](uint32_t lane) {
            return count_bits(wave_ballot(digit == shuffle_word(digit, lane)));
        };
        return larger(sharing(0), sharing(wave_size() / 2)) > wave_size() * 3 / 8;
    }

    // Atomics on one counter take turns. So the first lane takes for all that share its digit.
    CPRIM_DEVICE uint32_t take_in_crowd(uint32_t digit, bool has_item) const {
        const bool follows = digit == shuffle_word(digit, 0) && has_item;
        const LaneMask crowd_lanes = wave_ballot(follows);
        const bool leads = lane_number() == 0;
        const uint32_t taken = has_item && (leads || !follows)
                                   ? atomicAdd(own_ + digit, leads ? count_bits(crowd_lanes) : 1)
                                   : 0;
        const uint32_t first = shuffle_word(taken, 0);
        return follows ? first + count_bits(crowd_lanes & lower_lanes()) : taken;
    }

    // By the whole wave. Lower lanes get lower slots.
    CPRIM_DEVICE uint32_t take_in_order(uint32_t digit, bool has_item) const {
        const LaneMask peers = match_digit(wave_ballot(has_item), digit);
        const uint32_t slot = own_[digit] + count_bits(peers & lower_lanes());
        wave_sync();
        if (peers >> lane_number() == 1) {
            own_[digit] = slot + 1;
        }
        return slot;
    }

    uint32_t *all_, *own_;
};

} // namespace cprim::sort
