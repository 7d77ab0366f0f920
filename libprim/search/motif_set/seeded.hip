// Looks up every window of the input among the seeds' keys.
//
// A wave turns a tile into codes in shared memory. For each shape, a lane then marks those of its
// 32 windows that pass the guards or the Bloom filter, and the wave deals the marked ones out
// evenly. A key that is found is checked on a word of codes first, and only then on the bytes.
// Several seeds may find one match, so it belongs to the first that has few enough mismatches.
#include "device/bytes.hpp"
#include "device/work_list.hpp"
#include "search/motif/one_start.hpp"
#include "search/motif_set/sink.hpp"

namespace cprim::search {
namespace {

constexpr uint32_t threads = 512;
constexpr uint32_t unit_blocks = 2;
constexpr uint32_t block_bytes = 42 * 1024;
constexpr uint32_t lane_codes = CPRIM_WORD_CODES;
// In a mask of codes, each has its lower bit.
constexpr uint64_t each_code = 0x5555'5555'5555'5555;

// The first and the last lane only hold what lies around the others' windows.
__host__ CPRIM_DEVICE uint32_t tile_windows(uint32_t lanes) {
    return (lanes - 2) * lane_codes;
}

CPRIM_DEVICE uint32_t codes_of(const uint32_t *four_words) {
    uint32_t codes = 0;
    CPRIM_UNROLL
    for (unsigned i = 0; i < 4; ++i) {
        // The product has the four codes side by side in its highest byte.
        codes |= (four_words[i] & CPRIM_CODE_BITS * 0x01010101U) * 0x00820820 >> 24 << 8 * i;
    }
    return codes;
}

class CodeTile {
public:
    // With a word to spare for each wave, which the last read may touch.
    using Storage = uint32_t[2 * threads + threads / min_wave_size];

    CPRIM_DEVICE explicit CodeTile(Storage &storage)
        : words_(storage + wave_in_block() * (2 * wave_size() + 1)) {}

    CPRIM_DEVICE void fill(const Words<lane_codes / 4> &bytes) const {
        wave_sync();
        words_[2 * lane_number()] = codes_of(bytes.word);
        words_[2 * lane_number() + 1] = codes_of(bytes.word + 4);
        wave_sync();
    }

