#include "shuffle/kernel.hpp"

#include <iostream> // older versions of rocPRIM use it without including it
#include <rocprim/block/block_shuffle.hpp>

namespace {

struct RocPrim {
    using Peer = rocprim::block_shuffle<int32_t, BENCH_SHUFFLE_THREADS>;
    using Storage = Peer::storage_type;
    using Items = int32_t[BENCH_UP_ITEMS];
    static constexpr bool needs_barrier = true;

    CPRIM_DEVICE explicit RocPrim(Storage &shared) : storage(shared) {}
    CPRIM_DEVICE void offset(int32_t input, int32_t &output, int distance) {
        Peer().offset(threadIdx.x, input, output, distance, storage);
    }
    CPRIM_DEVICE void rotate(int32_t input, int32_t &output, int distance) {
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wsign-conversion" // older rocPRIMs take an unsigned distance
        Peer().rotate(threadIdx.x, input, output, distance, storage);
#pragma clang diagnostic pop
    }
    CPRIM_DEVICE void up(Items &input, Items &output) {
        Peer().up(threadIdx.x, input, output, storage);
    }

    Storage &storage;
};

} // namespace

const char *bench_shuffle_peer_name() {
    return "rocPRIM";
}

hipError_t bench_launch_peer_shuffle(const bench_shuffle *job) {
    return launch_rounds<RocPrim>(*job);
}
