// Writes its own argument to device memory: a copy that waits for nothing, and that a graph keeps
// by value.
#include "runtime/staging.h"

#include <cprim/detail/launch.hpp>
#include <cstring>

namespace {

// Most keys fit, and a launch with short arguments costs the host less.
struct SmallArgument {
    uint32_t words[16];
};

// Staged copies are padded to whole words.
template <class Argument>
__global__ void unpack(const CPRIM_GRID_CONSTANT Argument argument, uint32_t *to) {
    to[threadIdx.x] = argument.words[threadIdx.x];
}

} // namespace

hipError_t cprim_launch_unpack(const cprim_inline_argument *argument, size_t bytes, void *to,
                               hipStream_t stream) {
    const auto words = static_cast<unsigned>((bytes + 3) / 4);
    if (SmallArgument small; bytes <= sizeof small) {
        std::memcpy(&small, argument, sizeof small);
        return cprim::detail::launch_kernel(unpack<SmallArgument>, 1, words, 0, stream, small,
                                            static_cast<uint32_t *>(to));
    }
    return cprim::detail::launch_kernel(unpack<cprim_inline_argument>, 1, words, 0, stream,
                                        *argument, static_cast<uint32_t *>(to));
}
