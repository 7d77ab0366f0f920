// The kernel for equality. In each segment a wave starts with the fastest engine, and one that runs
// out of credit hands the rest of the segment to the next:
//
//     filter  ->  periodic or fingerprint, as the key allows  ->  Two-Way
//
// The fingerprint also pauses for as long as the input repeats itself. Each start is settled by
// exactly one of them, so waves need not agree on an engine.
#include "search/key/filter.hpp"
#include "search/key/fingerprint.hpp"
#include "search/key/periodic.hpp"
#include "search/key/repeat.hpp"
#include "search/key/two_way.hpp"

namespace cprim::search {
namespace {

// Once for each key: chooses the engine, and prepares it.
template <unsigned Step>
CPRIM_DEVICE void prepare_steady_search(const Search<Step> &search) {
    const Key &key = search.key;
    const auto limit = static_cast<uint32_t>(smaller(key.length / 2, longest_period<Step>));
    uint32_t period = key.length > 4 * Step ? key.short_period(search.how.item_bytes, limit) : 0;
    if (period == 0 && key.length <= vector_bytes) {
        period = static_cast<uint32_t>(key.length);
    } else if (period == 0) {
        prepare_fingerprint<Step>(key);
    }
    note_engine(period != 0 ? CPRIM_ENGINE_PERIODIC : CPRIM_ENGINE_FINGERPRINT);
    wave_sync();
    if (lane_number() == 0) {
        key.storage.short_period = period;
    }
    wave_sync();
}

// Returns where a repeat has ended with starts left over, or else 0.
template <unsigned Step>
CPRIM_DEVICE uint64_t search_steadily(const Search<Step> &search, Range starts) {
    if (search.key.storage.short_period == unknown_period) {
        prepare_steady_search(search);
    }
    if (const uint32_t period = search.key.storage.short_period; period != 0) {
        search_periodic(search, starts, period);
        return 0;
    }
    Repeat repeat{};
    starts.begin = search_fingerprints(search, starts, repeat);
    if (starts.begin < starts.end && repeat.period != 0) {
        note_engine(CPRIM_ENGINE_REPEAT);
        const uint64_t rest = search_repeat(search, starts, repeat);
        return rest < starts.end && search.sink.wants_more() ? rest : 0;
    }
    if (starts.begin < starts.end) {
        note_engine(CPRIM_ENGINE_TWO_WAY);
        search_two_way(search, starts);
    }
    return 0;
}

template <unsigned Step>
__global__ void CPRIM_LAUNCH_BOUNDS(CPRIM_SWEEP_THREADS, CPRIM_EQUALITY_BLOCKS)
    equality(const CPRIM_GRID_CONSTANT cprim_search_job job) {
    CPRIM_SPILL_TO_SHARED();
    if (!is_needed(job)) {
        return;
    }
    CPRIM_SHARED(typename Filter<Step>::Queue[block_waves], queues);
    const cprim_comparison &how = job.how;
    Sink sink(job.sweep, goal_of(job));
    Search<Step> search(job, sink);
    search.key.length = 0;
    Filter<Step> filter(search, queues[wave_in_block()]);
    uint32_t failures = 0; // segments in a row that the filter has not finished
    for_each_segment(job, sink, [&](Range starts, const Range &key, uint64_t rest) {
        if (key.begin * how.item_bytes != search.key.begin ||
            key.size() * how.item_bytes != search.key.length) {
            search.key.assign(key.begin * how.item_bytes, key.size() * how.item_bytes);
            filter.reset();
            failures = 0;
        }
        starts = {larger(starts.begin * how.item_bytes, rest),
                  (starts.end - 1) * how.item_bytes + 1};
        // A filter that keeps failing is seldom tried.
        const uint32_t tries = search.key.length < CPRIM_SECOND_TRY_BYTES ? 2 : 1;
        if (failures < tries || failures % 8 == 0) {
            starts.begin = filter.search(starts, failures == 0 ? tries : 0);
        }
        failures = starts.begin < starts.end ? failures + 1 : 0;
        return failures != 0 && sink.wants_more() ? search_steadily(search, starts) : 0;
    });
    note_engine(CPRIM_ENGINE_FILTER);
    sink.finish();
}

} // namespace

extern "C" hipError_t cprim_launch_equality(const cprim_search_job *job, hipStream_t stream) {
    return with_step(job->how, [&](auto step) {
        return launch_job(equality<decltype(step)::value>, *job, stream, job->rows.list != nullptr);
    });
}

} // namespace cprim::search
