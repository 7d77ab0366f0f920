#include "search/motif_set/seeds.h"

#include "runtime/sizes.h"

enum { ALL_CODES = 0xf, MOST_SEED_MISMATCHES = 3 };

/* Each width that a set uses costs a lookup at every start, so there are few. */
static const uint8_t widths[] = {16, 12, 10, 9, 8, 6, 4};

/* Costs are in starts proposed, for each start of random input. A pass of the motif's own costs
 * about a fifth, but real input is not random. Even a key that never occurs fills the caches. */
static const double worthwhile_cost = 1.0 / 64;
static const double least_key_cost = 1.0 / (1 << 20);

static uint32_t code_count(uint8_t codes) {
    return (uint32_t)__builtin_popcount(codes);
}

cprim_coded_motif cprim_code_motif(const cprim_places *places, uint32_t mismatches) {
    const uint64_t bytes_with_code_0 = 0x0303030303030303;
    cprim_coded_motif motif = {.length = places->count, .mismatches = mismatches};
    for (uint32_t place = 0; place < places->count; place++) {
        const uint64_t *const words = places->accepted[place].words;
        const uint64_t accepted = words[0] | words[1] | words[2] | words[3];
        for (unsigned code = 0; code < 4; code++) {
            if ((accepted & bytes_with_code_0 << 2 * code) != 0) {
                motif.codes[place] |= (uint8_t)(1U << code);
            }
        }
        motif.is_strict[place] = places->is_strict[place];
    }
    return motif;
}

static uint32_t first_place_of(cprim_seeding seeding, uint32_t number) {
    return seeding.first_place + number * seeding.width;
}

static uint32_t mismatches_of(cprim_seeding seeding, uint32_t number) {
    return CPRIM_SEED_MISMATCHES(seeding.mismatches, seeding.count, number);
}

/* ---- The choice */

typedef struct span {
    uint32_t begin, end;
} span;

static span longest_run(const cprim_coded_motif *motif, bool of_strict) {
    span longest = {0, 0};
    for (uint32_t begin = 0, end = 0; end < motif->length; end++) {
        if (motif->is_strict[end] != of_strict) {
            begin = end + 1;
        } else if (end + 1 - begin > longest.end - longest.begin) {
            longest = (span){begin, end + 1};
        }
    }
    return longest;
}

/* The first of the `length` neighbouring places that accept the fewest codes. Among equals it takes
 * those next to the strict places, so that guides of any length have the same guards. */
static uint32_t most_specific(const cprim_coded_motif *motif, span run, uint32_t length) {
    const bool prefers_last = run.end < motif->length;
    uint32_t best = run.begin;
    int since_best = 0; /* the codes more than it has */
    for (uint32_t first = run.begin + 1; first + length <= run.end; first++) {
        since_best += (int)code_count(motif->codes[first + length - 1]) -
                      (int)code_count(motif->codes[first - 1]);
        if (since_best < 0 || (since_best == 0 && prefers_last)) {
            best = first;
            since_best = 0;
        }
    }
    return best;
}

static uint64_t count_keys(const cprim_coded_motif *motif, cprim_seeding seeding, uint32_t number) {
    const uint8_t *const codes = motif->codes + first_place_of(seeding, number);
    /* The keys of the places so far, with up to that many mismatches. */
    uint64_t within[MOST_SEED_MISMATCHES + 1] = {1, 1, 1, 1};
    for (uint32_t i = 0; i < seeding.width; i++) {
        const uint32_t right = code_count(codes[i]);
        for (uint32_t wrong = MOST_SEED_MISMATCHES; wrong > 0; wrong--) {
            within[wrong] = within[wrong] * right + within[wrong - 1] * (4 - right);
        }
        within[0] *= right;
    }
    return within[mismatches_of(seeding, number)];
}

typedef struct choice {
    cprim_seeding seeding;
    double cost;
} choice;

