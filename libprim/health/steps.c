/* What a check does to a device, through the public API where it can. Every output is spoilt before
 * the call that writes it, so that a device that does nothing cannot pass on an earlier result. */
#include "health/check.h"
#include "runtime/sizes.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* The seeded round, and each transfer to or from the host, has this many U32. */
    PART_ITEMS = 1 << 18,
    PART_BYTES = PART_ITEMS * sizeof(uint32_t),
    /* The copy takes a part for each compute unit, so that it outgrows a GPU's cache. */
    MOST_COPY_PARTS = 128,
    KEY_ITEMS = 5,
    /* Neither is a whole number of waves. */
    SHUFFLE_BLOCK = 250,
    SHUFFLE_DISTANCE = 77,
    SPOILT = 0xff
};

typedef struct workspace {
    cprim_check *check;
    cprim_context *context;
    cprim_queue *queue;
    size_t copy_parts;
    uint32_t *sorted, *noise, *results; /* on the device */
    unsigned char *copy_from, *copy_to;
    uint32_t host_noise[PART_ITEMS], expected[PART_ITEMS], got[PART_ITEMS];
} workspace;

/* The array is 0, 2, 4 and so on, so a bound needs no search. */
static uint32_t items_below(const workspace *work, uint64_t limit) {
    return (uint32_t)smaller((limit + 1) / 2, work->check->options.items);
}

static cprim_status spoil_results(const workspace *work, size_t count) {
    return cprim_memset(work->queue, work->results, SPOILT, count * sizeof(uint32_t), NULL);
}

static cprim_status read_back(workspace *work, const void *from, size_t count) {
    CPRIM_TRY(cprim_queue_finish(work->queue));
    memset(work->got, SPOILT, count * sizeof(uint32_t));
    return cprim_memcpy(work->queue, work->got, from, count * sizeof(uint32_t), NULL);
}

/* `first` is the number of the first item, for the sentence. */
static cprim_status verify(workspace *work, const void *from, const uint32_t *expected,
                           size_t first, size_t count) {
    CPRIM_TRY(read_back(work, from, count));
    for (size_t i = 0; i < count; i++) {
        if (work->got[i] != expected[i]) {
            return cprim_fail(CPRIM_ERROR_DEVICE_FAULT,
                              "result %zu is %" PRIu32 ", but should be %" PRIu32, first + i,
                              work->got[i], expected[i]);
        }
    }
    return CPRIM_SUCCESS;
}

static cprim_status open_device(workspace *work) {
    cprim_device_info info = {.size = sizeof info};
    CPRIM_TRY(cprim_device_describe(work->check->device, &info));
    work->check->findings.device = info;
    work->copy_parts = smaller(info.compute_units, MOST_COPY_PARTS);
    /* The thread is ours. It must spoil no capture of the application's, nor go back to device 0
     * after each call, which would open that one too. */
    hipStreamCaptureMode mode = hipStreamCaptureModeRelaxed;
    CPRIM_TRY_HIP(hipThreadExchangeStreamCaptureMode(&mode), "relax the capture mode");
    return cprim_from_hip(hipSetDevice(work->check->device), "select the device");
}

static cprim_status make_queue(workspace *work) {
    const int device = work->check->device;
    CPRIM_TRY(cprim_context_create(&device, 1, &work->context));
    return cprim_queue_create(work->context, device,
                              CPRIM_QUEUE_PROFILING | CPRIM_QUEUE_NON_BLOCKING, &work->queue);
}

/* One allocation, which `noise` starts. */
static cprim_status allocate(workspace *work) {
    const size_t sorted_bytes = work->check->options.items * sizeof(uint32_t);
    const size_t copy_bytes = work->copy_parts * PART_BYTES;
    void *memory = NULL;
    CPRIM_TRY(cprim_alloc(work->queue, CPRIM_MEMORY_DEVICE,
                          2 * (PART_BYTES + copy_bytes) + sorted_bytes + 1, &memory));
    work->noise = memory;
    work->results = work->noise + PART_ITEMS;
    work->sorted = work->results + (1 + work->copy_parts) * PART_ITEMS;
    work->copy_from = (unsigned char *)(work->results + PART_ITEMS);
    work->copy_to = (unsigned char *)work->sorted + sorted_bytes + 1; /* misaligned on purpose */
    return CPRIM_SUCCESS;
}

