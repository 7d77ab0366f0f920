// Turns a match bitmap into positions in ascending order. Counting each page's matches tells where
// its positions go, and pages without any are never read.
#include "search/common/bitmap.hpp"
#include "search/common/list.hpp"

namespace cprim::search {
namespace {

constexpr uint32_t threads = CPRIM_SUM_GROUP;

CPRIM_DEVICE uint32_t count_page(const cprim_bitmap &bits, uint64_t page) {
    uint32_t count = 0;
    if (bits.used_pages[page] != 0) {
        CPRIM_UNROLL
        for (uint32_t i = 0; i < page_words; i += 4) {
            const auto vector = load<Chunk>(bits.words + page * page_words + i);
            CPRIM_UNROLL
            for (const uint32_t word : vector.word) {
                count += count_bits(word);
            }
        }
    }
    if (count == CPRIM_PAGE_STARTS) {
        bits.used_pages[page] = CPRIM_FULL_PAGE;
    }
    return count;
}

__global__ void __launch_bounds__(threads)
    scan_counts(cprim_scanned_bitmap bitmap, cprim_counters *counters, const uint32_t *is_needed) {
    await_previous_kernel();
    if (is_needed != nullptr && *is_needed == 0) {
        return;
    }
    make_prefix_sums(bitmap.sums, bitmap.pages, {}, counters->finished_blocks,
                     [&](uint64_t page) { return count_page(bitmap.bits, page); });
}

// By a wave.
CPRIM_DEVICE void list_page(const cprim_bitmap &bits, uint64_t page, const cprim_listing &listing,
                            uint64_t before) {
    static_assert(page_words == MaskRows::rows * min_wave_size);
    MaskRows masks;
    CPRIM_UNROLL
    for (uint32_t row = 0; row < MaskRows::rows; ++row) {
        const uint32_t word = row * wave_size() + lane_number();
        masks.mask[row] = word < page_words ? bits.words[page * page_words + word] : 0;
    }
    const uint64_t origin = listing.origin + page * CPRIM_PAGE_STARTS;
    list_masks<threads>(masks, listing.positions, before,
                        [&](uint32_t start) { return origin + start; });
}

// Each lane looks at a page, and then the wave lists those that have something to list. A
// wave's pages lie far apart, so that all waves share a stretch that is full of matches.
__global__ void __launch_bounds__(threads)
    list(cprim_scanned_bitmap bitmap, cprim_listing listing) {
    await_previous_kernel();
    if (blockIdx.x == 0 && threadIdx.x == 0 && listing.total.data != nullptr) {
        store_position(listing.total, 0, matches_before(bitmap, bitmap.pages));
    }
    for (uint64_t first = wave_number(); first < bitmap.pages; first += gridDim.x * threads) {
        const uint64_t page = smaller(first + lane_number() * wave_count(), bitmap.pages);
        const uint64_t before = matches_before(bitmap, page);
        const uint64_t after = matches_before(bitmap, smaller(page + 1, bitmap.pages));
        for (LaneMask lanes = wave_ballot(before < smaller(after, listing.positions.count));
             lanes != 0; lanes &= lanes - 1) {
            list_page(bitmap.bits, wave_shuffle(page, lowest_bit(lanes)), listing,
                      wave_shuffle(before, lowest_bit(lanes)));
        }
    }
}

} // namespace

extern "C" hipError_t cprim_launch_page_scan(const cprim_scanned_bitmap *bitmap,
                                             cprim_counters *counters, const uint32_t *is_needed,
                                             hipStream_t stream) {
    return launch_dependent(scan_counts, thread_for_each(bitmap->pages, threads, stream), *bitmap,
                            counters, is_needed);
}

extern "C" hipError_t cprim_launch_list(const cprim_scanned_bitmap *bitmap,
                                        const cprim_listing *listing, hipStream_t stream) {
    return launch_dependent(list, thread_for_each(bitmap->pages, threads, stream), *bitmap,
                            *listing);
}

} // namespace cprim::search
