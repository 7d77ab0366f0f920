// The kernel for the built-in comparisons on any view. The engine is in
// <cprim/detail/search/generic.hpp>, where users' predicates can reach it too.
#include "device/comparator.hpp"
#include "search/key/segments.hpp"

#include <cprim/detail/search/generic.hpp>

namespace cprim::search {

template <class Comparator>
static __global__ void CPRIM_LAUNCH_BOUNDS(CPRIM_SWEEP_THREADS, CPRIM_SWEEP_BLOCKS_PER_UNIT)
    generic(const CPRIM_GRID_CONSTANT cprim_search_job job) {
    CPRIM_SPILL_TO_SHARED();
    await_previous_kernel();
    Sink sink(job.sweep, goal_of(job));
    GenericEngine<Comparator> engine(job.sweep, Comparator(job.how), sink,
                                     job.how.accepted == CPRIM_EQUAL);
    Range last_key{};
    for_each_segment(job, sink, [&](const Range &starts, const Range &key, uint64_t /*rest*/) {
        if (key.begin != last_key.begin || key.end != last_key.end) {
            engine.set_key(last_key = key);
        }
        engine.search(starts);
        return uint64_t{0};
    });
    note_engine(CPRIM_ENGINE_GENERIC);
    sink.finish();
}

extern "C" hipError_t cprim_launch_generic(const cprim_search_job *job, hipStream_t stream) {
    return with_word(job->how.scalar_bytes, [&](auto word) {
        auto *const kernel = job->how.fold_case ? generic<FieldComparator<uint8_t, true>>
                                                : generic<FieldComparator<decltype(word), false>>;
        return launch_job(kernel, *job, stream, job->rows.list != nullptr);
    });
}

} // namespace cprim::search
