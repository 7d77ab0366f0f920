// Reduce and scan by key, once the head of each run is marked. A reduction is a scan in shared
// memory, of which only the output before each head is written.
#include "device/compaction.hpp"
#include "segmented/segments.hpp"

namespace cprim::segmented {
namespace {

constexpr uint32_t head_bytes = tile_threads * sizeof(uint32_t);
static_assert(CPRIM_RUN_TILE_ITEMS <= MarkList::most_items);
static_assert(CPRIM_RUN_TILE_BYTES + head_bytes + MarkList::bytes_for(CPRIM_RUN_TILE_ITEMS) + 512 <=
              usual_shared_bytes);

// Just past the part's last head, or else its start.
CPRIM_DEVICE uint64_t past_last_head(const cprim_run_job &job, const Parts &parts, uint32_t part) {
    return larger(job.heads.before[part + 1].past_last, parts[part].begin);
}

template <class Word>
CPRIM_FLATTEN __global__ void CPRIM_LAUNCH_BOUNDS(tile_threads, CPRIM_TILE_BLOCKS,
                                                  fold_shared_bytes)
    run_tails(const CPRIM_GRID_CONSTANT cprim_run_job job) {
    await_previous_kernel();
    const Parts parts(job.heads.totals->items, job.heads.granule);
    fold_tails<Word>(job.segments, job.values, parts, [&](uint32_t part) {
        const uint64_t past_head = past_last_head(job, parts, part);
        const bool has_head = past_head != parts[part].begin;
        return Tail{{past_head - (has_head ? 1 : 0), parts[part].end}, has_head};
    });
}

CPRIM_DEVICE void write_unique_keys(const cprim_run_job &job, const MarkList &list, uint64_t first,
                                    uint64_t runs, uint32_t marked) {
    const auto write = [&](auto zero) {
        using Key = decltype(zero);
        const Key *const keys = static_cast<const Key *>(job.keys.data) + first;
        gather_units<Key, 32 / sizeof(Key)>(output_address(job.unique, sizeof(Key), runs),
                                            fitting(job.unique, runs, marked),
                                            [&](uint32_t j) { return keys + list[j]; });
    };
    if (runs < job.unique.count && job.keys.stride == sizeof(uint32_t)) {
        write(uint32_t{});
    } else if (runs < job.unique.count) {
        write(uint64_t{});
    }
}

template <class Word>
CPRIM_DEVICE void take_part(const cprim_run_job &job, const Parts &parts, uint32_t part) {
    const cprim_segment_job &segments = job.segments;
    const cprim_arithmetic &how = segments.how;
    unsigned char *const tile = tile_memory();
    auto *const heads = reinterpret_cast<uint32_t *>(tile + segments.tile.bytes);
    const MarkList list(tile + segments.tile.bytes + head_bytes);

    // A reduction has folded the tail already.
    const bool skips_tail = !segments.is_scan && !parts.is_last(part);
    const uint64_t end = skips_tail ? past_last_head(job, parts, part) : parts[part].end;
    // The very first item is a head.
    uint64_t carry = part != 0 && parts[part].begin < end ? entering_carry(segments, part) : 0;
    uint64_t runs = job.heads.before[part].marked;
    for (uint64_t first = parts[part].begin; first < end; first += segments.tile.items) {
        const uint32_t count = tile_count(first, end, segments.tile.items);
        __syncthreads();
        const uint32_t marks =
            32 * threadIdx.x < count ? job.heads.bitmap[first / 32 + threadIdx.x] : 0;
        load_tile(tile + segments.tile.input_offset, job.values, how.input.bytes, first, count);
        heads[threadIdx.x] = marks;
        // The keys are moved while the values are on their way.
        uint32_t marked = 0;
        if (!segments.is_scan) {
            marked = list.fill(marks);
            write_unique_keys(job, list, first, runs, marked);
        }
        await_tiles();
        const uint64_t entering = carry;
        carry = scan_segments<Word>(segments, count, heads, entering);
        if (segments.is_scan) {
            store_tile(segments.output, how.output.bytes, first, count, tile);
            continue;
        }
        // Each head but the very first ends a run.
        const uint32_t skipped = runs == 0 ? 1 : 0;
        const uint64_t ended = runs + skipped - 1;
        write_results<Word>(segments, ended, fitting(segments.output, ended, marked - skipped),
                            tile, entering, [&](uint32_t j) { return list[skipped + j]; });
        runs += marked;
    }
    if (!segments.is_scan && parts.is_last(part) && threadIdx.x == 0 && runs != 0 &&
        runs <= segments.output.count) {
        store_result(output_address(segments.output, how.output.bytes, runs - 1), how.output,
                     from_carry<Word>(carry, how));
    }
}

template <class Word>
CPRIM_FLATTEN __global__ void CPRIM_LAUNCH_BOUNDS(tile_threads, CPRIM_TILE_BLOCKS - 1,
                                                  CPRIM_RUN_TILE_BYTES)
    runs(const CPRIM_GRID_CONSTANT cprim_run_job job) {
    await_previous_kernel();
    if (job.heads.totals->items < job.least_items) {
        return;
    }
    const Parts parts(job.heads.totals->items, job.heads.granule);
    for (uint32_t part = blockIdx.x; parts.has(part); part += gridDim.x) {
        take_part<Word>(job, parts, part);
    }
}

} // namespace

extern "C" hipError_t cprim_launch_run_tails(const cprim_run_job *job, hipStream_t stream) {
    const LaunchShape shape{grid_for(job->segments.most_parts), tile_threads, stream,
                            fold_shared_bytes};
    return with_register(job->segments.how.output.bytes, [&](auto word) {
        return launch_dependent(run_tails<decltype(word)>, shape, *job);
    });
}

extern "C" hipError_t cprim_launch_runs(const cprim_run_job *job, hipStream_t stream) {
    const cprim_segment_job &segments = job->segments;
    const uint32_t list_bytes = segments.is_scan ? 0 : MarkList::bytes_for(segments.tile.items);
    const LaunchShape shape{grid_for(segments.most_parts), tile_threads, stream,
                            segments.tile.bytes + head_bytes + list_bytes};
    return with_register(segments.how.output.bytes, [&](auto word) {
        return launch_dependent(runs<decltype(word)>, shape, *job);
    });
}

} // namespace cprim::segmented
