// Each row's first match, and how many it has. A row that fits a segment gets one thread. The
// others go into a list, and their segments are shared out among all the threads.
#include "search/keys/scan.hpp"

namespace cprim::keys {
namespace {

using search::row_mask;

// A match's score is higher the earlier it is, and holds its lowest key. No match scores 0.
constexpr unsigned key_bits = 26;
static_assert(CPRIM_MOST_KEYS <= 1 << key_bits);

struct Findings {
    unsigned long long best, matches;
};

CPRIM_DEVICE Findings search_part(const cprim_key_job &job, const Range &row, const Range &starts) {
    uint64_t first = row.end;
    uint32_t longest = 0;
    unsigned long long matches = 0;
    scan(job, starts, row.end, [&](uint64_t position, uint32_t key) {
        first = position;
        longest = key;
        matches += job.set.keys[key].matches;
    });
    return {matches != 0 ? (row.end - first) << key_bits | job.set.keys[longest].lowest : 0,
            matches};
}

CPRIM_DEVICE void write_answer(const cprim_key_job &job, const cprim_key_rows &rows,
                               uint64_t number, const Range &row, const Findings &found) {
    const auto write = [&](const cprim_out &out, uint64_t value, bool is_all_ones) {
        if (out.data != nullptr) {
            store_position(out, number, is_all_ones ? search::nowhere : value);
        }
    };
    const bool has_none = found.matches == 0;
    write(rows.positions, row.size() - (found.best >> key_bits), has_none && rows.gives_all_ones);
    write(rows.which, has_none ? job.set.count : found.best % (1U << key_bits),
          has_none && rows.gives_all_ones);
    write(rows.counts, found.matches, false);
}

// The cap keeps a batch's count of segments within its bits.
CPRIM_DEVICE uint64_t segment_starts_in(const cprim_key_job &job, const Range &row) {
    return larger(job.segment_starts, (row.size() >> 15) + 1);
}

__global__ void __launch_bounds__(CPRIM_KEY_THREADS, CPRIM_KEY_BLOCKS)
    search_short(const CPRIM_GRID_CONSTANT cprim_key_job job,
                 const CPRIM_GRID_CONSTANT cprim_key_rows rows) {
    await_previous_kernel();
    for_each_below(rows.count, [&](uint64_t i) {
        const Range row = search::row_of(rows.input, rows.first + i);
        if (row.size() <= job.segment_starts) {
            write_answer(job, rows, rows.first + i, row, search_part(job, row, row));
            return;
        }
        const unsigned long long segments = (row.size() - 1) / segment_starts_in(job, row) + 1;
        const uint64_t before =
            atomicAdd(&job.counters->listed_rows, segments << CPRIM_ROW_BITS | 1);
        rows.list[before & row_mask] = {{0, (before & ~row_mask) | i}, 0};
    });
}

__global__ void __launch_bounds__(CPRIM_KEY_THREADS, CPRIM_KEY_BLOCKS)
    search_long(const CPRIM_GRID_CONSTANT cprim_key_job job,
                const CPRIM_GRID_CONSTANT cprim_key_rows rows) {
    await_previous_kernel();
    const uint64_t listed = job.counters->listed_rows;
    for_each_below(listed >> CPRIM_ROW_BITS, [&](uint64_t segment) {
        cprim_long_row *entry = rows.list;
        for (auto count = static_cast<uint32_t>(listed & row_mask); count > 1; count -= count / 2) {
            entry += entry[count / 2].listed.place >> CPRIM_ROW_BITS <= segment ? count / 2 : 0;
        }
        const uint64_t place = entry->listed.place;
        const Range row = search::row_of(rows.input, rows.first + (place & row_mask));
        const uint64_t length = segment_starts_in(job, row);
        const uint64_t begin = row.begin + (segment - (place >> CPRIM_ROW_BITS)) * length;
        const Findings found = search_part(job, row, {begin, smaller(begin + length, row.end)});
        if (found.matches != 0) {
            atomicMax(&entry->listed.best, found.best);
            atomicAdd(&entry->matches, found.matches);
        }
    });
}

// The outputs may be in pinned memory, where atomics would not be reliable.
__global__ void __launch_bounds__(CPRIM_KEY_THREADS)
    answer_long(const CPRIM_GRID_CONSTANT cprim_key_job job,
                const CPRIM_GRID_CONSTANT cprim_key_rows rows) {
    await_previous_kernel();
    for_each_below(job.counters->listed_rows & row_mask, [&](uint64_t i) {
        const cprim_long_row &entry = rows.list[i];
        const uint64_t number = rows.first + (entry.listed.place & row_mask);
        write_answer(job, rows, number, search::row_of(rows.input, number),
                     {entry.listed.best, entry.matches});
    });
    if (search::ends_grid(job.counters->sweep)) {
        *job.counters = {};
    }
}

} // namespace
} // namespace cprim::keys

hipError_t cprim_launch_key_rows(const cprim_key_job *job, const cprim_key_rows *rows,
                                 hipStream_t stream) {
    using namespace cprim::keys;
    using cprim::launch_dependent;
    const cprim::LaunchShape each_row = scan_grid(*job, rows->count, stream);
    CPRIM_TRY_LAUNCH(launch_dependent(search_short, each_row, *job, *rows));
    CPRIM_TRY_LAUNCH(launch_dependent(
        search_long, scan_grid(*job, job->segments + rows->count, stream), *job, *rows));
    return launch_dependent(answer_long, each_row, *job, *rows);
}
