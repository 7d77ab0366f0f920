// Extends a chunk's candidates: the shifts that match `matched` items, and may match more. A round
// reads the chunk once however many they are, because of how close they can be:
//
//   - If the closest two are more than matched / 2 apart, all are extended by that gap. Those
//     stretches do not overlap, and `matched` grows by half or more.
//   - If not, the gap is a period of what they match. Say the row's start keeps that period for p
//     items, and a candidate for e. It then matches exactly min(p, e) items, unless p = e. Those
//     that are left match p items, and are more than p / 2 apart.
//
// So a periodic row takes a few rounds, and no row more than two for each growth by half.
#pragma once

#include "search/suffix/row.hpp"

namespace cprim::search {

constexpr uint32_t chunk_words = CPRIM_SUFFIX_CHUNK / 32;
constexpr uint32_t no_bit = ~0U;
constexpr unsigned pairs_in_flight = 4; // of items that a thread compares; more would spill

// A bit for each shift of a chunk, and above those a bit for each word that has any.
struct ChunkBits {
    uint32_t words[chunk_words];
    uint32_t used[chunk_words / 32];

    // By the whole block, and ends in a barrier. Bit i + more becomes test(i, more), also some way
    // past `count`.
    template <unsigned InFlight, class Test>
    static CPRIM_DEVICE void fill(uint32_t *to, uint32_t count, Test test) {
        const uint32_t lane = lane_number();
        CPRIM_NO_UNROLL
        for (uint32_t first = (threadIdx.x - lane) * InFlight; first < count;
             first += InFlight * blockDim.x) {
            bool votes[InFlight];
            CPRIM_UNROLL
            for (unsigned i = 0; i < InFlight; ++i) {
                votes[i] = test(first + lane, i * wave_size());
            }
            CPRIM_UNROLL
            for (unsigned i = 0; i < InFlight; ++i) {
                const LaneMask lanes = wave_ballot(votes[i]);
                if (lane % 32 == 0) {
                    to[(first + lane) / 32 + i * (wave_size() / 32)] =
                        static_cast<uint32_t>(lanes >> lane);
                }
            }
        }
        __syncthreads();
    }

    CPRIM_DEVICE void note_used(uint32_t word_count) {
        fill<1>(used, word_count,
                [&](uint32_t word, uint32_t) { return word < word_count && words[word] != 0; });
    }

    // The first bit in the words after that one.
    CPRIM_DEVICE uint32_t first_after(uint32_t word, uint32_t word_count) const {
        uint32_t group = word / 32;
        uint32_t later = used[group] & ~1U << word % 32;
        while (later == 0 && ++group * 32 < word_count) {
            later = used[group];
        }
        word = group * 32 + (later != 0 ? lowest_bit(later) : 0);
        return later != 0 ? word * 32 + lowest_bit(words[word]) : no_bit;
    }

    // The last bit in the words before that one.
    CPRIM_DEVICE uint32_t last_before(uint32_t word) const {
        uint32_t group = word / 32;
        uint32_t earlier = used[group] & low_bits(word % 32);
        while (earlier == 0 && group > 0) {
            earlier = used[--group];
        }
        word = group * 32 + bit_width(earlier) - 1;
        return earlier != 0 ? word * 32 + bit_width(words[word]) - 1 : no_bit;
    }
};

struct ChunkStorage {
    ChunkBits candidates, breaks;
    uint32_t candidate_before[chunk_words]; // the last, before each word
};

CPRIM_DEVICE ChunkStorage &chunk_storage() {
    CPRIM_SHARED(ChunkStorage, storage);
    return storage;
}

// True if not `is_inside`. Neither item is read then.
template <class T>
CPRIM_DEVICE bool differ(bool is_inside, const T *a, const T *b) {
    const T one = is_inside ? load<T>(a) : 0;
    const T other = is_inside ? load<T>(b) : 1;
    return one != other;
}

// How many items are equal from those two on, up to `most`. By the whole block.
template <class T>
CPRIM_DEVICE uint64_t common_length(const ReversedRow<T> &row, uint64_t earlier, uint64_t later,
                                    uint64_t most) {
    const uint32_t own = (threadIdx.x - lane_number()) * pairs_in_flight + lane_number();
    for (uint64_t done = 0; done < most; done += pairs_in_flight * blockDim.x) {
        const Slice<T> a = row.from(earlier + done + own);
        const Slice<T> b = row.from(later + done + own);
        uint32_t found = no_bit;
        CPRIM_UNROLL
        for (unsigned i = pairs_in_flight; i-- > 0;) {
            const uint32_t at = i * wave_size();
            found = differ(at < b.count, a.at(at), b.at(at)) ? own + at : found;
        }
        if (__syncthreads_or(found != no_bit) != 0) {
            return smaller(done + block_reduce<CPRIM_SUFFIX_THREADS>(
                                      found, [](uint32_t x, uint32_t y) { return smaller(x, y); }),
                           most);
        }
    }
    return most;
}

// Every thread of the block has one of these, and makes each call. Bit i is the shift origin + i.
template <class T>
class Extension {
public:
    CPRIM_DEVICE Extension(const ReversedRow<T> &row, uint64_t origin, uint32_t word_count,
                           BestRepeat &best)
        : row_(row), storage_(chunk_storage()), origin_(origin), word_count_(word_count),
          best_(best) {}

