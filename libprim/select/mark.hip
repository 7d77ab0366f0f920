// Marks the items that pass a test. A lane tests an item, and a ballot makes a word of the bitmap.
// The last block to end scans the parts' sums, unless the second pass will.
#include "device/collectives.hpp"
#include "device/dependent_launch.hpp"
#include "device/parts.hpp"
#include "select/tests.hpp"

using namespace cprim;
using namespace cprim::selection;

namespace {

// A logical wave fills this many words at a time, and a lane keeps each.
constexpr uint32_t wave_words = 16;
constexpr uint32_t round_items = tile_threads * wave_words;
constexpr uint32_t tile_bytes = round_items * sizeof(uint64_t);

template <class Test>
constexpr bool has_tile = !std::is_void_v<typename Test::Scalar>;

// Writes the marks of up to 32 items, and adds them to the thread's `sum`.
CPRIM_DEVICE void put_word(const cprim_mark_job &job, uint32_t word, uint64_t first, uint32_t count,
                           cprim_mark_sum &sum) {
    word = (word & low_bits(count)) | (starts_first_run(job, first) ? 1 : 0);
    job.marks.bitmap[first / 32] = word;
    sum.marked += count_bits(word);
    sum.past_last = word != 0 ? first + bit_width(word) : sum.past_last;
}

template <class Test>
CPRIM_DEVICE void mark_tile(const cprim_mark_job &job, const Test &test, uint64_t first,
                            uint32_t count, cprim_mark_sum &sum) {
    const uint32_t lane = threadIdx.x % logical_lanes;
    CPRIM_NO_UNROLL
    for (uint32_t round = 0; round < count; round += round_items) {
        const uint32_t waves_first = round + (threadIdx.x - lane) * wave_words;
        uint32_t word = 0;
        const auto take_word = [&](uint32_t i) {
            const uint32_t votes = logical_ballot(test(waves_first + 32 * i + lane));
            word = lane == i ? votes : word;
        };
        if constexpr (has_tile<Test>) {
            CPRIM_UNROLL
            for (uint32_t i = 0; i < wave_words; ++i) {
                take_word(i);
            }
        } else {
            CPRIM_NO_UNROLL
            for (uint32_t i = 0; i < wave_words; ++i) {
                take_word(i);
            }
        }
        if (const uint32_t own = waves_first + 32 * lane; lane < wave_words && own < count) {
            put_word(job, word, first + own, count - own, sum);
        }
    }
}

// A ballot for each byte would take longer than reading it.
CPRIM_DEVICE void mark_tile(const cprim_mark_job &job, const IsAcceptedByte &test, uint64_t first,
                            uint32_t count, cprim_mark_sum &sum) {
    CPRIM_NO_UNROLL
    for (uint32_t own = 32 * threadIdx.x; own < count; own += 32 * tile_threads) {
        put_word(job, test.word_at(own), first + own, count - own, sum);
    }
}

template <class Test>
CPRIM_FLATTEN __global__ void CPRIM_LAUNCH_BOUNDS(tile_threads, CPRIM_TILE_BLOCKS,
                                                  tile_bytes + 1024)
    mark(const CPRIM_GRID_CONSTANT cprim_mark_job job) {
    release_next_kernel();
    const auto tile_items = static_cast<uint32_t>(divide(tile_bytes, job.how.scalar_bytes));
    const cprim_marks &marks = job.marks;
    if (marks.is_unscanned) {
        // The test waits for its value first.
        prefetch_items(job.tested, job.how.item_bytes, blockIdx.x * marks.granule, marks.granule);
    }
    const uint64_t items = count_items(job);
    const Parts parts(items, marks.granule);
    Test test(job);
    for (uint32_t part = blockIdx.x; parts.has(part); part += gridDim.x) {
        const Range range = parts[part];
        cprim_mark_sum sum = {0, 0};
        for (uint64_t first = range.begin; first < range.end; first += tile_items) {
            const uint32_t count = tile_count(first, range.end, tile_items);
            __syncthreads();
            test.load(job.tested, first, count);
            mark_tile(job, test, first, count, sum);
        }
        sum = block_reduce<tile_threads>(sum, AddSums{});
        if (threadIdx.x == 0) {
            marks.before[part] = sum;
        }
    }
    if (blockIdx.x == 0 && threadIdx.x == 0) {
        marks.totals->items = items;
    }
    if (marks.is_unscanned) {
        return;
    }
    if (threadIdx.x == 0) {
        __threadfence();
    }
    if (!is_last_block(*job.finished_blocks)) {
        return;
    }
    const cprim_mark_sum all = block_exclusive_scan_in_place<tile_threads>(
        marks.before, parts.count(), AddSums{}, cprim_mark_sum{0, 0});
    if (threadIdx.x == 0) {
        marks.before[parts.count()] = all;
        write_marked(marks, all.marked);
    }
}

template <class Test>
hipError_t launch_mark(const cprim_mark_job &job, hipStream_t stream) {
    return launch(mark<Test>,
                  {grid_for(job.marks.most_parts), tile_threads, stream,
                   has_tile<Test> ? tile_alignment + tile_bytes : 0},
                  job);
}

} // namespace

hipError_t cprim_launch_mark(const cprim_mark_job *job, hipStream_t stream) {
    if (job->how.fields > 1) {
        return launch_mark<TestsTuples>(*job, stream);
    }
    return with_word(job->how.scalar_bytes, [&](auto word) {
        return with_scalar_test<decltype(word)>(*job, [&](auto *test) {
            return launch_mark<std::remove_pointer_t<decltype(test)>>(*job, stream);
        });
    });
}
