// Sorts short rows in registers.
//
// A wave looks at as many rows as it has lanes. Each row gets a team of lanes, a power of two, with
// up to 16 slots for each lane. Rows with teams of the same size are sorted side by side. Slots
// past a row's end hold the highest key.
#include "device/collectives.hpp"
#include "device/launch.hpp"
#include "device/rows.hpp"
#include "device/shared_copy.hpp"
#include "sort/key_order.hpp"
#include "sort/network.hpp"
#include "sort/short_rows.h"

using namespace cprim;
using namespace cprim::sort;

namespace {

constexpr uint32_t threads = 128;
constexpr uint32_t lane_slots = 16;
static_assert(lane_slots * min_wave_size == CPRIM_SHORT_ROW_KEYS);

struct alignas(16) Team {
    uint64_t first; // of its input while it loads, and of its output afterwards
    uint32_t count;
};

// A wave's shared memory, and the rows that it sorts at once. A row's keys lie in order from its
// team's first slot on, however many of them each lane takes.
template <class Word>
struct Batch {
    Word *bits;
    uint16_t *indices;
    Team *teams;
    uint32_t slot_bits; // the logarithm of a team's slots
    uint32_t team_count;
    uint32_t longest; // no row has more keys

    // A spare slot after every few keeps the lanes on different banks.
    static CPRIM_DEVICE uint32_t padded(uint32_t slot) { return slot + slot / lane_slots; }

    CPRIM_DEVICE uint32_t team_lanes() const { return (1U << slot_bits) / lane_slots; }

    // Neighbouring lanes take neighbouring items. Calls visit(padded slot, position in memory).
    template <class Visit>
    CPRIM_FLATTEN CPRIM_DEVICE void for_each_item(Visit visit) const {
        if (longest > 2 * logical_lanes) {
            CPRIM_NO_UNROLL
            for (uint32_t i = 0; i < team_count; ++i) {
                const Team team = teams[i];
                uint32_t slot = padded((i << slot_bits) + lane_number());
                uint64_t position = team.first + lane_number();
                CPRIM_NO_UNROLL
                for (uint32_t offset = lane_number(); offset < team.count; offset += wave_size()) {
                    visit(slot, position);
                    slot += padded(wave_size());
                    position += wave_size();
                }
            }
            return;
        }
        // The product divides by `longest`, exactly for as many items as a wave has slots.
        constexpr uint32_t point = 20;
        static_assert(max_wave_size * lane_slots * CPRIM_SHORT_ROW_KEYS < 1U << point);
        const uint32_t reciprocal = (1U << point) / larger(longest, 1) + 1;
        CPRIM_NO_UNROLL
        for (uint32_t item = lane_number(); item < team_count * longest; item += wave_size()) {
            const uint32_t i = item * reciprocal >> point;
            const uint32_t offset = item - i * longest;
            if (const Team team = teams[i]; offset < team.count) {
                visit(padded((i << slot_bits) + offset), team.first + offset);
            }
        }
    }

