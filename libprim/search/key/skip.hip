// Equality on packed items with a long key, without reading most of the input.
//
// The input is probed with one aligned 16-byte load every `stride` bytes. As the key is at least
// stride + 15 bytes long, every match contains a whole probe, less than `stride` bytes from its
// start. So a table of the key's first 16-byte substrings, its grams, turns a probe into the starts
// that it allows: usually none. A block verifies those together.
//
// A key that repeats itself, in an input like it, makes many. The kernel then gives up.
#include "search/key/key.hpp"

namespace cprim::search {
namespace {

// A thread may visit this many grams at once, and this many a probe on average.
constexpr uint32_t most_visits = 32;
constexpr uint32_t visits_per_probe = 4;
constexpr uint32_t most_candidates = 64; // in a round

// Grams are chained by bucket. A link is a gram's number plus 1, or 0 at the chain's end.
class GramTable {
public:
    static CPRIM_DEVICE uint32_t hash_of(const Vector &gram) {
        uint64_t hash = gram.pair(0) * 0x9e3779b97f4a7c15;
        hash = (hash ^ hash >> 32 ^ gram.pair(2)) * 0xbf58476d1ce4e5b9;
        return static_cast<uint32_t>((hash ^ hash >> 32) * 0x94d049bb133111eb >> 32);
    }

    // The first grams lie at the key's edge, and are slow to read. They go to the last wave,
    // because the first has the key's ends to read.
    CPRIM_DEVICE void build(Key &key, uint32_t stride, uint32_t scalar_bytes) {
        CPRIM_NO_UNROLL
        for (uint32_t i = threadIdx.x; i < 1U << bucket_bits; i += blockDim.x) {
            buckets_[i] = 0;
        }
        __syncthreads();
        if (threadIdx.x < wave_size()) {
            key.assign(0, key.length);
        }
        CPRIM_NO_UNROLL
        for (uint32_t i = blockDim.x - 1 - threadIdx.x; i * scalar_bytes < stride;
             i += blockDim.x) {
            const uint32_t hash = hash_of(key.bytes.read<4>(i * scalar_bytes));
            grams()[i] =
                hash << link_bits | atomicExch(&buckets_[hash >> (32 - bucket_bits)], i + 1);
        }
        __syncthreads();
    }

    // Calls `take` with each gram that may have that hash, in at most limit + 1 steps. Returns the
    // steps.
    template <class Take>
    CPRIM_DEVICE uint32_t visit(uint32_t hash, uint32_t limit, Take take) const {
        uint32_t visits = 0;
        for (uint32_t link = buckets_[hash >> (32 - bucket_bits)]; link != 0 && visits <= limit;
             ++visits) {
            const uint32_t gram = grams()[link - 1];
            if ((gram ^ hash << link_bits) >> link_bits == 0) {
                take(link - 1);
            }
            link = gram % (1U << link_bits);
        }
        return visits;
    }

private:
    static constexpr unsigned bucket_bits = 12;
    static constexpr unsigned link_bits = 13;
    static_assert(CPRIM_SKIP_GRAMS < 1 << link_bits);

    // The low bits of each hash, above a link. They take only the room that the key needs, so that
    // two blocks with few fit in 64 KiB.
    static CPRIM_DEVICE uint32_t *grams() { return reinterpret_cast<uint32_t *>(dynamic_shared()); }

