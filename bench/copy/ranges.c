/* The copy suite, and its cases of one range or of rows. The peer is the vendor's runtime. */
#include "copy/copy.h"

typedef struct range_job {
    unsigned char *to;
    const void *from;
    size_t bytes;
    size_t row_bytes, from_pitch; /* in a fill, the row is the pattern */
    int byte;
} range_job;

static void our_memcpy(void *argument) {
    const range_job *const job = argument;
    bench_ok(cprim_memcpy(bench.queue, job->to, job->from, job->bytes, NULL));
}

static void vendor_memcpy(void *argument) {
    const range_job *const job = argument;
    bench_hip(hipMemcpyAsync(job->to, job->from, job->bytes, hipMemcpyDefault, bench.stream));
}

static void our_memmove(void *argument) {
    const range_job *const job = argument;
    bench_ok(cprim_memmove(bench.queue, job->to, job->from, job->bytes, NULL));
}

static void our_memset(void *argument) {
    const range_job *const job = argument;
    bench_ok(cprim_memset(bench.queue, job->to, job->byte, job->bytes, NULL));
}

static void vendor_memset(void *argument) {
    const range_job *const job = argument;
    bench_hip(hipMemsetAsync(job->to, job->byte, job->bytes, bench.stream));
}

static void our_fill(void *argument) {
    const range_job *const job = argument;
    bench_ok(cprim_fill(bench.queue, job->to, job->from, job->row_bytes,
                        job->bytes / job->row_bytes, NULL));
}

static void our_2d(void *argument) {
    const range_job *const job = argument;
    bench_ok(cprim_memcpy_2d(bench.queue, job->to, job->row_bytes, job->from, job->from_pitch,
                             job->row_bytes, job->bytes / job->row_bytes, NULL));
}

static void vendor_2d(void *argument) {
    const range_job *const job = argument;
    bench_hip(hipMemcpy2DAsync(job->to, job->row_bytes, job->from, job->from_pitch, job->row_bytes,
                               job->bytes / job->row_bytes, hipMemcpyDefault, bench.stream));
}

static void race(bench_work *ours, bench_work *vendors, range_job job, bench_layout layout) {
    const bench_figure figures[] = {
        bench_contend("cprim", ours, &job, job.to, layout),
        bench.peers ? bench_contend("vendor", vendors, &job, job.to, layout) : BENCH_NO_PEER,
        job.from != NULL ? bench_copy_limit(job.bytes) : BENCH_NO_PEER};
    bench_record(job.bytes, figures, COUNT_OF(figures));
}

static void time_memcpy(size_t to_offset, size_t from_offset) {
    if (bench_begin_case("copy/memcpy/to+%zu,from+%zu", to_offset, from_offset)) {
        race(our_memcpy, vendor_memcpy,
             (range_job){bench_destination() + to_offset, bench_noise() + from_offset,
                         .bytes = bench.bytes},
             bench_rows(bench.bytes, bench.bytes, from_offset, 0));
    }
}

static void move_fresh_noise(void *argument) {
    bench_hip(bench_launch_noise(bench_destination(), bench.bytes + BENCH_SLACK));
    our_memmove(argument);
}

/* A move destroys its source, so it is checked in a run of its own. */
static void time_memmove(const char *direction, size_t to_offset, size_t from_offset) {
    if (!bench_begin_case("copy/memmove/%s", direction)) {
        return;
    }
    range_job job = {bench_destination() + to_offset, bench_destination() + from_offset,
                     .bytes = bench.bytes};
    bench_verify("cprim", move_fresh_noise, &job, job.to,
                 bench_rows(job.bytes, job.bytes, from_offset, 0));
    const bench_figure figures[] = {{"cprim", bench_time(our_memmove, &job), false},
                                    bench_copy_limit(job.bytes)};
    bench_record(job.bytes, figures, COUNT_OF(figures));
}

static void time_memset(size_t offset) {
    if (bench_begin_case("copy/memset/to+%zu", offset)) {
        race(our_memset, vendor_memset,
             (range_job){bench_destination() + offset, .bytes = bench.bytes,
                         .byte = bench_first_noise()},
             bench_rows(bench.bytes, 1, 0, 0));
    }
}

static void time_fill(size_t pattern_bytes) {
    if (!bench_begin_case("copy/fill/%zu", pattern_bytes)) {
        return;
    }
    const size_t bytes = bench.bytes / pattern_bytes * pattern_bytes;
    range_job job = {bench_destination(), bench_noise(), bytes, pattern_bytes,
                     .byte = bench_first_noise()};
    const bench_figure figures[] = {
        bench_contend("cprim", our_fill, &job, job.to, bench_rows(bytes, pattern_bytes, 0, 0)),
        bench.peers
            ? bench_contend("vendor", vendor_memset, &job, job.to, bench_rows(bytes, 1, 0, 0))
            : BENCH_NO_PEER};
    bench_record(bytes, figures, COUNT_OF(figures));
}

static void time_2d(size_t row_bytes, size_t pitch) {
    if (bench_begin_case("copy/2d/%zu-of-%zu", row_bytes, pitch)) {
        const size_t bytes = bench.bytes / 4 / row_bytes * row_bytes;
        race(our_2d, vendor_2d,
             (range_job){bench_destination(), bench_noise(), bytes, row_bytes, pitch, 0},
             bench_rows(bytes, row_bytes, 0, pitch));
    }
}

void bench_copies(void) {
    const size_t offsets[][2] = {{0, 0}, {0, 1}, {1, 0}, {3, 3}, {5, 14}, {16, 4}};
    for (size_t i = 0; i < COUNT_OF(offsets); i++) {
        time_memcpy(offsets[i][0], offsets[i][1]);
    }
    time_memmove("up", 4, 0);
    time_memmove("down", 0, 4);
    time_memset(0);
    time_memset(3);
    const size_t patterns[] = {1, 2, 3, 4, 7, 12, 16, 33, 63, 64};
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        time_fill(patterns[i]);
    }
    const size_t rows[][2] = {{12, 16},       {100, 133},     {256, 512},   {400, 533},
                              {600, 800},     {1000, 1333},   {1024, 2048}, {4096, 8192},
                              {10000, 13333}, {65536, 131072}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        time_2d(rows[i][0], rows[i][1]);
    }
    bench_batches();
    bench_in_kernel_copies();
    bench_release_buffers();
}
