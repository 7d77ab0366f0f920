// Copying and setting any number of bytes, by one thread or by a group of them.
//
// The destination is cut into a head, a body of aligned 16-byte chunks, and a tail. A chunk of the
// body comes from the one or two aligned chunks of the source that hold its bytes. The body stops
// where either of those would reach outside the source, so head and tail have up to 31 bytes each,
// and no byte outside the two ranges is ever touched.
#pragma once

#include <cprim/detail/short_bytes.hpp>

namespace cprim::detail {

// The source of a copy.
struct FromMemory {
    CPRIM_DEVICE FromMemory operator+(size_t offset) const { return {address + offset}; }
    CPRIM_DEVICE unsigned lag() const { return misalignment(address, chunk_bytes); }
    CPRIM_DEVICE uint8_t byte() const { return load_untyped<uint8_t>(address); }
    CPRIM_DEVICE Chunk first(unsigned bytes) const { return load_short(address, bytes); }
    // The aligned chunk that starts `back` bytes earlier.
    CPRIM_DEVICE Chunk chunk(unsigned back) const { return load_untyped<Chunk>(address - back); }
    CPRIM_DEVICE bool suits_teams(const void *to) const {
        return wave_is_together_in_global(to, address);
    }

    const unsigned char *address;
};

// The source of a memset.
struct FromByte {
    CPRIM_DEVICE FromByte operator+(size_t /*offset*/) const { return *this; }
    CPRIM_DEVICE unsigned lag() const { return 0; }
    CPRIM_DEVICE uint8_t byte() const { return value; }
    CPRIM_DEVICE Chunk first(unsigned /*bytes*/) const { return chunk(0); }
    CPRIM_DEVICE Chunk chunk(unsigned /*back*/) const {
        const uint32_t word = value * 0x01010101U;
        return {{word, word, word, word}};
    }
    CPRIM_DEVICE bool suits_teams(const void *to) const {
        return wave_is_together_in_global(to, to);
    }

    uint8_t value;
};

// The 16 bytes that start `lag` bytes into `low`. Registers cannot be indexed, so the shift by
// whole words is two rounds of selects.
CPRIM_DEVICE Chunk straddle(const Chunk &low, const Chunk &high, unsigned lag) {
    uint32_t words[8];
    CPRIM_UNROLL
    for (unsigned i = 0; i < 4; ++i) {
        words[i] = low.word[i];
        words[i + 4] = high.word[i];
    }
    CPRIM_UNROLL
    for (unsigned skip = 2; skip != 0; --skip) {
        CPRIM_UNROLL
        for (unsigned i = 0; i < 6; ++i) {
            const uint32_t kept = words[i];
            const uint32_t later = words[i + skip];
            words[i] = (lag & 4 * skip) != 0 ? later : kept;
        }
    }
    Chunk chunk;
    CPRIM_UNROLL
    for (unsigned i = 0; i < 4; ++i) {
        chunk.word[i] = __funnelshift_r(words[i], words[i + 1], 8 * lag);
    }
    return chunk;
}

struct Cut {
    // The body starts at a multiple of `alignment`; a larger one lengthens the head.
    template <class Source>
    CPRIM_DEVICE Cut(const unsigned char *to, Source from, size_t bytes,
                     unsigned alignment = chunk_bytes) {
        head = bytes_to_boundary(to, alignment);
        const unsigned lag = (from + head).lag();
        head += head < lag ? alignment : 0;
        const unsigned overhang = lag != 0 ? chunk_bytes - lag : 0;
        chunks = bytes > head + overhang ? (bytes - head - overhang) / chunk_bytes : 0;
        head = static_cast<unsigned>(smaller<size_t>(bytes, head));
        ends = static_cast<unsigned>(bytes - chunks * chunk_bytes);
    }

    // Where byte i of the head and tail together is.
    CPRIM_DEVICE size_t end_byte(unsigned i) const {
        return i < head ? i : i + chunks * chunk_bytes;
    }

