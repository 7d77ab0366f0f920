// The first pass over a batch of rows. It answers the short ones, and lists the rest for the
// kernels that search segments.
//
// A wave takes a row for each lane, cuts them all into aligned parts of 32 starts, and deals the
// parts out to its lanes. So rows of any mix of lengths keep every lane busy. A lane tests its
// part against the first 8 bytes of that row's key. Most often the first start that passes is the
// answer, so the row's lane verifies that one. The other rows go round again, and each lane
// verifies all that passes. If that takes more than a few steps, the row is listed, which keeps the
// work linear.
#include "search/key/filter.hpp"
#include "search/rows/kernels.h"

namespace cprim::search {
namespace {

constexpr uint32_t short_row_bytes = 8192; // up to here, rows share a wave
constexpr uint32_t most_steps = 16;
constexpr uint32_t no_match = ~1U;

// In bytes.
struct ShortRow {
    uint64_t begin, key_begin;
    uint32_t starts, key_length;
    Words<2> head;
    // Twice the first start that matches; or one more than twice a start that is not verified.
    uint32_t outcome;
};

CPRIM_DEVICE uint32_t outcome_at(uint32_t start, bool is_verified) {
    return 2 * start + (is_verified ? 0 : 1);
}

CPRIM_DEVICE uint32_t start_of(uint32_t outcome) {
    return outcome / 2;
}

CPRIM_DEVICE bool is_unverified(uint32_t outcome) {
    return outcome % 2 != 0;
}

// Whether the key is at that start, where its window is. False too once the steps run out.
CPRIM_DEVICE bool verify(const cprim_search_job &job, const ShortRow &row, uint32_t start,
                         uint32_t &steps) {
    for (uint32_t agreed = window_bytes; agreed < row.key_length; agreed += vector_bytes) {
        if (++steps > most_steps ||
            leading_zero_bytes(differences<4>(input_of(job), row.begin + start + agreed,
                                              keys_of(job), row.key_begin + agreed)) <
                smaller(row.key_length - agreed, vector_bytes)) {
            return false;
        }
    }
    return true;
}

template <unsigned Step>
CPRIM_DEVICE void search_part(const cprim_search_job &job, ShortRow &row, uint32_t part,
                              bool verifies) {
    const InputBytes input = input_of(job);
    const uint32_t skew = input.skew_at(row.begin, vector_bytes);
    const uint64_t first = uint64_t{part * lane_bytes} - skew;
    uint32_t mask =
        find_substring<Step>(input.read<lane_words + 2, vector_bytes>(row.begin + first), row.head,
                             row.key_length) &
        low_bits(row.starts + skew - part * lane_bytes) & ~0U << (part == 0 ? skew : 0);
    if (job.how.item_bytes != Step) {
        mask &= item_starts(job, first);
    }
    for (uint32_t steps = 0; mask != 0; mask &= mask - 1) {
        const auto start = static_cast<uint32_t>(first + lowest_bit(mask));
        if (const bool matches = verifies && verify(job, row, start, steps);
            matches || !verifies || steps > most_steps) {
            atomicMin(&row.outcome, outcome_at(start, matches));
            return;
        }
    }
}

// Each lane has a row whose starts reach that many bytes past an aligned address.
template <unsigned Step>
CPRIM_DEVICE void search_parts(const cprim_search_job &job, ShortRow *rows, uint32_t bytes,
                               bool verifies) {
    deal_to_lanes((bytes + lane_bytes - 1) / lane_bytes,
                  [&](uint32_t owner, uint32_t part, bool exists) {
                      if (exists) {
                          search_part<Step>(job, rows[owner], part, verifies);
                      }
                  });
}

// By a whole wave.
CPRIM_DEVICE void list_rows(const cprim_search_job &job, uint64_t row, uint64_t segments) {
    const RowList::Slot slot = RowList::append_by_wave(&job.counters->listed_rows, row, segments);
    if (segments != 0) {
        job.rows.list[slot.index] = {0, slot.entry};
    }
}

template <unsigned Step>
__global__ void CPRIM_LAUNCH_BOUNDS(CPRIM_SWEEP_THREADS, CPRIM_SWEEP_BLOCKS_PER_UNIT)
    short_rows(const CPRIM_GRID_CONSTANT cprim_search_job job) {
    if (searches_all_items(job)) {
        return;
    }
    CPRIM_SHARED(ShortRow[CPRIM_SWEEP_THREADS], storage);
    ShortRow &mine = storage[threadIdx.x];
    const cprim_row_batch &rows = job.rows;
    const uint32_t item_bytes = job.how.item_bytes;
    const uint64_t count = smaller(rows_left(rows), rows.count);
    const uint64_t wave_rows = smaller(count / wave_count() + 1, wave_size());
    for (uint64_t first = wave_number() * wave_rows; first < count;
         first += wave_count() * wave_rows) {
        const uint64_t number = first + lane_number();
        const bool has_row = lane_number() < wave_rows && number < count;
        const Range row = has_row ? row_of(rows.input, rows.first + number) : Range{};
        const Range key = has_row ? key_of_row(rows, rows.first + number) : Range{};
        const Range starts = starts_in(row, key);
        const bool is_short = job.is_packed_equality && starts.size() != 0 &&
                              row.size() * item_bytes <= short_row_bytes;
        mine.outcome = no_match;
        if (is_short) {
            input_of(job).prefetch(row.begin * item_bytes);
            const auto head = keys_of(job).read<2, Step>(key.begin * item_bytes);
            mine = {row.begin * item_bytes,
                    key.begin * item_bytes,
                    static_cast<uint32_t>(starts.size() - 1) * item_bytes + 1,
                    static_cast<uint32_t>(key.size()) * item_bytes,
                    head,
                    no_match};
        }
        bool is_open = is_short;
        CPRIM_NO_UNROLL
        for (uint32_t pass = 0; pass < 2 && wave_any(is_open); ++pass) {
            mine.outcome = is_open ? no_match : mine.outcome;
            wave_sync();
            const uint32_t bytes =
                is_open ? input_of(job).skew_at(mine.begin, vector_bytes) + mine.starts : 0;
            search_parts<Step>(job, &mine - lane_number(), bytes, pass != 0);
            wave_sync();
            uint32_t steps = 0;
            if (pass == 0 && is_unverified(mine.outcome) &&
                verify(job, mine, start_of(mine.outcome), steps)) {
                mine.outcome = outcome_at(start_of(mine.outcome), true);
            }
            is_open = is_unverified(mine.outcome);
        }
        const bool is_listed = is_short ? is_open : starts.size() != 0;
        if (wave_any(is_listed)) {
            const uint64_t length = row_segment_starts(job.sweep, starts, key);
            list_rows(job, number, is_listed ? (starts.size() - 1) / length + 1 : 0);
        }
        if (has_row && !is_listed) {
            const uint64_t match = row.begin + divide(start_of(mine.outcome), item_bytes);
            store_row_answer(job, rows.first + number, row, key,
                             mine.outcome == no_match ? row.end : match);
        }
    }
}

} // namespace

extern "C" hipError_t cprim_launch_short_rows(const cprim_search_job *job, hipStream_t stream) {
    return with_step(job->how, [&](auto step) {
        return launch_job(short_rows<decltype(step)::value>, *job, stream);
    });
}

} // namespace cprim::search
