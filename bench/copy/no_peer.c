#include "copy/copy.h"

const char *bench_batch_peer_name(void) {
    return NULL;
}

hipError_t bench_launch_peer_batch(bench_batch *batch) {
    (void)batch;
    return hipErrorNotSupported;
}
