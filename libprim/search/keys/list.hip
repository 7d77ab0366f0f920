// Lists every match, by position and then by key. A first pass counts each segment's matches, which
// tells where they go, and a second goes again through only the segments that have some to write.
#include "device/prefix_sums.hpp"
#include "search/keys/matcher.hpp"

namespace cprim::keys {
namespace {

__global__ void CPRIM_LAUNCH_BOUNDS(CPRIM_KEY_THREADS, CPRIM_KEY_BLOCKS)
    count(const CPRIM_GRID_CONSTANT cprim_key_job job, uint64_t *counts) {
    await_previous_kernel();
    uint64_t *own = nullptr;
    uint64_t matches = 0;
    match_all(
        job, job.segments,
        [&](uint64_t segment) {
            own = counts + segment;
            matches = 0;
            return segment_of(job, segment);
        },
        [&](uint32_t /*start*/, uint32_t key) { matches += job.set.keys[key].matches; },
        [&] { *own = matches; });
}

// Of a position's `which`, only the first is written: the longest key.
__global__ void CPRIM_LAUNCH_BOUNDS(CPRIM_KEY_THREADS, CPRIM_KEY_BLOCKS)
    list(const CPRIM_GRID_CONSTANT cprim_key_job job, const cprim_prefix_sums sums,
         const CPRIM_GRID_CONSTANT cprim_key_listing listing) {
    await_previous_kernel();
    const cprim_out &positions = listing.matches.positions;
    uint64_t origin = 0;
    uint64_t end = 0; // of the matches that are still to come
    const auto begin = [&](uint64_t segment) {
        const Range matches = output_range(sums, segment);
        const uint64_t first = matches.begin;
        end = matches.end;
        origin = listing.matches.origin + segment * job.segment_starts;
        return first < smaller(end, positions.count) ? segment_of(job, segment) : Task{};
    };
    const auto report = [&](uint32_t start, uint32_t key) {
        const uint64_t written_end = smaller(end, positions.count);
        end -= job.set.keys[key].matches;
        for (uint64_t i = end; i < written_end; ++i) {
            store_position(positions, i, origin + start);
        }
        if (end < written_end && listing.which.data != nullptr) {
            store_position(listing.which, end, key);
        }
    };
    match_all(job, job.segments, begin, report, [] {});
}

CPRIM_DEVICE uint64_t read_back(const cprim_out &out, uint64_t i) {
    return load_count(static_cast<const char *>(out.data) + i * count_bytes(out.type), out.type);
}

// Keeps the lowest `room` of the keys that it is given, in a part of an output, and sorts them.
class Heap {
public:
    CPRIM_DEVICE Heap(const cprim_out &out, uint64_t first, uint32_t room)
        : out_(out), first_(first), room_(room) {}

    CPRIM_DEVICE void offer(uint64_t key) {
        if (size_ < room_) {
            uint32_t hole = size_++;
            for (; hole > 0 && at((hole - 1) / 2) < key; hole = (hole - 1) / 2) {
                put(hole, at((hole - 1) / 2));
            }
            put(hole, key);
        } else if (key < at(0)) {
            replace_top(key);
        }
    }

    CPRIM_DEVICE void sort() {
        while (size_ > 1) {
            const uint64_t last = at(--size_);
            put(size_, at(0));
            replace_top(last);
        }
    }

private:
    CPRIM_DEVICE uint64_t at(uint32_t i) const { return read_back(out_, first_ + i); }
    CPRIM_DEVICE void put(uint32_t i, uint64_t key) const { store_position(out_, first_ + i, key); }

    CPRIM_DEVICE void replace_top(uint64_t key) const {
        uint32_t hole = 0;
        for (uint32_t child = 1; child < size_; hole = child, child = 2 * child + 1) {
            child += child + 1 < size_ && at(child + 1) > at(child) ? 1U : 0U;
            if (at(child) < key) {
                break;
            }
            put(hole, at(child));
        }
        put(hole, key);
    }

    const cprim_out &out_;
    const uint64_t first_;
    const uint32_t room_;
    uint32_t size_ = 0;
};

// Turns each position's longest key into all its keys. Lists made ahead of time could take room
// that is quadratic in the keys: many copies of a prefix that many keys have.
__global__ void __launch_bounds__(CPRIM_KEY_THREADS)
    spell_out(const cprim_keys set, const cprim_prefix_sums sums, const uint64_t segments,
              const CPRIM_GRID_CONSTANT cprim_key_listing listing) {
    await_previous_kernel();
    const cprim_out &positions = listing.matches.positions;
    const uint64_t written = smaller(sum_before(sums, segments), positions.count);
    grid_stride_loop(written, [&](uint64_t i) {
        if (i > 0 && read_back(positions, i - 1) == read_back(positions, i)) {
            return;
        }
        auto original = static_cast<uint32_t>(read_back(listing.which, i));
        Heap heap(listing.which, i,
                  static_cast<uint32_t>(smaller(written - i, set.keys[original].matches)));
        for (; original != CPRIM_NO_KEY; original = set.keys[original].prefix) {
            for (uint32_t key = original; key != CPRIM_NO_KEY; key = set.keys[key].next_copy) {
                heap.offer(key);
            }
        }
        heap.sort();
    });
}

} // namespace

extern "C" hipError_t cprim_launch_key_list(const cprim_key_job *job, const cprim_prefix_sums *sums,
                                            const cprim_key_listing *listing, hipStream_t stream) {
    const uint64_t room = listing->matches.positions.count;
    const LaunchShape shape = match_grid(*job, job->segments, stream);
    CPRIM_TRY_LAUNCH(launch_dependent(count, shape, *job, sums->within_group));
    CPRIM_TRY_LAUNCH(launch_prefix_sums(*sums, job->segments, listing->matches.total,
                                        &job->counters->sweep.finished_blocks, shape.grid.x,
                                        stream));
    if (room == 0) {
        return hipSuccess;
    }
    CPRIM_TRY_LAUNCH(launch_dependent(list, shape, *job, *sums, *listing));
    if (listing->which.data == nullptr || job->set.most_matches <= 1) {
        return hipSuccess;
    }
    return launch_dependent(spell_out, match_grid(*job, room, stream), job->set, *sums,
                            job->segments, *listing);
}

} // namespace cprim::keys
