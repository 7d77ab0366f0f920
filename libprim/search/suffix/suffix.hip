// The longest suffix of each row that occurs earlier in it. A block takes a part of a row's shifts,
// a chunk at a time. It compares each shift with the row's last eight items, in registers, which
// settles nearly all. extend.hpp takes those that match all eight.
#include "search/suffix/extend.hpp"

namespace cprim::search {
namespace {

constexpr uint32_t pack_items = 8; // so a pack's shifts are a byte of a chunk's bits

template <class T>
struct alignas(sizeof(T) == 1 ? 8 : 16) Pack {
    T stored[pack_items];

    CPRIM_DEVICE T operator[](unsigned i) const { return stored[pack_items - 1 - i]; }
};

// The items from `first` on, which may have wrapped below 0. Those outside the row read as 0.
template <class T>
CPRIM_DEVICE Pack<T> gather_pack(const ReversedRow<T> &row, uint64_t first) {
    Pack<T> pack;
    CPRIM_UNROLL
    for (unsigned i = 0; i < pack_items; ++i) {
        pack.stored[pack_items - 1 - i] = first + i < row.size ? row[first + i] : 0;
    }
    return pack;
}

// The same, for a pack that is aligned.
template <class T>
CPRIM_DEVICE Pack<T> load_pack(const ReversedRow<T> &row, uint64_t first) {
    return static_cast<int64_t>(first | (row.size - pack_items - first)) >= 0
               ? load<Pack<T>>(row.end - first - pack_items)
               : gather_pack(row, first);
}

// Offers the best of a pack's shifts, and returns those that match all of `last`.
template <class T>
CPRIM_DEVICE uint32_t match_pack(const ReversedRow<T> &row, const Pack<T> &last, uint64_t first,
                                 const Pack<T> &pack, BestRepeat &best) {
    uint32_t shifts = 0;
    CPRIM_UNROLL
    for (unsigned i = 0; i < pack_items; ++i) {
        shifts |= pack[i] == last[0] ? 1U << i : 0;
    }
    if (shifts == 0) {
        return 0;
    }
    const uint32_t inside = bits_within(first, {1, row.size});
    const Pack<T> next = load_pack(row, first + pack_items);
    shifts &= inside;
    uint32_t longest_shifts = shifts;
    uint32_t length = 1;
    CPRIM_UNROLL
    for (unsigned depth = 1; depth < pack_items; ++depth) {
        shifts &= depth < row.longest ? inside >> depth : 0;
        if (shifts != 0) {
            CPRIM_UNROLL
            for (unsigned i = 0; i < pack_items; ++i) {
                const unsigned at = i + depth;
                const T item = at < pack_items ? pack[at % pack_items] : next[at % pack_items];
                shifts &= item == last[depth] ? ~0U : ~(1U << i);
            }
            longest_shifts = shifts != 0 ? shifts : longest_shifts;
            length += shifts != 0 ? 1 : 0;
        }
    }
    if (longest_shifts != 0) {
        best.offer(length, first + (best.takes_latest ? lowest_bit(longest_shifts)
                                                      : bit_width(longest_shifts) - 1));
    }
    return shifts;
}

// Chunks start at multiples of 32 from an aligned pack.
template <class T>
CPRIM_DEVICE void search_part(const ReversedRow<T> &row, uint32_t part, uint32_t parts,
                              ChunkStorage &storage, BestRepeat &best) {
    constexpr unsigned in_flight = sizeof(T) == 8 ? 1 : 2;
    constexpr uint32_t alignment = pack_items * sizeof(T);
    const uint64_t skew = (0 - reinterpret_cast<uintptr_t>(row.end)) % alignment / sizeof(T);
    const uint64_t all_words = (row.size + skew + 31) / 32;
    const uint64_t share = parts == 1 ? all_words : all_words / parts + 1;
    const uint64_t end = smaller((part + 1) * share, all_words);
    const Pack<T> last = gather_pack(row, 0);
    auto *const candidates = reinterpret_cast<uint8_t *>(storage.candidates.words);
    for (uint64_t word = part * share; word < end; word += chunk_words) {
        const uint64_t origin = 32 * word - skew;
        const auto words = static_cast<uint32_t>(smaller(end - word, chunk_words));
        uint32_t any = 0;
        CPRIM_NO_UNROLL
        for (uint32_t first = threadIdx.x; first < 4 * words; first += in_flight * blockDim.x) {
            Pack<T> packs[in_flight];
            uint32_t numbers[in_flight];
            CPRIM_UNROLL
            for (unsigned i = 0; i < in_flight; ++i) {
                numbers[i] = first + i * blockDim.x < 4 * words ? first + i * blockDim.x : first;
                packs[i] = load_pack(row, origin + numbers[i] * pack_items);
            }
            CPRIM_UNROLL
            for (unsigned i = 0; i < in_flight; ++i) {
                const uint32_t shifts =
                    match_pack(row, last, origin + numbers[i] * pack_items, packs[i], best);
                candidates[numbers[i]] = static_cast<uint8_t>(shifts);
                any |= shifts;
            }
        }
        if (row.longest > pack_items && __syncthreads_or(any != 0) != 0) {
            Extension<T>(row, storage, origin, words, best).run(pack_items);
        }
    }
}

CPRIM_DEVICE cprim_repeat best_of_block(const BestRepeat &best) {
    return block_pick(best.repeat,
                      [&](cprim_repeat a, cprim_repeat b) { return best.better(a, b); });
}

// By the whole block.
template <class T>
CPRIM_DEVICE void write_answer(const cprim_suffix_job &job, uint64_t number, const Range &row,
                               cprim_repeat repeat) {
    const bool is_found = repeat.length >= job.shortest;
    const T *const following = static_cast<const T *>(job.input.items.data) + row.end;
    for (uint64_t i = threadIdx.x; i < job.draft_items; i += blockDim.x) {
        static_cast<T *>(job.drafts.data)[number * job.draft_items + i] =
            is_found && i < repeat.shift ? load<T>(following - repeat.shift + i)
                                         : static_cast<T>(-1);
    }
    if (threadIdx.x == 0 && job.positions.data != nullptr) {
        store_position(job.positions, number,
                       is_found             ? row.size() - repeat.shift - repeat.length
                       : job.gives_all_ones ? nowhere
                                            : row.size());
    }
    if (threadIdx.x == 0 && job.lengths.data != nullptr) {
        store_position(job.lengths, number, is_found ? repeat.length : 0);
    }
}

template <class T>
[[gnu::flatten]] __global__ void __launch_bounds__(CPRIM_SUFFIX_THREADS, CPRIM_SUFFIX_BLOCKS)
    search_rows(const CPRIM_GRID_CONSTANT cprim_suffix_job job) {
    CPRIM_SHARED(ChunkStorage, storage);
    for (uint64_t number = blockIdx.x; number < job.input.begins.count; number += gridDim.x) {
        const Range range = row_of(job.input, number);
        BestRepeat best{job.takes_latest};
        if (range.size() > job.shortest) {
            const ReversedRow<T> row{static_cast<const T *>(job.input.items.data) + range.end,
                                     range.size(), smaller(job.longest, range.size() - 1)};
            search_part(row, blockIdx.y, job.parts, storage, best);
        }
        const cprim_repeat repeat = best_of_block(best);
        if (job.parts == 1) {
            write_answer<T>(job, number, range, repeat);
        } else if (threadIdx.x == 0) {
            job.best[number * job.parts + blockIdx.y] = repeat;
        }
    }
}

template <class T>
__global__ void __launch_bounds__(CPRIM_SUFFIX_THREADS)
    answer_rows(const CPRIM_GRID_CONSTANT cprim_suffix_job job) {
    await_previous_kernel();
    for (uint64_t number = blockIdx.x; number < job.input.begins.count; number += gridDim.x) {
        const Range range = row_of(job.input, number);
        BestRepeat best{job.takes_latest};
        for (uint32_t part = threadIdx.x; part < job.parts; part += blockDim.x) {
            const cprim_repeat repeat = job.best[number * job.parts + part];
            best.offer(repeat.length, repeat.shift);
        }
        write_answer<T>(job, number, range, best_of_block(best));
    }
}

} // namespace
} // namespace cprim::search

hipError_t cprim_launch_suffix_search(const cprim_suffix_job *job, hipStream_t stream) {
    using namespace cprim;
    const LaunchShape shape{{grid_for(job->input.begins.count), job->parts}, job->threads, stream};
    return with_word(cprim_type_size(job->input.items.type), [&](auto zero) {
        return launch(search::search_rows<decltype(zero)>, shape, *job);
    });
}

hipError_t cprim_launch_suffix_answers(const cprim_suffix_job *job, hipStream_t stream) {
    using namespace cprim;
    const LaunchShape shape{grid_for(job->input.begins.count), detail::max_wave_size, stream};
    return with_word(cprim_type_size(job->input.items.type), [&](auto zero) {
        return launch_dependent(search::answer_rows<decltype(zero)>, shape, *job);
    });
}
