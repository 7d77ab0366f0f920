// A block sorts keys in its shared memory, stably. They stay where they are: what moves are entries
// of 16 bits of a key above its index.
//
// Two passes by the 16 highest bits that differ leave few keys tied, and a thread puts each short
// run of those in order. Only if a long run is out of order does the block sort by all the bits,
// from the lowest up.
#pragma once

#include "sort/ranking.hpp"

namespace cprim::sort {

// What a block has learnt from its earlier sorts. It never changes a result.
struct Experience {
    bool needs_ballots = false;
    uint32_t skipped_shortcuts = 0; // still to skip, since the highest bits did not suffice
};

template <class Scalar>
class BlockSort {
public:
    static constexpr uint32_t threads = CPRIM_FINISH_THREADS;

    CPRIM_DEVICE BlockSort(Scalar *keys, uint32_t count, uint32_t *entries,
                           const cprim_key_order &order)
        : keys_(keys), count_(count), entries_(entries), order_(order), strip_(count) {}

    // Loads the keys, between barriers of its own. Afterwards `index` gives their order.
    CPRIM_DEVICE void run(const Scalar *from, Experience &experience) const {
        const Span span = load_keys(from);
        const uint32_t width = bit_width(span.highest - span.lowest);
        if (width == 0) {
            block_loop<threads>(
                count_, [&](ptrdiff_t slot) { entries_[slot] = static_cast<uint32_t>(slot); });
            __syncthreads();
            return;
        }
        for (;;) {
            const bool takes_shortcut = width <= half_bits || experience.skipped_shortcuts == 0;
            const uint32_t lowest_shift = takes_shortcut ? larger(width, half_bits) - half_bits : 0;
            for (uint32_t shift = lowest_shift; shift < width; shift += half_bits) {
                sort_by(span.lowest, shift, width - shift > digit_bits, shift == lowest_shift,
                        experience.needs_ballots);
            }
            const Outcome outcome =
                takes_shortcut ? order_ties(lowest_shift != 0) : Outcome::unsure;
            if (outcome == Outcome::sorted || (outcome == Outcome::unsure && is_in_order())) {
                experience.skipped_shortcuts -= takes_shortcut ? 0 : 1;
                return;
            }
            if (takes_shortcut && outcome == Outcome::unsure) {
                experience.skipped_shortcuts = shortcuts_to_skip;
            } else {
                experience.needs_ballots = true;
            }
        }
    }

    CPRIM_DEVICE uint32_t index(ptrdiff_t slot) const { return half(slot, 0); }

private:
    using Word = WordOf<Scalar>;
    static constexpr uint32_t rounds = CPRIM_FINISH_THREAD_KEYS;
    static constexpr uint32_t half_bits = 16;
    static constexpr int longest_run = 16;
    static constexpr uint32_t shortcuts_to_skip = 3;

    struct Span {
        Word lowest, highest;
    };
    enum class Outcome { sorted, unsure, unstable };

    // Threads put ties in order through an entry's lower half, while others read the upper.
    using Half [[gnu::may_alias]] = uint16_t;
    CPRIM_DEVICE Half &half(ptrdiff_t slot, int which) const {
        return reinterpret_cast<Half *>(entries_)[2 * slot + which];
    }

    CPRIM_DEVICE Word key_at(uint32_t index) const { return key_of<Word>(keys_[index], order_); }

    CPRIM_DEVICE Span load_keys(const Scalar *from) const {
        const auto join = [](const Span &a, const Span &b) {
            return Span{smaller(a.lowest, b.lowest), larger(a.highest, b.highest)};
        };
        Word loaded[rounds] = {};
        strip_.for_each([&](int round, int i) { loaded[round] = load<Scalar>(from + i); });
        __syncthreads();
        Span span = {~Word{0}, 0};
        with_key_function<Scalar>(order_, [&](auto key_of) {
            strip_.for_each([&](int round, int i) {
                keys_[i] = static_cast<Scalar>(loaded[round]);
                const Word key = key_of(loaded[round]);
                span = join(span, {key, key});
            });
        });
        return block_reduce<threads>(span, join);
    }

