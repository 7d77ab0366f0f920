// Takes a bitmap's matches greedily from the left, each at least `gap` after the one before, with
// the tree of transitions.hpp. A segment's entry is the first match that it may take, if that is
// among its first `gap` starts, or else `gap`. A walk takes at most one match in `gap`, so all
// walks together take a step for each start, and none where every start matches.
#include "device/compaction.hpp"
#include "search/common/bitmap.hpp"
#include "search/common/transitions.hpp"

namespace cprim::search {
namespace {

constexpr unsigned threads = CPRIM_TILE_THREADS;
// With more, a thread whose entries all match would keep its block waiting.
constexpr uint32_t thread_entries = 8;
constexpr uint32_t block_entries = threads * thread_entries;
constexpr uint32_t list_bytes = MarkList::bytes_for(block_entries);

struct Course {
    cprim_scanned_bitmap bitmap;
    TransitionTree greedy;
    uint64_t segment_starts;
    cprim_transition *endings;
    cprim_search_state *state;
    bool only_counts;

    CPRIM_DEVICE bool is_needed() const { return !only_counts || state->ending == CPRIM_GAVE_UP; }

    // The last segment also takes the starts that are left over.
    CPRIM_DEVICE uint64_t begin_of(uint64_t segment) const {
        return segment < greedy.segments ? segment * segment_starts : bitmap.starts;
    }

    // For a walk that may take the match at `from`, or later ones.
    CPRIM_DEVICE uint64_t entry_of(uint64_t segment, uint64_t from) const {
        const uint64_t begin = begin_of(segment);
        return next_match(bitmap, larger(from, begin), smaller(begin + greedy.gap, bitmap.starts)) -
               begin;
    }

