// Which items are kept: those that compare with a value, or those that start a run.
#pragma once

#include "device/batch.hpp"
#include "device/comparator.hpp"
#include "device/launch.hpp"
#include "device/tile.hpp"
#include "select/marks.h"

namespace cprim::selection {

using namespace detail;

CPRIM_DEVICE uint64_t count_items(const cprim_mark_job &job) {
    const bool lacks_value = actual_count(job.value) < job.value.count;
    return lacks_value ? 0 : smaller(actual_count(job.tested), actual_count(job.partner));
}

struct AddSums {
    CPRIM_DEVICE cprim_mark_sum operator()(const cprim_mark_sum &a, const cprim_mark_sum &b) const {
        return {a.marked + b.marked, larger(a.past_last, b.past_last)};
    }
};

CPRIM_DEVICE void write_marked(const cprim_marks &marks, uint64_t marked) {
    marks.totals->marked = marked;
    if (marks.total.data != nullptr) {
        store_position(marks.total, 0, marked);
    }
}

// Run r ends where mark r + 1 is.
CPRIM_DEVICE void end_run(const cprim_out &lengths, const cprim_mark_sum &before, uint64_t end) {
    if (before.marked != 0 && before.marked <= lengths.count) {
        store_position(lengths, before.marked - 1, end + 1 - before.past_last);
    }
}

// No test knows that the very first key starts a run.
CPRIM_DEVICE bool starts_first_run(const cprim_mark_job &job, uint64_t i) {
    return job.marks_runs && i == 0;
}

// A test is told of each tile, and then asked about its items. It may be asked past the last.

template <class Word>
class ScalarTile {
public:
    using Scalar = Word;

    static CPRIM_DEVICE void load(const cprim_view &view, uint64_t first, uint32_t count) {
        load_tile(reinterpret_cast<unsigned char *>(words()), view, sizeof(Word), first, count);
        await_tiles();
    }

    // There is room for the item before the first.
    static CPRIM_DEVICE Word *words() {
        return reinterpret_cast<Word *>(tile_memory() + tile_alignment);
    }
};

template <class Word>
class ComparesWithValue : public ScalarTile<Word> {
public:
    CPRIM_DEVICE explicit ComparesWithValue(const cprim_mark_job &job)
        : comparator_(job.how), condition_(comparator_.condition(item_address(job.value, 0))) {}

    CPRIM_DEVICE bool operator()(uint32_t j) const {
        return comparator_.may_hold(condition_, {nullptr, this->words()[j]});
    }

private:
    FieldComparator<Word> comparator_;
    typename FieldComparator<Word>::Condition condition_;
};

// A byte has so few values that each is compared once, with or without its case.
class IsAcceptedByte : public ScalarTile<uint8_t> {
public:
    CPRIM_DEVICE explicit IsAcceptedByte(const cprim_mark_job &job) {
        static_assert(tile_threads == 256);
        CPRIM_SHARED(uint8_t[256], answers);
        const FieldComparator<uint8_t> comparator(job.how);
        const auto condition = comparator.condition(item_address(job.value, 0));
        answers[threadIdx.x] =
            comparator.may_hold(condition, {nullptr, static_cast<uint8_t>(threadIdx.x)}) ? 1 : 0;
        answers_ = answers;
    }

    // A bit for each of the 32 items from j on, a multiple of 32.
    CPRIM_DEVICE uint32_t word_at(uint32_t j) const {
        const auto bytes = detail::load<Packed<uint8_t, 32>>(words() + j);
        uint32_t word = 0;
        CPRIM_UNROLL
        for (uint32_t i = 0; i < 32; ++i) {
            word += uint32_t{answers_[bytes[i]]} << i;
        }
        return word;
    }

private:
    const uint8_t *answers_;
};

// All NaNs are equal, and so are both zeros. For integers the two exceptions never apply.
template <class Word>
class KeyEquality {
public:
    CPRIM_DEVICE explicit KeyEquality(const cprim_number_format &format)
        : magnitude_(static_cast<Word>(format.infinity != 0 ? format.sign - 1 : UINT64_MAX)),
          infinity_(static_cast<Word>(format.infinity != 0 ? format.infinity : UINT64_MAX)) {}

    CPRIM_DEVICE bool differ(Word a, Word b) const {
        const Word lesser = smaller<Word>(a & magnitude_, b & magnitude_);
        const bool is_exception = ((a | b) & magnitude_) == 0 || lesser > infinity_;
        return (is_exception ? a : b) != a;
    }

private:
    Word magnitude_, infinity_;
};

template <class Word, bool IsFloat>
class StartsRun : public ScalarTile<Word> {
public:
    CPRIM_DEVICE explicit StartsRun(const cprim_mark_job &job) : keys_(job.how.format) {}

    static CPRIM_DEVICE void load(const cprim_view &view, uint64_t first, uint32_t count) {
        const bool has_previous = threadIdx.x == 0 && first != 0;
        const Word previous = has_previous ? detail::load<Word>(item_address(view, first - 1)) : 0;
        load_tile(reinterpret_cast<unsigned char *>(ScalarTile<Word>::words()), view, sizeof(Word),
                  first, count);
        if (threadIdx.x == 0) {
            ScalarTile<Word>::words()[-1] = previous;
        }
        await_tiles();
    }

    CPRIM_DEVICE bool operator()(uint32_t j) const {
        const Word *const key = this->words() + j;
        return IsFloat ? keys_.differ(key[-1], key[0]) : key[-1] != key[0];
    }

private:
    KeyEquality<Wide<Word>> keys_;
};

// Either test, on tuples. They are read where they are.
class TestsTuples {
public:
    using Scalar = void;

    CPRIM_DEVICE explicit TestsTuples(const cprim_mark_job &job) : job_(job) {}

    CPRIM_DEVICE void load(const cprim_view & /*view*/, uint64_t first, uint32_t count) {
        range_ = {first, first + count};
    }

    CPRIM_DEVICE bool operator()(uint32_t j) const {
        const uint64_t i = range_.begin + j;
        if (i >= range_.end) {
            return false;
        }
        const unsigned char *const item = item_address(job_.tested, i);
        if (!job_.marks_runs) {
            return (relation(item, item_address(job_.value, 0), job_.how) & job_.how.accepted) != 0;
        }
        const unsigned char *const previous = item_address(job_.tested, larger(i, 1) - 1);
        const KeyEquality<uint64_t> fields(job_.how.format);
        const uint32_t bytes = job_.how.scalar_bytes;
        CPRIM_NO_UNROLL
        for (uint32_t at = 0; at < job_.how.item_bytes; at += bytes) {
            if (fields.differ(load_scalar(previous + at, bytes), load_scalar(item + at, bytes))) {
                return true;
            }
        }
        return false;
    }

private:
    const cprim_mark_job &job_;
    Range range_{};
};

// Calls `body` with a null pointer to the test for scalars of that width.
template <class Word, class Body>
hipError_t with_scalar_test(const cprim_mark_job &job, Body body) {
    if (!job.marks_runs) {
        using Test = std::conditional_t<sizeof(Word) == 1, IsAcceptedByte, ComparesWithValue<Word>>;
        return body(static_cast<Test *>(nullptr));
    }
    return job.how.format.infinity != 0
               ? body(static_cast<StartsRun<Word, (sizeof(Word) > 1)> *>(nullptr))
               : body(static_cast<StartsRun<Word, false> *>(nullptr));
}

} // namespace cprim::selection
