// Reduce and scan of rows, in equal parts of the work of device/row_work.h.
//
// A block lays the next rows out in a tile, as many as fit, and scans it with a head at the start
// of each. If the rows follow each other closely in memory, the tile is one copy, gaps and all.
// Otherwise its items are gathered one by one.
#include "device/row_tile.hpp"
#include "device/work_list.hpp"
#include "segmented/few_rows.hpp"

namespace cprim::segmented {
namespace {

CPRIM_DEVICE bool is_few(const cprim_rows &rows) {
    const uint64_t count = actual_rows(rows);
    const uint64_t items = actual_count(rows.items);
    return CPRIM_ARE_FEW_ROWS(count, items);
}

constexpr uint32_t longest_whole_row = 1024;

struct Owner {
    uint64_t row, first_unit;
    Range items;
};

// The row that has this unit of work. By the whole block.
CPRIM_DEVICE Owner find_row(const cprim_row_work &work, uint64_t unit) {
    CPRIM_SHARED(Owner, found);
    const Parts parts(actual_rows(work.rows), RowTile::most_rows);
    const uint32_t part =
        wave_find_owner(parts.count(), [&](uint32_t i) { return work.before_part[i] <= unit; });
    const Range rows = parts[part];
    const uint64_t before_part = work.before_part[part];
    const uint64_t *const before_tile = work.before_tile + rows.begin / RowTile::most_rows;
    const uint32_t number =
        wave_find_owner(static_cast<uint32_t>((rows.size() - 1) / RowTile::most_rows + 1),
                        [&](uint32_t i) { return before_part + before_tile[i] <= unit; });
    const uint64_t first = rows.begin + uint64_t{number} * RowTile::most_rows;
    const RowTile tile(tile_memory(), work, first, tile_count(first, rows.end, RowTile::most_rows));
    const uint64_t own = tile.own_work(work.row_cost);
    uint64_t first_unit =
        before_part + before_tile[number] + block_exclusive_sum<tile_threads>(own).before;
    if (unit - first_unit < own) {
        uint32_t j = tile.own_first();
        for (; unit - first_unit >= tile[j].size() + work.row_cost; ++j) {
            first_unit += tile[j].size() + work.row_cost;
        }
        found = {first + j, first_unit, tile[j]};
    }
    __syncthreads();
    return found;
}

template <class Word>
CPRIM_FLATTEN __global__ void CPRIM_LAUNCH_BOUNDS(tile_threads, CPRIM_TILE_BLOCKS - 1,
                                                  CPRIM_TILE_ROWS_BYTES)
    row_tails(const CPRIM_GRID_CONSTANT cprim_row_job job) {
    static_assert(fold_shared_bytes <= CPRIM_TILE_ROWS_BYTES);
    await_previous_kernel();
    const Parts parts(is_few(job.work.rows) ? 0 : *job.work.total, job.segments.tile.items);
    fold_tails<Word>(job.segments, job.work.rows.items, parts, [&](uint32_t part) {
        const Range units = parts[part];
        const Owner owner = find_row(job.work, units.end);
        // A short row is not worth splitting. All of it goes to the next part.
        const uint64_t length = owner.items.size() > longest_whole_row ? owner.items.size() : 0;
        const auto offset_of = [&](uint64_t unit) {
            return smaller(larger(unit, owner.first_unit) - owner.first_unit, length);
        };
        if (threadIdx.x == 0) {
            job.ends[part] = {owner.row, offset_of(units.end)};
        }
        return Tail{
            {owner.items.begin + offset_of(units.begin), owner.items.begin + offset_of(units.end)},
            owner.first_unit > units.begin};
    });
}

// The next rows of a part, as they lie in a tile. All of it is in shared memory.
class Layout {
public:
    // Entry j + 1 is where row j ends in the tile; far past the tile is as good as further. A row
    // starts where the one before ends, or after a gap. An empty row has no gap.
    using Ends = uint16_t[RowTile::most_rows + 1];

