// The kernels for one motif with mismatches, or of many places.
#include "search/motif/counting.hpp"
#include "search/motif/one_start.hpp"

namespace cprim::search {
namespace {

// By the whole block.
CPRIM_DEVICE const uint8_t *share_tables(const cprim_motif_job &job, MotifTables &tables) {
    const uint32_t words = job.tests.group_count * CPRIM_GROUP_TABLE_WORDS;
    for (uint32_t i = threadIdx.x; job.large_tables == nullptr && i < words; i += blockDim.x) {
        tables[i] = job.tables.words[i];
    }
    for (uint32_t i = threadIdx.x; job.large_tables != nullptr && i < words; i += blockDim.x) {
        tables[i] = job.large_tables[i];
    }
    __syncthreads();
    return reinterpret_cast<const uint8_t *>(tables);
}

template <unsigned Bits>
__global__ void CPRIM_LAUNCH_BOUNDS(CPRIM_SWEEP_THREADS, CPRIM_MOTIF_BLOCKS,
                                    CPRIM_MOTIF_SHARED_BYTES)
    counting(const CPRIM_GRID_CONSTANT cprim_motif_job job) {
    CPRIM_SHARED(MotifTables, table_storage);
    CPRIM_SHARED(MaskStorage, mask_storage);
    static_assert(sizeof table_storage + sizeof mask_storage <= CPRIM_MOTIF_SHARED_BYTES);
    const uint8_t *const tables = share_tables(job, table_storage);
    MaskPair *const masks = own_masks(mask_storage);
    sweep_motif(job, [&](const LaneWords &a, const LaneWords &b) {
        return count_misses<Bits>(job.tests, tables, masks, a, b);
    });
}

__global__ void __launch_bounds__(CPRIM_SWEEP_THREADS)
    recount(const CPRIM_GRID_CONSTANT cprim_motif_job job, cprim_listing listing,
            cprim_out mismatches, cprim_out total) {
    CPRIM_SHARED(MotifTables, table_storage);
    await_previous_kernel();
    const auto matches = load<uint64_t>(listing.total.data);
    const uint64_t listed = smaller(matches, listing.positions.count);
    const uint64_t first = uint64_t{blockIdx.x} * blockDim.x;
    if (first + threadIdx.x == 0 && total.data != nullptr) {
        store_position(total, 0, matches);
    }
    if (first >= listed) {
        return;
    }
    const uint8_t *const tables = share_tables(job, table_storage);
    const auto *const input = static_cast<const uint8_t *>(job.sweep.input.data);
    const auto *const positions = static_cast<const uint8_t *>(listing.positions.data);
    const cprim_type type = listing.positions.type;
    for (uint64_t i = first + threadIdx.x; i < listed; i += gridDim.x * blockDim.x) {
        const uint64_t start = load_count(positions + i * count_bytes(type), type) - listing.origin;
        store_mismatches(mismatches, i, mismatches_at(job.tests, tables, input + start));
    }
}

} // namespace

extern "C" hipError_t cprim_launch_counting(const cprim_motif_job *job, hipStream_t stream) {
    return launch_job(job->tests.mismatches < 8 ? counting<3> : counting<9>, *job, stream);
}

extern "C" hipError_t cprim_launch_mismatches(const cprim_motif_job *job,
                                              const cprim_listing *listing,
                                              const cprim_out *mismatches, const cprim_out *total,
                                              hipStream_t stream) {
    return launch_dependent(recount, {job->sweep.blocks, job->sweep.threads, stream}, *job,
                            *listing, *mismatches, *total);
}

} // namespace cprim::search
