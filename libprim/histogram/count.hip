// Each block counts a part of the items in shared memory, and then adds its counts to the output.
//
// Few bins get a counter each, in several copies so that the lanes of a wave hit different banks.
// Bytes are counted by value, and only the 256 sums are put in bins. With many bins, a block counts
// those that it meets first, and the rest go straight to the output.
#include "device/cached_histogram.hpp"
#include "device/collectives.hpp"
#include "device/dependent_launch.hpp"
#include "device/parts.hpp"
#include "device/tile.hpp"
#include "histogram/bins.hpp"

#include <algorithm>

namespace cprim::histogram {
namespace {

constexpr uint32_t threads = 768;
constexpr uint32_t unit_blocks = 2;
constexpr uint32_t granule = 4096;
constexpr uint32_t byte_values = 256;

// A part's counts fit 32 bits. With many bins it is short, since its common bins may not be those
// of the next.
constexpr uint64_t longest_part = uint64_t{1} << 30;
constexpr uint64_t longest_cached_part = 1 << 17;
// How far ahead a block prefetches, where its own loads are too few for memory's speed.
constexpr uint32_t prefetched_chunks = 2048;
using BinCache = CachedHistogram<4096>;

struct Plan {
    uint32_t most_parts;
    uint32_t copies; // of each counter: a power of two
    bool is_alone;   // on its unit
};

// By the whole block, in no order. A thread has `Loads` chunks on their way at once, or else takes
// `Neighbours` neighbouring chunks in as many turns.
template <class Word, uint32_t Loads, uint32_t Neighbours = 1, class Visit>
CPRIM_DEVICE void for_each_item(const cprim_view &view, const Range &range, bool prefetches,
                                Visit visit) {
    if (range.size() == 0) {
        return;
    }
    const bool is_packed = view.indices == nullptr && view.stride == sizeof(Word);
    const unsigned char *const data = item_address(view, range.begin);
    const Chunks chunks(data, is_packed ? range.size() : 0, sizeof(Word));
    CPRIM_NO_UNROLL
    for (uint64_t j = threadIdx.x; j < range.size() - chunks.inside; j += threads) {
        visit(load<Word>(item_address(view, range.begin + chunks.loose(j))));
    }
    constexpr uint32_t chunk_items = chunk_bytes / sizeof(Word);
    const unsigned char *const body = data + chunks.head * sizeof(Word);
    const auto count = static_cast<uint32_t>(chunks.count);
    static_assert(Loads == 1 || Neighbours == 1);
    constexpr uint32_t turn_chunks = Loads * threads;
    CPRIM_NO_UNROLL
    for (uint32_t turn = 0; (turn - turn % Neighbours) * turn_chunks < count; ++turn) {
        const uint32_t neighbour = turn % Neighbours;
        const uint32_t first =
            (turn - neighbour) * turn_chunks + threadIdx.x * Neighbours + neighbour;
        if (const uint32_t ahead = turn * turn_chunks + prefetched_chunks + threadIdx.x * Loads;
            prefetches && ahead < count) {
            prefetch(body + uint64_t{ahead} * chunk_bytes);
        }
        Packed<Word, chunk_items> loaded[Loads];
        CPRIM_UNROLL
        for (uint32_t i = 0; i < Loads; ++i) {
            const uint64_t chunk = smaller(first + i * threads, count - 1);
            loaded[i] = load<Packed<Word, chunk_items>>(body + chunk * chunk_bytes);
        }
        CPRIM_UNROLL
        for (uint32_t i = 0; i < Loads; ++i) {
            if (first + i * threads < count) {
                CPRIM_UNROLL
                for (uint32_t k = 0; k < chunk_items; ++k) {
                    visit(loaded[i][k]);
                }
            }
        }
    }
}

class Counters {
public:
    // The shuffle keeps the compiler from working out the thread's copy anew for each item.
    CPRIM_DEVICE Counters(uint32_t count, uint32_t copies)
        : words_(reinterpret_cast<uint32_t *>(dynamic_shared())),
          own_(words_ + (wave_shuffle(threadIdx.x, threadIdx.x) & (copies - 1))), count_(count),
          copies_(copies) {}

    CPRIM_DEVICE unsigned char *end() const {
        return reinterpret_cast<unsigned char *>(words_ + count_ * copies_);
    }

