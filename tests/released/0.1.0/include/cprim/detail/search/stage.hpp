// How a stage's kernel begins, reports and ends. See job.h for the frontier.
//
// A sweep runs over the starts from the first, or for CPRIM_GOAL_LAST from the last. A distance
// counts along the sweep, so that the best match is always the one at the least distance.
#pragma once

#include <cprim/detail/search/job.h>
#include <cprim/detail/search/team.hpp>
#include <cprim/detail/search/tuning.h>
#include <cprim/detail/view.hpp>

namespace cprim::search {

// A run of a view's items.
struct Items {
    const cprim_view *view;
    uint64_t first, count;

    CPRIM_DEVICE const unsigned char *address(uint64_t i) const {
        return item_address(*view, first + i);
    }
};

CPRIM_DEVICE Items input_of(const cprim_search_job &job) {
    return {&job.input, 0, job.input.count};
}

CPRIM_DEVICE Items key_of(const cprim_search_job &job) {
    return job.key_is_row ? Items{&job.key, job.state->key_first, job.state->key_count}
                          : Items{&job.key, 0, job.key.count};
}

// The starts that a team tries in one round.
struct Tile {
    uint64_t origin, distance;
    uint32_t count;
};

// Where threads take a tile's starts in turn: this thread's start of that number.
CPRIM_DEVICE uint32_t tile_start(uint32_t number) {
    return number * blockDim.x + threadIdx.x;
}

inline dim3 block_of(const cprim_search_stage &stage) {
    return {stage.threads, stage.block_teams};
}

// True for the first thread of the last block to get here. It sees what the others wrote, if they
// fenced first.
CPRIM_DEVICE bool ends_grid(cprim_search_tally &tally) {
    __syncthreads();
    if (flat_thread() != 0) {
        return false;
    }
    if (gridDim.x > 1) {
        if (atomicAdd(&tally.finished_blocks, 1U) != gridDim.x - 1) {
            return false;
        }
        __threadfence();
    }
    return true;
}

class Stage {
public:
    CPRIM_DEVICE Stage(const cprim_search_job &job, const cprim_search_stage &stage)
        : job_(job), stage_(stage) {}

    // False if there is nothing to do. Else gives the distance to go on from.
    CPRIM_DEVICE bool begin(uint64_t key_count, uint64_t &distance) const {
        if (key_count == 0 || key_count > job_.input.count) {
            return false;
        }
        const uint64_t frontier = stage_.is_first ? 1 : job_.state->frontier;
        distance = frontier / 2;
        return gave_up(frontier);
    }

    CPRIM_DEVICE bool is_first() const { return stage_.is_first; }
    CPRIM_DEVICE bool backwards() const { return job_.goal == CPRIM_GOAL_LAST; }
    CPRIM_DEVICE bool wants_every_match() const { return job_.goal >= CPRIM_GOAL_COUNT; }

    // Up to `size` of the input's `starts`.
    CPRIM_DEVICE Tile tile_at(uint64_t distance, uint32_t size, uint64_t starts) const {
        const auto count = static_cast<uint32_t>(smaller(starts - distance, size));
        return {backwards() ? starts - distance - count : distance, distance, count};
    }

    // Pass the result to is_past(), after issuing the round's own loads.
    CPRIM_DEVICE uint64_t poll_if(bool due) const {
        return due && Team::leads() ? load_fresh(&job_.tally->progress) : 0;
    }

    CPRIM_DEVICE uint64_t poll(uint32_t round) const {
        return poll_if(round < CPRIM_POLL_INTERVAL / 2 || round % CPRIM_POLL_INTERVAL == 0);
    }

    // Whether starts from `distance` on need not be tried.
    template <class Matcher>
    static CPRIM_DEVICE bool is_past(uint64_t polled, const Matcher &matcher, uint64_t distance) {
        return polled != 0 && matcher.units_of(~polled / 2) <= distance;
    }

    CPRIM_DEVICE void report_match(uint64_t distance) { lower_frontier(distance * 2); }

    // Marks can be set twice, but a count has to start afresh.
    CPRIM_DEVICE void give_up(uint64_t distance) {
        lower_frontier(job_.goal == CPRIM_GOAL_COUNT ? 1 : distance * 2 + 1);
    }

