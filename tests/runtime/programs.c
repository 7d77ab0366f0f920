/* Random programs of queues, wrapped streams, events, captures, calls and destructions. Every
 * answer is right and no capture is spoilt. On `host`, also with each of the library's runtime
 * calls failed in turn: nothing leaks, and the pool keeps within its bound. */
#include "fixture.h"
#include "token.h"

#include <pthread.h>
#ifdef CPRIM_HIP_ON_HOST
#include <cprim_host.h>
#endif

enum { SITES = 4, EVENTS = 4, GRAPHS = 3, MOST_STEPS = 400, MIB = 1 << 20 };
enum { SEARCH_SCRATCH = 1 << 16 }; /* more than a search of a haystack takes */

typedef struct graph {
    hipGraphExec_t instance;
    size_t scratch_bytes;
    bool was_launched;
    size_t job_count, jobs[MOST_STEPS];
} graph;

/* A queue, and what the application knows of its stream. */
typedef struct site {
    cprim_queue *queue;
    hipStream_t stream; /* NULL unless the application has it */
    bool is_wrapped, is_unordered, is_capturing;
    size_t in_use; /* scratch of the calls that have not been waited for */
    graph captured;
} site;

/* A call. The one of step i writes results[i]. */
typedef struct job {
    uint64_t wanted;
    bool has_started;
    const site *site; /* while finishing that covers it */
} job;

typedef struct program {
    cprim_context *context;
    int device;
    const char *text;
    uint64_t *results;
    uint64_t random;
    size_t most_scratch_bits;
    uint64_t failing_call, calls; /* the library's runtime calls, counted from 1 */

    size_t step;
    site sites[SITES];
    graph graphs[GRAPHS];
    job jobs[MOST_STEPS];
    struct {
        cprim_event *event;
        size_t job;
    } events[EVENTS];
    size_t abandoned; /* scratch on wrapped streams whose queues are gone */
    size_t peak;
} program;

static size_t choose(program *self, size_t count) {
    return test_random_below(&self->random, count);
}

/* ---- The library's calls may fail; the application's may not, and spoil no capture */

#ifdef CPRIM_HIP_ON_HOST
static void arm(program *self) {
    if (self->failing_call > self->calls) {
        cprim_host_fail_call(self->failing_call - self->calls, self->failing_call % 2 == 0
                                                                   ? hipErrorOutOfMemory
                                                                   : hipErrorLaunchFailure);
    }
    self->calls -= cprim_host_count().calls;
}

static void disarm(program *self) {
    self->calls += cprim_host_count().calls;
    cprim_host_fail_call(0, hipSuccess);
}
#else
#define arm(self) (void)(self)
#define disarm(self) (void)(self)
#endif

static bool succeeded(program *self, cprim_status status, const char *call, int line) {
    disarm(self);
    const bool is_planned =
        self->failing_call != 0 && self->calls >= self->failing_call &&
        (status == CPRIM_ERROR_OUT_OF_MEMORY || status == CPRIM_ERROR_DEVICE_FAULT);
    if (is_planned) {
        self->failing_call = 0;
    } else {
        test_check_status(status, CPRIM_SUCCESS, NULL, call, line);
    }
    ASSERT_HIP(hipGetLastError());
    return status == CPRIM_SUCCESS;
}

#define TRY(call) (arm(self), succeeded(self, call, #call, __LINE__))

#define APPLICATION(statement)                                                                     \
    do {                                                                                           \
        hipStreamCaptureMode mode = hipStreamCaptureModeRelaxed;                                   \
        ASSERT_HIP(hipThreadExchangeStreamCaptureMode(&mode));                                     \
        statement;                                                                                 \
        ASSERT_HIP(hipThreadExchangeStreamCaptureMode(&mode));                                     \
    } while (0)

/* ---- Steps */

static void check_job(const program *self, size_t number) {
    if (self->jobs[number].has_started) {
        ASSERT_EQUAL(self->results[number], self->jobs[number].wanted);
    }
}