    // The padded slot that held the key which belongs in this one.
    CPRIM_DEVICE uint32_t origin(uint32_t slot) const { return padded(indices[slot]); }
};

template <class Word>
CPRIM_DEVICE void load_keys(const cprim_short_row_job &job, const Batch<Word> &batch) {
    const cprim_view &keys = job.rows.items;
    if (job.order.bytes == sizeof(Word) && keys.indices == nullptr && keys.stride == sizeof(Word)) {
        batch.for_each_item([&](uint32_t slot, uint64_t position) {
            copy_to_shared<Word>(reinterpret_cast<unsigned char *>(batch.bits + slot),
                                 static_cast<const unsigned char *>(keys.data) +
                                     position * sizeof(Word));
        });
        await_copies();
    } else {
        batch.for_each_item([&](uint32_t slot, uint64_t position) {
            batch.bits[slot] =
                static_cast<Word>(load_scalar(item_address(keys, position), job.order.bytes));
        });
    }
    wave_sync();
}

// Each lane takes `Slots` keys, which is enough for every row.
template <class Word, bool IsStable, uint32_t Slots>
CPRIM_DEVICE void sort_keys(const cprim_short_row_job &job, const Batch<Word> &batch) {
    using Item = Entry<Word, IsStable>;
    const uint32_t team = lane_number() * lane_slots >> batch.slot_bits;
    const uint32_t count = batch.teams[team].count;
    const uint32_t offset = (lane_number() & (batch.team_lanes() - 1)) * Slots;
    const uint32_t first = (team << batch.slot_bits) + offset;
    // Only a lane with 12 can have a spare slot among its own, and only after a multiple of 4.
    const auto slot = [&](uint32_t i) {
        return Slots == 12 ? batch.padded(first + i / 4 * 4) + i % 4 : batch.padded(first) + i;
    };
    Item own[Slots];
    with_key_function<Word, sizeof(Word) == 8>(job.order, [&](auto key_of) {
        CPRIM_UNROLL
        for (uint32_t i = 0; i < Slots; ++i) {
            own[i] =
                Item::of(offset + i < count ? key_of(batch.bits[slot(i)]) : ~Word{0}, first + i);
        }
    });
    if constexpr (IsStable && Slots > lane_slots / 2) {
        // Each level of merges costs about as much as three passes.
        if (job.k != 0 && job.k < 3 * bit_width(batch.team_lanes())) {
            select_first(own, static_cast<uint32_t>(job.k), batch.team_lanes(),
                         [&](uint32_t rank, const Item item) {
                             if (offset == 0) {
                                 batch.indices[batch.padded(first + rank)] =
                                     static_cast<uint16_t>(item.index());
                             }
                         });
            wave_sync();
            return;
        }
    }
    sort_within(own);
    if constexpr (Slots > lane_slots / 2) {
        merge_lanes(own, batch.team_lanes());
    }
    if constexpr (IsStable) {
        CPRIM_UNROLL
        for (uint32_t i = 0; i < Slots; ++i) {
            batch.indices[slot(i)] = static_cast<uint16_t>(own[i].index());
        }
    } else if (job.order.is_float) {
        CPRIM_UNROLL
        for (uint32_t i = 0; i < Slots; ++i) {
            batch.bits[slot(i)] = bits_of(own[i].key, job.order);
        }
    } else {
        CPRIM_UNROLL
        for (uint32_t i = 0; i < Slots; ++i) {
            batch.bits[slot(i)] = integer_key(own[i].key, job.order);
        }
    }
    wave_sync();
}

template <class Word, bool IsStable>
CPRIM_DEVICE void write_keys(const cprim_short_row_job &job, const Batch<Word> &batch) {
    with_width(job.order.bytes, [&](auto zero) {
        using Scalar = decltype(zero);
        if constexpr (std::is_same_v<WordOf<Scalar>, Word>) {
            batch.for_each_item([&](uint32_t slot, uint64_t position) {
                const Word bits = batch.bits[IsStable ? batch.origin(slot) : slot];
                store(static_cast<Scalar *>(job.sorted) + position, static_cast<Scalar>(bits));
            });
        }
    });
}

template <class Word>
CPRIM_DEVICE void write_positions(const cprim_short_row_job &job, const Batch<Word> &batch) {
    const uint32_t offset_mask = (1U << batch.slot_bits) - 1;
    if (job.carried == nullptr) {
        batch.for_each_item([&](uint32_t slot, uint64_t position) {
            store_position(job.positions, position, batch.indices[slot] & offset_mask);
        });
        return;
    }
    // They may be sorted in place, so they pass through the memory that held the keys.
    const uint32_t words = count_bytes(job.positions.type) / uint32_t{sizeof(uint32_t)};
    const auto *const from = static_cast<const uint32_t *>(job.carried);
    auto *const to = static_cast<uint32_t *>(job.positions.data);
    for (uint32_t word = 0; word < words; ++word) {
        wave_sync();
        batch.for_each_item([&](uint32_t slot, uint64_t position) {
            batch.bits[slot] = from[position * words + word];
        });
        wave_sync();
        batch.for_each_item([&](uint32_t slot, uint64_t position) {
            to[position * words + word] = static_cast<uint32_t>(batch.bits[batch.origin(slot)]);
        });
    }
}

// Top-k's positions past the ends of the lanes' rows.
CPRIM_DEVICE void mark_left_over(const cprim_short_row_job &job, uint64_t row, uint64_t count,
                                 bool is_short) {
    for (LaneMask rows = wave_ballot(is_short && count < job.k); rows != 0; rows &= rows - 1) {
        const uint64_t first = wave_shuffle(row, lowest_bit(rows)) * job.k;
        for (uint64_t i = wave_shuffle(count, lowest_bit(rows)) + lane_number(); i < job.k;
             i += wave_size()) {
            store_position(job.positions, first + i, UINT64_MAX);
        }
    }
}

template <class Word, bool IsStable>
CPRIM_FLATTEN __global__ void __launch_bounds__(threads)
    sort_short_rows(const CPRIM_GRID_CONSTANT cprim_short_row_job job) {
    CPRIM_SHARED(Word[threads * (lane_slots + 1)], all_bits);
    CPRIM_SHARED(uint16_t[IsStable ? threads * (lane_slots + 1) : 1], all_indices);
    CPRIM_SHARED(Team[threads], all_teams);
    const uint32_t first_lane = wave_in_block() * wave_size();
    const uint64_t rows = actual_rows(job.rows);
    const uint64_t keys = actual_count(job.rows.items);
    const LaneMask lower_lanes = (LaneMask{1} << lane_number()) - 1;
    for (uint64_t first = uint64_t{wave_number()} * job.wave_rows; first < rows;
         first += uint64_t{wave_count()} * job.wave_rows) {
        const uint64_t number = first + lane_number();
        const bool exists = number < rows && lane_number() < job.wave_rows;
        const Range row = exists ? row_of(job.rows, number, keys) : Range{0, 0};
        const bool is_short = exists && row.size() <= CPRIM_SHORT_ROW_KEYS;
        const uint32_t count = is_short ? static_cast<uint32_t>(row.size()) : 0;
        const uint32_t slot_bits = bit_width(larger(count, lane_slots) - 1);
        if (IsStable && job.positions.data != nullptr) {
            mark_left_over(job, number, count, is_short);
        }
        bool waits = count != 0;
        for (LaneMask waiting = wave_ballot(waits); waiting != 0; waiting = wave_ballot(waits)) {
            const uint32_t batch_bits = shuffle_word(slot_bits, lowest_bit(waiting));
            const bool fits = waits && slot_bits == batch_bits;
            const LaneMask fitting = wave_ballot(fits);
            Batch<Word> batch = {
                all_bits + first_lane * (lane_slots + 1),
                all_indices + (IsStable ? first_lane * (lane_slots + 1) : 0),
                all_teams + first_lane,
                batch_bits,
                smaller(count_bits(fitting), wave_size() * lane_slots >> batch_bits),
                wave_max(fits ? count : 0)};
            const uint32_t team = count_bits(fitting & lower_lanes);
            const bool joins = fits && team < batch.team_count;
            waits = waits && !joins;
            wave_sync();
            batch.teams[lane_number()].count = 0;
            wave_sync();
            if (joins) {
                batch.teams[team] = {row.begin, count};
            }
            wave_sync();
            load_keys(job, batch);
            if (batch.longest <= 4) {
                sort_keys<Word, IsStable, 4>(job, batch);
            } else if (batch.longest <= 8) {
                sort_keys<Word, IsStable, 8>(job, batch);
            } else if (batch.longest <= 12 * batch.team_lanes()) {
                sort_keys<Word, IsStable, 12>(job, batch);
            } else {
                sort_keys<Word, IsStable, lane_slots>(job, batch);
            }
            if (IsStable && job.k != 0) {
                if (joins) {
                    batch.teams[team] = {number * job.k,
                                         static_cast<uint32_t>(smaller(job.k, count))};
                }
                batch.longest = static_cast<uint32_t>(smaller(job.k, batch.longest));
                wave_sync();
            }
            if (job.sorted != nullptr) {
                write_keys<Word, IsStable>(job, batch);
            }
            if (IsStable && job.positions.data != nullptr) {
                write_positions(job, batch);
            }
        }
    }
}

} // namespace

hipError_t cprim_launch_short_sort(cprim_short_row_job job, bool is_stable,
                                   const cprim_device_traits *traits, hipStream_t stream) {
    // Few rows are spread over more waves, because a wave may have to take its rows one by one.
    const uint64_t rows = job.rows.begins.count;
    const uint64_t spread = rows / (uint64_t{traits->compute_units} * 128) + 1;
    job.wave_rows =
        spread < traits->wave_width ? static_cast<uint32_t>(spread) : traits->wave_width;
    const uint32_t block_rows = job.wave_rows * (threads / traits->wave_width);
    const LaunchShape shape = {grid_for(rows / block_rows + 1), threads, stream};
    return with_register(job.order.bytes, [&](auto zero) {
        using Word = decltype(zero);
        return launch(is_stable ? sort_short_rows<Word, true> : sort_short_rows<Word, false>, shape,
                      job);
    });
}
