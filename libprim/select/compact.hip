// Moves the marked items. A part knows how many marks come before it, so it needs no other block.
// Items that are not wanted are never read, unless all are few.
#include "device/compaction.hpp"
#include "device/dependent_launch.hpp"
#include "device/parts.hpp"
#include "select/tests.hpp"

using namespace cprim;
using namespace cprim::selection;

namespace {

// Of the marks, for a part.
struct PartSums {
    cprim_mark_sum before;
    uint32_t in_all; // only where they are unscanned, and so few
};

// In place of the first pass's scan. By the whole block.
CPRIM_DEVICE PartSums add_up_parts(const cprim_marks &marks, const Parts &parts, uint32_t part) {
    struct Sums {
        uint32_t before, past_last, in_all;
    };
    Sums own = {0, 0, 0};
    if (parts.has(threadIdx.x)) {
        const cprim_mark_sum sum = marks.before[threadIdx.x];
        own.in_all = static_cast<uint32_t>(sum.marked);
        own.before = threadIdx.x < part ? own.in_all : 0;
        own.past_last = threadIdx.x < part ? static_cast<uint32_t>(sum.past_last) : 0;
    }
    const Sums sums = block_reduce<tile_threads>(own, [](const Sums &a, const Sums &b) {
        return Sums{a.before + b.before, larger(a.past_last, b.past_last), a.in_all + b.in_all};
    });
    if (part == 0 && threadIdx.x == 0) {
        write_marked(marks, sums.in_all);
    }
    return {{sums.before, sums.past_last}, sums.in_all};
}

// Of the runs that start at all but the last of `marked` marks.
template <class Length>
CPRIM_DEVICE void write_lengths(const cprim_out &lengths, const MarkList &list, uint64_t first_run,
                                uint32_t marked) {
    const uint32_t count = fitting(lengths, first_run, marked - 1);
    CPRIM_NO_UNROLL
    for (uint32_t j = threadIdx.x; j < count; j += tile_threads) {
        (static_cast<Length *>(lengths.data) + first_run)[j] = list[j + 1] - list[j];
    }
}

template <class Unit, bool IsUnscanned>
CPRIM_DEVICE void compact_tile(const cprim_compact_job &job, uint32_t units, uint64_t first,
                               uint32_t count, uint32_t word, PartSums &sums) {
    cprim_mark_sum &before = sums.before;
    const MarkList list(dynamic_shared());
    const uint32_t own = 32 * threadIdx.x;
    const uint32_t marked =
        list.fill(word, job.keeps_unmarked && own < count ? ~word & low_bits(count - own) : 0);
    CPRIM_NO_UNROLL
    for (uint32_t side = 0; side < (job.keeps_unmarked ? 2U : 1U); ++side) {
        const auto in_all = [&] { return IsUnscanned ? sums.in_all : job.marks.totals->marked; };
        const uint64_t to = side == 0 ? before.marked : in_all() + first - before.marked;
        const uint32_t skipped = side == 0 ? 0 : marked;
        if (const uint32_t moved = fitting(job.output, to, side == 0 ? marked : count - marked);
            moved != 0) {
            gather_items<Unit>(output_address(job.output, units * sizeof(Unit), to), moved, units,
                               job.input, first, [&](uint32_t j) { return list[skipped + j]; });
        }
    }
    if (job.run_lengths.count != 0 && marked != 0) {
        if (threadIdx.x == 0) {
            end_run(job.run_lengths, before, first + list[0]);
        }
        if (count_bytes(job.run_lengths.type) == 4) {
            write_lengths<uint32_t>(job.run_lengths, list, before.marked, marked);
        } else {
            write_lengths<uint64_t>(job.run_lengths, list, before.marked, marked);
        }
        before.past_last = first + list[marked - 1] + 1;
    }
    before.marked += marked;
}

template <class Unit, bool IsUnscanned>
CPRIM_FLATTEN __global__ void CPRIM_LAUNCH_BOUNDS(tile_threads, CPRIM_TILE_BLOCKS,
                                                  CPRIM_TILE_BYTES / 2)
    compact(const CPRIM_GRID_CONSTANT cprim_compact_job job, uint32_t units) {
    if (IsUnscanned) {
        // So few items take longer to wait for than to read, kept or not.
        prefetch_items(job.input, units * sizeof(Unit), blockIdx.x * job.marks.granule,
                       job.marks.granule);
    }
    await_previous_kernel();
    release_next_kernel();
    const Parts parts(job.marks.totals->items, job.marks.granule);
    for (uint32_t part = blockIdx.x; parts.has(part); part += gridDim.x) {
        const Range range = parts[part];
        PartSums sums = IsUnscanned ? add_up_parts(job.marks, parts, part)
                                    : PartSums{job.marks.before[part], 0};
        if (IsUnscanned || job.keeps_unmarked ||
            job.marks.before[part + 1].marked != sums.before.marked) {
            const auto own_word = [&](uint64_t first) {
                return first + 32 * threadIdx.x < range.end
                           ? job.marks.bitmap[first / 32 + threadIdx.x]
                           : 0;
            };
            // Each tile's marks are on their way while the tile before is moved.
            uint32_t next_word = own_word(range.begin);
            for (uint64_t first = range.begin; first < range.end; first += MarkList::most_items) {
                const uint32_t word = next_word;
                next_word = own_word(first + MarkList::most_items);
                compact_tile<Unit, IsUnscanned>(job, units, first,
                                                tile_count(first, range.end, MarkList::most_items),
                                                word, sums);
            }
        }
        if (parts.is_last(part) && threadIdx.x == 0) {
            end_run(job.run_lengths, sums.before, range.end);
        }
    }
}

} // namespace

hipError_t cprim_launch_compact(const cprim_compact_job *job, hipStream_t stream) {
    const LaunchShape shape{grid_for(job->marks.most_parts), tile_threads, stream,
                            MarkList::bytes_for(MarkList::most_items)};
    const uint32_t unit_bytes = cprim_unit_bytes(&job->input, job->output.data);
    const auto units = static_cast<uint32_t>(cprim_type_size(job->input.type) / unit_bytes);
    return with_unit(unit_bytes, [&](auto unit) {
        using Unit = decltype(unit);
        return launch_dependent(job->marks.is_unscanned ? compact<Unit, true>
                                                        : compact<Unit, false>,
                                shape, *job, units);
    });
}
