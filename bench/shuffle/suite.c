/* Block shuffles of I32: inside a kernel against the peer, and from C against C. */
#include "copy/layout.h"
#include "shuffle/shuffle.h"

static bench_layout shuffled(size_t tiles, size_t tile, int64_t shift, bench_edge edge) {
    const size_t tile_bytes = tile * sizeof(int32_t);
    return (bench_layout){tiles * tile_bytes, sizeof(int32_t), tile, 0, tile_bytes, shift, edge};
}

static void our_rounds(void *argument) {
    bench_hip(bench_launch_shuffle(argument));
}

static void peer_rounds(void *argument) {
    bench_hip(bench_launch_peer_shuffle(argument));
}

static void time_rounds(bench_shuffle_kind kind, unsigned rounds) {
    static bool noted;
    const char *const peer = bench.peers ? bench_shuffle_peer_name() : NULL;
    if (bench.peers && peer == NULL && !noted) {
        bench_note("shuffle has no peer: this build has neither CUB nor rocPRIM.");
        noted = true;
    }
    const size_t tile = BENCH_SHUFFLE_THREADS * (kind == BENCH_UP ? BENCH_UP_ITEMS : 1);
    /* One shuffle streams through memory; many in a row just fill the device. */
    const size_t blocks =
        rounds == 1 ? bench.bytes / sizeof(int32_t) / tile : (size_t)bench.info.compute_units * 8;
    if (blocks * tile * sizeof(int32_t) > bench.bytes) {
        bench_die("%zu blocks do not fit in the input; try a larger --mib", blocks);
    }
    bench_shuffle job = {kind,
                         (const int32_t *)bench_noise(),
                         (int32_t *)bench_destination(),
                         (unsigned)blocks,
                         rounds,
                         .distance = 1};
    const bench_layout layout = shuffled(blocks, tile, kind == BENCH_UP ? -(int64_t)rounds : rounds,
                                         kind == BENCH_ROTATE ? BENCH_WRAPS : BENCH_CLAMPS);
    bench_shuffle any_shape = job;
    any_shape.any_shape = true;
    const bench_figure figures[] = {
        bench_contend("cprim", our_rounds, &job, bench_destination(), layout),
        peer != NULL ? bench_contend(peer, peer_rounds, &job, bench_destination(), layout)
                     : BENCH_NO_PEER,
        bench_contend("any shape", our_rounds, &any_shape, bench_destination(), layout)};
    bench_record(layout.bytes, figures, COUNT_OF(figures));
}

typedef struct call_case {
    enum { OFFSET, ROTATE, UP, DOWN } call;
    uint32_t block_size, items_per_thread;
    int32_t distance;
} call_case;

static bench_layout layout_of(const call_case *job) {
    const size_t tile = (size_t)job->block_size * job->items_per_thread;
    return shuffled(bench.bytes / sizeof(int32_t) / tile, tile, job->distance,
                    job->call == ROTATE ? BENCH_WRAPS : BENCH_UNTOUCHED);
}

static void our_call(void *argument) {
    const call_case *const job = argument;
    const size_t count = layout_of(job).bytes / sizeof(int32_t);
    const cprim_view input = CPRIM_VIEW_AS(CPRIM_I32, bench_noise(), count);
    const cprim_out output = CPRIM_OUT_AS(CPRIM_I32, bench_destination(), count);
    if (job->call == OFFSET || job->call == ROTATE) {
        bench_ok((job->call == OFFSET ? cprim_block_offset : cprim_block_rotate)(
            bench.queue, input, output, job->block_size, job->distance, NULL));
    } else {
        bench_ok((job->call == UP ? cprim_block_up : cprim_block_down)(
            bench.queue, input, output, job->block_size, job->items_per_thread, NULL));
    }
}

static void time_call(call_case job) {
    const char *const names[] = {"offset", "rotate", "up", "down"};
    if (bench_begin_case("shuffle/call/%s/%ux%u", names[job.call], job.block_size,
                         job.items_per_thread)) {
        const bench_layout layout = layout_of(&job);
        const bench_figure figures[] = {
            bench_contend("cprim", our_call, &job, bench_destination(), layout),
            bench_copy_limit(bench.bytes)};
        bench_record(layout.bytes, figures, COUNT_OF(figures));
    }
}

void bench_shuffles(void) {
    const char *const kinds[] = {"offset", "rotate", "up"};
    for (bench_shuffle_kind kind = BENCH_OFFSET; kind <= BENCH_UP; kind++) {
        if (bench_begin_case("shuffle/single/%s", kinds[kind])) {
            time_rounds(kind, 1);
        }
        if (bench_begin_case("shuffle/1000-in-a-row/%s", kinds[kind])) {
            time_rounds(kind, 1000);
        }
    }
    const call_case calls[] = {{OFFSET, 32, 1, 1}, {OFFSET, 256, 1, 1},  {OFFSET, 1024, 1, -3},
                               {ROTATE, 32, 1, 1}, {ROTATE, 129, 1, -7}, {ROTATE, 256, 1, 1},
                               {UP, 256, 1, -1},   {UP, 256, 4, -1},     {UP, 256, 128, -1},
                               {DOWN, 255, 2, 1},  {DOWN, 256, 4, 1},    {DOWN, 256, 128, 1}};
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        time_call(calls[i]);
    }
    bench_release_buffers();
}
