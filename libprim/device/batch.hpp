// Scalars of any type in registers. A Word, uint32_t or uint64_t, holds an integer extended by its
// sign, or the bits of a float or a double. So kernels are instantiated for two Words, and choose
// the types at run time. A batch is a few neighbouring items that share the cost of that choice.
#pragma once

#include "device/half.hpp"
#include "runtime/arithmetic.h"

#include <type_traits>

namespace cprim::detail {

template <class Word>
using FloatOf = std::conditional_t<sizeof(Word) == 8, double, float>;

template <class Word, unsigned N>
struct Batch {
    Word at[N];

    template <class Change>
    CPRIM_FLATTEN CPRIM_DEVICE void map(Change change) {
        CPRIM_UNROLL
        for (Word &word : at) {
            word = static_cast<Word>(change(word));
        }
    }
};

// N unsigned scalars as they lie in memory, aligned to their whole size or to 16 bytes.
template <class T, unsigned N>
class alignas(N * sizeof(T) < 16 ? N * sizeof(T) : 16) Packed {
public:
    CPRIM_DEVICE T operator[](unsigned i) const {
        return static_cast<T>(units_[i / share] >> shift(i));
    }

    // Once for each item, which starts as zero.
    CPRIM_DEVICE void set(unsigned i, T item) {
        units_[i / share] |= static_cast<Unit>(Unit{item} << shift(i));
    }

private:
    using Unit = std::conditional_t<sizeof(T) < 4 && N * sizeof(T) >= 4, uint32_t, T>;
    static constexpr unsigned item_bits = 8 * sizeof(T);
    static constexpr unsigned share = 8 * sizeof(Unit) / item_bits;

    static CPRIM_DEVICE unsigned shift(unsigned i) { return i % share * item_bits; }

