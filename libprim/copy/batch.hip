// Many copies or memsets, of sizes that only the device knows.
//
// In the first kernel each lane holds a buffer. The wave deals the cells of its short buffers out
// evenly to its lanes, does the longer ones one after the other, and lists the large ones.
//
// In the second kernel each wave takes an equal share of the listed buffers' granules.
#include "copy/cells.hpp"
#include "device/rows.hpp"
#include "device/work_list.hpp"

#include <cprim/detail/view.hpp>

using namespace cprim::detail;

namespace {

constexpr unsigned threads = CPRIM_COPY_THREADS;
constexpr uint64_t granule_bytes = CPRIM_BATCH_GRANULE_BYTES;

// The list's first word is its counter. Its units of work are granules.
using LargeList = WorkList<CPRIM_BATCH_SLICE_BITS + 1>;

template <class Source>
struct Buffer {
    unsigned char *to;
    Source from;
    uint64_t bytes;
};

CPRIM_DEVICE bool is_packed_u32(const cprim_view &bounds) {
    return bounds.type == CPRIM_U32 && bounds.stride == sizeof(uint32_t) &&
           bounds.indices == nullptr;
}

struct Placement {
    Range row, room;
};

CPRIM_DEVICE Placement read_placement(const cprim_packing &packing, uint64_t number) {
    const cprim_rows &rows = packing.rows;
    const cprim_out &offsets = packing.offsets;
    const auto room_from = [&](uint64_t offset) {
        return Range{smaller<uint64_t>(offset, packing.items.count), packing.items.count};
    };
    if (offsets.data == nullptr) {
        return {row_of(rows, number), {number * packing.width, (number + 1) * packing.width}};
    }
    // The usual types. With no choice between them, the three loads are on their way at once.
    if (is_packed_u32(rows.begins) && is_packed_u32(rows.ends) && offsets.type == CPRIM_U32) {
        const auto entry = [&](const void *array) {
            return uint64_t{static_cast<const uint32_t *>(array)[number]};
        };
        const uint64_t begin = entry(rows.begins.data);
        const uint64_t given_end = entry(rows.ends.data);
        const uint64_t offset = entry(offsets.data);
        const uint64_t end = smaller(given_end, actual_count(rows.items));
        return {{smaller(begin, end), end}, room_from(offset)};
    }
    const auto *const offset =
        static_cast<const unsigned char *>(offsets.data) + number * count_bytes(offsets.type);
    return {row_of(rows, number), room_from(load_count(offset, offsets.type))};
}

// A row as far as it has room, or the places that it leaves free.
template <class Source>
CPRIM_DEVICE Buffer<Source> read_row(const cprim_packing &packing, uint64_t number) {
    if (number >= actual_rows(packing.rows)) {
        return {};
    }
    const auto [row, room] = read_placement(packing, number);
    const uint64_t bytes = smaller(row.size(), room.size()) * packing.item_bytes;
    unsigned char *const to =
        static_cast<unsigned char *>(packing.items.data) + room.begin * packing.item_bytes;
    if constexpr (std::is_same_v<Source, FromMemory>) {
        return {to, from_memory(packing.rows.items.data) + row.begin * packing.item_bytes, bytes};
    } else {
        return {to + bytes, from_byte(0), room.size() * packing.item_bytes - bytes};
    }
}

template <class Source, bool Packs>
CPRIM_DEVICE Buffer<Source> read_buffer(const cprim_batch &batch, unsigned number) {
    const size_t i = batch.first + number;
    if (Packs) {
        return read_row<Source>(batch.packing, i);
    }
    Buffer<Source> buffer = {static_cast<unsigned char *>(batch.to[i]), {}, 0};
    if constexpr (std::is_same_v<Source, FromMemory>) {
        buffer.from = from_memory(batch.from[i]);
    } else {
        buffer.from = from_byte(batch.byte);
    }
    buffer.bytes = load_count(item_address(batch.bytes, i), batch.bytes.type);
    return buffer;
}

CPRIM_DEVICE unsigned wave_in_grid() {
    return (blockIdx.x * threads + threadIdx.x) / wave_size();
}

template <class Source>
CPRIM_DEVICE void write_by_cells(const Buffer<Source> &mine, bool wanted) {
    const unsigned bytes = wanted ? static_cast<unsigned>(mine.bytes) : 0;
    const unsigned cells = count_cells(misalignment(mine.to, chunk_bytes), bytes);
    deal_to_lanes(cells, [&](unsigned owner, unsigned cell, bool exists) {
        unsigned char *const to = wave_shuffle(mine.to, owner);
        const Source from = wave_shuffle(mine.from, owner);
        const unsigned owners_bytes = wave_shuffle(bytes, owner);
        if (exists) {
            write_cell(to, from, owners_bytes, cell);
        }
    });
}

template <class Source>
CPRIM_DEVICE void write_in_turn(const Buffer<Source> &mine, bool wanted) {
    for (LaneMask waiting = wave_ballot(wanted); waiting != 0; waiting &= waiting - 1) {
        const Buffer<Source> buffer = wave_shuffle(mine, lowest_bit(waiting));
        write_together(buffer.to, buffer.from, buffer.bytes, lane_number(), wave_size());
    }
}

// `bytes` is 0 in a lane with nothing to list.
CPRIM_DEVICE void list_large(uint64_t *list, unsigned number, uint64_t bytes) {
    const LargeList::Slot slot =
        LargeList::append_by_wave(reinterpret_cast<unsigned long long *>(list), number,
                                  (bytes + granule_bytes - 1) / granule_bytes);
    if (bytes != 0) {
        list[1 + slot.index] = slot.entry;
    }
}

template <class Source, bool Packs>
__global__ void __launch_bounds__(threads) write_small(const cprim_batch batch) {
    const unsigned number = wave_in_grid() * batch.per_wave + lane_number();
    Buffer<Source> mine = {};
    if (lane_number() < batch.per_wave && number < batch.count) {
        mine = read_buffer<Source, Packs>(batch, number);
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

template <class Source, bool Packs>
__global__ void __launch_bounds__(threads) write_large(const cprim_batch batch) {
    const uint64_t *const entries = batch.large + 1;
    const unsigned count = LargeList::number(batch.large[0]);
    const uint64_t granules = LargeList::units(batch.large[0]);
    const unsigned waves = gridDim.x * threads / wave_size();
    const uint64_t share =
        larger<uint64_t>((granules + waves - 1) / waves, CPRIM_BATCH_LEAST_GRANULES);
    const uint64_t begin = wave_in_grid() * share;
    const uint64_t end = begin + share;
    if (begin >= granules) {
        return;
    }
    const unsigned owner =
        wave_find_owner(count, [&](unsigned i) { return LargeList::units(entries[i]) <= begin; });
    for (unsigned i = owner + lane_number();; i += wave_size()) {
        const uint64_t entry = i < count ? entries[i] : 0;
        const uint64_t first = LargeList::units(entry);
        const bool in_share = i < count && first < end;
        Buffer<Source> part = {};
        if (in_share) {
            const Buffer<Source> whole =
                read_buffer<Source, Packs>(batch, LargeList::number(entry));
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

// Calls `body` with the kind of source, and whether the buffers are rows.
template <class Body>
hipError_t with_buffers(const cprim_batch &batch, Body body) {
    if (batch.is_packing) {
        return batch.pads ? body(FromByte{}, std::true_type{})
                          : body(FromMemory{}, std::true_type{});
    }
    return batch.from != nullptr ? body(FromMemory{}, std::false_type{})
                                 : body(FromByte{}, std::false_type{});
}

} // namespace

static_assert(CPRIM_BATCH_WAVE_BYTES / max_wave_size >= CPRIM_COPY_LONGEST_BY_CELLS &&
                  CPRIM_BATCH_SPARSE_WAVE_BYTES >= CPRIM_COPY_LONGEST_BY_CELLS,
              "no buffer is both short and large");

hipError_t cprim_launch_batch_small(const cprim_batch *batch, uint32_t grid_threads,
                                    hipStream_t stream) {
    return with_buffers(*batch, [&](auto source, auto packs) {
        return cprim::launch(write_small<decltype(source), decltype(packs)::value>,
                             {(grid_threads - 1) / threads + 1, threads, stream}, *batch);
    });
}

hipError_t cprim_launch_batch_large(const cprim_batch *batch, uint32_t grid_threads,
                                    hipStream_t stream) {
    return with_buffers(*batch, [&](auto source, auto packs) {
        return cprim::launch(write_large<decltype(source), decltype(packs)::value>,
                             {(grid_threads - 1) / threads + 1, threads, stream}, *batch);
    });
}
