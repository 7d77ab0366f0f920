// Many copies or memsets, of sizes that only the device knows.
//
// In the first kernel each lane holds a buffer. The wave deals the cells of its short buffers out
// evenly to its lanes, does the longer ones one after the other, and lists the large ones.
//
// One atomic addition gives a large buffer both its place in the list and the number of granules
// before it, so the list is sorted without a scan. In the second kernel each wave takes an equal
// share of all those granules, and finds where it starts by searching the list.
#include "copy/cells.hpp"

#include <cprim/detail/view.hpp>

using namespace cprim::detail;

namespace {

constexpr unsigned threads = CPRIM_COPY_THREADS;
constexpr uint64_t granule_bytes = CPRIM_BATCH_GRANULE_BYTES;

// A tally is a number of granules above a number of buffers. The list's first word tallies the
// whole list; each entry has the granules before it, and its buffer's number in the slice.
constexpr unsigned buffer_bits = CPRIM_BATCH_SLICE_BITS + 1;
CPRIM_DEVICE uint64_t tally(uint64_t granules, unsigned buffers) {
    return granules << buffer_bits | buffers;
}
CPRIM_DEVICE uint64_t granules_of(uint64_t word) {
    return word >> buffer_bits;
}
CPRIM_DEVICE unsigned buffers_of(uint64_t word) {
    return static_cast<unsigned>(word) & ((1U << buffer_bits) - 1);
}

template <class Source>
struct Buffer {
    unsigned char *to;
    Source from;
    uint64_t bytes;
};

template <class Source>
CPRIM_DEVICE Buffer<Source> read_buffer(const cprim_batch &batch, unsigned number) {
    const size_t i = batch.first + number;
    Buffer<Source> buffer = {static_cast<unsigned char *>(batch.to[i]), {}, 0};
    if constexpr (std::is_same_v<Source, FromMemory>) {
        buffer.from = from_memory(batch.from[i]);
    } else {
        buffer.from = from_byte(batch.byte);
    }
    buffer.bytes = load_count(item_address(batch.bytes, i), batch.bytes.type);
    return buffer;
}

CPRIM_DEVICE unsigned lane() {
    return threadIdx.x % wave_size();
}

CPRIM_DEVICE unsigned wave_in_grid() {
    return (blockIdx.x * threads + threadIdx.x) / wave_size();
}

template <class Source>
CPRIM_DEVICE void write_by_cells(const Buffer<Source> &mine, bool wanted) {
    const unsigned bytes = wanted ? static_cast<unsigned>(mine.bytes) : 0;
    const unsigned cells = count_cells(misalignment(mine.to, chunk_bytes), bytes);
    const unsigned cells_before = wave_running_sum(cells) - cells;
    const unsigned total = wave_shuffle(cells_before + cells, wave_size() - 1);
    for (unsigned cell = lane(); cell - lane() < total; cell += wave_size()) {
        // The owner is the last lane whose cells start at or before this one.
        unsigned owner = 0;
        unsigned owners_first = 0;
        for (unsigned step = wave_size() / 2; step != 0; step /= 2) {
            const unsigned first = wave_shuffle(cells_before, owner + step);
            owners_first = first <= cell ? first : owners_first;
            owner += first <= cell ? step : 0;
        }
        unsigned char *const to = wave_shuffle(mine.to, owner);
        const Source from = wave_shuffle(mine.from, owner);
        const unsigned owners_bytes = wave_shuffle(bytes, owner);
        if (cell < total) {
            write_cell(to, from, owners_bytes, cell - owners_first);
        }
    }
}

template <class Source>
CPRIM_DEVICE void write_in_turn(const Buffer<Source> &mine, bool wanted) {
    for (LaneMask waiting = wave_ballot(wanted); waiting != 0; waiting &= waiting - 1) {
        const Buffer<Source> buffer = wave_shuffle(mine, lowest_bit(waiting));
        write_together(buffer.to, buffer.from, buffer.bytes, lane(), wave_size());
    }
}

// `bytes` is 0 in a lane with nothing to list.
CPRIM_DEVICE void list_large(uint64_t *list, unsigned number, uint64_t bytes) {
    const uint64_t mine = bytes != 0 ? tally((bytes - 1) / granule_bytes + 1, 1) : 0;
    const uint64_t sum = wave_running_sum(mine);
    uint64_t listed = 0;
    if (lane() == wave_size() - 1) {
        listed = atomicAdd(reinterpret_cast<unsigned long long *>(list),
                           static_cast<unsigned long long>(sum));
    }
    const uint64_t before = wave_shuffle(listed, wave_size() - 1) + sum - mine;
    if (bytes != 0) {
        list[1 + buffers_of(before)] = tally(granules_of(before), number);
    }
}

template <class Source>
__global__ void __launch_bounds__(threads) write_small(const cprim_batch batch) {
    const unsigned number = wave_in_grid() * batch.per_wave + lane();
    Buffer<Source> mine = {};
    if (lane() < batch.per_wave && number < batch.count) {
        mine = read_buffer<Source>(batch, number);
    }
    if (!wave_any(mine.bytes > chunk_bytes)) {
        const auto bytes = static_cast<unsigned>(mine.bytes);
        store_short(mine.to, mine.from.first(bytes), bytes);
        return;
    }
    const bool is_large = mine.bytes > batch.longest_small;
    const bool is_short = mine.bytes <= CPRIM_COPY_LONGEST_BY_CELLS;
    if (wave_any(is_large)) {
        list_large(batch.large, number, is_large ? mine.bytes : 0);
    }
    write_by_cells(mine, is_short);
    write_in_turn(mine, !is_short && !is_large);
}

// The entry that holds `granule`. Each step tries as many entries as there are lanes.
CPRIM_DEVICE unsigned find_entry(const uint64_t *entries, unsigned count, uint64_t granule) {
    unsigned first = 0;
    while (count > 1) {
        const unsigned step = (count - 1) / wave_size() + 1;
        const unsigned tried = lane() * step;
        const bool reached = tried < count && granules_of(entries[first + tried]) <= granule;
        const unsigned skipped = (count_bits(wave_ballot(reached)) - 1) * step;
        first += skipped;
        count = smaller(step, count - skipped);
    }
    return first;
}

template <class Source>
__global__ void __launch_bounds__(threads) write_large(const cprim_batch batch) {
    const uint64_t *const entries = batch.large + 1;
    const unsigned count = buffers_of(batch.large[0]);
    const uint64_t granules = granules_of(batch.large[0]);
    const unsigned waves = gridDim.x * threads / wave_size();
    const uint64_t share =
        larger<uint64_t>((granules + waves - 1) / waves, CPRIM_BATCH_LEAST_GRANULES);
    const uint64_t begin = wave_in_grid() * share;
    const uint64_t end = begin + share;
    if (begin >= granules) {
        return;
    }
    for (unsigned i = find_entry(entries, count, begin) + lane();; i += wave_size()) {
        const uint64_t entry = i < count ? entries[i] : 0;
        const uint64_t first = granules_of(entry);
        const bool in_share = i < count && first < end;
        Buffer<Source> part = {};
        if (in_share) {
            const Buffer<Source> whole = read_buffer<Source>(batch, buffers_of(entry));
            const uint64_t skipped = (larger(begin, first) - first) * granule_bytes;
            part = {whole.to + skipped, whole.from + skipped,
                    smaller(whole.bytes, (end - first) * granule_bytes) - skipped};
        }
        const bool is_last = wave_any(!in_share);
        write_in_turn(part, in_share);
        if (is_last) {
            return;
        }
    }
}

} // namespace

static_assert(CPRIM_BATCH_WAVE_BYTES / max_wave_size >= CPRIM_COPY_LONGEST_BY_CELLS &&
                  CPRIM_BATCH_SPARSE_WAVE_BYTES >= CPRIM_COPY_LONGEST_BY_CELLS,
              "no buffer is both short and large");

hipError_t cprim_launch_batch_small(const cprim_batch *batch, uint32_t grid_threads,
                                    hipStream_t stream) {
    return cprim::launch(batch->from != nullptr ? write_small<FromMemory> : write_small<FromByte>,
                         {(grid_threads - 1) / threads + 1, threads, stream}, *batch);
}

hipError_t cprim_launch_batch_large(const cprim_batch *batch, uint32_t grid_threads,
                                    hipStream_t stream) {
    return cprim::launch(batch->from != nullptr ? write_large<FromMemory> : write_large<FromByte>,
                         {(grid_threads - 1) / threads + 1, threads, stream}, *batch);
}
