// The first match of a short key in a small packed input, by the plainest means: a few starts for
// each thread. At this size the time goes to fetching code and to waiting for memory, so the
// shortest kernel wins.
#include "device/number.hpp"
#include "search/key/segments.hpp"

namespace cprim::search {

template <class Word>
static __global__ void __launch_bounds__(CPRIM_DIRECT_THREADS)
    direct(const CPRIM_GRID_CONSTANT cprim_search_job job) {
    const cprim_comparison &how = job.how;
    const auto *const input = static_cast<const Word *>(job.sweep.input.data);
    const auto *const key = static_cast<const Word *>(job.sweep.key.data);
    const auto starts = static_cast<uint32_t>(job.sweep.starts);
    const auto scalars = static_cast<uint32_t>(job.sweep.key.count) * how.fields;
    const auto agrees = [&](uint32_t start, uint32_t offset) {
        const Word item = load<Word>(input + start * how.fields + offset);
        const Word wanted = load<Word>(key + offset);
        return !is_nan(wanted, how.format) &&
               order_key(item, how.format) == order_key(wanted, how.format);
    };

    const uint32_t first = (blockIdx.x * CPRIM_DIRECT_THREADS + threadIdx.x) * CPRIM_DIRECT_STARTS;
    uint32_t passed = mask_of<CPRIM_DIRECT_STARTS>([&](uint32_t i) {
        return agrees(smaller(first + i, starts - 1), 0) && first + i < starts;
    });
    // The first start that is left goes on through the key, a few scalars at a time.
    for (uint32_t done = 1; passed != 0 && done < scalars;) {
        const uint32_t failed = mask_of<CPRIM_DIRECT_STARTS>([&](uint32_t i) {
            return !agrees(first + lowest_bit(passed), smaller(done + i, scalars - 1));
        });
        done = failed != 0 ? 1 : done + CPRIM_DIRECT_STARTS;
        passed &= failed != 0 ? passed - 1 : passed;
    }
    Sink sink(job.sweep, CPRIM_GOAL_FIRST);
    sink.take(first, passed & (0 - passed));
    note_engine(CPRIM_ENGINE_DIRECT);
    sink.finish();
}

extern "C" hipError_t cprim_launch_direct(const cprim_search_job *job, hipStream_t stream) {
    return with_word(job->how.scalar_bytes,
                     [&](auto word) { return launch_job(direct<decltype(word)>, *job, stream); });
}

} // namespace cprim::search