    // Adds the matches that it takes in the range to `matches`, and lists as many as there is room
    // for. Returns where the last one ends, or 0.
    CPRIM_DEVICE uint64_t walk(Range range, uint64_t &matches, const cprim_listing &listing) const {
        const uint64_t end = range.end;
        const uint32_t spread = greedy.gap < 32 ? 1U << greedy.gap : 0;
        uint64_t resume = 0;
        for (uint64_t at = next_match(bitmap, range.begin, end); at < end;) {
            const uint64_t page = at / CPRIM_PAGE_STARTS;
            const uint64_t origin = at / 32 * 32;
            const uint32_t word = bitmap.bits.words[at / 32];
            if (word == ~0U && bitmap.bits.used_pages[page] == CPRIM_FULL_PAGE &&
                matches >= listing.positions.count) {
                const uint64_t full_end =
                    first_page_without(bitmap, CPRIM_PAGE_STARTS, page + 1, end);
                const uint64_t count =
                    (smaller(full_end * CPRIM_PAGE_STARTS, end) - at - 1) / greedy.gap + 1;
                matches += count;
                at = resume = at + count * greedy.gap;
                continue;
            }
            uint32_t bits = word & ~0U << at % 32 & low_bits(end - origin);
            if (bits == 0) {
                at = next_match(bitmap, origin + 32, end);
                continue;
            }
            uint32_t latest = 0;
            for (; bits != 0; bits &= 0 - latest * spread, ++matches) {
                latest = bits & (0 - bits);
                if (matches < listing.positions.count) {
                    store_position(listing.positions, matches,
                                   listing.origin + origin + lowest_bit(latest));
                }
            }
            resume = origin + lowest_bit(latest) + greedy.gap;
            at = larger(resume, origin + 32);
        }
        return resume;
    }
};

// The first start in [from, end) at which a run of neighbouring matches begins, or `end`.
CPRIM_DEVICE uint64_t next_run(const cprim_scanned_bitmap &bitmap, uint64_t from, uint64_t end) {
    return next_match(bitmap, from > 0 ? next_match<false>(bitmap, from - 1, end) : 0, end);
}

// Most often no match that is taken reaches from one run into the next: never for a key of one
// repeated item, which is what makes most starts match. A thread can then walk from the start of
// any run, and no transitions are needed. Otherwise this gives up.
__global__ void __launch_bounds__(threads)
    count_runs(Course course, const CPRIM_GRID_CONSTANT cprim_sweep sweep) {
    await_previous_kernel();
    const cprim_scanned_bitmap &bitmap = course.bitmap;
    uint64_t matches = 0;
    bool runs_touch = false;
    grid_stride_loop(bitmap.pages, [&](uint64_t page) {
        const uint64_t end = smaller((page + 1) * CPRIM_PAGE_STARTS, bitmap.starts);
        if (const uint64_t begin = next_run(bitmap, page * CPRIM_PAGE_STARTS, end); begin < end) {
            const uint64_t stop = next_run(bitmap, end, bitmap.starts);
            const uint64_t resume = course.walk({begin, stop}, matches, {});
            runs_touch = runs_touch || (stop < bitmap.starts && resume > stop);
            if (stop == bitmap.starts) {
                course.state->resume = resume;
            }
        }
    });
    Sink sink(sweep, CPRIM_GOAL_COUNT);
    sink.add(wave_sum(matches));
    if (wave_any(runs_touch)) {
        sink.give_up();
    }
    sink.finish();
}

// Whether any transition can lead to that entry.
CPRIM_DEVICE bool is_reachable(const Course &course, uint64_t segment, uint64_t entry) {
    const uint64_t start = course.begin_of(segment) + entry;
    return entry == course.greedy.gap ||
           (course.bitmap.bits.words[start / 32] >> start % 32 & 1) != 0;
}

// Walks every segment from every entry that is reachable. Those may be few and far between, so a
// block first lists them.
CPRIM_FLATTEN __global__ void __launch_bounds__(threads) make_transitions(Course course) {
    await_previous_kernel();
    CPRIM_SHARED(uint16_t[list_bytes / 2], memory);
    const MarkList reachable(reinterpret_cast<unsigned char *>(memory));
    const TransitionTree &tree = course.greedy;
    const uint64_t entries = tree.entries();
    const uint64_t count = course.is_needed() ? tree.segments * entries : 0;
    for (uint64_t first = uint64_t{blockIdx.x} * block_entries; first < count;
         first += uint64_t{gridDim.x} * block_entries) {
        const uint64_t own = first + threadIdx.x * thread_entries;
        uint64_t segment = own / entries;
        uint64_t entry = own % entries;
        const uint32_t listed = reachable.fill(mask_of<thread_entries>([&](uint32_t i) {
            const bool is_wanted = own + i < count && is_reachable(course, segment, entry);
            entry = entry + 1 < entries ? entry + 1 : 0;
            segment += entry == 0 ? 1 : 0;
            return is_wanted;
        }));
        for (uint32_t j = threadIdx.x; j < listed; j += threads) {
            const uint64_t i = first + reachable[j] / 32 * thread_entries + reachable[j] % 32;
            const uint64_t node = i / entries;
            uint64_t matches = 0;
            const uint64_t resume = course.walk(
                {course.begin_of(node) + i % entries, course.begin_of(node + 1)}, matches, {});
            if (node + 1 < tree.segments) {
                tree.transitions[i] = {course.entry_of(node + 1, resume), matches};
            } else {
                course.endings[i % entries] = {resume, matches};
            }
        }
    }
}

// Makes a level of transitions from the one below.
__global__ void __launch_bounds__(threads)
    join(Course course, uint64_t span, cprim_transition *level) {
    await_previous_kernel();
    const uint64_t entries = course.greedy.entries();
    const uint64_t count = course.is_needed() ? course.greedy.nodes_of(span) * entries : 0;
    grid_stride_loop(count, [&](uint64_t i) {
        if (is_reachable(course, i / entries * span, i % entries)) {
            level[i] = course.greedy.joined(span, level, i);
        }
    });
}

// Walks the segments from `first` on, from their true entries.
__global__ void __launch_bounds__(threads)
    list(Course course, cprim_listing listing, uint64_t first) {
    await_previous_kernel();
    grid_stride_loop(course.is_needed() ? course.greedy.segments - first : 0, [&](uint64_t i) {
        const uint64_t segment = first + i;
        const bool is_last = segment == course.greedy.segments - 1;
        const uint64_t end = course.begin_of(segment + 1);
        if (!is_last && next_match(course.bitmap, course.begin_of(segment), end) == end) {
            return;
        }
        cprim_transition transition = course.greedy.transition_to(segment, course.entry_of(0, 0));
        const Range starts{course.begin_of(segment) + transition.exit, end};
        if (is_last) {
            if (course.only_counts && course.endings != nullptr) {
                course.state->resume = course.endings[transition.exit].exit;
                transition.matches += course.endings[transition.exit].matches;
            } else {
                course.state->resume = course.walk(starts, transition.matches, listing);
            }
            if (listing.total.data != nullptr) {
                store_position(listing.total, 0, transition.matches);
            }
        } else if (transition.matches < listing.positions.count) {
            course.walk(starts, transition.matches, listing);
        }
    });
}

} // namespace

extern "C" hipError_t cprim_launch_greedy(const cprim_matches *matches,
                                          const cprim_listing *listing, const cprim_call *call) {
    const auto shape = [&](uint64_t tasks) {
        return thread_for_each(tasks, threads, call->stream);
    };
    cprim_search_state *const state = cprim_open_search_scratch(call).state;
    const TransitionTree greedy{matches->greedy};
    const Course course{matches->bitmap,  greedy, matches->segment_starts,
                        matches->endings, state,  listing->positions.count == 0};
    if (course.only_counts) {
        cprim_sweep sweep{};
        sweep.result = listing->total;
        sweep.counters = static_cast<cprim_counters *>(call->zeroed);
        sweep.ending = &state->ending;
        CPRIM_TRY_LAUNCH(launch_dependent(count_runs, shape(course.bitmap.pages), course, sweep));
    }
    CPRIM_TRY_LAUNCH(
        greedy.for_each_level([&](uint64_t span, cprim_transition *transitions, uint64_t count) {
            const uint64_t tasks = greedy.segments * greedy.entries() / thread_entries;
            return span == 1 ? launch_dependent(make_transitions, shape(tasks), course)
                             : launch_dependent(join, shape(count), course, span, transitions);
        }));
    const uint64_t first = listing->positions.count > 0 ? 0 : greedy.segments - 1;
    return launch_dependent(list, shape(greedy.segments - first), course, *listing, first);
}

} // namespace cprim::search
