// Takes the leftmost match, the longest there, and goes on from its end.
//
// One pass of the automaton notes the longest key at each start. Every choice among those depends
// on the earlier ones, but not past an anchor: see anchors.hip. So a thread can walk from each
// anchor to the next.
#include "device/cached_histogram.hpp"
#include "device/prefix_sums.hpp"
#include "search/keys/longest_keys.hpp"

namespace cprim::keys {
namespace {

__global__ void CPRIM_LAUNCH_BOUNDS(CPRIM_KEY_THREADS, CPRIM_KEY_BLOCKS)
    note_longest(const CPRIM_GRID_CONSTANT cprim_key_job job,
                 const CPRIM_GRID_CONSTANT cprim_key_greedy greedy) {
    await_previous_kernel();
    if (blockIdx.x == 0 && threadIdx.x == 0) {
        *greedy.needs_tree = 0;
    }
    LongestKeyWriter writer(greedy);
    const auto begin = [&](uint64_t segment) {
        const Task task = segment_of(job, segment);
        writer.open(segment, task.starts);
        return task;
    };
    match_all(
        job, job.segments, begin, [&](uint32_t start, uint32_t key) { writer.add(start, key); },
        [&] { writer.close(); });
}

// Calls take(start, key) for the matches from the stretch's anchor to the next, if it has one.
// Returns where the walk goes on from if it has reached the chunk's end, and else 0.
template <class Take>
CPRIM_DEVICE uint32_t walk(const LongestKeys &longest, uint64_t stretch, Take take) {
    const cprim_key_greedy &greedy = longest.greedy;
    uint32_t resume = greedy.anchors[stretch];
    if (resume == no_anchor) {
        return 0;
    }
    auto next = static_cast<uint32_t>(stretch + 1);
    while (next < greedy.stretches && greedy.anchors[next] == no_anchor) {
        ++next;
    }
    const bool is_last = next == greedy.stretches;
    const uint32_t end = smaller(is_last ? no_anchor : greedy.anchors[next], longest.starts());
    longest.follow(resume, end, [&](uint32_t start) {
        resume = longest.end_of(start);
        take(start, greedy.keys[start]);
        return resume;
    });
    return is_last ? larger(resume, longest.starts()) : 0;
}

CPRIM_FLATTEN __global__ void __launch_bounds__(CPRIM_KEY_THREADS)
    count_taken(const CPRIM_GRID_CONSTANT cprim_key_job job,
                const CPRIM_GRID_CONSTANT cprim_key_greedy greedy, unsigned long long *counts) {
    await_previous_kernel();
    CPRIM_SHARED(CachedHistogram<CPRIM_KEY_HISTOGRAM_SLOTS>::Cache, cache);
    const CachedHistogram<CPRIM_KEY_HISTOGRAM_SLOTS> histogram(cache, counts, CPRIM_U64);
    grid_stride_loop(greedy.stretches, [&](uint64_t stretch) {
        uint64_t matches = 0;
        const uint32_t resume = walk({job, greedy}, stretch, [&](uint32_t /*start*/, uint32_t key) {
            ++matches;
            if (counts != nullptr) {
                histogram.add(key);
            }
        });
        greedy.sums.within_group[stretch] = matches;
        if (resume != 0) {
            greedy.next_carry->entry = resume - job.starts;
            *greedy.resume = greedy.origin + resume;
        }
    });
    histogram.flush();
}

CPRIM_FLATTEN __global__ void __launch_bounds__(CPRIM_KEY_THREADS)
    list_taken(const CPRIM_GRID_CONSTANT cprim_key_job job,
               const CPRIM_GRID_CONSTANT cprim_key_greedy greedy,
               const CPRIM_GRID_CONSTANT cprim_key_listing listing) {
    await_previous_kernel();
    const LongestKeys longest{job, greedy};
    const cprim_listing &out = listing.matches;
    const uint64_t earlier = longest.carry().matches;
    if (blockIdx.x == 0 && threadIdx.x == 0) {
        greedy.next_carry->matches = earlier + sum_before(greedy.sums, greedy.stretches);
        if (out.total.data != nullptr) {
            store_position(out.total, 0, greedy.next_carry->matches);
        }
    }
    grid_stride_loop(earlier < out.positions.count ? greedy.stretches : 0, [&](uint64_t stretch) {
        const Range own = output_range(greedy.sums, stretch);
        uint64_t i = earlier + own.begin;
        if (own.size() == 0 || i >= out.positions.count) {
            return;
        }
        walk(longest, stretch, [&](uint32_t start, uint32_t key) {
            if (i < out.positions.count) {
                store_position(out.positions, i, out.origin + greedy.origin + start);
                if (listing.which.data != nullptr) {
                    store_position(listing.which, i, key);
                }
            }
            ++i;
        });
    });
}

} // namespace

extern "C" hipError_t cprim_launch_key_greedy(const cprim_key_job *job,
                                              const cprim_key_greedy *greedy,
                                              const cprim_key_listing *listing,
                                              const cprim_key_histogram *histogram,
                                              hipStream_t stream) {
    const auto grid = [&](uint64_t tasks) { return match_grid(*job, tasks, stream); };
    CPRIM_TRY_LAUNCH(launch_dependent(note_longest, grid(job->segments), *job, *greedy));
    CPRIM_TRY_LAUNCH(cprim_launch_key_anchors(job, greedy, stream));
    CPRIM_TRY_LAUNCH(
        launch_dependent(count_taken, grid(greedy->stretches), *job, *greedy, histogram->longest));
    CPRIM_TRY_LAUNCH(launch_prefix_sums(greedy->sums, greedy->stretches, {},
                                        &job->counters->sweep.finished_blocks,
                                        grid(greedy->stretches).grid.x, stream));
    return launch_dependent(list_taken,
                            grid(listing->matches.positions.count != 0 ? greedy->stretches : 0),
                            *job, *greedy, *listing);
}

} // namespace cprim::keys
