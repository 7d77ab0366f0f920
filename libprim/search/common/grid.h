/* Shares a sweep's starts out among the waves of a grid. */
#ifndef CPRIM_SEARCH_COMMON_GRID_H
#define CPRIM_SEARCH_COMMON_GRID_H

#include "runtime/call.h"
#include "search/common/state.h"

/* The waves in that many blocks for each compute unit. */
size_t cprim_waves_in(const cprim_call *call, size_t blocks);
size_t cprim_tile_bytes(const cprim_call *call);
/* `preferred`, unless the caller hints at fewer: then those, in whole waves. */
uint32_t cprim_block_threads(const cprim_call *call, uint32_t preferred);

/* A wave for each task, up to that many blocks for each compute unit. Few waves spread thinly. */
void cprim_set_grid(const cprim_call *call, cprim_sweep *sweep, size_t tasks, size_t blocks);
/* Cuts sweep->starts into segments, such that each wave gets as many, and sets the grid. */
void cprim_cut_segments(const cprim_call *call, cprim_sweep *sweep, size_t key_items,
                        size_t blocks);

#endif
