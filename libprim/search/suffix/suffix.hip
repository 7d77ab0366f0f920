// The longest suffix of each row that occurs earlier in it. A block takes a part of a row's shifts,
// a chunk at a time. It compares each shift with the row's last eight items, in registers, which
// settles nearly all. extend.hpp takes those that match all eight, and long_repeats.hip those
// that match twice as many items as a block takes at once.
#include "search/suffix/answer.hpp"
#include "search/suffix/groups.hpp"

namespace cprim::search {
namespace {

constexpr uint32_t pack_items = 8; // so a pack's shifts are a byte of a chunk's bits

// In the order of memory, so the last has the lowest shift.
template <class T>
struct alignas(sizeof(T) == 1 ? 8 : 16) Pack {
    T stored[pack_items];

    // A bit for each shift.
    CPRIM_DEVICE uint32_t equal_to(T item) const {
        uint32_t shifts = 0;
        CPRIM_UNROLL
        for (unsigned i = 0; i < pack_items; ++i) {
            shifts += stored[pack_items - 1 - i] == item ? 1U << i : 0;
        }
        return shifts;
    }

    // Moves the pack one item on.
    CPRIM_DEVICE void push(T item) {
        CPRIM_UNROLL
        for (unsigned i = pack_items - 1; i > 0; --i) {
            stored[i] = stored[i - 1];
        }
        stored[0] = item;
    }
};

// The pack is aligned. Items outside the row read as 0.
template <class T>
CPRIM_DEVICE Pack<T> load_pack(const Slice<T> &items, uint32_t first) {
    if (items.has(first) && items.has(first + pack_items - 1)) {
        return load<Pack<T>>(items.at(first, pack_items - 1));
    }
    Pack<T> pack{};
    CPRIM_UNROLL
    for (unsigned i = 0; i < pack_items; ++i) {
        pack.push(items.has(first + i) ? load<T>(items.at(first, i)) : 0);
    }
    return pack;
}

// The best of a pack's shifts, as bits, and how many items they match.
struct PackMatch {
    uint32_t length, shifts;
};

// Compares a chunk's shifts with the row's last `most` items.
template <class T>
struct Matcher {
    Slice<T> suffix, items;
    T last;
    uint32_t most;
    uint32_t least; // the chunk's first shift above 0

    CPRIM_DEVICE PackMatch match(const Pack<T> &pack, uint32_t first) const {
        uint32_t shifts = pack.equal_to(last);
        if (shifts == 0) {
            return {0, 0};
        }
        const uint32_t inside = low_bits(larger(items.first + items.count, first) - first);
        shifts &= inside & ~low_bits(larger(least, first) - first);
        return shifts != 0 ? go_on<1>(pack, first, inside, shifts) : PackMatch{0, 0};
    }

