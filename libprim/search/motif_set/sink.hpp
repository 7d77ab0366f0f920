// What a pass does with the matches of a set of motifs.
#pragma once

#include "device/cached_histogram.hpp"
#include "device/launch.hpp"
#include "search/motif_set/job.h"

namespace cprim::search {

struct Member {
    CPRIM_DEVICE Member(const cprim_motif_index &index, uint32_t motif)
        : tests(*reinterpret_cast<const cprim_motif_tests *>(
              record(index, index.members[motif].tests))),
          tables(record(index, index.members[motif].tables)) {}

    const cprim_motif_tests &tests;
    const uint8_t *tables;

private:
    static CPRIM_DEVICE const uint8_t *record(const cprim_motif_index &index, uint32_t unit) {
        return index.records + uint64_t{unit} * CPRIM_MEMBER_UNIT;
    }
};

CPRIM_DEVICE detail::Range starts_of_pass(const cprim_motif_set_job &job) {
    return job.pass <= CPRIM_COLLECT_ANY ? detail::Range{0, job.starts}
                                         : detail::Range{job.progress->begin, job.progress->end};
}

// The whole block makes it, and calls finish().
class MotifSink {
public:
    using Counts = detail::CachedHistogram<512>;

    CPRIM_DEVICE MotifSink(const cprim_motif_set_job &job, Counts::Cache &cache)
        : job_(job), counts_(cache, job.counts, CPRIM_U64) {}

    // By any thread.
    CPRIM_DEVICE void take(uint64_t start, uint32_t motif) {
        ++matches_;
        const cprim_motif_pass pass = job_.pass;
        if (pass != CPRIM_COUNT_ALL && pass != CPRIM_COLLECT_FIRST) {
            const uint64_t bin = start >> job_.bin_bits;
            counts_.add(static_cast<uint32_t>(pass == CPRIM_COUNT_BY_MOTIF ? motif
                                              : pass == CPRIM_COLLECT_ANY
                                                  ? bin
                                                  : start - (bin << job_.bin_bits)));
        }
        if ((pass == CPRIM_COLLECT_ANY || pass == CPRIM_COLLECT_FIRST) && !is_full_) {
            const uint64_t slot = atomicAdd(&job_.progress->collected, 1ULL);
            is_full_ = slot >= job_.capacity;
            if (!is_full_) {
                job_.matches[slot] = start << CPRIM_MOTIF_NUMBER_BITS | motif;
            }
        }
    }

    CPRIM_DEVICE void finish() const {
        counts_.flush();
        const unsigned long long matches = detail::wave_sum(matches_);
        const bool wants_total = job_.pass == CPRIM_COUNT_ALL || job_.pass == CPRIM_COLLECT_ANY;
        if (wants_total && matches != 0 && detail::lane_number() == 0) {
            atomicAdd(&job_.progress->total, matches);
        }
    }

private:
    const cprim_motif_set_job &job_;
    const Counts counts_;
    uint64_t matches_ = 0;
    bool is_full_ = false;
};

// A block for each task, up to those that the device holds at once.
inline unsigned resident_blocks(const cprim_device_traits &traits, uint64_t tasks,
                                unsigned unit_blocks, unsigned block_bytes) {
    const uint64_t most =
        uint64_t{traits.compute_units} * cprim_resident_blocks(&traits, unit_blocks, block_bytes);
    return grid_for(tasks < most ? tasks : most);
}

} // namespace cprim::search
