// The operators of a reduction, on the Words of device/batch.hpp. The kernel chooses one at run
// time.
//
// What passes between threads is a carry: a Word of 64 bits. So only a thread's own few items are
// ever added in F32, and the error does not grow with the length.
#pragma once

#include "device/batch.hpp"

namespace cprim::detail {

template <cprim_op Op, cprim_kind Kind>
struct Operator {
    template <class Word>
    CPRIM_DEVICE Word operator()(Word a, Word b) const {
        using Signed = std::make_signed_t<Word>;
        if constexpr (Kind == CPRIM_FLOAT) {
            return on_floats(a, b);
        } else if constexpr (Op == CPRIM_MIN || Op == CPRIM_MAX) {
            const bool is_less =
                Kind == CPRIM_SIGNED ? static_cast<Signed>(a) < static_cast<Signed>(b) : a < b;
            return is_less == (Op == CPRIM_MIN) ? a : b;
        } else {
            return Op == CPRIM_ADD        ? a + b
                   : Op == CPRIM_MULTIPLY ? a * b
                   : Op == CPRIM_AND      ? a & b
                   : Op == CPRIM_OR       ? a | b
                                          : a ^ b;
        }
    }

private:
    template <class Word>
    static CPRIM_DEVICE Word on_floats(Word a, Word b) {
        const auto x = bit_cast<FloatOf<Word>>(a);
        const auto y = bit_cast<FloatOf<Word>>(b);
        if constexpr (Op == CPRIM_ADD || Op == CPRIM_MULTIPLY) {
            return bit_cast<Word>(Op == CPRIM_ADD ? x + y : x * y);
        }
#if defined(__NVCC__) && __CUDA_ARCH__ >= 800
        else if constexpr (sizeof(Word) == 4) {
            float result = 0;
            if constexpr (Op == CPRIM_MIN) {
                asm("min.NaN.f32 %0, %1, %2;" : "=f"(result) : "f"(x), "f"(y));
            } else {
                asm("max.NaN.f32 %0, %1, %2;" : "=f"(result) : "f"(x), "f"(y));
            }
            return bit_cast<Word>(result);
        }
#endif
        else {
            // Equal numbers differ at most in the sign of a zero.
            const Word of_equals = Op == CPRIM_MIN ? a | b : a & b;
            const bool keeps_a = (Op == CPRIM_MIN ? x < y : x > y) || std::isnan(x);
            return x == y ? of_equals : keeps_a ? a : b;
        }
    }
};

// Calls `body` with the operator.
template <class Body>
CPRIM_FLATTEN CPRIM_DEVICE void with_operator(const cprim_arithmetic &how, Body body) {
    const auto with_order = [&](auto op) {
        constexpr cprim_op which = decltype(op)::value;
        if (how.output.kind == CPRIM_FLOAT) {
            body(Operator<which, CPRIM_FLOAT>{});
        } else if (how.output.kind == CPRIM_SIGNED) {
            body(Operator<which, CPRIM_SIGNED>{});
        } else {
            body(Operator<which, CPRIM_UNSIGNED>{});
        }
    };
    const auto with_ring = [&](auto op) {
        constexpr cprim_op which = decltype(op)::value;
        if (how.output.kind == CPRIM_FLOAT) {
            body(Operator<which, CPRIM_FLOAT>{});
        } else {
            body(Operator<which, CPRIM_UNSIGNED>{});
        }
    };
    if (how.op == CPRIM_ADD) {
        with_ring(std::integral_constant<cprim_op, CPRIM_ADD>{});
    } else if (how.op == CPRIM_MIN) {
        with_order(std::integral_constant<cprim_op, CPRIM_MIN>{});
    } else if (how.op == CPRIM_MAX) {
        with_order(std::integral_constant<cprim_op, CPRIM_MAX>{});
    } else if (how.op == CPRIM_MULTIPLY) {
        with_ring(std::integral_constant<cprim_op, CPRIM_MULTIPLY>{});
    } else if (how.op == CPRIM_AND) {
        body(Operator<CPRIM_AND, CPRIM_UNSIGNED>{});
    } else if (how.op == CPRIM_OR) {
        body(Operator<CPRIM_OR, CPRIM_UNSIGNED>{});
    } else {
        body(Operator<CPRIM_XOR, CPRIM_UNSIGNED>{});
    }
}

template <class Word>
CPRIM_DEVICE Word combine(const cprim_arithmetic &how, Word a, Word b) {
    Word result = 0;
    with_operator(how, [&](auto op) { result = op(a, b); });
    return result;
}

// The operator on carries, for the collectives.
struct Combine {
    const cprim_arithmetic &how;

    CPRIM_DEVICE uint64_t operator()(uint64_t a, uint64_t b) const { return combine(how, a, b); }
};

template <class Word>
CPRIM_DEVICE uint64_t to_carry(Word word, const cprim_arithmetic &how) {
    if constexpr (sizeof(Word) == 8) {
        return word;
    } else {
        return how.output.kind == CPRIM_FLOAT    ? float_word<uint64_t>(bit_cast<float>(word))
               : how.output.kind == CPRIM_SIGNED ? static_cast<uint64_t>(static_cast<int32_t>(word))
                                                 : word;
    }
}

template <class Word>
CPRIM_DEVICE Word from_carry(uint64_t carry, const cprim_arithmetic &how) {
    if (sizeof(Word) == 4 && how.output.kind == CPRIM_FLOAT) {
        return float_word<Word>(static_cast<FloatOf<Word>>(bit_cast<double>(carry)));
    }
    return static_cast<Word>(carry);
}

// Items `first` and on of a tile of `count`. The identity stands for those past its end.
template <class Word, unsigned N, unsigned Step = 1>
CPRIM_DEVICE Batch<Word, N> load_padded(const unsigned char *tile, uint32_t first, uint32_t count,
                                        const cprim_arithmetic &how) {
    Batch<Word, N> batch =
        load_operands<Word, N, Step>(tile + first * how.input.bytes, how.input, how.output);
    if (first + (N - 1) * Step >= count) {
        CPRIM_UNROLL
        for (unsigned i = 1; i < N; ++i) {
            batch.at[i] =
                first + i * Step < count ? batch.at[i] : from_carry<Word>(how.identity, how);
        }
    }
    return batch;
}

} // namespace cprim::detail