    // It recurses, because clang does not unroll a loop that may end early.
    template <unsigned Depth>
    CPRIM_DEVICE PackMatch go_on(Pack<T> pack, uint32_t first, uint32_t inside,
                                 uint32_t shifts) const {
        if constexpr (Depth < pack_items) {
            if (Depth < most) {
                constexpr unsigned next = Depth + pack_items - 1;
                pack.push((inside >> next & 1) != 0 ? load<T>(items.at(first, next)) : 0);
                const uint32_t longer =
                    shifts & inside >> Depth & pack.equal_to(load<T>(suffix.at(Depth)));
                if (longer != 0) {
                    return go_on<Depth + 1>(pack, first, inside, longer);
                }
            }
        }
        return {Depth, shifts};
    }
};

// Offers the best of a chunk's shifts, and notes as candidates those that match a whole pack.
// Returns whether this thread has any.
template <class T>
CPRIM_DEVICE bool filter_chunk(const ReversedRow<T> &row, uint64_t origin, uint32_t words,
                               BestRepeat &best) {
    constexpr unsigned in_flight = sizeof(T) == 8 ? 1 : 2;
    const Slice<T> items = row.from(origin);
    const Matcher<T> matcher{row.from(0), items, load<T>(row.end - 1),
                             static_cast<uint32_t>(smaller(row.longest, pack_items)),
                             static_cast<int64_t>(origin) <= 0 ? items.first + 1 : 0};
    const uint32_t step = blockDim.x * pack_items;
    PackMatch found{0, 0};
    uint32_t found_at = 0;
    CPRIM_NO_UNROLL
    for (uint32_t first = threadIdx.x * pack_items; first < 32 * words; first += in_flight * step) {
        Pack<T> packs[in_flight];
        uint32_t firsts[in_flight];
        CPRIM_UNROLL
        for (unsigned i = 0; i < in_flight; ++i) {
            firsts[i] = first + i * step < 32 * words ? first + i * step : first;
            packs[i] = load_pack(items, firsts[i]);
        }
        CPRIM_UNROLL
        for (unsigned i = 0; i < in_flight; ++i) {
            const PackMatch match = matcher.match(packs[i], firsts[i]);
            reinterpret_cast<uint8_t *>(chunk_storage().candidates.words)[firsts[i] / pack_items] =
                static_cast<uint8_t>(match.length == pack_items ? match.shifts : 0);
            if (match.length >= found.length + (best.takes_latest ? 1 : 0)) {
                found = match;
                found_at = firsts[i];
            }
        }
    }
    if (found.length != 0) {
        best.offer(found.length, origin + found_at + best.preferred(found.shifts));
    }
    return found.length == pack_items;
}

template <class T>
CPRIM_DEVICE Parts parts_of(const ReversedRow<T> &row, uint32_t parts) {
    const uint64_t skew = (0 - reinterpret_cast<uintptr_t>(row.end)) / sizeof(T) % pack_items;
    const uint64_t all_words = (row.size + skew + 31) / 32;
    return {skew, all_words, parts == 1 ? all_words : (all_words - 1) / parts + 1};
}

template <class T, bool HasRounds>
CPRIM_DEVICE void search_part(const cprim_suffix_job &job, uint64_t number, ReversedRow<T> row,
                              BestRepeat &best) {
    const Parts parts = parts_of(row, job.parts);
    if constexpr (HasRounds) {
        row.longest = open_rounds(job, number, parts, row.longest);
    }
    const uint64_t begin = blockIdx.y * parts.part_words;
    const uint64_t end = smaller(begin + parts.part_words, parts.all_words);
    for (uint64_t word = begin; word < end; word += chunk_words) {
        const uint64_t origin = 32 * word - parts.skew;
        const auto words = static_cast<uint32_t>(smaller(end - word, chunk_words));
        const bool has_candidates = filter_chunk(row, origin, words, best);
        if (row.longest > pack_items && __syncthreads_or(has_candidates) != 0) {
            const bool has_long = Extension<T>(row, origin, words, best).run(pack_items);
            if (HasRounds && has_long && part_groups().groups != nullptr) {
                add_candidates(origin, words);
            }
        }
    }
}

// HasRounds is a constant, so that a short `longest` pays nothing for them.
template <class T, bool HasRounds>
CPRIM_FLATTEN __global__ void CPRIM_LAUNCH_BOUNDS(CPRIM_SUFFIX_THREADS, CPRIM_SUFFIX_BLOCKS)
    search_rows(const CPRIM_GRID_CONSTANT cprim_suffix_job job) {
    CPRIM_SPILL_TO_SHARED();
    for (uint64_t number = blockIdx.x; number < job.input.begins.count; number += gridDim.x) {
        const Range range = row_of(job.input, number);
        BestRepeat best{job.takes_latest};
        if (range.size() > job.shortest) {
            const ReversedRow<T> row{static_cast<const T *>(job.input.items.data) + range.end,
                                     range.size(), smaller(job.longest, range.size() - 1)};
            search_part<T, HasRounds>(job, number, row, best);
        } else if (HasRounds && blockIdx.y == 0 && threadIdx.x == 0) {
            job.rounds[number] = {};
        }
        const cprim_repeat repeat = best_of_block(best);
        if (!HasRounds && job.parts == 1) {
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
        write_answer<T>(job, number, row_of(job.input, number), best_of_parts(job, number));
    }
}

} // namespace

extern "C" hipError_t cprim_launch_suffix_search(const cprim_suffix_job *job, hipStream_t stream) {
    const LaunchShape shape{{grid_for(job->input.begins.count), job->parts}, job->threads, stream};
    return with_word(cprim_type_size(job->input.items.type), [&](auto zero) {
        using T = decltype(zero);
        return launch(job->rounds != nullptr ? search::search_rows<T, true>
                                             : search::search_rows<T, false>,
                      shape, *job);
    });
}

extern "C" hipError_t cprim_launch_suffix_answers(const cprim_suffix_job *job, hipStream_t stream) {
    const LaunchShape shape{grid_for(job->input.begins.count), detail::max_wave_size, stream};
    return with_word(cprim_type_size(job->input.items.type), [&](auto zero) {
        return launch_dependent(search::answer_rows<decltype(zero)>, shape, *job);
    });
}

} // namespace cprim::search
