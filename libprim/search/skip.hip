// Equality on packed items with a long key, without reading most of the input.
//
// The input is probed with one aligned 16-byte load every `stride` bytes. As the key is at least
// stride + 15 bytes long, every match contains a whole probe, less than `stride` bytes from its
// start. So a table of the key's first 16-byte substrings, its grams, turns a probe into the starts
// that it allows: usually none.
//
// A key that repeats itself, in an input like it, makes many. The stage then gives up, and the scan
// goes on.
#include "search/begin.hpp"
#include "search/packed.hpp"

#include <cprim/detail/search/confirm.hpp>

namespace cprim::search {
namespace {

// Grams are chained by bucket. A link is a gram's number plus 1, or 0 at the chain's end.
struct GramTable {
    static constexpr unsigned bucket_bits = 12;
    static constexpr unsigned link_bits = 13;
    static_assert(CPRIM_SKIP_GRAMS < 1 << link_bits);

    static CPRIM_DEVICE uint32_t bucket_of(uint32_t hash) { return hash >> (32 - bucket_bits); }
    static CPRIM_DEVICE uint32_t link_of(uint32_t gram) { return gram % (1U << link_bits); }
    static CPRIM_DEVICE bool has_hash(uint32_t gram, uint32_t hash) {
        return (gram ^ hash << link_bits) >> link_bits == 0;
    }

    uint32_t buckets[1 << bucket_bits];
    uint32_t grams[CPRIM_SKIP_GRAMS]; // the low bits of the hash, above a link
};

CPRIM_DEVICE uint32_t hash_gram(const PackedMatcher &matcher, const Chunk &gram) {
    const uint64_t low = half_of(gram, 0);
    const uint64_t high = half_of(gram, 1);
    uint64_t hash = (low & matcher.care_mask(low)) * 0x9e3779b97f4a7c15;
    hash = (hash ^ hash >> 32 ^ (high & matcher.care_mask(high))) * 0xbf58476d1ce4e5b9;
    return static_cast<uint32_t>((hash ^ hash >> 32) * 0x94d049bb133111eb >> 32);
}

CPRIM_DEVICE void clear(GramTable &table) {
    CPRIM_NO_UNROLL
    for (uint32_t i = threadIdx.x; i < 1U << GramTable::bucket_bits; i += blockDim.x) {
        table.buckets[i] = 0;
    }
    __syncthreads();
}

// The first grams lie at the key's edge, and are slow to read. They go to the last wave, because
// the first is setting up the confirmer meanwhile.
CPRIM_DEVICE void build(GramTable &table, const PackedMatcher &matcher, uint32_t stride,
                        uint32_t scalar_bytes) {
    CPRIM_NO_UNROLL
    for (uint32_t i = blockDim.x - 1 - threadIdx.x; i * scalar_bytes < stride; i += blockDim.x) {
        const uint32_t hash = hash_gram(matcher, matcher.key.read(i * scalar_bytes));
        table.grams[i] = hash << GramTable::link_bits |
                         atomicExch(&table.buckets[GramTable::bucket_of(hash)], i + 1);
    }
    __syncthreads();
}

// Walks a hash's chain, for at most `limit` steps and one more. Returns the steps, or 0 if no gram
// has that hash.
CPRIM_DEVICE uint32_t count_visits(const GramTable &table, uint32_t hash, uint32_t limit) {
    uint32_t visits = 0;
    bool found = false;
    for (uint32_t link = table.buckets[GramTable::bucket_of(hash)]; link != 0 && visits <= limit;
         ++visits) {
        const uint32_t gram = table.grams[link - 1];
        found |= GramTable::has_hash(gram, hash);
        link = GramTable::link_of(gram);
    }
    return found || visits > limit ? visits : 0;
}

// The starts that one probe allows.
struct Candidates {
    const GramTable &table;
    uint32_t hash, scalar_bytes;
    uint32_t probe; // its offset from the tile's origin
    uint32_t link;

    CPRIM_DEVICE bool any() const { return link != 0; }

    CPRIM_DEVICE bool next(uint32_t &start) {
        while (link != 0) {
            const uint32_t gram = table.grams[link - 1];
            start = probe - (link - 1) * scalar_bytes;
            link = GramTable::link_of(gram);
            if (GramTable::has_hash(gram, hash)) {
                return true;
            }
        }
        return false;
    }
};

// Where the probes lie. One answers for the `stride` starts up to its own offset, and its reach is
// the distance of the first of them along the sweep. The first probe answers for up to 15 starts
// that do not exist, which puts them all on aligned addresses; reaches count those too.
class Probes {
public:
    CPRIM_DEVICE Probes(const Stage &stage, const PackedMatcher &matcher, uint32_t stride)
        : stage_(stage), input_(matcher.input.data()), stride_(stride),
          starts_(matcher.input.size() - matcher.length() + 1) {}

