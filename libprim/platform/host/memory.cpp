// Allocations, copies and fills. Device memory is heap memory that is listed as a device's.
#include "host.hpp"
#include "platform/platform.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <mutex>

namespace cprim::host {
namespace {

struct Allocation {
    size_t bytes;
    cprim_location location;
};

struct Allocations {
    std::mutex mutex;
    std::map<uintptr_t, Allocation> by_address;
};

// The allocation that holds the pointer; or else one at the pointer itself, of pageable memory.
std::pair<uintptr_t, Allocation> find_allocation(const void *pointer) {
    auto &all = immortal<Allocations>();
    const std::lock_guard lock(all.mutex);
    const auto address = reinterpret_cast<uintptr_t>(pointer);
    auto found = all.by_address.upper_bound(address);
    if (found != all.by_address.begin()) {
        --found;
        if (address - found->first < found->second.bytes) {
            return *found;
        }
    }
    return {address, {0, {CPRIM_KIND_PAGEABLE, 0}}};
}

cprim_location locate(const void *pointer) {
    return find_allocation(pointer).second.location;
}

bool is_across_the_bus(const void *pointer) {
    const cprim_memory_kind kind = locate(pointer).kind;
    return kind == CPRIM_KIND_PINNED || kind == CPRIM_KIND_MANAGED;
}

hipError_t allocate(void **pointer, size_t bytes, cprim_memory_kind kind) {
    return runtime_call([&] {
        *pointer = nullptr;
        if (const hipError_t error = check_unsafe_call(); error != hipSuccess || bytes == 0) {
            return error;
        }
        if (device_at(current_device()).illness == Illness::out_of_memory ||
            bytes > machine().memory_bytes - machine().live_bytes ||
            posix_memalign(pointer, 256, bytes) != 0) {
            return hipErrorOutOfMemory;
        }
        std::memset(*pointer, garbage, bytes);
        auto &all = immortal<Allocations>();
        const std::lock_guard lock(all.mutex);
        all.by_address[reinterpret_cast<uintptr_t>(*pointer)] = {bytes, {kind, current_device()}};
        ++machine().allocations;
        ++machine().live_objects;
        machine().live_bytes += bytes;
        return hipSuccess;
    });
}

hipError_t release(void *pointer, bool pinned) {
    return cleanup_call([&] {
        if (const hipError_t error = check_unsafe_call();
            error != hipSuccess || pointer == nullptr) {
            return error;
        }
        // As in HIP, a pointer inside a block frees the block.
        const auto [start, block] = find_allocation(pointer);
        drain(block.location.device);
        auto &all = immortal<Allocations>();
        const std::lock_guard lock(all.mutex);
        const auto found = all.by_address.find(start);
        if (found == all.by_address.end() ||
            (found->second.location.kind == CPRIM_KIND_PINNED) != pinned) {
            return hipErrorInvalidValue;
        }
        --machine().live_objects;
        machine().live_bytes -= found->second.bytes;
        all.by_address.erase(found);
        std::free(reinterpret_cast<void *>(start));
        return hipSuccess;
    });
}

// Pageable memory is touched as late as the stream gets to it, which is the worst that HIP allows.
hipError_t submit_copy(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                       size_t row_bytes, size_t rows, hipStream_t stream) {
    if (row_bytes > to_pitch || row_bytes > from_pitch) {
        return hipErrorInvalidValue;
    }
    if (row_bytes == 0 || rows == 0) {
        return hipSuccess;
    }
    machine().copied_bytes += row_bytes * rows;
    const bool reads_back =
        locate(from).kind == CPRIM_KIND_DEVICE && locate(to).kind != CPRIM_KIND_DEVICE;
    const hipError_t error = submit(stream, [=](int device) {
        auto *const first = static_cast<unsigned char *>(to);
        for (size_t row = 0; row < rows; ++row) {
            std::memcpy(first + row * to_pitch,
                        static_cast<const unsigned char *>(from) + row * from_pitch, row_bytes);
        }
        if (reads_back && device_at(device).illness == Illness::wrong) {
            *first ^= 1;
        }
    });
    // HIP counts managed memory as the host's, and waits for a copy from host to host.
    const bool waits = is_across_the_bus(to) && is_across_the_bus(from) && !is_capturing(stream);
    return error == hipSuccess && waits ? synchronize(stream) : error;
}

hipError_t copy_and_wait(void *to, const void *from, size_t bytes) {
    const hipError_t error = hipMemcpyAsync(to, from, bytes, hipMemcpyDefault, nullptr);
    return error != hipSuccess ? error : hipStreamSynchronize(nullptr);
}

// As in CUDA, the call returns once the last of the bytes are in a staging buffer.
hipError_t upload_pageable(unsigned char *to, const unsigned char *from, size_t bytes) {
    constexpr size_t staging_bytes = size_t{1} << 20;
    const size_t arrived = bytes - std::min(bytes, staging_bytes);
    if (const hipError_t error = copy_and_wait(to, from, arrived); error != hipSuccess) {
        return error;
    }
    machine().copied_bytes += bytes - arrived;
    return runtime_call([&] {
        return submit_late([to = to + arrived, staged = std::vector(from + arrived, from + bytes)](
                               int /*device*/) { std::copy(staged.begin(), staged.end(), to); });
    });
}

} // namespace
} // namespace cprim::host