static void open_site(program *self, site *at) {
    static const uint32_t kinds[] = {0, CPRIM_QUEUE_OUT_OF_ORDER, CPRIM_QUEUE_PROFILING,
                                     CPRIM_QUEUE_LOW_POWER_EVENTS};
    const size_t kind = choose(self, 2 * COUNT_OF(kinds));
    if (at->stream == NULL && kind < COUNT_OF(kinds)) {
        at->is_unordered = kinds[kind] == CPRIM_QUEUE_OUT_OF_ORDER;
        TRY(cprim_queue_create(self->context, self->device, kinds[kind], &at->queue));
        return;
    }
    if (at->stream == NULL) {
        APPLICATION(at->stream = new_stream());
    }
    at->is_wrapped = true;
    at->is_unordered = false;
    TRY(cprim_queue_wrap(self->context, self->device, at->stream, &at->queue));
}

static void destroy_graph(graph *which) {
    if (which->instance != NULL) {
        APPLICATION(ASSERT_HIP(hipGraphExecDestroy(which->instance)));
    }
    which->instance = NULL;
}

static void end_capture(program *self, site *at) {
    graph *const kept = &self->graphs[choose(self, GRAPHS)];
    destroy_graph(kept);
    *kept = at->captured;
    APPLICATION(kept->instance = test_capture_end(at->stream));
    at->is_capturing = false;
}

static void begin_or_end_capture(program *self, site *at) {
    if (at->is_capturing) {
        end_capture(self, at);
    } else if (!at->is_unordered) {
        at->stream = stream_of(at->queue);
        at->captured = (graph){.instance = NULL};
        at->is_capturing = true;
        test_capture_begin(at->stream);
    }
}

static void leave_jobs(program *self, const site *at, bool have_ended) {
    for (size_t i = 0; i < self->step; i++) {
        if (self->jobs[i].site == at) {
            self->jobs[i].site = NULL;
            if (have_ended) {
                check_job(self, i);
            }
        }
    }
}

/* A wrapped stream may go before its queue, after it, or stay to be wrapped again. */
static void close_site(program *self, site *at) {
    const size_t fate = at->is_wrapped ? choose(self, 3) : 0;
    if (at->is_capturing && (fate != 2 || !at->is_wrapped)) {
        end_capture(self, at);
    }
    if (at->is_wrapped && fate == 0) {
        APPLICATION(ASSERT_HIP(hipStreamDestroy(at->stream)));
    }
    TRY(cprim_queue_destroy(at->queue));
    at->queue = NULL;
    if (fate == 1) {
        APPLICATION(ASSERT_HIP(hipStreamDestroy(at->stream)));
    }
    if (fate != 2) {
        leave_jobs(self, at, !at->is_wrapped);
        self->abandoned += at->is_wrapped ? at->in_use : 0;
        *at = (site){.queue = NULL};
    }
}

static void finish(program *self, site *at) {
    if (!at->is_capturing && TRY(cprim_queue_finish(at->queue))) {
        leave_jobs(self, at, true);
        at->in_use = 0;
    }
}

static void note_scratch(program *self, site *at, size_t bytes) {
    size_t in_use = self->abandoned;
    if (at->is_capturing) {
        at->captured.scratch_bytes += bytes;
        in_use += bytes;
    } else if (at->is_unordered) {
        at->in_use += bytes;
    } else if (bytes > at->in_use) {
        at->in_use = bytes;
    }
    for (size_t i = 0; i < SITES; i++) {
        in_use += self->sites[i].in_use;
    }
    self->peak = in_use > self->peak ? in_use : self->peak;
}

static void keep_event(program *self, cprim_event *event, size_t its_job) {
    const size_t place = choose(self, EVENTS);
    TRY(cprim_event_destroy(self->events[place].event));
    self->events[place].event = event;
    self->events[place].job = its_job;
}

