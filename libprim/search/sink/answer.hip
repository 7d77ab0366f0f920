#include "device/launch.hpp"
#include "search/sink/sink.h"

#include <cprim/detail/view.hpp>

namespace {

__global__ void answer_with(cprim_out result, uint64_t answer, const uint64_t *found,
                            uint64_t count) {
    cprim::detail::store_position(result, 0, found != nullptr && *found < count ? *found : answer);
}

} // namespace

hipError_t cprim_launch_answer(const cprim_out *result, uint64_t answer, const uint64_t *found,
                               uint64_t count, hipStream_t stream) {
    return result->data == nullptr
               ? hipSuccess
               : cprim::launch(answer_with, {1, 1, stream}, *result, answer, found, count);
}
