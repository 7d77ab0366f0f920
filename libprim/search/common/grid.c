#include "search/common/grid.h"

#include "runtime/device.h"
#include "runtime/sizes.h"

size_t cprim_waves_in(const cprim_call *call, size_t blocks) {
    return call->traits->compute_units * blocks * CPRIM_SWEEP_THREADS / call->traits->wave_width;
}

size_t cprim_tile_bytes(const cprim_call *call) {
    return (size_t)call->traits->wave_width * CPRIM_LANE_BYTES;
}

uint32_t cprim_block_threads(const cprim_call *call, uint32_t preferred) {
    const size_t hint = round_up(call->options.block_size, call->traits->wave_width);
    return hint != 0 && hint < preferred ? (uint32_t)hint : preferred;
}

void cprim_set_grid(const cprim_call *call, cprim_sweep *sweep, size_t tasks, size_t blocks) {
    const size_t wave = call->traits->wave_width;
    const size_t waves = smaller(larger(tasks, 1), cprim_waves_in(call, blocks));
    const size_t spread = divide_up(waves, call->traits->compute_units) * wave;
    sweep->threads = cprim_block_threads(call, (uint32_t)smaller(spread, CPRIM_SWEEP_THREADS));
    sweep->blocks = (uint32_t)larger(waves * wave / sweep->threads, 1);
}

/* A segment ends a cache line short of a tile, so that it takes no more tiles at any alignment. */
void cprim_cut_segments(const cprim_call *call, cprim_sweep *sweep, size_t key_items,
                        size_t blocks) {
    const size_t item_bytes = larger(cprim_type_size(sweep->input.type), 1);
    const size_t share = divide_up(sweep->starts * item_bytes, cprim_waves_in(call, blocks));
    const size_t wanted = larger(CPRIM_SEGMENT_BYTES, CPRIM_SEGMENT_KEYS * key_items * item_bytes);
    const size_t bytes =
        round_up(divide_up(share, share / wanted + 1) + CPRIM_LINE_BYTES, cprim_tile_bytes(call));
    const size_t hinted = (size_t)call->options.items_per_thread * call->traits->wave_width;
    sweep->segment_starts =
        larger(larger((bytes - CPRIM_LINE_BYTES) / item_bytes, key_items), hinted);
    cprim_set_grid(call, sweep, divide_up(sweep->starts, sweep->segment_starts), blocks);
}
