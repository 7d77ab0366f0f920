// Takes the leftmost match, the longest there, and goes on from its end.
//
// A segment's entry is how many of its first starts the last match before it covers. Its
// transitions come from one pass: that meets matches from the back, and the transition from a match
// is the transition from its end with one more match. The tree of transitions then gives each
// segment its true entry, and it walks forwards from there.
#include "device/tally.hpp"
#include "search/common/transitions.hpp"
#include "search/keys/matcher.hpp"

namespace cprim::keys {
namespace {

using search::TransitionTree;

// While it reads, a segment's transitions are a ring that holds those from the starts just passed.
__global__ void CPRIM_LAUNCH_BOUNDS(CPRIM_KEY_THREADS, CPRIM_KEY_BLOCKS)
    make_transitions(const CPRIM_GRID_CONSTANT cprim_key_job job, const TransitionTree tree) {
    await_previous_kernel();
    const auto entries = static_cast<uint32_t>(tree.entries());
    const auto size = static_cast<uint32_t>(job.segment_starts);
    cprim_transition *ring = nullptr;
    // The transition from the latest match, which is also the transition from the starts that lead
    // up to it.
    cprim_transition latest{};
    uint32_t latest_end = 0;
    const auto fill_from = [&](uint32_t first) {
        uint32_t slot = first % entries;
        for (uint32_t left = smaller(latest_end - first, entries); left > 0; --left) {
            ring[slot] = latest;
            slot = slot + 1 < entries ? slot + 1 : 0;
        }
    };
    const auto begin = [&](uint64_t segment) {
        ring = tree.transitions + segment * entries;
        latest = {0, 0};
        latest_end = size;
        return segment_of(job, segment);
    };
    const auto report = [&](uint32_t start, uint32_t key) {
        const uint32_t end = start + items_in(job.set, job.set.keys[key].bytes);
        fill_from(start + 1);
        latest = end < size ? ring[end % entries] : cprim_transition{end - size, 0};
        ++latest.matches;
        latest_end = start + 1;
    };
    match_all(job, tree.nodes_of(1), begin, report, [&] { fill_from(0); });
}

__global__ void __launch_bounds__(CPRIM_KEY_THREADS)
    join(const TransitionTree tree, uint64_t span, cprim_transition *transitions) {
    await_previous_kernel();
    grid_stride_loop(tree.nodes_of(span) * tree.entries(),
                     [&](uint64_t i) { transitions[i] = tree.joined(span, transitions, i); });
}

// A stack turns the pass's order around, a stretch of starts at a time.
__global__ void __launch_bounds__(CPRIM_KEY_THREADS)
    take(const CPRIM_GRID_CONSTANT cprim_key_job job, const cprim_key_greedy greedy,
         const CPRIM_GRID_CONSTANT cprim_key_listing listing, unsigned long long *counts,
         uint64_t *resume) {
    await_previous_kernel();
    CPRIM_SHARED(Tally<CPRIM_KEY_TALLY_SLOTS>::Cache, cache);
    const Tally<CPRIM_KEY_TALLY_SLOTS> tally(cache, counts, CPRIM_U64);
    const cprim_listing &out = listing.matches;
    grid_stride_loop(job.segments, [&](uint64_t segment) {
        const bool is_last = segment == job.segments - 1;
        const cprim_transition transition = TransitionTree{greedy.tree}.transition_to(segment, 0);
        uint64_t matches = transition.matches;
        if (!is_last && counts == nullptr && matches >= out.positions.count) {
            return;
        }
        const Range starts = segment_of(job, segment).starts;
        cprim_key_match *const stack = greedy.stacks + segment * greedy.stack_size;
        uint64_t at = starts.begin + transition.exit;
        while (at < starts.end) {
            const Range stretch{at, smaller(at + greedy.stack_size, starts.end)};
            uint32_t held = 0;
            Matcher matcher;
            for (bool has_more = matcher.open(job, {stretch, job.input.count}); has_more;) {
                has_more = matcher.step(
                    job.set, [&](uint32_t start, uint32_t key) { stack[held++] = {start, key}; });
            }
            while (held > 0) {
                const auto [offset, key] = stack[--held];
                if (stretch.begin + offset < at) {
                    continue;
                }
                at = stretch.begin + offset + items_in(job.set, job.set.keys[key].bytes);
                if (counts != nullptr) {
                    tally.add(key);
                }
                if (matches < out.positions.count) {
                    store_position(out.positions, matches, out.origin + stretch.begin + offset);
                    if (listing.which.data != nullptr) {
                        store_position(listing.which, matches, key);
                    }
                }
                ++matches;
            }
            at = larger(at, stretch.end);
        }
        if (is_last) {
            *resume = at;
            if (out.total.data != nullptr) {
                store_position(out.total, 0, matches);
            }
        }
    });
    tally.flush();
}

} // namespace

extern "C" hipError_t cprim_launch_key_greedy(const cprim_key_job *job,
                                              const cprim_key_greedy *greedy,
                                              const cprim_key_listing *listing,
                                              const cprim_key_tally *tally, uint64_t *resume,
                                              hipStream_t stream) {
    const TransitionTree tree{greedy->tree};
    const LaunchShape shape = match_grid(*job, job->segments, stream);
    CPRIM_TRY_LAUNCH(
        tree.for_each_level([&](uint64_t span, cprim_transition *transitions, uint64_t count) {
            return span == 1 ? launch_dependent(make_transitions, shape, *job, tree)
                             : launch_dependent(join, match_grid(*job, count, stream), tree, span,
                                                transitions);
        }));
    return launch_dependent(take, shape, *job, *greedy, *listing, tally->longest, resume);
}

} // namespace cprim::keys
