// Marks the words of the input in which a key may end. Each thread takes eight words at a time.
#include "search/keys/filter.hpp"
#include "search/keys/scan.hpp"

namespace cprim::keys {
namespace {

constexpr unsigned own_words = 8;
constexpr unsigned earlier_words = CPRIM_LONGEST_GRAM / word_bytes;
using Window = Words<earlier_words + own_words>;

// A bit for each of the thread's words, if the gram that ends `end` bytes into it is in the filter.
template <unsigned N>
CPRIM_DEVICE uint32_t look_up(const cprim_keys &set, const uint32_t *shared_filter,
                              const Window &window, uint32_t gram_bytes, uint32_t end) {
    uint32_t words[own_words + N - 1];
    CPRIM_UNROLL
    for (unsigned i = 0; i < own_words + N - 1; ++i) {
        words[i] = __byte_perm(window.word[earlier_words - N + i],
                               window.word[earlier_words - N + i + 1], 0x3210 + 0x1111 * end);
    }
    GramHash hashes[own_words];
    uint32_t missing[own_words];
    uint32_t least_missing = ~0U;
    CPRIM_UNROLL
    for (unsigned i = 0; i < own_words; ++i) {
        hashes[i] = GramHash::of<N>(words + i, gram_bytes);
        missing[i] = hashes[i].shared_bits() &
                     ~shared_filter[hashes[i].word_among(CPRIM_SHARED_FILTER_WORDS)];
        least_missing = smaller(least_missing, missing[i]);
    }
    if (least_missing != 0) {
        return 0;
    }
    // All the loads are in flight before the first is used.
    uint32_t found[own_words];
    CPRIM_UNROLL
    for (unsigned i = 0; i < own_words; ++i) {
        const uint32_t word = hashes[i].word_among(set.global_filter_words);
        found[i] = missing[i] == 0 ? load<uint32_t>(set.global_filter + word) : 0;
    }
    uint32_t mask = 0;
    CPRIM_UNROLL
    for (unsigned i = 0; i < own_words; ++i) {
        mask |= (hashes[i].global_bits() & ~found[i]) == 0 ? 1U << i : 0;
    }
    return mask;
}

__global__ void __launch_bounds__(CPRIM_FILTER_THREADS, CPRIM_FILTER_BLOCKS)
    filter(const CPRIM_GRID_CONSTANT cprim_key_job job) {
    const cprim_keys &set = job.set;
    struct alignas(Chunk) Table {
        uint32_t words[CPRIM_SHARED_FILTER_WORDS];
    };
    CPRIM_SHARED(Table, table);
    for (unsigned i = 4 * threadIdx.x; i < CPRIM_SHARED_FILTER_WORDS; i += 4 * blockDim.x) {
        store(table.words + i, load<Chunk>(set.shared_filter + i));
    }
    __syncthreads();

    const InputBytes input = bytes_of(job);
    const uint32_t first_end = smaller(set.item_bytes, word_bytes);
    auto *const masks = reinterpret_cast<uint8_t *>(job.candidates);
    for_each_below(job.candidate_words * sizeof *job.candidates, [&](uint64_t i) {
        const uint64_t offset = (i * own_words - earlier_words) * word_bytes - job.skew;
        Window window = input.fetch<earlier_words + own_words, vector_bytes>(offset);
        input.prefetch(offset + uint64_t{gridDim.x} * blockDim.x * own_words * word_bytes);
        if (set.fold_case) {
            CPRIM_UNROLL
            for (uint32_t &word : window.word) {
                word = fold_letters(word);
            }
        }
        uint32_t mask = 0;
        CPRIM_NO_UNROLL
        for (uint32_t c = 0; c < set.class_count; ++c) {
            const cprim_key_class &each = set.classes[c];
            CPRIM_NO_UNROLL
            for (uint32_t end = first_end; end <= word_bytes; end += each.stride) {
                mask |= with_gram_words(each.gram_bytes, [&](auto count) {
                    return look_up<decltype(count)::value>(set, table.words, window,
                                                           each.gram_bytes, end);
                });
            }
        }
        masks[i] = static_cast<uint8_t>(mask);
    });
}

} // namespace
} // namespace cprim::keys

hipError_t cprim_launch_key_filter(const cprim_key_job *job, hipStream_t stream) {
    using namespace cprim::keys;
    const uint64_t masks = job->candidate_words * sizeof *job->candidates;
    return cprim::launch(
        filter, resident_grid(*job, masks, CPRIM_FILTER_THREADS, CPRIM_FILTER_BLOCKS, stream),
        *job);
}
