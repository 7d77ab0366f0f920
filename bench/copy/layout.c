#include "copy/layout.h"

static unsigned char *noise;
static unsigned char *destination;

const unsigned char *bench_noise(void) {
    if (noise == NULL) {
        noise = bench_device_alloc(bench.bytes + BENCH_SLACK);
        bench_hip(bench_launch_noise(noise, bench.bytes + BENCH_SLACK));
    }
    return noise;
}

unsigned char *bench_destination(void) {
    if (destination == NULL) {
        destination = bench_device_alloc(bench.bytes + BENCH_SLACK);
    }
    return destination;
}

void bench_release_buffers(void) {
    bench_device_free(noise);
    bench_device_free(destination);
    noise = destination = NULL;
}

int bench_first_noise(void) {
    unsigned char byte = 0;
    bench_copy(&byte, bench_noise(), 1);
    return byte;
}

void bench_verify(const char *name, bench_work *work, void *argument, unsigned char *to,
                  bench_layout layout) {
    static unsigned long long *counter;
    if (counter == NULL) {
        counter = bench_device_alloc(sizeof *counter);
    }
    unsigned long long wrong = 0;
    bench_hip(hipMemsetAsync(to, BENCH_POISON, layout.bytes, bench.stream));
    bench_hip(hipMemsetAsync(counter, 0, sizeof *counter, bench.stream));
    work(argument);
    bench_hip(bench_launch_check(to, &layout, counter));
    bench_copy(&wrong, counter, sizeof wrong);
    bench_expect(wrong == 0, "%s wrote %llu wrong bytes", name, wrong);
}

bench_figure bench_contend(const char *name, bench_work *work, void *argument, unsigned char *to,
                           bench_layout layout) {
    bench_verify(name, work, argument, to, layout);
    return (bench_figure){name, bench_time(work, argument), false};
}

bench_figure bench_copy_limit(size_t bytes) {
    static size_t measured_bytes;
    static double us;
    if (bytes != measured_bytes) {
        us = bench_copy_time(bytes);
        measured_bytes = bytes;
    }
    return (bench_figure){"C", us, false};
}
