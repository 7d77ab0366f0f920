// Moves tiles between any view and shared memory, where their items are packed and start at a
// multiple of 16 bytes. So what a kernel does with a tile never depends on the view, nor on its
// alignment. The whole block, of CPRIM_TILE_THREADS, calls each function.
#pragma once

#include "device/number.hpp"
#include "device/shared_copy.hpp"
#include "device/tiles.h"

#include <cprim/detail/view.hpp>

namespace cprim::detail {

constexpr uint32_t tile_threads = CPRIM_TILE_THREADS;

CPRIM_DEVICE void copy_to_tile(unsigned char *tile, const unsigned char *from, uint32_t bytes) {
    if (!has_async_copy || misalignment(from, chunk_bytes) != 0) {
        write_together(tile, from_memory(from), bytes, threadIdx.x, tile_threads);
        return;
    }
    const uint32_t whole = bytes - bytes % chunk_bytes;
    CPRIM_NO_UNROLL
    for (uint32_t at = threadIdx.x * chunk_bytes; at < whole; at += tile_threads * chunk_bytes) {
        copy_to_shared<Chunk>(tile + at, from + at);
    }
    if (const uint32_t at = whole + threadIdx.x; at < bytes) {
        copy_to_shared<uint8_t>(tile + at, from + at);
    }
}

// Starts to load `count` scalars of `bytes` each, from item `first` of the view on.
CPRIM_FLATTEN CPRIM_DEVICE void load_tile(unsigned char *tile, const cprim_view &view,
                                          uint32_t bytes, uint64_t first, uint32_t count) {
    if (view.indices == nullptr && view.stride == bytes) {
        copy_to_tile(tile, static_cast<const unsigned char *>(view.data) + first * bytes,
                     count * bytes);
    } else {
        with_width(bytes, [&](auto zero) {
            CPRIM_NO_UNROLL
            for (uint32_t j = threadIdx.x; j < count; j += tile_threads) {
                copy_to_shared<decltype(zero)>(tile + j * sizeof zero,
                                               item_address(view, first + j));
            }
        });
    }
}

// Starts to bring those items into the L2 cache, as far as the view has them, if it is packed.
CPRIM_DEVICE void prefetch_items(const cprim_view &view, uint32_t bytes, uint64_t first,
                                 uint32_t count) {
    constexpr uint32_t line_bytes = 128;
    if (view.indices == nullptr && view.stride == bytes && first < view.count) {
        const auto end =
            static_cast<uint32_t>(smaller<uint64_t>(view.count - first, count)) * bytes;
        CPRIM_NO_UNROLL
        for (uint32_t at = threadIdx.x * line_bytes; at < end; at += tile_threads * line_bytes) {
            prefetch(static_cast<const unsigned char *>(view.data) + first * bytes + at);
        }
    }
}

// Like load_tile, but packed items keep their place within a line of the cache, so that they are
// never shifted. Gives where they start. `tile` has tile_alignment bytes to spare.
CPRIM_DEVICE const unsigned char *load_unshifted(unsigned char *tile, const cprim_view &view,
                                                 uint32_t bytes, uint64_t first, uint32_t count) {
    if (view.indices != nullptr || view.stride != bytes) {
        load_tile(tile, view, bytes, first, count);
        return tile;
    }
    const unsigned char *const from = static_cast<const unsigned char *>(view.data) + first * bytes;
    unsigned char *const to = tile + misalignment(from, tile_alignment);
    const uint32_t head = smaller(bytes_to_boundary(from, tile_alignment), count * bytes);
    copy_to_tile(to + head, from + head, count * bytes - head);
    if (threadIdx.x < head) {
        copy_to_shared<uint8_t>(to + threadIdx.x, from + threadIdx.x);
    }
    return to;
}

// Waits for the loads that have started. It is also a barrier.
CPRIM_DEVICE void await_tiles() {
    await_copies();
    __syncthreads();
}

CPRIM_DEVICE unsigned char *output_address(const cprim_out &out, uint32_t bytes, uint64_t i) {
    return static_cast<unsigned char *>(out.data) + i * bytes;
}

// Writes `count` items of `bytes` each, from item `first` of the output on.
CPRIM_DEVICE void store_tile(const cprim_out &out, uint32_t bytes, uint64_t first, uint32_t count,
                             const unsigned char *tile) {
    write_together<2>(output_address(out, bytes, first), from_memory(tile), count * bytes,
                      threadIdx.x, tile_threads);
}

// Writes `count` Units, packed, of which unit u comes from address_of(u).
template <class Unit, uint32_t Loads, class AddressOf>
CPRIM_FLATTEN CPRIM_DEVICE void gather_units(unsigned char *to, uint32_t count,
                                             AddressOf address_of) {
    CPRIM_NO_UNROLL
    for (uint32_t first = threadIdx.x; first < count; first += Loads * tile_threads) {
        Unit loaded[Loads];
        CPRIM_UNROLL
        for (uint32_t i = 0; i < Loads; ++i) {
            loaded[i] = load<Unit>(address_of(smaller(first + i * tile_threads, count - 1)));
        }
        unsigned char *const own = to + first * sizeof(Unit);
        CPRIM_UNROLL
        for (uint32_t i = 0; i < Loads; ++i) {
            if (first + i * tile_threads < count) {
                store(own + i * tile_threads * sizeof(Unit), loaded[i]);
            }
        }
    }
}

// Writes `count` items of `units` Units each, packed. Item j is item first + offset_of(j) of the
// view.
template <class Unit, class OffsetOf>
CPRIM_FLATTEN CPRIM_DEVICE void gather_items(unsigned char *to, uint32_t count, uint32_t units,
                                             const cprim_view &view, uint64_t first,
                                             OffsetOf offset_of) {
    if (view.indices == nullptr && view.stride == sizeof(Unit) && units == 1) {
        const Unit *const items = static_cast<const Unit *>(view.data) + first;
        gather_units<Unit, sizeof(Unit) <= 4 ? 8 : 4>(
            to, count, [&](uint32_t j) { return items + offset_of(j); });
        return;
    }
    gather_units<Unit, 4>(to, count * units, [&](uint32_t unit) {
        const uint32_t j = unit / units;
        return item_address(view, first + offset_of(j)) + (unit - j * units) * sizeof(Unit);
    });
}

// Where the order does not matter, packed items go as aligned chunks, and the rest one by one.
struct Chunks {
    CPRIM_DEVICE Chunks(const void *data, uint64_t items, uint32_t bytes)
        : head(static_cast<uint32_t>(smaller(items, bytes_to_boundary(data, chunk_bytes) / bytes))),
          count((items - head) / (chunk_bytes / bytes)), inside(count * (chunk_bytes / bytes)) {}

    // Item j of those that are in no chunk.
    CPRIM_DEVICE uint64_t loose(uint64_t j) const { return j < head ? j : j + inside; }

    uint32_t head; // items before the first
    uint64_t count;
    uint64_t inside; // items in all of them
};

} // namespace cprim::detail
