/* What the examples that are one graph have in common. */
#ifndef CPRIM_EXAMPLES_PIPELINE_H
#define CPRIM_EXAMPLES_PIPELINE_H

#include "check.h"

#include <hip/hip_runtime_api.h>
#include <string.h>

enum { MOST_BUFFERS = 32 };

typedef struct pipeline {
    cprim_context *context;
    cprim_queue *queue;
    hipStream_t stream;
    size_t device_count, host_count;
    void *on_device[MOST_BUFFERS], *on_host[MOST_BUFFERS];
} pipeline;

/* The sizes are divided by this. The only option, --small, is for a quick run. */
static inline size_t divisor_from(int argc, char **argv) {
    require(argc == 1 || (argc == 2 && strcmp(argv[1], "--small") == 0),
            "the only option is --small");
    return argc == 2 ? 2048 : 1;
}

static inline pipeline pipeline_open(void) {
    pipeline self = {.context = NULL};
    void *stream = NULL;
    CHECK(cprim_context_create(NULL, 0, &self.context));
    CHECK(cprim_queue_create(self.context, 0, 0, &self.queue));
    CHECK(cprim_queue_stream(self.queue, &stream));
    self.stream = stream;
    return self;
}

/* It frees the memory that the four functions below gave. */
static inline void pipeline_close(pipeline *self) {
    while (self->device_count > 0) {
        CHECK(cprim_free(self->queue, self->on_device[--self->device_count]));
    }
    while (self->host_count > 0) {
        free(self->on_host[--self->host_count]);
    }
    CHECK(cprim_queue_destroy(self->queue));
    CHECK(cprim_context_destroy(self->context));
}

static inline void *host_zeros(pipeline *self, size_t bytes) {
    void *const memory = calloc(bytes, 1);
    require(memory != NULL && self->host_count < MOST_BUFFERS, "out of memory");
    return self->on_host[self->host_count++] = memory;
}

static inline void *device_memory(pipeline *self, size_t bytes) {
    void *memory = NULL;
    require(self->device_count < MOST_BUFFERS, "too many buffers");
    CHECK(cprim_alloc(self->queue, CPRIM_MEMORY_DEVICE, bytes, &memory));
    return self->on_device[self->device_count++] = memory;
}

static inline void *upload(pipeline *self, const void *from, size_t bytes) {
    void *const to = device_memory(self, bytes);
    CHECK(cprim_memcpy(self->queue, to, from, bytes, NULL));
    return to;
}

static inline void *download(pipeline *self, const void *from, size_t bytes) {
    void *const to = host_zeros(self, bytes);
    CHECK(cprim_memcpy(self->queue, to, from, bytes, NULL));
    return to;
}

static inline void begin_graph(const pipeline *self) {
    CHECK_HIP(hipStreamBeginCapture(self->stream, hipStreamCaptureModeGlobal));
}

/* Runs the calls since begin_graph twice, and gives the milliseconds of the second run. */
static inline double run_graph(const pipeline *self) {
    hipGraph_t graph = NULL;
    hipGraphExec_t ready = NULL;
    hipEvent_t start = NULL;
    hipEvent_t stop = NULL;
    float ms = 0;
    CHECK_HIP(hipStreamEndCapture(self->stream, &graph));
    CHECK_HIP(hipGraphInstantiateWithFlags(&ready, graph, 0));
    CHECK_HIP(hipEventCreate(&start));
    CHECK_HIP(hipEventCreate(&stop));
    CHECK_HIP(hipGraphLaunch(ready, self->stream));
    CHECK_HIP(hipEventRecord(start, self->stream));
    CHECK_HIP(hipGraphLaunch(ready, self->stream));
    CHECK_HIP(hipEventRecord(stop, self->stream));
    CHECK_HIP(hipEventSynchronize(stop));
    CHECK_HIP(hipEventElapsedTime(&ms, start, stop));
    CHECK_HIP(hipEventDestroy(stop));
    CHECK_HIP(hipEventDestroy(start));
    CHECK_HIP(hipGraphExecDestroy(ready));
    CHECK_HIP(hipGraphDestroy(graph));
    return ms;
}

/* Looks random, and gives no two numbers the same result. */
static inline uint64_t scramble(uint64_t number) {
    number = (number + 1) * 0x9e3779b97f4a7c15U;
    number = (number ^ number >> 32) * 0xd6e8feb86659fd93U;
    return number ^ number >> 32;
}

#endif
