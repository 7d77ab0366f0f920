// The steps between and after the passes.
#include "device/collectives.hpp"
#include "search/motif/one_start.hpp"
#include "search/motif_set/sink.hpp"

namespace cprim::search {
namespace {

constexpr uint32_t threads = 256;

// One block finds the bin, or the start, that has the last wanted match.
__global__ void __launch_bounds__(threads) choose_starts(const cprim_motif_set_job job) {
    cprim_motif_progress &progress = *job.progress;
    if (progress.total <= job.capacity) {
        return;
    }
    const uint64_t count = uint64_t{1} << job.bin_bits;
    const uint64_t begin = progress.begin;
    const uint64_t wanted = job.room - progress.before;
    block_exclusive_scan_in_place<threads>(job.counts, count, Plus{}, 0ULL);
    __syncthreads();
    for (uint64_t i = threadIdx.x; i < count; i += threads) {
        if (job.counts[i] >= wanted || (i + 1 < count && job.counts[i + 1] < wanted)) {
            continue;
        }
        if (job.pass == CPRIM_COLLECT_ANY) {
            progress.begin = i << job.bin_bits;
            progress.end = smaller((i + 1) << job.bin_bits, job.starts);
            progress.before = job.counts[i];
        } else {
            progress.begin = 0;
            progress.end = begin + i + 1;
            progress.collected = 0;
        }
    }
}

CPRIM_FLATTEN __global__ void __launch_bounds__(threads)
    write_matches(const CPRIM_GRID_CONSTANT cprim_motif_set_job job,
                  const CPRIM_GRID_CONSTANT cprim_motif_outputs outputs) {
    const uint64_t total = job.progress->total;
    if (blockIdx.x == 0 && threadIdx.x == 0 && outputs.total.data != nullptr) {
        store_position(outputs.total, 0, total);
    }
    grid_stride_loop(smaller(total, job.room), [&](uint64_t i) {
        const uint64_t start = job.matches[i] >> CPRIM_MOTIF_NUMBER_BITS;
        const auto motif = static_cast<uint32_t>(job.matches[i] % (1U << CPRIM_MOTIF_NUMBER_BITS));
        if (outputs.positions.data != nullptr) {
            store_position(outputs.positions, i, outputs.origin + start);
        }
        if (outputs.which.data != nullptr) {
            store_position(outputs.which, i, motif);
        }
        if (outputs.mismatches.data != nullptr) {
            const Member member(job.index, motif);
            const uint8_t *const bytes = static_cast<const uint8_t *>(job.input.data) + start;
            store_mismatches(outputs.mismatches, i,
                             mismatches_at(member.tests, member.tables, bytes));
        }
    });
}

__global__ void __launch_bounds__(threads)
    write_counts(const unsigned long long *counts, uint32_t count, const cprim_out output) {
    grid_stride_loop(count, [&](uint64_t i) { store_position(output, i, counts[i]); });
}

} // namespace

extern "C" hipError_t cprim_launch_next_motif_pass(const cprim_motif_set_job *job,
                                                   hipStream_t stream) {
    return launch(choose_starts, {1, threads, stream}, *job);
}

extern "C" hipError_t cprim_launch_motif_outputs(const cprim_motif_set_job *job,
                                                 const cprim_motif_outputs *outputs,
                                                 hipStream_t stream) {
    // Most of the room may stay empty.
    const uint64_t most_threads = 1 << 18;
    return launch(
        write_matches,
        thread_for_each(job->room < most_threads ? job->room : most_threads, threads, stream), *job,
        *outputs);
}

extern "C" hipError_t cprim_launch_motif_counts(const unsigned long long *counts, uint32_t count,
                                                const cprim_out *output, hipStream_t stream) {
    return launch(write_counts, thread_for_each(count, threads, stream), counts, count, *output);
}

} // namespace cprim::search
