// Stream capture. A graph is the list of what one stream was given, and a replay runs it in order.
#include "stream.hpp"

namespace cprim::host {
namespace {

thread_local hipStreamCaptureMode thread_mode = hipStreamCaptureModeGlobal;

hipGraph_t new_graph(std::vector<Work> steps) {
    ++machine().live_objects;
    return new cprim_host_graph{std::move(steps)};
}

} // namespace

hipError_t forbid_capture(Stream &stream) {
    if (stream.capture == hipStreamCaptureStatusNone) {
        return hipSuccess;
    }
    stream.capture = hipStreamCaptureStatusInvalidated;
    return hipErrorStreamCaptureUnsupported;
}

hipError_t check_unsafe_call() {
    hipError_t error = hipSuccess;
    if (thread_mode != hipStreamCaptureModeRelaxed) {
        const Lock lock(streams().mutex);
        for (Stream *stream : streams().created) {
            if (stream->capture_mode == hipStreamCaptureModeGlobal &&
                forbid_capture(*stream) != hipSuccess) {
                error = hipErrorStreamCaptureUnsupported;
            }
        }
    }
    return error;
}

} // namespace cprim::host

using namespace cprim::host;

hipError_t hipThreadExchangeStreamCaptureMode(hipStreamCaptureMode *mode) {
    std::swap(*mode, thread_mode);
    return hipSuccess;
}

hipError_t hipStreamBeginCapture(hipStream_t stream, hipStreamCaptureMode mode) {
    return stream_call(stream, [&](Lock & /*lock*/, Stream &target) {
        if (stream == nullptr || target.capture != hipStreamCaptureStatusNone) {
            return hipErrorStreamCaptureUnsupported;
        }
        target.capture = hipStreamCaptureStatusActive;
        target.capture_mode = mode;
        return hipSuccess;
    });
}

hipError_t hipStreamIsCapturing(hipStream_t stream, hipStreamCaptureStatus *status) {
    return stream_call(stream, [&](Lock & /*lock*/, Stream &target) {
        *status = target.capture;
        return joins_a_capture(target) ? hipErrorStreamCaptureImplicit : hipSuccess;
    });
}

hipError_t hipStreamEndCapture(hipStream_t stream, hipGraph_t *graph) {
    return stream_call(stream, [&](Lock & /*lock*/, Stream &target) {
        const bool valid = std::exchange(target.capture, hipStreamCaptureStatusNone) ==
                           hipStreamCaptureStatusActive;
        std::vector<Work> steps = std::exchange(target.captured.steps, {});
        *graph = valid ? new_graph(std::move(steps)) : nullptr;
        return valid ? hipSuccess : hipErrorStreamCaptureInvalidated;
    });
}

hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t *executable, hipGraph_t graph,
                                        unsigned long long /*flags*/) {
    return runtime_call([&] {
        *executable = new_graph(graph->steps);
        return hipSuccess;
    });
}

hipError_t hipGraphLaunch(hipGraphExec_t executable, hipStream_t stream) {
    return runtime_call([&] {
        hipError_t error = hipSuccess;
        for (size_t i = 0; i < executable->steps.size() && error == hipSuccess; ++i) {
            error = submit(stream, executable->steps[i]);
        }
        return error;
    });
}

hipError_t hipGraphDestroy(hipGraph_t graph) {
    return cleanup_call([&] {
        delete graph;
        --machine().live_objects;
        return hipSuccess;
    });
}

hipError_t hipGraphExecDestroy(hipGraphExec_t executable) {
    return hipGraphDestroy(executable);
}
