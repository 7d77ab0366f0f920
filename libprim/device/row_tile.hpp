// The bounds of a tile of rows, in shared memory. Each thread has some neighbouring rows.
#pragma once

#include "device/row_work.h"
#include "device/rows.hpp"
#include "device/tile.hpp"

namespace cprim::detail {

class RowTile {
public:
    static constexpr uint32_t most_rows = CPRIM_TILE_ROWS;
    static constexpr uint32_t thread_rows = most_rows / tile_threads;

    // By the whole block, between barriers of its own. `memory` has CPRIM_TILE_ROWS_BYTES.
    CPRIM_DEVICE RowTile(unsigned char *memory, const cprim_row_work &work, uint64_t first,
                         uint32_t count)
        : rows_(work.rows), items_(actual_count(rows_.items)), begins_(memory),
          ends_(memory + (work.has_offsets ? count_bytes(rows_.ends.type) : half_bytes)),
          count_(count) {
        __syncthreads();
        if (!work.has_offsets) {
            load_tile(memory + half_bytes, rows_.ends, count_bytes(rows_.ends.type), first, count);
        }
        load_tile(memory, rows_.begins, count_bytes(rows_.begins.type), first,
                  count + (work.has_offsets ? 1 : 0));
        await_tiles();
    }

    // Clamped as by row_of.
    CPRIM_DEVICE Range operator[](uint32_t j) const {
        const uint64_t end = smaller(bound(ends_, rows_.ends.type, j), items_);
        return {smaller(bound(begins_, rows_.begins.type, j), end), end};
    }

    CPRIM_DEVICE uint32_t own_first() const { return threadIdx.x * thread_rows; }

    // Calls visit(i, begin, end) for the thread's rows, where i counts from 0. The bounds have 32
    // bits if they can.
    template <class Visit>
    CPRIM_FLATTEN CPRIM_DEVICE void for_own_rows(Visit visit) const {
        if (is_narrow() && own_first() + thread_rows <= count_) {
            const auto items = static_cast<uint32_t>(smaller(items_, UINT32_MAX));
            CPRIM_UNROLL
            for (uint32_t i = 0; i < thread_rows; ++i) {
                const uint32_t end =
                    smaller(narrow_bound(ends_, rows_.ends.type, own_first() + i), items);
                visit(i, smaller(narrow_bound(begins_, rows_.begins.type, own_first() + i), end),
                      end);
            }
            return;
        }
        CPRIM_UNROLL
        for (uint32_t i = 0; i < thread_rows; ++i) {
            if (own_first() + i >= count_) {
                return;
            }
            const Range row = (*this)[own_first() + i];
            visit(i, row.begin, row.end);
        }
    }

    // Like for_own_rows, but all threads get a share of however few rows. It calls visit(j, the end
    // of the row before, begin, end). Before row 0, that is its own end.
    template <class Visit>
    CPRIM_FLATTEN CPRIM_DEVICE void for_share_of_rows(Visit visit) const {
        const uint32_t share = (count_ + tile_threads - 1) / tile_threads;
        const uint32_t first = threadIdx.x * share;
        if (first >= count_) {
            return;
        }
        const auto go_through = [&](auto items, auto read) {
            auto previous = smaller(read(ends_, rows_.ends.type, larger(first, 1) - 1), items);
            CPRIM_NO_UNROLL
            for (uint32_t j = first; j < smaller(first + share, count_); ++j) {
                const auto end = smaller(read(ends_, rows_.ends.type, j), items);
                visit(j, previous, smaller(read(begins_, rows_.begins.type, j), end), end);
                previous = end;
            }
        };
        if (is_narrow()) {
            go_through(static_cast<uint32_t>(smaller(items_, UINT32_MAX)),
                       [](auto... where) { return narrow_bound(where...); });
        } else {
            go_through(items_, [](auto... where) { return bound(where...); });
        }
    }

    CPRIM_DEVICE uint64_t own_work(uint32_t row_cost) const {
        uint64_t work =
            row_cost * (smaller(own_first() + thread_rows, count_) - smaller(own_first(), count_));
        for_own_rows([&](uint32_t /*i*/, auto begin, auto end) { work += end - begin; });
        return work;
    }

private:
    static constexpr uint32_t half_bytes = CPRIM_TILE_ROWS_BYTES / 2;

    CPRIM_DEVICE bool is_narrow() const {
        return count_bytes(rows_.begins.type) == 4 && count_bytes(rows_.ends.type) == 4;
    }

    static CPRIM_DEVICE uint64_t bound(const unsigned char *bounds, cprim_type type, uint32_t j) {
        return load_count(bounds + j * count_bytes(type), type);
    }

    static CPRIM_DEVICE uint32_t narrow_bound(const unsigned char *bounds, cprim_type type,
                                              uint32_t j) {
        const int32_t least = type == CPRIM_I32 ? 0 : INT32_MIN;
        return static_cast<uint32_t>(larger(load<int32_t>(bounds + j * sizeof least), least));
    }

    const cprim_rows &rows_;
    uint64_t items_;
    const unsigned char *begins_, *ends_;
    uint32_t count_;
};

} // namespace cprim::detail