using namespace cprim::host;

hipError_t cprim_platform_locate(const void *pointer, cprim_location *location) {
    return query_call([&] {
        *location = locate(pointer);
        return hipSuccess;
    });
}

hipError_t cprim_platform_is_inside(const void *pointer, bool *is_inside) {
    return runtime_call([&] {
        *is_inside = find_allocation(pointer).first != reinterpret_cast<uintptr_t>(pointer);
        return hipSuccess;
    });
}

bool cprim_host_is_across_the_bus(const void *address) {
    return is_across_the_bus(address);
}

hipError_t hipMalloc(void **pointer, size_t bytes) {
    return allocate(pointer, bytes, CPRIM_KIND_DEVICE);
}

hipError_t hipMallocManaged(void **pointer, size_t bytes, unsigned /*flags*/) {
    return allocate(pointer, bytes, CPRIM_KIND_MANAGED);
}

hipError_t hipHostMalloc(void **pointer, size_t bytes, unsigned flags) {
    // On AMD the host would not see what a running kernel writes there.
    if (flags != 0 && (flags & hipHostMallocCoherent) == 0) {
        return end_call(hipErrorInvalidValue);
    }
    return allocate(pointer, bytes, CPRIM_KIND_PINNED);
}

hipError_t hipFree(void *pointer) {
    return release(pointer, false);
}

hipError_t hipHostFree(void *pointer) {
    return release(pointer, true);
}

hipError_t hipMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                            size_t row_bytes, size_t rows, hipMemcpyKind /*kind*/,
                            hipStream_t stream) {
    return runtime_call(
        [&] { return submit_copy(to, to_pitch, from, from_pitch, row_bytes, rows, stream); });
}

hipError_t hipMemcpyAsync(void *to, const void *from, size_t bytes, hipMemcpyKind kind,
                          hipStream_t stream) {
    return hipMemcpy2DAsync(to, bytes, from, bytes, bytes, 1, kind, stream);
}

hipError_t hipMemcpy(void *to, const void *from, size_t bytes, hipMemcpyKind /*kind*/) {
    const bool is_upload =
        locate(from).kind == CPRIM_KIND_PAGEABLE && locate(to).kind == CPRIM_KIND_DEVICE;
    return is_upload ? upload_pageable(static_cast<unsigned char *>(to),
                                       static_cast<const unsigned char *>(from), bytes)
                     : copy_and_wait(to, from, bytes);
}

hipError_t hipMemsetAsync(void *to, int byte, size_t bytes, hipStream_t stream) {
    return runtime_call([&] {
        if (bytes == 0) {
            return hipSuccess;
        }
        if (locate(to).kind == CPRIM_KIND_PAGEABLE) {
            return hipErrorInvalidValue;
        }
        return submit(stream, [=](int /*device*/) { std::memset(to, byte, bytes); });
    });
}

hipError_t hipMemset(void *to, int byte, size_t bytes) {
    if (locate(to).kind != CPRIM_KIND_DEVICE) {
        return hipMemsetAsync(to, byte, bytes, nullptr);
    }
    return runtime_call(
        [&] { return submit_late([=](int /*device*/) { std::memset(to, byte, bytes); }); });
}
