/* The harness of cprim-bench: timing, the hardware's limits, and the report. A suite is a function
 * that times its cases, checks every answer, and records the figures. */
#ifndef CPRIM_BENCH_H
#define CPRIM_BENCH_H

#include <cprim.h>
#include <hip/hip_runtime_api.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

typedef struct bench_settings {
    size_t bytes; /* of a full-size input: 1 GiB on a GPU; suites scale their other sizes by it */
    unsigned runs;
    bool peers; /* false leaves the peers out, for quick rounds of tuning */
    const char *filter, *json_path, *text_path, *genome_path;
    bool hunts;
    unsigned hunt_seed, hunt_seconds;
    int device;
    cprim_device_info info;
    cprim_context *context;
    cprim_queue *queue;
    hipStream_t stream; /* the queue's; everything is timed on it */
} bench_settings;
extern bench_settings bench;

/* ---- Suites */

void bench_device_wide(void);
void bench_sort(void);
void bench_search(void);
void bench_items(void);
void bench_motifs(void);
void bench_motif_sets(void);
void bench_scaling(void);
void bench_suffixes(void);
void bench_keys(void);
void bench_streamed(void);
void bench_shuffles(void);
void bench_copies(void);
void bench_runtime(void);
void bench_sorted(void);
void bench_hunt(void);
void bench_hunt_sorts(void);

/* ---- Errors end the program. */

void bench_die(const char *format, ...) __attribute__((format(printf, 1, 2), noreturn));
void bench_ok(cprim_status status);
void bench_hip(hipError_t error);

/* ---- Memory */

void *bench_malloc(size_t bytes);
void *bench_device_alloc(size_t bytes);
void bench_device_free(void *memory);
/* In any direction, after the stream's work; waits. */
void bench_copy(void *to, const void *from, size_t bytes);

/* ---- Timing, in microseconds */

/* Puts the work to be timed on bench.stream. */
typedef void bench_work(void *argument);
/* The median of bench.runs runs after a warm-up, each between device events, with a cold cache. */
double bench_time(bench_work *work, void *argument);
/* One cold run, for what is too slow to repeat. */
double bench_time_once(bench_work *work, void *argument);
/* R: a kernel that only reads these bytes. */
double bench_read_time(const void *data, size_t bytes);
/* C: the vendor's aligned copy of that many bytes from device to device. */
double bench_copy_time(size_t bytes);
double bench_median(double *values, size_t count);

/* ---- The report */

/* Whether the filter takes the case, whose name is a path such as "search/random/U8/10". If so,
 * shows it as the one in progress. */
bool bench_begin_case(const char *format, ...) __attribute__((format(printf, 1, 2)));

typedef struct bench_figure {
    const char *name; /* "cprim", "R", "C", or a peer's */
    double us;        /* 0 leaves the figure out */
    bool scaled;      /* measured on a prefix, and scaled up */
} bench_figure;
/* Records the present case. The first figure is ours, and the table relates it to the others. */
void bench_record(size_t bytes, const bench_figure *figures, size_t count);
/* Reports a wrong answer in the present case, which makes the program exit 1 at its end. */
void bench_expect(bool right, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* A line for the table and the JSON, such as that a peer is missing. */
void bench_note(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* For main.c. */
void bench_report_open(void);
int bench_report_close(void); /* returns the exit status */

/* ---- Kernels */

/* `data` is aligned to 16 bytes, and `sink` is a word of device memory. */
hipError_t bench_launch_read(const void *data, size_t bytes, uint32_t *sink);

#ifdef __cplusplus
}
#endif

#endif
