/* How work is cut up. A block takes a tile at a time through shared memory, and a part is a run of
 * neighbouring tiles. The order in which floats are added follows from these numbers, so they are
 * the same on every card. */
#ifndef CPRIM_DEVICE_TILES_H
#define CPRIM_DEVICE_TILES_H

#include "runtime/arithmetic.h"
#include "runtime/call.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    CPRIM_TILE_THREADS = 256,
    /* Six tiles of this size, with their registers, fit a unit of Hopper. */
    CPRIM_TILE_BYTES = 36 * 1024,
    CPRIM_TILE_BLOCKS = 6,
    /* Many times the blocks that run at once, and few enough for one block to scan their sums. */
    CPRIM_MOST_PARTS = 4096
};

/* The most parts for up to `items` items, where a part is a whole number of granules. */
static inline uint32_t cprim_most_parts(uint64_t items, uint32_t granule) {
    const uint64_t granules = items > 0 ? (items - 1) / granule + 1 : 1;
    return granules < CPRIM_MOST_PARTS ? (uint32_t)granules : (uint32_t)CPRIM_MOST_PARTS;
}

/* For device/look_back.hpp. A single tile needs none. */
static inline size_t cprim_look_back_bytes(uint64_t tiles) {
    return tiles > 1 ? (1 + tiles + tiles / 32 + tiles / 1024) * 16 : 0;
}

static inline cprim_status cprim_clear_look_back(const cprim_call *call, void *memory,
                                                 uint64_t tiles) {
    const size_t bytes = cprim_look_back_bytes(tiles);
    return bytes == 0 ? CPRIM_SUCCESS
                      : cprim_call_launched(call, hipMemsetAsync(memory, 0, bytes, call->stream),
                                            "clear the tiles' carries");
}

/* A tile to scan. Each thread takes neighbouring items, in batches that fill 16 bytes of registers.
 * An odd number of batches keeps the threads on different banks of shared memory. */
typedef struct cprim_scan_tile {
    uint32_t items;
    uint32_t input_offset; /* the output is first, and replaces an input of its own width */
    uint32_t bytes;
} cprim_scan_tile;

static inline cprim_scan_tile cprim_plan_scan_tile(const cprim_arithmetic *how, uint32_t most_bytes,
                                                   uint32_t most_items) {
    const bool widens = how->input.bytes != how->output.bytes;
    const uint32_t item_bytes = how->output.bytes + (widens ? how->input.bytes : 0);
    const uint32_t round = CPRIM_TILE_THREADS * (how->output.bytes == 8 ? 2U : 4U);
    const uint32_t fitting = most_bytes / item_bytes;
    const uint32_t batches = (fitting < most_items ? fitting : most_items) / round;
    const uint32_t items = ((batches - 1) | 1) * round;
    const cprim_scan_tile tile = {items, widens ? items * how->output.bytes : 0,
                                  items * item_bytes};
    return tile;
}

#ifdef __cplusplus
}
#endif

#endif
