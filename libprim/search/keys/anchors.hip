// Finds anchors: starts that no taken match covers, so that a walk may begin at each.
//
// In most input the past is soon forgotten, and all the walks that may enter a stretch agree before
// its end. Where that leaves anchors too far apart, as in periodic input, the tree of
// transitions.hpp supplies more.
#include "device/collectives.hpp"
#include "search/common/transitions.hpp"
#include "search/keys/longest_keys.hpp"

namespace cprim::keys {
namespace {

using search::TransitionTree;

constexpr uint32_t threads = CPRIM_KEY_THREADS;

// Follows at once all the walks that may enter the stretch, until none is inside a match.
CPRIM_DEVICE uint32_t find_anchor(const LongestKeys &longest, uint32_t begin, uint32_t end) {
    const cprim_keys &set = longest.job.set;
    uint32_t passed = begin - 1;
    // Walks may go on from any start up to the horizon, and from passed + 1 + i for each bit i.
    uint32_t horizon = begin + items_in(set, set.longest_bytes) - 1;
    uint64_t resuming = 0;
    const auto still_inside = [&](uint32_t start) {
        return start - passed < 64 ? resuming >> (start - passed) : 0;
    };
    const auto is_anchor = [&](uint32_t start) {
        return horizon <= start && still_inside(start) == 0;
    };
    uint32_t anchor = end;
    longest.follow(begin, end, [&](uint32_t start) {
        if (is_anchor(start)) {
            anchor = start;
            return end;
        }
        const bool may_be_taken =
            horizon > passed || count_bits(resuming) > count_bits(still_inside(start));
        resuming = still_inside(start);
        passed = start;
        if (may_be_taken) {
            const uint32_t length = longest.end_of(start) - start;
            resuming |= length <= 64 ? uint64_t{1} << (length - 1) : 0;
            horizon = length <= 64 ? horizon : larger(horizon, start + length);
        }
        return horizon <= end ? start + 1 : end;
    });
    return is_anchor(anchor) ? anchor : no_anchor;
}

// The tree is needed if all of a block's stretches lack an anchor, or with long ones a logical
// wave's.
CPRIM_FLATTEN __global__ void __launch_bounds__(threads)
    find_anchors(const CPRIM_GRID_CONSTANT cprim_key_job job,
                 const CPRIM_GRID_CONSTANT cprim_key_greedy greedy) {
    await_previous_kernel();
    const LongestKeys longest{job, greedy};
    const bool are_long = greedy.stretch_starts > 4 * CPRIM_KEY_SEGMENT_BYTES;
    for (uint32_t first = blockIdx.x * threads; first < greedy.stretches;
         first += gridDim.x * threads) {
        const uint32_t stretch = first + threadIdx.x;
        uint32_t anchor = 0;
        if (stretch < greedy.stretches) {
            const uint32_t begin = stretch * greedy.stretch_starts;
            anchor = stretch == 0
                         ? static_cast<uint32_t>(longest.carry().entry)
                         : find_anchor(longest, begin,
                                       smaller(begin + greedy.stretch_starts, longest.starts()));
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

// A wave's way backwards through a node, whose starts are numbered from 0. The exit from a match is
// the exit from its end, and that from any other start is the exit from the next. The node's
// transitions are a ring that holds those from the starts just passed.
class ExitRing {
public:
    CPRIM_DEVICE ExitRing(cprim_transition *ring, uint32_t entries, uint32_t size)
        : ring_(ring), entries_(entries), size_(size), passed_(size) {}

    // Passes starts that have no key.
    CPRIM_DEVICE void pass_to(uint32_t first) {
        for (uint32_t i = lane_number(); i < smaller(passed_ - first, entries_); i += wave_size()) {
            ring_[(first + i) % entries_] = {exit_, 0};
        }
        wave_sync();
        passed_ = first;
    }

    // Passes the 32 starts from `first` on. `next` is where a walk goes from the lane's start.
    CPRIM_DEVICE void pass_word(uint32_t first, uint32_t next) {
        pass_to(first + 32);
        while (wave_any(next < passed_)) {
            const uint32_t after_next = shuffle_word(next, next % 32);
            next = next < passed_ ? after_next : next;
        }
        const uint32_t exit =
            next < size_ ? static_cast<uint32_t>(ring_[next % entries_].exit) : next - size_;
        wave_sync();
        if (lane_number() < smaller(entries_, 32)) {
            ring_[(first + lane_number()) % entries_] = {exit, 0};
        }
        wave_sync();
        exit_ = shuffle_word(exit, 0);
        passed_ = first;
    }

private:
    cprim_transition *const ring_;
    const uint32_t entries_, size_;
    uint32_t passed_;   // the starts from here on
    uint32_t exit_ = 0; // from that start
};

CPRIM_FLATTEN __global__ void __launch_bounds__(threads)
    make_transitions(const CPRIM_GRID_CONSTANT cprim_key_job job,
                     const CPRIM_GRID_CONSTANT cprim_key_greedy greedy) {
    await_previous_kernel();
    const LongestKeys longest{job, greedy};
    const TransitionTree tree{greedy.tree};
    const auto entries = static_cast<uint32_t>(tree.entries());
    const uint32_t size = greedy.stretch_starts * CPRIM_TREE_STRETCHES;
    const auto nodes = static_cast<uint32_t>(*greedy.needs_tree != 0 ? tree.nodes_of(1) : 0);
    for (uint32_t node = wave_number(); node < nodes; node += wave_count()) {
        const uint32_t origin = node * size;
        ExitRing ring(tree.transitions + uint64_t{node} * entries, entries, size);
        for (uint32_t words = size / 32; words > 0;) {
            const uint32_t count = smaller(words, wave_size());
            words -= count;
            const uint32_t own =
                lane_number() < count ? longest.bits_at(origin + 32 * (words + lane_number())) : 0;
            for (LaneMask lanes = wave_ballot(own != 0); lanes != 0;) {
                const uint32_t word = bit_width(lanes) - 1;
                lanes ^= LaneMask{1} << word;
                const uint32_t first = 32 * (words + word);
                const uint32_t start = first + lane_number() % 32;
                const uint32_t bits = shuffle_word(own, word) >> start % 32;
                ring.pass_word(first, bits % 2 != 0 ? longest.end_of(origin + start) - origin
                                      : bits != 0   ? start + lowest_bit(bits)
                                                    : first + 32);
            }
        }
        ring.pass_to(0);
    }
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
        const uint64_t entry =
            tree.transition_to(node, LongestKeys{job, greedy}.carry().entry).exit;
        greedy.anchors[stretch] = static_cast<uint32_t>(stretch * greedy.stretch_starts + entry);
    });
}

} // namespace

extern "C" hipError_t cprim_launch_key_anchors(const cprim_key_job *job,
                                               const cprim_key_greedy *greedy, hipStream_t stream) {
    const auto grid = [&](uint64_t tasks) { return match_grid(*job, tasks, stream); };
    const TransitionTree tree{greedy->tree};
    CPRIM_TRY_LAUNCH(launch_dependent(find_anchors, grid(greedy->stretches), *job, *greedy));
    if (greedy->stretches < logical_lanes) {
        return hipSuccess;
    }
    CPRIM_TRY_LAUNCH(
        tree.for_each_level([&](uint64_t span, cprim_transition *level, uint64_t count) {
            return span == 1
                       ? launch_dependent(make_transitions, grid(tree.segments * max_wave_size),
                                          *job, *greedy)
                       : launch_dependent(join, grid(count), tree, span, level, greedy->needs_tree);
        }));
    return launch_dependent(anchor_at_entries, grid(tree.segments), *job, *greedy);
}

} // namespace cprim::keys
