#include "copy/copy.h"

#include <rocprim/device/device_memcpy.hpp>

const char *bench_batch_peer_name() {
    return "rocPRIM";
}

hipError_t bench_launch_peer_batch(bench_batch *batch) {
    // rocPRIM takes no pointers to void.
    auto *const from = reinterpret_cast<unsigned char **>(const_cast<void **>(batch->from));
    auto *const to = reinterpret_cast<unsigned char **>(batch->to);
    return rocprim::batch_memcpy(batch->peer_scratch, batch->peer_scratch_bytes, from, to,
                                 batch->bytes, batch->count, bench.stream);
}