    // For a key that equals nothing.
    CPRIM_DEVICE void report_nan() {
        if (Team::leads()) {
            atomicOr(&job_.tally->key_has_nan, 1U);
        }
        report_match(0);
    }

    // Where every match is wanted, and by any one thread: bit i is a match at position + i.
    CPRIM_DEVICE void record(uint64_t position, uint32_t bits = 1) {
        if (job_.goal == CPRIM_GOAL_COUNT) {
            matches_ += count_bits(bits);
            return;
        }
        const uint64_t shifted = uint64_t{bits} << position % 32;
        mark(position / 32, static_cast<uint32_t>(shifted));
        mark(position / 32 + 1, static_cast<uint32_t>(shifted >> 32));
    }

    // By the whole team: `count` matches, `step` apart.
    CPRIM_DEVICE void record_evenly(uint64_t position, uint64_t step, uint64_t count) {
        if (job_.goal == CPRIM_GOAL_COUNT && Team::leads()) {
            matches_ += count;
        }
        if (job_.goal != CPRIM_GOAL_MARK) {
            return;
        }
        // A thread marks as many at once as a word can hold.
        const auto gap = static_cast<uint32_t>(smaller(step, 32));
        const uint32_t group = 32 / gap;
        CPRIM_NO_UNROLL
        for (uint64_t i = uint64_t{threadIdx.x} * group; i < count; i += blockDim.x * group) {
            uint32_t bits = 1;
            for (uint32_t width = gap; width < 32; width *= 2) {
                bits |= bits << width;
            }
            record(position + i * step,
                   bits & ~0U >> (32 - gap * static_cast<uint32_t>(smaller(count - i, group))));
        }
    }

    // The last block to end clears the tally, and writes the answer or hands the search on.
    CPRIM_DEVICE void end(uint64_t key_count) {
        cprim_search_tally &tally = *job_.tally;
        if (job_.goal == CPRIM_GOAL_COUNT && wave_any(matches_ != 0)) {
            const unsigned long long sum = wave_running_sum(matches_);
            if (threadIdx.x % wave_size() == wave_size() - 1) {
                atomicAdd(&tally.matches, sum);
                fence();
            }
        }
        if (!ends_grid(tally)) {
            return;
        }
        const uint64_t progress = load_fresh(&tally.progress);
        const uint64_t matches = load_fresh(&tally.matches);
        const bool matches_nothing = load_fresh(&tally.key_has_nan) != 0;
        const bool stopped = progress != 0 && !matches_nothing;
        tally = {};
        cprim_search_state &state = *job_.state;
        state.frontier = stopped ? ~progress : 0;
        state.methods_run = (stage_.is_first ? 0 : state.methods_run) | 1U << stage_.method;
        state.resume = 0;
        state.matches_nothing = matches_nothing ? 1 : 0;
        if ((stopped && gave_up(~progress)) || job_.goal == CPRIM_GOAL_MARK) {
            return;
        }
        const uint64_t n = job_.input.count;
        const uint64_t position = backwards() ? n - key_count - ~progress / 2 : ~progress / 2;
        store_position(job_.result, 0,
                       job_.goal == CPRIM_GOAL_COUNT ? (matches_nothing ? 0 : matches)
                       : stopped                     ? position
                                                     : n);
    }

private:
    static CPRIM_DEVICE bool gave_up(uint64_t frontier) { return frontier % 2 != 0; }

    static CPRIM_DEVICE void fence() {
        if (gridDim.x > 1) {
            __threadfence();
        }
    }

    CPRIM_DEVICE void lower_frontier(unsigned long long frontier) {
        if (Team::leads()) {
            atomicMax(&job_.tally->progress, ~frontier);
            fence();
        }
    }

    CPRIM_DEVICE void mark(uint64_t word, uint32_t bits) const {
        if (bits != 0) {
            atomicOr(&job_.marks.words[word], bits);
            job_.marks.used_pages[word / (CPRIM_PAGE_STARTS / 32)] = 1;
        }
    }

    const cprim_search_job &job_;
    const cprim_search_stage &stage_;
    uint64_t matches_ = 0; // this thread's
};

} // namespace cprim::search