    uint32_t buckets_[1 << bucket_bits];
};

CPRIM_DEVICE bool has_both_ends(const InputBytes &input, const Key &key, uint64_t start) {
    const Vector head = input.fetch<4>(start);
    const Vector tail = input.fetch<4>(start + key.length - vector_bytes);
    return leading_zero_bytes(input.canonical(head) ^ key.storage.head[0]) +
               leading_zero_bytes(input.canonical(tail) ^ key.storage.tail) ==
           2 * vector_bytes;
}

// By the whole block, with a share of the key for each wave.
CPRIM_DEVICE bool has_middle(const InputBytes &input, const Key &key, uint64_t start) {
    const uint64_t end = key.length - vector_bytes;
    const uint64_t share = (end * wave_size() / blockDim.x / tile_bytes() + 1) * tile_bytes();
    const uint64_t first = smaller(vector_bytes + wave_in_block() * share, end);
    const uint64_t length = smaller(end - first, share);
    const bool differs = agreement(input, start + first, key.bytes, first, length) < length;
    return __syncthreads_or(differs) == 0;
}

__global__ void __launch_bounds__(CPRIM_SKIP_THREADS)
    skip(const CPRIM_GRID_CONSTANT cprim_search_job job) {
    CPRIM_SHARED(GramTable, table);
    CPRIM_SHARED(KeyStorage, storage);
    CPRIM_SHARED(uint64_t[most_candidates], candidates);
    CPRIM_SHARED(uint32_t, candidate_count);
    const cprim_comparison &how = job.how;
    const InputBytes input = input_of(job);
    Key key{keys_of(job), storage, 0, job.sweep.key.count * how.item_bytes};
    Sink sink(job.sweep, job.sweep.goal);

    // A probe answers for the `stride` starts up to its own offset.
    const uint32_t stride = job.probe_stride;
    const uint64_t last_start = input.size() - key.length;
    const uint32_t first_probe = stride - 1 - input.skew_at(stride - 1, vector_bytes);
    const uint64_t probes = (last_start + stride - 1 - first_probe) / stride + 1;
    const bool backwards = job.sweep.goal == CPRIM_GOAL_LAST;
    const auto offset_of = [&](uint64_t probe) {
        probe = smaller(probe, probes - 1);
        return first_probe + (backwards ? probes - 1 - probe : probe) * stride;
    };

    // Each round loads the next round's probe, and the first is on its way while the table is
    // built.
    const uint32_t step = gridDim.x * blockDim.x;
    uint64_t first = blockIdx.x * blockDim.x;
    Vector upcoming = input.load_vectors<4>(offset_of(first + threadIdx.x));
    if (threadIdx.x == 0) {
        candidate_count = 0;
    }
    table.build(key, stride, how.scalar_bytes);

    const uint64_t candidate_cost = key.length + CPRIM_SKIP_CANDIDATE_BYTES;
    uint64_t credit = 3 * candidate_cost;
    uint32_t visits_left = most_visits;
    for (; first < probes; first += step) {
        const uint32_t hash = GramTable::hash_of(input.canonical(upcoming));
        upcoming = input.load_vectors<4>(offset_of(first + step + threadIdx.x));
        credit += blockDim.x * stride / 2;
        visits_left = smaller(visits_left + visits_per_probe, most_visits);
        bool has_gram = false;
        const auto note_gram = [&](uint32_t /*gram*/) { has_gram = true; };
        const uint32_t visits =
            first + threadIdx.x < probes ? table.visit(hash, visits_left, note_gram) : 0;
        // Blocks are few and rounds are long, so each round polls, as late as it can.
        const uint64_t nearest = offset_of(first);
        sink.open({divide(larger(nearest, stride) - stride, how.item_bytes),
                   divide(nearest, how.item_bytes) + 1});
        const bool is_outdone = sink.is_beaten_by(sink.poll(threadIdx.x == 0));
        const bool is_crowded = visits > visits_left;
        if (__syncthreads_or(has_gram || is_crowded || is_outdone) == 0) {
            continue;
        }
        if (__syncthreads_or(is_outdone) != 0) {
            break;
        }
        if (has_gram && !is_crowded) {
            visits_left -= table.visit(hash, visits_left, [&](uint32_t gram) {
                const uint64_t start = offset_of(first + threadIdx.x) - gram * how.scalar_bytes;
                if (start <= last_start &&
                    divide(start, how.item_bytes) * how.item_bytes == start &&
                    has_both_ends(input, key, start)) {
                    if (const uint32_t i = atomicAdd(&candidate_count, 1U); i < most_candidates) {
                        candidates[i] = start;
                    }
                }
            });
        }
        const bool gives_up = __syncthreads_or(is_crowded) != 0;
        const uint32_t count = candidate_count;
        if (gives_up || count > most_candidates || count * candidate_cost > credit) {
            if (threadIdx.x < wave_size()) {
                sink.give_up();
            }
            break;
        }
        credit -= count * candidate_cost;
        for (uint32_t i = 0; i < count; ++i) {
            const uint64_t start = candidates[i];
            if (has_middle(input, key, start) && threadIdx.x < wave_size()) {
                sink.take(divide(start, how.item_bytes), threadIdx.x == 0 ? 1 : 0);
            }
        }
        if (count != 0 && threadIdx.x == 0) {
            candidate_count = 0;
        }
    }
    note_engine(CPRIM_ENGINE_SKIP);
    sink.finish();
}

} // namespace

extern "C" hipError_t cprim_launch_skip(const cprim_search_job *job, hipStream_t stream) {
    const size_t gram_bytes = job->probe_stride / job->how.scalar_bytes * sizeof(uint32_t);
    return launch(skip, {job->sweep.blocks, job->sweep.threads, stream, gram_bytes}, *job);
}

} // namespace cprim::search
