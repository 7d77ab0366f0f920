// Checks an answer without sorting. Keys alone must be in order, and have the same sum of hashes as
// the input. With positions, each must be the input's key there, in strict order of key and
// position. In a top-k, just k keys of a row may come no later than its last output.
#include "device/launch.hpp"
#include "device/number.hpp"
#include "device/work_list.hpp"
#include "sort/mix.hpp"
#include "sort/task.h"

#include <cprim/detail/view.hpp>

using namespace cprim;
using namespace cprim::detail;

namespace {

struct Findings {
    unsigned long long wrong, balance;
};

template <class Key>
struct Checked {
    const bench_sort_task &task;
    uint64_t row;
    Range places;

    CPRIM_DEVICE Checked(const bench_sort_task &checked, uint64_t place) : task(checked) {
        row = find_owner(static_cast<uint32_t>(task.rows),
                         [&](uint32_t i) { return task.offsets[i] <= place; });
        places =
            task.rows != 0 ? Range{task.offsets[row], task.offsets[row + 1]} : Range{0, task.count};
    }

    CPRIM_DEVICE Key input(uint64_t i) const {
        return static_cast<const Key *>(task.keys)[places.begin + i];
    }
    CPRIM_DEVICE uint64_t first_output() const {
        return task.call == BENCH_TOP_K ? row * task.k : places.begin;
    }
    CPRIM_DEVICE Key output(uint64_t i) const {
        return static_cast<const Key *>(task.sorted)[first_output() + i];
    }
    CPRIM_DEVICE uint32_t position(uint64_t i) const { return task.positions[first_output() + i]; }

    CPRIM_DEVICE bool comes_after(Key key, uint64_t at, uint64_t i) const {
        return output(i) < key || (output(i) == key && position(i) < at);
    }

    CPRIM_DEVICE bool is_in_place(uint64_t i) const {
        return position(i) < places.size() && input(position(i)) == output(i) &&
               (i == 0 || comes_after(output(i), position(i), i - 1));
    }

    CPRIM_DEVICE uint64_t hash(Key key) const {
        uint64_t bits = 0;
        __builtin_memcpy(&bits, &key, sizeof key);
        return mix(mix(row) + bits);
    }

    CPRIM_DEVICE Findings at(uint64_t i) const {
        if (task.call == BENCH_PAIRS) {
            return {is_in_place(i) ? 0U : 1U, 0};
        }
        if (task.call == BENCH_TOP_K) {
            const uint64_t k = smaller(task.k, places.size());
            return {i < k && !is_in_place(i) ? 1U : 0U,
                    (i < k ? 1ULL : 0ULL) - (comes_after(input(i), i, k - 1) ? 0ULL : 1ULL)};
        }
        return {i != 0 && output(i) < output(i - 1) ? 1U : 0U, hash(input(i)) - hash(output(i))};
    }
};

template <class Key>
CPRIM_FLATTEN __global__ void check(const bench_sort_task task, Findings *findings) {
    Findings own = {0, 0};
    grid_stride_loop(task.count, [&](uint64_t place) {
        const Checked<Key> row(task, place);
        const Findings found = row.at(place - row.places.begin);
        own = {own.wrong + found.wrong, own.balance + found.balance};
    });
    own = {wave_sum(own.wrong), wave_sum(own.balance)};
    if (lane_number() == 0) {
        atomicAdd(&findings->wrong, own.wrong);
        atomicAdd(&findings->balance, own.balance);
    }
}

} // namespace

uint64_t bench_check_sort(const bench_sort_task *task) {
    static auto *const on_device = static_cast<Findings *>(bench_device_alloc(sizeof(Findings)));
    Findings findings = {0, 0};
    bench_copy(on_device, &findings, sizeof findings);
    bench_hip(with_key_of(task->type, [&](auto key) {
        return launch(check<decltype(key)>, thread_for_each(task->count / 64, 256, bench.stream),
                      *task, on_device);
    }));
    bench_copy(&findings, on_device, sizeof findings);
    return findings.wrong != 0 ? findings.wrong : findings.balance != 0 ? 1 : 0;
}
