#include "sort/task.h"

#include <math.h>
#include <stdlib.h>

enum { KEYS, SORTED, VALUES, POSITIONS, OFFSETS, PEER_SCRATCH, BUFFER_COUNT };

/* They only grow, because allocating takes longer than most cases. */
static struct buffer {
    void *memory;
    size_t bytes;
} buffers[BUFFER_COUNT];

static void *room(size_t which, size_t bytes) {
    struct buffer *const buffer = &buffers[which];
    if (buffer->memory == NULL || buffer->bytes < bytes) {
        bench_device_free(buffer->memory);
        *buffer = (struct buffer){bench_device_alloc(bytes + 1), bytes};
    }
    return buffer->memory;
}

void bench_free_sort_memory(void) {
    for (size_t i = 0; i < BUFFER_COUNT; i++) {
        bench_device_free(buffers[i].memory);
        buffers[i].memory = NULL;
    }
    bench_ok(cprim_context_trim(bench.context, NULL));
}

uint64_t bench_sort_random(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    const uint64_t bits = (*state ^ *state >> 32) * 0xd6e8feb86659fd93U;
    return bits ^ bits >> 32;
}

static void make_rows(bench_sort_task *task, const bench_lengths *lengths, uint64_t seed) {
    uint32_t *const offsets = bench_malloc((task->count / lengths->least + 2) * sizeof *offsets);
    offsets[0] = 0;
    for (size_t at = 0; at < task->count;) {
        const uint64_t bits = bench_sort_random(&seed);
        const double fraction = (double)((bits >> 12) + 1) * 0x1p-52;
        const double scale = lengths->exponent > 0 ? pow(fraction, -1 / lengths->exponent) : 1;
        const double length = (double)(lengths->least + bits % (lengths->jitter + 1)) * scale;
        at += (size_t)fmin(length, (double)(task->count - at));
        offsets[++task->rows] = (uint32_t)at;
    }
    task->offsets = room(OFFSETS, (task->rows + 1) * sizeof *offsets);
    bench_copy(task->offsets, offsets, (task->rows + 1) * sizeof *offsets);
    free(offsets);
}

static size_t output_count(const bench_sort_task *task) {
    return task->call != BENCH_TOP_K ? task->count
           : task->rows != 0         ? task->rows * task->k
                                     : task->k;
}

static cprim_view half_of(const bench_sort_task *task, size_t which) {
    const size_t first = which * (task->count / 2);
    return CPRIM_VIEW_AS(task->type, (char *)task->keys + first * cprim_type_size(task->type),
                         which == 0 ? task->count / 2 : task->count - first);
}

static cprim_status call_ours(const bench_sort_task *task) {
    const cprim_view keys = CPRIM_VIEW_AS(task->type, task->keys, task->count);
    const cprim_out sorted = CPRIM_OUT_AS(task->type, task->sorted, output_count(task));
    const cprim_out positions = CPRIM_OUT(task->positions, output_count(task));
    if (task->rows != 0) {
        const cprim_rows rows = {keys, CPRIM_VIEW(task->offsets, task->rows),
                                 CPRIM_VIEW(task->offsets + 1, task->rows)};
        return task->call == BENCH_TOP_K
                   ? cprim_top_k_rows(bench.queue, rows, task->k, sorted, positions, NULL)
                   : cprim_sort_rows(bench.queue, rows, sorted,
                                     task->call == BENCH_PAIRS ? positions : CPRIM_NO_OUT, NULL);
    }
    switch (task->call) {
    case BENCH_PAIRS:
        return cprim_sort_pairs(bench.queue, keys, CPRIM_VIEW(task->values, task->count), sorted,
                                positions, NULL);
    case BENCH_TOP_K:
        return cprim_top_k(bench.queue, keys, task->k, sorted, positions, NULL);
    case BENCH_MERGE:
        return cprim_merge(bench.queue, half_of(task, 0), half_of(task, 1), sorted, CPRIM_NO_OUT,
                           NULL);
    default:
        return cprim_sort(bench.queue, keys, sorted, CPRIM_NO_OUT, NULL);
    }
}

static void run_ours(void *task) {
    bench_ok(call_ours(task));
}

static void run_peer(void *task) {
    (void)bench_sort_peer(task);
}

static double time_checked(bench_sort_task *task, bench_work *run, const char *name) {
    bench_hip(hipMemsetAsync(task->sorted, 0x5a, output_count(task) * cprim_type_size(task->type),
                             bench.stream));
    bench_hip(
        hipMemsetAsync(task->positions, 0x5a, output_count(task) * sizeof(uint32_t), bench.stream));
    const double us = bench_time(run, task);
    /* The peer's top-k is in no order, and its rows' values count from the input's start. */
    if (run == run_ours || (task->call != BENCH_TOP_K && task->rows == 0) ||
        task->call == BENCH_SORT) {
        const uint64_t wrong = bench_check_sort(task);
        bench_expect(wrong == 0, "%s has %zu outputs out of place", name, (size_t)wrong);
    }
    return us;
}

/* The faster of its counts of 32 and of 64 bits; 0 if it has no such call. */
static double time_peer(bench_sort_task task) {
    double least = 0;
    for (int is_wide = 0; bench.peers && is_wide < 2; is_wide++) {
        task.peer_counts_in_64_bits = is_wide != 0;
        task.peer_scratch = NULL;
        if (bench_sort_peer(&task)) {
            task.peer_scratch = room(PEER_SCRATCH, task.peer_scratch_bytes);
            const double us = time_checked(&task, run_peer, bench_sort_peer_name);
            least = least == 0 ? us : fmin(least, us);
        }
    }
    return least;
}

bench_sort_times bench_time_sort(bench_sort_task task, const bench_spread *spread,
                                 const bench_lengths *lengths, uint64_t seed) {
    const size_t key_bytes = cprim_type_size(task.type);
    const size_t bytes = task.count * key_bytes;
    if (lengths != NULL) {
        make_rows(&task, lengths, seed);
    }
    task.keys = room(KEYS, bytes);
    task.values = room(VALUES, task.count * sizeof(uint32_t));
    task.sorted = room(SORTED, output_count(&task) * key_bytes);
    task.positions = room(POSITIONS, output_count(&task) * sizeof(uint32_t));
    bench_make_keys(&task, spread, seed);
    for (size_t which = 0; task.call == BENCH_MERGE && which < 2; which++) {
        const cprim_view half = half_of(&task, which);
        bench_ok(cprim_sort(bench.queue, half,
                            CPRIM_OUT_AS(half.type, (void *)half.data, half.count), CPRIM_NO_OUT,
                            NULL));
    }
    const bench_sort_times times = {time_checked(&task, run_ours, "cprim"), time_peer(task),
                                    task.call == BENCH_TOP_K ? bench_read_time(task.keys, bytes)
                                                             : 0};
    const bench_figure figures[] = {{"cprim", times.ours, false},
                                    {"R", times.read, false},
                                    {bench_sort_peer_name, times.peer, false}};
    bench_record(bytes, figures, COUNT_OF(figures));
    return times;
}
