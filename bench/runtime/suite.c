/* What a warm call costs the host, what an out-of-order queue gains, and what room for results
 * costs. */
#include "bench.h"
#include "runtime/empty.h"

#include <stdlib.h>
#include <time.h>

/* A burst is too short to fill the device's queue, so the host never waits within one. */
enum { BURST = 64, KEY_BYTES = 10, SMALL_BYTES = 4096 };
static const char key_text[] = "0123456789";

typedef struct burst burst;
typedef void burst_call(const burst *self, size_t i);
struct burst {
    burst_call *call;
    cprim_queue *queue;
    size_t bytes; /* of each input, which ends with the key */
    char *inputs;
    const char *key;
    uint64_t *positions;
    void *ballast;
};

static double now_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

/* A key in pageable memory takes a launch of its own to reach the device. */
static void launch(const burst *self, size_t i) {
    (void)i;
    if (self->key == key_text) {
        bench_hip(bench_launch_empty(bench.stream));
    }
    bench_hip(bench_launch_empty(bench.stream));
}

static void search(const burst *self, size_t i) {
    bench_ok(cprim_search(self->queue, CPRIM_VIEW(self->inputs + i * self->bytes, self->bytes),
                          CPRIM_VIEW(self->key, KEY_BYTES), CPRIM_OUT(self->positions + i, 1),
                          NULL));
}

static void wrap_and_search(const burst *self, size_t i) {
    burst wrapped = *self;
    bench_ok(cprim_queue_wrap(bench.context, bench.device, bench.stream, &wrapped.queue));
    search(&wrapped, i);
    bench_ok(cprim_queue_destroy(wrapped.queue));
}

static void copy_the_key(const burst *self, size_t i) {
    bench_ok(cprim_memcpy(self->queue, self->positions + i, self->key, sizeof(uint64_t), NULL));
}

static burst new_burst(size_t bytes) {
    const burst made = {.call = search,
                        .queue = bench.queue,
                        .bytes = bytes,
                        .inputs = bench_device_alloc(BURST * bytes),
                        .positions = bench_device_alloc(BURST * sizeof(uint64_t))};
    bench_hip(hipMemsetAsync(made.inputs, '.', BURST * bytes, bench.stream));
    for (size_t i = 1; i <= BURST; i++) {
        bench_copy(made.inputs + i * bytes - KEY_BYTES, key_text, KEY_BYTES);
    }
    return made;
}

static void check_answers(const burst *self) {
    uint64_t got[BURST];
    uint64_t wanted = self->bytes - KEY_BYTES;
    if (self->call == copy_the_key) {
        bench_copy(&wanted, self->key, sizeof wanted);
    }
    bench_copy(got, self->positions, sizeof got);
    size_t wrong = 0;
    for (size_t i = 0; i < BURST; i++) {
        wrong += got[i] != wanted ? 1 : 0;
    }
    bench_expect(wrong == 0, "%zu of %d answers", wrong, BURST);
}

static void enqueue(const burst *self) {
    for (size_t i = 0; i < BURST; i++) {
        self->call(self, i);
    }
}

typedef double burst_timer(const burst *self);

static double time_to_enqueue(const burst *self) {
    const double began = now_us();
    enqueue(self);
    const double us = now_us() - began;
    bench_ok(cprim_queue_finish(self->queue));
    return us / (double)BURST;
}

static double time_to_finish(const burst *self) {
    const double began = now_us();
    enqueue(self);
    bench_ok(cprim_queue_finish(self->queue));
    return now_us() - began;
}

/* Later work on `then` waits for all that is on `first`. */
static void order_queues(cprim_queue *first, cprim_queue *then) {
    cprim_event *event = NULL;
    bench_ok(cprim_event_record(first, &event));
    const cprim_options options = {.size = sizeof options, .after = &event, .after_count = 1};
    bench_ok(cprim_memset(then, NULL, 0, 0, &options));
    bench_ok(cprim_queue_barrier(then));
    bench_ok(cprim_event_destroy(event));
}

/* Other work keeps the device busy while the burst is enqueued, so the host's pace drops out. */
static double time_on_device(const burst *self) {
    enum { FILLS = 16 };
    static hipEvent_t start;
    static hipEvent_t stop;
    if (start == NULL) {
        bench_hip(hipEventCreate(&start));
        bench_hip(hipEventCreate(&stop));
    }
    for (size_t i = 0; i < FILLS; i++) {
        bench_hip(hipMemsetAsync(self->ballast, 0, bench.bytes / 4, bench.stream));
    }
    float ms = 0;
    bench_hip(hipEventRecord(start, bench.stream));
    order_queues(bench.queue, self->queue);
    enqueue(self);
    order_queues(self->queue, bench.queue);
    bench_hip(hipEventRecord(stop, bench.stream));
    bench_hip(hipEventSynchronize(stop));
    bench_hip(hipEventElapsedTime(&ms, start, stop));
    return (double)ms * 1000;
}

