// Which bin an item is in. A binner is called with the item's bits, and with what to do if it has
// one.
#pragma once

#include "device/batch.hpp"
#include "device/work_list.hpp"
#include "histogram/job.h"

#include <cprim/detail/view.hpp>

namespace cprim::histogram {

using namespace detail;

CPRIM_DEVICE uint64_t count_bins(const cprim_histogram_job &job) {
    return job.edges.count != 0 ? larger(actual_count(job.edges), 1) - 1 : job.counts.count;
}

// The bin is the integer itself.
template <class Word>
class ByValue {
public:
    static constexpr uint32_t table_bytes_per_bin = 0;

    CPRIM_DEVICE ByValue(const cprim_histogram_job &job, unsigned char * /*table*/)
        : last_(static_cast<Word>(smaller<uint64_t>(
              job.counts.count - 1,
              static_cast<Word>(~Word{0}) >> (job.scalar.kind == CPRIM_SIGNED ? 1 : 0)))) {}

    template <class Count>
    CPRIM_DEVICE void operator()(Word bits, Count count) const {
        if (bits <= last_) {
            count(bits);
        }
    }

    template <class Body>
    CPRIM_DEVICE void with_quickest(Body body) const {
        body(*this);
    }

private:
    Word last_;
};

// Items become keys, whose unsigned order is theirs. An edge becomes a threshold: the least key
// that is not below it. So every comparison is exact, whatever the two types. The bin is guessed as
// if the edges were even, and is searched for only if the thresholds say that the guess is wrong.
template <class Word, bool IsFloat, bool HasTable>
class ByEdges {
    using Key = std::conditional_t<sizeof(Word) == 8, uint64_t, uint32_t>;
    using Float = FloatOf<Key>;
    // Many bins need a more precise guess.
    using Real = std::conditional_t<HasTable, Float, double>;

public:
    static constexpr uint32_t table_bytes_per_bin = sizeof(Key);

    // The whole block fills the table of thresholds, which is ready after a barrier.
    // NOLINTNEXTLINE(readability-non-const-parameter): it is written as keys
    CPRIM_DEVICE ByEdges(const cprim_histogram_job &job, unsigned char *table)
        : job_(job), table_(reinterpret_cast<Key *>(table)) {
        const auto bins = static_cast<uint32_t>(count_bins(job));
        if (bins != 0 && is_reachable(0) && !is_below_all(bins)) {
            measure(bins);
        }
        for (uint32_t i = threadIdx.x; HasTable && i <= last_bin_ + 1; i += blockDim.x) {
            table_[i] = compute_threshold(i);
        }
    }

    template <class Count>
    CPRIM_DEVICE void operator()(Word bits, Count count) const {
        const Key word = widened(bits);
        const Key key = key_of(word);
        const Real distance =
            IsFloat ? bit_cast<Float>(word) - origin_ : static_cast<Real>(key - lowest_);
        auto bin = static_cast<uint32_t>(std::fmax(scaled(distance), Real{0}));
        const Key low = threshold(bin);
        if (key - low >= threshold(bin + 1) - low) {
            if (key < lowest_ || key > highest_) {
                return;
            }
            bin = find_owner(last_bin_ + 1, [&](uint32_t i) { return threshold(i) <= key; });
        }
        count(bin);
    }

    // By the whole block. Calls `body` with this binner, or with a quicker one that does the same.
    template <class Body>
    CPRIM_DEVICE void with_quickest(Body body) const {
        if constexpr (checks_guess) {
            if (is_guess_right()) {
                // The same as key - lowest_, with no choice by the sign.
                const Key flipped = is_signed() ? Key{1} << (8 * sizeof(Word) - 1) : 0;
                const Key origin = lowest_ - (is_signed() ? sign - flipped : 0);
                body([&](Word bits, auto count) {
                    const Key distance = (bits ^ flipped) - origin;
                    if (distance <= highest_ - lowest_) {
                        count(static_cast<uint32_t>(scaled(static_cast<Real>(distance))));
                    }
                });
                return;
            }
        }
        body(*this);
    }

private:
    static constexpr Key sign = Key{1} << (8 * sizeof(Key) - 1);

    // Items this narrow take longer to look up in the table than to read.
    static constexpr bool checks_guess = HasTable && !IsFloat && sizeof(Word) == 2;

    // It may be below 0.
    CPRIM_DEVICE Real scaled(Real distance) const {
        return std::fmin(std::fma(distance, scale_, offset_), last_guess_);
    }

    // The guess is monotonic. So if it is right at both ends of each bin, it is always right.
    CPRIM_DEVICE bool is_guess_right() const {
        const auto lies_in = [&](Key key, uint32_t first_bin, uint32_t last_bin) {
            const Real guess = scaled(static_cast<Real>(key - lowest_));
            return guess >= static_cast<Real>(first_bin) && guess < static_cast<Real>(last_bin + 1);
        };
        __syncthreads();
        // This keeps the guesses within the bins even if the edges do not ascend.
        bool is_right = lowest_ <= highest_ && lies_in(lowest_, 0, last_bin_) &&
                        lies_in(highest_, 0, last_bin_);
        for (uint32_t i = threadIdx.x; i <= last_bin_; i += blockDim.x) {
            is_right &= table_[i] == table_[i + 1] ||
                        (lies_in(table_[i], i, i) && lies_in(table_[i + 1] - 1, i, i));
        }
        return __syncthreads_or(is_right ? 0 : 1) == 0;
    }

