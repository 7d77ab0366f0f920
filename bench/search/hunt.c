/* Makes up inputs from a seed, in search of slow ones. A case depends on the seed and its own
 * number alone, so a filter can run it again by itself. */
#include "letters.h"
#include "measure.h"
#include "runtime/sizes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { LONGEST_KEY = 1 << 20, LONGEST_BLOCK = 2 * LONGEST_KEY, MOST_CASES = 20000, SHOWN = 5 };

typedef struct words {
    uint8_t *block, *key;
    size_t length, m;
    size_t letters;
    uint64_t random;
} words;

static size_t below(words *self, size_t limit) {
    return next_random(&self->random) % larger(limit, 1);
}

/* From 1 to about 2^bits, each power of two as likely as any other. */
static size_t any_scale(words *self, size_t bits) {
    const size_t power = (size_t)1 << below(self, bits);
    return power + below(self, power + 1);
}

static uint8_t any_letter(words *self) {
    return (uint8_t)below(self, self->letters);
}

/* The fixed point of a random substitution, as the Fibonacci and Thue-Morse words are. */
static void fill_substitution(words *self) {
    uint8_t images[4][4];
    size_t lengths[4];
    for (size_t letter = 0; letter < 4; letter++) {
        lengths[letter] = letter == 0 ? 2 + below(self, 3) : 1 + below(self, 4);
        for (size_t i = 0; i < 4; i++) {
            images[letter][i] = any_letter(self) % 4;
        }
    }
    images[0][0] = self->block[0] = 0;
    for (size_t read = 0, written = 0; written < self->length; read++) {
        const uint8_t letter = self->block[read];
        for (size_t i = 0; i < lengths[letter] && written < self->length; i++) {
            self->block[written++] = images[letter][i];
        }
    }
}

/* The last few letters nearly always decide the next. */
static void fill_markov(words *self) {
    uint8_t likely[256];
    for (size_t i = 0; i < COUNT_OF(likely); i++) {
        likely[i] = any_letter(self);
    }
    const size_t states = 2 + below(self, 255);
    const size_t rarity = any_scale(self, 12);
    for (size_t i = 0, state = 0, surprise = 0; i < self->length; i++) {
        self->block[i] = i == surprise ? any_letter(self) : likely[state];
        surprise += i == surprise ? 1 + below(self, 2 * rarity) : 0;
        state = (state * self->letters + self->block[i]) % states;
    }
}

/* Runs of short periods, about as long as the key. */
static void fill_runs(words *self) {
    const size_t period = any_scale(self, 1 + below(self, 6));
    const size_t longest = 1 + self->m * any_scale(self, 4) / 4;
    for (size_t i = 0; i < self->length; i++) {
        self->block[i] = i < period ? any_letter(self) : self->block[i - period];
    }
    const size_t shortest = below(self, longest);
    for (size_t at = 0; at < self->length; at += 1 + shortest + below(self, longest - shortest)) {
        self->block[at] ^= 1;
    }
}

/* Prefixes, suffixes and other pieces of a word as long as the key, which comes first. */
static void fill_pieces(words *self) {
    for (size_t i = 0; i < self->m; i++) {
        self->block[i] = any_letter(self);
    }
    const size_t most_lost = smaller(any_scale(self, 20), self->m / 2) + 1;
    for (size_t at = self->m; at < self->length;) {
        const size_t first = below(self, 2) * below(self, most_lost);
        const size_t count = larger(self->m - first - below(self, 2) * below(self, most_lost), 1);
        memcpy(self->block + at, self->block + first, smaller(count, self->length - at));
        at += count;
    }
}

static void fill_low_entropy(words *self) {
    const size_t gap = any_scale(self, 1 + below(self, 14));
    memset(self->block, 0, self->length);
    for (size_t at = 0; at < self->length; at += 1 + below(self, gap)) {
        self->block[at] = any_letter(self);
    }
}

static const struct {
    const char *name;
    void (*fill)(words *self);
} families[] = {{"substitution", fill_substitution},
                {"Markov", fill_markov},
                {"runs", fill_runs},
                {"pieces", fill_pieces},
                {"low-entropy", fill_low_entropy}};

/* A piece of the block, most often with a few letters changed; and sometimes copies of it. */
static void make_key(words *self) {
    memcpy(self->key, self->block + below(self, 2) * below(self, self->length - self->m + 1),
           self->m);
    for (size_t changes = below(self, 4); changes > 0; changes--) {
        const size_t places[] = {0, self->m - 1, below(self, self->m), below(self, self->m)};
        self->key[places[below(self, COUNT_OF(places))]] ^= (uint8_t)(1 + below(self, 2));
    }
    const size_t gap = below(self, 5) == 0 ? self->m * any_scale(self, 10) : self->length;
    for (size_t at = gap; at + self->m <= self->length; at += gap) {
        memcpy(self->block + at, self->key, self->m);
    }
}

