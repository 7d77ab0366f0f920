// The sieve for any view, type and comparison: it tries each item against each member of the set.
#include "locate/sweep.hpp"
#include "search/items.hpp"

namespace cprim::locate {
namespace {

template <class Word>
class GeneralSieve {
    using Test = search::FieldTest<Word>;
    using Item = typename Test::Item;

public:
    static constexpr unsigned items = CPRIM_LANE_ITEMS;
    static constexpr bool finds_runs = true;
    using Storage = NoStorage;

    // Holding two rows' items and their addresses would take too many registers.
    struct Fetched {};

    CPRIM_DEVICE GeneralSieve(const cprim_locate_job &job, Storage & /*none*/)
        : job_(job), test_(job.how) {}

    static CPRIM_DEVICE Fetched fetch(uint64_t /*place*/) { return {}; }
    static CPRIM_DEVICE Fetched fetch_at_edge(uint64_t /*place*/) { return {}; }

    CPRIM_DEVICE uint32_t passing(Fetched /*nothing*/, Places places) const {
        const cprim_view &input = job_.input;
        Item mine[items + 1];
        CPRIM_UNROLL
        for (unsigned i = 0; i <= items; ++i) {
            mine[i] = Test::read(item_address(input, smaller(places.first + i, input.count - 1)));
        }
        uint32_t passed = 0;
        const uint64_t members = job_.adjacent ? 1 : job_.key.count;
        CPRIM_NO_UNROLL
        for (uint64_t j = 0; j < members; ++j) {
            const Item member = job_.adjacent ? Item{} : Test::read(item_address(job_.key, j));
            CPRIM_UNROLL
            for (unsigned i = 0; i < items; ++i) {
                const Item other = job_.adjacent ? mine[i + 1] : member;
                passed |= test_.accepts(mine[i], other) ? 1U << i : 0;
            }
        }
        return passed;
    }

private:
    const cprim_locate_job &job_;
    const Test test_;
};

} // namespace
} // namespace cprim::locate

hipError_t cprim_sweep_general(const cprim_locate_job *job, const cprim_locate_sweep *sweep,
                               hipStream_t stream) {
    using namespace cprim::locate;
    return cprim::with_word(job->how.scalar_bytes, [&](auto word) {
        return launch_sweep<GeneralSieve<decltype(word)>>(job, sweep, stream);
    });
}
