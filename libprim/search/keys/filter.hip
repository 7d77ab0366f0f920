// Marks the words of the input in which a key may end. Each thread takes eight words at a time.
#include "device/bytes.hpp"
#include "search/keys/filter.hpp"
#include "search/keys/matcher.hpp"

namespace cprim::keys {
namespace {

constexpr unsigned own_words = 8;
constexpr unsigned earlier_words = CPRIM_LONGEST_GRAM / word_bytes;
using Window = Words<earlier_words + own_words>;

// Of eight values, the one whose number is that of the one bit. An index would move the array to
// memory.
CPRIM_DEVICE uint32_t chosen(const uint32_t *values, uint32_t bit) {
    uint32_t pairs[own_words / 2];
    CPRIM_UNROLL
    for (unsigned i = 0; i < own_words / 2; ++i) {
        const uint32_t even = values[2 * i];
        const uint32_t odd = values[2 * i + 1];
        pairs[i] = (bit & 0xaa) != 0 ? odd : even;
    }
    const uint32_t low = (bit & 0xcc) != 0 ? pairs[1] : pairs[0];
    const uint32_t high = (bit & 0xcc) != 0 ? pairs[3] : pairs[2];
    return (bit & 0xf0) != 0 ? high : low;
}

// Likewise: on AMD an index would copy the kernel's arguments to scratch memory.
CPRIM_DEVICE cprim_key_class class_at(const cprim_keys &set, uint32_t number) {
#ifdef __HIP_DEVICE_COMPILE__
    cprim_key_class found = set.classes[0];
    CPRIM_UNROLL
    for (uint32_t i = 1; i < CPRIM_KEY_CLASSES; ++i) {
        const cprim_key_class other = set.classes[i];
        if (i == number) {
            found = other;
        }
    }
    return found;
#else
    return set.classes[number];
#endif
}

CPRIM_DEVICE bool is_in_shared(const uint32_t *shared_filter, const Gram &gram) {
    const GramHash hash(gram.shared_sum);
    return (hash.shared_bits() & ~shared_filter[hash.word_among(CPRIM_SHARED_FILTER_WORDS)]) == 0;
}

CPRIM_DEVICE bool is_in_global(const cprim_keys &set, uint32_t sum) {
    const GramHash hash(sum);
    const auto found = load<uint32_t>(set.global_filter + hash.word_among(set.global_filter_words));
    return (hash.global_bits() & ~found) == 0;
}

// A bit for each of the thread's words, if the gram that ends `end` bytes into it is in the filter.
template <unsigned N>
CPRIM_DEVICE uint32_t look_up(const cprim_keys &set, const uint32_t *shared_filter,
                              const Window &window, const cprim_key_class &of_class, uint32_t end) {
    uint32_t sums[own_words];
    uint32_t mask = 0;
    CPRIM_UNROLL
    for (unsigned i = 0; i < own_words; ++i) {
        const Gram gram = gram_in<N>(window.word + earlier_words - N + i, end, of_class);
        sums[i] = gram.sum;
        mask |= is_in_shared(shared_filter, gram) ? 1U << i : 0;
    }
    const bool skips_words = of_class.stride > word_bytes;
    mask &= skips_words ? 0x55 : 0xff;
    for (uint32_t left = mask; left != 0; left &= left - 1) {
        const uint32_t bit = left & (0 - left);
        mask ^= is_in_global(set, chosen(sums, bit)) ? 0 : bit;
    }
    return skips_words ? mask * 3 : mask;
}

// Likewise for a stride of less than a word. A wave loops as often as its busiest lane, so the
// grams that pass at any end share one loop.
template <unsigned N>
CPRIM_DEVICE uint32_t look_up_at_each_end(const cprim_keys &set, const uint32_t *shared_filter,
                                          const Window &window, const cprim_key_class &of_class) {
    const uint32_t *const words = window.word + earlier_words - N;
    uint32_t passed = 0; // a byte for each end
    CPRIM_NO_UNROLL
    for (uint32_t end = of_class.stride; end <= word_bytes; end += of_class.stride) {
        uint32_t own = 0;
        CPRIM_UNROLL
        for (unsigned i = 0; i < own_words; ++i) {
            own |= is_in_shared(shared_filter, gram_in<N>(words + i, end, of_class)) ? 1U << i : 0;
        }
        passed |= own << 8 * (end - 1);
    }
    uint32_t mask = 0;
    while (passed != 0) {
        const uint32_t lowest = lowest_bit(passed);
        const uint32_t bit = 1U << lowest % 8;
        uint32_t touched[N + 1];
        CPRIM_UNROLL
        for (unsigned i = 0; i <= N; ++i) {
            touched[i] = chosen(words + i, bit);
        }
        mask |= is_in_global(set, gram_in<N>(touched, lowest / 8 + 1, of_class).sum) ? bit : 0;
        passed &= (passed - 1) & ~(mask * 0x01010101);
    }
    return mask;
}

// By the whole grid. `mask_of` gives the bits of a thread's words.
template <class MaskOf>
CPRIM_DEVICE void mark_words(const cprim_key_job &job, MaskOf mask_of) {
    const InputBytes input(job.input, job.how, job.input.count * job.set.item_bytes);
    auto *const masks = reinterpret_cast<uint8_t *>(job.candidates);
    grid_stride_loop(job.candidate_words * sizeof *job.candidates, [&](uint64_t i) {
        const uint64_t offset = (i * own_words - earlier_words) * word_bytes - job.skew;
        Window window = input.fetch<earlier_words + own_words, vector_bytes>(offset);
        input.prefetch(offset + uint64_t{gridDim.x} * blockDim.x * own_words * word_bytes);
        if (job.set.fold_case) {
            CPRIM_UNROLL
            for (uint32_t &word : window.word) {
                word = fold_letters(word);
            }
        }
        masks[i] = static_cast<uint8_t>(mask_of(window));
    });
}

CPRIM_FLATTEN __global__ void CPRIM_LAUNCH_BOUNDS(CPRIM_FILTER_THREADS, CPRIM_FILTER_BLOCKS,
                                                  CPRIM_SHARED_FILTER_BYTES)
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

    const uint32_t first_end = smaller(set.item_bytes, word_bytes);
    // Most lists need one lookup for a word, and then the loops over classes would cost much.
    if (const cprim_key_class only = set.classes[0];
        set.class_count == 1 && only.stride >= word_bytes) {
        with_gram_words(only.gram_bytes, [&](auto count) {
            mark_words(job, [&](const Window &window) {
                return look_up<decltype(count)::value>(set, table.words, window, only, first_end);
            });
        });
        return;
    }
    mark_words(job, [&](const Window &window) {
        uint32_t mask = 0;
        CPRIM_NO_UNROLL
        for (uint32_t c = 0; c < set.class_count; ++c) {
            const cprim_key_class each = class_at(set, c);
            mask |= with_gram_words(each.gram_bytes, [&](auto count) {
                constexpr unsigned n = decltype(count)::value;
                return each.stride < word_bytes
                           ? look_up_at_each_end<n>(set, table.words, window, each)
                           : look_up<n>(set, table.words, window, each, first_end);
            });
        }
        return mask;
    });
}

} // namespace

extern "C" hipError_t cprim_launch_key_filter(const cprim_key_job *job, hipStream_t stream) {
    const uint64_t masks = job->candidate_words * sizeof *job->candidates;
    return launch(
        filter, resident_grid(*job, masks, CPRIM_FILTER_THREADS, job->filter_blocks, stream), *job);
}

} // namespace cprim::keys
