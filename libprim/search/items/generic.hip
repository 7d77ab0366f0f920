// The classifier for any view, type and comparison. Outside equality, it tries each item against
// each member of the set.
#include "search/items/sweep.hpp"
#include "search/pattern/set.hpp"

namespace cprim::search {
namespace {

template <class Word>
class GenericClassifier {
    using Comparator = FieldComparator<Word>;

public:
    static constexpr unsigned items = CPRIM_LANE_ITEMS;
    static constexpr bool finds_runs = true;

    CPRIM_DEVICE explicit GenericClassifier(const cprim_item_job &job)
        : job_(job), comparator_(job.how) {}

    // Holding two tiles' items and their addresses would take too many registers.
    static CPRIM_DEVICE std::nullptr_t fetch(uint64_t /*item*/) { return nullptr; }

    CPRIM_DEVICE uint32_t passing(std::nullptr_t /*none*/, uint64_t item) const {
        const auto address_of = [&](unsigned i) {
            return item_address(job_.sweep.input, smaller(item + i, job_.sweep.input.count - 1));
        };
        uint32_t passed = 0;
        if (job_.adjacent || job_.slots != nullptr) {
            CPRIM_NO_UNROLL
            for (unsigned i = 0; i < items; ++i) {
                const bool passes = job_.adjacent
                                        ? (relation(address_of(i), address_of(i + 1), job_.how) &
                                           job_.how.accepted) != 0
                                        : Set(job_).contains(address_of(i));
                passed |= passes ? 1U << i : 0;
            }
            return passed;
        }
        typename Comparator::Item mine[items];
        CPRIM_UNROLL
        for (unsigned i = 0; i < items; ++i) {
            mine[i] = Comparator::read(address_of(i));
        }
        CPRIM_NO_UNROLL
        for (uint64_t j = 0; j < job_.sweep.key.count && passed != low_bits(items); ++j) {
            const auto condition = comparator_.condition(item_address(job_.sweep.key, j));
            passed |=
                mask_of<items>([&](unsigned i) { return comparator_.holds(condition, mine[i]); });
        }
        return passed;
    }

private:
    const cprim_item_job &job_;
    const Comparator comparator_;
};

} // namespace
} // namespace cprim::search

hipError_t cprim_sweep_generic(const cprim_item_job *job, hipStream_t stream) {
    using namespace cprim::search;
    return cprim::with_word(job->how.scalar_bytes, [&](auto word) {
        return launch_sweep<GenericClassifier<decltype(word)>>(job, stream);
    });
}
