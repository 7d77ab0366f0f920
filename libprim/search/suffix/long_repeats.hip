// Repeats that are much longer than a block's share of the row. If each block extended its own, a
// periodic row would be read once for every block. So suffix.hip stops at `matched` items, and the
// row's candidates, which are all the shifts that match that many, go on together in rounds:
//
//   - One block thins them out, and reads no item for it. If the closest two are at most
//     matched / 2 apart, that gap is the period of what they match, and they lie in runs with that
//     step. Shift 0 starts a run too. A candidate with k more in its run keeps the period for
//     matched + k * gap items, and for less than a gap beyond. It matches as far as both it and
//     shift 0 keep the period, and further only if they lose it together. So one candidate in each
//     run is enough, and those are more than matched / 2 apart.
//   - The grid compares what is left with the row's start, a tile at a time, as far as `goal`.
//
// A round compares a few times the row's items, and `matched` grows by CPRIM_SUFFIX_GROWTH or more.
#include "search/suffix/answer.hpp"
#include "search/suffix/groups.hpp"

namespace cprim::search {
namespace {

constexpr unsigned threads = CPRIM_SUFFIX_THREADS;

CPRIM_DEVICE uint64_t block_min(uint64_t value) {
    return block_reduce<threads>(value, [](uint64_t a, uint64_t b) { return smaller(a, b); });
}

CPRIM_DEVICE uint64_t block_max(uint64_t value) {
    return block_reduce<threads>(value, [](uint64_t a, uint64_t b) { return larger(a, b); });
}

// There is one for each group, and one more.
CPRIM_DEVICE cprim_extension *extensions_of_row(const cprim_suffix_job &job, uint64_t number) {
    return job.extensions + number * (uint64_t{job.parts} * job.part_groups + 1);
}

// The step between two rounds of comparing. Every thread of a block has one of these, and makes
// each call. A group belongs to the same thread throughout.
class Thinning {
public:
    CPRIM_DEVICE Thinning(const cprim_suffix_job &job, uint64_t number, uint64_t row_size)
        : round_(job.rounds[number]), groups_(groups_of_row(job, number)),
          extensions_(extensions_of_row(job, number)), row_size_(row_size),
          longest_(smaller(job.longest, row_size - 1)), best_{job.takes_latest, round_.best} {}

    // Takes what the last round found, and returns the next.
    CPRIM_DEVICE cprim_suffix_round run() {
        take_extensions();
        round_.best = best_of_block(best_);
        round_.matched = round_.goal;
        round_.extension_count = 0;
        round_.is_open = round_.matched < longest_ && round_.best.length == round_.matched;
        if (round_.is_open) {
            const uint64_t gap = least_gap();
            const uint64_t tie = 2 * gap <= round_.matched ? keep_one_of_each_run(gap) : 0;
            list_extensions(tie);
        }
        return round_;
    }

private:
    // Calls visit(group) for this thread's groups that have candidates.
    template <class Visit>
    CPRIM_DEVICE void for_each_group(Visit visit) const {
        for (uint32_t i = threadIdx.x; i < round_.group_count; i += threads) {
            cprim_shift_group &group = groups_[round_.group_count - 1 - i];
            if (group.count != 0) {
                visit(group);
            }
        }
    }

    // An exclusive scan of those groups from the last one down. It calls visit(group, result).
    template <class Value, class Op, class Visit>
    CPRIM_DEVICE uint64_t scan_groups(Value value, Op op, uint64_t identity, Visit visit) const {
        uint64_t total = identity;
        for (uint32_t first = 0; first < round_.group_count; first += threads) {
            const uint32_t i = first + threadIdx.x;
            cprim_shift_group *const group =
                i < round_.group_count ? &groups_[round_.group_count - 1 - i] : nullptr;
            const bool has_any = group != nullptr && group->count != 0;
            const auto scanned =
                block_exclusive_scan<threads>(has_any ? value(*group) : identity, op, identity);
            if (has_any) {
                visit(*group, op(total, scanned.before));
            }
            total = op(total, scanned.total);
        }
        return total;
    }

