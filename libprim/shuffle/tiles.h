/* All four shuffles are one operation on tiles of equal length. */
#ifndef CPRIM_SHUFFLE_TILES_H
#define CPRIM_SHUFFLE_TILES_H

#include "platform/platform.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { CPRIM_MOST_BLOCK_THREADS = 1024 };

/* Within each tile, output[i] = input[i + distance]. */
typedef struct cprim_tiles {
    cprim_view input;
    void *output; /* the packed input itself, or apart from it */
    size_t item_bytes;
    size_t first, count; /* the items to do: a whole number of tiles, and at least one */
    size_t tile;         /* more than CPRIM_MOST_BLOCK_THREADS only if it does not wrap */
    int32_t distance;    /* less than a tile either way */
    bool wraps;          /* then the distance is not negative */
    uint32_t word_bytes; /* 1, 2, 4, 8 or 16: divides the item's size and every item's address */
} cprim_tiles;

/* For a packed input whose tile fits in CPRIM_SHUFFLE_STAGE_BYTES. */
hipError_t cprim_launch_short_tiles(const cprim_tiles *tiles, hipStream_t stream);
/* For a packed input that does not wrap. */
hipError_t cprim_launch_long_tiles(const cprim_tiles *tiles, hipStream_t stream);
/* For any input that is not done in place, or whose tile has a thread for each item. */
hipError_t cprim_launch_any_tiles(const cprim_tiles *tiles, hipStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
