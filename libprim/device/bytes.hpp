// A view as a string of canonical bytes, on which equality of items is equality of bytes.
//
// Letters lose their case if it is ignored, and -0 becomes +0. In a key, a NaN becomes -0, which
// then equals nothing. Bytes outside the view read as zeros, and are not touched.
#pragma once

#include "device/number.hpp"
#include "runtime/comparison.h"

#include <cprim/detail/view.hpp>

// Keeps rare code out of line, where it takes no registers from the loops around it. On AMD a call
// would copy the kernel's arguments to scratch memory.
#ifdef __NVCC__
#define CPRIM_RARE inline __device__ __noinline__
#else
#define CPRIM_RARE CPRIM_DEVICE
#endif

namespace cprim::detail {

constexpr uint32_t vector_bytes = sizeof(Chunk);

template <unsigned N>
struct Words {
    uint32_t word[N];

    // Word i is make(i).
    template <class Make>
    CPRIM_FLATTEN static CPRIM_DEVICE Words of(Make make) {
        Words words;
        CPRIM_UNROLL
        for (unsigned i = 0; i < N; ++i) {
            words.word[i] = make(i);
        }
        return words;
    }

    // The four bytes from `byte` on.
    CPRIM_DEVICE uint32_t at(unsigned byte) const {
        return __funnelshift_r(word[byte / 4], word[(byte + 3) / 4], byte % 4 * 8);
    }

    CPRIM_DEVICE uint64_t pair(unsigned i) const { return word[i] | uint64_t{word[i + 1]} << 32; }

    CPRIM_DEVICE void set_pair(unsigned i, uint64_t bits) {
        word[i] = static_cast<uint32_t>(bits);
        word[i + 1] = static_cast<uint32_t>(bits >> 32);
    }

    // Count words from that byte on. Zeros follow the last.
    template <unsigned Byte, unsigned Count = N>
    CPRIM_DEVICE Words<Count> from() const {
        return Words<Count>::of(
            [&](unsigned i) { return Byte / 4 + i < N ? at((Byte + 4 * i) % (4 * N)) : 0; });
    }

    CPRIM_DEVICE Words operator^(const Words &other) const {
        return of([&](unsigned i) { return word[i] ^ other.word[i]; });
    }

    // Shifts them in from the top, which keeps the array in registers where an index would not.
    CPRIM_DEVICE void push_pair(uint64_t bits) {
        CPRIM_UNROLL
        for (unsigned i = 2; i < N; ++i) {
            word[i - 2] = word[i];
        }
        set_pair(N - 2, bits);
    }
};

// The N words from `skew` bytes on, which is a multiple of `Alignment` below 16. Selects do it,
// because an index would move the array to memory.
template <unsigned N, unsigned Alignment, unsigned Loaded>
CPRIM_DEVICE Words<N> shifted(Words<Loaded> around, uint32_t skew) {
    CPRIM_UNROLL
    for (unsigned gap = 2; 4 * gap >= Alignment && gap > 0; --gap) {
        CPRIM_UNROLL
        for (unsigned i = 0; i + gap < Loaded; ++i) {
            const uint32_t own = around.word[i];
            const uint32_t later = around.word[i + gap];
            around.word[i] = (skew & 4 * gap) != 0 ? later : own;
        }
    }
    return Words<N>::of([&](unsigned i) {
        return __funnelshift_r(around.word[i], around.word[(i + 1) % Loaded],
                               Alignment >= 4 ? 0 : skew * 8);
    });
}

CPRIM_DEVICE uint64_t scalar_at(const cprim_view &view, const cprim_comparison &how,
                                uint64_t offset) {
    const uint64_t item = divide(offset, how.item_bytes);
    return load_scalar(item_address(view, item) + (offset - item * how.item_bytes),
                       how.scalar_bytes);
}

// Eight bytes, of which those outside the first `size` read as zeros.
CPRIM_RARE uint64_t gather_packed(const unsigned char *data, uint64_t size, uint64_t offset) {
    // An offset past the size may have wrapped below 0, and then its last bytes are inside.
    const auto bytes_before_0 = static_cast<uint32_t>(smaller(0 - offset, 8));
    const uint32_t first = bytes_before_0 * (offset > size ? 1 : 0);
    const auto end = static_cast<uint32_t>(offset + 8 < size + 8 ? smaller(size - offset, 8) : 0);
    const auto at = [&](unsigned i) {
        return i >= first && i < end ? uint32_t{load<uint8_t>(data + (offset + i))} << i % 4 * 8
                                     : 0;
    };
    return Words<2>{{at(0) | at(1) | at(2) | at(3), at(4) | at(5) | at(6) | at(7)}}.pair(0);
}

CPRIM_RARE uint64_t gather_scattered(const cprim_view &view, const cprim_comparison &how,
                                     uint64_t offset) {
    uint64_t bits = 0;
    CPRIM_NO_UNROLL
    for (uint64_t i = 0, size = view.count * how.item_bytes; i < 8; i += how.scalar_bytes) {
        bits |= offset + i < size ? scalar_at(view, how, offset + i) << 8 * i : 0;
    }
    return bits;
}

// Offsets are multiples of the scalar's size, and may have wrapped below 0. N is even.
template <bool IsKey>
class Bytes {
public:
    // `packed_size` is the view's size if it is packed, or else 0.
    CPRIM_DEVICE Bytes(const cprim_view &view, const cprim_comparison &how, uint64_t packed_size)
        : data_(static_cast<const unsigned char *>(view.data)), view_(view), how_(how),
          packed_size_(packed_size) {}