static cprim_status upload(workspace *work) {
    const size_t items = work->check->options.items;
    for (size_t first = 0; first < items; first += PART_ITEMS) {
        const size_t count = smaller(items - first, PART_ITEMS);
        for (size_t i = 0; i < count; i++) {
            work->expected[i] = (uint32_t)(2 * (first + i));
        }
        CPRIM_TRY(cprim_memcpy(work->queue, work->sorted + first, work->expected,
                               count * sizeof(uint32_t), NULL));
        CPRIM_TRY(cprim_check_publish(work->check));
    }
    /* Marsaglia's xorshift, which repeats no number within 2^32 - 1 steps. */
    uint32_t state = 1997132004;
    for (size_t i = 0; i < PART_ITEMS; i++) {
        state ^= state << 13;
        state ^= state >> 17;
        state ^= state << 5;
        work->host_noise[i] = state;
    }
    return cprim_memcpy(work->queue, work->noise, work->host_noise, PART_BYTES, NULL);
}

static cprim_status find_value(workspace *work) {
    const cprim_check_options *const options = &work->check->options;
    cprim_check_report *const findings = &work->check->findings;
    const uint32_t lower = items_below(work, options->value);
    const uint32_t upper = items_below(work, options->value + UINT64_C(1));
    while (findings->iterations < options->iterations) {
        CPRIM_TRY(spoil_results(work, 2));
        CPRIM_TRY(cprim_equal_range(work->queue, CPRIM_VIEW(work->sorted, options->items),
                                    CPRIM_VIEW(&options->value, 1), CPRIM_OUT(work->results, 1),
                                    CPRIM_OUT(work->results + 1, 1), NULL));
        CPRIM_TRY(read_back(work, work->results, 2));
        findings->iterations++;
        findings->lower = work->got[0];
        findings->upper = work->got[1];
        if (findings->lower != lower || findings->upper != upper) {
            return cprim_fail(CPRIM_ERROR_DEVICE_FAULT,
                              "the bounds of %" PRIu32 " should be %" PRIu32 " and %" PRIu32,
                              options->value, lower, upper);
        }
        CPRIM_TRY(cprim_check_publish(work->check));
    }
    return CPRIM_SUCCESS;
}

/* The values lie where the copy's source will, and spread over the array and a little past it. */
static cprim_status find_many_values(workspace *work) {
    const uint64_t items = work->check->options.items;
    for (size_t i = 0; i < PART_ITEMS; i++) {
        work->got[i] = (uint32_t)(work->host_noise[i] % (2 * items + 2));
        work->expected[i] = items_below(work, work->got[i]);
    }
    CPRIM_TRY(cprim_memcpy(work->queue, work->copy_from, work->got, PART_BYTES, NULL));
    CPRIM_TRY(spoil_results(work, PART_ITEMS));
    CPRIM_TRY(cprim_lower_bound(work->queue, CPRIM_VIEW(work->sorted, items),
                                CPRIM_VIEW_AS(CPRIM_U32, work->copy_from, PART_ITEMS),
                                CPRIM_OUT(work->results, PART_ITEMS), NULL));
    return verify(work, work->results, work->expected, 0, PART_ITEMS);
}

/* No number of the noise repeats, so a part of it matches only itself. */
static cprim_status find_key(workspace *work) {
    const uint32_t position = PART_ITEMS - 1000;
    CPRIM_TRY(spoil_results(work, 1));
    CPRIM_TRY(cprim_search(work->queue, CPRIM_VIEW(work->noise, PART_ITEMS),
                           CPRIM_VIEW(work->host_noise + position, KEY_ITEMS),
                           CPRIM_OUT(work->results, 1), NULL));
    return verify(work, work->results, &position, 0, 1);
}

