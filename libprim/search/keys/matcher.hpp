// One thread runs the automaton over a segment of starts, from the back.
//
// It begins a longest key's length past the segment, so that no match that starts inside is cut
// short. Wherever its node is too shallow to reach a candidate that it has passed, no match is
// under way, and it skips to the next candidate. So it reads each byte once at most, and with few
// candidates hardly any.
#pragma once

#include "device/number.hpp"
#include "search/common/launch.hpp"
#include "search/common/row_list.hpp"
#include "search/keys/automaton.hpp"
#include "search/keys/job.h"

namespace cprim::keys {

// The starts of a pass, and where matches must end. There are fewer than 2^31 bytes of starts.
struct Task {
    Range starts;
    uint64_t limit;
};

CPRIM_DEVICE Task segment_of(const cprim_key_job &job, uint64_t segment) {
    const uint64_t begin = segment * job.segment_starts;
    return {{begin, smaller(begin + job.segment_starts, job.starts)}, job.input.count};
}

// Bytes are numbered from the one for which a word of the candidate bitmap begins. It may lie
// before the input.
class Matcher {
public:
    // False if there is no candidate.
    CPRIM_DEVICE bool open(const cprim_key_job &job, const Task &task) {
        const cprim_keys &set = job.set;
        if (task.starts.size() == 0) {
            return false;
        }
        const uint64_t skewed = task.starts.begin * set.item_bytes + job.skew;
        const uint64_t reach =
            smaller(task.starts.end - 1 + items_in(set, set.longest_bytes), task.limit);
        bitmap_ = job.candidates + skewed / CPRIM_CANDIDATE_WORD_BYTES;
        begin_ = static_cast<uint32_t>(skewed % CPRIM_CANDIDATE_WORD_BYTES);
        origin_ = reinterpret_cast<uintptr_t>(job.input.data) + skewed - job.skew - begin_;
        end_ = begin_ + static_cast<uint32_t>(task.starts.size()) * set.item_bytes;
        at_ = begin_ + static_cast<uint32_t>(reach - task.starts.begin) * set.item_bytes;
        bits_ = load<uint64_t>(bitmap_ + word() / 64) << (63 - word() % 64);
        if (!skip()) {
            return false;
        }
        read_word(set);
        return true;
    }

    // Goes on through a word. For each start in it that has a key, from the last, calls report(its
    // number among the starts, the longest original). False once there is no more to read.
    template <class Report>
    CPRIM_DEVICE bool step(const cprim_keys &set, Report report) {
        const uint32_t stop = word_begin();
        CPRIM_NO_UNROLL
        for (unsigned moves = 0; moves < CPRIM_STEP_MOVES && at_ != stop; ++moves) {
            const bool took = state_.try_byte(set, bytes_ >> 24);
            bytes_ <<= took ? 8 : 0;
            at_ -= took ? 1 : 0;
            if (took && (state_.node.info & has_key) != 0 && at_ < end_ &&
                (at_ & (set.item_bytes - 1)) == 0) {
                report(items_in(set, at_ - begin_),
                       load<uint32_t>(set.longest_key + state_.number));
            }
        }
        if (at_ != stop || stop == begin_) {
            return at_ != stop;
        }
        bits_ = word() % 64 != 63 ? bits_ << 1 : load<uint64_t>(bitmap_ + word() / 64);
        const uint32_t depth = depth_of(state_.node);
        if (!is_candidate() && depth < deepest && at_ + depth <= nearest_ && !skip()) {
            return false;
        }
        read_word(set);
        return true;
    }

private:
    // That of the next byte.
    CPRIM_DEVICE uint32_t word() const { return (at_ - 1) / 4; }
    CPRIM_DEVICE bool is_candidate() const { return bits_ >> 63 != 0; }

    CPRIM_DEVICE uint32_t word_begin() const { return larger(4 * word(), begin_); }

