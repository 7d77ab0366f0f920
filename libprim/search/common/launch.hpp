// How a kernel with a sweep is launched, and learns whether it is needed.
#pragma once

#include "device/dependent_launch.hpp"
#include "search/common/state.h"

#include <cprim/detail/search/sink.hpp>

namespace cprim::search {

constexpr uint32_t block_waves = CPRIM_SWEEP_THREADS / min_wave_size; // at most

constexpr uint64_t nowhere = ~uint64_t{0};

// A fallback, or a kernel that `follows`, must begin with await_previous_kernel() or is_needed().
template <class Job>
hipError_t launch_job(void (*kernel)(Job), const Job &job, hipStream_t stream,
                      bool follows = false) {
    const LaunchShape shape{job.sweep.blocks, job.sweep.threads, stream};
    return follows || job.sweep.is_fallback ? launch_dependent(kernel, shape, job)
                                            : launch(kernel, shape, job);
}

template <class Job>
CPRIM_DEVICE bool is_needed(const Job &job) {
    await_previous_kernel();
    return !job.sweep.is_fallback || *job.sweep.ending != CPRIM_SETTLED;
}

} // namespace cprim::search
