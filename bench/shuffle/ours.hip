#include "shuffle/kernel.hpp"

#include <cprim/device.hpp>

namespace {

template <cprim::Shape Shape>
struct Ours : cprim::BlockShuffle<int32_t, BENCH_SHUFFLE_THREADS, Shape> {
    using Base = cprim::BlockShuffle<int32_t, BENCH_SHUFFLE_THREADS, Shape>;
    static constexpr bool needs_barrier = false;
    CPRIM_DEVICE explicit Ours(typename Base::Storage &storage) : Base(storage) {}
};

} // namespace

hipError_t bench_launch_shuffle(const bench_shuffle *job) {
    return job->any_shape ? launch_rounds<Ours<cprim::Shape::any>>(*job)
                          : launch_rounds<Ours<cprim::Shape::exact>>(*job);
}
