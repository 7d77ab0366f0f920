// Takes the leftmost match, the longest there, and goes on from its end.
//
// One pass of the automaton lists the longest key at each start. Every choice among those depends
// on the earlier ones, but in most input that is soon forgotten: an anchor is a start that no taken
// match covers, wherever the walk entered its stretch. So a thread can walk from each anchor to the
// next. Where anchors are too far apart, as in periodic input, the tree of transitions.hpp supplies
// more.
#include "device/cached_histogram.hpp"
#include "device/collectives.hpp"
#include "device/prefix_sums.hpp"
#include "search/common/transitions.hpp"
#include "search/keys/matcher.hpp"

namespace cprim::keys {
namespace {

using search::TransitionTree;

constexpr uint32_t threads = CPRIM_KEY_THREADS;
constexpr uint32_t no_anchor = ~0U;

// A chunk's lists of matches, once they are made.
struct Lists {
    const cprim_key_job &job;
    const cprim_key_greedy &greedy;

    CPRIM_DEVICE uint32_t starts() const { return static_cast<uint32_t>(job.starts); }
    CPRIM_DEVICE uint32_t longest() const { return items_in(job.set, job.set.longest_bytes); }
    CPRIM_DEVICE uint32_t end_of(const cprim_key_match &match) const {
        return match.start + items_in(job.set, job.set.keys[match.key].bytes);
    }
    CPRIM_DEVICE cprim_key_carry carry() const {
        return greedy.carry != nullptr ? cprim_key_carry{*greedy.carry} : cprim_key_carry{0, 0};
    }

    // Calls visit(match) in order, for the segments that have starts in [begin, end), while it
    // gives true.
    template <class Visit>
    CPRIM_DEVICE void forwards(uint32_t begin, uint32_t end, Visit visit) const {
        const auto size = static_cast<uint32_t>(job.segment_starts);
        for (uint32_t segment = begin / size; segment * size < end; ++segment) {
            const uint32_t list_end = smaller((segment + 1) * size, starts());
            for (uint32_t i = greedy.firsts[segment]; i < list_end; ++i) {
                if (!visit(cprim_key_match{greedy.lists[i]})) {
                    return;
                }
            }
        }
    }

    // For whole segments.
    template <class Visit>
    CPRIM_DEVICE void backwards(uint32_t begin, uint32_t end, Visit visit) const {
        const auto size = static_cast<uint32_t>(job.segment_starts);
        for (; end > begin; end -= size) {
            for (uint32_t i = end, first = greedy.firsts[end / size - 1]; i > first; --i) {
                visit(cprim_key_match{greedy.lists[i - 1]});
            }
        }
    }

