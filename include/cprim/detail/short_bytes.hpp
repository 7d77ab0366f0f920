// Up to 16 bytes at any address, into and out of one thread's registers.
//
// The bytes fall into naturally aligned accesses: perhaps a byte, perhaps a half word, whole words,
// perhaps a half word, perhaps a byte. Every access lies within the range, so no neighbour is
// touched. Lanes with different alignments run the same instructions under different predicates,
// and a lone byte or half word takes the same instruction whichever end it is at, because a wave
// pays for each instruction that any of its lanes makes.
#pragma once

#include <cprim/detail/wave.hpp>

namespace cprim::detail {

constexpr unsigned chunk_bytes = sizeof(Chunk);

// The memory holds the user's types, so the compiler must not reorder these accesses around theirs.
template <class T>
struct __attribute__((may_alias)) Untyped {
    T value;
};

template <class T>
CPRIM_DEVICE T load_untyped(const unsigned char *address) {
    return load<Untyped<T>>(address).value;
}

template <class T>
CPRIM_DEVICE void store_untyped(unsigned char *address, Same<T> value) {
    store(address, Untyped<T>{value});
}

// How far `address` is past a multiple of `alignment`, a power of two.
CPRIM_DEVICE unsigned misalignment(const void *address, unsigned alignment) {
    return static_cast<unsigned>(reinterpret_cast<uintptr_t>(address)) & (alignment - 1);
}

// How far it is to the next multiple of `alignment`: 0 if `address` is one.
CPRIM_DEVICE unsigned bytes_to_boundary(const void *address, unsigned alignment) {
    return (0 - misalignment(address, alignment)) & (alignment - 1);
}

struct Accesses {
    CPRIM_DEVICE Accesses(const void *address, unsigned bytes) {
        const unsigned skew = misalignment(address, 4);
        front_byte = bytes != 0 ? skew & 1 : 0;
        const unsigned even = (bytes - front_byte) & ~1U;
        front_half = even != 0 ? (skew + front_byte) & 2 : 0;
        words = (even - front_half) / 4;
        back_half = (even - front_half) & 2;
        any_byte = bytes % 2 != 0 || front_byte != 0;
        two_bytes = bytes % 2 == 0 && front_byte != 0;
        any_half = (front_half | back_half) != 0;
        two_halves = (front_half & back_half) != 0;
    }

    CPRIM_DEVICE unsigned words_start() const { return front_byte + front_half; }
    CPRIM_DEVICE unsigned words_end() const { return words_start() + 4 * words; }

    unsigned front_byte, front_half, back_half; // their sizes, or 0
    unsigned words;
    bool any_byte, two_bytes, any_half, two_halves;
};

struct alignas(8) HalfChunk {
    uint32_t word[2];
};

// The first `bytes` bytes of the result are those at `from`; the rest are unspecified.
CPRIM_DEVICE Chunk load_short(const unsigned char *from, unsigned bytes) {
    if (bytes == 16 && misalignment(from, 16) == 0) {
        return load_untyped<Chunk>(from);
    }
    if (bytes == 8 && misalignment(from, 8) == 0) {
        const auto half = load_untyped<HalfChunk>(from);
        return {{half.word[0], half.word[1], 0, 0}};
    }
    const Accesses accesses(from, bytes);
    const bool byte_in_front = accesses.front_byte != 0;
    const bool half_in_front = accesses.front_half != 0;
    const uint32_t byte =
        accesses.any_byte ? load_untyped<uint8_t>(from + (byte_in_front ? 0 : bytes - 1)) : 0;
    const uint32_t second_byte = accesses.two_bytes ? load_untyped<uint8_t>(from + (bytes - 1)) : 0;
    const unsigned half_at = half_in_front ? accesses.front_byte : accesses.words_end();
    const uint32_t half = accesses.any_half ? load_untyped<uint16_t>(from + half_at) : 0;
    const uint32_t second_half =
        accesses.two_halves ? load_untyped<uint16_t>(from + accesses.words_end()) : 0;
    uint32_t words[4];
    CPRIM_UNROLL
    for (unsigned i = 0; i < 4; ++i) {
        words[i] =
            i < accesses.words ? load_untyped<uint32_t>(from + accesses.words_start() + 4 * i) : 0;
    }

    // The front accesses go to the top of a word before the first, and the back ones after the
    // last.
    uint32_t before = half_in_front ? half << 16 | byte << 8 : byte << 24;
    const uint32_t last_byte = byte_in_front ? second_byte : byte;
    const uint32_t after = accesses.back_half != 0
                               ? (half_in_front ? second_half : half) | last_byte << 16
                               : last_byte;
    Chunk chunk;
    CPRIM_UNROLL
    for (unsigned i = 0; i < 4; ++i) {
        const uint32_t word = i < accesses.words ? words[i] : after;
        chunk.word[i] = __byte_perm(before, word, 0x7654 - 0x1111 * accesses.words_start());
        before = word;
    }
    return chunk;
}

// Writes the first `bytes` bytes of `chunk`.
CPRIM_DEVICE void store_short(unsigned char *to, const Chunk &chunk, unsigned bytes) {
    if (bytes == 16 && misalignment(to, 16) == 0) {
        store_untyped<Chunk>(to, chunk);
        return;
    }
    if (bytes == 8 && misalignment(to, 8) == 0) {
        store_untyped<HalfChunk>(to, {{chunk.word[0], chunk.word[1]}});
        return;
    }
    const Accesses accesses(to, bytes);
    uint32_t after = 0; // what follows the whole words
    CPRIM_UNROLL
    for (unsigned i = 0; i < 4; ++i) {
        const uint32_t word =
            __funnelshift_r(chunk.word[i], chunk.word[(i + 1) % 4], 8 * accesses.words_start());
        if (i < accesses.words) {
            store_untyped<uint32_t>(to + accesses.words_start() + 4 * i, word);
        }
        after = i == accesses.words ? word : after;
    }
    const auto last_byte = static_cast<uint8_t>(after >> 8 * accesses.back_half);
    const auto first_half = static_cast<uint16_t>(chunk.word[0] >> 8 * accesses.front_byte);
    const auto last_half = static_cast<uint16_t>(after);
    if (accesses.any_half) {
        const bool in_front = accesses.front_half != 0;
        store_untyped<uint16_t>(to + (in_front ? accesses.front_byte : accesses.words_end()),
                                in_front ? first_half : last_half);
    }
    if (accesses.two_halves) {
        store_untyped<uint16_t>(to + accesses.words_end(), last_half);
    }
    if (accesses.any_byte) {
        const bool in_front = accesses.front_byte != 0;
        store_untyped<uint8_t>(to + (in_front ? 0 : bytes - 1),
                               in_front ? static_cast<uint8_t>(chunk.word[0]) : last_byte);
    }
    if (accesses.two_bytes) {
        store_untyped<uint8_t>(to + (bytes - 1), last_byte);
    }
}

} // namespace cprim::detail
