// The one kernel that cprim and its peers all run. A `Shuffle` has the interface of
// cprim::BlockShuffle, and says whether a barrier must come between two calls.
#pragma once

#include "device/launch.hpp"
#include "shuffle/shuffle.h"

template <class Shuffle, bench_shuffle_kind Kind, bool Repeats>
__global__ void shuffle_rounds(const bench_shuffle job) {
    constexpr unsigned count = Kind == BENCH_UP ? BENCH_UP_ITEMS : 1;
    struct alignas(count * sizeof(int32_t)) Items {
        int32_t at[count];
    };
    CPRIM_SHARED(typename Shuffle::Storage, storage);
    Shuffle shuffle(storage);
    const size_t thread = size_t{blockIdx.x} * BENCH_SHUFFLE_THREADS + threadIdx.x;
    Items items = reinterpret_cast<const Items *>(job.input)[thread];
    for (unsigned round = 0; round < (Repeats ? job.rounds : 1); ++round) {
        if constexpr (Kind == BENCH_OFFSET) {
            shuffle.offset(items.at[0], items.at[0], job.distance);
        } else if constexpr (Kind == BENCH_ROTATE) {
            shuffle.rotate(items.at[0], items.at[0], job.distance);
        } else {
            shuffle.up(items.at, items.at);
        }
        if constexpr (Repeats && Shuffle::needs_barrier) {
            __syncthreads();
        }
    }
    reinterpret_cast<Items *>(job.output)[thread] = items;
}

template <class Shuffle, bench_shuffle_kind Kind>
hipError_t launch_kind(const bench_shuffle &job) {
    return cprim::launch(job.rounds > 1 ? shuffle_rounds<Shuffle, Kind, true>
                                        : shuffle_rounds<Shuffle, Kind, false>,
                         {job.blocks, BENCH_SHUFFLE_THREADS, bench.stream}, job);
}

template <class Shuffle>
hipError_t launch_rounds(const bench_shuffle &job) {
    return job.kind == BENCH_OFFSET   ? launch_kind<Shuffle, BENCH_OFFSET>(job)
           : job.kind == BENCH_ROTATE ? launch_kind<Shuffle, BENCH_ROTATE>(job)
                                      : launch_kind<Shuffle, BENCH_UP>(job);
}