    template <class Value, class Visit>
    CPRIM_DEVICE uint64_t scan_minimum(Value value, Visit visit) const {
        return scan_groups(
            value, [](uint64_t a, uint64_t b) -> uint64_t { return smaller(a, b); }, nowhere,
            visit);
    }

    CPRIM_DEVICE void take_extensions() {
        if (round_.extension_count == 0) { // before the first round
            return;
        }
        for (uint32_t i = threadIdx.x; i < round_.extension_count; i += threads) {
            best_.offer(extensions_[i].length, extensions_[i].shift);
        }
        for_each_group([&](cprim_shift_group &group) {
            group.count = extensions_[group.extension].length == round_.goal ? 1 : 0;
        });
    }

    // Between candidates, and shift 0. It sets each group's `next`.
    CPRIM_DEVICE uint64_t least_gap() {
        uint64_t gap = nowhere;
        const auto note_gaps = [&](cprim_shift_group &group, uint64_t next) {
            group.next = next;
            gap = smaller(gap, next - group.last);
            if (group.count > 1) {
                gap = smaller(gap, (group.last - group.first) / (group.count - 1));
            }
        };
        lowest_ =
            scan_minimum([](const cprim_shift_group &group) { return group.first; }, note_gaps);
        return smaller(block_min(gap), lowest_);
    }

    // Leaves each group with at most one candidate, and raises `matched` to what those match. The
    // candidates before them in their runs all match the same number of items, and less than a gap
    // more than that. It returns the one of those that the caller prefers, or 0 if there is none.
    CPRIM_DEVICE uint64_t keep_one_of_each_run(uint64_t gap) {
        const auto end_of_run = [&](const cprim_shift_group &group) {
            return group.next - group.last != gap ? group.last : nowhere;
        };
        uint64_t longest_run = 0;
        const uint64_t first_run_last =
            scan_minimum(end_of_run, [&](cprim_shift_group &group, uint64_t later) {
                group.run_last = smaller(end_of_run(group), later);
                longest_run = larger(longest_run, group.run_last - group.first);
            });
        const uint64_t run_of_shift_0 = lowest_ == gap ? first_run_last : 0;
        const uint64_t wanted = (longest_ - round_.matched) / gap * gap;
        const uint64_t gain = smaller(smaller(block_max(longest_run), run_of_shift_0), wanted);
        round_.matched += gain;

        BestRepeat tie{best_.takes_latest};
        for_each_group([&](cprim_shift_group &group) {
            const bool reaches = group.run_last - group.first >= gain;
            const uint64_t kept = reaches ? group.run_last - gain : 0;
            if (kept > group.first) {
                tie.offer(round_.matched, group.first);
                tie.offer(round_.matched, smaller(group.last, kept - gap));
            }
            group.count = reaches && kept <= group.last ? 1 : 0;
            group.first = group.last = kept;
        });
        return best_of_block(tie).shift;
    }

    CPRIM_DEVICE void list_extensions(uint64_t tie) {
        const uint64_t kept = scan_groups(
            [](const cprim_shift_group &) { return uint64_t{1}; },
            [](uint64_t a, uint64_t b) { return a + b; }, 0,
            [](cprim_shift_group &group, uint64_t before) { group.extension = before; });
        round_.extension_count = static_cast<uint32_t>(kept + (tie != 0 ? 1 : 0));
        // A few candidates can go much further for the same work.
        const uint64_t reach =
            larger((CPRIM_SUFFIX_GROWTH - 1) * round_.matched, row_size_ / larger(kept, 1));
        round_.goal = smaller(round_.matched + reach, longest_);
        const auto extension = [&](uint64_t shift) {
            return cprim_extension{smaller(round_.goal, row_size_ - shift), shift};
        };
        for_each_group([&](const cprim_shift_group &group) {
            extensions_[group.extension] = extension(group.first);
        });
        if (threadIdx.x == 0 && tie != 0) {
            extensions_[kept] = extension(tie);
        }
    }