static void call(program *self, site *at) {
    cprim_event *done = NULL;
    cprim_options options = CPRIM_OPTIONS_INIT;
    if (!at->is_capturing) {
        options.after = &self->events[choose(self, EVENTS)].event;
        options.after_count = *options.after != NULL ? choose(self, 2) : 0;
        options.done = choose(self, 3) == 0 ? &done : NULL;
        options.flags = choose(self, 8) == 0 ? CPRIM_SYNCHRONOUS : 0;
    }
    uint64_t *const result = &self->results[self->step];
    job *const made = &self->jobs[self->step];
    *result = UNWRITTEN;
    bool has_succeeded = false;
    if (choose(self, 4) == 0) {
        const size_t skipped = choose(self, 4);
        uint64_t pageable = UNWRITTEN;
        const bool waits = !at->is_capturing && choose(self, 3) == 0;
        made->wanted = skipped;
        note_scratch(self, at, SEARCH_SCRATCH);
        has_succeeded = TRY(cprim_search(at->queue, CPRIM_VIEW(self->text, 200),
                                         CPRIM_VIEW(&"needle"[skipped], 2),
                                         CPRIM_OUT(waits ? &pageable : result, 1), &options));
        if (waits) {
            *result = pageable;
        }
    } else {
        const size_t least = (size_t)1 << (self->most_scratch_bits - 1 - choose(self, 8));
        const size_t bytes = (least + choose(self, least)) / 256 * 256;
        const uint8_t token = (uint8_t)self->random;
        made->wanted = token_result(token);
        note_scratch(self, at, bytes);
        has_succeeded = TRY(token_call(at->queue, bytes, token, result, &options));
    }
    if (has_succeeded && at->is_capturing) {
        at->captured.jobs[at->captured.job_count++] = self->step;
    } else if (has_succeeded) {
        *made = (job){made->wanted, true, at};
    }
    if (done != NULL) {
        keep_event(self, done, self->step);
    }
}

static void record_event(program *self, site *at) {
    cprim_event *event = NULL;
    if (!at->is_capturing && TRY(cprim_event_record(at->queue, &event))) {
        size_t latest = self->step;
        for (size_t i = 0; i < self->step; i++) {
            latest = self->jobs[i].site == at ? i : latest;
        }
        keep_event(self, event, latest);
    }
}

static void wait_for_event(program *self, site *at) {
    (void)at;
    const size_t which = choose(self, EVENTS);
    if (self->events[which].event != NULL &&
        TRY(cprim_event_wait(self->events[which].event, CPRIM_FOREVER - choose(self, 2)))) {
        check_job(self, self->events[which].job);
    }
}

/* Once, because a graph must not run beside itself. */
static void launch_or_destroy_graph(program *self, site *at) {
    graph *const which = &self->graphs[choose(self, GRAPHS)];
    if (which->instance == NULL || which->was_launched) {
        destroy_graph(which);
    } else if (at->stream != NULL && !at->is_capturing) {
        APPLICATION(ASSERT_HIP(hipGraphLaunch(which->instance, at->stream)));
        which->was_launched = true;
        for (size_t i = 0; i < which->job_count; i++) {
            self->jobs[which->jobs[i]].has_started = true;
        }
    }
}

static void trim(program *self, site *at) {
    (void)at;
    TRY(cprim_context_trim(self->context, NULL));
}

/* Leaves every queue finished and no capture open. */
static void take_steps(program *self, size_t count) {
    static void (*const steps[])(program *, site *) = {call,
                                                       call,
                                                       call,
                                                       call,
                                                       call,
                                                       call,
                                                       call,
                                                       call,
                                                       finish,
                                                       close_site,
                                                       close_site,
                                                       record_event,
                                                       wait_for_event,
                                                       begin_or_end_capture,
                                                       begin_or_end_capture,
                                                       launch_or_destroy_graph,
                                                       launch_or_destroy_graph};
    for (self->step = 0; self->step < count; self->step++) {
        site *const at = &self->sites[choose(self, SITES)];
        (at->queue == NULL        ? open_site
         : choose(self, 100) == 0 ? trim
                                  : steps[choose(self, COUNT_OF(steps))])(self, at);
    }
    self->failing_call = 0;
    for (site *at = self->sites; at < self->sites + SITES; at++) {
        if (at->is_capturing) {
            end_capture(self, at);
        }
        if (at->queue == NULL) {
            open_site(self, at);
        }
        finish(self, at);
    }
}

static void close_everything(program *self) {
    for (site *at = self->sites; at < self->sites + SITES; at++) {
        ASSERT_OK(cprim_queue_destroy(at->queue));
        if (at->is_wrapped) {
            APPLICATION(ASSERT_HIP(hipStreamDestroy(at->stream)));
        }
    }
    for (size_t i = 0; i < EVENTS; i++) {
        ASSERT_OK(cprim_event_destroy(self->events[i].event));
    }
    for (size_t i = 0; i < GRAPHS; i++) {
        destroy_graph(&self->graphs[i]);
    }
}

/* ---- Programs */

