// Finding one's way in a scanned bitmap.
#pragma once

#include "device/prefix_sums.hpp"
#include "search/common/launch.hpp"
#include "search/common/matches.h"

namespace cprim::search {

constexpr uint32_t page_words = CPRIM_PAGE_STARTS / 32;

CPRIM_DEVICE uint64_t matches_before(const cprim_scanned_bitmap &bitmap, uint64_t page) {
    return sum_before(bitmap.sums, page);
}

// The first page from `first` on that does not have `count` matches, which is none or all; or the
// first past the starts below `limit`.
CPRIM_DEVICE uint64_t first_page_without(const cprim_scanned_bitmap &bitmap, uint32_t count,
                                         uint64_t first, uint64_t limit) {
    uint64_t end = (limit - 1) / CPRIM_PAGE_STARTS + 1;
    const uint64_t base = matches_before(bitmap, first) - first * count;
    const auto all_have_it = [&](uint64_t page) {
        return matches_before(bitmap, page) - page * count == base;
    };
    first = all_have_it(end) ? end : first;
    while (end - first > 1) {
        const uint64_t middle = first + (end - first) / 2;
        (all_have_it(middle) ? first : end) = middle;
    }
    return first;
}

// The first start in [from, end) that matches, or with `Matches` false that does not; or `end`. It
// reads two pages at most, however far that is.
template <bool Matches = true>
CPRIM_DEVICE uint64_t next_match(const cprim_scanned_bitmap &bitmap, uint64_t from, uint64_t end) {
    // Where matches are dense, the next is most often in the same word or the one after.
    if (Matches && from + 32 < end) {
        const uint32_t *const words = bitmap.bits.words + from / 32;
        const uint64_t pair = words[0] | uint64_t{words[1]} << 32;
        if (const uint64_t bits = pair >> from % 32; bits != 0) {
            return smaller(from + lowest_bit(bits), end);
        }
    }
    while (from < end) {
        const uint64_t page = from / CPRIM_PAGE_STARTS;
        const uint64_t page_end = smaller((page + 1) * CPRIM_PAGE_STARTS, end);
        if (bitmap.bits.used_pages[page] != (Matches ? 0 : CPRIM_FULL_PAGE)) {
            const uint32_t *const words = bitmap.bits.words + page * page_words;
            const auto pair = [&](uint32_t i) {
                return load<uint64_t>(words + 2 * i) ^ (Matches ? 0 : ~0ULL);
            };
            uint32_t i = from % CPRIM_PAGE_STARTS / 64;
            uint64_t bits = pair(i) & ~0ULL << from % 64;
            const uint32_t last = (page_end - 1) % CPRIM_PAGE_STARTS / 64;
            while (bits == 0 && i < last) {
                bits = pair(++i);
            }
            if (bits != 0) {
                return smaller(page * CPRIM_PAGE_STARTS + 64 * i + lowest_bit(bits), end);
            }
        }
        if (page_end == end) {
            break;
        }
        const uint32_t count = Matches ? 0 : CPRIM_PAGE_STARTS;
        from = first_page_without(bitmap, count, page + 1, end) * CPRIM_PAGE_STARTS;
    }
    return end;
}

} // namespace cprim::search