    // By the whole block, up to a barrier. It borrows the tile for the rows' bounds.
    CPRIM_DEVICE Layout(const cprim_row_job &job, unsigned char *tile, Ends &ends,
                        const cprim_row_position &at, const cprim_row_position &end,
                        uint32_t most_rows)
        : heads(reinterpret_cast<uint32_t *>(tile + CPRIM_TILE_BYTES)), ends_(ends),
          words_(job.segments.tile.items / 32) {
        rows_ = tile_count(at.row, end.row + (end.offset != 0 ? 1 : 0), most_rows);
        clear(heads);
        const RowTile bounds(tile, job.work, at.row, rows_);
        first_item = bounds[0].begin + at.offset;
        tile_items_ = aligning_items(first_item, job.segments.tile.items);
        if (threadIdx.x == 0) {
            ends[0] = 0;
        }
        const PartsRows parts_rows = {bounds, first_item,
                                      end.offset != 0 ? tile_count(at.row, end.row, rows_) : rows_,
                                      end.offset};
        place_as_in_memory(parts_rows);
        if (!is_one_copy) {
            place_end_to_end(parts_rows);
        }
        count = smaller<uint32_t>(ends[rows_], tile_items_);
        if (has_gaps && job.segments.is_scan) {
            mark_gaps(bounds);
        }
    }

    // Those that end in the tile. By whole waves.
    CPRIM_DEVICE uint32_t count_whole_rows() const {
        return count == ends_[rows_]
                   ? rows_
                   : wave_find_owner(rows_, [&](uint32_t j) { return ends_[j] <= count; });
    }

    // What the tile has of the row after those.
    CPRIM_DEVICE uint32_t count_loose_items(const cprim_rows &rows, uint64_t first_row,
                                            uint32_t whole_rows) const {
        const bool follows_gap = has_gaps && whole_rows != 0 && whole_rows < rows_;
        const uint32_t begin = follows_gap ? place_of(bound_of(rows.begins, first_row + whole_rows))
                                           : ends_[whole_rows];
        return count - smaller(begin, count);
    }

    // Calls visit(j, which of the input's items that is) for the thread's share of the rows' items.
    // With gaps, only a scan can.
    template <class Visit>
    CPRIM_DEVICE void for_each_item(const cprim_rows &rows, uint64_t first_row, Visit visit) const {
        if (has_gaps) {
            CPRIM_NO_UNROLL
            for (uint32_t j = threadIdx.x; j < count; j += tile_threads) {
                if ((gaps()[j / 32] >> threadIdx.x % 32 & 1) == 0) {
                    visit(j, first_item + j);
                }
            }
            return;
        }
        // A logical wave takes neighbouring items, so a lane mostly stays in its row, or goes on to
        // the next.
        const uint32_t share = (count + tile_threads - 1) / tile_threads * logical_lanes;
        const uint32_t first = threadIdx.x / logical_lanes * share;
        uint32_t row = 0;
        uint32_t row_end = ends_[1];
        uint64_t origin = first_item;
        CPRIM_NO_UNROLL
        for (uint32_t j = first + threadIdx.x % logical_lanes; j < smaller(first + share, count);
             j += logical_lanes) {
            if (j >= row_end) {
                row = j < ends_[row + 2]
                          ? row + 1
                          : find_owner(rows_, [&](uint32_t i) { return ends_[i] <= j; });
                row_end = ends_[row + 1];
                // A row with an item lies within the items, so its start needs no clamping.
                origin = bound_of(rows.begins, first_row + row) - ends_[row];
            }
            visit(j, origin + j);
        }
    }

    uint32_t *heads; // a bit for each item
    uint64_t first_item;
    uint32_t count; // of items, with those in gaps
    bool is_one_copy = false;
    bool has_gaps = false; // in that copy

private:
    // What the part has of its first and last row may be less than they have.
    struct PartsRows {
        const RowTile &bounds;
        uint64_t first_item;
        uint32_t last; // the row of which it has `last_items`, if that is in the tile
        uint64_t last_items;

        template <class Bound>
        CPRIM_DEVICE void trim(uint32_t j, Bound &begin, Bound &end) const {
            end = j == last ? begin + static_cast<Bound>(last_items) : end;
            begin = j == 0 ? static_cast<Bound>(first_item) : begin;
        }
    };

    CPRIM_DEVICE uint32_t *gaps() const { return heads + words_; }

    CPRIM_DEVICE void clear(uint32_t *bits) const {
        CPRIM_NO_UNROLL
        for (uint32_t i = threadIdx.x; i < words_; i += tile_threads) {
            bits[i] = 0;
        }
    }

    // Of an item of the input, in a tile that is one copy.
    template <class Bound>
    CPRIM_DEVICE uint32_t place_of(Bound item) const {
        return static_cast<uint32_t>(
            smaller(item - static_cast<Bound>(first_item), tile_items_ + 1));
    }

    CPRIM_DEVICE void place_row(uint32_t j, uint32_t begin, uint32_t end) const {
        ends_[j + 1] = static_cast<uint16_t>(end);
        if (j != 0 && begin < smaller(end, tile_items_)) {
            atomicOr(&heads[begin / 32], 1U << begin % 32);
        }
    }

