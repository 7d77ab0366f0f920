// A row, read from its end. The suffix that recurs `shift` items earlier is then the common prefix
// of the row and of the row from item `shift` on.
#pragma once

#include "device/collectives.hpp"
#include "search/common/launch.hpp"
#include "search/common/row_list.hpp"
#include "search/suffix/job.h"

namespace cprim::search {

// Part of such a row. Its items are counted in 32 bits, which halves the arithmetic.
template <class T>
struct Slice {
    const T *end;
    uint32_t first, count; // of the items that lie inside the row

    CPRIM_DEVICE bool has(uint32_t i) const { return i - first < count; }
    // Item i + more. A constant that is kept apart from i costs nothing.
    CPRIM_DEVICE const T *at(uint32_t i, uint32_t more = 0) const { return end - 1 - i - more; }
};

template <class T>
struct ReversedRow {
    const T *end;
    uint64_t size;
    uint64_t longest; // below `size`

    // The offset may have wrapped a little below 0.
    CPRIM_DEVICE Slice<T> from(uint64_t offset) const {
        const auto signed_offset = static_cast<int64_t>(offset);
        const int64_t first = larger(-signed_offset, 0);
        const int64_t count = static_cast<int64_t>(size) - signed_offset - first;
        return {end - signed_offset, static_cast<uint32_t>(first),
                static_cast<uint32_t>(smaller(larger(count, 0), 1 << 30))};
    }
};

// The longer repeat wins, and then the shift that the caller prefers.
struct BestRepeat {
    bool takes_latest;
    cprim_repeat repeat{};

    CPRIM_DEVICE cprim_repeat better(cprim_repeat a, cprim_repeat b) const {
        const bool is_a =
            a.length != b.length ? a.length > b.length : (a.shift < b.shift) == takes_latest;
        return {is_a ? a.length : b.length, is_a ? a.shift : b.shift};
    }

    // Of some shifts, as bits.
    CPRIM_DEVICE uint32_t preferred(uint32_t shifts) const {
        return takes_latest ? lowest_bit(shifts) : bit_width(shifts) - 1;
    }

    CPRIM_DEVICE void offer(uint64_t length, uint64_t shift) {
        repeat = better(repeat, {length, shift});
    }
};

} // namespace cprim::search
