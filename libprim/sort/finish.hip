// A block sorts each range, from whichever side it is on, into the outputs. It reads all of a
// range's keys, or values, before it writes any, so that side may be the output.
#include "sort/block_sort.hpp"

using namespace cprim;
using namespace cprim::sort;

namespace {

constexpr uint32_t threads = CPRIM_FINISH_THREADS;

template <class Unit, class Sort>
CPRIM_DEVICE void move_values(const cprim_radix_job &job, const cprim_range &range, int units,
                              const Sort &sort) {
    const int64_t first = static_cast<int64_t>(range.begin) * units;
    Unit *const to = reinterpret_cast<Unit *>(job.values.output) + first;
    if (numbers_keys(job, range.side)) {
        block_loop<threads>(range.count, [&](ptrdiff_t slot) {
            store(to + slot, static_cast<Unit>(first - static_cast<int64_t>(range.row_begin) +
                                               sort.index(slot)));
        });
        return;
    }
    const Unit *const from = reinterpret_cast<const Unit *>(source(job.values, range.side)) + first;
    for (int unit = 0; unit < units; ++unit) {
        const Unit *const staged = stage<threads>(from + unit, units, range.count);
        block_loop<threads>(range.count, [&](ptrdiff_t slot) {
            store(to + unit + slot * units, staged[sort.index(slot)]);
        });
    }
}

template <class Scalar>
CPRIM_DEVICE void finish_range(const cprim_radix_job &job, const cprim_range &range,
                               Experience &experience) {
    auto *const staged = reinterpret_cast<Scalar *>(tile_memory());
    const BlockSort<Scalar> sort(
        staged, range.count,
        reinterpret_cast<uint32_t *>(tile_memory() + job.range_keys * job.item_bytes), job.order);
    sort.run(reinterpret_cast<const Scalar *>(source(job.keys, range.side)) + range.begin,
             experience);
    const bool has_values = job.values.bytes != 0;
    if (has_values && !numbers_keys(job, range.side)) {
        prefetch_bytes(source(job.values, range.side) + range.begin * job.values.bytes,
                       range.count * job.values.bytes);
    }
    if (job.keys.output != nullptr) {
        Scalar *const to = reinterpret_cast<Scalar *>(job.keys.output) + range.begin;
        block_loop<threads>(range.count,
                            [&](ptrdiff_t slot) { store(to + slot, staged[sort.index(slot)]); });
    }
    if (has_values) {
        with_units(job.values, [&](auto unit, int units) {
            move_values<decltype(unit)>(job, range, units, sort);
        });
    }
}

CPRIM_DEVICE void copy_range(const cprim_sort_array &array, const cprim_range &range) {
    const unsigned char *const from = source(array, range.side);
    if (array.output != nullptr && array.output != from) {
        const uint64_t first = range.begin * array.bytes;
        write_together<4>(array.output + first, from_memory(from + first),
                          range.count * array.bytes, threadIdx.x, threads);
    }
}

CPRIM_DEVICE void deliver_range(const cprim_radix_job &job, const cprim_range &range) {
    copy_range(job.keys, range);
    if (!numbers_keys(job, range.side)) {
        copy_range(job.values, range);
    } else if (job.values.bytes != 0) {
        for (uint64_t i = range.begin + threadIdx.x; i < range.begin + range.count; i += threads) {
            store_scalar(job.values.output + i * job.values.bytes, job.values.bytes,
                         i - range.row_begin);
        }
    }
}

CPRIM_DEVICE cprim_range unlisted_range(const cprim_radix_job &job, uint32_t number) {
    const uint64_t keys = key_count(job);
    const uint64_t begin = smaller(keys, number * job.range_keys);
    return {begin, 0, static_cast<uint32_t>(smaller(keys - begin, job.range_keys)), 0, 0};
}

template <class Scalar>
CPRIM_FLATTEN __global__ void CPRIM_LAUNCH_BOUNDS(threads, CPRIM_FINISH_BLOCKS(sizeof(Scalar)),
                                                  48 * 1024) finish(const cprim_radix_job job) {
    take_turn();
    const bool is_listed = job.state != nullptr;
    const uint32_t ranges = is_listed ? job.state->ranges : gridDim.x;
    Experience experience;
    for (uint32_t number = blockIdx.x; number < ranges; number += gridDim.x) {
        const cprim_range range = is_listed ? job.ranges[number] : unlisted_range(job, number);
        if (range.is_sorted != 0) {
            deliver_range(job, range);
        } else if (range.count != 0) {
            finish_range<Scalar>(job, range, experience);
        }
    }
}

} // namespace

hipError_t cprim_launch_finish(const cprim_radix_job *job, uint32_t blocks, hipStream_t stream) {
    const uint32_t bytes = job->range_keys * (job->item_bytes + 4);
    return with_word(job->order.bytes, [&](auto zero) {
        const auto kernel = finish<decltype(zero)>;
        CPRIM_TRY_LAUNCH(allow_shared_bytes(kernel, job->most_range_bytes));
        return launch_early_if(job->launches_early, kernel, {blocks, threads, stream, bytes}, *job);
    });
}
