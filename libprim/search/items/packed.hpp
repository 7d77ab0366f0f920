// What the classifiers of packed items share: a lane's bytes, in registers.
#pragma once

#include "device/comparator.hpp"
#include "search/common/tile.hpp"
#include "search/items/sweep.hpp"

#include <tuple>

namespace cprim::search {

// `MoreWords` follow the lane's own.
template <unsigned ItemBytes, unsigned MoreWords = 0>
class PackedClassifier {
public:
    static constexpr unsigned items = lane_bytes / ItemBytes;
    static constexpr unsigned item_words = (ItemBytes + 3) / 4;
    using Fetched = Words<lane_words + MoreWords>;
    using Word = std::tuple_element_t<(ItemBytes < 8 ? ItemBytes / 2 : 3),
                                      std::tuple<uint8_t, uint16_t, uint32_t, uint64_t>>;

    CPRIM_DEVICE explicit PackedClassifier(const cprim_item_job &job)
        : job_(job), input_(input_of(job)) {}

    CPRIM_DEVICE Fetched fetch(uint64_t item) const {
        return input_.fetch<lane_words + MoreWords, vector_bytes>(item * ItemBytes);
    }

protected:
    // The canonical bytes of a key item, and those after it.
    CPRIM_DEVICE Vector member(uint64_t number) const {
        return keys_of(job_).template read<4>(number * ItemBytes);
    }

    // Scalar i, in the top of a word.
    static CPRIM_DEVICE Wide<Word> top(const Fetched &words, unsigned i) {
        if constexpr (ItemBytes >= 8) {
            return words.pair(2 * i);
        } else {
            return words.word[i * ItemBytes / 4] >> i * ItemBytes % 4 * 8 << top_shift<Word>;
        }
    }

    const cprim_item_job &job_;
    const InputBytes input_;
};

// Launches the classifier for the job's items, which have up to that many bytes.
template <template <unsigned> class Classifier, unsigned ItemBytes = 16>
hipError_t launch_packed(const cprim_item_job *job, hipStream_t stream) {
    return job->how.item_bytes >= ItemBytes
               ? launch_job(sweep_with<Classifier<ItemBytes>>, *job, stream)
               : launch_packed<Classifier, (ItemBytes + 1) / 2>(job, stream);
}

} // namespace cprim::search