    // There is a candidate, and each matches that many items. Returns whether any matches
    // `longest`. Just those are then left as candidates.
    CPRIM_DEVICE bool run(uint64_t matched) {
        bool any = true;
        while (any && matched < row_.longest) {
            const Spacing spacing = measure();
            const uint64_t gap = spacing.gap != no_bit ? spacing.gap : row_.longest;
            const bool is_periodic = 2 * gap <= matched;
            const uint64_t goal =
                is_periodic
                    ? matched + common_length(row_, matched - gap, matched, row_.longest - matched)
                    : smaller(matched + gap, row_.longest);
            // A break at a bit says that the item `ahead` of that shift is not as it should be.
            const uint64_t ahead = is_periodic ? gap : matched;
            const uint64_t reach = smaller(is_periodic ? goal + 1 : goal, row_.longest) - ahead;
            const uint64_t end = spacing.last + reach;
            const auto count = static_cast<uint32_t>(smaller(end, 32 * word_count_));
            if (is_periodic) {
                find_period_breaks(count, gap);
            } else {
                find_mismatches(count, matched, static_cast<uint32_t>(smaller(reach, count)));
            }
            const uint32_t break_words = (count + 31) / 32;
            storage_.breaks.note_used(break_words);
            const uint64_t model = is_periodic ? origin_ + count : matched + count - spacing.last;
            const uint64_t last_break =
                count + common_length(row_, model, origin_ + count + ahead, end - count);
            any = settle(break_words, last_break, ahead, goal, is_periodic && goal < row_.longest);
            matched = goal;
        }
        return any;
    }

private:
    struct Spacing {
        uint32_t gap, last; // the least between candidates, and the last of them
    };

    CPRIM_DEVICE Spacing measure() {
        storage_.candidates.note_used(word_count_);
        Spacing own{no_bit, 0};
        for (uint32_t word = threadIdx.x; word < word_count_; word += blockDim.x) {
            uint32_t previous = storage_.candidates.last_before(word);
            storage_.candidate_before[word] = previous;
            uint32_t bits = storage_.candidates.words[word];
            own.last = bits != 0 ? word * 32 + bit_width(bits) - 1 : own.last;
            for (; bits != 0 && own.gap > 1; bits &= bits - 1) {
                const uint32_t bit = word * 32 + lowest_bit(bits);
                own.gap = previous != no_bit ? smaller(own.gap, bit - previous) : own.gap;
                previous = bit;
            }
        }
        return block_reduce<CPRIM_SUFFIX_THREADS>(own, [](Spacing a, Spacing b) {
            return Spacing{smaller(a.gap, b.gap), larger(a.last, b.last)};
        });
    }

    CPRIM_DEVICE void find_period_breaks(uint32_t count, uint64_t period) {
        const Slice<T> items = row_.from(origin_);
        const Slice<T> later = row_.from(origin_ + period);
        const Slice<T> both{nullptr, items.first,
                            larger(later.first + later.count, items.first) - items.first};
        ChunkBits::fill<pairs_in_flight>(
            storage_.breaks.words, count, [&](uint32_t bit, uint32_t more) {
                return differ(both.has(bit + more), items.at(bit, more), later.at(bit, more));
            });
    }

    // Between each candidate's next `reach` items and the row's own.
    CPRIM_DEVICE void find_mismatches(uint32_t count, uint64_t matched, uint32_t reach) {
        const Slice<T> wanted = row_.from(matched);
        const Slice<T> items = row_.from(origin_ + matched);
        ChunkBits::fill<pairs_in_flight>(
            storage_.breaks.words, count, [&](uint32_t bit, uint32_t more) {
                const uint32_t word = bit / 32 + more / 32;
                const uint32_t near = storage_.candidates.words[word] << (31 - bit % 32);
                const uint32_t far = storage_.candidate_before[word];
                const uint32_t depth = near != 0 ? 32 - bit_width(near) : bit + more - far;
                return differ(depth < reach && bit + more < items.count, wanted.at(depth),
                              items.at(bit, more));
            });
    }

    // Offers what each candidate matches as far as `goal`, and keeps those that reach it.
    // If the row's start loses its period at `goal`, only a candidate that does so too can go on.
    CPRIM_DEVICE bool settle(uint32_t break_words, uint64_t last_break, uint64_t ahead,
                             uint64_t goal, bool ends_period) {
        bool any = false;
        for (uint32_t word = threadIdx.x; word < break_words; word += blockDim.x) {
            uint32_t bits = storage_.candidates.words[word];
            if (bits == 0) {
                continue;
            }
            const uint32_t breaks = storage_.breaks.words[word];
            const uint32_t after = storage_.breaks.first_after(word, break_words);
            const uint64_t far = (after != no_bit ? after : last_break) - word * 32;
            uint32_t kept = 0;
            // Those before one break end together, so the lowest matches the most.
            while (bits != 0) {
                const uint32_t lowest = lowest_bit(bits);
                const uint64_t next =
                    breaks >> lowest != 0 ? lowest + lowest_bit(breaks >> lowest) : far;
                const uint32_t group = bits & low_bits(next + 1);
                bits ^= group;
                if (ahead + next - lowest < goal) {
                    best_.offer(ahead + next - lowest, origin_ + word * 32 + lowest);
                    continue;
                }
                const uint64_t exact =
                    ahead + next - goal; // the bit that matches just `goal` items
                const uint32_t reaching = group & low_bits(exact + 1);
                best_.offer(goal, origin_ + word * 32 + best_.preferred(reaching));
                kept |= ends_period ? reaching & ~low_bits(exact) : reaching;
            }
            storage_.candidates.words[word] = kept;
            any = any || kept != 0;
        }
        return __syncthreads_or(any) != 0;
    }

    const ReversedRow<T> &row_;
    ChunkStorage &storage_;
    const uint64_t origin_;
    const uint32_t word_count_;
    BestRepeat &best_;
};

} // namespace cprim::search
