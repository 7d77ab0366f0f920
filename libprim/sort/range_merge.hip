// Merges a few sorted ranges at once. A key's rank is the number of keys before it, which a binary
// search finds in each range. Neighbouring threads have neighbouring keys, so they read the same
// lines.
#include "device/collectives.hpp"
#include "sort/radix.hpp"

using namespace cprim;
using namespace cprim::sort;

namespace {

constexpr uint32_t threads = 256;
constexpr uint32_t searches = 6; // that a thread has under way at once

template <class Scalar, class KeyOf>
CPRIM_DEVICE uint32_t rank_of(const Scalar *keys, uint32_t count, uint32_t range_keys, uint32_t own,
                              KeyOf key_of) {
    const auto key = key_of(load<Scalar>(keys + own));
    const auto is_before = [&](uint32_t i) {
        const auto other = key_of(load<Scalar>(keys + i));
        return other < key || (other == key && i < own);
    };
    uint32_t rank = 0;
    for (uint32_t first = 0; first < count; first += searches * range_keys) {
        uint32_t found[searches] = {};
        for (uint32_t step = 1U << bit_width(range_keys / 2); step != 0; step /= 2) {
            CPRIM_UNROLL
            for (uint32_t i = 0; i < searches; ++i) {
                const uint32_t begin = first + i * range_keys;
                const uint32_t end = smaller(begin + range_keys, count);
                const uint32_t tried = begin + found[i] + step - 1;
                // It always loads, so that the searches need not wait for each other.
                const bool passes = is_before(smaller(tried, count - 1));
                found[i] += tried < end && passes ? step : 0;
            }
        }
        CPRIM_UNROLL
        for (const uint32_t before : found) {
            rank += before;
        }
    }
    return rank;
}

template <class Scalar>
CPRIM_FLATTEN __global__ void __launch_bounds__(threads) merge_ranges(const cprim_radix_job job) {
    await_previous_kernel();
    const auto *const keys = reinterpret_cast<const Scalar *>(job.keys.input);
    const auto count = static_cast<uint32_t>(key_count(job));
    const uint32_t own = blockIdx.x * threads + threadIdx.x;
    if (own >= count) {
        return;
    }
    uint32_t rank = 0;
    with_key_function<Scalar>(
        job.order, [&](auto key_of) { rank = rank_of(keys, count, job.range_keys, own, key_of); });
    if (job.keys.output != nullptr) {
        store(job.keys.output + rank * sizeof(Scalar), load<Scalar>(keys + own));
    }
    const cprim_sort_array &values = job.values;
    for (uint32_t at = 0; at < values.bytes; at += values.unit) {
        store_scalar(values.output + rank * values.bytes + at, values.unit,
                     load_scalar(values.input + own * values.bytes + at, values.unit));
    }
}

} // namespace

hipError_t cprim_launch_range_merge(const cprim_radix_job *job, hipStream_t stream) {
    const auto blocks = static_cast<unsigned>((job->rows.items.count + threads - 1) / threads);
    return with_word(job->order.bytes, [&](auto zero) {
        return launch_dependent(merge_ranges<decltype(zero)>, {blocks, threads, stream}, *job);
    });
}
