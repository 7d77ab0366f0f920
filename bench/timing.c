#include "bench.h"

#include <stdlib.h>
#include <string.h>

void bench_ok(cprim_status status) {
    if (status != CPRIM_SUCCESS) {
        bench_die("%s", cprim_last_error());
    }
}

void bench_hip(hipError_t error) {
    if (error != hipSuccess) {
        bench_die("the GPU's runtime failed: %s", hipGetErrorString(error));
    }
}

void *bench_malloc(size_t bytes) {
    void *const memory = malloc(bytes > 0 ? bytes : 1);
    if (memory == NULL) {
        bench_die("the host has no room for %zu bytes; try a smaller --mib", bytes);
    }
    return memory;
}

void *bench_device_alloc(size_t bytes) {
    void *memory = NULL;
    bench_ok(cprim_alloc(bench.queue, CPRIM_MEMORY_DEVICE, bytes, &memory));
    return memory;
}

void bench_device_free(void *memory) {
    bench_ok(cprim_free(bench.queue, memory));
}

void bench_copy(void *to, const void *from, size_t bytes) {
    bench_hip(hipMemcpyAsync(to, from, bytes, hipMemcpyDefault, bench.stream));
    bench_hip(hipStreamSynchronize(bench.stream));
}

static int compare_doubles(const void *a, const void *b) {
    const double left = *(const double *)a;
    const double right = *(const double *)b;
    return (left > right) - (left < right);
}

double bench_median(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare_doubles);
    return values[count / 2];
}

typedef struct span {
    void *to;
    const void *from;
    size_t bytes;
} span;

static void read_span(void *argument) {
    static uint32_t *sink;
    if (sink == NULL) {
        sink = bench_device_alloc(sizeof *sink);
    }
    const span *const what = argument;
    bench_hip(bench_launch_read(what->from, what->bytes, sink));
}

static void empty_the_cache(void) {
    static span other;
    if (other.from == NULL) {
        other.bytes = (size_t)(strcmp(cprim_platform(), "host") == 0 ? 1 : 256) << 20;
        other.from = other.to = bench_device_alloc(other.bytes);
        bench_hip(hipMemsetAsync(other.to, 1, other.bytes, bench.stream));
    }
    read_span(&other);
}

double bench_time_once(bench_work *work, void *argument) {
    static hipEvent_t start;
    static hipEvent_t stop;
    if (start == NULL) {
        bench_hip(hipEventCreate(&start));
        bench_hip(hipEventCreate(&stop));
    }
    float ms = 0;
    empty_the_cache();
    bench_hip(hipEventRecord(start, bench.stream));
    work(argument);
    bench_hip(hipEventRecord(stop, bench.stream));
    bench_hip(hipEventSynchronize(stop));
    bench_hip(hipEventElapsedTime(&ms, start, stop));
    return (double)ms * 1000;
}

double bench_time(bench_work *work, void *argument) {
    double *const times = bench_malloc(bench.runs * sizeof *times);
    work(argument);
    for (unsigned run = 0; run < bench.runs; run++) {
        times[run] = bench_time_once(work, argument);
    }
    const double median = bench_median(times, bench.runs);
    free(times);
    return median;
}

double bench_read_time(const void *data, size_t bytes) {
    return bench_time(read_span, &(span){NULL, data, bytes});
}

static void copy_span(void *argument) {
    const span *const what = argument;
    bench_hip(hipMemcpyAsync(what->to, what->from, what->bytes, hipMemcpyDefault, bench.stream));
}

double bench_copy_time(size_t bytes) {
    void *const from = bench_device_alloc(bytes);
    void *const to = bench_device_alloc(bytes);
    bench_hip(hipMemsetAsync(from, 1, bytes, bench.stream));
    const double us = bench_time(copy_span, &(span){to, from, bytes});
    bench_device_free(from);
    bench_device_free(to);
    return us;
}