static void try_run(const cprim_coded_motif *motif, span run, uint32_t mismatches, size_t most_keys,
                    choice *best) {
    const uint32_t fewest = mismatches / (MOST_SEED_MISMATCHES + 1) + 1;
    for (uint32_t count = fewest; count <= smaller(mismatches + 1, CPRIM_MOST_SEEDS); count++) {
        for (size_t i = 0; i < sizeof widths; i++) {
            if (count * widths[i] > run.end - run.begin) {
                continue;
            }
            const cprim_seeding seeding = {(uint8_t)count,
                                           (uint8_t)most_specific(motif, run, count * widths[i]),
                                           widths[i], (uint8_t)mismatches};
            uint64_t keys = 0;
            for (uint32_t number = 0; number < count; number++) {
                keys += count_keys(motif, seeding, number);
            }
            const double cost =
                (double)keys * (1 / (double)(UINT64_C(1) << 2 * widths[i]) + least_key_cost);
            if (keys <= most_keys && cost < best->cost) {
                *best = (choice){seeding, cost};
            }
        }
    }
}

cprim_seeding cprim_choose_seeds(const cprim_coded_motif *motif, size_t most_keys) {
    choice best = {.cost = worthwhile_cost};
    try_run(motif, longest_run(motif, true), 0, most_keys, &best);
    try_run(motif, longest_run(motif, false), motif->mismatches, most_keys, &best);
    return best.seeding;
}

/* ---- One seed */

cprim_seed_shape cprim_shape_of_seed(const cprim_coded_motif *motif, cprim_seeding seeding,
                                     uint32_t number) {
    const cprim_seed_shape unguarded = {.width = seeding.width};
    if (seeding.mismatches == 0) {
        return unguarded;
    }
    const int first = (int)first_place_of(seeding, number);
    cprim_seed_shape shape = unguarded;
    double passing = 1; /* the share of random starts */
    /* The nearest come first: at distances 0, -1, 1, -2, and so on. */
    for (int i = 0; i < 2 * CPRIM_WORD_CODES && shape.guard_count < CPRIM_GUARD_PLACES; i++) {
        const int distance = i % 2 == 0 ? i / 2 : -1 - i / 2;
        const int place = first + distance;
        if (place >= 0 && place < (int)motif->length && motif->is_strict[place] &&
            motif->codes[place] != ALL_CODES) {
            shape.guards[shape.guard_count++] =
                (cprim_guard){(int8_t)distance, motif->codes[place]};
            passing *= code_count(motif->codes[place]) / 4.0;
        }
    }
    return passing <= 0.25 ? shape : unguarded;
}

cprim_seed cprim_describe_seed(const cprim_coded_motif *motif, cprim_seeding seeding,
                               uint32_t number) {
    const uint32_t first = first_place_of(seeding, number);
    const uint32_t last_begin = motif->length - (uint32_t)smaller(motif->length, CPRIM_WORD_CODES);
    const uint32_t begin = (uint32_t)smaller(first, last_begin);
    cprim_seed seed = {.mismatches = (uint16_t)motif->mismatches,
                       .place = (uint8_t)first,
                       .behind = (uint8_t)(first - begin),
                       .number = (uint8_t)number};
    for (uint32_t i = 0; i < smaller(motif->length, CPRIM_WORD_CODES); i++) {
        const uint8_t codes = motif->codes[begin + i];
        if (code_count(codes) == 1) {
            seed.codes |= (uint64_t)__builtin_ctz(codes) << 2 * i;
            seed.known |= UINT64_C(1) << 2 * i;
        }
    }
    return seed;
}

size_t cprim_list_seed_keys(const cprim_coded_motif *motif, cprim_seeding seeding, uint32_t number,
                            uint32_t *keys) {
    const uint8_t *const codes = motif->codes + first_place_of(seeding, number);
    /* A key's first places, and the mismatches that it may still have. */
    struct prefix {
        uint32_t key, length, spare;
    } stack[3 * 16 + 1] = {{0, 0, mismatches_of(seeding, number)}};
    size_t count = 0;
    for (size_t held = 1; held > 0;) {
        const struct prefix prefix = stack[--held];
        if (prefix.length == seeding.width) {
            keys[count++] = prefix.key;
            continue;
        }
        for (uint32_t code = 0; code < 4; code++) {
            const uint32_t wrong = ~(uint32_t)codes[prefix.length] >> code & 1;
            if (wrong <= prefix.spare) {
                stack[held++] = (struct prefix){prefix.key | code << 2 * prefix.length,
                                                prefix.length + 1, prefix.spare - wrong};
            }
        }
    }
    return count;
}
