// cprim in your own kernels: block shuffle, memcpy and memset. This header is their manual.
//
// It needs C++17, and compiles with hipcc or nvcc alone. On the `host` platform it needs libcprim.
// Blocks may have 1, 2 or 3 dimensions. Threads are numbered with x fastest, then y, then z, and a
// wave is wave_size() threads with consecutive numbers; a block's last wave may have fewer.
#pragma once

#include <cprim/detail/copy.hpp>
#include <cprim/detail/exchange.hpp>

#include <cassert>

namespace cprim {

// ---- Waves --------------------------------------------------------------------------------------

// unsigned wave_size(): 32 or 64.
using detail::wave_size;
// void wave_sync(): what __syncthreads() is to a block. Every running lane must call it.
using detail::wave_sync;

// ---- memcpy and memset --------------------------------------------------------------------------
// Like their libc twins: for global and shared memory, at any alignment; the ranges must not
// overlap, and 0 bytes are fine with any pointer. No byte outside the ranges is read or written,
// so a neighbouring byte may be another thread's.

// By one thread, for records of up to a few hundred bytes. Any threads may call, in any branch,
// each with its own arguments. A constant size makes less code.
//
//     cprim::thread_memcpy<11>(records + 11 * t, input + 11 * t);
CPRIM_DEVICE void thread_memcpy(void *to, const void *from, size_t bytes) {
    detail::write_alone(static_cast<unsigned char *>(to), detail::from_memory(from), bytes);
}
CPRIM_DEVICE void thread_memset(void *to, int byte, size_t bytes) {
    detail::write_alone(static_cast<unsigned char *>(to), detail::from_byte(byte), bytes);
}
template <size_t Bytes>
CPRIM_DEVICE void thread_memcpy(void *to, const void *from) {
    thread_memcpy(to, from, Bytes);
}
template <size_t Bytes>
CPRIM_DEVICE void thread_memset(void *to, int byte) {
    thread_memset(to, byte, Bytes);
}

// By a wave or a block: all of its threads call with the same arguments, and each does a share.
// A wave suits hundreds of bytes to a few KiB, and a block anything larger.
//
// These contain no barrier. Put wave_sync() or __syncthreads() between them and any other access
// that the group makes to the same bytes.
//
//     cprim::block_memcpy(tile, input + offset, bytes);
//     __syncthreads();
CPRIM_DEVICE void wave_memcpy(void *to, const void *from, size_t bytes) {
    detail::write_by_wave(to, detail::from_memory(from), bytes);
}
CPRIM_DEVICE void wave_memset(void *to, int byte, size_t bytes) {
    detail::write_by_wave(to, detail::from_byte(byte), bytes);
}
CPRIM_DEVICE void block_memcpy(void *to, const void *from, size_t bytes) {
    detail::write_by_block(to, detail::from_memory(from), bytes);
}
CPRIM_DEVICE void block_memset(void *to, int byte, size_t bytes) {
    detail::write_by_block(to, detail::from_byte(byte), bytes);
}

// ---- Block shuffle ------------------------------------------------------------------------------
// Passes items between the threads of a block of any shape, with at most MaxThreads threads. T is
// any type that has no destructor, __half2 included.
//
//     using Shuffle = cprim::BlockShuffle<float, 256>;
//     __shared__ Shuffle::Storage storage;
//     Shuffle shuffle(storage);
//     shuffle.offset(x, left, -1);
//     shuffle.offset(x, right, +1);
//
// Every thread of the block makes each call. `input` and `output` may be the same object. Calls in
// a row on one BlockShuffle need no barrier, so make it once and pass it by reference; a
// __syncthreads() must come before its storage serves anything else, another BlockShuffle included.
// Do not count on a call as a barrier for other memory.
//
// Shape::exact promises a 1-dimensional block of exactly MaxThreads, which saves some arithmetic.
enum class Shape : uint8_t { any, exact };

template <class T, unsigned MaxThreads, Shape BlockShape = Shape::any>
class BlockShuffle {
    // Not "trivially copyable": the vendors' packed types, such as __half2, spell out their
    // copying.
    static_assert(std::is_trivially_destructible_v<T>,
                  "a shuffled type travels as its bytes, so it must own nothing");
    static_assert(MaxThreads >= 1 && MaxThreads <= 1024, "a block has 1 to 1024 threads");

    using Exchange = detail::Exchange<T, MaxThreads>;
    template <class Value>
    using Bits = detail::Bits<Value, typename Exchange::Word>;

public:
    // To be declared __shared__. It holds two items a thread, each rounded up to 4 bytes, but at
    // most 32 KiB: larger items take several rounds. It is not touched if MaxThreads fit in a wave.
    using Storage = typename Exchange::Storage;

    CPRIM_DEVICE explicit BlockShuffle(Storage &storage) : exchange_(&storage) { check_block(); }
    // Up to 32 threads are one wave on every GPU, and need no storage.
    CPRIM_DEVICE BlockShuffle() : exchange_(nullptr) {
        static_assert(MaxThreads <= detail::min_wave_size, "more than 32 threads need a Storage");
        check_block();
    }
    // A copy would not know which half of the storage is still being read.
    BlockShuffle(const BlockShuffle &) = delete;
    BlockShuffle &operator=(const BlockShuffle &) = delete;

    // Thread t gets the input of thread t + distance. If there is none, its output is untouched.
    // Each thread may pass any distance of its own. An array travels whole.
    //
    //     inputs 1 2 3 4, distance 1      outputs 2 3 4 untouched
    CPRIM_DEVICE void offset(const T &input, T &output, int distance) & {
        take(input, output, thread() + static_cast<unsigned>(distance));
    }
    template <size_t Items>
    CPRIM_DEVICE void offset(const T (&input)[Items], T (&output)[Items], int distance) & {
        take(input, output, thread() + static_cast<unsigned>(distance));
    }

