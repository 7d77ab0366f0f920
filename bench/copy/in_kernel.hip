// Kernels as a user would write them: a group finds its bytes, and makes one call.
#include "copy/copy.h"
#include "device/launch.hpp"

#include <cprim/device.hpp>

namespace {

constexpr unsigned threads = 256;

// A `Fixed` of 0 takes the size from the job.
template <size_t Fixed, bool Copies, bool Builtin>
__global__ void by_thread(const bench_in_kernel job) {
    const size_t thread = size_t{blockIdx.x} * threads + threadIdx.x;
    const size_t bytes = Fixed != 0 ? Fixed : job.bytes;
    if (thread >= job.groups) {
        return;
    }
    unsigned char *const to = job.to + thread * bytes;
    if constexpr (Builtin && Copies) {
        memcpy(to, job.from + thread * bytes, bytes);
    } else if constexpr (Builtin) {
        memset(to, job.byte, bytes);
    } else if constexpr (Copies) {
        cprim::thread_memcpy(to, job.from + thread * bytes, bytes);
    } else {
        cprim::thread_memset(to, job.byte, bytes);
    }
}

template <bool Copies>
__global__ void by_wave(const bench_in_kernel job) {
    const size_t wave = (size_t{blockIdx.x} * threads + threadIdx.x) / cprim::wave_size();
    if (wave >= job.groups) {
        return;
    }
    if constexpr (Copies) {
        cprim::wave_memcpy(job.to + wave * job.bytes, job.from + wave * job.bytes, job.bytes);
    } else {
        cprim::wave_memset(job.to + wave * job.bytes, job.byte, job.bytes);
    }
}

template <bool Copies>
__global__ void by_block(const bench_in_kernel job) {
    const size_t at = blockIdx.x * job.bytes;
    if constexpr (Copies) {
        cprim::block_memcpy(job.to + at, job.from + at, job.bytes);
    } else {
        cprim::block_memset(job.to + at, job.byte, job.bytes);
    }
}

using Kernel = void (*)(bench_in_kernel);

template <bool Copies, bool Builtin, size_t... Sizes>
Kernel pick_by_size(const bench_in_kernel &job) {
    Kernel kernel = by_thread<0, Copies, Builtin>;
    ((kernel = job.fixed && job.bytes == Sizes ? by_thread<Sizes, Copies, Builtin> : kernel), ...);
    return kernel;
}

template <bool Copies>
Kernel pick(const bench_in_kernel &job) {
    if (job.group != BENCH_THREAD) {
        return job.group == BENCH_WAVE ? by_wave<Copies> : by_block<Copies>;
    }
    return job.builtin ? pick_by_size<Copies, true, 8, 9, 10, 11, 12, 64, 256>(job)
                       : pick_by_size<Copies, false, 8, 9, 10, 11, 12, 64, 256>(job);
}

} // namespace

hipError_t bench_launch_in_kernel(const bench_in_kernel *job) {
    const size_t group_threads = job->group == BENCH_THREAD ? 1
                                 : job->group == BENCH_WAVE ? bench.info.wave_width
                                                            : threads;
    const auto blocks = static_cast<unsigned>((job->groups * group_threads - 1) / threads + 1);
    return cprim::launch(job->from != nullptr ? pick<true>(*job) : pick<false>(*job),
                         {blocks, threads, bench.stream}, *job);
}