    // Sixteen codes, and a word of them.
    CPRIM_DEVICE uint32_t half_at(uint32_t i) const {
        return __funnelshift_r(words_[i / 16], words_[i / 16 + 1], 2 * i);
    }
    CPRIM_DEVICE uint64_t word_at(uint32_t i) const {
        return half_at(i) | uint64_t{half_at(i + 16)} << 32;
    }

private:
    uint32_t *words_;
};

// Counting from 0, and from the lowest.
CPRIM_DEVICE uint32_t nth_set_bit(uint64_t bits, uint32_t nth) {
    const uint32_t in_low = count_bits(static_cast<uint32_t>(bits));
    uint32_t bit = nth >= in_low ? 32 : 0;
    nth -= nth >= in_low ? in_low : 0;
    const auto word = static_cast<uint32_t>(bits >> bit);
    CPRIM_UNROLL
    for (uint32_t half = 16; half != 0; half /= 2) {
        const uint32_t in_half = count_bits(word >> bit % 32 & low_bits(half));
        bit += nth >= in_half ? half : 0;
        nth -= nth >= in_half ? in_half : 0;
    }
    return bit;
}

CPRIM_DEVICE uint32_t key_mask(const cprim_seed_shape &shape) {
    return low_bits(2 * shape.width);
}

// These two mark the windows that start at the 32 codes from `first` on.
CPRIM_DEVICE uint64_t pass_guards(const CodeTile &tile, uint32_t first,
                                  const cprim_seed_shape &shape) {
    uint64_t passed = each_code;
    CPRIM_NO_UNROLL
    for (uint32_t i = 0; i < shape.guard_count; ++i) {
        const cprim_guard guard = shape.guards[i];
        const uint64_t low = tile.word_at(first + static_cast<uint32_t>(guard.distance));
        const uint64_t high = low >> 1;
        const auto accepts = [&](unsigned code) { return 0 - uint64_t{guard.codes >> code & 1U}; };
        const auto choose = [](uint64_t by, uint64_t if_0, uint64_t if_1) {
            return (~by & if_0) | (by & if_1);
        };
        passed &=
            choose(high, choose(low, accepts(0), accepts(1)), choose(low, accepts(2), accepts(3)));
    }
    return passed;
}

CPRIM_DEVICE uint64_t pass_filter(const CodeTile &tile, uint32_t first, uint32_t mask,
                                  uint32_t shape_number, const uint32_t *filter) {
    uint64_t passed = 0;
    CPRIM_NO_UNROLL
    for (uint32_t half = 0; half < lane_codes; half += 16) {
        const uint32_t low = tile.half_at(first + half);
        const uint32_t high = tile.half_at(first + half + 16);
        uint32_t own = 0;
        CPRIM_UNROLL
        for (uint32_t i = 0; i < 16; ++i) {
            const uint32_t hash =
                CPRIM_KEY_HASH(__funnelshift_r(low, high, 2 * i) & mask, shape_number);
            if ((CPRIM_SEED_FILTER_MASK(hash) & ~filter[CPRIM_SEED_FILTER_WORD(hash)]) == 0) {
                own += 1U << 2 * i;
            }
        }
        passed |= uint64_t{own} << 2 * half;
    }
    return passed;
}

// Whether the motif matches there, and the seed is the one to report that.
CPRIM_DEVICE bool is_own_match(const cprim_motif_set_job &job, const cprim_seed &seed,
                               uint64_t start) {
    const Member member(job.index, seed.motif);
    if (member.tests.length > job.input.count - start) {
        return false;
    }
    const uint8_t *const bytes = static_cast<const uint8_t *>(job.input.data) + start;
    bool is_match = true;
    for_each_mismatch(member.tests, member.tables, bytes, true,
                      [&](uint32_t /*place*/) { is_match = false; });
    const cprim_seeding seeding = job.index.members[seed.motif].seeding;
    uint32_t mismatches = 0;
    uint64_t in_seeds = 0; // a byte for each
    for_each_mismatch(member.tests, member.tables, bytes, false, [&](uint32_t place) {
        const uint32_t number = (place - seeding.first_place) / seeding.width;
        in_seeds += number < seeding.count ? uint64_t{1} << 8 * number : 0;
        ++mismatches;
    });
    uint32_t owner = 0;
    while (owner < seeding.count &&
           (in_seeds >> 8 * owner & 0xff) >
               CPRIM_SEED_MISMATCHES(seeding.mismatches, seeding.count, owner)) {
        ++owner;
    }
    return is_match && mismatches <= member.tests.mismatches && owner == seed.number;
}

// For the window at code `i` of the tile, which is at `position` in the input.
CPRIM_DEVICE void look_up(const cprim_motif_set_job &job, const Range &starts, const CodeTile &tile,
                          uint32_t i, uint64_t position, uint32_t mask, uint32_t shape_number,
                          MotifSink &sink) {
    const cprim_motif_index &index = job.index;
    const uint32_t hash = CPRIM_KEY_HASH(tile.half_at(i) & mask, shape_number);
    const uint32_t *const bucket = index.buckets + (hash >> (32 - index.bucket_bits));
    const uint32_t end = load<uint32_t>(bucket + 1);
    CPRIM_NO_UNROLL
    for (auto slot = load<uint32_t>(bucket); slot < end; ++slot) {
        const auto key = load<cprim_seed_key>(index.keys + slot);
        if (key.hash != hash) {
            continue;
        }
        const cprim_seed seed = index.seeds[key.seed];
        const uint64_t differing = tile.word_at(i - seed.behind) ^ seed.codes;
        const uint64_t start = position - seed.place;
        if (count_bits((differing | differing >> 1) & seed.known) <= seed.mismatches &&
            seed.shape == shape_number && start - starts.begin < starts.size() &&
            is_own_match(job, seed, start)) {
            sink.take(start, seed.motif);
        }
    }
}

CPRIM_FLATTEN __global__ void CPRIM_LAUNCH_BOUNDS(threads, unit_blocks, block_bytes)
    search_seeded(const CPRIM_GRID_CONSTANT cprim_motif_set_job job) {
    CPRIM_SHARED(uint32_t[CPRIM_SEED_FILTER_WORDS], filter);
    CPRIM_SHARED(CodeTile::Storage, tile_storage);
    CPRIM_SHARED(MotifSink::Counts::Cache, cache);
    static_assert(sizeof filter + sizeof tile_storage + sizeof cache <= block_bytes);
    const Range starts = starts_of_pass(job);
    if (starts.size() == 0) {
        return;
    }
    for (uint32_t i = threadIdx.x; i < CPRIM_SEED_FILTER_WORDS; i += threads) {
        filter[i] = job.index.filter[i];
    }
    MotifSink sink(job, cache); // with a barrier
    const CodeTile tile(tile_storage);
    const InputBytes input(job.input, job.how, job.input.count);
    const uint32_t own = lane_number() * lane_codes;
    const bool has_windows = lane_number() != 0 && lane_number() != wave_size() - 1;
    const uint64_t step = tile_windows(wave_size());
    const uint64_t windows_end = smaller(starts.end + job.index.longest, job.input.count);
    // The first tile begins before the starts, and perhaps before the input.
    uint64_t origin = starts.begin - input.skew_at(starts.begin, vector_bytes) - lane_codes +
                      wave_number() * step;
    for (; static_cast<int64_t>(origin + lane_codes - windows_end) < 0;
         origin += wave_count() * step) {
        tile.fill(input.fetch<lane_codes / 4, vector_bytes>(origin + own));
        input.prefetch(origin + own + wave_count() * step);
        CPRIM_NO_UNROLL
        for (uint32_t number = 0; number < job.index.shape_count; ++number) {
            const cprim_seed_shape &shape = job.index.shapes[number];
            const uint32_t mask = key_mask(shape);
            const uint64_t marked = !has_windows ? 0
                                    : shape.guard_count != 0
                                        ? pass_guards(tile, own, shape)
                                        : pass_filter(tile, own, mask, number, filter);
            deal_to_lanes(count_bits(marked), [&](uint32_t owner, uint32_t nth, bool exists) {
                const uint64_t owners = wave_shuffle(marked, owner);
                if (exists) {
                    const uint32_t i = owner * lane_codes + nth_set_bit(owners, nth) / 2;
                    look_up(job, starts, tile, i, origin + i, mask, number, sink);
                }
            });
        }
    }
    sink.finish();
}

} // namespace

extern "C" hipError_t cprim_launch_seeded_motifs(const cprim_motif_set_job *job,
                                                 const cprim_device_traits *traits,
                                                 hipStream_t stream) {
    const uint32_t block_windows = threads / traits->wave_width * tile_windows(traits->wave_width);
    const unsigned blocks =
        resident_blocks(*traits, job->input.count / block_windows + 1, unit_blocks, block_bytes);
    return launch(search_seeded, {blocks, threads, stream}, *job);
}

} // namespace cprim::search
