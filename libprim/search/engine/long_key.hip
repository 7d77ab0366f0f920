// Equality with a key that is longer than a wave's share of the input, so that no wave can afford
// to read all of it. Four kernels do the work of fingerprint.hpp, with a segment for each wave:
//
//  1. Hash each segment, and the key.
//  2. Roll the hash through each segment, from a first value made of those. Note the first and last
//     candidate, and how many there are, in each span of half a key's length of starts.
//  3. Verify. Matches that close lie one period of the key apart. So a span's candidates all match
//     if the first does and the input keeps their spacing as its period, and then the span has no
//     other match. Each wave checks the bytes of its own segment.
//  4. Report the candidates if all were right, or else give up. With two hashes, that takes input
//     that was made to collide.
#include "search/engine/fingerprint.hpp"

namespace cprim::search {
namespace {

// This wave's part.
template <unsigned Step>
struct Segment {
    CPRIM_DEVICE Segment(const cprim_search_job &job, KeyStorage &storage, Sink &sink)
        : plan(job.long_key),
          search{job.how,
                 {job.sweep.input, job.how},
                 {{job.sweep.key, job.how}, storage, 0, job.sweep.key.count * job.how.item_bytes},
                 sink},
          skew(0 - search.tile_at(0)), first_tile(wave_number() * plan.segment_bytes - skew),
          bytes{wave_number() == 0 ? 0 : first_tile, first_tile + plan.segment_bytes},
          starts{bytes.begin, smaller(bytes.end, search.input.size() - search.key.length + 1)},
          hashed_words(Alignment<Step>::hashed_words(search.key.length)) {}

    CPRIM_DEVICE uint64_t span_of(uint64_t start) const {
        return smaller((start + skew) / plan.span_bytes, plan.span_count - 1);
    }

    const cprim_long_key &plan;
    Search<Step> search;
    const uint64_t skew, first_tile;
    const Range bytes, starts; // the second may end before it begins
    const uint64_t hashed_words;
};

// A span's candidates, if they are evenly spaced.
struct Progression {
    uint64_t first, last, count;
    uint64_t step; // 0 for fewer than two