    CPRIM_DEVICE void clear() const {
        __syncthreads();
        for (uint32_t i = threadIdx.x; i < count_ * copies_; i += threads) {
            words_[i] = 0;
        }
        __syncthreads();
    }

    CPRIM_DEVICE void add(uint32_t i) const { atomicAdd(own_ + i * copies_, 1U); }

    // Calls take(i, its count) unless that is 0.
    template <class Take>
    CPRIM_DEVICE void flush(Take take) const {
        __syncthreads();
        for (uint32_t i = threadIdx.x; i < count_; i += threads) {
            uint32_t sum = 0;
            for (uint32_t copy = 0; copy < copies_; ++copy) {
                sum += words_[i * copies_ + ((copy + i) & (copies_ - 1))];
            }
            if (sum != 0) {
                take(i, sum);
            }
        }
    }

private:
    uint32_t *words_, *own_;
    uint32_t count_, copies_;
};

CPRIM_DEVICE void add_to_bin(const cprim_histogram_job &job, uint64_t bin, uint32_t more) {
    add_to_count(job.counts.data, job.counts.type, bin, more);
}

template <class Body>
CPRIM_DEVICE void for_each_part(const cprim_histogram_job &job, const Plan &plan, Body body) {
    const Parts parts(actual_count(job.input), granule, plan.most_parts);
    for (uint32_t part = blockIdx.x; parts.has(part); part += gridDim.x) {
        body(parts[part]);
    }
}

template <class Binner>
CPRIM_FLATTEN __global__ void CPRIM_LAUNCH_BOUNDS(threads, unit_blocks, usual_shared_bytes)
    count_byte_values(const CPRIM_GRID_CONSTANT cprim_histogram_job job, const Plan plan) {
    await_previous_kernel();
    const Counters counters(byte_values, logical_lanes);
    for_each_part(job, plan, [&](const Range &range) {
        counters.clear();
        for_each_item<uint8_t, 4>(job.input, range, false,
                                  [&](uint8_t value) { counters.add(value); });
        counters.flush([&](uint32_t value, uint32_t count) {
            Binner(job, nullptr)(static_cast<uint8_t>(value),
                                 [&](uint64_t bin) { add_to_bin(job, bin, count); });
        });
    });
}

template <class Word, class Binner>
CPRIM_FLATTEN __global__ void CPRIM_LAUNCH_BOUNDS(threads, unit_blocks, usual_shared_bytes)
    count_few_bins(const CPRIM_GRID_CONSTANT cprim_histogram_job job, const Plan plan) {
    // As many as the registers allow.
    constexpr uint32_t loads = Binner::table_bytes_per_bin != 0 ? 2 : sizeof(Word) == 4 ? 6 : 4;
    await_previous_kernel();
    const Counters counters(static_cast<uint32_t>(job.counts.count + job.counts.count % 2),
                            plan.copies);
    const Binner binner(job, counters.end());
    for_each_part(job, plan, [&](const Range &range) {
        counters.clear();
        binner.with_quickest([&](const auto &bin_of) {
            for_each_item<Word, loads>(job.input, range, plan.is_alone, [&](Word bits) {
                bin_of(bits, [&](auto bin) { counters.add(static_cast<uint32_t>(bin)); });
            });
        });
        counters.flush([&](uint32_t bin, uint32_t count) { add_to_bin(job, bin, count); });
    });
}

template <class Word, class Binner>
CPRIM_FLATTEN __global__ void CPRIM_LAUNCH_BOUNDS(threads, unit_blocks, usual_shared_bytes)
    count_many_bins(const CPRIM_GRID_CONSTANT cprim_histogram_job job, const Plan plan) {
    await_previous_kernel();
    CPRIM_SHARED(BinCache::Cache, shared_cache);
    // In AMD's Debug builds, shared memory that a lambda names counts against every kernel.
    BinCache::Cache *const cache = &shared_cache;
    const Binner binner(job, nullptr);
    for_each_part(job, plan, [&](const Range &range) {
        __syncthreads();
        const BinCache bins(*cache, job.counts.data, job.counts.type);
        // A thread counts equal items in a row by itself.
        Word latest = 0;
        uint32_t times = 0;
        const auto hand_in = [&](uint64_t bin) {
            if (bin < BinCache::no_key) {
                bins.add(static_cast<uint32_t>(bin), times);
            } else {
                add_to_bin(job, bin, times);
            }
        };
        for_each_item<Word, 1, 2>(job.input, range, true, [&](Word bits) {
            if (bits != latest && times != 0) {
                binner(latest, hand_in);
                times = 0;
            }
            latest = bits;
            ++times;
        });
        if (times != 0) {
            binner(latest, hand_in);
        }
        bins.flush();
    });
}

__global__ void __launch_bounds__(threads)
    set_counts(const CPRIM_GRID_CONSTANT cprim_histogram_job job, const unsigned char *from) {
    release_next_kernel();
    const uint32_t bytes = count_bytes(job.counts.type);
    grid_stride_loop(count_bins(job), [&](uint64_t bin) {
        store_position(job.counts, bin,
                       from != nullptr ? load_scalar(from + bin * bytes, bytes) : 0);
    });
}

template <class Word, class WithTable, class WithoutTable>
hipError_t launch_count(const cprim_histogram_job &job, const cprim_device_traits &traits,
                        hipStream_t stream) {
    const auto run = [&](auto *kernel, uint64_t longest, uint32_t copies, uint64_t shared_bytes) {
        // Twice the blocks that run at once, so that the faster units take more. But one that is
        // alone on its unit leaves it idle while it clears and flushes.
        const bool is_alone = 2 * shared_bytes > traits.shared_bytes;
        const uint64_t wanted =
            (is_alone ? 1 : 2) * traits.compute_units *
            cprim_resident_blocks(&traits, unit_blocks,
                                  std::max<uint64_t>(shared_bytes, usual_shared_bytes));
        const uint64_t parts =
            std::min<uint64_t>(std::max(wanted, job.input.count / longest + 1), UINT32_MAX / 2);
        const LaunchShape shape{grid_for(std::min(parts, job.input.count / granule + 1)), threads,
                                stream, shared_bytes};
        return launch_dependent(kernel, shape, job,
                                Plan{static_cast<uint32_t>(parts), copies, is_alone});
    };
    if constexpr (sizeof(Word) == 1) {
        return run(count_byte_values<WithoutTable>, longest_part, 0,
                   byte_values * logical_lanes * sizeof(uint32_t));
    } else {
        const uint32_t most_bytes = most_block_shared_bytes(traits.shared_bytes);
        const uint64_t bins = std::min<uint64_t>(job.counts.count + job.counts.count % 2,
                                                 most_bytes); // even, to align the table
        const auto bytes_with = [&](uint32_t copies) {
            return bins * copies * sizeof(uint32_t) + (bins + 1) * WithTable::table_bytes_per_bin;
        };
        if (bytes_with(1) > most_bytes) {
            return run(count_many_bins<Word, WithoutTable>, longest_cached_part, 0, 0);
        }
        uint32_t copies = logical_lanes;
        while (copies > 1 && bytes_with(copies) > usual_shared_bytes) {
            copies /= 2;
        }
        if (bytes_with(copies) > usual_shared_bytes) {
            CPRIM_TRY_LAUNCH(allow_shared_bytes(count_few_bins<Word, WithTable>, most_bytes));
        }
        return run(count_few_bins<Word, WithTable>, longest_part, copies, bytes_with(copies));
    }
}

} // namespace

extern "C" hipError_t cprim_launch_set_counts(const cprim_histogram_job *job, const void *from,
                                              hipStream_t stream) {
    return launch(set_counts, thread_for_each(job->counts.count, threads, stream), *job,
                  static_cast<const unsigned char *>(from));
}

extern "C" hipError_t cprim_launch_histogram(const cprim_histogram_job *job,
                                             const cprim_device_traits *traits,
                                             hipStream_t stream) {
    return with_word(job->scalar.bytes, [&](auto word) {
        using Word = decltype(word);
        const auto by_edges = [&](auto is_float) {
            constexpr bool floats = decltype(is_float)::value && sizeof(Word) > 1;
            return launch_count<Word, ByEdges<Word, floats, true>, ByEdges<Word, floats, false>>(
                *job, *traits, stream);
        };
        return job->edges.count == 0
                   ? launch_count<Word, ByValue<Word>, ByValue<Word>>(*job, *traits, stream)
               : job->scalar.kind == CPRIM_FLOAT ? by_edges(std::true_type{})
                                                 : by_edges(std::false_type{});
    });
}

} // namespace cprim::histogram
