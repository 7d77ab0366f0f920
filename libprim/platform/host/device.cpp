// The simulated devices, their settings, and errors.
#include "host.hpp"
#include "platform/cores.h"
#include "platform/platform.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>
#include <unistd.h>
#include <utility>

namespace cprim::host {
namespace {

thread_local int selected_device = 0;
thread_local hipError_t last_error = hipSuccess;

uint64_t setting(const char *name, uint64_t fallback) {
    const char *text = std::getenv(name);
    return text != nullptr && *text != '\0' ? std::strtoull(text, nullptr, 0) : fallback;
}

Illness illness_of(size_t device) {
    const char *text = std::getenv("CPRIM_HOST_FAULTS");
    const std::string list = "," + std::string(text != nullptr ? text : "") + ",";
    const std::pair<const char *, Illness> names[] = {
        {"wrong", Illness::wrong},         {"hang", Illness::hang},
        {"abort", Illness::abort},         {"fault", Illness::fault},
        {"no-kernel", Illness::no_kernel}, {"out-of-memory", Illness::out_of_memory}};
    for (const auto &[name, illness] : names) {
        if (list.find("," + std::to_string(device) + ":" + name + ",") != std::string::npos) {
            return illness;
        }
    }
    return Illness::none;
}

template <class Body>
hipError_t device_call(int device, Body body) {
    return query_call([&] {
        if (device < 0 || static_cast<size_t>(device) >= machine().devices.size()) {
            return hipErrorInvalidDevice;
        }
        body();
        return hipSuccess;
    });
}

} // namespace

Machine::Machine()
    : devices(std::min<uint64_t>(setting("CPRIM_HOST_DEVICES", 1), 1024)),
      wave_size(setting("CPRIM_HOST_WAVE", 64) == 32 ? 32 : 64),
      workers(static_cast<unsigned>(cprim_usable_cores())),
      shuffle_seed(setting("CPRIM_HOST_SHUFFLE", 0)),
      memory_bytes(static_cast<size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE))) {
    for (size_t device = 0; device < devices.size(); ++device) {
        devices[device].illness = illness_of(device);
    }
}

Machine &machine() {
    return immortal<Machine>();
}

int current_device() {
    return selected_device;
}

hipError_t begin_call() {
    Machine &state = machine();
    if (++state.calls == state.failing_call) {
        return state.failure;
    }
    return state.devices.empty() ? hipErrorNoDevice : hipSuccess;
}

void open_device(int device) {
    if (machine().devices.empty() || device_at(device).is_open ||
        device_at(device).is_open.exchange(true)) {
        return;
    }
    if (const char *const path = std::getenv("CPRIM_HOST_OPENED"); path != nullptr) {
        std::ofstream(path, std::ios::app) << device << '\n';
    }
}

hipError_t end_call(hipError_t error) {
    if (error != hipSuccess) {
        last_error = error;
    }
    return error;
}

} // namespace cprim::host

using namespace cprim::host;

const char *cprim_platform() {
    return "host";
}

void cprim_platform_architecture(const hipDeviceProp_t * /*properties*/, cprim_device_info *info) {
    (void)std::snprintf(info->architecture, sizeof info->architecture, "cpu");
}

hipError_t cprim_platform_select(int device, bool *was_open) {
    *was_open = device_at(selected_device).is_open;
    return hipSetDevice(device);
}

hipError_t cprim_platform_restore(int device, bool /*was_open*/) {
    selected_device = device;
    return device_call(device, [] {});
}

bool cprim_platform_events_outlive_streams() {
    return false;
}

bool cprim_platform_has_managed_atomics() {
    return false;
}

hipError_t cprim_platform_common_error(hipError_t error) {
    return error;
}

unsigned cprim_platform_most_blocks() {
    static const auto most = static_cast<unsigned>(std::clamp<uint64_t>(
        setting("CPRIM_HOST_BLOCKS", CPRIM_MOST_BLOCKS), 1, CPRIM_MOST_BLOCKS));
    return most;
}

