// The block shuffles of the C API, built on <cprim/device.hpp>.
//
// One item for each thread would keep too few bytes in flight to use memory's bandwidth, so a
// packed input passes through shared memory in large parts, whatever the caller's block size.
// Working in place is safe because one block owns each tile, and reads an item before it overwrites
// it.
#include "device/launch.hpp"
#include "shuffle/tiles.h"
#include "shuffle/tuning.h"

#include <cprim/detail/view.hpp>
#include <cprim/device.hpp>

using namespace cprim::detail;

namespace {

constexpr unsigned threads = CPRIM_SHUFFLE_THREADS;
constexpr size_t stage_bytes = CPRIM_SHUFFLE_STAGE_BYTES;
using Stage = Chunk[stage_bytes / chunk_bytes + 1];

// Returns the copy, which is aligned as the original is, so that no chunk needs shifting.
CPRIM_DEVICE const unsigned char *bring_in(Stage &stage, const unsigned char *from, size_t bytes) {
    auto *const staged = reinterpret_cast<unsigned char *>(stage) + misalignment(from, chunk_bytes);
    cprim::block_memcpy(staged, from, bytes);
    __syncthreads();
    return staged;
}

// A cprim_tiles of packed input, counted in words.
struct PackedTiles {
    const unsigned char *input;
    unsigned char *output;
    size_t count;
    unsigned block_count; // whole tiles, which fit in the stage
    unsigned tile;
    unsigned distance; // modulo 2^32
    unsigned wrap;     // the tile, or 0
};

template <class Word>
__global__ void __launch_bounds__(threads) shuffle_short_tiles(const PackedTiles tiles) {
    CPRIM_SHARED(Stage, stage);
    const size_t step = size_t{gridDim.x} * tiles.block_count;
    for (size_t first = size_t{blockIdx.x} * tiles.block_count; first < tiles.count;
         first += step) {
        const auto count =
            static_cast<unsigned>(smaller<size_t>(tiles.count - first, tiles.block_count));
        const unsigned char *const staged =
            bring_in(stage, tiles.input + first * sizeof(Word), count * sizeof(Word));
        unsigned char *const output = tiles.output + first * sizeof(Word);
        unsigned in_tile = threadIdx.x % tiles.tile;
        for (unsigned i = threadIdx.x; i < count; i += threads) {
            const unsigned source =
                smaller(in_tile + tiles.distance, in_tile + tiles.distance - tiles.wrap);
            if (source < tiles.tile) {
                store(output + i * sizeof(Word),
                      load<Word>(staged + (i - in_tile + source) * unsigned{sizeof(Word)}));
            }
            in_tile += threads % tiles.tile;
            in_tile = smaller(in_tile, in_tile - tiles.tile);
        }
        if (first + step < tiles.count) {
            __syncthreads();
        }
    }
}

// A tile's shuffle is a memmove, in parts from the end that the items move towards. A block does
// `block_parts` of them: all of the tile's if it works in place, or else one.
struct TileMoves {
    const unsigned char *from;
    unsigned char *to;
    size_t bytes, pitch; // of one move, and from one to the next
    size_t block_parts, tile_blocks, blocks;
    bool forwards;
};

__global__ void __launch_bounds__(threads) shuffle_long_tiles(const TileMoves moves) {
    CPRIM_SHARED(Stage, stage);
    for (size_t block = blockIdx.x; block < moves.blocks; block += gridDim.x) {
        const size_t tile_at = block / moves.tile_blocks * moves.pitch;
        size_t done = block % moves.tile_blocks * stage_bytes;
        for (size_t part = 0; part < moves.block_parts; ++part, done += stage_bytes) {
            const size_t bytes = smaller(moves.bytes - done, stage_bytes);
            const size_t at = tile_at + (moves.forwards ? done : moves.bytes - done - bytes);
            cprim::block_memcpy(moves.to + at, bring_in(stage, moves.from + at, bytes), bytes);
            __syncthreads();
        }
    }
}

// An item for each thread, word by word. A block holds whole tiles if it can; if not, the thread at
// its edge reads its neighbour's item itself.
template <class Word>
__global__ void __launch_bounds__(CPRIM_MOST_BLOCK_THREADS)
    shuffle_any_tiles(const cprim_tiles tiles) {
    using Shuffle = cprim::BlockShuffle<Word, CPRIM_MOST_BLOCK_THREADS>;
    CPRIM_SHARED(typename Shuffle::Storage, storage);
    Shuffle shuffle(storage);
    for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i - threadIdx.x < tiles.count;
         i += size_t{gridDim.x} * blockDim.x) {
        const size_t in_tile = i % tiles.tile;
        int distance = tiles.distance;
        if (tiles.wraps && in_tile + static_cast<size_t>(distance) >= tiles.tile) {
            distance -= static_cast<int>(tiles.tile);
        }
        const size_t item = tiles.first + smaller(i, tiles.count - 1);
        const bool receives =
            i < tiles.count && in_tile + static_cast<size_t>(distance) < tiles.tile;
        const bool fetches =
            receives && threadIdx.x + static_cast<unsigned>(distance) >= blockDim.x;
        const unsigned char *const own = item_address(tiles.input, item);
        auto *const output = static_cast<unsigned char *>(tiles.output) + item * tiles.item_bytes;
        for (size_t at = 0; at < tiles.item_bytes; at += sizeof(Word)) {
            Word word = i < tiles.count ? load<Word>(own + at) : Word{};
            shuffle.offset(word, word, distance);
            if (fetches) {
                word = load<Word>(item_address(tiles.input, item + static_cast<size_t>(distance)) +
                                  at);
            }
            if (receives) {
                store(output + at, word);
            }
        }
    }
}