/* Those with different numbers may run at once. */
static program *new_program(size_t number, cprim_context *context, uint64_t seed, size_t bits) {
    static program programs[3];
    static uint64_t *results;
    static const char *text;
    if (results == NULL) {
        text = haystack_new(test_queue(), 0).text;
        results = lasting_memory(test_queue(), CPRIM_MEMORY_PINNED,
                                 COUNT_OF(programs) * MOST_STEPS * sizeof *results);
    }
    programs[number] = (program){.context = context,
                                 .device = test_device(),
                                 .text = text,
                                 .results = results + number * MOST_STEPS,
                                 .random = seed,
                                 .most_scratch_bits = bits};
    return &programs[number];
}

static void check_all_jobs(const program *self) {
    ASSERT_HIP(hipDeviceSynchronize());
    for (size_t i = 0; i < self->step; i++) {
        check_job(self, i);
    }
}

#ifdef CPRIM_HIP_ON_HOST
static void check_memory(program *self, uint64_t others_bytes) {
    size_t graphs_most = 0; /* a graph may have a block of twice its need, and its header */
    for (const graph *each = self->graphs; each < self->graphs + GRAPHS; each++) {
        graphs_most += each->instance != NULL ? 3 * each->scratch_bytes : 0;
    }
    finish(self, self->sites);
    const size_t held = cprim_host_count().live_bytes - others_bytes;
    ASSERT_EQUAL(held <= 2 * self->peak + (size_t)SITES * 4 * MIB + graphs_most, true);

    size_t freed = 0;
    ASSERT_OK(cprim_context_trim(self->context, &freed));
    ASSERT_EQUAL(cprim_host_count().live_bytes - others_bytes, held - freed);
    ASSERT_EQUAL(held - freed <= graphs_most, true);
    for (size_t i = 0; i < GRAPHS; i++) {
        destroy_graph(&self->graphs[i]);
    }
    ASSERT_OK(cprim_context_trim(self->context, NULL));
    ASSERT_EQUAL(cprim_host_count().live_bytes, others_bytes);
}
#endif

/* Returns how many runtime calls the library made. */
static uint64_t run_alone(uint64_t seed, size_t steps, size_t bits, uint64_t failing_call) {
    test_describe("seed %llu, failing call %llu", (unsigned long long)seed,
                  (unsigned long long)failing_call);
    program *const self = new_program(0, NULL, seed, bits);
#ifdef CPRIM_HIP_ON_HOST
    const cprim_host_counters before = cprim_host_count();
#endif
    ASSERT_OK(cprim_context_create(NULL, 0, &self->context));
    self->failing_call = failing_call;
    take_steps(self, steps);
    check_all_jobs(self);
#ifdef CPRIM_HIP_ON_HOST
    check_memory(self, before.live_bytes);
#endif
    ASSERT_OK(cprim_context_destroy(self->context));
    close_everything(self);
#ifdef CPRIM_HIP_ON_HOST
    ASSERT_EQUAL(cprim_host_count().live_objects, before.live_objects);
#endif
    return self->calls;
}

Test(programs, with_calls_of_up_to_16_mib) {
    for (uint64_t i = 0; i < test_by_effort(4, 10, 20); i++) {
        run_alone(test_seeds().at[0] + i, 150, 24, 0);
    }
}

#ifdef CPRIM_HIP_ON_HOST
Test(programs, with_each_runtime_call_failed_in_turn) {
    for (uint64_t i = 0; i < test_by_effort(1, 1, 10); i++) {
        const uint64_t seed = test_seeds().at[0] + i;
        const uint64_t calls = run_alone(seed, 60, 19, 0);
        for (uint64_t nth = 1; nth <= calls; nth++) {
            run_alone(seed, 60, 19, nth);
        }
    }
}
#endif

static void *run_beside_others(void *self) {
    test_device();
    take_steps(self, MOST_STEPS);
    return NULL;
}

Test(programs, in_three_threads_on_one_context) {
    program *programs[3];
    pthread_t threads[3];
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        programs[i] = new_program(i, test_context(), test_seeds().at[0] + i, 21);
    }
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        ASSERT_EQUAL(pthread_create(&threads[i], NULL, run_beside_others, programs[i]), 0);
    }
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        pthread_join(threads[i], NULL);
    }
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        check_all_jobs(programs[i]);
        close_everything(programs[i]);
    }
}
