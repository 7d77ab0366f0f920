// Equality with a key that is long beside a wave's share of the input, so that no wave can afford
// to read all of it. Four kernels do the work of fingerprint.hpp, with a segment for each wave:
//
//  1. Hash each segment, and the key.
//  2. Roll the hash through each segment, from a first value made of those. Note the first and last
//     candidate, and how many there are, in each span of half a key's length of starts.
//  3. Verify. Matches that close lie one period of the key apart. So a span's candidates all match
//     if the first does and the input keeps their spacing as its period, and then the span has no
//     other match. If one is false, give up. With two hashes, that takes input made to collide.
//  4. Report the candidates, unless the sink says that a wave has given up.
#include "search/key/fingerprint.hpp"

namespace cprim::search {
namespace {

// This wave's part.
template <unsigned Step>
struct Segment {
    CPRIM_DEVICE Segment(const cprim_search_job &job, Sink &sink)
        : plan(job.long_key), search(job, sink), skew(0 - search.tile_at(0)),
          first_tile(wave_number() * plan.segment_bytes - skew),
          starts{wave_number() == 0 ? 0 : first_tile,
                 smaller(first_tile + plan.segment_bytes,
                         search.input.size() - search.key.length + 1)},
          hashed_words(HashedTile<Step>::hashed_words(search.key)) {}

    CPRIM_DEVICE uint64_t span_of(uint64_t start) const {
        return smaller((start + skew) / plan.span_bytes, plan.span_count - 1);
    }