/* The two take turns, because the host's speed drifts by more than they differ. */
static void compare(burst_timer *timer, const burst *ours, const char *name, const burst *other) {
    const size_t runs = (size_t)bench.runs * 5;
    double *const times = bench_malloc(2 * runs * sizeof *times);
    bench_ok(cprim_queue_finish(bench.queue));
    timer(other);
    bench_hip(hipMemsetAsync(ours->positions, 0, BURST * sizeof(uint64_t), bench.stream));
    bench_ok(cprim_queue_finish(bench.queue));
    timer(ours);
    check_answers(ours);
    for (size_t run = 0; run < runs; run++) {
        times[run] = timer(ours);
        times[runs + run] = timer(other);
    }
    check_answers(ours);
    const bench_figure figures[] = {{"cprim", bench_median(times, runs), false},
                                    {name, bench_median(times + runs, runs), false}};
    bench_record(ours->bytes, figures, COUNT_OF(figures));
    free(times);
}

static void free_burst(const burst *self) {
    bench_device_free(self->inputs);
    bench_device_free(self->positions);
}

static void time_host_cost(const char *name, burst_call *call, cprim_queue *queue,
                           bool pageable_key) {
    if (!bench_begin_case("runtime/host-cost/%s", name)) {
        return;
    }
    burst launches = new_burst(SMALL_BYTES);
    launches.key = pageable_key ? key_text : launches.inputs + SMALL_BYTES - KEY_BYTES;
    launches.call = launch;
    burst calls = launches;
    calls.call = call;
    calls.queue = queue;
    compare(time_to_enqueue, &calls, "launches", &launches);
    free_burst(&calls);
}

static void time_overlap(const char *name, burst_timer *timer, cprim_queue *unordered) {
    if (!bench_begin_case("runtime/out-of-order/%s", name)) {
        return;
    }
    burst in_order = new_burst(bench.bytes / 1024);
    in_order.key = in_order.inputs + in_order.bytes - KEY_BYTES;
    in_order.ballast = bench_device_alloc(bench.bytes / 4);
    burst out_of_order = in_order;
    out_of_order.queue = unordered;
    compare(timer, &out_of_order, "in order", &in_order);
    bench_device_free(in_order.ballast);
    free_burst(&in_order);
}

static double time_to_find_nothing(cprim_view input, cprim_out positions) {
    uint64_t total = 1;
    const double began = now_us();
    bench_ok(cprim_find_all(bench.queue, input, CPRIM_VIEW(key_text, KEY_BYTES), positions,
                            CPRIM_OUT(&total, 1), NULL));
    const double us = now_us() - began;
    bench_expect(total == 0, "a match where there is none");
    return us;
}

/* A pageable output costs what is written to it, not what would fit. */
static void time_room(void) {
    if (!bench_begin_case("runtime/find_all/room-for-n")) {
        return;
    }
    const size_t n = bench.bytes / 4;
    const size_t runs = (size_t)bench.runs * 5;
    char *const text = bench_device_alloc(n);
    uint32_t *const positions = bench_malloc(n * sizeof *positions);
    double *const times = bench_malloc(2 * runs * sizeof *times);
    bench_hip(hipMemsetAsync(text, '.', n, bench.stream));
    for (size_t run = 0; run < runs; run++) {
        times[run] = time_to_find_nothing(CPRIM_VIEW(text, n), CPRIM_OUT(positions, n));
        times[runs + run] = time_to_find_nothing(CPRIM_VIEW(text, n), CPRIM_OUT(positions, 1000));
    }
    const bench_figure figures[] = {{"cprim", bench_median(times, runs), false},
                                    {"room for 1000", bench_median(times + runs, runs), false}};
    bench_record(n, figures, COUNT_OF(figures));
    free(times);
    free(positions);
    bench_device_free(text);
    bench_ok(cprim_context_trim(bench.context, NULL));
}

void bench_runtime(void) {
    cprim_queue *unordered = NULL;
    cprim_queue *wrapped = NULL;
    bench_ok(cprim_queue_create(bench.context, bench.device, CPRIM_QUEUE_OUT_OF_ORDER, &unordered));
    bench_ok(cprim_queue_wrap(bench.context, bench.device, bench.stream, &wrapped));
    time_host_cost("memcpy", copy_the_key, bench.queue, false);
    time_host_cost("search", search, bench.queue, false);
    time_host_cost("search/ordinary-key", search, bench.queue, true);
    time_host_cost("search/out-of-order", search, unordered, false);
    time_host_cost("search/wrapped", search, wrapped, false);
    time_host_cost("search/wrapped-each-time", wrap_and_search, bench.queue, false);
    time_overlap("64-searches", time_to_finish, unordered);
    time_overlap("64-searches-queued-ahead", time_on_device, unordered);
    bench_ok(cprim_queue_destroy(unordered));
    bench_ok(cprim_queue_destroy(wrapped));
    time_room();
}
