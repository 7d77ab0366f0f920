// One search for each row.
//
// With one key, an ordinary sweep marks its matches among all the items, rows or no rows. A row's
// answer is then its first mark that leaves room for the key.
//
// With a key for each row, rows are cut into tiles, and each wave takes an equal run of all the
// tiles. So a long row is spread over many waves, and a wave gets through many short ones.
#include "search/rows.h"

#include "search/items.hpp"
#include "search/marks.hpp"

namespace cprim::search {
namespace {

constexpr unsigned threads = 256;

CPRIM_DEVICE uint64_t bound_of(const cprim_view &bounds, uint64_t row) {
    return load_count(item_address(bounds, row), bounds.type);
}

CPRIM_DEVICE Items row_of(const cprim_rows &rows, uint64_t row) {
    const uint64_t end = smaller(bound_of(rows.ends, row), rows.items.count);
    const uint64_t begin = smaller(bound_of(rows.begins, row), end);
    return {&rows.items, begin, end - begin};
}

// An empty key needs no search.
CPRIM_DEVICE uint64_t starts_of(const Items &row, uint64_t key_count) {
    return key_count == 0 || key_count > row.count ? 0 : row.count - key_count + 1;
}

template <class Visit>
CPRIM_DEVICE void for_each_row(const cprim_rows_job &rows, Visit visit) {
    for (uint64_t row = uint64_t{blockIdx.x} * threads + threadIdx.x; row < rows.positions.count;
         row += gridDim.x * threads) {
        visit(row);
    }
}

LaunchShape thread_for_each_row(const cprim_rows_job &rows, hipStream_t stream) {
    return {grid_for((rows.positions.count + threads - 1) / threads), threads, stream};
}

__global__ void locate_key(const CPRIM_GRID_CONSTANT cprim_rows keys, cprim_search_state *state) {
    const Items key = row_of(keys, 0);
    state->key_first = key.first;
    state->key_count = key.count;
}

__global__ void __launch_bounds__(threads)
    first_marks(const CPRIM_GRID_CONSTANT cprim_rows_job rows, cprim_ranked_marks ranked) {
    const uint64_t key_count = ranked.state->key_count;
    for_each_row(rows, [&](uint64_t number) {
        const Items row = row_of(rows.input, number);
        const uint64_t end = row.first + starts_of(row, key_count);
        const uint64_t mark = next_mark(ranked, row.first, end);
        store_position(rows.positions, number,
                       mark < end       ? mark - row.first
                       : key_count == 0 ? 0
                                        : row.count);
    });
}

__global__ void __launch_bounds__(CPRIM_SUM_GROUP)
    count_tiles(const CPRIM_GRID_CONSTANT cprim_rows_job rows, cprim_search_tally *tally,
                uint32_t tile_starts) {
    make_sums(rows.tiles, *tally, [&](uint64_t number) {
        const Items row = row_of(rows.input, number);
        const uint64_t key_count = row_of(rows.keys, number).count;
        rows.best[number] = key_count == 0 ? 0 : row.count;
        return (starts_of(row, key_count) + tile_starts - 1) / tile_starts;
    });
}

// Tiles [first, end) of one row.
template <class Test>
CPRIM_DEVICE void search_row(Stage &stage, const ItemMatcher<Test> &matcher, uint64_t first,
                             uint64_t end, unsigned long long &best) {
    CPRIM_SHARED(typename Sifter<Test>::Storage[CPRIM_BLOCK_TEAMS], storage);
    Team::sync();
    Sifter<Test> sifter(storage[threadIdx.y], matcher, stage);
    const uint32_t tile_starts = blockDim.x * CPRIM_TILE_ITEMS;
    Budget budget = no_limit();
    for (uint64_t number = first; number < end; ++number) {
        const Tile tile = stage.tile_at(number * tile_starts, tile_starts,
                                        starts_of(matcher.input, matcher.length()));
        const uint64_t so_far = load_fresh(&best);
        const uint32_t outcome = sifter.settle(tile, budget, [&] { return so_far < tile.origin; });
        if (outcome < exhausted && Team::leads()) {
            atomicMin(&best, static_cast<unsigned long long>(tile.origin) + outcome);
        }
        if (outcome != none) {
            break;
        }
    }
}

template <class Word>
__global__ void __launch_bounds__(CPRIM_LARGE_TEAM, 1)
    search_rows(const CPRIM_GRID_CONSTANT cprim_rows_job rows,
                const CPRIM_GRID_CONSTANT cprim_search_job job,
                const CPRIM_GRID_CONSTANT cprim_comparison how,
                const CPRIM_GRID_CONSTANT cprim_search_stage launched) {
    const cprim_sums &tiles = rows.tiles;
    const uint64_t total = sum_before(tiles, tiles.count);
    const uint64_t share = (total + Team::count() - 1) / Team::count();
    uint64_t tile = Team::number() * share;
    const uint64_t end = smaller(tile + share, total);
    Stage stage(job, launched);
    for (uint64_t row = 0; tile < end; ++row) {
        if (sum_before(tiles, row + 1) <= tile) {
            row = holder_of(tiles, tile, row + 1, tiles.count);
        }
        const uint64_t before = sum_before(tiles, row);
        const uint64_t after = smaller(sum_before(tiles, row + 1), end);
        const ItemMatcher<FieldTest<Word>> matcher(row_of(rows.input, row), row_of(rows.keys, row),
                                                   how);
        search_row(stage, matcher, tile - before, after - before, rows.best[row]);
        tile = after;
    }
}

// The positions may be in pinned memory, where atomics are not to be relied on.
__global__ void __launch_bounds__(threads)
    write_answers(const CPRIM_GRID_CONSTANT cprim_rows_job rows) {
    for_each_row(rows, [&](uint64_t row) { store_position(rows.positions, row, rows.best[row]); });
}

} // namespace
} // namespace cprim::search

using namespace cprim::search;

hipError_t cprim_launch_locate_key(const cprim_rows_job *rows, cprim_search_state *state,
                                   hipStream_t stream) {
    return cprim::launch(locate_key, {1, 1, stream}, rows->keys, state);
}

hipError_t cprim_launch_first_marks(const cprim_rows_job *rows, const cprim_ranked_marks *ranked,
                                    hipStream_t stream) {
    return cprim::launch(first_marks, thread_for_each_row(*rows, stream), *rows, *ranked);
}

hipError_t cprim_launch_row_tiles(const cprim_rows_job *rows, const cprim_sweep *sweep,
                                  const cprim_search_stage *stage, hipStream_t stream) {
    return cprim::launch(count_tiles, summing_shape(rows->tiles, stream), *rows, sweep->job.tally,
                         stage->threads * CPRIM_TILE_ITEMS);
}

hipError_t cprim_launch_row_search(const cprim_rows_job *rows, const cprim_sweep *sweep,
                                   const cprim_search_stage *stage, hipStream_t stream) {
    return cprim::with_word(sweep->comparison.scalar_bytes, [&](auto word) {
        return cprim::launch(search_rows<decltype(word)>, {stage->blocks, block_of(*stage), stream},
                             *rows, sweep->job, sweep->comparison, *stage);
    });
}

hipError_t cprim_launch_row_answers(const cprim_rows_job *rows, hipStream_t stream) {
    return cprim::launch(write_answers, thread_for_each_row(*rows, stream), *rows);
}
