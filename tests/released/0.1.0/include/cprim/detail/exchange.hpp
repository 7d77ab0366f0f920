// How the threads of a block read each other's values.
//
// Each thread writes its slot of one shared buffer, all meet at a barrier, and each reads the slots
// that it wants. The next round uses the other buffer. A thread can only come back to the first
// after the second round's barrier, which every reader of the first has reached by then; so one
// barrier a round is enough. A value too large for a slot takes several rounds, and a block of one
// wave passes its values from register to register.
#pragma once

#include <cprim/detail/copy.hpp>

#include <type_traits>

namespace cprim::detail {

// The bits of a T, which needs no constructor. Sub-word values are padded, because shared memory
// and wave shuffles move no less than a word at a time.
template <class T, class Word>
struct Bits {
    static constexpr unsigned count = (sizeof(T) + sizeof(Word) - 1) / sizeof(Word);

    CPRIM_DEVICE static Bits of(const T &value) {
        Bits bits = {};
        __builtin_memcpy(bits.words, static_cast<const void *>(&value), sizeof(T));
        return bits;
    }
    CPRIM_DEVICE void copy_to(T &value) const {
        __builtin_memcpy(static_cast<void *>(&value), words, sizeof(T));
    }

    Word words[count];
};

template <class Item, unsigned MaxThreads>
class Exchange {
public:
    using Word = std::conditional_t<sizeof(Item) % 8 == 0, uint64_t, uint32_t>;

    // At most 16 KiB a buffer, which any GPU has room for twice.
    static constexpr unsigned room_words = 16384 / sizeof(Word) / MaxThreads;
    static constexpr unsigned slot_words =
        Bits<Item, Word>::count < room_words ? Bits<Item, Word>::count : room_words;

    // Word i of every slot lies together, so that neighbouring threads never share a bank.
    struct Buffers {
        Word words[2][slot_words][MaxThreads];
    };
    struct NoBuffers {};
    using Storage = std::conditional_t<(MaxThreads > min_wave_size), Buffers, NoBuffers>;

    CPRIM_DEVICE explicit Exchange(Storage *storage) : storage_(storage) {}

    // Sets got[k] to what thread sources[k] offers.
    template <class T, unsigned Reads>
    CPRIM_DEVICE void run(unsigned thread, const Bits<T, Word> &offer,
                          const unsigned (&sources)[Reads], Bits<T, Word> (&got)[Reads]) {
        if constexpr (MaxThreads > min_wave_size) {
            if (MaxThreads > wave_size()) {
                run_in_shared(thread, offer, sources, got);
                return;
            }
        }
        CPRIM_UNROLL
        for (unsigned k = 0; k < Reads; ++k) {
            got[k] = wave_shuffle(offer, sources[k]);
        }
    }

private:
    template <class T, unsigned Reads>
    CPRIM_DEVICE void run_in_shared(unsigned thread, const Bits<T, Word> &offer,
                                    const unsigned (&sources)[Reads], Bits<T, Word> (&got)[Reads]) {
        constexpr unsigned count = Bits<T, Word>::count;
        CPRIM_UNROLL
        for (unsigned first = 0; first < count; first += slot_words) {
            auto &buffer = storage_->words[turn_];
            turn_ ^= 1;
            CPRIM_UNROLL
            for (unsigned i = 0; i < slot_words; ++i) {
                if (first + i < count) {
                    buffer[i][thread] = offer.words[first + i];
                }
            }
            __syncthreads();
            CPRIM_UNROLL
            for (unsigned i = 0; i < slot_words; ++i) {
                CPRIM_UNROLL
                for (unsigned k = 0; k < Reads; ++k) {
                    if (first + i < count) {
                        got[k].words[first + i] = buffer[i][sources[k]];
                    }
                }
            }
        }
    }

    Storage *storage_;
    unsigned turn_ = 0;
};

} // namespace cprim::detail