    cprim_suffix_round round_;
    cprim_shift_group *const groups_;
    cprim_extension *const extensions_;
    const uint64_t row_size_, longest_;
    BestRepeat best_;
    uint64_t lowest_ = 0; // of the candidates
};

// By one block, for a row that is open. It ends in a barrier.
CPRIM_DEVICE void thin_row(const cprim_suffix_job &job, uint64_t number) {
    if (job.rounds[number].extension_count == 0) {
        const cprim_repeat best = best_of_parts(job, number);
        if (threadIdx.x == 0) {
            job.rounds[number].best = best;
        }
        __syncthreads();
    }
    const cprim_suffix_round next = Thinning(job, number, row_of(job.input, number).size()).run();
    if (threadIdx.x == 0) {
        job.rounds[number] = next;
    }
    __syncthreads();
}

// By one of `blocks` blocks, for a row that is open. Early tiles come first, so that a mismatch
// there spares the later ones.
template <class T>
CPRIM_DEVICE void compare_row(const cprim_suffix_job &job, uint64_t number, uint32_t block,
                              uint32_t blocks) {
    const Range range = row_of(job.input, number);
    const uint64_t matched = job.rounds[number].matched;
    const uint64_t goal = job.rounds[number].goal;
    const uint32_t count = job.rounds[number].extension_count;
    const ReversedRow<T> row{static_cast<const T *>(job.input.items.data) + range.end, range.size(),
                             goal};
    for (uint64_t tile = block; matched + tile / count * CPRIM_SUFFIX_TILE < goal; tile += blocks) {
        cprim_extension &extension = extensions_of_row(job, number)[tile % count];
        const uint64_t done = matched + tile / count * CPRIM_SUFFIX_TILE;
        if (__syncthreads_or(threadIdx.x == 0 && load_fresh(&extension.length) > done) == 0) {
            continue;
        }
        const uint64_t size = smaller(goal - done, CPRIM_SUFFIX_TILE);
        const uint64_t equal = common_length(row, done, extension.shift + done, size);
        if (threadIdx.x == 0 && equal < size) {
            atomicMin(&extension.length, done + equal);
        }
    }
}

__global__ void __launch_bounds__(threads)
    thin_rows(const CPRIM_GRID_CONSTANT cprim_suffix_job job) {
    await_previous_kernel();
    for (uint64_t number = blockIdx.x; number < job.input.begins.count; number += gridDim.x) {
        if (job.rounds[number].is_open) {
            thin_row(job, number);
        }
    }
}

template <class T>
__global__ void __launch_bounds__(threads)
    compare_rows(const CPRIM_GRID_CONSTANT cprim_suffix_job job) {
    await_previous_kernel();
    for (uint64_t number = blockIdx.x; number < job.input.begins.count; number += gridDim.x) {
        if (job.rounds[number].is_open) {
            compare_row<T>(job, number, blockIdx.y, gridDim.y);
        }
    }
}

// The grid's rounds are planned for the mean row. One block does those that a longer row has left.
template <class T>
__global__ void __launch_bounds__(threads)
    finish_rows(const CPRIM_GRID_CONSTANT cprim_suffix_job job) {
    await_previous_kernel();
    for (uint64_t number = blockIdx.x; number < job.input.begins.count; number += gridDim.x) {
        const cprim_suffix_round &round = job.rounds[number];
        while (round.is_open) {
            thin_row(job, number);
            if (round.is_open) {
                compare_row<T>(job, number, 0, 1);
                __syncthreads();
            }
        }
        write_answer<T>(job, number, row_of(job.input, number),
                        round.best.length != 0 ? round.best : best_of_parts(job, number));
    }
}

} // namespace

extern "C" hipError_t cprim_launch_long_repeats(const cprim_suffix_job *job, hipStream_t stream) {
    const LaunchShape each_row{grid_for(job->input.begins.count), threads, stream};
    const LaunchShape each_part{{grid_for(job->input.begins.count), job->parts}, threads, stream};
    return with_word(cprim_type_size(job->input.items.type), [&](auto zero) {
        using T = decltype(zero);
        for (uint32_t round = 0; round < job->grid_rounds; ++round) {
            CPRIM_TRY_LAUNCH(launch_dependent(search::thin_rows, each_row, *job));
            CPRIM_TRY_LAUNCH(launch_dependent(search::compare_rows<T>, each_part, *job));
        }
        return launch_dependent(search::finish_rows<T>, each_row, *job);
    });
}

} // namespace cprim::search
