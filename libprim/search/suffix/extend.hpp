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

// A bit for each shift of a chunk, and above those a bit for each word that has any.
struct ChunkBits {
    uint32_t words[chunk_words];
    uint32_t used[chunk_words / 32];

    // By the whole block, between barriers. Bit i becomes `test(i)`, for whole waves of bits.
    template <class Test>
    static CPRIM_DEVICE void fill(uint32_t *to, uint32_t count, Test test) {
        constexpr unsigned in_flight = 4;
        for (uint32_t first = threadIdx.x - lane_number(); first < count;
             first += in_flight * blockDim.x) {
            bool votes[in_flight];
            CPRIM_UNROLL
            for (unsigned i = 0; i < in_flight; ++i) {
                const uint32_t bit = first + i * blockDim.x + lane_number();
                votes[i] = test(smaller(bit, count - 1)) & (bit < count);
            }
            CPRIM_UNROLL
            for (unsigned i = 0; i < in_flight; ++i) {
                const uint32_t bit = first + i * blockDim.x + lane_number();
                const LaneMask lanes = wave_ballot(votes[i]);
                if (bit % 32 == 0 && bit < count) {
                    to[bit / 32] = static_cast<uint32_t>(lanes >> lane_number());
                }
            }
        }
        __syncthreads();
    }

    CPRIM_DEVICE void note_used(uint32_t word_count) {
        fill(used, word_count, [&](uint32_t word) { return words[word] != 0; });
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

// The first i in [from, end) for which test(i), or `end`. By the whole block.
template <class Test>
CPRIM_DEVICE uint64_t first_where(uint64_t from, uint64_t end, Test test) {
    constexpr unsigned in_flight = 8;
    for (; from < end; from += in_flight * blockDim.x) {
        uint64_t found = end;
        CPRIM_UNROLL
        for (unsigned i = in_flight; i-- > 0;) {
            const uint64_t at = smaller(from + i * blockDim.x + threadIdx.x, end - 1);
            found = test(at) ? at : found;
        }
        if (__syncthreads_or(found < end) != 0) {
            return block_pick(found, [](uint64_t a, uint64_t b) { return smaller(a, b); });
        }
    }
    return end;
}

// Every thread of the block has one of these, and makes each call. Bit i is the shift origin + i.
template <class T>
class Extension {
public:
    CPRIM_DEVICE Extension(const ReversedRow<T> &row, ChunkStorage &storage, uint64_t origin,
                           uint32_t word_count, BestRepeat &best)
        : row_(row), storage_(storage), origin_(origin), word_count_(word_count), best_(best) {}

    // There is a candidate.
    CPRIM_DEVICE void run(uint64_t matched) {
        for (bool any = true; any && matched < row_.longest;) {
            const Spacing spacing = measure();
            const uint64_t gap = spacing.gap != no_bit ? spacing.gap : row_.longest;
            const bool is_periodic = 2 * gap <= matched;
            const uint64_t goal =
                is_periodic
                    ? gap + first_where(matched - gap, row_.longest - gap,
                                        [&](uint64_t i) { return row_.differs(i, i + gap); })
                    : smaller(matched + gap, row_.longest);
            // A break at bit i says that the item `ahead` of its shift is not as it should be.
            const uint64_t ahead = is_periodic ? gap : matched;
            const uint64_t reach = smaller(is_periodic ? goal + 1 : goal, row_.longest) - ahead;
            const uint64_t end = spacing.last + reach;
            const auto count = static_cast<uint32_t>(smaller(end, 32 * word_count_));
            const auto is_break = [&](uint64_t bit, uint32_t candidate) {
                const bool matters = candidate != no_bit && bit - candidate < reach;
                const uint64_t model = is_periodic ? origin_ + bit : matched + bit - candidate;
                return row_.differs(model, matters ? origin_ + bit + ahead : nowhere) & matters;
            };
            ChunkBits::fill(storage_.breaks.words, count,
                            [&](uint32_t bit) { return is_break(bit, candidate_at(bit)); });
            const uint32_t break_words = (count + 31) / 32;
            storage_.breaks.note_used(break_words);
            const uint64_t last_break =
                first_where(count, end, [&](uint64_t bit) { return is_break(bit, spacing.last); });
            any = settle(break_words, last_break, ahead, goal, is_periodic);
            matched = goal;
        }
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
            for (uint32_t bits = storage_.candidates.words[word]; bits != 0; bits &= bits - 1) {
                own.last = word * 32 + lowest_bit(bits);
                own.gap = previous != no_bit ? smaller(own.gap, own.last - previous) : own.gap;
                previous = own.last;
            }
        }
        return block_pick(own, [](Spacing a, Spacing b) {
            return Spacing{smaller(a.gap, b.gap), larger(a.last, b.last)};
        });
    }

    // The last candidate up to that bit.
    CPRIM_DEVICE uint32_t candidate_at(uint32_t bit) const {
        const uint32_t near = storage_.candidates.words[bit / 32] << (31 - bit % 32);
        const uint32_t far = storage_.candidate_before[bit / 32];
        return near != 0 ? bit + bit_width(near) - 32 : far;
    }

    // Offers what each candidate matches as far as `goal`, and keeps those that may match more.
    CPRIM_DEVICE bool settle(uint32_t break_words, uint64_t last_break, uint64_t ahead,
                             uint64_t goal, bool is_periodic) {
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
            for (; bits != 0; bits &= bits - 1) {
                const uint32_t bit = lowest_bit(bits);
                const uint64_t length =
                    ahead + (breaks >> bit != 0 ? lowest_bit(breaks >> bit) : far - bit);
                best_.offer(smaller(length, goal), origin_ + word * 32 + bit);
                kept |= (is_periodic ? length == goal : length >= goal) ? 1U << bit : 0;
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
