// The first match of a short key in a small packed input, by the plainest means: a few starts for
// each thread. At this size the time goes to fetching code and to waiting for memory, so the
// shortest kernel wins.
#include "search/begin.hpp"

namespace cprim::search {
namespace {

template <class Word>
__global__ void __launch_bounds__(CPRIM_PLAIN_THREADS)
    plain(const CPRIM_GRID_CONSTANT cprim_search_job job,
          const CPRIM_GRID_CONSTANT cprim_comparison how,
          const CPRIM_GRID_CONSTANT cprim_search_stage launched) {
    const auto *const input = static_cast<const Word *>(job.input.data);
    const auto *const key = static_cast<const Word *>(job.key.data);
    const auto last = static_cast<uint32_t>(job.input.count - job.key.count);
    const auto scalars = static_cast<uint32_t>(job.key.count) * how.fields;
    const auto equals = [&](Word item, Word wanted) {
        return !is_nan(wanted, how.format) &&
               order_key(item, how.format) == order_key(wanted, how.format);
    };

    const uint32_t origin = blockIdx.x * CPRIM_PLAIN_THREADS * CPRIM_PLAIN_STARTS + threadIdx.x;
    const Word head = load<Word>(key);
    uint32_t passed = 0;
    CPRIM_UNROLL
    for (uint32_t i = 0; i < CPRIM_PLAIN_STARTS; ++i) {
        const uint32_t start = smaller(origin + i * CPRIM_PLAIN_THREADS, last);
        passed |= equals(load<Word>(input + start * how.fields), head) ? 1U << i : 0;
    }
    uint32_t match = none;
    for (; passed != 0 && match == none; passed &= passed - 1) {
        const uint32_t start = smaller(origin + lowest_bit(passed) * CPRIM_PLAIN_THREADS, last);
        bool holds = true;
        CPRIM_NO_UNROLL
        for (uint32_t j = 1; holds && j < scalars; j += CPRIM_PLAIN_STARTS) {
            CPRIM_UNROLL
            for (uint32_t i = 0; i < CPRIM_PLAIN_STARTS; ++i) {
                const uint32_t offset = smaller(j + i, scalars - 1);
                holds &= equals(load<Word>(input + start * how.fields + offset),
                                load<Word>(key + offset));
            }
        }
        match = holds ? start : none;
    }
    CPRIM_SHARED(Team::Storage, slots);
    Stage stage(job, launched);
    if (match = Team(slots).least(match); match != none) {
        stage.report_match(match);
    }
    stage.end(job.key.count);
}

} // namespace
} // namespace cprim::search

hipError_t cprim_launch_plain(const cprim_sweep *sweep, const cprim_search_stage *stage,
                              hipStream_t stream) {
    using namespace cprim::search;
    return cprim::with_word(sweep->comparison.scalar_bytes, [&](auto word) {
        return launch_stage(plain<decltype(word)>, sweep, stage, stream);
    });
}
