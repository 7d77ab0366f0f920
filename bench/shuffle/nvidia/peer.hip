#include "shuffle/kernel.hpp"

#include <cub/block/block_shuffle.cuh>

namespace {

struct Cub {
    using Peer = cub::BlockShuffle<int32_t, BENCH_SHUFFLE_THREADS>;
    using Storage = Peer::TempStorage;
    using Items = int32_t[BENCH_UP_ITEMS];
    static constexpr bool needs_barrier = true;

    CPRIM_DEVICE explicit Cub(Storage &storage) : peer(storage) {}
    CPRIM_DEVICE void offset(int32_t input, int32_t &output, int distance) {
        peer.Offset(input, output, distance);
    }
    CPRIM_DEVICE void rotate(int32_t input, int32_t &output, int distance) {
        peer.Rotate(input, output, static_cast<unsigned>(distance));
    }
    CPRIM_DEVICE void up(Items &input, Items &output) { peer.Up(input, output); }

    Peer peer;
};

} // namespace

const char *bench_shuffle_peer_name() {
    return "CUB";
}

hipError_t bench_launch_peer_shuffle(const bench_shuffle *job) {
    return launch_rounds<Cub>(*job);
}
