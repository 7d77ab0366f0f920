#include "device/launch.hpp"
#include "kernels.h"

#include <unistd.h>

namespace {

using namespace cprim::detail;

__global__ void gate(const uint32_t *is_open, char *to, char byte) {
    while (load_fresh(is_open) == 0) {
#ifdef CPRIM_HIP_ON_HOST
        usleep(100); // the CPU has other work
#endif
    }
    if (to != nullptr) {
        *to = byte;
    }
}

__global__ void copy_16(char *to, const char *from) {
    store(to, load<Chunk>(from));
}

} // namespace

hipError_t launch_gate(const uint32_t *is_open, char *to, char byte, hipStream_t stream) {
    return cprim::launch(gate, {1, 1, stream}, is_open, to, byte);
}

hipError_t launch_copy_16(char *to, const char *from, hipStream_t stream) {
    return cprim::launch(copy_16, {1, 1, stream}, to, from);
}