    CPRIM_DEVICE bool is_signed() const { return !IsFloat && job_.scalar.kind == CPRIM_SIGNED; }

    CPRIM_DEVICE void measure(uint32_t bins) {
        last_bin_ = is_reachable(bins - 1)
                        ? bins - 1
                        : find_owner(bins, [&](uint32_t i) { return is_reachable(i); });
        lowest_ = key_of_edge(0, true);
        highest_ = key_of_edge(bins, false);

        // An integer that is on an edge must not be guessed to lie just below it.
        const double start = IsFloat ? edge(0) : edge(0) - 1.0 / 16;
        const double scale = bins / (edge(bins) - edge(0));
        scale_ = static_cast<Real>(scale);
        offset_ = static_cast<Real>((value_of(lowest_) - start) * scale);
        origin_ = IsFloat ? static_cast<Real>(value_of(lowest_)) : 0;
        last_guess_ = static_cast<Real>(last_bin_);
    }

    CPRIM_DEVICE Key widened(Word bits) const {
        if constexpr (sizeof(Word) == sizeof(Key)) {
            return bits;
        } else if constexpr (IsFloat) {
            return bit_cast<Key>(job_.scalar.type == CPRIM_F16 ? from_f16(bits) : from_bf16(bits));
        } else {
            // NOLINTNEXTLINE(bugprone-signed-char-misuse): it is a number
            return is_signed() ? static_cast<Key>(static_cast<std::make_signed_t<Word>>(bits))
                               : bits;
        }
    }

    // Both zeros have the same key, and NaNs lie outside the infinities.
    CPRIM_DEVICE Key key_of(Key word) const {
        return IsFloat && (word & sign) != 0 ? 0 - word
                                             : word ^ (IsFloat || is_signed() ? sign : 0);
    }

    CPRIM_DEVICE double value_of(Key key) const {
        if (IsFloat) {
            return bit_cast<Float>(key < sign ? 0 - key : key ^ sign);
        }
        return is_signed() ? static_cast<double>(static_cast<std::make_signed_t<Key>>(key ^ sign))
                           : static_cast<double>(key);
    }

    CPRIM_DEVICE bool has_own_edges() const { return job_.edges.type == job_.scalar.type; }

    CPRIM_DEVICE Key own_edge(uint32_t i) const {
        return key_of(widened(load<Word>(item_address(job_.edges, i))));
    }

    CPRIM_DEVICE double edge(uint32_t i) const {
        return has_own_edges() ? value_of(own_edge(i)) : load<double>(item_address(job_.edges, i));
    }

    // An edge of F64 may lie outside the integers that a key can stand for.
    CPRIM_DEVICE bool is_reachable(uint32_t i) const {
        return IsFloat || has_own_edges() ||
               std::ceil(edge(i)) < (is_signed() ? 1.0 : 2.0) * static_cast<double>(sign);
    }
    CPRIM_DEVICE bool is_below_all(uint32_t i) const { return !IsFloat && edge(i) < value_of(0); }

    // Of the nearest value above the edge, or below it, that there is.
    CPRIM_DEVICE Key key_of_edge(uint32_t i, bool rounds_up) const {
        if (has_own_edges()) {
            return own_edge(i);
        }
        const auto exact = load<double>(item_address(job_.edges, i));
        if (IsFloat) {
            const auto nearest = static_cast<Float>(exact);
            const Key key = key_of(bit_cast<Key>(nearest));
            return rounds_up ? key + (nearest < exact ? 1 : 0) : key - (nearest > exact ? 1 : 0);
        }
        const cprim_scalar integers = {0, job_.scalar.kind, sizeof(Key)};
        return key_of(static_cast<Key>(float_to_integer<uint64_t>(
            rounds_up ? std::ceil(exact) : std::floor(exact), integers)));
    }

    // The last bin ends just past the highest key, which may wrap round to 0.
    CPRIM_DEVICE Key compute_threshold(uint32_t i) const {
        return i > last_bin_ || lowest_ > highest_ ? highest_ + 1 : key_of_edge(i, true);
    }

    CPRIM_DEVICE Key threshold(uint32_t i) const {
        return HasTable ? table_[i] : compute_threshold(i);
    }

    const cprim_histogram_job &job_;
    Key *table_;
    Key lowest_ = 1, highest_ = 0; // of the keys that have a bin
    uint32_t last_bin_ = 0;
    Real origin_ = 0, scale_ = 0, offset_ = 0, last_guess_ = 0;
};

} // namespace cprim::histogram