uint64_t cprim_host_opened_devices() {
    uint64_t opened = 0;
    for (size_t device = 0; device < std::min<size_t>(machine().devices.size(), 64); ++device) {
        opened |= uint64_t{machine().devices[device].is_open} << device;
    }
    return opened;
}

uint64_t cprim_host_take_shared_demand() {
    return machine().shared_demand.exchange(0);
}

uint64_t cprim_host_copied_bytes() {
    return machine().copied_bytes;
}

uint32_t cprim_host_take_marks() {
    return machine().marks.exchange(0);
}

void cprim_host_fail_call(uint64_t nth, hipError_t error) {
    machine().failure = error;
    machine().failing_call = nth == 0 ? 0 : machine().calls + nth;
}

cprim_host_counters cprim_host_count() {
    const Machine &state = machine();
    return {state.calls,        state.allocations, state.live_bytes,
            state.live_objects, state.loads,       state.selections};
}

const char *hipGetErrorName(hipError_t error) {
#define CPRIM_NAME(name)                                                                           \
    case name:                                                                                     \
        return #name
    switch (error) {
        CPRIM_NAME(hipSuccess);
        CPRIM_NAME(hipErrorInvalidValue);
        CPRIM_NAME(hipErrorOutOfMemory);
        CPRIM_NAME(hipErrorInvalidConfiguration);
        CPRIM_NAME(hipErrorInsufficientDriver);
        CPRIM_NAME(hipErrorInvalidDeviceFunction);
        CPRIM_NAME(hipErrorNoDevice);
        CPRIM_NAME(hipErrorInvalidDevice);
        CPRIM_NAME(hipErrorNoBinaryForGpu);
        CPRIM_NAME(hipErrorInvalidHandle);
        CPRIM_NAME(hipErrorNotReady);
        CPRIM_NAME(hipErrorIllegalAddress);
        CPRIM_NAME(hipErrorLaunchFailure);
        CPRIM_NAME(hipErrorNotSupported);
        CPRIM_NAME(hipErrorStreamCaptureUnsupported);
        CPRIM_NAME(hipErrorStreamCaptureInvalidated);
        CPRIM_NAME(hipErrorStreamCaptureImplicit);
    }
#undef CPRIM_NAME
    return "hipErrorUnknown";
}

const char *hipGetErrorString(hipError_t error) {
    return error == hipErrorLaunchFailure ? machine().fault_cause.load() : hipGetErrorName(error);
}

hipError_t hipGetLastError() {
    return std::exchange(last_error, hipSuccess);
}

hipError_t hipPeekAtLastError() {
    return last_error;
}

hipError_t hipGetDeviceCount(int *count) {
    return device_call(0, [&] { *count = static_cast<int>(machine().devices.size()); });
}

hipError_t hipGetDevice(int *device) {
    return device_call(0, [&] { *device = selected_device; });
}

hipError_t hipSetDevice(int device) {
    return device_call(device, [&] {
        selected_device = device;
        open_device(device);
        ++machine().selections;
    });
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t *properties, int device) {
    return device_call(device, [&] {
        (void)std::snprintf(properties->name, sizeof properties->name, "Simulated device %d",
                            device);
        properties->totalGlobalMem = machine().memory_bytes;
        properties->warpSize = static_cast<int>(machine().wave_size);
        properties->multiProcessorCount = static_cast<int>(machine().workers);
    });
}

hipError_t hipDeviceGetAttribute(int *value, hipDeviceAttribute_t which, int device) {
    return device_call(device, [&] {
        *value =
            static_cast<int>(which == hipDeviceAttributeWarpSize              ? machine().wave_size
                             : which == hipDeviceAttributeMultiprocessorCount ? machine().workers
                                                                              : max_shared_bytes);
    });
}

hipError_t hipDeviceGetPCIBusId(char *text, int room, int device) {
    return device_call(device,
                       [&] { (void)std::snprintf(text, static_cast<size_t>(room), "none"); });
}

hipError_t hipDeviceGetStreamPriorityRange(int *least, int *greatest) {
    return runtime_call([&] {
        *least = 1;
        *greatest = -1;
        return hipSuccess;
    });
}
