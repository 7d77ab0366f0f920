/* cprim inside an existing application: on its stream, in its memory, in a graph that it captures.
 * In a CUDA application, read cuda for hip. */
#include "check.h"

#include <hip/hip_runtime_api.h>

enum { SAMPLES = 1 << 20 };

int main(void) {
    /* The application's own. */
    hipStream_t stream = NULL;
    float *frame = NULL;   /* pinned */
    float *samples = NULL; /* on the device */
    size_t *onset = NULL;  /* pinned, so that the call need not wait */
    CHECK_HIP(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
    CHECK_HIP(hipHostMalloc((void **)&frame, SAMPLES * sizeof *frame, 0));
    CHECK_HIP(hipMalloc((void **)&samples, SAMPLES * sizeof *samples));
    CHECK_HIP(hipHostMalloc((void **)&onset, sizeof *onset, 0));

    cprim_context *context = NULL;
    cprim_queue *queue = NULL;
    CHECK(cprim_context_create(NULL, 0, &context));
    CHECK(cprim_queue_wrap(context, 0, stream, &queue));

    /* Upload a frame, then find the first three samples in a row that reach 0.5. The graph keeps
     * this small key by value. */
    const float levels[] = {0.5F, 0.5F, 0.5F};
    cprim_options options = CPRIM_OPTIONS_INIT;
    options.compare = CPRIM_GE;
    hipGraph_t graph = NULL;
    hipGraphExec_t executable = NULL;
    CHECK_HIP(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    CHECK_HIP(hipMemcpyAsync(samples, frame, SAMPLES * sizeof *frame, hipMemcpyDefault, stream));
    CHECK(cprim_search(queue, CPRIM_VIEW(samples, SAMPLES), CPRIM_VIEW(levels, 3),
                       CPRIM_OUT(onset, 1), &options));
    CHECK_HIP(hipStreamEndCapture(stream, &graph));
    CHECK_HIP(hipGraphInstantiateWithFlags(&executable, graph, 0));

    for (size_t start = 1000; start < SAMPLES; start *= 30) {
        for (size_t i = 0; i < SAMPLES; i++) {
            frame[i] = i >= start || i % 7 == 1 ? 0.9F : 0.1F; /* lone spikes, then the signal */
        }
        CHECK_HIP(hipGraphLaunch(executable, stream));
        CHECK_HIP(hipStreamSynchronize(stream));
        printf("onset at %zu\n", *onset);
        require(*onset == start, "wrong onset");
    }

    CHECK_HIP(hipGraphExecDestroy(executable));
    CHECK_HIP(hipGraphDestroy(graph));
    CHECK(cprim_queue_destroy(queue));
    CHECK(cprim_context_destroy(context)); /* after the graph: it holds the graph's scratch */
    CHECK_HIP(hipHostFree(onset));
    CHECK_HIP(hipFree(samples));
    CHECK_HIP(hipHostFree(frame));
    CHECK_HIP(hipStreamDestroy(stream));
    return 0;
}
