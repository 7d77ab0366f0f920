// Writes an answer that needs no search.
#include "runtime/launch.hpp"
#include "search/marks.h"

#include <cprim/detail/view.hpp>

namespace {

__global__ void answer_with(cprim_out result, uint64_t answer, cprim_search_state *state) {
    cprim::detail::store_position(result, 0, answer);
    *state = {};
}

} // namespace

hipError_t cprim_launch_answer(const cprim_out *result, uint64_t answer, cprim_search_state *state,
                               hipStream_t stream) {
    return cprim::launch(answer_with, {1, 1, stream}, *result, answer, state);
}