    unsigned head;
    unsigned ends; // the bytes of head and tail
    size_t chunks;
};

// In each round a thread loads `Round` chunks, `threads` apart, before it stores the first.
template <unsigned Round, bool Lags, class Source>
CPRIM_DEVICE void write_in_rounds(unsigned char *to, Source from, size_t chunks, unsigned rank,
                                  unsigned threads) {
    const unsigned lag = Lags ? from.lag() : 0;
    const unsigned step = threads * chunk_bytes;
    to += rank * chunk_bytes;
    from = from + rank * chunk_bytes;
    CPRIM_NO_UNROLL
    for (auto left = static_cast<ptrdiff_t>(chunks - rank); left > 0; left -= Round * threads) {
        const auto now = static_cast<unsigned>(smaller<ptrdiff_t>(left, Round * threads));
        Chunk low[Round] = {};
        Chunk high[Round] = {};
        CPRIM_UNROLL
        for (unsigned i = 0; i != Round; ++i) {
            if (i == 0 || i * threads < now) {
                low[i] = (from + i * step).chunk(lag);
                high[i] = Lags ? (from + i * step + chunk_bytes).chunk(lag) : low[i];
            }
        }
        CPRIM_UNROLL
        for (unsigned i = 0; i != Round; ++i) {
            if (i == 0 || i * threads < now) {
                store_untyped<Chunk>(to + i * step, Lags ? straddle(low[i], high[i], lag) : low[i]);
            }
        }
        to += Round * step;
        from = from + Round * step;
    }
}

// Enough to hide memory's latency, and few enough registers to leave room in the user's kernel.
constexpr unsigned chunk_loads = 4;

// Writes a body, or a part of one. Each of `threads` threads calls this with its own `rank`.
template <unsigned Loads = chunk_loads, class Source>
CPRIM_DEVICE void write_chunks(unsigned char *to, Source from, size_t chunks, unsigned rank,
                               unsigned threads) {
    if (from.lag() == 0) {
        write_in_rounds<Loads, false>(to, from, chunks, rank, threads);
    } else {
        write_in_rounds<Loads / 2, true>(to, from, chunks, rank, threads);
    }
}

// A lane's widest store fills half of a cache's sector. When the lanes' ranges lie far apart, the
// cache gives up such halves before their other halves come, and must merge them in memory. So
// neighbouring lanes form teams, and write their members' bodies in turn, whole sectors at a time.
constexpr unsigned team_lanes = 4;
constexpr size_t least_bytes_in_teams = 128;

// The whole wave calls this. The barriers make it look as if each lane had written its own.
template <class Source>
CPRIM_DEVICE void write_chunks_in_teams(unsigned char *to, Source from, size_t chunks) {
    const unsigned member = flat_thread() % team_lanes;
    wave_sync();
    CPRIM_NO_UNROLL
    for (unsigned turn = 0; turn < team_lanes; ++turn) {
        const unsigned owner = flat_thread() - member + turn;
        unsigned char *const owners_to = wave_shuffle(to, owner);
        const Source owners_from = wave_shuffle(from, owner);
        write_chunks(owners_to, owners_from, wave_shuffle(chunks, owner), member, team_lanes);
    }
    wave_sync();
}

template <class Source>
CPRIM_DEVICE void write_long(unsigned char *to, Source from, size_t bytes, bool in_teams) {
    const Cut cut(to, from, bytes);
    if (in_teams) {
        write_chunks_in_teams(to + cut.head, from + cut.head, cut.chunks);
    } else {
        write_chunks(to + cut.head, from + cut.head, cut.chunks, 0, 1);
    }
    CPRIM_NO_UNROLL
    for (unsigned done = 0; done < cut.ends;) {
        const unsigned step = smaller((done < cut.head ? cut.head : cut.ends) - done, chunk_bytes);
        const size_t at = cut.end_byte(done);
        store_short(to + at, (from + at).first(step), step);
        done += step;
    }
}

template <class Source>
CPRIM_DEVICE void write_alone(unsigned char *to, Source from, size_t bytes) {
    if (bytes <= chunk_bytes) {
        store_short(to, from.first(static_cast<unsigned>(bytes)), static_cast<unsigned>(bytes));
    } else {
        write_long(to, from, bytes, bytes >= least_bytes_in_teams && from.suits_teams(to));
    }
}

// Each of `threads` threads calls this with its own `rank`. They need not be in step.
template <unsigned Loads = chunk_loads, class Source>
CPRIM_DEVICE void write_together(unsigned char *to, Source from, size_t bytes, unsigned rank,
                                 unsigned threads) {
    const Cut cut(to, from, bytes);
    // Head and tail go a byte to a thread, and their loads share the body's wait for memory.
    const uint8_t early = rank < cut.ends ? (from + cut.end_byte(rank)).byte() : 0;
    write_chunks<Loads>(to + cut.head, from + cut.head, cut.chunks, rank, threads);
    if (rank < cut.ends) {
        store_untyped<uint8_t>(to + cut.end_byte(rank), early);
    }
    CPRIM_NO_UNROLL
    for (unsigned i = rank + threads; i < cut.ends; i += threads) {
        store_untyped<uint8_t>(to + cut.end_byte(i), (from + cut.end_byte(i)).byte());
    }
}

CPRIM_DEVICE unsigned block_threads() {
    return blockDim.x * blockDim.y * blockDim.z;
}

template <class Source>
CPRIM_DEVICE void write_by_wave(void *to, Source from, size_t bytes) {
    const unsigned lane = flat_thread() % wave_size();
    const unsigned lanes = smaller(wave_size(), block_threads() - (flat_thread() - lane));
    write_together(static_cast<unsigned char *>(to), from, bytes, lane, lanes);
}

template <class Source>
CPRIM_DEVICE void write_by_block(void *to, Source from, size_t bytes) {
    write_together(static_cast<unsigned char *>(to), from, bytes, flat_thread(), block_threads());
}

CPRIM_DEVICE FromMemory from_memory(const void *address) {
    return {static_cast<const unsigned char *>(address)};
}

CPRIM_DEVICE FromByte from_byte(int byte) {
    return {static_cast<uint8_t>(byte)};
}

} // namespace cprim::detail
