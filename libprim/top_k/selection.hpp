// A block picks the first k of some nodes on one level of the tree, by radix select. Histograms of
// one digit after another close in on the k-th node. One more pass lists all the nodes before it,
// and as many of its equals as there is room for, in the order of their numbers.
#pragma once

#include "device/collectives.hpp"
#include "sort/key_order.hpp"
#include "top_k/job.h"

#include <cprim/detail/view.hpp>

namespace cprim::sort {

constexpr uint32_t selection_threads = 512;
constexpr uint32_t fan_out = CPRIM_FAN_OUT;

// The children of some parents, as far as they are `within` the row.
struct Nodes {
    cprim_view level;
    Range within;
    const uint64_t *parents; // in order; NULL for all
    uint64_t parent_count;

    CPRIM_DEVICE uint64_t first_child(uint64_t i) const {
        return (parents != nullptr ? parents[i] : within.begin / fan_out + i) * fan_out;
    }
};

template <class Scalar>
class Selection {
public:
    CPRIM_DEVICE Selection(const Nodes &nodes, const cprim_key_order &order, uint64_t k)
        : nodes_(nodes), order_(order), ties_wanted_(k) {}

    // By the whole block. It ends with a barrier.
    CPRIM_DEVICE void write(uint64_t *picked) {
        if (ties_wanted_ < nodes_.within.size()) {
            find_threshold();
        }
        list(picked);
    }

private:
    using Word = WordOf<Scalar>;
    static constexpr uint32_t threads = selection_threads;
    static constexpr uint32_t bin_bits = 11;
    static constexpr uint32_t thread_bins = (1 << bin_bits) / threads;
    static constexpr uint32_t share = 8; // the neighbouring nodes that a thread takes at once
    static constexpr uint32_t parent_shares = fan_out / share;

    // A thread's nodes, with a bit for each in the masks.
    struct Share {
        uint64_t first;
        Word keys[share]; // of the present field
        uint32_t before, tied;
    };
    struct alignas(share * sizeof(Scalar) < 16 ? share * sizeof(Scalar) : 16) Scalars {
        Scalar bits[share];
    };

    CPRIM_DEVICE uint64_t share_count() const { return nodes_.parent_count * parent_shares; }

    // Gives the nodes that exist, and are tied in the earlier fields.
    CPRIM_DEVICE uint32_t load_share(Share &own, Scalars &loaded) const {
        const cprim_view &level = nodes_.level;
        const auto exists = [&](uint32_t i) {
            return own.first + i - nodes_.within.begin < nodes_.within.size();
        };
        const bool is_wide = level.indices == nullptr && level.stride == sizeof(Scalar) &&
                             reinterpret_cast<uintptr_t>(level.data) % alignof(Scalars) == 0;
        if (is_wide && field_ == 0 && exists(0) && exists(share - 1)) {
            loaded = load<Scalars>(static_cast<const Scalar *>(level.data) + own.first);
            return low_bits(share);
        }
        uint32_t open = 0;
        CPRIM_NO_UNROLL
        for (uint32_t i = 0; i < share; ++i) {
            const int side = !exists(i)    ? 1
                             : field_ == 0 ? 0
                                           : compare_fields(item_address(level, own.first + i),
                                                            pivot_, 0, field_, order_);
            own.before |= (side < 0 ? 1U : 0U) << i;
            open |= (side == 0 ? 1U : 0U) << i;
        }
        CPRIM_UNROLL
        for (uint32_t i = 0; i < share; ++i) {
            loaded.bits[i] =
                (open >> i & 1) != 0
                    ? load<Scalar>(item_address(level, own.first + i) + field_ * sizeof(Scalar))
                    : 0;
        }
        return open;
    }

    CPRIM_DEVICE Share share_at(uint64_t number) const {
        Share own = {};
        if (number >= share_count()) {
            return own;
        }
        own.first = nodes_.first_child(number / parent_shares) + number % parent_shares * share;
        Scalars loaded;
        const uint32_t open = load_share(own, loaded);
        with_key_function<Scalar>(order_, [&](auto key_of) {
            CPRIM_UNROLL
            for (uint32_t i = 0; i < share; ++i) {
                own.keys[i] = key_of(loaded.bits[i]);
            }
        });
        uint32_t lower = 0;
        CPRIM_UNROLL
        for (uint32_t i = 0; i < share; ++i) {
            lower |= own.keys[i] < prefix_ ? 1U << i : 0;
            own.tied |= (own.keys[i] & known_bits_) == prefix_ ? 1U << i : 0;
        }
        own.before |= lower & open;
        own.tied &= open;
        return own;
    }

