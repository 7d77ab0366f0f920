// Finding one's way among ranked marks.
#pragma once

#include "search/sums.hpp"

namespace cprim::search {

constexpr uint32_t page_words = CPRIM_PAGE_STARTS / 32;

// The first mark in [from, end), or `end`. It reads two pages at most, however far that is.
CPRIM_DEVICE uint64_t next_mark(const cprim_ranked_marks &ranked, uint64_t from, uint64_t end) {
    while (from < end && ranked.state->matches_nothing == 0) {
        const uint64_t page = from / CPRIM_PAGE_STARTS;
        const uint64_t page_end = smaller((page + 1) * CPRIM_PAGE_STARTS, end);
        if (ranked.marks.used_pages[page] != 0) {
            for (; from < page_end; from = (from | 31) + 1) {
                if (const uint32_t bits = ranked.marks.words[from / 32] >> from % 32; bits != 0) {
                    return smaller(from + lowest_bit(bits), end);
                }
            }
        }
        if (page_end == end) {
            break;
        }
        const uint64_t pages = (end - 1) / CPRIM_PAGE_STARTS + 1;
        const uint64_t passed = sum_before(ranked.pages, page + 1);
        if (sum_before(ranked.pages, pages) == passed) {
            break;
        }
        from = holder_of(ranked.pages, passed, page + 1, pages) * CPRIM_PAGE_STARTS;
    }
    return end;
}

} // namespace cprim::search
