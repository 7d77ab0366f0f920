// Turns positions within a piece into positions within the whole input.
#include "runtime/launch.hpp"
#include "search/streamed.h"

#include <cprim/detail/view.hpp>

namespace {

using namespace cprim::detail;

constexpr unsigned threads = 256;

__global__ void rebase(cprim_out positions, uint64_t origin) {
    const auto *const bytes = static_cast<const unsigned char *>(positions.data);
    for (uint64_t i = uint64_t{blockIdx.x} * threads + threadIdx.x; i < positions.count;
         i += gridDim.x * threads) {
        store_position(positions, i,
                       origin +
                           load_count(bytes + i * count_bytes(positions.type), positions.type));
    }
}

} // namespace

hipError_t cprim_launch_rebase(const cprim_out *positions, uint64_t origin, hipStream_t stream) {
    constexpr uint64_t block_positions = uint64_t{threads} * 16;
    return cprim::launch(
        rebase, {cprim::grid_for((positions->count - 1) / block_positions + 1), threads, stream},
        *positions, origin);
}
