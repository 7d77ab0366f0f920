// Each row's first match, and how many it has. A row that fits a segment gets one thread. The
// others go into a list, and their segments are shared out among all the threads.
#include "search/keys/matcher.hpp"

namespace cprim::keys {
namespace {

using search::RowList;

// A match's score is higher the earlier it is, and holds its lowest key. No match scores 0.
constexpr unsigned key_bits = 26;
static_assert(CPRIM_MOST_KEYS <= 1 << key_bits);

struct Findings {
    unsigned long long best, matches;
};

// Of one pass.
struct Matches {
    uint64_t first_start; // from the row's end
    uint32_t earliest, longest_key;
    unsigned long long count;

    CPRIM_DEVICE Task begin(const Range &row, const Range &starts) {
        *this = {row.end - starts.begin, 0, 0, 0};
        return {starts, row.end};
    }

    CPRIM_DEVICE void add(const cprim_keys &set, uint32_t start, uint32_t key) {
        *this = {first_start, start, key, count + set.keys[key].matches};
    }

    CPRIM_DEVICE Findings findings(const cprim_keys &set) const {
        return {count != 0 ? (first_start - earliest) << key_bits | set.keys[longest_key].lowest
                           : 0,
                count};
    }
};

CPRIM_DEVICE void write_answer(const cprim_key_job &job, const cprim_key_rows &rows,
                               uint64_t number, uint64_t length, const Findings &found) {
    const auto write = [&](const cprim_out &out, uint64_t value, bool is_all_ones) {
        if (out.data != nullptr) {
            store_position(out, number, is_all_ones ? search::nowhere : value);
        }
    };
    const bool has_none = found.matches == 0;
    write(rows.positions, length - (found.best >> key_bits), has_none && rows.gives_all_ones);
    write(rows.which, has_none ? job.set.count : found.best % (1U << key_bits),
          has_none && rows.gives_all_ones);
    write(rows.counts, found.matches, false);
}

// The cap keeps a batch's count of segments within its bits.
CPRIM_DEVICE uint64_t segment_starts_in(const cprim_key_job &job, const Range &row) {
    return larger(job.segment_starts, (row.size() >> 15) + 1);
}

__global__ void CPRIM_LAUNCH_BOUNDS(CPRIM_KEY_THREADS, CPRIM_KEY_BLOCKS)
    search_short(const CPRIM_GRID_CONSTANT cprim_key_job job,
                 const CPRIM_GRID_CONSTANT cprim_key_rows rows) {
    await_previous_kernel();
    uint64_t number = 0;
    Matches matches{};
    const auto begin = [&](uint64_t i) {
        number = rows.first + i;
        const Range row = row_of(rows.input, number);
        if (row.size() <= job.segment_starts) {
            return matches.begin(row, row);
        }
        const uint64_t segments = (row.size() - 1) / segment_starts_in(job, row) + 1;
        const RowList::Slot slot = RowList::append(&job.counters->listed_rows, i, segments);
        rows.list[slot.index] = {{0, slot.entry}, 0};
        return matches.begin({}, {}); // its answer is written again
    };
    match_all(
        job, rows.count, begin,
        [&](uint32_t start, uint32_t key) { matches.add(job.set, start, key); },
        [&] { write_answer(job, rows, number, matches.first_start, matches.findings(job.set)); });
}

__global__ void CPRIM_LAUNCH_BOUNDS(CPRIM_KEY_THREADS, CPRIM_KEY_BLOCKS)
    search_long(const CPRIM_GRID_CONSTANT cprim_key_job job,
                const CPRIM_GRID_CONSTANT cprim_key_rows rows) {
    await_previous_kernel();
    const uint64_t listed = job.counters->listed_rows;
    cprim_long_row *entry = nullptr;
    Matches matches{};
    const auto begin = [&](uint64_t segment) {
        entry = rows.list + find_owner(RowList::number(listed), [&](uint32_t i) {
                    return RowList::units(rows.list[i].listed.work) <= segment;
                });
        const uint64_t work = entry->listed.work;
        const Range row = row_of(rows.input, rows.first + RowList::number(work));
        const uint64_t length = segment_starts_in(job, row);
        const uint64_t first = row.begin + (segment - RowList::units(work)) * length;
        return matches.begin(row, {first, smaller(first + length, row.end)});
    };
    const auto end = [&] {
        if (const Findings found = matches.findings(job.set); found.matches != 0) {
            atomicMax(&entry->listed.best, found.best);
            atomicAdd(&entry->matches, found.matches);
        }
    };
    match_all(
        job, RowList::units(listed), begin,
        [&](uint32_t start, uint32_t key) { matches.add(job.set, start, key); }, end);
}

// The outputs may be in pinned memory, where atomics would not be reliable.
__global__ void __launch_bounds__(CPRIM_KEY_THREADS)
    answer_long(const CPRIM_GRID_CONSTANT cprim_key_job job,
                const CPRIM_GRID_CONSTANT cprim_key_rows rows) {
    await_previous_kernel();
    grid_stride_loop(RowList::number(job.counters->listed_rows), [&](uint64_t i) {
        const cprim_long_row &entry = rows.list[i];
        const uint64_t number = rows.first + RowList::number(entry.listed.work);
        write_answer(job, rows, number, row_of(rows.input, number).size(),
                     {entry.listed.best, entry.matches});
    });
    if (leads_last_block(job.counters->sweep.finished_blocks)) {
        *job.counters = {};
    }
}

} // namespace

extern "C" hipError_t cprim_launch_key_rows(const cprim_key_job *job, const cprim_key_rows *rows,
                                            hipStream_t stream) {
    const LaunchShape each_row = match_grid(*job, rows->count, stream);
    CPRIM_TRY_LAUNCH(launch_dependent(search_short, each_row, *job, *rows));
    CPRIM_TRY_LAUNCH(launch_dependent(
        search_long, match_grid(*job, job->segments + rows->count, stream), *job, *rows));
    return launch_dependent(answer_long, each_row, *job, *rows);
}

} // namespace cprim::keys
