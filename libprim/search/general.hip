// The built-in comparisons on any view. The method is in general.hpp.
#include "search/begin.hpp"
#include "search/items.hpp"

namespace cprim::search {
namespace {

template <class Word>
__global__ void __launch_bounds__(CPRIM_LARGE_TEAM, 1)
    general(const CPRIM_GRID_CONSTANT cprim_search_job job,
            const CPRIM_GRID_CONSTANT cprim_comparison how,
            const CPRIM_GRID_CONSTANT cprim_search_stage launched) {
    Stage stage(job, launched);
    const Items key = key_of(job);
    if (uint64_t distance = 0; stage.begin(key.count, distance)) {
        rule_out_nan(stage, key, how);
        sweep_items(stage, ItemMatcher<FieldTest<Word>>(input_of(job), key, how));
        stage.end(key.count);
    }
}

} // namespace
} // namespace cprim::search

hipError_t cprim_launch_general(const cprim_sweep *sweep, const cprim_search_stage *stage,
                                hipStream_t stream) {
    using namespace cprim::search;
    return cprim::with_word(sweep->comparison.scalar_bytes, [&](auto word) {
        return launch_stage(general<decltype(word)>, sweep, stage, stream);
    });
}
