// A short row or buffer is cut into cells of up to 16 bytes, one for each thread. They end on the
// destination's 16-byte boundaries, so all but the first and last are one store; what fits in one
// cell is not cut at all.
#pragma once

#include "copy/kernels.h"
#include "copy/tuning.h"
#include "device/launch.hpp"

#include <cprim/detail/copy.hpp>

namespace cprim::detail {

// `skew` is the destination's misalignment.
__host__ __device__ inline unsigned count_cells(unsigned skew, unsigned bytes) {
    return ((bytes > chunk_bytes ? skew : 0) + bytes + chunk_bytes - 1) / chunk_bytes;
}

// A cell past the last is empty.
template <class Source>
CPRIM_DEVICE void write_cell(unsigned char *to, Source from, unsigned bytes, unsigned cell) {
    const unsigned skew = bytes > chunk_bytes ? misalignment(to, chunk_bytes) : 0;
    const unsigned end = smaller((cell + 1) * chunk_bytes - skew, bytes);
    const unsigned begin = smaller(cell == 0 ? 0 : cell * chunk_bytes - skew, end);
    store_short(to + begin, (from + begin).first(end - begin), end - begin);
}

} // namespace cprim::detail