    // Adds `bits` bits to the prefix. Gives whether all the nodes that are still tied are wanted.
    CPRIM_DEVICE bool narrow(uint32_t shift, uint32_t bits) {
        struct Bin {
            uint64_t before, count;
            uint32_t digit;
        };
        CPRIM_SHARED(uint32_t[1 << bin_bits], histogram);
        CPRIM_SHARED(Bin, found);
        uint32_t *const own = histogram + threadIdx.x * thread_bins;
        uint64_t counts[thread_bins] = {};
        // The counters have 32 bits.
        constexpr uint64_t most_shares = UINT32_MAX / share;
        for (uint64_t first = 0; first < share_count(); first += most_shares) {
            for (uint32_t i = 0; i < thread_bins; ++i) {
                own[i] = 0;
            }
            __syncthreads();
            const uint64_t end = smaller(first + most_shares, share_count());
            for (uint64_t number = first + threadIdx.x; number < end; number += threads) {
                if (const Share nodes = share_at(number); nodes.tied != 0) {
                    CPRIM_UNROLL
                    for (uint32_t i = 0; i < share; ++i) {
                        if ((nodes.tied >> i & 1) != 0) {
                            atomicAdd(histogram + (nodes.keys[i] >> shift & low_bits(bits)), 1U);
                        }
                    }
                }
            }
            __syncthreads();
            CPRIM_UNROLL
            for (uint32_t i = 0; i < thread_bins; ++i) {
                counts[i] += own[i];
            }
        }
        uint64_t sum = 0;
        CPRIM_UNROLL
        for (const uint64_t count : counts) {
            sum += count;
        }
        uint64_t before = block_exclusive_sum<threads>(sum).before;
        CPRIM_UNROLL
        for (uint32_t i = 0; i < thread_bins; ++i) {
            if (before < ties_wanted_ && ties_wanted_ <= before + counts[i]) {
                found = {before, counts[i], threadIdx.x * thread_bins + i};
            }
            before += counts[i];
        }
        __syncthreads();
        ties_wanted_ -= found.before;
        prefix_ |= Word{found.digit} << shift;
        known_bits_ |= Word{low_bits(bits)} << shift;
        return found.count == ties_wanted_;
    }

    // A tied node stands for the fields that are known.
    CPRIM_DEVICE void go_to_next_field() {
        uint64_t tied = 0;
        for (uint64_t number = threadIdx.x; number < share_count(); number += threads) {
            if (const Share nodes = share_at(number); nodes.tied != 0) {
                tied = nodes.first + lowest_bit(nodes.tied);
            }
        }
        pivot_ = item_address(nodes_.level, block_reduce<threads>(tied, [](uint64_t a, uint64_t b) {
                                  return larger(a, b);
                              }));
        ++field_;
        prefix_ = 0;
        known_bits_ = 0;
    }

    CPRIM_DEVICE void find_threshold() {
        for (;; go_to_next_field()) {
            for (uint32_t shift = 8 * sizeof(Scalar); shift != 0;) {
                const uint32_t bits = smaller(shift, bin_bits);
                shift -= bits;
                if (narrow(shift, bits)) {
                    return;
                }
            }
            if (field_ + 1 == order_.fields) {
                return;
            }
        }
    }

    CPRIM_DEVICE void list(uint64_t *picked) const {
        uint64_t before = 0;
        uint64_t tied = 0;
        for (uint64_t first = 0; first < share_count(); first += threads) {
            const Share own = share_at(first + threadIdx.x);
            const Scanned<uint32_t> lower =
                block_exclusive_sum<threads>(count_bits(own.before) << 16 | count_bits(own.tied));
            uint64_t tie = tied + (lower.before & 0xffff);
            uint64_t *to = picked + before + (lower.before >> 16) + smaller(tie, ties_wanted_);
            for (uint32_t marks = own.before | own.tied; marks != 0; marks &= marks - 1) {
                const uint32_t child = lowest_bit(marks);
                if ((own.before >> child & 1) != 0 || tie++ < ties_wanted_) {
                    *to++ = own.first + child;
                }
            }
            before += lower.total >> 16;
            tied += lower.total & 0xffff;
        }
        __syncthreads();
    }

    const Nodes &nodes_;
    const cprim_key_order &order_;

    // A node is tied if it equals the pivot in the earlier fields, and has the prefix in this one.
    const unsigned char *pivot_ = nullptr;
    uint32_t field_ = 0;
    Word prefix_ = 0, known_bits_ = 0;
    uint64_t ties_wanted_;
};

} // namespace cprim::sort