typedef struct find {
    double times_r;
    char name[96];
} find;

/* Matches are few if they cover at most a hundredth of the input, or there is only one. */
enum { FEW_SHORT, FEW_LONG, MOST, BETWEEN, KINDS };
static const char *const kind_names[KINDS] = {
    "Few matches, a key of up to 8 KiB (target 2.5 R)", "Few matches, a longer key (target 5 R)",
    "Most starts match (target 4 R)", "Other densities (no target)"};

static void keep_if_slow(find slowest[SHOWN], find found) {
    for (size_t i = 0; i < SHOWN; i++) {
        if (found.times_r > slowest[i].times_r) {
            const find displaced = slowest[i];
            slowest[i] = found;
            found = displaced;
        }
    }
}

static void run_case(unsigned number, words self, char *input, char *key,
                     find slowest[KINDS][SHOWN]) {
    self.random = (uint64_t)bench.hunt_seed << 32 | number;
    self.random = next_random(&self.random);
    const named_type *const type =
        &bench_types[below(&self, 3) == 0 ? 0 : below(&self, COUNT_OF(bench_types))];
    const size_t size = cprim_type_size(type->type);
    const size_t room = items_in(bench.bytes, type);
    const size_t family = below(&self, COUNT_OF(families));
    const size_t call = below(&self, CALLS + 1);
    self.m = smaller(any_scale(&self, below(&self, 4) == 0 ? 20 : 13), room / 8);
    self.length = smaller(larger(2 * self.m, LONGEST_BLOCK / 8), room / 4) - below(&self, self.m);
    self.letters = 1 + any_scale(&self, 1 + below(&self, 7));
    find found = {0, ""};
    (void)snprintf(found.name, sizeof found.name, "hunt/%u/%s%s/%s/%s/%zu", number,
                   call_names[smaller(call, CALL_COUNT)], call == CALLS ? "-apart" : "",
                   families[family].name, type->name, self.m);
    if (!bench_begin_case("%s", found.name)) {
        return;
    }
    families[family].fill(&self);
    make_key(&self);
    letters_case what = {.search = {.type = type->type,
                                    .n = room / self.length * self.length,
                                    .m = self.m,
                                    .call = (search_call)smaller(call, CALL_COUNT),
                                    .flags = call == CALLS ? CPRIM_NON_OVERLAPPING : 0},
                         .block = self.block,
                         .key = self.key,
                         .block_length = self.length};
    what.search.input = input + below(&self, 2) * below(&self, 128 / size) * size;
    what.search.key = key + below(&self, 2) * below(&self, 128 / size) * size;
    what.spelling = below(&self, 2) * below(&self, SIZE_MAX);
    what.plants_key = below(&self, 4) != 0;
    const letters_result result = measure_letters(&what);
    const bool are_few = result.matches <= larger(what.search.n / self.m / 100, 1);
    found.times_r = result.us / read_time_of(&what.search);
    keep_if_slow(slowest[2 * result.matches > what.search.n ? MOST
                         : !are_few || call == CALLS        ? BETWEEN
                         : self.m * size <= 8192            ? FEW_SHORT
                                                            : FEW_LONG],
                 found);
}

void bench_hunt(void) {
    const words buffers = {.block = bench_malloc(LONGEST_BLOCK), .key = bench_malloc(LONGEST_KEY)};
    char *const input = bench_device_alloc(bench.bytes + 128);
    char *const key = bench_device_alloc((size_t)LONGEST_KEY * WIDEST_ITEM + 128);
    find slowest[KINDS][SHOWN] = {{{0}}};
    const time_t end = time(NULL) + bench.hunt_seconds;
    for (unsigned number = 0; number < MOST_CASES && time(NULL) < end; number++) {
        run_case(number, buffers, input, key, slowest);
    }
    for (size_t kind = 0; kind < KINDS; kind++) {
        for (size_t i = 0; i < SHOWN && slowest[kind][i].times_r > 0; i++) {
            bench_note("%s: %.2f R for cprim-bench --mib %zu --hunt %u '^%s$'", kind_names[kind],
                       slowest[kind][i].times_r, bench.bytes >> 20, bench.hunt_seed,
                       slowest[kind][i].name);
        }
    }
    bench_device_free(input);
    bench_device_free(key);
    free(buffers.block);
    free(buffers.key);
}
