#include "in_kernel.h"

#include "device/launch.hpp"

#include <cprim/device.hpp>

using cprim::detail::Chunk;

namespace {

constexpr unsigned slot_bytes = 192; // a guard of 16 bytes or more at each end
constexpr unsigned char guard = 0x5a;

template <copy_group Group>
CPRIM_DEVICE void call(unsigned char *to, const unsigned char *from, size_t bytes) {
    if constexpr (Group == BY_THREAD) {
        from != nullptr ? cprim::thread_memcpy(to, from, bytes)
                        : cprim::thread_memset(to, SET_BYTE, bytes);
    } else if constexpr (Group == BY_WAVE) {
        from != nullptr ? cprim::wave_memcpy(to, from, bytes)
                        : cprim::wave_memset(to, SET_BYTE, bytes);
    } else {
        from != nullptr ? cprim::block_memcpy(to, from, bytes)
                        : cprim::block_memset(to, SET_BYTE, bytes);
    }
}

template <copy_group Group>
CPRIM_DEVICE void meet() {
    if constexpr (Group == BY_WAVE) {
        cprim::wave_sync();
    } else if constexpr (Group == BY_BLOCK) {
        __syncthreads();
    }
}

// The group's leader moves the bytes into or out of the slot by a plain loop.
template <copy_group Group>
CPRIM_DEVICE void call_with_shared(const copy_job &job, copy_route route, unsigned char *slot,
                                   bool leads, unsigned *spoiled) {
    const size_t start =
        16 + reinterpret_cast<uintptr_t>(route == TO_SHARED ? job.to : job.from) % 16;
    for (size_t i = 0; leads && i < slot_bytes; ++i) {
        slot[i] = route == FROM_SHARED && i - start < job.bytes ? job.from[i - start] : guard;
    }
    meet<Group>();
    if (route == TO_SHARED) {
        call<Group>(slot + start, job.from, job.bytes);
    } else {
        call<Group>(job.to, slot + start, job.bytes);
    }
    meet<Group>();
    for (size_t i = 0; leads && route == TO_SHARED && i < slot_bytes; ++i) {
        if (i - start < job.bytes) {
            job.to[i - start] = slot[i];
        } else if (slot[i] != guard) {
            atomicAdd(spoiled, 1U);
        }
    }
}

template <copy_group Group>
__global__ void __launch_bounds__(1024)
    run_jobs(const copy_job *jobs, size_t count, copy_route route, unsigned *spoiled) {
    using Slots = Chunk[MOST_THREADS_WITH_SHARED][slot_bytes / sizeof(Chunk)];
    CPRIM_SHARED(Slots, slots);
    const unsigned threads = blockDim.x * blockDim.y * blockDim.z;
    const unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    const unsigned width = Group == BY_THREAD ? 1 : Group == BY_WAVE ? cprim::wave_size() : threads;
    const size_t groups = (threads + width - 1) / width;
    for (size_t i = blockIdx.x * groups + thread / width; i < count; i += gridDim.x * groups) {
        if (route == IN_GLOBAL) {
            call<Group>(jobs[i].to, jobs[i].from, jobs[i].bytes);
        } else {
            auto *const slot = reinterpret_cast<unsigned char *>(slots[thread / width]);
            call_with_shared<Group>(jobs[i], route, slot, thread % width == 0, spoiled);
        }
    }
}

template <size_t Bytes>
__global__ void run_fixed(const copy_job each) {
    const size_t at = (size_t{blockIdx.x} * blockDim.x + threadIdx.x) * Bytes;
    if (each.from != nullptr) {
        cprim::thread_memcpy<Bytes>(each.to + at, each.from + at);
    } else {
        cprim::thread_memset<Bytes>(each.to + at, SET_BYTE);
    }
}

template <size_t... Sizes>
auto pick_fixed(size_t bytes) {
    void (*kernel)(copy_job) = nullptr;
    ((kernel = bytes == Sizes ? run_fixed<Sizes> : kernel), ...);
    return kernel;
}

__global__ void run_typed(float *to, float *from, const void *from_again) {
    CPRIM_UNROLL
    for (int i = 0; i < 3; ++i) {
        *from = static_cast<float>(i + 1);
        cprim::thread_memcpy<sizeof(float)>(to + i, from_again);
    }
}

__global__ void run_own(unsigned char *__restrict__ slots, unsigned skip, unsigned *wrong) {
    const unsigned t = threadIdx.x;
    if (skip != 0 && t % skip == 1) {
        return;
    }
    unsigned char *const first = slots + size_t{t} * 2 * OWN_SLOT_BYTES;
    unsigned char *const second = first + OWN_SLOT_BYTES;
    const unsigned bytes = 128 + t * 37 % 250;
    const unsigned place = t * 5 % 16;
    const auto check = [&](auto expected) {
        for (unsigned i = 0; i < OWN_SLOT_BYTES; ++i) {
            if (second[i] != (i - place < bytes ? expected(i - place) : guard)) {
                atomicAdd(wrong, 1U);
            }
        }
    };
    // No other lane can reach this array.
    unsigned char own[OWN_SLOT_BYTES];
    for (unsigned i = 0; i < OWN_SLOT_BYTES; ++i) {
        own[i] = static_cast<unsigned char>(i + t);
        first[i] = static_cast<unsigned char>(3 * i + t);
        second[i] = guard;
    }
    cprim::thread_memcpy(second + place, own + t % 7, bytes);
    check([&](unsigned i) { return own[i + t % 7]; });
    cprim::thread_memcpy(second + place, first + t % 13, bytes);
    check([&](unsigned i) { return first[i + t % 13]; });
    cprim::thread_memset(second + place, static_cast<int>(t), bytes);
    check([&](unsigned /*i*/) { return static_cast<unsigned char>(t); });
    if (skip == 0 && blockDim.x % cprim::wave_size() == 0) {
        // Teams on every platform, also those that never choose them.
        cprim::detail::write_long(second + place, cprim::detail::from_memory(first), bytes, true);
        check([&](unsigned i) { return first[i]; });
    }
}

} // namespace

hipError_t launch_own_copies(unsigned char *slots, unsigned threads, unsigned skip,
                             unsigned *wrong) {
    return cprim::launch(run_own, {1, threads, nullptr}, slots, skip, wrong);
}

hipError_t launch_copy_jobs(const copy_job *jobs, size_t count, copy_group group, copy_route route,
                            const unsigned shape[3], unsigned *spoiled) {
    const auto blocks = static_cast<unsigned>(count / 64 + 1);
    return cprim::launch(group == BY_THREAD ? run_jobs<BY_THREAD>
                         : group == BY_WAVE ? run_jobs<BY_WAVE>
                                            : run_jobs<BY_BLOCK>,
                         {blocks, dim3(shape[0], shape[1], shape[2]), nullptr}, jobs, count, route,
                         spoiled);
}

hipError_t launch_fixed_copies(copy_job each, unsigned blocks, unsigned threads) {
    return cprim::launch(pick_fixed<FIXED_SIZES>(each.bytes), {blocks, threads, nullptr}, each);
}

hipError_t launch_typed_copies(float *to, float *from, const void *from_again) {
    return cprim::launch(run_typed, {1, 1, nullptr}, to, from, from_again);
}
