// Counts the digits in each tile of a level's buckets. The same read finds the bits in which a
// bucket's keys differ, and whether they are in order already.
#include "sort/radix.hpp"

using namespace cprim;
using namespace cprim::sort;

namespace {

constexpr uint32_t threads = digits;

template <class Scalar>
struct Survey {
    using Word = WordOf<Scalar>;
    static constexpr uint32_t loads = 64 / sizeof(Word);

    const Scalar *keys; // the bucket's
    uint32_t shift;
    uint32_t *counts;
    Word differing_bits = 0;
    bool is_unsorted = false; // the same in a whole wave

    // The block's next loads * threads keys, of which there are `count` unless they are Whole.
    template <bool Whole, class KeyOf>
    CPRIM_DEVICE void add(uint64_t first, uint32_t count, Word some_key, KeyOf key_of) {
        const Scalar *const own = keys + first + threadIdx.x;
        const auto exists = [&](uint32_t i) { return Whole || i * threads + threadIdx.x < count; };
        Word loaded[loads];
        CPRIM_UNROLL
        for (uint32_t i = 0; i < loads; ++i) {
            loaded[i] = exists(i) ? load<Scalar>(own + i * threads) : 0;
        }
        CPRIM_UNROLL
        for (uint32_t i = 0; i < loads; ++i) {
            loaded[i] = key_of(loaded[i]);
            if (exists(i)) {
                differing_bits |= loaded[i] ^ some_key;
                atomicAdd(counts + digit_of(loaded[i], shift), 1U);
            }
        }
        if (!is_unsorted) {
            bool descends = false;
            CPRIM_UNROLL
            for (uint32_t i = 0; i < loads; ++i) {
                if (exists(i) && (i != 0 || first + threadIdx.x != 0)) {
                    descends |= loaded[i] < key_of(load<Scalar>(own + i * threads - 1));
                }
            }
            is_unsorted = wave_any(descends);
        }
    }
};

template <class Scalar>
CPRIM_FLATTEN __global__ void CPRIM_LAUNCH_BOUNDS(threads, CPRIM_COUNT_BLOCKS)
    count_digits(const cprim_radix_job job, const uint32_t number) {
    CPRIM_SHARED(uint32_t[digits], counts);
    take_turn();
    const Level level(job, number);
    uint32_t tile = blockIdx.x * level.part_tiles;
    const uint32_t part_end = smaller(tile + level.part_tiles, level.tiles);
    if (tile >= part_end) {
        return;
    }
    uint32_t index = wave_find_owner(
        level.bucket_count, [&](uint32_t i) { return level.buckets[i].first_tile <= tile; });
    for (; tile < part_end; ++index) {
        cprim_bucket &bucket = level.buckets[index];
        const uint64_t count = bucket.count;
        Survey<Scalar> survey{reinterpret_cast<const Scalar *>(source(job.keys, bucket.side)) +
                                  bucket.begin,
                              bucket.shift, counts};
        const auto some_key = key_of<WordOf<Scalar>>(load<Scalar>(survey.keys), job.order);
        uint64_t first = uint64_t{tile - bucket.first_tile} * job.tile_keys;
        counts[threadIdx.x] = 0;
        for (; tile < part_end && first < count; ++tile) {
            const uint64_t end = smaller(first + job.tile_keys, count);
            __syncthreads();
            with_key_function<Scalar>(job.order, [&](auto key_of) {
                constexpr uint32_t step = Survey<Scalar>::loads * threads;
                for (; first + step <= end; first += step) {
                    survey.template add<true>(first, step, some_key, key_of);
                }
                if (first < end) {
                    survey.template add<false>(first, static_cast<uint32_t>(end - first), some_key,
                                               key_of);
                }
            });
            first = end;
            __syncthreads();
            job.tile_counts[uint64_t{tile} * digits + threadIdx.x] = counts[threadIdx.x];
            if (threadIdx.x == 0) {
                job.tile_buckets[tile] = index;
            }
        }
        const auto differing_bits =
            wave_reduce(survey.differing_bits, [](auto a, auto b) { return a | b; }, wave_size());
        if (lane_number() == 0) {
            atomicOr(&bucket.differing_bits, static_cast<unsigned long long>(differing_bits));
            atomicOr(&bucket.is_unsorted, survey.is_unsorted ? 1U : 0U);
        }
    }
}

} // namespace

hipError_t cprim_launch_digit_count(const cprim_radix_job *job, uint32_t level,
                                    hipStream_t stream) {
    return with_word(job->order.bytes, [&](auto zero) {
        return launch_early_if(job->launches_early, count_digits<decltype(zero)>,
                               {job->parts, threads, stream}, *job, level);
    });
}
