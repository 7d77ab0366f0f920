// The steps between and after the sorts of a large top-k.
#include "device/launch.hpp"
#include "device/rows.hpp"
#include "sort/key_order.hpp"
#include "top_k/job.h"

using namespace cprim;
using namespace cprim::sort;

namespace {

constexpr uint32_t threads = 256;
constexpr uint32_t fan_out = CPRIM_FAN_OUT;

CPRIM_FLATTEN __global__ void __launch_bounds__(threads)
    list_children(const cprim_top_k_job job, const cprim_view parents,
                  const cprim_candidates children) {
    const uint64_t keys = actual_count(job.rows.items);
    const uint64_t parent_count = actual_count(parents);
    const uint64_t count = parent_count * fan_out + keys % fan_out;
    if (blockIdx.x == 0 && threadIdx.x == 0) {
        *children.count = count;
    }
    grid_stride_loop(count, [&](uint64_t i) {
        const uint64_t parent =
            i / fan_out < parent_count ? bound_of(parents, i / fan_out) : keys / fan_out;
        const uint64_t position = parent * fan_out + i % fan_out;
        copy_fields(children.keys, i, item_address(job.rows.items, position), job.order);
        store_position(children.positions, i, position);
    });
}

CPRIM_FLATTEN __global__ void __launch_bounds__(threads)
    write_first_k(const cprim_top_k_job job, const cprim_candidates sorted) {
    const uint64_t keys = actual_count(job.rows.items);
    const auto *const items = static_cast<const unsigned char *>(sorted.keys.data);
    const auto *const positions = static_cast<const unsigned char *>(sorted.positions.data);
    const cprim_type type = sorted.positions.type;
    grid_stride_loop(job.positions.data != nullptr ? job.k : smaller(job.k, keys), [&](uint64_t i) {
        if (job.items.data != nullptr && i < keys) {
            copy_fields(job.items, i, items + i * job.order.fields * job.order.bytes, job.order);
        }
        if (job.positions.data != nullptr) {
            store_position(job.positions, i,
                           i < keys ? load_count(positions + i * count_bytes(type), type)
                                    : UINT64_MAX);
        }
    });
}

} // namespace

hipError_t cprim_launch_children(const cprim_top_k_job *job, const cprim_view *parents,
                                 const cprim_candidates *children, hipStream_t stream) {
    return launch(list_children, thread_for_each(children->keys.count, threads, stream), *job,
                  *parents, *children);
}

hipError_t cprim_launch_first_k(const cprim_top_k_job *job, const cprim_candidates *sorted,
                                hipStream_t stream) {
    return launch(write_first_k, thread_for_each(job->k, threads, stream), *job, *sorted);
}
