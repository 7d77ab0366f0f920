// What the parts of the `host` platform share.
#pragma once

#include <cprim_host.h>
#include <hip/hip_runtime.h>

#include <atomic>
#include <exception>
#include <functional>
#include <vector>

namespace cprim::host {

// AMD's limits. nvcc checks NVIDIA's 48 KiB of static shared memory by itself.
constexpr unsigned max_block_threads = 1024;
constexpr size_t max_shared_bytes = size_t{64} << 10;

constexpr int garbage = 0xa5;

// State that is never destroyed, because worker threads outlive main().
template <class T>
T &immortal() {
    static T *const instance = new T;
    return *instance;
}

// ---- device.cpp

enum class Illness { none, wrong, hang, abort, fault, no_kernel, out_of_memory };

struct Device {
    Illness illness = Illness::none;
    std::atomic<bool> is_open{false};
    std::atomic<hipError_t> error{hipSuccess}; // for good, as on a GPU
};

struct Machine {
    Machine();
    std::vector<Device> devices;
    unsigned wave_size;
    unsigned workers;
    uint64_t shuffle_seed;
    size_t memory_bytes;
    std::atomic<const char *> fault_cause{"a kernel faulted"};
    std::atomic<uint64_t> calls{0}, allocations{0}, live_bytes{0}, live_objects{0}, loads{0};
    std::atomic<uint64_t> selections{0}, copied_bytes{0}, shared_demand{0}, failing_call{0};
    std::atomic<uint32_t> marks{0};
    std::atomic<hipError_t> failure{hipSuccess};
};

Machine &machine();
inline Device &device_at(int device) {
    return machine().devices[static_cast<size_t>(device)];
}
int current_device();

// Counts a runtime call, and returns the failure that a test has planned for it.
hipError_t begin_call();
void open_device(int device);
// Keeps a failure for hipGetLastError. "Not ready" is one, which is the worst that runtimes do.
hipError_t end_call(hipError_t error);

// The callers are C. All that throws here is a lack of memory, or of room for a thread.
template <class Body>
hipError_t without_exceptions(Body body) {
    try {
        return body();
    } catch (const std::exception &) {
        return hipErrorOutOfMemory;
    }
}

// A call that opens no device by itself.
template <class Body>
hipError_t query_call(Body body) {
    return end_call(without_exceptions([&] {
        const hipError_t planned = begin_call();
        return planned != hipSuccess ? planned : body();
    }));
}

template <class Body>
hipError_t runtime_call(Body body) {
    return query_call([&] {
        open_device(current_device());
        return body();
    });
}

// For calls that free something: they do so even when they are to fail.
template <class Body>
hipError_t cleanup_call(Body body) {
    return end_call(without_exceptions([&] {
        const hipError_t planned = begin_call();
        open_device(current_device());
        const hipError_t error = body();
        return planned != hipSuccess ? planned : error;
    }));
}

// ---- stream.cpp

using Work = std::function<void(int device)>;

// Queues `work`, or adds it to the graph that `stream` is capturing.
hipError_t submit(hipStream_t stream, Work work);
// Queues `work` on the null stream, where it starts only once something is ordered after it. So
// whatever races with it always wins.
hipError_t submit_late(Work work);
hipError_t synchronize(hipStream_t stream);
// Waits for all the work that the device has now.
void drain(int device);
// Allocating and waiting spoil a capture in global mode, unless this thread's mode is relaxed.
hipError_t check_unsafe_call();
// HIP 5.7 and 6.0 also refuse to wait during such a capture whatever the thread's mode.
hipError_t check_wait();
bool is_capturing(hipStream_t stream);

// ---- block.cpp

struct Launch {
    cprim_host_kernel kernel;
    dim3 grid, block;
    size_t shared_bytes;
};

inline uint64_t volume(const dim3 &size) {
    return uint64_t{size.x} * size.y * size.z;
}

// The fibers and shared memory that run one block at a time.
class Block;
Block *new_block();
inline constexpr char no_memory[] = "the host has no memory left for a block";
// Runs block `number` to its end. Returns the cause of its fault, which may be `no_memory`; or
// null.
const char *run_block(Block &block, const Launch &launch, uint64_t number);

} // namespace cprim::host
