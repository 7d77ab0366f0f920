// Where the tested items are also the ones to keep, two passes would read them twice. So each
// logical wave moves its kept items to the front of its share of the tile, and the block learns
// where they go by looking back. An item only ever moves to a place that has been read.
#include "device/look_back.hpp"
#include "select/tests.hpp"

using namespace cprim;
using namespace cprim::selection;

namespace {

constexpr uint32_t waves = tile_threads / logical_lanes;
constexpr uint32_t steps = 6; // whose items a lane reads at once

template <class Test>
class WaveShare {
    using Word = typename Test::Scalar;

public:
    static constexpr uint32_t items = CPRIM_TILE_BYTES / sizeof(Word) / waves;
    static_assert(items % (steps * logical_lanes) == 0);

    // Gives how many are kept. `first` and `count` are the tile's.
    static CPRIM_DEVICE uint32_t compact(const cprim_mark_job &job, const Test &test,
                                         uint64_t first, uint32_t count) {
        const uint32_t lanes_below = low_bits(lane());
        uint32_t end = begin();
        CPRIM_NO_UNROLL
        for (uint32_t done = 0; done < smaller(items, count); done += steps * logical_lanes) {
            const uint32_t own = begin() + done + lane();
            Word words[steps];
            bool keeps[steps];
            bool keeps_any = false;
            CPRIM_UNROLL
            for (uint32_t i = 0; i < steps; ++i) {
                const uint32_t j = own + i * logical_lanes;
                words[i] = Test::words()[j];
                const bool passes = test(j);
                keeps[i] = j < count && (passes || (i == 0 && starts_first_run(job, first + j)));
                keeps_any |= keeps[i];
            }
            if (!wave_any(keeps_any)) {
                continue;
            }
            wave_sync();
            CPRIM_UNROLL
            for (uint32_t i = 0; i < steps; ++i) {
                const uint32_t kept = logical_ballot(keeps[i]);
                // One that stays is not written, since the next item's test may be reading it.
                if (const uint32_t to = end + count_bits(kept & lanes_below);
                    keeps[i] && to != own + i * logical_lanes) {
                    Test::words()[to] = words[i];
                }
                end += count_bits(kept);
            }
        }
        return end - begin();
    }

    // The stores start at multiples of the wave's width.
    static CPRIM_DEVICE void write(const cprim_out &output, uint64_t to, uint32_t kept) {
        const auto count = static_cast<int32_t>(fitting(output, to, kept));
        for (auto j = static_cast<int32_t>(lane() - to % logical_lanes); j < count;
             j += logical_lanes) {
            if (j >= 0) {
                (static_cast<Word *>(output.data) + to)[j] = (Test::words() + begin())[j];
            }
        }
    }

    static CPRIM_DEVICE uint32_t lane() { return threadIdx.x % logical_lanes; }

private:
    static CPRIM_DEVICE uint32_t begin() { return threadIdx.x / logical_lanes * items; }
};

template <class Test>
CPRIM_FLATTEN __global__ void CPRIM_LAUNCH_BOUNDS(tile_threads, CPRIM_TILE_BLOCKS, CPRIM_TILE_BYTES)
    keep(const CPRIM_GRID_CONSTANT cprim_mark_job job,
         const CPRIM_GRID_CONSTANT cprim_one_pass pass) {
    using Share = WaveShare<Test>;
    const uint64_t items = count_items(job);
    const LookBack look_back(pass.look_back, pass.most_tiles);
    const Test test(job);
    uint32_t kept = 0;
    uint64_t to = 0;
    look_back.for_each_tile(
        items, waves * Share::items,
        [&](uint64_t number, uint64_t first, uint32_t count) {
            test.load(job.tested, first, count);
            kept = Share::compact(job, test, first, count);
            const Scanned<uint32_t> sums =
                block_exclusive_sum<tile_threads>(Share::lane() == logical_lanes - 1 ? kept : 0);
            const uint64_t before = look_back.before(number, sums.total, Plus{}, 0);
            to = before + sums.before;
            if (first + count == items && threadIdx.x == 0) {
                write_marked(job.marks, before + sums.total);
            }
        },
        [&](uint64_t /*first*/, uint32_t /*count*/) { Share::write(pass.output, to, kept); });
}

} // namespace

hipError_t cprim_launch_one_pass(const cprim_mark_job *job, const cprim_one_pass *pass,
                                 uint32_t most_blocks, hipStream_t stream) {
    const LaunchShape shape{
        grid_for(pass->most_tiles < most_blocks ? pass->most_tiles : most_blocks), tile_threads,
        stream, tile_alignment + CPRIM_TILE_BYTES};
    return with_register(job->how.scalar_bytes, [&](auto word) {
        return with_scalar_test<decltype(word)>(*job, [&](auto *test) {
            return launch(keep<std::remove_pointer_t<decltype(test)>>, shape, *job, *pass);
        });
    });
}
