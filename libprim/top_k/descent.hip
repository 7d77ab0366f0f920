// A block takes a row down the tree, and sorts the k keys that it ends with.
//
// The tree knows no rows. On each level, a row has the nodes whose keys are all its own. Those that
// have no such parent hang under the two parents at its ends, so these are always looked at too.
#include "device/dependent_launch.hpp"
#include "device/rows.hpp"
#include "sort/short_rows.h"
#include "top_k/selection.hpp"

using namespace cprim;
using namespace cprim::sort;

namespace {

constexpr uint32_t threads = selection_threads;

CPRIM_DEVICE Range parents_within(Range nodes, uint32_t levels = 1) {
    const uint32_t shift = levels * CPRIM_FAN_OUT_BITS;
    return {(nodes.begin + (uint64_t{1} << shift) - 1) >> shift, nodes.end >> shift};
}

CPRIM_DEVICE cprim_view level_of(const cprim_top_k_job &job, uint32_t level) {
    cprim_view nodes = job.rows.items;
    const uint32_t item_bytes = job.order.fields * job.order.bytes;
    const unsigned char *next = job.tree;
    for (uint32_t i = 0; i < level; ++i) {
        nodes.data = next;
        nodes.count /= fan_out;
        nodes.stride = item_bytes;
        nodes.indices = nullptr;
        next += CPRIM_LEVEL_BYTES(nodes.count, item_bytes);
    }
    return nodes;
}

// Each has room for k + 2.
struct Lists {
    uint64_t *picked, *spare;
};

// Leaves the positions of the row's first k keys in the picked list, from its second entry on.
template <class Scalar>
CPRIM_DEVICE void descend(const cprim_top_k_job &job, Range row, uint64_t k, Lists &lists) {
    uint32_t level = 0;
    while (level < job.height && parents_within(row, level).size() > CPRIM_MOST_TOP_NODES(k)) {
        ++level;
    }
    const Range top = parents_within(row, level);
    Nodes nodes = {{}, top, nullptr, (top.end + fan_out - 1) / fan_out - top.begin / fan_out};
    for (;; --level) {
        nodes.level = level_of(job, level);
        nodes.within = parents_within(row, level);
        if (threadIdx.x == 0) {
            lists.picked[0] = nodes.within.begin - 1;
            lists.picked[k + 1] = nodes.within.end;
        }
        Selection<Scalar>(nodes, job.order, k).write(lists.picked + 1);
        if (level == 0) {
            return;
        }
        nodes.parents = lists.picked;
        nodes.parent_count = k + 2;
        lists = {lists.spare, lists.picked};
    }
}

// A bitonic sort. `keys` is for those of the first field.
CPRIM_DEVICE void sort_picked(const cprim_top_k_job &job, uint64_t *positions, uint64_t *keys,
                              uint64_t count) {
    const auto address = [&](uint64_t i) { return item_address(job.rows.items, positions[i]); };
    for (uint64_t i = threadIdx.x; i < count; i += threads) {
        keys[i] = field_key(address(i), 0, job.order);
    }
    const auto is_before = [&](uint64_t i, uint64_t j) {
        if (keys[i] != keys[j]) {
            return keys[i] < keys[j];
        }
        const int side = job.order.fields > 1 ? compare_fields(address(i), address(j), 1,
                                                               job.order.fields, job.order)
                                              : 0;
        return side != 0 ? side < 0 : positions[i] < positions[j];
    };
    for (uint64_t run = 1; run < count; run *= 2) {
        for (uint64_t gap = run; gap != 0; gap /= 2) {
            __syncthreads();
            for (uint64_t pair = threadIdx.x; pair < count; pair += threads) {
                const uint64_t i = pair + (pair & ~(gap - 1));
                const uint64_t j = i ^ (gap == run ? 2 * run - 1 : gap);
                if (j < count && is_before(j, i)) {
                    const uint64_t key = keys[i];
                    const uint64_t position = positions[i];
                    keys[i] = keys[j];
                    positions[i] = positions[j];
                    keys[j] = key;
                    positions[j] = position;
                }
            }
        }
    }
    __syncthreads();
}

template <class Scalar>
CPRIM_DEVICE void write_row(const cprim_top_k_job &job, uint64_t number, Range row, Lists lists) {
    const uint64_t count = smaller(job.k, row.size());
    if (count != 0) {
        descend<Scalar>(job, row, count, lists);
        sort_picked(job, lists.picked + 1, lists.spare, count);
    }
    const uint64_t *const positions = lists.picked + 1;
    const uint64_t first = number * job.k;
    if (job.items.data != nullptr) {
        for (uint64_t i = threadIdx.x; i < count; i += threads) {
            copy_fields(job.items, first + i, item_address(job.rows.items, positions[i]),
                        job.order);
        }
    }
    if (job.positions.data != nullptr) {
        for (uint64_t i = threadIdx.x; i < job.k; i += threads) {
            store_position(job.positions, first + i,
                           i < count ? positions[i] - row.begin : UINT64_MAX);
        }
    }
    __syncthreads();
}

template <class Scalar>
CPRIM_FLATTEN __global__ void CPRIM_LAUNCH_BOUNDS(threads, CPRIM_DESCENT_BLOCKS, 48 * 1024)
    descent(const CPRIM_GRID_CONSTANT cprim_top_k_job job) {
    CPRIM_SHARED(uint64_t[2 * (CPRIM_MOST_SMALL_K + 2)], small_lists);
    CPRIM_SHARED(uint32_t[threads / logical_lanes], own_rows);
    await_previous_kernel();
    const uint64_t entries = smaller(job.k, job.rows.items.count) + 2;
    uint64_t *const memory =
        job.lists != nullptr ? job.lists + 2 * entries * blockIdx.x : small_lists;
    const uint64_t keys = actual_count(job.rows.items);
    const uint64_t rows = job.has_rows ? actual_rows(job.rows) : 1;
    const auto row_at = [&](uint64_t number) {
        return job.has_rows ? row_of(job.rows, number, keys) : Range{0, keys};
    };
    const bool takes_all = !job.has_rows || job.order.fields > 1;
    // Most rows may be short, so each thread looks at one.
    for (uint64_t first = blockIdx.x; first < rows; first += uint64_t{threads} * gridDim.x) {
        const uint64_t looked_at = first + uint64_t{threadIdx.x} * gridDim.x;
        const uint32_t votes = logical_ballot(
            looked_at < rows && (takes_all || row_at(looked_at).size() > CPRIM_SHORT_ROW_KEYS));
        __syncthreads();
        if (threadIdx.x % logical_lanes == 0) {
            own_rows[threadIdx.x / logical_lanes] = votes;
        }
        __syncthreads();
        for (uint32_t wave = 0; wave < threads / logical_lanes; ++wave) {
            for (uint32_t left = own_rows[wave]; left != 0; left &= left - 1) {
                const uint64_t number =
                    first + uint64_t{wave * logical_lanes + lowest_bit(left)} * gridDim.x;
                write_row<Scalar>(job, number, row_at(number), {memory, memory + entries});
            }
        }
    }
}

} // namespace

hipError_t cprim_launch_descent(const cprim_top_k_job *job, uint32_t blocks, hipStream_t stream) {
    return with_word(job->order.bytes, [&](auto zero) {
        return launch_dependent(descent<decltype(zero)>, {blocks, threads, stream}, *job);
    });
}
