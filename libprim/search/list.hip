// Turns marks into positions in ascending order. Counting each page's marks tells where its
// positions go, and pages without any are never read.
#include "search/marks.hpp"

namespace cprim::search {
namespace {

__global__ void __launch_bounds__(CPRIM_SUM_GROUP) rank(cprim_ranked_marks ranked) {
    make_sums(ranked.pages, *ranked.tally, [&](uint64_t page) {
        uint32_t count = 0;
        if (ranked.marks.used_pages[page] != 0 && ranked.state->matches_nothing == 0) {
            CPRIM_UNROLL
            for (uint32_t i = 0; i < page_words; i += 4) {
                const auto chunk = load<Chunk>(ranked.marks.words + page * page_words + i);
                CPRIM_UNROLL
                for (const uint32_t word : chunk.word) {
                    count += count_bits(word);
                }
            }
        }
        return uint64_t{count};
    });
}

template <class Position>
CPRIM_DEVICE void list_word(Position *to, uint32_t count, uint64_t origin, uint32_t bits) {
    CPRIM_NO_UNROLL
    for (uint32_t i = 0; i < count; ++i, bits &= bits - 1) {
        to[i] = static_cast<Position>(origin | lowest_bit(bits));
    }
}

// By a wave, each lane taking a word in turn, so that neighbours write neighbouring positions.
CPRIM_DEVICE void list_page(const cprim_marks &marks, uint64_t page, const cprim_out &positions,
                            uint64_t before) {
    constexpr uint32_t most_rows = page_words / min_wave_size;
    const uint32_t lane = threadIdx.x % wave_size();
    uint32_t words[most_rows];
    uint64_t counts = 0; // 16 bits for each row
    CPRIM_UNROLL
    for (uint32_t row = 0; row < most_rows; ++row) {
        const uint32_t word = row * wave_size() + lane;
        words[row] = word < page_words ? marks.words[page * page_words + word] : 0;
        counts |= uint64_t{count_bits(words[row])} << 16 * row;
    }
    const uint64_t running = wave_running_sum(counts);
    const uint64_t totals = wave_shuffle(running, wave_size() - 1);
    CPRIM_UNROLL
    for (uint32_t row = 0; row < most_rows; ++row) {
        const uint64_t origin = page * CPRIM_PAGE_STARTS + (row * wave_size() + lane) * 32;
        const uint64_t first =
            smaller(before + ((running - counts) >> 16 * row & 0xffff), positions.count);
        const auto count =
            static_cast<uint32_t>(smaller(positions.count - first, count_bits(words[row])));
        if (count_bytes(positions.type) == 4) {
            list_word(static_cast<uint32_t *>(positions.data) + first, count, origin, words[row]);
        } else {
            list_word(static_cast<uint64_t *>(positions.data) + first, count, origin, words[row]);
        }
        before += totals >> 16 * row & 0xffff;
    }
}

// Each lane looks at a page, and then the wave lists those that have something to list.
__global__ void __launch_bounds__(CPRIM_SUM_GROUP)
    list(cprim_ranked_marks ranked, cprim_listing listing) {
    const cprim_sums &pages = ranked.pages;
    if (blockIdx.x == 0 && threadIdx.x == 0) {
        store_position(listing.total, 0, sum_before(pages, pages.count));
    }
    for (uint64_t first = uint64_t{blockIdx.x} * blockDim.x; first < pages.count;
         first += gridDim.x * blockDim.x) {
        const uint64_t page = smaller(first + threadIdx.x, pages.count);
        const uint64_t before = sum_before(pages, page);
        const uint64_t after = sum_before(pages, smaller(page + 1, pages.count));
        for (LaneMask lanes = wave_ballot(before < smaller(after, listing.positions.count));
             lanes != 0; lanes &= lanes - 1) {
            list_page(ranked.marks, wave_shuffle(page, lowest_bit(lanes)), listing.positions,
                      wave_shuffle(before, lowest_bit(lanes)));
        }
    }
}

} // namespace
} // namespace cprim::search

hipError_t cprim_launch_rank(const cprim_ranked_marks *ranked, hipStream_t stream) {
    using namespace cprim::search;
    return cprim::launch(rank, summing_shape(ranked->pages, stream), *ranked);
}

hipError_t cprim_launch_list(const cprim_ranked_marks *ranked, const cprim_listing *listing,
                             hipStream_t stream) {
    using namespace cprim::search;
    return cprim::launch(list, summing_shape(ranked->pages, stream), *ranked, *listing);
}