    CPRIM_DEVICE explicit Progression(const cprim_candidate_span &span)
        : first(~span.first_complement), last(span.last), count(span.count),
          step(count > 1 ? (last - first) / (count - 1) : 0) {}
};

template <unsigned Which>
CPRIM_DEVICE uint32_t shifted(uint32_t hash, uint64_t words) {
    return multiply_add(hash, power(Hash<Which>::base, words), 0);
}

template <unsigned Step>
__global__ void __launch_bounds__(CPRIM_SWEEP_THREADS, CPRIM_SWEEP_BLOCKS_PER_UNIT)
    hash_segments(const CPRIM_GRID_CONSTANT cprim_search_job job) {
    if (!is_needed(job)) {
        return;
    }
    using Lie = Alignment<Step>;
    CPRIM_SHARED(KeyStorage, unused);
    Sink sink(job.sweep, job.sweep.goal);
    const Segment<Step> segment(job, unused, sink);
    const cprim_long_key &plan = job.long_key;
    for (uint64_t i = blockIdx.x * blockDim.x + threadIdx.x; i < plan.span_count;
         i += gridDim.x * blockDim.x) {
        plan.spans[i] = {};
        if (i == 0) {
            job.state->refuted = 0;
        }
    }

    // The words that a start's hash covers are some whole segments, and the head of the next.
    const uint64_t head_words = segment.hashed_words % (plan.segment_bytes / 4);
    const uint64_t rest_words = plan.segment_bytes / 4 - head_words;
    const InputBytes &input = segment.search.input;
    const WordHasher<4, 1, 2> head(input, segment.first_tile, head_words);
    const WordHasher<4, 1, 2> rest(input, segment.first_tile + 4 * head_words, rest_words);
    if (lane_number() == 0) {
        plan.hashes[wave_number()] = {
            {head.hash[0][0], head.hash[1][0]},
            {multiply_add(head.hash[0][0], power(Hash<0>::base, rest_words), rest.hash[0][0]),
             multiply_add(head.hash[1][0], power(Hash<1>::base, rest_words), rest.hash[1][0])}};
    }

    const uint64_t share = (segment.hashed_words / wave_count() / tile_bytes() + 1) * tile_bytes();
    if (const uint64_t first = wave_number() * share; first < segment.hashed_words) {
        const uint64_t count = smaller(segment.hashed_words - first, share);
        const WordHasher<Step, Lie::shifts, 2> key(segment.search.key.bytes,
                                                   Lie::first_hashed_byte + 4 * first, count);
        const uint64_t after = segment.hashed_words - first - count;
        const uint32_t weights[] = {power(Hash<0>::base, after), power(Hash<1>::base, after)};
        CPRIM_UNROLL
        for (unsigned i = 0; i < 2 * Lie::shifts; ++i) {
            if (lane_number() == 0) {
                atomicAdd(&job.counters->key_hashes[i % 2][i / 2],
                          multiply_add(key.hash[i % 2][i / 2], weights[i % 2], 0) + 0ULL);
            }
        }
    }
}

template <unsigned Which>
CPRIM_DEVICE RollingHash<Which> start_rolling(const cprim_long_key &plan, uint64_t words) {
    const cprim_segment_hashes *const hashes = plan.hashes + wave_number();
    const uint64_t segment_words = plan.segment_bytes / 4;
    const uint64_t whole = words / segment_words;
    const uint64_t share = whole / wave_size() + 1;
    const uint64_t end = smaller((lane_number() + 1) * share, whole);
    const uint32_t weight = power(Hash<Which>::base, segment_words);
    uint32_t own = 0;
    for (uint64_t i = lane_number() * share; i < end; ++i) {
        own = multiply_add(own, weight, hashes[i].whole[Which]);
    }
    const uint64_t sum = wave_sum(uint64_t{shifted<Which>(own, words - end * segment_words)});
    return {RollingHash<Which>::removal(words),
            static_cast<uint32_t>((sum + hashes[whole].head[Which]) % modulus)};
}

template <unsigned Step>
__global__ void __launch_bounds__(CPRIM_SWEEP_THREADS, CPRIM_SWEEP_BLOCKS_PER_UNIT)
    propose(const CPRIM_GRID_CONSTANT cprim_search_job job) {
    if (!is_needed(job)) {
        return;
    }
    CPRIM_SHARED(KeyStorage[block_waves], storage);
    CPRIM_SHARED(uint32_t[2][4], key_hashes);
    if (const uint32_t i = threadIdx.x; i < 8) {
        key_hashes[i / 4][i % 4] =
            static_cast<uint32_t>(job.counters->key_hashes[i / 4][i % 4] % modulus);
    }
    __syncthreads();
    Sink sink(job.sweep, job.sweep.goal);
    Segment<Step> segment(job, storage[threadIdx.x / wave_size()], sink);
    Search<Step> &search = segment.search;
    const Range &starts = segment.starts;
    if (starts.begin >= starts.end) {
        return;
    }
    search.key.assign(0, search.key.length);
    HashedTile<Step>::prepare(search.key);
    auto first_hash = start_rolling<0>(job.long_key, segment.hashed_words);
    auto second_hash = start_rolling<1>(job.long_key, segment.hashed_words);
    uint64_t tile = segment.first_tile;
    for (uint64_t span = segment.span_of(tile); span <= segment.span_of(starts.end - 1); ++span) {
        const uint64_t end =
            smaller((span + 1) * job.long_key.span_bytes, starts.end + segment.skew);
        cprim_candidate_span found{};
        for (; tile + segment.skew < end; tile += tile_bytes()) {
            const uint64_t mine = tile + lane_number() * lane_bytes;
            const HashedTile<Step> words(search, mine, starts.end);
            uint32_t mask = words.candidates(words.roll(first_hash), key_hashes[0]);
            mask &= words.candidates(words.roll(second_hash), key_hashes[1]);
            if (mask != 0 && (mask = search.clip(mine, mask, starts)) != 0) {
                found = {larger(found.first_complement, ~(mine + lowest_bit(mask))),
                         mine + bit_width(mask) - 1, found.count + count_bits(mask)};
            }
        }
        if (found.count != 0) {
            cprim_candidate_span &all = job.long_key.spans[span];
            atomicMax(&all.first_complement, found.first_complement);
            atomicMax(&all.last, found.last);
            atomicAdd(&all.count, found.count);
        }
    }
}

template <unsigned Step>
__global__ void __launch_bounds__(CPRIM_SWEEP_THREADS, CPRIM_SWEEP_BLOCKS_PER_UNIT)
    verify(const CPRIM_GRID_CONSTANT cprim_search_job job) {
    if (!is_needed(job)) {
        return;
    }
    if (blockIdx.x == 0 && threadIdx.x < 8) {
        job.counters->key_hashes[threadIdx.x / 4][threadIdx.x % 4] = 0;
    }
    CPRIM_SHARED(KeyStorage, unused);
    Sink sink(job.sweep, job.sweep.goal);
    const Segment<Step> segment(job, unused, sink);
    const Key &key = segment.search.key;
    // Whether the input's bytes in the range, as far as they are this wave's, equal those of
    // `other` at offsets that are less by `back`.
    const auto agrees = [&](Range range, const auto &other, uint64_t back) {
        range = {larger(range.begin, segment.bytes.begin), smaller(range.end, segment.bytes.end)};
        return range.begin >= range.end ||
               agreement(segment.search.input, range.begin, other, range.begin - back,
                         range.size()) == range.size();
    };
    const cprim_candidate_span *const spans = job.long_key.spans;
    bool holds = true;
    for (uint64_t i = segment.span_of(larger(segment.bytes.begin, key.length) - key.length);
         holds && i <= segment.span_of(segment.bytes.end); ++i) {
        if (spans[i].count == 0) {
            continue;
        }
        // A progression that goes on from the span before has only its new bytes to check.
        const Progression own(spans[i]);
        const Progression before(i > 0 ? spans[i - 1] : cprim_candidate_span{});
        const bool goes_on = before.step != 0 && own.first - before.last == before.step &&
                             (own.step == 0 || own.step == before.step);
        const uint64_t period = goes_on ? before.step : own.step;
        const uint64_t from = goes_on ? before.last + key.length : own.first + period;
        holds =
            own.first + own.step * (own.count - 1) == own.last &&
            divide(period, job.how.item_bytes) * job.how.item_bytes == period &&
            (goes_on || agrees({own.first, own.first + key.length}, key.bytes, own.first)) &&
            (period == 0 || agrees({from, own.last + key.length}, segment.search.input, period));
    }
    if (!holds && lane_number() == 0) {
        atomicOr(&job.state->refuted, 1U);
    }
}

template <unsigned Step>
__global__ void __launch_bounds__(CPRIM_SWEEP_THREADS)
    report(const CPRIM_GRID_CONSTANT cprim_search_job job) {
    if (!is_needed(job)) {
        return;
    }
    CPRIM_SHARED(KeyStorage, unused);
    Sink sink(job.sweep, job.sweep.goal);
    Segment<Step> segment(job, unused, sink);
    const Range &starts = segment.starts;
    if (job.state->refuted != 0) {
        sink.give_up();
    } else if (starts.begin < starts.end) {
        sink.open(
            {divide(starts.begin, job.how.item_bytes), divide(starts.end, job.how.item_bytes) + 1});
        for (uint64_t i = segment.span_of(starts.begin); i <= segment.span_of(starts.end - 1);
             ++i) {
            const Progression matches(job.long_key.spans[i]);
            const Range own{larger(matches.first, starts.begin),
                            smaller(matches.last + 1, starts.end)};
            for (uint64_t tile = own.begin; tile < own.end && sink.wants_more();
                 tile += tile_bytes()) {
                const uint64_t mine = tile + lane_number() * lane_bytes;
                segment.search.report(mine,
                                      multiples(larger(matches.step, 1), mine - matches.first) &
                                          bits_within(mine, own));
            }
        }
    }
    sink.finish(CPRIM_ENGINE_LONG_KEY);
}

} // namespace
} // namespace cprim::search

hipError_t cprim_launch_long_key(const cprim_search_job *job, hipStream_t stream) {
    using namespace cprim::search;
    return with_step(job->how, [&](auto step) {
        constexpr unsigned Step = decltype(step)::value;
        hipError_t error = launch_job(hash_segments<Step>, *job, stream, job->sweep.is_fallback);
        for (JobKernel *const kernel : {propose<Step>, verify<Step>, report<Step>}) {
            error = error != hipSuccess ? error : launch_job(kernel, *job, stream, true);
        }
        return error;
    });
}
