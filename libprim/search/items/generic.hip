// The classifier for any view, type and comparison. Outside equality, it tries each item against
// each member of the set.
#include "search/items/members.hpp"
#include "search/items/sweep.hpp"

namespace cprim::search {
namespace {

template <class Word>
struct GenericClassifier {
    static constexpr unsigned items = CPRIM_LANE_ITEMS;
    const cprim_item_job &job;

    // Holding two tiles' items and their addresses would take too many registers.
    static CPRIM_DEVICE std::nullptr_t fetch(uint64_t /*item*/) { return nullptr; }

    CPRIM_DEVICE uint32_t passing(std::nullptr_t /*none*/, uint64_t item) const {
        const auto address_of = [&](unsigned i) {
            return item_address(job.sweep.input, smaller(item + i, job.sweep.input.count - 1));
        };
        uint32_t passed = 0;
        if (job.adjacent || job.slots != nullptr) {
            CPRIM_NO_UNROLL
            for (unsigned i = 0; i < items; ++i) {
                const unsigned char *const own = address_of(i);
                const bool passes =
                    job.adjacent
                        ? (relation(own, address_of(i + 1), job.how) & job.how.accepted) != 0
                        : set_contains(job, own);
                passed |= passes ? 1U << i : 0;
            }
            return passed;
        }
        const FieldComparator<Word> comparator(job.how);
        typename FieldComparator<Word>::Item mine[items];
        CPRIM_UNROLL
        for (unsigned i = 0; i < items; ++i) {
            mine[i] = FieldComparator<Word>::read(address_of(i));
        }
        CPRIM_NO_UNROLL
        for (uint64_t j = 0; j < job.sweep.key.count && passed != low_bits(items); ++j) {
            const auto condition = comparator.condition(item_address(job.sweep.key, j));
            passed |=
                mask_of<items>([&](unsigned i) { return comparator.holds(condition, mine[i]); });
        }
        return passed;
    }
};

} // namespace

extern "C" hipError_t cprim_sweep_generic(const cprim_item_job *job, hipStream_t stream) {
    return with_word(job->how.scalar_bytes, [&](auto word) {
        return launch_job(sweep_with<GenericClassifier<decltype(word)>>, *job, stream);
    });
}

} // namespace cprim::search
