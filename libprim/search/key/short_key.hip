// Lists the matches of a key of up to 8 bytes in one pass, with no bitmap. Such keys are often
// common in their input, where a filter saves nothing. So every start is compared in registers.
//
// A block takes a batch of tiles, keeps their masks, and learns where its positions go by looking
// back.
#include "device/look_back.hpp"
#include "search/common/list.hpp"
#include "search/key/masks.hpp"

namespace cprim::search {
namespace {

constexpr uint32_t threads = CPRIM_SHORT_KEY_THREADS;
constexpr uint32_t key_words = CPRIM_SHORT_KEY_BYTES / 4;
constexpr uint32_t wave_tiles = CPRIM_SHORT_KEY_BATCH_BYTES / (threads * lane_bytes);
constexpr uint32_t rounds = wave_tiles / MaskRows::rows;

// A round is as many tiles as are listed at once.
CPRIM_DEVICE MaskRows &masks_of(uint32_t round) {
    CPRIM_SHARED(MaskRows[rounds * threads], masks);
    return masks[round * threads + threadIdx.x];
}

// Makes the masks of the wave's tiles, and returns the lane's matches.
template <unsigned Step>
CPRIM_DEVICE uint32_t match_tiles(const cprim_search_job &job, const Words<key_words> &key,
                                  uint64_t origin) {
    constexpr uint32_t loaded = lane_words + key_words;
    const InputBytes input = input_of(job);
    const auto length = static_cast<uint32_t>(job.packed_key);
    uint32_t matches = 0;
    const auto match = [&](uint32_t tile, const Words<loaded> &words, uint32_t starts) {
        const uint32_t mask = find_substring<Step>(input.canonical(words), key, length) & starts;
        masks_of(tile / MaskRows::rows).mask[tile % MaskRows::rows] = mask;
        matches += count_bits(mask);
    };
    uint64_t mine = origin + lane_number() * lane_bytes;
    if (input.has_packed(origin, wave_tiles * tile_bytes() + CPRIM_SHORT_KEY_BYTES)) {
        CPRIM_NO_UNROLL
        for (uint32_t tile = 0; tile < wave_tiles; tile += 2, mine += 2 * tile_bytes()) {
            // With more on their way at once, fewer blocks would fit.
            const auto first = input.load_vectors<loaded>(mine);
            const auto second = input.load_vectors<loaded>(mine + tile_bytes());
            match(tile, first, job.item_starts);
            match(tile + 1, second, job.item_starts);
        }
    } else {
        CPRIM_NO_UNROLL
        for (uint32_t tile = 0; tile < wave_tiles; ++tile, mine += tile_bytes()) {
            match(tile, input.fetch<loaded, vector_bytes>(mine),
                  job.item_starts & bits_within(mine, {0, job.packed_input - length + 1}));
        }
    }
    return matches;
}

template <unsigned Step>
CPRIM_FLATTEN __global__ void CPRIM_LAUNCH_BOUNDS(threads, CPRIM_SHORT_KEY_BLOCKS)
    list_short_key(const CPRIM_GRID_CONSTANT cprim_search_job job,
                   const CPRIM_GRID_CONSTANT cprim_short_key_pass pass) {
    const cprim_listing &listing = pass.listing;
    const KeyBytes keys = keys_of(job);
    const Words<key_words> key = keys.canonical(keys.gather<key_words>(0));
    const uint32_t skew = input_of(job).skew_at(0, CPRIM_LINE_BYTES);
    const uint64_t bytes = skew + job.packed_input;
    const uint32_t round_bytes = MaskRows::rows * tile_bytes();
    // Where the wave's tiles of a round begin in the input. It may have wrapped below 0.
    const auto origin_of = [&](uint64_t batch, uint32_t round) {
        return batch + (wave_in_block() * rounds + round) * round_bytes - skew;
    };
    const LookBack look_back(pass.look_back, pass.most_batches);
    uint64_t before = 0; // the matches before the wave's, or nowhere if it has none to list
    look_back.for_each_tile(
        bytes, CPRIM_SHORT_KEY_BATCH_BYTES,
        [&](uint64_t number, uint64_t first, uint32_t count) {
            const uint32_t matches = match_tiles<Step>(job, key, origin_of(first, 0));
            const Scanned<uint32_t> sums = block_exclusive_sum<threads>(matches);
            const bool is_last = first + count == bytes;
            if (sums.total == 0 && !is_last) {
                look_back.skip(number, Plus{}, 0);
                before = nowhere;
                return;
            }
            const uint64_t earlier = look_back.before(number, sums.total, Plus{}, 0);
            before = earlier + shuffle_word(sums.before, 0);
            if (is_last && threadIdx.x == 0 && listing.total.data != nullptr) {
                store_position(listing.total, 0, earlier + sums.total);
            }
        },
        [&](uint64_t first, uint32_t /*count*/) {
            const uint32_t item_bits = lowest_bit(job.how.item_bytes);
            CPRIM_NO_UNROLL
            for (uint32_t round = 0; round < rounds && before < listing.positions.count; ++round) {
                const MaskRows own = masks_of(round);
                if (wave_any((own.mask[0] | own.mask[1] | own.mask[2] | own.mask[3]) != 0)) {
                    const uint64_t origin = origin_of(first, round);
                    before +=
                        list_masks<threads>(own, listing.positions, before, [&](uint32_t byte) {
                            return listing.origin + ((origin + byte) >> item_bits);
                        });
                }
            }
        });
    note_engine(CPRIM_ENGINE_SHORT_KEY);
}

} // namespace

extern "C" hipError_t cprim_launch_short_key(const cprim_search_job *job,
                                             const cprim_short_key_pass *pass, hipStream_t stream) {
    const LaunchShape shape{grid_for(job->sweep.blocks), threads, stream};
    return with_step(job->how, [&](auto step) {
        return launch(list_short_key<decltype(step)::value>, shape, *job, *pass);
    });
}

} // namespace cprim::search
