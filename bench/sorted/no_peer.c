#include "sorted.h"

const char *const bench_sorted_peer_name = NULL;

void bench_sorted_peer(void *bounds) {
    (void)bounds;
    bench_die("this build has no peer for the sorted searches");
}
