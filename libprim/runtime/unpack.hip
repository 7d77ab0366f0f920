// Writes its own argument to device memory: a copy that waits for nothing, and that a graph keeps
// by value.
#include "device/launch.hpp"
#include "runtime/staging.h"

#include <cstring>

namespace {

// Most keys fit, and a launch with short arguments costs the host less.
struct SmallParcel {
    uint32_t words[16];
};

// Staged copies are padded to whole words.
template <class Parcel>
__global__ void unpack(const CPRIM_GRID_CONSTANT Parcel parcel, uint32_t *to) {
    to[threadIdx.x] = parcel.words[threadIdx.x];
}

} // namespace

hipError_t cprim_launch_unpack(const cprim_parcel *parcel, size_t bytes, void *to,
                               hipStream_t stream) {
    const auto words = static_cast<unsigned>((bytes + 3) / 4);
    const cprim::LaunchShape shape{1, words, stream};
    if (SmallParcel small; bytes <= sizeof small) {
        std::memcpy(&small, parcel, sizeof small);
        return cprim::launch(unpack<SmallParcel>, shape, small, static_cast<uint32_t *>(to));
    }
    return cprim::launch(unpack<cprim_parcel>, shape, *parcel, static_cast<uint32_t *>(to));
}