    Unit units_[N / share] = {};
};

template <class T, class Word, unsigned N>
CPRIM_DEVICE void load_extended(Batch<Word, N> &batch, const unsigned char *address) {
#ifdef __NVCC__
    // One instruction picks a byte and extends it, where the compiler takes two.
    if constexpr (sizeof(T) == 1 && sizeof(Word) == 4 && N >= 4) {
        const auto words = load<Packed<uint32_t, N / 4>>(address);
        CPRIM_UNROLL
        for (unsigned i = 0; i < N; ++i) {
            const uint32_t selector =
                std::is_signed_v<T> ? 0x8880 + i % 4 * 0x1111 : 0x4440 + i % 4;
            asm("prmt.b32 %0, %1, 0, %2;" : "=r"(batch.at[i]) : "r"(words[i / 4]), "r"(selector));
        }
    } else
#endif
    {
        const auto packed = load<Packed<std::make_unsigned_t<T>, N>>(address);
        CPRIM_UNROLL
        for (unsigned i = 0; i < N; ++i) {
            // NOLINTNEXTLINE(bugprone-signed-char-misuse): it is a number
            batch.at[i] = static_cast<Word>(static_cast<T>(packed[i]));
        }
    }
}

// With a `Step`, the items lie that many apart, and need only their own alignment.
template <class T, unsigned Step, class Word, unsigned N>
CPRIM_DEVICE void load_spaced(Batch<Word, N> &batch, const unsigned char *address) {
    if constexpr (Step == 1) {
        load_extended<T>(batch, address);
    } else {
        CPRIM_UNROLL
        for (unsigned i = 0; i < N; ++i) {
            // NOLINTNEXTLINE(bugprone-signed-char-misuse): it is a number
            batch.at[i] = static_cast<Word>(load<T>(address + i * Step * sizeof(T)));
        }
    }
}

template <class Word>
CPRIM_DEVICE Word float_word(Same<FloatOf<Word>> value) {
    return bit_cast<Word>(value);
}

// The items in their own kind. They are no wider than Word.
template <class Word, unsigned N, unsigned Step = 1>
CPRIM_DEVICE Batch<Word, N> load_batch(const unsigned char *address, const cprim_scalar &from) {
    Batch<Word, N> batch;
    const auto extend = [&](auto zero) {
        using Unsigned = decltype(zero);
        if (from.kind == CPRIM_SIGNED) {
            load_spaced<std::make_signed_t<Unsigned>, Step>(batch, address);
        } else {
            load_spaced<Unsigned, Step>(batch, address);
        }
    };
    if (from.bytes == sizeof(Word)) {
        load_spaced<Word, Step>(batch, address);
    } else if (from.bytes == 1) {
        extend(uint8_t{});
    } else if (sizeof(Word) == 8 && from.bytes == 4) {
        extend(uint32_t{});
        if (from.kind == CPRIM_FLOAT) {
            batch.map(
                [](Word w) { return float_word<Word>(bit_cast<float>(static_cast<uint32_t>(w))); });
        }
    } else {
        extend(uint16_t{});
        if (from.type == CPRIM_F16) {
            batch.map([](Word w) { return float_word<Word>(from_f16(static_cast<uint16_t>(w))); });
        } else if (from.type == CPRIM_BF16) {
            batch.map([](Word w) { return float_word<Word>(from_bf16(static_cast<uint16_t>(w))); });
        }
    }
    return batch;
}

template <class Word, unsigned N>
CPRIM_DEVICE void integers_to_floats(Batch<Word, N> &batch, cprim_kind from) {
    using Float = FloatOf<Word>;
    using Signed = std::make_signed_t<Word>;
    if (from == CPRIM_SIGNED) {
        batch.map(
            [](Word w) { return bit_cast<Word>(static_cast<Float>(static_cast<Signed>(w))); });
    } else {
        batch.map([](Word w) { return bit_cast<Word>(static_cast<Float>(w)); });
    }
}

// The items in the kind of the output, which holds them all.
template <class Word, unsigned N, unsigned Step = 1>
CPRIM_DEVICE Batch<Word, N> load_operands(const unsigned char *address, const cprim_scalar &from,
                                          const cprim_scalar &to) {
    Batch<Word, N> batch = load_batch<Word, N, Step>(address, from);
    if (to.kind == CPRIM_FLOAT && from.kind != CPRIM_FLOAT) {
        integers_to_floats(batch, from.kind);
    }
    return batch;
}

// It drops the fraction, and saturates. NaN gives 0.
template <class Word>
CPRIM_DEVICE Word float_to_integer(Same<FloatOf<Word>> value, const cprim_scalar &to) {
    using Float = FloatOf<Word>;
    const bool is_signed = to.kind == CPRIM_SIGNED;
    const Word largest = ~Word{0} >> (8 * (sizeof(Word) - to.bytes) + (is_signed ? 1 : 0));
    const Float past_largest = 2 * static_cast<Float>((largest >> 1) + 1);
    if (!(value > (is_signed ? -past_largest : 0))) {
        return is_signed && !std::isnan(value) ? ~largest : 0;
    }
    if (value >= past_largest) {
        return largest;
    }
    return is_signed ? static_cast<Word>(static_cast<std::make_signed_t<Word>>(value))
                     : static_cast<Word>(value);
}

// Cards differ in the NaN that an operation gives, so all become one.
template <class Word>
CPRIM_DEVICE Word canonical_bits(Same<FloatOf<Word>> value) {
    return std::isnan(value) ? ~Word{0} >> 1 : bit_cast<Word>(value);
}

// Leaves the output's bits in the low bytes of each word.
template <class Word, unsigned N>
CPRIM_DEVICE void round_batch(Batch<Word, N> &batch, const cprim_scalar &to) {
    using Float = FloatOf<Word>;
    if (to.kind != CPRIM_FLOAT) {
        return;
    }
    if (to.bytes == sizeof(Word)) {
        batch.map([](Word w) { return canonical_bits<Word>(bit_cast<Float>(w)); });
    } else if (sizeof(Word) == 8 && to.type == CPRIM_F32) {
        batch.map([](Word w) {
            return canonical_bits<uint32_t>(static_cast<float>(bit_cast<Float>(w)));
        });
    } else if (to.type == CPRIM_F16) {
        batch.map([](Word w) { return to_f16(to_float_for_16_bits(bit_cast<Float>(w))); });
    } else {
        batch.map([](Word w) { return to_bf16(to_float_for_16_bits(bit_cast<Float>(w))); });
    }
}

// Writes the low bytes of each word.
template <class Word, unsigned N>
CPRIM_DEVICE void store_batch(unsigned char *address, uint32_t bytes, const Batch<Word, N> &batch) {
    with_width(bytes, [&](auto zero) {
        using T = decltype(zero);
        if constexpr (sizeof(T) <= sizeof(Word)) {
            Packed<T, N> packed;
            CPRIM_UNROLL
            for (unsigned i = 0; i < N; ++i) {
                packed.set(i, static_cast<T>(batch.at[i]));
            }
            store(address, packed);
        }
    });
}

template <class Word>
CPRIM_DEVICE void store_result(unsigned char *address, const cprim_scalar &to, Word result) {
    Batch<Word, 1> batch = {{result}};
    round_batch(batch, to);
    store_batch(address, to.bytes, batch);
}

} // namespace cprim::detail