template <class Body>
hipError_t with_word_or_chunk(uint32_t bytes, Body body) {
    return bytes == sizeof(Chunk) ? body(Chunk{}) : cprim::with_word(bytes, body);
}

const unsigned char *first_input(const cprim_tiles &tiles) {
    return static_cast<const unsigned char *>(tiles.input.data) + tiles.first * tiles.item_bytes;
}

unsigned char *first_output(const cprim_tiles &tiles) {
    return static_cast<unsigned char *>(tiles.output) + tiles.first * tiles.item_bytes;
}

} // namespace

hipError_t cprim_launch_short_tiles(const cprim_tiles *tiles, hipStream_t stream) {
    const auto item_words = static_cast<unsigned>(tiles->item_bytes / tiles->word_bytes);
    const auto tile = static_cast<unsigned>(tiles->tile) * item_words;
    const PackedTiles packed = {first_input(*tiles),
                                first_output(*tiles),
                                tiles->count * item_words,
                                unsigned{stage_bytes} / tiles->word_bytes / tile * tile,
                                tile,
                                static_cast<unsigned>(tiles->distance) * item_words,
                                tiles->wraps ? tile : 0};
    const unsigned blocks = cprim::grid_for((packed.count - 1) / packed.block_count + 1);
    return with_word_or_chunk(tiles->word_bytes, [&](auto word) {
        return cprim::launch(shuffle_short_tiles<decltype(word)>, {blocks, threads, stream},
                             packed);
    });
}

hipError_t cprim_launch_long_tiles(const cprim_tiles *tiles, hipStream_t stream) {
    const bool forwards = tiles->distance >= 0;
    const size_t gap =
        static_cast<size_t>(forwards ? tiles->distance : -tiles->distance) * tiles->item_bytes;
    const size_t pitch = tiles->tile * tiles->item_bytes;
    const size_t parts = (pitch - gap - 1) / stage_bytes + 1;
    const size_t tile_blocks = tiles->input.data == tiles->output ? 1 : parts;
    const TileMoves moves = {first_input(*tiles) + (forwards ? gap : 0),
                             first_output(*tiles) + (forwards ? 0 : gap),
                             pitch - gap,
                             pitch,
                             parts / tile_blocks,
                             tile_blocks,
                             tiles->count / tiles->tile * tile_blocks,
                             forwards};
    return cprim::launch(shuffle_long_tiles, {cprim::grid_for(moves.blocks), threads, stream},
                         moves);
}

hipError_t cprim_launch_any_tiles(const cprim_tiles *tiles, hipStream_t stream) {
    const size_t tile = tiles->tile;
    const auto block = static_cast<unsigned>(tile > CPRIM_MOST_BLOCK_THREADS ? threads
                                             : tile > threads                ? tile
                                                              : threads / tile * tile);
    const unsigned blocks = cprim::grid_for((tiles->count - 1) / block + 1);
    return with_word_or_chunk(tiles->word_bytes, [&](auto word) {
        return cprim::launch(shuffle_any_tiles<decltype(word)>, {blocks, block, stream}, *tiles);
    });
}
