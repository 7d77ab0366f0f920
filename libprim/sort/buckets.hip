// Keeps the lists of buckets and ranges: it enters the rows, and decides after each count what
// becomes of a bucket. The lists have room for any keys that lie in no more than one row.
#include "device/collectives.hpp"
#include "device/rows.hpp"
#include "sort/radix.hpp"

using namespace cprim;
using namespace cprim::sort;

namespace {

constexpr uint32_t threads = digits;

// A digit with this many bits that tell nothing is worth counting again, further down.
constexpr uint32_t wasted_bits = 3;

// For keys that differ in their lowest `width` bits.
CPRIM_DEVICE uint32_t top_digit_shift(uint32_t width) {
    return larger(width, digit_bits) - digit_bits;
}

CPRIM_DEVICE void add_bucket(const cprim_radix_job &job, uint32_t level, Range keys, uint32_t side,
                             uint32_t width) {
    const BucketList::Slot slot =
        BucketList::append(&job.state->levels[level].buckets, 0, tiles_of(job, keys.size()));
    const auto first_tile = static_cast<uint32_t>(BucketList::units(slot.entry));
    buckets_of(job, level)[slot.index] = {
        keys.begin, keys.size(), first_tile, top_digit_shift(width), side, 0, 0, 0};
}

CPRIM_DEVICE void add_range(const cprim_radix_job &job, Range keys, uint64_t row_begin,
                            uint32_t side, bool is_sorted) {
    job.ranges[atomicAdd(&job.state->ranges, 1U)] = {keys.begin, row_begin,
                                                     static_cast<uint32_t>(keys.size()),
                                                     static_cast<uint16_t>(side), is_sorted};
}

CPRIM_DEVICE void add_row(const cprim_radix_job &job, Range row) {
    if (row.size() > job.range_keys) {
        add_bucket(job, 0, row, 0, 8 * job.order.bytes);
    } else if (row.size() != 0) {
        add_range(job, row, row.begin, 0, false);
    }
}

__global__ void start(const cprim_radix_job job) {
    take_turn();
    *job.state = {};
    if (!job.has_rows) {
        add_row(job, {0, key_count(job)});
    }
}

__global__ void __launch_bounds__(threads) add_long_rows(const cprim_radix_job job) {
    take_turn();
    const uint64_t keys = key_count(job);
    grid_stride_loop(actual_rows(job.rows), [&](uint64_t number) {
        const Range row = row_of(job.rows, number, keys);
        const unsigned long long count = row.size();
        // Only rows that overlap can have more keys than there are.
        if (count > CPRIM_SHORT_ROW_KEYS &&
            atomicAdd(&job.state->admitted_keys, count) + count <= keys) {
            add_row(job, row);
        }
    });
}

// By the block, for a bucket that will be in order on that side.
CPRIM_DEVICE void deliver(const cprim_radix_job &job, const cprim_bucket &bucket, uint32_t side) {
    const auto is_there = [&](const cprim_sort_array &array) {
        return array.output == nullptr || array.output == source(array, side);
    };
    if (is_there(job.keys) && is_there(job.values)) {
        return;
    }
    const uint64_t end = bucket.begin + bucket.count;
    for (uint64_t begin = bucket.begin + threadIdx.x * job.range_keys;
         begin < smaller(end, job.limit); begin += threads * job.range_keys) {
        add_range(job, {begin, smaller(begin + job.range_keys, end)}, bucket.begin, side, true);
    }
}

// Fills in part_counts for the thread's digit, and gives the bucket's keys that have it.
CPRIM_DEVICE uint64_t add_up_parts(const cprim_radix_job &job, const Level &level,
                                   const cprim_bucket &bucket) {
    const uint32_t last_tile = bucket.first_tile + tiles_of(job, bucket.count) - 1;
    const uint32_t first_part = bucket.first_tile / level.part_tiles + 1;
    const uint32_t *const counts = job.tile_counts + threadIdx.x;
    const uint64_t stride = uint64_t{level.part_tiles} * digits;
    uint64_t from = first_part * stride - digits;
    uint64_t *to = job.part_counts + first_part * digits + threadIdx.x;
    uint32_t parts = last_tile / level.part_tiles + 1 - first_part;
    uint64_t sum = 0;
    // The first level has one block for all the parts, so its loads must go in batches.
    const auto add_batches = [&](auto &earlier) {
        constexpr uint32_t loads = sizeof earlier / sizeof *earlier;
        CPRIM_NO_UNROLL
        for (; parts >= loads; parts -= loads, to += loads * digits) {
            CPRIM_UNROLL
            for (uint32_t i = 0; i < loads; ++i, from += stride) {
                earlier[i] = counts[from];
            }
            CPRIM_UNROLL
            for (uint32_t i = 0; i < loads; ++i) {
                to[i * digits] = sum += earlier[i];
            }
        }
    };
    uint32_t many[48];
    uint32_t some[6];
    uint32_t one[1];
    add_batches(many);
    add_batches(some);
    add_batches(one);
    return sum + counts[uint64_t{last_tile} * digits];
}

// By the block. A small part joins the largest aligned group of digits that fits one range.
CPRIM_DEVICE void add_parts(const cprim_radix_job &job, uint32_t next_level,
                            const cprim_bucket &bucket, uint64_t count, uint32_t width) {
    CPRIM_SHARED(uint64_t[digits + 1], starts);
    const uint32_t digit = threadIdx.x;
    const uint64_t begin = bucket.begin + block_exclusive_sum<threads>(count).before;
    starts[digit] = begin;
    if (digit == digits - 1) {
        starts[digits] = begin + count;
    }
    __syncthreads();
    uint32_t group = 1;
    for (; group < digits; group *= 2) {
        const uint32_t first = digit & ~(2 * group - 1);
        if (starts[first + 2 * group] - starts[first] > job.range_keys) {
            break;
        }
    }
    if (digit % group != 0 || begin >= job.limit) {
        return;
    }
    const Range keys = {begin, starts[digit + group]};
    if (keys.size() > job.range_keys) {
        add_bucket(job, next_level, keys, next_side(bucket.side), width);
    } else if (keys.size() != 0) {
        add_range(job, keys, 0, next_side(bucket.side), false);
    }
}

CPRIM_FLATTEN __global__ void __launch_bounds__(threads)
    plan_buckets(const cprim_radix_job job, const uint32_t number) {
    take_turn();
    const Level level(job, number);
    const uint32_t later_bits = (job.levels - 1 - number) * digit_bits;
    for (uint32_t index = blockIdx.x; index < level.bucket_count; index += gridDim.x) {
        const cprim_bucket bucket = level.buckets[index];
        // Rows that overlap may have changed each other's keys.
        const uint64_t differing_bits =
            bucket.differing_bits & UINT64_MAX >> (64 - digit_bits - bucket.shift);
        const uint32_t width = bit_width(differing_bits);
        const uint64_t lower_bits = differing_bits & ((uint64_t{1} << bucket.shift) - 1);
        if (bucket.is_unsorted == 0 || width == 0) {
            deliver(job, bucket, bucket.side);
        } else if (lower_bits != 0 && width + wasted_bits <= bucket.shift + digit_bits &&
                   width <= later_bits) {
            if (threadIdx.x == 0) {
                add_bucket(job, number + 1, {bucket.begin, bucket.begin + bucket.count},
                           bucket.side, width);
            }
        } else {
            const uint64_t count = add_up_parts(job, level, bucket);
            if (lower_bits == 0) {
                deliver(job, bucket, next_side(bucket.side));
            } else {
                add_parts(job, number + 1, bucket, count, bit_width(lower_bits));
            }
            if (threadIdx.x == 0) {
                level.buckets[index].moves = 1;
                store_fresh(&job.state->levels[number].has_moves, 1);
            }
        }
    }
}

} // namespace

hipError_t cprim_launch_first_buckets(cprim_radix_job *job, hipStream_t stream) {
    CPRIM_TRY_LAUNCH(launch(start, {1, 1, stream}, *job));
    CPRIM_TRY_LAUNCH(can_launch_early(start, stream, job->launches_early));
    return job->has_rows
               ? launch_early_if(job->launches_early, add_long_rows,
                                 thread_for_each(job->rows.begins.count / 4, threads, stream), *job)
               : hipSuccess;
}

hipError_t cprim_launch_bucket_plan(const cprim_radix_job *job, uint32_t level, uint32_t blocks,
                                    hipStream_t stream) {
    return launch_early_if(job->launches_early, plan_buckets, {blocks, threads, stream}, *job,
                           level);
}
