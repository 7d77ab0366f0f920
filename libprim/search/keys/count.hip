// Counts each key's matches. The pass counts only the longest key at a position, and the keys that
// are its prefixes or copies get their share afterwards.
#include "device/cached_histogram.hpp"
#include "search/keys/matcher.hpp"

namespace cprim::keys {
namespace {

__global__ void CPRIM_LAUNCH_BOUNDS(CPRIM_KEY_THREADS, CPRIM_KEY_BLOCKS)
    count_longest(const CPRIM_GRID_CONSTANT cprim_key_job job, unsigned long long *counts) {
    await_previous_kernel();
    CPRIM_SHARED(CachedHistogram<CPRIM_KEY_HISTOGRAM_SLOTS>::Cache, cache);
    const CachedHistogram<CPRIM_KEY_HISTOGRAM_SLOTS> histogram(cache, counts, CPRIM_U64);
    match_all(
        job, job.segments, [&](uint64_t segment) { return segment_of(job, segment); },
        [&](uint32_t /*start*/, uint32_t key) { histogram.add(key); }, [] {});
    histogram.flush();
}

// A key has fewer proper prefixes than bytes, so this is linear in the keys' bytes.
__global__ void __launch_bounds__(CPRIM_KEY_THREADS)
    count_prefixes(const cprim_keys set, const cprim_key_histogram histogram) {
    await_previous_kernel();
    grid_stride_loop(set.count, [&](uint64_t key) {
        const unsigned long long count = histogram.longest[key];
        for (uint32_t prefix = count != 0 ? set.keys[key].prefix : CPRIM_NO_KEY;
             prefix != CPRIM_NO_KEY; prefix = set.keys[prefix].prefix) {
            atomicAdd(&histogram.as_prefix[prefix], count);
        }
    });
}

__global__ void __launch_bounds__(CPRIM_KEY_THREADS)
    write_counts(const cprim_keys set, const cprim_key_histogram histogram, bool shares,
                 const cprim_out counts) {
    await_previous_kernel();
    grid_stride_loop(set.count, [&](uint64_t key) {
        const uint64_t original = shares && set.keys[key].matches == 0 ? set.keys[key].prefix : key;
        store_position(counts, key,
                       histogram.longest[original] + (shares ? histogram.as_prefix[original] : 0));
    });
}

} // namespace

extern "C" hipError_t cprim_launch_key_histogram(const cprim_key_job *job,
                                                 const cprim_key_histogram *histogram,
                                                 hipStream_t stream) {
    return launch_dependent(count_longest, match_grid(*job, job->segments, stream), *job,
                            histogram->longest);
}

extern "C" hipError_t cprim_launch_key_counts(const cprim_keys *set,
                                              const cprim_key_histogram *histogram,
                                              bool overlapping, const cprim_out *counts,
                                              hipStream_t stream) {
    const LaunchShape shape = thread_for_each(set->count, CPRIM_KEY_THREADS, stream);
    const bool shares = overlapping && set->most_matches > 1;
    if (shares) {
        CPRIM_TRY_LAUNCH(launch_dependent(count_prefixes, shape, *set, *histogram));
    }
    return launch_dependent(write_counts, shape, *set, *histogram, shares, *counts);
}

} // namespace cprim::keys
