// A view as a string of canonical bytes, on which equality of items is equality of bytes.
//
// Letters lose their case if it is ignored, and -0 becomes +0. In a key, a NaN becomes -0, which
// then equals nothing. Bytes outside the view read as zeros, and are not touched.
#pragma once

#include "device/number.hpp"
#include "runtime/comparison.h"

#include <cprim/detail/view.hpp>

namespace cprim::detail {

constexpr uint32_t vector_bytes = sizeof(Chunk);

template <unsigned N>
struct Words {
    uint32_t word[N];

    // The four bytes from `byte` on.
    CPRIM_DEVICE uint32_t at(unsigned byte) const {
        return byte % 4 == 0 ? word[byte / 4]
                             : __funnelshift_r(word[byte / 4], word[byte / 4 + 1], byte % 4 * 8);
    }

    CPRIM_DEVICE uint64_t pair(unsigned i) const { return word[i] | uint64_t{word[i + 1]} << 32; }

    CPRIM_DEVICE void set_pair(unsigned i, uint64_t bits) {
        word[i] = static_cast<uint32_t>(bits);
        word[i + 1] = static_cast<uint32_t>(bits >> 32);
    }
};

// Offsets are multiples of the scalar's size, and may have wrapped below 0. N is even.
template <bool IsKey>
class Bytes {
public:
    CPRIM_DEVICE Bytes(const cprim_view &view, const cprim_comparison &how)
        : view_(view), how_(how) {}

    CPRIM_DEVICE uint64_t size() const { return view_.count * how_.item_bytes; }

    // How far past a multiple of `alignment` that offset lies in memory.
    CPRIM_DEVICE uint32_t skew_at(uint64_t offset, uint32_t alignment) const {
        return static_cast<uint32_t>(reinterpret_cast<uintptr_t>(view_.data) + offset) % alignment;
    }

    // Whether these bytes are all in the view, side by side.
    CPRIM_DEVICE bool has_packed(uint64_t offset, uint32_t bytes) const {
        return offset < larger(is_packed() ? size() + 1 : 0, bytes) - bytes;
    }

    // Not yet canonical. has_packed() holds, and the offset lies on a vector.
    template <unsigned N>
    CPRIM_DEVICE Words<N> load_vectors(uint64_t offset) const {
        const unsigned char *const address = data() + offset;
        Words<N> words;
        CPRIM_UNROLL
        for (unsigned i = 0; i + 4 <= N; i += 4) {
            const auto vector = load<Chunk>(address + 4 * i);
            __builtin_memcpy(&words.word[i], &vector, sizeof vector);
        }
        if constexpr (N % 4 != 0) {
            words.set_pair(N - 2, load<uint64_t>(address + 4 * (N - 2)));
        }
        return words;
    }

    // The offset lies on a vector.
    template <unsigned N>
    CPRIM_DEVICE Words<N> fetch_aligned(uint64_t offset) const {
        return has_packed(offset, 4 * N) ? load_vectors<N>(offset) : gather<N>(offset);
    }

    // The offset lies on a multiple of `Alignment`.
    template <unsigned N, unsigned Alignment = 1>
    CPRIM_DEVICE Words<N> fetch(uint64_t offset) const {
        const uint32_t skew = skew_at(offset, vector_bytes);
        if (!has_packed(offset - skew, 4 * N + vector_bytes)) {
            return gather<N>(offset);
        }
        Words<N + 4> around = load_vectors<N + 4>(offset - skew);
        CPRIM_UNROLL
        for (unsigned gap = 2; gap > 0; --gap) {
            CPRIM_UNROLL
            for (unsigned i = 0; i < N + gap; ++i) {
                around.word[i] = (skew & 4 * gap) != 0 ? around.word[i + gap] : around.word[i];
            }
        }
        Words<N> words;
        CPRIM_UNROLL
        for (unsigned i = 0; i < N; ++i) {
            words.word[i] = Alignment >= 4
                                ? around.word[i]
                                : __funnelshift_r(around.word[i], around.word[i + 1], skew * 8);
        }
        return words;
    }

    // Not yet canonical either. It takes any view, and any offset.
    template <unsigned N>
    CPRIM_DEVICE Words<N> gather(uint64_t offset) const {
        Words<N> words{};
        CPRIM_NO_UNROLL
        for (unsigned done = 0; offset + 4 * N < size() + 4 * N && done < N; done += 2) {
            CPRIM_UNROLL
            for (unsigned i = 2; i < N; ++i) {
                words.word[i - 2] = words.word[i];
            }
            words.set_pair(N - 2, gather_pair(offset + 4 * done));
        }
        return words;
    }