    // That is of use only if the rows ascend, and no gap is over twice as long as its row.
    CPRIM_DEVICE void place_as_in_memory(const PartsRows &rows) {
        bool has_gap = false;
        bool is_apart = false;
        rows.bounds.for_share_of_rows([&](uint32_t j, auto previous, auto begin, auto end) {
            rows.trim(j, begin, end);
            if (j != 0 && begin != previous) {
                has_gap = true;
                is_apart |= begin < previous || (begin - previous - 1) / 2 >= end - begin;
            }
            place_row(j, place_of(begin), place_of(end));
        });
        const bool adjoin = __syncthreads_or(has_gap ? 1 : 0) == 0;
        has_gaps = !adjoin && __syncthreads_or(is_apart ? 1 : 0) == 0;
        is_one_copy = adjoin || has_gaps;
    }

    CPRIM_DEVICE void place_end_to_end(const PartsRows &rows) const {
        const uint32_t past_tile = tile_items_ + 1;
        const auto for_own_lengths = [&](auto visit) {
            rows.bounds.for_own_rows([&](uint32_t i, auto begin, auto end) {
                const uint32_t j = rows.bounds.own_first() + i;
                rows.trim(j, begin, end);
                visit(j, static_cast<uint32_t>(smaller(end - begin, past_tile)));
            });
        };
        clear(heads);
        uint32_t own_items = 0;
        for_own_lengths([&](uint32_t /*j*/, uint32_t length) { own_items += length; });
        uint32_t place = block_exclusive_sum<tile_threads>(own_items).before;
        for_own_lengths([&](uint32_t j, uint32_t length) {
            const uint32_t next = smaller(place + length, past_tile);
            place_row(j, place, next);
            place = next;
        });
        __syncthreads();
    }

    CPRIM_DEVICE void mark_gaps(const RowTile &bounds) const {
        clear(gaps());
        __syncthreads();
        CPRIM_NO_UNROLL
        for (uint32_t j = 1 + threadIdx.x; j < rows_; j += tile_threads) {
            const uint32_t end = smaller(place_of(bounds[j].begin), count);
            for (uint32_t at = ends_[j]; at < end; at = (at | 31) + 1) {
                atomicOr(&gaps()[at / 32], low_bits(end - at) << at % 32);
            }
        }
        __syncthreads();
    }