    CPRIM_DEVICE uint64_t size() const { return view_.count * how_.item_bytes; }
    CPRIM_DEVICE uint64_t packed_size() const { return packed_size_; }

    // How far past a multiple of `alignment` that offset lies in memory.
    CPRIM_DEVICE uint32_t skew_at(uint64_t offset, uint32_t alignment) const {
        return static_cast<uint32_t>(reinterpret_cast<uintptr_t>(data_) + offset) % alignment;
    }

    // Whether these bytes are all in the view, side by side.
    CPRIM_DEVICE bool has_packed(uint64_t offset, uint32_t bytes) const {
        return static_cast<int64_t>(offset | (packed_size_ - bytes - offset)) >= 0;
    }

    // Not yet canonical. has_packed() holds, and the offset lies on a vector. `IsStreaming` is for
    // bytes that will not be read again.
    template <unsigned N, bool IsStreaming = false>
    CPRIM_DEVICE Words<N> load_vectors(uint64_t offset) const {
        const unsigned char *const address = data_ + offset;
        Words<N> words;
        CPRIM_UNROLL
        for (unsigned i = 0; i + 4 <= N; i += 4) {
            const auto vector =
                IsStreaming ? load_streaming(address + 4 * i) : load<Chunk>(address + 4 * i);
            __builtin_memcpy(&words.word[i], &vector, sizeof vector);
        }
        if constexpr (N % 4 != 0) {
            words.set_pair(N - 2, load<uint64_t>(address + 4 * (N - 2)));
        }
        return words;
    }

    // The offset lies on a multiple of `Alignment`.
    template <unsigned N, unsigned Alignment = 1>
    CPRIM_DEVICE Words<N> fetch(uint64_t offset) const {
        constexpr unsigned loaded = Alignment == vector_bytes ? N : N + 4;
        const uint32_t skew = Alignment == vector_bytes ? 0 : skew_at(offset, vector_bytes);
        return has_packed(offset - skew, 4 * loaded)
                   ? shifted<N, Alignment>(load_vectors<loaded>(offset - skew), skew)
                   : gather<N>(offset);
    }

