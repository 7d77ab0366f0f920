#include "two_way.h"

#include "search/key/two_way.hpp"

namespace cprim::search {
namespace {

template <unsigned Step>
__global__ void two_way(const CPRIM_GRID_CONSTANT cprim_search_job job, two_way_factors *factors) {
    const uint32_t size = job.how.item_bytes;
    Sink sink(job.sweep, job.sweep.goal);
    const Search<Step> search(job, sink);
    const Factorization found = factorize(search.key, job.how.scalar_bytes);
    if (threadIdx.x == 0) {
        *factors = {found.cut, found.shift, found.kept};
    }
    Range starts{};
    for (uint64_t i = wave_number(); sink.open_segment(i, starts); i += wave_count()) {
        search_two_way(search, {starts.begin * size, (starts.end - 1) * size + 1});
    }
    sink.finish();
}

} // namespace
} // namespace cprim::search

hipError_t launch_two_way(const cprim_search_job *job, two_way_factors *factors) {
    return cprim::search::with_step(job->how, [&](auto step) {
        return cprim::launch(cprim::search::two_way<decltype(step)::value>, {1, 128, nullptr}, *job,
                             factors);
    });
}
