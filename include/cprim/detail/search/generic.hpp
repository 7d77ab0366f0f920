// Search on any view, with any comparison of an input item and a key item.
//
// A wave takes a tile of starts, and tries one key item after another on those that are still
// alive. Every start that dies has failed a comparison, and every one that survives has passed them
// all, so the order is free. The item that is likeliest to fail goes first. While many starts live,
// this is the plain method with a thread for each start. Once few do, the lanes share the key.
//
// A comparator has:
//   Condition condition(key_item)   what an input item must satisfy
//   Item read(address)              what is loaded of an input item, ahead of use
//   holds(Condition, Item)
//   may_hold(Condition, Item)       a quick form, which errs towards yes unless is_exact()
//   packed_stride                   the commonest stride
//   accepted_values(Condition)      how many values satisfy it, if is_order()
#pragma once

#include <cprim/detail/search/sink.hpp>

namespace cprim::search {

template <class Comparator>
class GenericEngine {
public:
    // With a budget, the engine gives up where it would take more than linear time.
    CPRIM_DEVICE GenericEngine(const cprim_sweep &sweep, const Comparator &comparator, Sink &sink,
                               bool has_budget)
        : sweep_(sweep), comparator_(comparator), sink_(sink), has_budget_(has_budget) {}

    // Each lane takes one of the key's first items. For an order, the hardest come first.
    CPRIM_DEVICE void set_key(const Range &key) {
        key_ = key;
        const uint32_t lane = lane_number();
        head_ = check_at(smaller(lane, head_items() - 1));
        if (comparator_.is_order()) {
            const uint64_t accepted_values = comparator_.accepted_values(head_.condition);
            uint32_t source = 0;
            for (uint32_t i = 0; i < head_items(); ++i) {
                const uint64_t other = wave_shuffle(accepted_values, i);
                const bool is_harder =
                    accepted_values < other || (accepted_values == other && lane < i);
                source =
                    count_bits(wave_ballot(is_harder && lane < head_items())) == lane ? i : source;
            }
            head_ = wave_shuffle(head_, source);
        }
        witness_ = wave_shuffle(head_, 0);
        credit_ = static_cast<int64_t>(key.size() / wave_size()) + 32 * credit_per_tile;
    }

    CPRIM_DEVICE void search(const Range &starts) {
        const uint32_t tile = rows * wave_size();
        for (origin_ = starts.begin;
             origin_ < starts.end && sink_.wants_more(origin_ / tile % 4 == 2); origin_ += tile) {
            count_ = static_cast<uint32_t>(smaller(starts.end - origin_, tile));
            credit_ += credit_per_tile;
            const uint32_t all = low_bits((count_ + wave_size() - 1 - lane_number()) / wave_size());
            if (const uint32_t alive = keep(all, witness_); wave_any(alive != 0)) {
                settle(alive);
            }
        }
    }

private:
    // A lane's bit r stands for start r * wave_size() + lane of the tile.
    static constexpr uint32_t rows = 16;
    static constexpr uint32_t few_survivors = 24;
    // In loads by each lane.
    static constexpr int64_t credit_per_tile = 4 * rows;

    struct Check {
        typename Comparator::Condition condition;
        uint64_t offset;
    };

    CPRIM_DEVICE uint32_t head_items() const {
        return static_cast<uint32_t>(smaller(key_.size(), wave_size()));
    }

    CPRIM_DEVICE Check check_at(uint64_t offset) const {
        return {comparator_.condition(item_address(sweep_.key, key_.begin + offset)), offset};
    }

    CPRIM_DEVICE bool passes(const Check &check, uint32_t start) const {
        return comparator_.holds(
            check.condition,
            comparator_.read(item_address(sweep_.input, origin_ + start + check.offset)));
    }

    CPRIM_DEVICE bool is_in_debt() const { return has_budget_ && credit_ < 0; }

    // The barrier keeps the loads in flight together: the compiler would wait for each in turn.
    template <uint32_t Rows, class AddressOf>
    CPRIM_DEVICE uint32_t try_rows(const Check &check, AddressOf address_of) const {
        typename Comparator::Item items[Rows];
        CPRIM_UNROLL
        for (uint32_t row = 0; row < Rows; ++row) {
            items[row] = comparator_.read(address_of(row));
        }
        wave_sync();
        return mask_of<Rows>(
            [&](uint32_t row) { return comparator_.may_hold(check.condition, items[row]); });
    }

    CPRIM_DEVICE uint32_t try_tile(const Check &check) const {
        const cprim_view &input = sweep_.input;
        const uint64_t first = origin_ + check.offset;
        if (input.indices == nullptr && input.count - first >= rows * wave_size()) {
            const unsigned char *const mine = item_address(input, first + lane_number());
            if (input.stride == Comparator::packed_stride) { // the offsets are then constants
                return try_rows<rows>(check, [&](uint32_t row) {
                    return mine + row * wave_size() * Comparator::packed_stride;
                });
            }
            const int64_t step = input.stride * wave_size();
            return try_rows<rows>(check, [&](uint32_t row) { return mine + row * step; });
        }
        uint32_t passed = 0;
        CPRIM_NO_UNROLL
        for (uint32_t done = 0; done * wave_size() < count_; done += rows / 4) {
            const auto address_of = [&](uint32_t row) {
                const uint32_t start = (done + row) * wave_size() + lane_number();
                return item_address(input, first + smaller(start, count_ - 1));
            };
            passed |= try_rows<rows / 4>(check, address_of) << done;
        }
        return passed;
    }