    // Not yet canonical either. It takes any view, and any offset.
    template <unsigned N>
    CPRIM_DEVICE Words<N> gather(uint64_t offset) const {
        Words<N> words{};
        CPRIM_NO_UNROLL
        for (unsigned done = 0; offset + 4 * N < size() + 4 * N && done < N; done += 2) {
            words.push_pair(packed_size_ != 0
                                ? gather_packed(data_, packed_size_, offset + 4 * done)
                                : gather_scattered(view_, how_, offset + 4 * done));
        }
        return words;
    }

    template <unsigned N>
    CPRIM_DEVICE Words<N> canonical(Words<N> words) const {
        if (const uint64_t signs = how_.each.sign; signs != 0) {
            // A magnitude other than 0 carries into the sign's place.
            CPRIM_UNROLL
            for (unsigned i = 0; i < N; i += 2) {
                const uint64_t pair = words.pair(i);
                const uint64_t bits = pair & (~signs | ((pair & ~signs) + ~signs));
                const uint64_t nans = IsKey ? nan_signs(bits, how_.each) : 0;
                words.set_pair(i, (bits & ~(nans - (nans >> (8 * how_.scalar_bytes - 1)))) | nans);
            }
        } else if (how_.fold_case) {
            return Words<N>::of([&](unsigned i) { return fold_letters(words.word[i]); });
        }
        return words;
    }

    template <unsigned N, unsigned Alignment = 1>
    CPRIM_DEVICE Words<N> read(uint64_t offset) const {
        return canonical(fetch<N, Alignment>(offset));
    }

    CPRIM_DEVICE uint64_t read_scalar(uint64_t offset) const {
        Words<2> words;
        words.set_pair(0, scalar_at(view_, how_, offset));
        return canonical(words).pair(0);
    }

    // Starts to bring that byte's neighbourhood into the L2 cache.
    CPRIM_DEVICE void prefetch(uint64_t offset, bool is_inside = false) const {
        if (is_inside || has_packed(offset, 1)) {
            detail::prefetch(data_ + offset);
        }
    }

private:
    const unsigned char *const data_;
    const cprim_view &view_;
    const cprim_comparison &how_;
    const uint64_t packed_size_;
};

using InputBytes = Bytes<false>;
using KeyBytes = Bytes<true>;

// A bit for each `Unit` bytes that are not all 0. The bits lie `Gap` apart: 1, or Unit.
template <unsigned Unit, unsigned Gap = Unit, unsigned N>
CPRIM_DEVICE uint32_t nonzero_units(const Words<N> &words) {
    constexpr uint32_t tops = Unit == 1 ? 0x80808080 : 0x80008000;
    uint32_t mask = 0;
    uint32_t any = 0;
    CPRIM_UNROLL
    for (unsigned i = N; i-- > 0;) {
        any |= words.word[i];
        if constexpr (Unit < 4) {
            // A unit that is not 0 has its top bit, or carries into it. The product lines those up.
            const uint32_t flags = (((any & ~tops) + ~tops) | any) & tops;
            mask = __funnelshift_r(flags * (Gap == Unit ? 0x00204081 : 0x00008001), mask,
                                   32 - 4 * Gap / Unit);
        } else if (4 * i % Unit == 0) {
            mask = (mask << Gap) + (any != 0 ? 1 : 0);
        }
        any = 4 * i % Unit == 0 ? 0 : any;
    }
    return Unit == 2 ? mask >> (Gap - 1) : mask;
}

// How many bytes are 0 before the first that is not. It is quickest where all are.
template <unsigned N>
CPRIM_DEVICE uint32_t leading_zero_bytes(const Words<N> &words) {
    uint32_t any = 0;
    CPRIM_UNROLL
    for (const uint32_t word : words.word) {
        any |= word;
    }
    if (any == 0) {
        return 4 * N;
    }
    uint32_t first = 0;
    CPRIM_UNROLL
    for (unsigned i = N; i-- > 0;) {
        first = words.word[i] != 0 ? 4 * i : first;
        any = words.word[i] != 0 ? words.word[i] : any;
    }
    return first + lowest_bit(any) / 8;
}

} // namespace cprim::detail
