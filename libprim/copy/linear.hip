// Copies, memsets and fills of one range. The range is cut once, as in detail/copy.hpp: the first
// block writes the head and the tail, and the blocks share the body, which starts on a cache line.
//
// In a fill, a thread's chunks lie a whole number of patterns apart. So they are all equal, and it
// gathers those 16 bytes only once.
#include "copy/kernels.h"
#include "copy/tuning.h"
#include "device/launch.hpp"

#include <cprim/detail/copy.hpp>

#include <type_traits>

using namespace cprim::detail;

namespace {

constexpr unsigned threads = CPRIM_COPY_THREADS;
template <class Source>
constexpr size_t tile_bytes =
    std::is_same_v<Source, FromByte> ? CPRIM_SET_TILE_BYTES : CPRIM_COPY_TILE_BYTES;
static_assert(CPRIM_COPY_LINE_BYTES + 3 * chunk_bytes <= threads, "a thread for each end byte");

template <class Source>
__global__ void __launch_bounds__(threads)
    write_range(unsigned char *to, Source from, size_t bytes) {
    constexpr size_t tile_chunks = tile_bytes<Source> / chunk_bytes;
    constexpr unsigned loads = tile_chunks > threads ? chunk_loads : 2; // a chunk may straddle two
    const Cut cut(to, from, bytes, CPRIM_COPY_LINE_BYTES);
    if (blockIdx.x == 0 && threadIdx.x < cut.ends) {
        to[cut.end_byte(threadIdx.x)] = (from + cut.end_byte(threadIdx.x)).byte();
    }
    for (size_t first = blockIdx.x * tile_chunks; first < cut.chunks;
         first += gridDim.x * tile_chunks) {
        const size_t at = cut.head + first * chunk_bytes;
        write_chunks<loads>(to + at, from + at, smaller(cut.chunks - first, tile_chunks),
                            threadIdx.x, threads);
    }
}

// The chunks repeat after `period`. That many blocks form a team, and take turns along its stretch.
__global__ void __launch_bounds__(threads)
    fill(unsigned char *to, const unsigned char *pattern, unsigned pattern_bytes, unsigned period,
         size_t bytes) {
    const Cut cut(to, FromByte{}, bytes, CPRIM_COPY_LINE_BYTES);
    if (blockIdx.x == 0 && threadIdx.x < cut.ends) {
        to[cut.end_byte(threadIdx.x)] = pattern[cut.end_byte(threadIdx.x) % pattern_bytes];
    }
    const unsigned team_threads = period * threads;
    const unsigned rank = blockIdx.x % period * threads + threadIdx.x;

    Chunk chunk = {};
    unsigned phase = (cut.head + rank * chunk_bytes) % pattern_bytes;
    CPRIM_UNROLL
    for (unsigned i = 0; i < chunk_bytes; ++i) {
        chunk.word[i / 4] |= uint32_t{pattern[phase]} << i % 4 * 8;
        phase = phase + 1 == pattern_bytes ? 0 : phase + 1;
    }

    const size_t first = size_t{blockIdx.x / period} * team_threads * CPRIM_FILL_STORES + rank;
    CPRIM_UNROLL
    for (size_t i = 0; i < CPRIM_FILL_STORES; ++i) {
        if (first + i * team_threads < cut.chunks) {
            store(to + cut.head + (first + i * team_threads) * chunk_bytes, chunk);
        }
    }
}

template <class Source>
hipError_t launch_range(void *to, Source from, size_t bytes, hipStream_t stream) {
    const unsigned blocks = cprim::grid_for((bytes - 1) / tile_bytes<Source> + 1);
    return cprim::launch(write_range<Source>, {blocks, threads, stream},
                         static_cast<unsigned char *>(to), from, bytes);
}

} // namespace

hipError_t cprim_launch_copy(void *to, const void *from, size_t bytes, hipStream_t stream) {
    return launch_range(to, FromMemory{static_cast<const unsigned char *>(from)}, bytes, stream);
}

hipError_t cprim_launch_set(void *to, int byte, size_t bytes, hipStream_t stream) {
    return launch_range(to, FromByte{static_cast<uint8_t>(byte)}, bytes, stream);
}

hipError_t cprim_launch_fill(void *to, const void *pattern, uint32_t pattern_bytes, size_t bytes,
                             hipStream_t stream) {
    // Without the factors of two that it shares with a chunk.
    const unsigned period = pattern_bytes >> __builtin_ctz(pattern_bytes | chunk_bytes);
    const size_t team_bytes = size_t{period} * threads * CPRIM_FILL_STORES * chunk_bytes;
    const auto blocks = static_cast<unsigned>(((bytes - 1) / team_bytes + 1) * period);
    return cprim::launch(fill, {blocks, threads, stream}, static_cast<unsigned char *>(to),
                         static_cast<const unsigned char *>(pattern), pattern_bytes, period, bytes);
}