    // Those of the starts that pass the check.
    CPRIM_DEVICE uint32_t keep(uint32_t alive, const Check &check) {
        credit_ -= rows / 4;
        if (wave_any(count_bits(alive) > rows / 4)) {
            credit_ -= rows;
            alive &= try_tile(check);
            if (comparator_.is_exact()) {
                return alive;
            }
        }
        for (uint32_t left = alive; left != 0; left &= left - 1) {
            const uint32_t row = lowest_bit(left);
            alive ^= passes(check, row * wave_size() + lane_number()) ? 0 : 1U << row;
        }
        return alive;
    }

    // Tries the first `count` lanes' checks. One that leaves no start is tried first next time.
    CPRIM_DEVICE uint32_t keep_each(uint32_t alive, const Check &mine, uint32_t count) {
        for (uint32_t i = 0; i < count; ++i) {
            if (const Check check = wave_shuffle(mine, i); check.offset != witness_.offset) {
                alive = keep(alive, check);
                if (!wave_any(alive != 0)) {
                    const bool knows_better = comparator_.is_order() && check.offset < wave_size();
                    witness_ = knows_better ? wave_shuffle(head_, 0) : check;
                    break;
                }
            }
        }
        return alive;
    }

    // The first item from `from` on at which the key fails at that start, or the key's length.
    CPRIM_DEVICE uint64_t first_failure(uint32_t start, uint64_t from) {
        constexpr uint32_t depth = 4;
        for (; from < key_.size(); from += depth * wave_size(), credit_ -= 2 * depth) {
            const auto offset_of = [&](uint32_t i) {
                return smaller(from + i * wave_size() + lane_number(), key_.size() - 1);
            };
            const uint32_t failed = mask_of<depth>([&](uint32_t i) {
                const auto item =
                    comparator_.read(item_address(sweep_.input, origin_ + start + offset_of(i)));
                return !comparator_.may_hold(check_at(offset_of(i)).condition, item);
            });
            CPRIM_NO_UNROLL
            for (uint32_t i = 0; i < depth && (!comparator_.is_exact() || wave_any(failed != 0));
                 ++i) {
                if (const LaneMask lanes = wave_ballot(!passes(check_at(offset_of(i)), start));
                    lanes != 0) {
                    return from + i * wave_size() + lowest_bit(lanes);
                }
            }
        }
        return key_.size();
    }

    // Takes the earliest start that is alive to the key's end. Returns its bit if it matches.
    CPRIM_DEVICE uint32_t settle_first(uint32_t &alive, uint64_t done) {
        uint32_t row = 0;
        LaneMask lanes = 0;
        while ((lanes = wave_ballot((alive >> row & 1) != 0)) == 0) {
            ++row;
        }
        const uint32_t bit = lane_number() == lowest_bit(lanes) ? 1U << row : 0;
        const uint64_t failure = first_failure(row * wave_size() + lowest_bit(lanes), done);
        alive ^= bit;
        if (failure == key_.size()) {
            alive = sink_.stops_at_a_match() ? 0 : alive;
            return bit;
        }
        witness_ = check_at(failure);
        alive = keep(alive, witness_);
        return 0;
    }

    CPRIM_DEVICE void settle(uint32_t alive) {
        uint32_t matched = 0;
        uint64_t done = 0;
        Check mine = head_;
        while (wave_any(alive != 0) && !is_in_debt()) {
            const auto count = static_cast<uint32_t>(smaller(key_.size() - done, wave_size()));
            alive = keep_each(alive, mine, count);
            done += count;
            if (done == key_.size()) {
                break;
            }
            // Now and then one goes ahead, and may find an item that stops all the others.
            bool runs_ahead = count_bits(done) == 1;
            for (; wave_any(alive != 0) && !is_in_debt(); runs_ahead = false) {
                if (!runs_ahead &&
                    wave_sum(count_bits(alive)) > smaller(key_.size() - done, few_survivors) / 2) {
                    mine = check_at(smaller(done + lane_number(), key_.size() - 1));
                    break;
                }
                matched |= settle_first(alive, done);
            }
        }
        if (is_in_debt()) {
            sink_.give_up();
        } else if (matched |= alive; wave_any(matched != 0)) {
            report(matched);
        }
    }

    // The sink wants neighbouring starts in each mask.
    CPRIM_DEVICE void report(uint32_t matched) {
        uint32_t mask = matched;
        if (sink_.needs_positions()) {
            const uint32_t row_words = wave_size() / 32;
            mask = 0;
            for (uint32_t row = 0; row < rows; ++row) {
                const uint64_t lanes = wave_ballot((matched >> row & 1) != 0);
                if (lane_number() / row_words == row) {
                    mask = static_cast<uint32_t>(lanes >> lane_number() % row_words * 32);
                }
            }
        }
        sink_.take(origin_ + lane_number() * 32, mask);
    }

    const cprim_sweep &sweep_;
    const Comparator comparator_;
    Sink &sink_;
    const bool has_budget_;
    Range key_{};
    Check head_{}, witness_{}; // every start that is alive has passed the witness
    int64_t credit_ = 0;
    uint64_t origin_ = 0; // of the tile
    uint32_t count_ = 0;
};

} // namespace cprim::search