    const cprim_long_key &plan;
    Search<Step> search;
    const uint64_t skew, first_tile;
    const Range starts; // it may end before it begins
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

// The hash of two runs of words, the second of which has that many.
template <class Hash>
CPRIM_DEVICE uint32_t concatenate(uint32_t first, uint32_t second, uint64_t words) {
    return Hash::multiply_add(first, power<Hash>(words), second);
}

template <unsigned Step>
__global__ void CPRIM_LAUNCH_BOUNDS(CPRIM_SWEEP_THREADS, CPRIM_SWEEP_BLOCKS_PER_UNIT)
    hash_segments(const CPRIM_GRID_CONSTANT cprim_search_job job) {
    if (!is_needed(job)) {
        return;
    }
    using Tile = HashedTile<Step>;
    Sink sink(job.sweep, job.sweep.goal);
    const Segment<Step> segment(job, sink);
    const cprim_long_key &plan = job.long_key;
    grid_stride_loop(plan.span_count, [&](uint64_t i) { plan.spans[i] = {}; });

    // The words that a start's hash covers are some whole segments, and the head of the next.
    const uint64_t head_words = segment.hashed_words % (plan.segment_bytes / 4);
    const uint64_t rest_words = plan.segment_bytes / 4 - head_words;
    const InputBytes &input = segment.search.input;
    const Hasher<4, 1, WordHash, PrimeHash> head(input, segment.first_tile, head_words);
    const Hasher<4, 1, WordHash, PrimeHash> rest(input, segment.first_tile + 4 * head_words,
                                                 rest_words);
    if (const uint32_t wave = wave_number(); lane_number() == 0) {
        plan.hashes[wave] = {
            {head.hash[0][0], head.hash[1][0]},
            {concatenate<WordHash>(head.hash[0][0], rest.hash[0][0], rest_words),
             concatenate<PrimeHash>(head.hash[1][0], rest.hash[1][0], rest_words)}};
    }

    const uint64_t share = (segment.hashed_words / wave_count() / tile_bytes() + 1) * tile_bytes();
    if (const uint64_t first = wave_number() * share; first < segment.hashed_words) {
        const uint64_t count = smaller(segment.hashed_words - first, share);
        const Hasher<Step, Tile::shifts, WordHash, PrimeHash> key(
            segment.search.key.bytes, Tile::first_hashed_byte + 4 * first, count);
        const uint64_t after = segment.hashed_words - first - count;
        auto &sums = job.counters->key_hashes;
        CPRIM_UNROLL
        for (unsigned i = 0; i < Tile::shifts; ++i) {
            if (lane_number() == 0) {
                atomicAdd(&sums[0][i], concatenate<WordHash>(key.hash[0][i], 0, after) + 0ULL);
                atomicAdd(&sums[1][i], concatenate<PrimeHash>(key.hash[1][i], 0, after) + 0ULL);
            }
        }
    }
}

template <class Hash>
CPRIM_DEVICE RollingHash<Hash> start_rolling(const cprim_long_key &plan, uint64_t words) {
    const cprim_segment_hashes *const hashes = plan.hashes + wave_number();
    const uint64_t segment_words = plan.segment_bytes / 4;
    const uint64_t whole = words / segment_words;
    const uint64_t share = whole / wave_size() + 1;
    const uint64_t end = smaller((lane_number() + 1) * share, whole);
    const uint32_t weight = power<Hash>(segment_words);
    uint32_t own = 0;
    for (uint64_t i = lane_number() * share; i < end; ++i) {
        own = Hash::multiply_add(own, weight, hashes[i].whole[Hash::number]);
    }
    const uint64_t sum = wave_sum(uint64_t{concatenate<Hash>(own, 0, words - end * segment_words)});
    return {RollingHash<Hash>::removal(words),
            Hash::reduce(sum + hashes[whole].head[Hash::number])};
}

template <unsigned Step>
__global__ void CPRIM_LAUNCH_BOUNDS(CPRIM_SWEEP_THREADS, CPRIM_EQUALITY_BLOCKS)
    propose(const CPRIM_GRID_CONSTANT cprim_search_job job) {
    CPRIM_SPILL_TO_SHARED();
    if (!is_needed(job)) {
        return;
    }
    CPRIM_SHARED(uint32_t[2][4], key_hashes);
    if (const uint32_t i = threadIdx.x; i < 4) {
        key_hashes[0][i] = WordHash::reduce(job.counters->key_hashes[0][i]);
        key_hashes[1][i] = PrimeHash::reduce(job.counters->key_hashes[1][i]);
    }
    __syncthreads();
    Sink sink(job.sweep, job.sweep.goal);
    Segment<Step> segment(job, sink);
    Search<Step> &search = segment.search;
    const Range &starts = segment.starts;
    if (starts.begin >= starts.end) {
        return;
    }
    search.key.assign(0, search.key.length);
    HashedTile<Step>::prepare(search.key, key_hashes[0]);
    auto first_hash = start_rolling<WordHash>(job.long_key, segment.hashed_words);
    auto second_hash = start_rolling<PrimeHash>(job.long_key, segment.hashed_words);
    uint64_t tile = segment.first_tile;
    HashedTile<Step, true> words(search, tile);
    for (uint64_t span = segment.span_of(tile); span <= segment.span_of(starts.end - 1); ++span) {
        const uint64_t end =
            smaller((span + 1) * job.long_key.span_bytes, starts.end + segment.skew);
        cprim_candidate_span found{};
        for (; tile + segment.skew < end; tile += tile_bytes()) {
            const uint64_t mine = tile + lane_number() * lane_bytes;
            words.advance();
            first_hash.roll(words.leaving, words.entering);
            second_hash.roll(words.leaving, words.entering);
            const Hashes first = first_hash.each(words.leaving, words.entering);
            if (!words.may_match(first, key_hashes[0])) {
                continue;
            }
            const Hashes second = second_hash.each(words.leaving, words.entering);
            const auto miss = [&](unsigned i, unsigned shift) {
                return (first.word[i] ^ key_hashes[0][shift]) |
                       (second.word[i] ^ key_hashes[1][shift]);
            };
            const uint32_t mask = search.clip(mine, words.candidates(miss), starts);
            if (mask != 0) {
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

// Whether all the candidates that cover any of those bytes are right about them.
template <unsigned Step>
CPRIM_DEVICE bool are_right_about(const Segment<Step> &segment, const Range &bytes) {
    const Search<Step> &search = segment.search;
    const Key &key = search.key;
    // Whether the input's bytes in the range equal those of `other` at offsets less by `back`.
    const auto agrees = [&](Range range, const auto &other, uint64_t back) {
        range = {larger(range.begin, bytes.begin), smaller(range.end, bytes.end)};
        return range.begin >= range.end ||
               agreement(search.input, range.begin, other, range.begin - back, range.size()) ==
                   range.size();
    };
    const cprim_candidate_span *const spans = segment.plan.spans;
    const uint64_t last_span = segment.span_of(bytes.end);
    bool holds = true;
    for (uint64_t i = segment.span_of(larger(bytes.begin, key.length) - key.length);
         holds && i <= last_span; ++i) {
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
        holds = own.first + own.step * (own.count - 1) == own.last &&
                divide(period, search.how.item_bytes) * search.how.item_bytes == period &&
                (goes_on || agrees({own.first, own.first + key.length}, key.bytes, own.first)) &&
                (period == 0 || agrees({from, own.last + key.length}, search.input, period));
    }
    return holds;
}

// Waves take short segments in turn, so that many share a lone match.
template <unsigned Step>
__global__ void CPRIM_LAUNCH_BOUNDS(CPRIM_SWEEP_THREADS, CPRIM_SWEEP_BLOCKS_PER_UNIT)
    verify(const CPRIM_GRID_CONSTANT cprim_search_job job) {
    if (!is_needed(job)) {
        return;
    }
    grid_stride_loop(8, [&](uint64_t i) { job.counters->key_hashes[i / 4][i % 4] = 0; });
    Sink sink(job.sweep, job.sweep.goal);
    Segment<Step> segment(job, sink);
    const uint64_t length = smaller(job.long_key.segment_bytes, CPRIM_SEGMENT_BYTES / 2);
    for (uint64_t at = wave_number() * length;
         at < segment.search.input.size() && sink.wants_more(); at += wave_count() * length) {
        if (!are_right_about(segment, {at, at + length})) {
            sink.give_up();
        }
    }
}

template <unsigned Step>
__global__ void __launch_bounds__(CPRIM_SWEEP_THREADS)
    report(const CPRIM_GRID_CONSTANT cprim_search_job job) {
    if (!is_needed(job)) {
        return;
    }
    Sink sink(job.sweep, job.sweep.goal);
    Segment<Step> segment(job, sink);
    const Range &starts = segment.starts;
    sink.open({divide(starts.begin, job.how.item_bytes), job.sweep.starts});
    for (uint64_t i = segment.span_of(starts.begin);
         starts.begin < starts.end && i <= segment.span_of(starts.end - 1) && sink.wants_more(true);
         ++i) {
        const Progression matches(job.long_key.spans[i]);
        const Range own{larger(matches.first, starts.begin), smaller(matches.last + 1, starts.end)};
        const uint64_t step = larger(matches.step, 1);
        if (own.begin < own.end && !sink.needs_positions()) {
            sink.add((own.end - 1 - matches.first) / step + 1 -
                     (own.begin - matches.first + step - 1) / step);
            continue;
        }
        for (uint64_t tile = own.begin; tile < own.end && sink.wants_more(); tile += tile_bytes()) {
            const uint64_t mine = tile + lane_number() * lane_bytes;
            segment.search.report(mine,
                                  multiples(step, mine - matches.first) & bits_within(mine, own));
        }
    }
    note_engine(CPRIM_ENGINE_LONG_KEY);
    sink.finish();
}

} // namespace

extern "C" hipError_t cprim_launch_long_key(const cprim_search_job *job, hipStream_t stream) {
    return with_step(job->how, [&](auto step) {
        constexpr unsigned Step = decltype(step)::value;
        CPRIM_TRY_LAUNCH(launch_job(hash_segments<Step>, *job, stream));
        CPRIM_TRY_LAUNCH(launch_job(propose<Step>, *job, stream, true));
        CPRIM_TRY_LAUNCH(launch_job(verify<Step>, *job, stream, true));
        return launch_job(report<Step>, *job, stream, true);
    });
}

} // namespace cprim::search
