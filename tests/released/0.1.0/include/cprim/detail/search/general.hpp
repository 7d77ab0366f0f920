// Search on any view, with any test of an input item against a key item.
//
// One item of the key filters every start. It moves to whichever item refuted a candidate, unless
// the test knows better.
//
// A Test says how to compare:
//   Item, static read(address) what is loaded of an input item, at once
//   Key, Key read_key(address) the same for a key item
//   accepts(Item, Key)
//   Filter filter(Key)         with passes(Item), which may pass too much but never too little
//   is_equality()              if so, Two-Way can take over from this stage
//   choose_filter(confirmer, matcher), which gives a key item to stay on, or `none`
#pragma once

#include <cprim/detail/search/confirm.hpp>

namespace cprim::search {

// Compares the key with the input at item offsets. PackedMatcher has the same shape, in bytes.
template <class Test>
class ItemMatcher {
public:
    static constexpr unsigned cell_units = 1;
    static constexpr unsigned interior_begin = 0;

    using Cell = typename Test::Key;
    struct Pair {
        typename Test::Item input;
        Cell key;
    };

    CPRIM_DEVICE ItemMatcher(const Items &input_items, const Items &key_items, const Test &how)
        : input(input_items), key(key_items), test(how) {}

    // Compares the key with itself, `shift` items on, at a start of `shift`.
    CPRIM_DEVICE ItemMatcher against_itself(uint64_t shift) const {
        return {key, {key.view, key.first, key.count - shift}, test};
    }

    CPRIM_DEVICE uint64_t length() const { return key.count; }
    CPRIM_DEVICE uint64_t last_cell() const { return key.count - 1; }
    static CPRIM_DEVICE uint64_t units_of(uint64_t items) { return items; }
    static CPRIM_DEVICE uint64_t items_of(uint64_t units) { return units; }
    static CPRIM_DEVICE bool starts_item(uint64_t /*offset*/) { return true; }
    static CPRIM_DEVICE uint32_t head_cells() { return 2 * CPRIM_HEAD_CELLS; }

    CPRIM_DEVICE Cell cell(uint64_t offset) const { return test.read_key(key.address(offset)); }

    static CPRIM_DEVICE uint64_t site(const Tile &tile) { return tile.origin; }

    CPRIM_DEVICE uint32_t check(const Cell &cell, uint64_t site, uint64_t offset) const {
        return check_exactly(cell, site + offset);
    }
    CPRIM_DEVICE uint32_t check_exactly(const Cell &cell, uint64_t at) const {
        return test.accepts(test.read(input.address(at)), cell) ? none : 0;
    }

    static CPRIM_DEVICE bool is_interior(uint64_t /*offset*/) { return true; }
    CPRIM_DEVICE uint64_t interior_end() const { return key.count; }

    CPRIM_DEVICE Pair fetch(uint64_t start, uint64_t base, uint32_t offset) const {
        return {test.read(input.address(start + base + offset)), cell(base + offset)};
    }
    CPRIM_DEVICE bool fails(const Pair &pair) const { return !test.accepts(pair.input, pair.key); }

    Items input, key;
    Test test;
};

// This thread's starts in a tile that pass a filter.
class SiftedStarts {
public:
    // `at` is where the tile's first start has the filter's item.
    template <class Test>
    CPRIM_DEVICE SiftedStarts(const ItemMatcher<Test> &matcher, const typename Test::Filter &filter,
                              uint64_t at, uint32_t count) {
        const Items &input = matcher.input;
        if (input.view->indices == nullptr && count == blockDim.x * CPRIM_TILE_ITEMS) {
            const unsigned char *const first = input.address(at + threadIdx.x);
            const int64_t step = input.view->stride * int64_t{blockDim.x};
            passed_ =
                sift<CPRIM_TILE_ITEMS, Test>(filter, [&](int row) { return first + row * step; });
            return;
        }
        constexpr int rows = CPRIM_TILE_ITEMS / 4;
        CPRIM_NO_UNROLL
        for (uint32_t done = 0; done * blockDim.x < count; done += rows) {
            passed_ |=
                sift<rows, Test>(
                    filter,
                    [&](int row) {
                        return input.address(
                            at + smaller(tile_start(done + static_cast<uint32_t>(row)), count - 1));
                    })
                << done;
        }
    }

