// A motif without seeds takes a pass of its own, with the counting engine. A block takes one motif
// over one part of the input at a time, and neighbouring blocks share their part in the cache.
#include "search/motif/counting.hpp"
#include "search/motif_set/sink.hpp"

namespace cprim::search {
namespace {

constexpr uint32_t threads = CPRIM_SWEEP_THREADS;
constexpr uint32_t unit_blocks = 2;
constexpr uint32_t block_bytes = 36 * 1024;
// Enough to pay for loading a motif's tables.
constexpr uint64_t part_starts = 120 * 1024;

CPRIM_FLATTEN __global__ void CPRIM_LAUNCH_BOUNDS(threads, unit_blocks, block_bytes)
    search_unseeded(const CPRIM_GRID_CONSTANT cprim_motif_set_job job) {
    CPRIM_SHARED(MotifTables, table_storage);
    CPRIM_SHARED(MaskStorage, mask_storage);
    CPRIM_SHARED(MotifSink::Counts::Cache, cache);
    static_assert(sizeof table_storage + sizeof mask_storage + sizeof cache <= block_bytes);
    const Range starts = starts_of_pass(job);
    const uint64_t tasks =
        (starts.size() + part_starts - 1) / part_starts * job.index.unseeded_count;
    MotifSink sink(job, cache);
    MaskPair *const masks = own_masks(mask_storage);
    const auto *const tables = reinterpret_cast<const uint8_t *>(table_storage);
    const InputBytes input(job.input, job.how, job.input.count);
    for (uint64_t task = blockIdx.x; task < tasks; task += gridDim.x) {
        const uint32_t motif = job.index.unseeded[task % job.index.unseeded_count];
        const Member member(job.index, motif);
        const cprim_motif_tests &tests = member.tests;
        __syncthreads();
        for (uint32_t i = threadIdx.x; i < tests.group_count * CPRIM_GROUP_TABLE_WORDS;
             i += threads) {
            table_storage[i] = load<uint32_t>(member.tables + 4 * i);
        }
        __syncthreads();
        const uint64_t begin = starts.begin + task / job.index.unseeded_count * part_starts;
        const uint64_t fitting = job.input.count - smaller(job.input.count, tests.length - 1);
        const uint32_t read_ahead = (tests.length + lane_bytes - 2) / lane_bytes * lane_bytes;
        const MotifShare share = {
            {begin, smaller(smaller(begin + part_starts, starts.end), fitting)},
            2 * (tile_bytes() - read_ahead),
            wave_in_block(),
            threads / wave_size()};
        sweep_tiles(
            input, share,
            [&](const LaneWords &a, const LaneWords &b) {
                return tests.mismatches < 8 ? count_misses<3>(tests, tables, masks, a, b)
                                            : count_misses<9>(tests, tables, masks, a, b);
            },
            [&](uint64_t first, uint32_t mask) {
                CPRIM_NO_UNROLL
                for (; mask != 0; mask &= mask - 1) {
                    sink.take(first + lowest_bit(mask), motif);
                }
            });
    }
    sink.finish();
}

} // namespace

extern "C" hipError_t cprim_launch_unseeded_motifs(const cprim_motif_set_job *job,
                                                   const cprim_device_traits *traits,
                                                   hipStream_t stream) {
    const uint64_t tasks = (job->starts / part_starts + 1) * job->index.unseeded_count;
    return launch(search_unseeded,
                  {resident_blocks(*traits, tasks, unit_blocks, block_bytes), threads, stream},
                  *job);
}

} // namespace cprim::search