    CPRIM_DEVICE uint32_t tile_starts() const { return blockDim.x * stride_; }
    CPRIM_DEVICE bool is_needed(uint64_t reach) const { return reach < starts_ + missing(); }

    // This thread's, in the tile whose first probe has that reach.
    CPRIM_DEVICE uint64_t mine(uint64_t reach) const { return reach + threadIdx.x * stride_; }

    CPRIM_DEVICE uint64_t offset_of(uint64_t reach) const {
        return stage_.backwards() ? starts_ - 1 + missing() - reach
                                  : reach + stride_ - 1 - missing();
    }

    CPRIM_DEVICE Chunk read(uint64_t reach) const {
        return load<Chunk>(input_ + offset_of(is_needed(reach) ? reach : 0));
    }

    CPRIM_DEVICE Tile tile_at(uint64_t reach) const {
        const uint32_t absent = reach == 0 ? missing() : 0;
        return stage_.tile_at(reach + absent - missing(), tile_starts() - absent, starts_);
    }

private:
    CPRIM_DEVICE uint32_t missing() const {
        const auto address = reinterpret_cast<uintptr_t>(input_);
        return static_cast<uint32_t>(stage_.backwards() ? 1 - starts_ - address : address - 1) %
               sizeof(Chunk);
    }

    const Stage &stage_;
    const unsigned char *input_;
    uint32_t stride_;
    uint64_t starts_;
};

// A block is one team.
__global__ void __launch_bounds__(CPRIM_SKIP_THREADS)
    skip(const CPRIM_GRID_CONSTANT cprim_search_job job,
         const CPRIM_GRID_CONSTANT cprim_comparison how,
         const CPRIM_GRID_CONSTANT cprim_search_stage launched) {
    CPRIM_SHARED(Confirmer<PackedMatcher>::Storage, storage);
    CPRIM_SHARED(GramTable, table);
    Stage stage(job, launched);
    const Items key{&job.key, 0, job.key.count};
    const PackedMatcher matcher(input_of(job), key, how);
    const Probes probes(stage, matcher, launched.probe_stride);
    const uint64_t step = uint64_t{gridDim.x} * probes.tile_starts();
    uint64_t reach = uint64_t{blockIdx.x} * probes.tile_starts();

    // Each round loads the next round's probe, and the first is on its way while the table is
    // built.
    Chunk upcoming = probes.read(probes.mine(reach));
    clear(table);
    Confirmer<PackedMatcher> confirmer(storage, matcher, stage);
    rule_out_nan(stage, key, how);
    build(table, matcher, launched.probe_stride, how.scalar_bytes);

    Budget budget{0, CPRIM_SKIP_TOLL_BYTES, 0};
    budget.earn(CPRIM_BUDGET_KEYS * (matcher.length() + CPRIM_SKIP_TOLL_BYTES));
    uint32_t visits_left = CPRIM_SKIP_ADVANCE_VISITS;
    for (; probes.is_needed(reach); reach += step) {
        const uint32_t hash = hash_gram(matcher, upcoming);
        upcoming = probes.read(probes.mine(reach + step));

        budget.earn(probes.tile_starts() / 2);
        visits_left = smaller(visits_left + CPRIM_SKIP_VISITS_PER_PROBE, CPRIM_SKIP_ADVANCE_VISITS);
        const uint32_t visits =
            probes.is_needed(probes.mine(reach)) ? count_visits(table, hash, visits_left) : 0;
        // Teams are few and rounds are long, so each round polls, as late as it can.
        const uint64_t polled = stage.poll_if(true);
        if (!Team::any(visits != 0 || polled != 0)) {
            continue;
        }
        const Tile tile = probes.tile_at(reach);
        if (Team::any(Stage::is_past(polled, matcher, tile.distance))) {
            break;
        }
        if (Team::any(visits > visits_left)) {
            stage.give_up(matcher.items_of(tile.distance));
            break;
        }
        visits_left -= visits;
        Candidates candidates{
            table, hash, how.scalar_bytes,
            static_cast<uint32_t>(probes.offset_of(probes.mine(reach)) - tile.origin),
            visits != 0 ? table.buckets[GramTable::bucket_of(hash)] : 0};
        if (!goes_on(stage, matcher, tile, confirmer.settle(candidates, tile, budget))) {
            break;
        }
        // From the cache. Holding it would take registers that confirming needs.
        upcoming = probes.read(probes.mine(reach + step));
    }
    stage.end(key.count);
}

} // namespace
} // namespace cprim::search

hipError_t cprim_launch_skip(const cprim_sweep *sweep, const cprim_search_stage *stage,
                             hipStream_t stream) {
    return cprim::search::launch_stage(cprim::search::skip, sweep, stage, stream);
}
