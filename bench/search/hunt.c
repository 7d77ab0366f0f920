/* Makes up inputs from a seed, in search of slow ones. A case depends on the seed and its own
 * number alone, so a filter can run it again by itself. */
#include "keys/keys.h"
#include "measure.h"
#include "motif/sets.h"
#include "words.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { LONGEST_KEY = 1 << 20, LONGEST_BLOCK = 2 * LONGEST_KEY, MOST_CASES = 20000, SHOWN = 5 };
enum { OTHERS_EVERY = 32 }; /* a case of any kind but the first takes that much longer */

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
enum { FEW_SHORT, FEW_LONG, MOST, BETWEEN, APART, MANY_KEYS, LISTS, MOTIF_SETS, KINDS };
static const char *const kind_names[KINDS] = {"Few matches, a key of up to 8 KiB (target 2.5 R)",
                                              "Few matches, a longer key (target 5 R)",
                                              "Most starts match (target 4 R)",
                                              "Other densities (no target)",
                                              "A count without overlap (target 6 R)",
                                              "Many keys, few matches (target 100 R)",
                                              "A list without overlap (no target in R)",
                                              "A set of motifs on repetitive input (no target)"};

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
    keep_if_slow(slowest[call == CALLS                        ? APART
                         : 2 * result.matches > what.search.n ? MOST
                         : !are_few                           ? BETWEEN
                         : self.m * size <= 8192              ? FEW_SHORT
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
        words self = buffers;
        self.random = next_random(&(uint64_t){(uint64_t)bench.hunt_seed << 32 | number});
        run_case(number, self, input, key, slowest);
        if (number % OTHERS_EVERY == 0) {
            find found = {0, ""};
            found.times_r = hunt_keys(number, self, input, found.name, sizeof found.name);
            keep_if_slow(slowest[MANY_KEYS], found);
            found.times_r = hunt_lists(number, self, input, found.name, sizeof found.name);
            keep_if_slow(slowest[LISTS], found);
        } else if (number % (4 * OTHERS_EVERY) == 1) {
            find found = {0, ""};
            found.times_r = hunt_motif_sets(number, self, input, found.name, sizeof found.name);
            keep_if_slow(slowest[MOTIF_SETS], found);
        }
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