    // Takes the matches from the stretch's anchor to the next, if it has one. Returns where the
    // walk goes on from if it has reached the chunk's end, and else 0.
    template <class Take>
    CPRIM_DEVICE uint32_t walk(uint32_t stretch, Take take) const {
        uint32_t at = greedy.anchors[stretch];
        if (at == no_anchor) {
            return 0;
        }
        uint32_t next = stretch + 1;
        while (next < greedy.stretches && greedy.anchors[next] == no_anchor) {
            ++next;
        }
        const uint32_t end =
            next < greedy.stretches ? smaller(greedy.anchors[next], starts()) : starts();
        forwards(at, end, [&](const cprim_key_match &match) {
            if (match.start >= at && match.start < end) {
                take(match);
                at = end_of(match);
            }
            return match.start < end;
        });
        return next == greedy.stretches ? larger(at, starts()) : 0;
    }
};

__global__ void CPRIM_LAUNCH_BOUNDS(threads, CPRIM_KEY_BLOCKS)
    make_lists(const CPRIM_GRID_CONSTANT cprim_key_job job,
               const CPRIM_GRID_CONSTANT cprim_key_greedy greedy) {
    await_previous_kernel();
    if (blockIdx.x == 0 && threadIdx.x == 0) {
        *greedy.needs_tree = 0;
    }
    uint32_t own = 0;
    uint32_t origin = 0;
    uint32_t first = 0;
    const auto begin = [&](uint64_t segment) {
        const Task task = segment_of(job, segment);
        own = static_cast<uint32_t>(segment);
        origin = static_cast<uint32_t>(task.starts.begin);
        first = static_cast<uint32_t>(task.starts.end);
        return task;
    };
    match_all(
        job, job.segments, begin,
        [&](uint32_t start, uint32_t key) { greedy.lists[--first] = {origin + start, key}; },
        [&] { greedy.firsts[own] = first; });
}

// Follows at once all the walks that may enter the stretch, until none is inside a match.
CPRIM_DEVICE uint32_t find_anchor(const Lists &lists, uint32_t begin, uint32_t end) {
    uint32_t passed = begin - 1;
    // Walks may go on from any start up to the horizon, and from passed + 1 + i for each bit i.
    uint32_t horizon = begin + lists.longest() - 1;
    uint64_t resuming = 0;
    const auto still_inside = [&](uint32_t start) {
        return start - passed < 64 ? resuming >> (start - passed) : 0;
    };
    const auto is_anchor = [&](uint32_t start) {
        return horizon <= start && still_inside(start) == 0;
    };
    uint32_t anchor = end;
    lists.forwards(begin, end, [&](const cprim_key_match &match) {
        if (is_anchor(match.start)) {
            anchor = match.start;
            return false;
        }
        const bool may_be_taken =
            horizon > passed || count_bits(resuming) > count_bits(still_inside(match.start));
        resuming = still_inside(match.start);
        passed = match.start;
        if (may_be_taken) {
            const uint32_t length = lists.end_of(match) - match.start;
            resuming |= length <= 64 ? uint64_t{1} << (length - 1) : 0;
            horizon = length <= 64 ? horizon : larger(horizon, match.start + length);
        }
        return true;
    });
    return is_anchor(anchor) ? anchor : no_anchor;
}

// The tree is needed if all of a block's stretches lack an anchor, or with long ones a logical
// wave's.
CPRIM_FLATTEN __global__ void __launch_bounds__(threads)
    find_anchors(const CPRIM_GRID_CONSTANT cprim_key_job job,
                 const CPRIM_GRID_CONSTANT cprim_key_greedy greedy) {
    await_previous_kernel();
    const Lists lists{job, greedy};
    const bool are_long = greedy.stretch_starts > 4 * CPRIM_KEY_SEGMENT_BYTES;
    for (uint32_t first = blockIdx.x * threads; first < greedy.stretches;
         first += gridDim.x * threads) {
        const uint32_t stretch = first + threadIdx.x;
        uint32_t anchor = 0;
        if (stretch < greedy.stretches) {
            const uint32_t begin = stretch * greedy.stretch_starts;
            anchor = stretch == 0
                         ? static_cast<uint32_t>(lists.carry().entry)
                         : find_anchor(lists, begin,
                                       smaller(begin + greedy.stretch_starts, lists.starts()));
            greedy.anchors[stretch] = anchor;
        }
        const bool has_any = are_long ? logical_ballot(anchor != no_anchor) != 0
                                      : __syncthreads_or(anchor != no_anchor ? 1 : 0) != 0;
        if (!has_any) {
            store_fresh(greedy.needs_tree, 1);
        }
    }
}

// ---- The tree. It serves only to find entries, so its transitions count no matches.

// Going backwards, the exit from a match is the exit from its end. A node's transitions are a ring
// that holds those from the starts just passed.
CPRIM_FLATTEN __global__ void __launch_bounds__(threads)
    make_transitions(const CPRIM_GRID_CONSTANT cprim_key_job job,
                     const CPRIM_GRID_CONSTANT cprim_key_greedy greedy) {
    await_previous_kernel();
    const Lists lists{job, greedy};
    const TransitionTree tree{greedy.tree};
    const auto entries = static_cast<uint32_t>(tree.entries());
    const uint32_t size = greedy.stretch_starts * CPRIM_TREE_STRETCHES;
    grid_stride_loop(*greedy.needs_tree != 0 ? tree.nodes_of(1) : 0, [&](uint64_t node) {
        const uint32_t origin = static_cast<uint32_t>(node) * size;
        cprim_transition *const ring = tree.transitions + node * entries;
        // That from the latest match, and so from the starts that lead up to it.
        uint64_t exit = 0;
        uint32_t latest_end = size;
        const auto fill_from = [&](uint32_t first) {
            uint32_t slot = first % entries;
            for (uint32_t left = smaller(latest_end - first, entries); left > 0; --left) {
                ring[slot] = {exit, 0};
                slot = slot + 1 < entries ? slot + 1 : 0;
            }
        };
        lists.backwards(origin, origin + size, [&](const cprim_key_match &match) {
            const uint32_t end = lists.end_of(match) - origin;
            fill_from(match.start - origin + 1);
            exit = end < size ? ring[end % entries].exit : end - size;
            latest_end = match.start - origin + 1;
        });
        fill_from(0);
    });
}

__global__ void __launch_bounds__(threads)
    join(const TransitionTree tree, uint64_t span, cprim_transition *level,
         const uint32_t *is_needed) {
    await_previous_kernel();
    grid_stride_loop(*is_needed != 0 ? tree.nodes_of(span) * tree.entries() : 0,
                     [&](uint64_t i) { level[i] = tree.joined(span, level, i); });
}

__global__ void __launch_bounds__(threads)
    anchor_at_entries(const CPRIM_GRID_CONSTANT cprim_key_job job,
                      const CPRIM_GRID_CONSTANT cprim_key_greedy greedy) {
    await_previous_kernel();
    const TransitionTree tree{greedy.tree};
    grid_stride_loop(*greedy.needs_tree != 0 ? tree.segments : 0, [&](uint64_t node) {
        const uint64_t stretch = node * CPRIM_TREE_STRETCHES;
        const uint64_t entry = tree.transition_to(node, Lists{job, greedy}.carry().entry).exit;
        greedy.anchors[stretch] = static_cast<uint32_t>(stretch * greedy.stretch_starts + entry);
    });
}

// ---- The walks

CPRIM_FLATTEN __global__ void __launch_bounds__(threads)
    count_taken(const CPRIM_GRID_CONSTANT cprim_key_job job,
                const CPRIM_GRID_CONSTANT cprim_key_greedy greedy, unsigned long long *counts) {
    await_previous_kernel();
    CPRIM_SHARED(CachedHistogram<CPRIM_KEY_HISTOGRAM_SLOTS>::Cache, cache);
    const CachedHistogram<CPRIM_KEY_HISTOGRAM_SLOTS> histogram(cache, counts, CPRIM_U64);
    grid_stride_loop(greedy.stretches, [&](uint64_t stretch) {
        uint64_t matches = 0;
        const uint32_t resume = Lists{job, greedy}.walk(static_cast<uint32_t>(stretch),
                                                        [&](const cprim_key_match &match) {
                                                            ++matches;
                                                            if (counts != nullptr) {
                                                                histogram.add(match.key);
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

CPRIM_FLATTEN __global__ void __launch_bounds__(threads)
    list_taken(const CPRIM_GRID_CONSTANT cprim_key_job job,
               const CPRIM_GRID_CONSTANT cprim_key_greedy greedy,
               const CPRIM_GRID_CONSTANT cprim_key_listing listing) {
    await_previous_kernel();
    const Lists lists{job, greedy};
    const cprim_listing &out = listing.matches;
    const uint64_t earlier = lists.carry().matches;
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
        lists.walk(static_cast<uint32_t>(stretch), [&](const cprim_key_match &match) {
            if (i < out.positions.count) {
                store_position(out.positions, i, out.origin + greedy.origin + match.start);
                if (listing.which.data != nullptr) {
                    store_position(listing.which, i, match.key);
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
    const TransitionTree tree{greedy->tree};
    CPRIM_TRY_LAUNCH(launch_dependent(make_lists, grid(job->segments), *job, *greedy));
    CPRIM_TRY_LAUNCH(launch_dependent(find_anchors, grid(greedy->stretches), *job, *greedy));
    if (greedy->stretches >= logical_lanes) {
        CPRIM_TRY_LAUNCH(tree.for_each_level([&](uint64_t span, cprim_transition *level,
                                                 uint64_t count) {
            return span == 1
                       ? launch_dependent(make_transitions, grid(tree.segments), *job, *greedy)
                       : launch_dependent(join, grid(count), tree, span, level, greedy->needs_tree);
        }));
        CPRIM_TRY_LAUNCH(launch_dependent(anchor_at_entries, grid(tree.segments), *job, *greedy));
    }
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