    CPRIM_DEVICE void read_word(const cprim_keys &set) {
        const auto address = [&](uint32_t byte) {
            return reinterpret_cast<const void *>(origin_ + byte);
        };
        uint32_t byte = word_begin();
        if (at_ - byte == 4) {
            bytes_ = load<uint32_t>(address(byte));
        } else {
            CPRIM_NO_UNROLL
            for (; byte < at_; ++byte) {
                bytes_ = bytes_ >> 8 | uint32_t{load<uint8_t>(address(byte))} << 24;
            }
        }
        bytes_ = set.fold_case ? fold_letters(bytes_) : bytes_;
        nearest_ = is_candidate() ? 4 * word() : nearest_;
    }

    // Starts afresh at the nearest candidate, if there is one.
    CPRIM_DEVICE bool skip() {
        uint32_t at_word = word();
        while (bits_ == 0 && at_word >= 64) {
            at_word = at_word / 64 * 64 - 1;
            bits_ = load<uint64_t>(bitmap_ + at_word / 64);
        }
        if (bits_ == 0) {
            return false;
        }
        const uint32_t distance = 64 - bit_width(bits_);
        bits_ <<= distance;
        at_ = smaller(at_, 4 * (at_word - distance) + 4);
        state_ = {root, {root, lacks_next | has_edges}};
        return at_ > begin_;
    }

    const uint64_t *bitmap_ = nullptr;
    uintptr_t origin_ = 0;
    uint32_t begin_ = 0, end_ = 0; // of the starts
    uint32_t at_ = 0;              // the bytes from here on have been read
    uint64_t bits_ = 0;            // the top one is the next word's, and the lower words' follow
    uint32_t bytes_ = 0;           // what is left of the word, the next byte highest
    uint32_t nearest_ = 0;         // where the latest candidate begins
    State state_{};
};

// By a whole grid. Calls begin(i) for each i below `count`, which gives that task; then `report`
// for its matches, as Matcher::step does; and then end(). Tasks differ much in length, so a lane
// that has finished one does not wait for the rest of its wave, only for a few others.
template <class Begin, class Report, class End>
CPRIM_FLATTEN CPRIM_DEVICE void match_all(const cprim_key_job &job, uint64_t count, Begin begin,
                                          Report report, End end) {
    const uint32_t lanes = wave_size();
    const uint64_t first = uint64_t{wave_number()} * lanes;
    // The wave's tasks lie in runs of one for each lane.
    const auto task_of = [&](uint32_t taken) {
        return first + uint64_t{taken / lanes} * wave_count() * lanes + taken % lanes;
    };
    Matcher matcher;
    bool is_busy = false;
    const auto go_on = [&](bool has_more) {
        is_busy = has_more;
        if (!has_more) {
            end();
        }
    };
    for (uint32_t taken = 0;;) {
        const LaneMask idle = wave_ballot(!is_busy);
        if (count_bits(idle) >= lanes / CPRIM_REFILL_SHARE && task_of(taken) < count) {
            const uint64_t task =
                task_of(taken + count_bits(idle & ((LaneMask{1} << lane_number()) - 1)));
            taken += count_bits(idle);
            if (!is_busy && task < count) {
                go_on(matcher.open(job, begin(task)));
            }
        } else if (count_bits(idle) == lanes) {
            return;
        } else if (is_busy) {
            go_on(matcher.step(job.set, report));
        }
    }
}

// A thread for each task, up to the blocks that the device holds at once.
inline LaunchShape resident_grid(const cprim_key_job &job, uint64_t tasks, unsigned threads,
                                 unsigned unit_blocks, hipStream_t stream) {
    const uint64_t most = uint64_t{job.compute_units} * unit_blocks;
    return {grid_for(tasks / threads < most ? tasks / threads + 1 : most), threads, stream};
}

inline LaunchShape match_grid(const cprim_key_job &job, uint64_t tasks, hipStream_t stream) {
    return resident_grid(job, tasks, CPRIM_KEY_THREADS, CPRIM_KEY_BLOCKS, stream);
}

} // namespace cprim::keys
