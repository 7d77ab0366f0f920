#include "shuffle/shuffle.h"

const char *bench_shuffle_peer_name(void) {
    return NULL;
}

hipError_t bench_launch_peer_shuffle(const bench_shuffle *job) {
    (void)job;
    return hipErrorNotSupported;
}