    CPRIM_DEVICE bool any() const { return passed_ != 0; }

    CPRIM_DEVICE bool next(uint32_t &start) {
        if (passed_ == 0) {
            return false;
        }
        start = tile_start(lowest_bit(passed_));
        passed_ &= passed_ - 1;
        return true;
    }

private:
    // The barrier keeps the loads in flight together: short of registers, the compiler would wait
    // for each in turn.
    template <int Rows, class Test, class AddressOf>
    static CPRIM_DEVICE uint32_t sift(const typename Test::Filter &filter, AddressOf address_of) {
        typename Test::Item items[static_cast<size_t>(Rows)];
        CPRIM_UNROLL
        for (int row = 0; row < Rows; ++row) {
            items[row] = Test::read(address_of(row));
        }
        wave_sync();
        uint32_t passed = 0;
        CPRIM_UNROLL
        for (int row = Rows - 1; row >= 0; --row) {
            passed = passed * 2 + (filter.passes(items[row]) ? 1 : 0);
        }
        return passed;
    }

    uint32_t passed_ = 0;
};

// Settles tile after tile of one input, with one key. By a whole team.
template <class Test>
class Sifter {
public:
    using Matcher = ItemMatcher<Test>;
    using Storage = typename Confirmer<Matcher>::Storage;

    CPRIM_DEVICE Sifter(Storage &storage, const Matcher &matcher, Stage &stage)
        : matcher_(matcher), confirmer_(storage, matcher, stage) {
        const uint32_t chosen = matcher.test.choose_filter(confirmer_, matcher);
        learns_ = chosen == none;
        aim(learns_ ? 0 : chosen);
    }

    // As Confirmer::settle. If is_overtaken() in any thread, gives `exhausted`.
    template <class IsOvertaken>
    CPRIM_DEVICE uint32_t settle(const Tile &tile, Budget &budget, IsOvertaken is_overtaken) {
        SiftedStarts candidates(matcher_, filter_, tile.origin + offset_, tile.count);
        const bool overtaken = is_overtaken();
        if (!Team::any(candidates.any() || overtaken)) {
            return none;
        }
        const uint32_t outcome =
            Team::any(overtaken) ? exhausted : confirmer_.settle(candidates, tile, budget);
        uint64_t offset = 0;
        if (outcome == none && learns_ && worth_learning(busy_tiles_++) &&
            confirmer_.find_refutation(offset)) {
            aim(offset);
        }
        return outcome;
    }

private:
    CPRIM_DEVICE void aim(uint64_t offset) {
        offset_ = offset;
        filter_ = matcher_.test.filter(matcher_.cell(offset));
    }

    const Matcher &matcher_;
    Confirmer<Matcher> confirmer_;
    typename Test::Filter filter_{};
    uint64_t offset_ = 0;
    uint32_t busy_tiles_ = 0;
    bool learns_;
};

// A stage's work between begin() and end().
template <class Test>
CPRIM_DEVICE void sweep_items(Stage &stage, const ItemMatcher<Test> &matcher) {
    CPRIM_SHARED(typename Sifter<Test>::Storage[CPRIM_BLOCK_TEAMS], storage);
    Sifter<Test> sifter(storage[threadIdx.y], matcher, stage);
    const uint32_t tile_starts = blockDim.x * CPRIM_TILE_ITEMS;
    const uint64_t starts = matcher.input.count - matcher.length() + 1;
    uint64_t distance = uint64_t{Team::number()} * tile_starts;
    Budget budget = matcher.test.is_equality() ? reading_budget(matcher, tile_starts) : no_limit();
    for (uint32_t round = 0; distance < starts; ++round, distance += Team::count() * tile_starts) {
        const uint64_t polled = stage.poll(round);
        const auto is_overtaken = [&] { return Stage::is_past(polled, matcher, distance); };
        const Tile tile = stage.tile_at(distance, tile_starts, starts);
        budget.earn(CPRIM_BUDGET_RATE * tile_starts);
        if (!goes_on(stage, matcher, tile, sifter.settle(tile, budget, is_overtaken))) {
            break;
        }
    }
}

} // namespace cprim::search