    Ends &ends_;
    uint32_t words_; // of heads, and in a scan of gaps
    uint32_t tile_items_;
    uint32_t rows_;
};

static_assert(CPRIM_TILE_BYTES + 2 * CPRIM_ROW_TILE_ITEMS / 8 + sizeof(Layout::Ends) + 512 <=
              usual_shared_bytes);

// How far a block has come in its part.
struct Progress {
    cprim_row_position at;
    uint64_t carry;     // of that row's items before it
    uint32_t most_rows; // whose bounds are worth reading for the next tile
};

template <class Word>
CPRIM_DEVICE Progress take_tile(const cprim_row_job &job, const Progress &progress,
                                const cprim_row_position &end) {
    const cprim_row_position &at = progress.at;
    CPRIM_SHARED(Layout::Ends, ends);
    const cprim_segment_job &segments = job.segments;
    const cprim_arithmetic &how = segments.how;
    const cprim_rows &rows = job.work.rows;
    unsigned char *const tile = tile_memory();
    unsigned char *const input = tile + segments.tile.input_offset;
    const Layout layout(job, tile, ends, at, end, progress.most_rows);
    // In place, a gap may have a row that another block is writing.
    const bool is_in_place = segments.is_scan && segments.output.data == rows.items.data;
    if (layout.is_one_copy && !(layout.has_gaps && is_in_place)) {
        load_tile(input, rows.items, how.input.bytes, layout.first_item, layout.count);
    } else {
        with_width(how.input.bytes, [&](auto zero) {
            layout.for_each_item(rows, at.row, [&](uint32_t j, uint64_t i) {
                copy_to_shared<decltype(zero)>(input + j * sizeof zero,
                                               item_address(rows.items, i));
            });
        });
    }
    const uint32_t whole_rows = layout.count_whole_rows();
    const uint32_t loose_items = layout.count_loose_items(rows, at.row, whole_rows);
    await_tiles();
    const uint64_t entering = at.offset != 0 ? progress.carry : how.identity;
    Progress next;
    next.carry = scan_segments<Word>(segments, layout.count, layout.heads, entering);

    const uint32_t bytes = how.output.bytes;
    if (!segments.is_scan) {
        write_results<Word>(segments, at.row, whole_rows, tile, entering,
                            [&](uint32_t j) { return ends[j + 1] != ends[j] ? ends[j + 1] : 0U; });
    } else if (layout.is_one_copy && !layout.has_gaps) {
        store_tile(segments.output, bytes, layout.first_item, layout.count, tile);
    } else {
        with_width(bytes, [&](auto zero) {
            using T = decltype(zero);
            layout.for_each_item(rows, at.row, [&](uint32_t j, uint64_t i) {
                static_cast<T *>(segments.output.data)[i] = load<T>(tile + j * sizeof(T));
            });
        });
    }
    // Some more than this tile took.
    next.most_rows = smaller(whole_rows + whole_rows / 4 + tile_threads / 2, RowTile::most_rows);
    next.at = {at.row + whole_rows, (whole_rows == 0 ? at.offset : 0) + loose_items};
    return next;
}

CPRIM_DEVICE bool is_before(const cprim_row_position &a, const cprim_row_position &b) {
    return a.row < b.row || (a.row == b.row && a.offset < b.offset);
}

// Its state is in shared memory, since there are no registers to spare.
template <class Word>
CPRIM_DEVICE void take_part(const cprim_row_job &job, const Progress &start,
                            const cprim_row_position &parts_end) {
    CPRIM_SHARED(Progress, progress);
    CPRIM_SHARED(cprim_row_position, end);
    __syncthreads();
    if (threadIdx.x == 0) {
        progress = start;
        end = parts_end;
    }
    __syncthreads();
    while (is_before(progress.at, end)) {
        const Progress next = take_tile<Word>(job, progress, end);
        __syncthreads();
        if (threadIdx.x == 0) {
            progress = next;
        }
        __syncthreads();
    }
}

template <class Word>
CPRIM_FLATTEN __global__ void CPRIM_LAUNCH_BOUNDS(tile_threads, CPRIM_TILE_BLOCKS - 1,
                                                  CPRIM_TILE_BYTES)
    row_segments(const CPRIM_GRID_CONSTANT cprim_row_job job) {
    static_assert(CPRIM_TILE_ROWS_BYTES <= uint32_t{CPRIM_TILE_BYTES});
    await_previous_kernel();
    const uint64_t rows = actual_rows(job.work.rows);
    const bool splits_rows = !is_few(job.work.rows);
    // With constants, few rows wait for no division.
    const Parts parts = splits_rows ? Parts(*job.work.total, job.segments.tile.items)
                                    : Parts(rows, 1, CPRIM_FEW_ROW_PARTS);
    for (uint32_t part = blockIdx.x; parts.has(part); part += gridDim.x) {
        if (!splits_rows && !job.segments.is_scan && reduce_few_rows<Word>(job, parts[part])) {
            continue;
        }
        Progress progress = {{splits_rows ? 0 : parts[part].begin, 0}, 0, RowTile::most_rows};
        cprim_row_position end = {splits_rows ? rows : parts[part].end, 0};
        if (splits_rows && part != 0) {
            progress.at = job.ends[part - 1];
        }
        if (splits_rows && !parts.is_last(part)) {
            // A reduction has folded the tail already.
            end = {job.ends[part].row, job.segments.is_scan ? job.ends[part].offset : 0};
        }
        if (progress.at.offset != 0 && is_before(progress.at, end)) {
            progress.carry = entering_carry(job.segments, part);
        }
        take_part<Word>(job, progress, end);
    }
}

} // namespace

extern "C" hipError_t cprim_launch_row_tails(const cprim_row_job *job, hipStream_t stream) {
    const LaunchShape shape{grid_for(job->segments.most_parts), tile_threads, stream,
                            CPRIM_TILE_ROWS_BYTES};
    return with_register(job->segments.how.output.bytes, [&](auto word) {
        return launch_dependent(row_tails<decltype(word)>, shape, *job);
    });
}

extern "C" hipError_t cprim_launch_row_segments(const cprim_row_job *job, hipStream_t stream) {
    const uint32_t bitmaps = job->segments.is_scan ? 2 : 1; // heads and gaps
    const LaunchShape shape{grid_for(job->segments.most_parts), tile_threads, stream,
                            CPRIM_TILE_BYTES + bitmaps * job->segments.tile.items / 8};
    return with_register(job->segments.how.output.bytes, [&](auto word) {
        return launch_dependent(row_segments<decltype(word)>, shape, *job);
    });
}

} // namespace cprim::segmented
