// Finding one's way in a ranked bitmap.
#pragma once

#include "search/kernel.hpp"
#include "search/sink/sink.h"

namespace cprim::search {

constexpr uint32_t page_words = CPRIM_PAGE_STARTS / 32;

CPRIM_DEVICE uint64_t matches_before(const cprim_ranked_bitmap &bitmap, uint64_t page) {
    return bitmap.group_sums[page / CPRIM_PAGE_GROUP] + bitmap.page_sums[page];
}

// The first of the pages [first, end) that does not have `count` matches, or `end`. The count is
// none or all.
CPRIM_DEVICE uint64_t first_page_without(const cprim_ranked_bitmap &bitmap, uint32_t count,
                                         uint64_t first, uint64_t end) {
    const uint64_t base = matches_before(bitmap, first) - first * count;
    const auto all_have_it = [&](uint64_t page) {
        return matches_before(bitmap, page) - page * count == base;
    };
    if (all_have_it(end)) {
        return end;
    }
    while (end - first > 1) {
        const uint64_t middle = first + (end - first) / 2;
        (all_have_it(middle) ? first : end) = middle;
    }
    return first;
}

// The first start in [from, end) that matches, or with `Matches` false that does not; or `end`. It
// reads two pages at most, however far that is.
template <bool Matches = true>
CPRIM_DEVICE uint64_t next_match(const cprim_ranked_bitmap &bitmap, uint64_t from, uint64_t end) {
    while (from < end) {
        const uint64_t page = from / CPRIM_PAGE_STARTS;
        const uint64_t page_end = smaller((page + 1) * CPRIM_PAGE_STARTS, end);
        if (bitmap.bits.used_pages[page] != (Matches ? 0 : CPRIM_FULL_PAGE)) {
            for (; from < page_end; from = (from | 31) + 1) {
                const uint32_t word = bitmap.bits.words[from / 32];
                if (const uint32_t bits = (Matches ? word : ~word) >> from % 32; bits != 0) {
                    return smaller(from + lowest_bit(bits), end);
                }
            }
        }
        if (page_end == end) {
            break;
        }
        from = first_page_without(bitmap, Matches ? 0 : CPRIM_PAGE_STARTS, page + 1,
                                  (end - 1) / CPRIM_PAGE_STARTS + 1) *
               CPRIM_PAGE_STARTS;
    }
    return end;
}

} // namespace cprim::search