    // Likewise, but around the block: from thread (t + distance) modulo the number of threads.
    //
    //     inputs 1 2 3 4, distance -1     outputs 4 1 2 3
    CPRIM_DEVICE void rotate(const T &input, T &output, int distance) & {
        read(input, around(distance)).copy_to(output);
    }
    template <size_t Items>
    CPRIM_DEVICE void rotate(const T (&input)[Items], T (&output)[Items], int distance) & {
        read(input, around(distance)).copy_to(output);
    }

    // The block's items, thread after thread, each move up one place. Thread 0's first output is
    // untouched. With `leaving`, every thread also gets the last thread's last input.
    //
    //     inputs {1, 2} {3, 4} {5, 6}     outputs {untouched, 1} {2, 3} {4, 5}, leaving 6
    template <size_t Items>
    CPRIM_DEVICE void up(const T (&input)[Items], T (&output)[Items]) & {
        shift<true, Items, 1>(input, output, nullptr);
    }
    template <size_t Items>
    CPRIM_DEVICE void up(const T (&input)[Items], T (&output)[Items], T &leaving) & {
        shift<true, Items, 2>(input, output, &leaving);
    }
    CPRIM_DEVICE void up(const T &input, T &output) & { offset(input, output, -1); }
    CPRIM_DEVICE void up(const T &input, T &output, T &leaving) & {
        shift<true, 1, 2>(&input, &output, &leaving);
    }

    // Each moves down one place. The last thread's last output is untouched, and `leaving` is
    // thread 0's first input.
    //
    //     inputs {1, 2} {3, 4} {5, 6}     outputs {2, 3} {4, 5} {6, untouched}, leaving 1
    template <size_t Items>
    CPRIM_DEVICE void down(const T (&input)[Items], T (&output)[Items]) & {
        shift<false, Items, 1>(input, output, nullptr);
    }
    template <size_t Items>
    CPRIM_DEVICE void down(const T (&input)[Items], T (&output)[Items], T &leaving) & {
        shift<false, Items, 2>(input, output, &leaving);
    }
    CPRIM_DEVICE void down(const T &input, T &output) & { offset(input, output, 1); }
    CPRIM_DEVICE void down(const T &input, T &output, T &leaving) & {
        shift<false, 1, 2>(&input, &output, &leaving);
    }

private:
    static constexpr bool exact = BlockShape == Shape::exact;

    CPRIM_DEVICE static unsigned thread() {
        return exact ? unsigned{threadIdx.x} : detail::flat_thread();
    }
    CPRIM_DEVICE static unsigned threads() { return exact ? MaxThreads : detail::block_threads(); }

    CPRIM_DEVICE static void check_block() {
        assert(detail::block_threads() <= MaxThreads &&
               "the block has more threads than its BlockShuffle");
        assert((!exact || blockDim.x == MaxThreads) && "the block does not have the exact shape");
    }

    // (thread + distance) modulo the number of threads. It has no branch and no division, so that
    // the compiler can lift it out of the user's loop.
    CPRIM_DEVICE unsigned around(int distance) const {
        if (exact && (MaxThreads & (MaxThreads - 1)) == 0) {
            return (thread() + static_cast<unsigned>(distance)) % MaxThreads;
        }
        const unsigned whole_turns = threads() * (reciprocal_ / 2 + 1); // just over -INT_MIN
        const unsigned ahead =
            thread() + static_cast<unsigned>(distance) + (distance < 0 ? whole_turns : 0);
        const unsigned rest = ahead - __umulhi(ahead, reciprocal_) * threads(); // < 2 * threads
        return detail::smaller(rest, rest - threads());
    }

    template <class Value>
    CPRIM_DEVICE Bits<Value> read(const Value &input, unsigned source) {
        Bits<Value> got[1];
        exchange_.run(thread(), Bits<Value>::of(input), {source}, got);
        return got[0];
    }

    // A source before thread 0 has wrapped around to a huge number.
    template <class Value>
    CPRIM_DEVICE void take(const Value &input, Value &output, unsigned source) {
        const Bits<Value> got = read(input, detail::smaller(source, threads() - 1));
        if (source < threads()) {
            got.copy_to(output);
        }
    }

    // A second read fetches the item that leaves.
    template <bool Up, size_t Items, unsigned Reads>
    CPRIM_DEVICE void shift(const T *input, T *output, [[maybe_unused]] T *leaving) {
        constexpr size_t last = Items - 1;
        const unsigned neighbour = Up ? thread() - 1 : thread() + 1;
        unsigned sources[Reads];
        sources[Reads - 1] = Up ? threads() - 1 : 0;
        sources[0] = detail::smaller(neighbour, threads() - 1);
        Bits<T> got[Reads];
        exchange_.run(thread(), Bits<T>::of(input[Up ? last : 0]), sources, got);
        // In this order no input is overwritten before it is read.
        CPRIM_UNROLL
        for (size_t i = 1; i != Items; ++i) {
            Bits<T>::of(input[Up ? last - i : i]).copy_to(output[Up ? Items - i : i - 1]);
        }
        if (neighbour < threads()) {
            got[0].copy_to(output[Up ? 0 : last]);
        }
        if constexpr (Reads == 2) {
            got[1].copy_to(*leaving);
        }
    }

    Exchange exchange_;
    const unsigned reciprocal_ = UINT32_MAX / threads();
};

} // namespace cprim
