// Each block folds a part, and the last block to end folds the parts' carries. The parts follow
// from the length alone, and so does the order of the additions.
#include "device/block_fold.hpp"
#include "device/launch.hpp"
#include "reduce/job.h"

using namespace cprim;
using namespace cprim::detail;

namespace {

CPRIM_DEVICE uint64_t fold_carries(const cprim_reduce_job &job, uint32_t count) {
    constexpr uint32_t loads = 8;
    uint64_t result = job.how.identity;
    for (uint32_t first = threadIdx.x; first < count; first += loads * tile_threads) {
        uint64_t carries[loads];
        CPRIM_UNROLL
        for (uint32_t i = 0; i < loads; ++i) {
            const uint32_t part = first + i * tile_threads;
            carries[i] = job.how.identity;
            if (part < count) {
                carries[i] = job.carries[part];
            }
        }
        with_operator(job.how, [&](auto op) {
            CPRIM_UNROLL
            for (const uint64_t carry : carries) {
                result = op(result, carry);
            }
        });
    }
    return block_reduce<tile_threads>(result, Combine{job.how});
}

template <class Word>
CPRIM_FLATTEN __global__ void CPRIM_LAUNCH_BOUNDS(tile_threads, CPRIM_TILE_BLOCKS,
                                                  fold_shared_bytes)
    reduce(const CPRIM_GRID_CONSTANT cprim_reduce_job job, uint32_t tile_items) {
    const Parts parts(actual_count(job.input), tile_items);
    uint64_t carry = 0;
    for (uint32_t part = blockIdx.x; parts.has(part); part += gridDim.x) {
        carry = block_fold<Word>(tile_memory(), job.input, parts[part], job.how);
        if (threadIdx.x == 0) {
            job.carries[part] = carry;
            __threadfence();
        }
    }
    if (parts.has(1)) {
        if (!is_last_block(*job.finished_blocks)) {
            return;
        }
        carry = fold_carries(job, parts.count());
    } else if (blockIdx.x != 0) {
        return;
    }
    if (threadIdx.x == 0) {
        store_result(static_cast<unsigned char *>(job.result.data), job.how.output,
                     from_carry<Word>(carry, job.how));
    }
}

} // namespace

hipError_t cprim_launch_reduce(const cprim_reduce_job *job, hipStream_t stream) {
    const uint32_t tile_items = fold_tile_bytes / job->how.input.bytes;
    const LaunchShape shape{grid_for(cprim_most_parts(job->input.count, tile_items)), tile_threads,
                            stream, fold_shared_bytes};
    return with_register(job->how.output.bytes, [&](auto word) {
        return launch(reduce<decltype(word)>, shape, *job, tile_items);
    });
}
