/* Batched copies. The buffers lie end to end, in order, on both sides. */
#include "copy/copy.h"

#include <stdlib.h>

typedef struct mix {
    const char *name;
    uint32_t least, most; /* sizes are uniform between these */
    bool one_huge;        /* the middle buffer takes nine tenths of the bytes */
    size_t from_offset;
} mix;

static void our_batch(void *argument) {
    const bench_batch *const batch = argument;
    bench_ok(cprim_memcpy_batch(bench.queue, batch->to, batch->from,
                                CPRIM_VIEW(batch->bytes, batch->count), NULL));
}

static void peer_batch(void *argument) {
    bench_hip(bench_launch_peer_batch(argument));
}

static void *upload_and_free(void *array, size_t bytes) {
    void *const copy = bench_device_alloc(bytes);
    bench_copy(copy, array, bytes);
    free(array);
    return copy;
}

static bench_batch make_batch(const mix *sizes, size_t total) {
    const size_t room = total / (sizes->least + sizes->most) * 4 + 64; /* twice the likely count */
    void **const to = bench_malloc(room * sizeof *to);
    const void **const from = bench_malloc(room * sizeof *from);
    uint32_t *const bytes = bench_malloc(room * sizeof *bytes);
    unsigned char *const destination = bench_destination();
    const unsigned char *const source = bench_noise() + sizes->from_offset;
    uint64_t random = 1;
    uint32_t count = 0;
    bool huge_is_due = sizes->one_huge;
    for (size_t at = 0; at < total; at += bytes[count++]) {
        random = random * 6364136223846793005U + 1442695040888963407U;
        size_t size = sizes->least + (uint32_t)(random >> 32) % (sizes->most - sizes->least + 1);
        if (huge_is_due && at >= total / 20) {
            size = total / 10 * 9;
            huge_is_due = false;
        }
        to[count] = destination + at;
        from[count] = source + at;
        bytes[count] = (uint32_t)(size < total - at && count + 1 < room ? size : total - at);
    }
    return (bench_batch){upload_and_free(to, count * sizeof *to),
                         upload_and_free(from, count * sizeof *from),
                         upload_and_free(bytes, count * sizeof *bytes), .count = count};
}

static void time_batch(const mix *sizes) {
    static bool noted;
    const char *const peer = bench.peers ? bench_batch_peer_name() : NULL;
    if (bench.peers && peer == NULL && !noted) {
        bench_note("copy/batch has no peer: this build has neither CUB's nor rocPRIM's.");
        noted = true;
    }
    const size_t total = bench.bytes / 4;
    const bench_layout layout = bench_rows(total, total, sizes->from_offset, 0);
    bench_batch batch = make_batch(sizes, total);
    if (peer != NULL) {
        peer_batch(&batch);
        batch.peer_scratch = bench_device_alloc(batch.peer_scratch_bytes);
    }
    const bench_figure figures[] = {
        bench_contend("cprim", our_batch, &batch, bench_destination(), layout),
        peer != NULL ? bench_contend(peer, peer_batch, &batch, bench_destination(), layout)
                     : BENCH_NO_PEER,
        bench_copy_limit(total)};
    bench_record(total, figures, COUNT_OF(figures));
    bench_device_free(batch.to);
    bench_device_free(batch.from);
    bench_device_free(batch.bytes);
    bench_device_free(batch.peer_scratch);
}

void bench_batches(void) {
    const mix mixes[] = {{"batch/8-12", 8, 12, false, 0},
                         {"batch/1-64", 1, 64, false, 0},
                         {"batch/1-512", 1, 512, false, 0},
                         {"batch/1-8192", 1, 8192, false, 0},
                         {"batch/32768", 32768, 32768, false, 0},
                         {"batch/1-1048576", 1, 1 << 20, false, 0},
                         {"batch-uneven/1-64,from+5", 1, 64, false, 5},
                         {"batch-uneven/1-512,from+5", 1, 512, false, 5},
                         {"batch-uneven/1-8192,from+5", 1, 8192, false, 5},
                         {"batch-uneven/1-64,one-huge", 1, 64, true, 0}};
    for (size_t i = 0; i < COUNT_OF(mixes); i++) {
        if (bench_begin_case("copy/%s", mixes[i].name)) {
            time_batch(&mixes[i]);
        }
    }
}