static cprim_status shuffle(workspace *work) {
    const size_t count = (size_t)PART_ITEMS / SHUFFLE_BLOCK * SHUFFLE_BLOCK;
    for (size_t i = 0; i < count; i++) {
        work->expected[i] =
            work->host_noise[i - i % SHUFFLE_BLOCK + (i + SHUFFLE_DISTANCE) % SHUFFLE_BLOCK];
    }
    CPRIM_TRY(spoil_results(work, count));
    CPRIM_TRY(cprim_block_rotate(work->queue, CPRIM_VIEW(work->noise, count),
                                 CPRIM_OUT(work->results, count), SHUFFLE_BLOCK, SHUFFLE_DISTANCE,
                                 NULL));
    return verify(work, work->results, work->expected, 0, count);
}

static cprim_status time_copy(const workspace *work, size_t bytes, uint64_t *ns) {
    cprim_event *done = NULL;
    cprim_options options = CPRIM_OPTIONS_INIT;
    options.done = &done;
    CPRIM_TRY(cprim_memset(work->queue, work->copy_to, SPOILT, bytes, NULL));
    CPRIM_TRY(cprim_memcpy(work->queue, work->copy_to, work->copy_from, bytes, &options));
    const cprim_status status = cprim_event_duration(done, ns);
    (void)cprim_event_destroy(done);
    return status;
}

static cprim_status copy(workspace *work) {
    const size_t bytes = work->copy_parts * PART_BYTES;
    CPRIM_TRY(
        cprim_fill(work->queue, work->copy_from, work->noise, PART_BYTES, work->copy_parts, NULL));
    /* The first run also loads the kernel. */
    uint64_t ns = 0;
    CPRIM_TRY(time_copy(work, bytes, &ns));
    CPRIM_TRY(time_copy(work, bytes, &ns));
    for (size_t part = 0; part < work->copy_parts; part++) {
        CPRIM_TRY(verify(work, work->copy_to + part * PART_BYTES, work->host_noise,
                         part * PART_ITEMS, PART_ITEMS));
    }
    work->check->findings.bytes_per_second = ns != 0 ? 2 * bytes * 1000000000U / ns : 0;
    return CPRIM_SUCCESS;
}

/* cprim_free would keep the memory of a device whose work has failed. */
static cprim_status clean_up(workspace *work) {
    const cprim_status status = cprim_queue_destroy(work->queue);
    const hipError_t error = work->noise != NULL ? hipFree(work->noise) : hipSuccess;
    (void)cprim_context_destroy(work->context);
    work->queue = NULL;
    work->noise = NULL;
    work->context = NULL;
    return status != CPRIM_SUCCESS ? status : cprim_from_hip(error, "free the memory");
}

static cprim_status take_steps(workspace *work) {
    static const struct {
        const char *name;
        cprim_status (*take)(workspace *);
    } steps[] = {
        {"open", open_device},    {"queue", make_queue},        {"allocate", allocate},
        {"upload", upload},       {"n-ary search", find_value}, {"tree search", find_many_values},
        {"key search", find_key}, {"shuffle", shuffle},         {"copy", copy},
        {"clean up", clean_up}};
    cprim_check_report *const findings = &work->check->findings;
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        (void)snprintf(findings->step, sizeof findings->step, "%s", steps[i].name);
        CPRIM_TRY(cprim_check_publish(work->check));
        CPRIM_TRY(steps[i].take(work));
    }
    return CPRIM_SUCCESS;
}

void cprim_check_run_steps(cprim_check *check) {
    workspace *const work = calloc(1, sizeof *work);
    if (work == NULL) {
        cprim_check_conclude(check, cprim_need_memory(NULL, "a check"));
        return;
    }
    work->check = check;
    cprim_check_conclude(check, take_steps(work));
    (void)clean_up(work);
    free(work);
}