    template <unsigned N>
    CPRIM_DEVICE Words<N> canonical(Words<N> words) const {
        if (how_.each.sign != 0) {
            CPRIM_UNROLL
            for (unsigned i = 0; i < N; i += 2) {
                words.set_pair(i, canonical_floats(words.pair(i)));
            }
        } else if (how_.fold_case) {
            CPRIM_UNROLL
            for (uint32_t &word : words.word) {
                word = fold_letters(word);
            }
        }
        return words;
    }

    template <unsigned N>
    CPRIM_DEVICE Words<N> read_aligned(uint64_t offset) const {
        return canonical(fetch_aligned<N>(offset));
    }

    template <unsigned N, unsigned Alignment = 1>
    CPRIM_DEVICE Words<N> read(uint64_t offset) const {
        return canonical(fetch<N, Alignment>(offset));
    }

    CPRIM_DEVICE uint64_t read_scalar(uint64_t offset) const {
        Words<2> words;
        words.set_pair(0, scalar_at(offset));
        return canonical(words).pair(0);
    }

    // Starts to bring that byte's neighbourhood into the L2 cache, without taking a register.
    CPRIM_DEVICE void prefetch([[maybe_unused]] uint64_t offset) const {
#ifdef __CUDA_ARCH__
        if (has_packed(offset, 1)) {
            asm volatile("prefetch.global.L2 [%0];" ::"l"(data() + offset));
        }
#endif
    }

private:
    CPRIM_DEVICE const unsigned char *data() const {
        return static_cast<const unsigned char *>(view_.data);
    }

    CPRIM_DEVICE bool is_packed() const {
        return view_.indices == nullptr && view_.stride == how_.item_bytes;
    }

    CPRIM_DEVICE uint64_t scalar_at(uint64_t offset) const {
        const uint64_t item = divide(offset, how_.item_bytes);
        return load_scalar(item_address(view_, item) + (offset - item * how_.item_bytes),
                           how_.scalar_bytes);
    }

    CPRIM_DEVICE uint64_t gather_pair(uint64_t offset) const {
        uint64_t bits = 0;
        if (is_packed()) {
            CPRIM_UNROLL
            for (unsigned i = 0; i < 8; ++i) {
                bits |= offset + i < size()
                            ? uint64_t{load<uint8_t>(data() + (offset + i))} << 8 * i
                            : 0;
            }
            return bits;
        }
        CPRIM_NO_UNROLL
        for (unsigned i = 0; i < 8; i += how_.scalar_bytes) {
            bits |= offset + i < size() ? scalar_at(offset + i) << 8 * i : 0;
        }
        return bits;
    }

    // In each sum, a large enough magnitude carries into the sign's place.
    CPRIM_DEVICE uint64_t canonical_floats(uint64_t bits) const {
        const uint64_t signs = how_.each.sign;
        const uint64_t magnitudes = bits & ~signs;
        bits &= ~signs | (magnitudes + ~signs);
        if constexpr (IsKey) {
            const uint64_t nans = (magnitudes + (~signs - how_.each.infinity)) & signs;
            bits = (bits & ~(nans - (nans >> (8 * how_.scalar_bytes - 1)))) | nans;
        }
        return bits;
    }

    const cprim_view &view_;
    const cprim_comparison &how_;
};

using InputBytes = Bytes<false>;
using KeyBytes = Bytes<true>;

// The top bit of each byte that is not 0.
CPRIM_DEVICE uint32_t nonzero_bytes(uint32_t word) {
    return (((word & 0x7f7f7f7f) + 0x7f7f7f7f) | word) & 0x80808080;
}

// A bit for each byte at which the two differ.
template <unsigned N>
CPRIM_DEVICE uint32_t differing_bytes(const Words<N> &a, const Words<N> &b) {
    uint32_t mask = 0;
    CPRIM_UNROLL
    for (unsigned i = N; i-- > 0;) {
        // The product has the four bits side by side at its top.
        mask = __funnelshift_r(nonzero_bytes(a.word[i] ^ b.word[i]) * 0x00204081, mask, 28);
    }
    return mask;
}

} // namespace cprim::detail
