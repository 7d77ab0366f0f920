// Reduce and scan by key of few items, where launches take longer than the work. So one kernel
// does it all: a block takes a short tile, and reads what every earlier tile has published.
//
// An item is marked if it ends its run. A tile so reads a key of the next one, which writes nothing
// until this one has published. That lets the output be the keys.
#include "device/look_back.hpp"
#include "segmented/segments.hpp"
#include "select/tests.hpp"

namespace cprim::segmented {
namespace {

constexpr uint32_t tile_items = CPRIM_FEW_RUN_TILE_ITEMS;
constexpr uint32_t thread_items = tile_items / tile_threads;
constexpr uint32_t value_bytes = tile_items * sizeof(uint64_t);
constexpr uint32_t tile_bytes = 2 * value_bytes + sizeof(uint64_t);
static_assert(CPRIM_FEW_RUN_ITEMS / tile_items <= tile_threads);

// Every type fits, so one kernel serves all.
using Items = Batch<uint64_t, thread_items>;

// Writes the items that have a bit in `wanted` side by side, as far as there is room.
CPRIM_DEVICE void write_wanted(const cprim_out &out, uint32_t bytes, uint64_t first,
                               const Items &items, uint32_t wanted) {
    with_width(bytes, [&](auto zero) {
        CPRIM_UNROLL
        for (uint32_t i = 0; i < thread_items; ++i) {
            if ((wanted >> i & 1) != 0 && first < out.count) {
                static_cast<decltype(zero) *>(out.data)[first++] =
                    static_cast<decltype(zero)>(items.at[i]);
            }
        }
    });
}

// Of the items before some position.
struct Prefix {
    uint64_t carry; // since the last run ended
    uint32_t runs;  // that have ended
};

CPRIM_DEVICE Scanned<Prefix> scan_prefixes(const cprim_arithmetic &how, const Prefix &own) {
    const Scanned<uint64_t> carries = scan_threads(how, own.carry, own.runs != 0, how.identity);
    const Scanned<uint32_t> runs = block_exclusive_sum<tile_threads>(own.runs);
    return {{carries.before, runs.before}, {carries.total, runs.total}};
}

CPRIM_DEVICE Prefix prefix_of_thread(const cprim_arithmetic &how, const LookBack &look_back,
                                     uint64_t tile, bool is_last, const Prefix &own) {
    const Scanned<Prefix> threads = scan_prefixes(how, own);
    if (!is_last) {
        look_back.publish_pair(tile, {threads.total.carry, threads.total.runs});
    }
    if (tile == 0) {
        return threads.before;
    }
    const LookBack::Pair earlier = look_back.earlier_pair(tile, {how.identity, 0});
    const Prefix tiles =
        scan_prefixes(how, {earlier.first, static_cast<uint32_t>(earlier.second)}).total;
    const uint64_t joined = combine(how, tiles.carry, threads.before.carry);
    return {threads.before.runs != 0 ? threads.before.carry : joined,
            tiles.runs + threads.before.runs};
}

// Replaces the items with their outputs, and gives the carry that leaves them.
CPRIM_DEVICE uint64_t scan_items(const cprim_segment_job &job, Items &items, uint32_t ends,
                                 uint64_t carry) {
    with_operator(job.how, [&](auto op) {
        CPRIM_UNROLL
        for (uint32_t i = 0; i < thread_items; ++i) {
            const uint64_t through = op(carry, items.at[i]);
            items.at[i] = job.is_exclusive ? carry : through;
            carry = (ends >> i & 1) != 0 ? job.how.identity : through;
        }
    });
    return carry;
}

CPRIM_DEVICE void take_tile(const cprim_mark_job &mark, const cprim_few_run_job &job,
                            const LookBack &look_back, uint64_t tile, uint32_t left) {
    const cprim_segment_job &segments = job.segments;
    const cprim_arithmetic &how = segments.how;
    const cprim_scalar key = {0, CPRIM_UNSIGNED, mark.how.scalar_bytes};
    const uint64_t first = tile * tile_items;
    unsigned char *const value_tile = tile_memory();
    unsigned char *const key_tile = value_tile + value_bytes;
    load_tile(value_tile, mark.partner, how.input.bytes, first, smaller(left, tile_items));
    load_tile(key_tile, mark.tested, key.bytes, first, smaller(left, tile_items + 1));
    await_tiles();

    // The last item ends a run, so what lies past it does no harm.
    const uint32_t own = threadIdx.x * thread_items;
    const uint32_t remaining = low_bits(larger(left, own) - own);
    const uint32_t present = remaining & low_bits(thread_items);
    const uint32_t followed = remaining >> 1;
    const Items keys = load_batch<uint64_t, thread_items>(key_tile + own * key.bytes, key);
    const uint64_t beyond = load_scalar(key_tile + (own + thread_items) * key.bytes, key.bytes);
    const selection::KeyEquality<uint64_t> equality(mark.how.format);
    Items next_keys;
    uint32_t differing = 0;
    CPRIM_UNROLL
    for (uint32_t i = 0; i < thread_items; ++i) {
        next_keys.at[i] = i + 1 < thread_items ? keys.at[i + 1] : beyond;
        differing |= (equality.differ(keys.at[i], next_keys.at[i]) ? 1U : 0U) << i;
    }
    const uint32_t ends = (differing | ~followed) & present;

    Items values = load_operands<uint64_t, thread_items>(value_tile + own * how.input.bytes,
                                                         how.input, how.output);
    Items unused = values;
    const Prefix before =
        prefix_of_thread(how, look_back, tile, left <= tile_items,
                         {scan_items(segments, unused, ends, how.identity), count_bits(ends)});
    scan_items(segments, values, ends, before.carry);
    round_batch(values, how.output);
    write_wanted(segments.output, how.output.bytes, segments.is_scan ? first + own : before.runs,
                 values, segments.is_scan ? present : ends);
    if (segments.is_scan) {
        return;
    }
    write_wanted(job.unique, key.bytes, before.runs + 1, next_keys, ends & followed);
    if (first + own == 0 && left != 0 && job.unique.count != 0) {
        store_scalar(output_address(job.unique, key.bytes, 0), key.bytes, keys.at[0]);
    }
    if (left <= tile_items && threadIdx.x == tile_threads - 1) {
        selection::write_marked(mark.marks, before.runs + count_bits(ends));
    }
}

CPRIM_FLATTEN __global__ void CPRIM_LAUNCH_BOUNDS(tile_threads, 2, tile_bytes)
    few_runs(const CPRIM_GRID_CONSTANT cprim_mark_job mark,
             const CPRIM_GRID_CONSTANT cprim_few_run_job job) {
    const uint64_t items = selection::count_items(mark);
    if (items > CPRIM_FEW_RUN_ITEMS) {
        return;
    }
    const LookBack look_back(job.look_back, job.segments.most_parts);
    look_back.for_each_tile(
        items, tile_items,
        [&](uint64_t tile, uint64_t first, uint32_t /*count*/) {
            take_tile(mark, job, look_back, tile, static_cast<uint32_t>(items - first));
        },
        [](uint64_t /*first*/, uint32_t /*count*/) {});
}

} // namespace

extern "C" hipError_t cprim_launch_few_runs(const cprim_mark_job *mark,
                                            const cprim_few_run_job *job, hipStream_t stream) {
    return launch(few_runs, {grid_for(job->segments.most_parts), tile_threads, stream, tile_bytes},
                  *mark, *job);
}

} // namespace cprim::segmented