    // By one or two digits of each key's distance from the lowest.
    CPRIM_DEVICE void sort_by(Word lowest, uint32_t shift, bool has_two_digits, bool is_first,
                              bool needs_ballots) const {
        CPRIM_SHARED(Ranking<threads>::Counters, counters);
        const Ranking<threads> ranking(counters);
        uint32_t held[rounds] = {};
        with_key_function<Scalar>(order_, [&](auto key_of) {
            const auto entry = [&](uint32_t index) {
                const Word distance = key_of(keys_[index]) - lowest;
                return (static_cast<uint32_t>(distance >> shift) << half_bits) + index;
            };
            if (is_first) {
                strip_.for_each(
                    [&](int round, int i) { held[round] = entry(static_cast<uint32_t>(i)); });
            } else {
                strip_.for_each([&](int round, int slot) { held[round] = entry(index(slot)); });
            }
        });
        for (int byte = 2;; ++byte) {
            const auto digit_of = [&](int round) { return byte_of(held[round], byte); };
            ranking.clear();
            strip_.for_each([&](int round, int) { ranking.count(digit_of(round)); });
            __syncthreads();
            ranking.start_at(block_exclusive_sum<threads>(ranking.total()).before);
            __syncthreads();
            ranking.take(strip_, needs_ballots, digit_of,
                         [&](int round, int, uint32_t slot) { entries_[slot] = held[round]; });
            __syncthreads();
            if (byte == 3 || !has_two_digits) {
                return;
            }
            strip_.for_each([&](int round, int slot) { held[round] = entries_[slot]; });
        }
    }

    // An insertion sort of the run that starts there, unless it is too long.
    CPRIM_DEVICE bool order_run(int first) const {
        const auto count = static_cast<int>(count_);
        const uint16_t tied = half(first, 1);
        if (first + longest_run < count && half(first + longest_run, 1) == tied) {
            return false;
        }
        for (int next = first + 1; next < count && half(next, 1) == tied; ++next) {
            const uint16_t moved = half(next, 0);
            const Word key = key_at(moved);
            int slot = next;
            for (; slot > first && key < key_at(index(slot - 1)); --slot) {
                half(slot, 0) = half(slot - 1, 0);
            }
            half(slot, 0) = moved;
        }
        return true;
    }

    // After the shortcut. The entries must ascend.
    CPRIM_DEVICE Outcome order_ties(bool has_lower_bits) const {
        // An odd share keeps the threads on different banks.
        const uint32_t share = (count_ + threads - 1) / threads | 1;
        const uint32_t first = smaller(threadIdx.x * share, count_ - 1);
        const uint32_t last = smaller(first + share, count_ - 1);
        uint32_t entry = entries_[last];
        uint32_t ties = 0; // bit i: slot first + i has the same bits as the next
        bool descends = false;
        for (uint32_t slot = last; slot-- > first;) {
            const uint32_t next = entry;
            entry = entries_[slot];
            descends |= next < entry;
            ties = 2 * ties + ((entry ^ next) >> half_bits == 0 ? 1 : 0);
        }
        const bool continues = first != 0 && (entries_[first - 1] ^ entry) >> half_bits == 0;
        if (__syncthreads_or(descends ? 1 : 0) != 0) {
            return Outcome::unstable;
        }
        if (!has_lower_bits) {
            return Outcome::sorted;
        }
        bool has_long_run = false;
        for (uint32_t starts = ties & ~(2 * ties + (continues ? 1 : 0)); starts != 0;
             starts &= starts - 1) {
            has_long_run |= !order_run(static_cast<int>(first + lowest_bit(starts)));
        }
        return __syncthreads_or(has_long_run ? 1 : 0) != 0 ? Outcome::unsure : Outcome::sorted;
    }

    CPRIM_DEVICE bool is_in_order() const {
        const uint32_t share = (count_ + threads - 1) / threads | 1;
        const auto first = static_cast<int>(smaller(threadIdx.x * share, count_ - 1));
        const auto last = static_cast<int>(smaller((threadIdx.x + 1) * share, count_ - 1));
        bool descends = false;
        with_key_function<Scalar>(order_, [&](auto key_of) {
            uint32_t at = index(first);
            Word key = key_of(keys_[at]);
            for (int slot = first + 1; slot <= last; ++slot) {
                const uint32_t next_at = index(slot);
                const Word next = key_of(keys_[next_at]);
                descends |= next < key || (next == key && next_at < at);
                at = next_at;
                key = next;
            }
        });
        return __syncthreads_or(descends ? 1 : 0) == 0;
    }

    Scalar *keys_;
    uint32_t count_;
    uint32_t *entries_;
    const cprim_key_order &order_;
    Strip<threads, rounds> strip_;
};

} // namespace cprim::sort
