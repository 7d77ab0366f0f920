#include "sort/task.h"

const char *const bench_sort_peer_name = NULL;

/* NOLINTNEXTLINE(readability-non-const-parameter): a peer writes to it */
bool bench_sort_peer(bench_sort_task *task) {
    (void)task;
    return false;
}
