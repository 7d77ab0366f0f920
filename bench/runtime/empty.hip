#include "device/launch.hpp"
#include "runtime/empty.h"

namespace {

__global__ void empty() {}

} // namespace

hipError_t bench_launch_empty(hipStream_t stream) {
    return cprim::launch(empty, {1, 1, stream});
}
