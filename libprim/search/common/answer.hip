#include "search/common/launch.hpp"
#include "search/common/matches.h"

static __global__ void answer(cprim_out to, const uint64_t *found, uint64_t other) {
    cprim::detail::store_position(to, 0, found != nullptr ? *found : other);
}

cprim_status cprim_copy_answer(const cprim_call *call, const cprim_out *result,
                               const uint64_t *found, uint64_t otherwise) {
    if (result->data == nullptr) {
        return CPRIM_SUCCESS;
    }
    const hipError_t error = cprim::launch(answer, {1, 1, call->stream}, *result, found, otherwise);
    return cprim_call_launched(call, error, "run the answer kernel");
}
