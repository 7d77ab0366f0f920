#include "copy/copy.h"

#include <cub/device/device_memcpy.cuh>

const char *bench_batch_peer_name() {
    return "CUB";
}

hipError_t bench_launch_peer_batch(bench_batch *batch) {
    return cub::DeviceMemcpy::Batched(batch->peer_scratch, batch->peer_scratch_bytes, batch->from,
                                      batch->to, batch->bytes, batch->count, bench.stream);
}
