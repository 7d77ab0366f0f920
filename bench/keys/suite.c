/* Lists of keys as people have them, and lists that are hard for other tools. */
#include "keys.h"
#include "runtime/clock.h"
#include "search/keys/set.h"
#include "search/measure.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST = 80, GRAM_TOKENS = 13, VOCABULARY = 50000 };
static const char url_head[] = "https://www.example.";
static const char url_tail[] = "/images/archive.html";

/* ---- Inputs, each a block that is repeated */

typedef enum input_kind { TEXT, TOKENS, DNA, LOG, INPUT_KINDS } input_kind;

static size_t between(uint64_t *random, size_t least, size_t most) {
    return least + next_random(random) % (most - least + 1);
}

static void spell(uint64_t *random, const char *letters, char *to, size_t count) {
    const size_t kinds = strlen(letters);
    for (size_t i = 0; i < count; i++) {
        to[i] = letters[next_random(random) % kinds];
    }
}

static void make_up(uint64_t *random, char *to, size_t count) {
    spell(random, "abcdefghijklmnopqrstuvwxyz", to, count);
}

/* Token k is about 1 / k as common as the first, as words are. */
static void draw_tokens(uint64_t *random, uint16_t *to, size_t count) {
    for (size_t i = 0; i < count; i++) {
        to[i] = (uint16_t)exp((double)(next_random(random) >> 11) * 0x1p-53 * log(VOCABULARY));
    }
}

/* Returns its length. */
static size_t make_url(uint64_t *random, char *to) {
    const size_t middle = between(random, 8, 20);
    memcpy(to, url_head, sizeof url_head - 1);
    make_up(random, to + sizeof url_head - 1, middle);
    memcpy(to + sizeof url_head - 1 + middle, url_tail, sizeof url_tail - 1);
    return sizeof url_head + middle + sizeof url_tail - 2;
}

static const contents *block_of(input_kind kind) {
    static contents blocks[INPUT_KINDS];
    contents *const block = &blocks[kind];
    if (kind == TEXT || block->bytes != NULL) {
        return kind == TEXT ? bench_text() : block;
    }
    uint64_t random = kind;
    block->size = bench.bytes / 32;
    block->bytes = bench_malloc(block->size);
    if (kind == TOKENS) {
        draw_tokens(&random, (uint16_t *)block->bytes, block->size / 2);
        return block;
    }
    spell(&random, kind == DNA ? "ACGT" : "0123456789 .:-", block->bytes, block->size);
    for (size_t at = 0; kind == LOG && at + LONGEST < block->size;
         at += between(&random, 100, 200)) {
        make_url(&random, block->bytes + at);
    }
    return block;
}

/* ---- Keys */

typedef struct list_recipe {
    const char *name;
    size_t count, shortest, longest;
    void (*add)(const struct list_recipe *self, uint64_t *random, key_list *list);
    input_kind input;
    bool has_rare_matches;
} list_recipe;

static void add_made_up(const list_recipe *self, uint64_t *random, key_list *list) {
    const size_t m = between(random, self->shortest, self->longest);
    make_up(random, add_key(list, m), m);
}

static void add_one_short(const list_recipe *self, uint64_t *random, key_list *list) {
    if (list->count + 1 < self->count) {
        add_made_up(self, random, list);
    } else {
        *(char *)add_key(list, 1) = '\x1f';
    }
}

/* One in a hundred is from the input. */
static void add_like_input(const list_recipe *self, uint64_t *random, key_list *list) {
    const contents *const block = block_of(self->input);
    const size_t bytes = self->longest * cprim_type_size(list->type);
    void *const key = add_key(list, self->longest);
    if (list->count % 100 == 1) {
        memcpy(key, block->bytes + between(random, 0, (block->size - bytes) / 2) * 2, bytes);
    } else if (self->input == TOKENS) {
        draw_tokens(random, key, self->longest);
    } else {
        spell(random, "ACGT", key, self->longest);
    }
}

static void add_url(const list_recipe *self, uint64_t *random, key_list *list) {
    char url[LONGEST];
    const size_t m = make_url(random, url);
    (void)self;
    memcpy(add_key(list, m), url, m);
}

static bool is_in_word(char byte) {
    return isalnum((unsigned char)byte) || byte == '_';
}

static bool has_key(const key_list *list, const char *word, size_t m) {
    for (size_t key = 0; key < list->count; key++) {
        if (list->bounds[key + 1] - list->bounds[key] == m &&
            memcmp(list->items + list->bounds[key], word, m) == 0) {
            return true;
        }
    }
    return false;
}

/* The word at a random place, so common words come first. A small text has too few, and repeats. */
static void add_own_word(const list_recipe *self, uint64_t *random, key_list *list) {
    const contents *const text = bench_text();
    for (unsigned tries = 0; tries < 1000000; tries++) {
        size_t begin = between(random, 0, text->size - 1);
        size_t end = begin;
        for (; begin > 0 && is_in_word(text->bytes[begin - 1]); begin--) {
        }
        for (; end < text->size && is_in_word(text->bytes[end]); end++) {
        }
        const size_t m = end - begin;
        if (m >= self->shortest && m <= self->longest &&
            (tries > 1000 || !has_key(list, text->bytes + begin, m))) {
            memcpy(add_key(list, m), text->bytes + begin, m);
            return;
        }
    }
    bench_die("the text has no words of %zu bytes", self->shortest);
}

static void add_copy(const list_recipe *self, uint64_t *random, key_list *list) {
    static const char *const common[] = {"return self.", "def __init__"};
    memcpy(add_key(list, self->longest), common[between(random, 0, 1)], self->longest);
}

static void add_spaces(const list_recipe *self, uint64_t *random, key_list *list) {
    const size_t m = self->shortest + list->count;
    spell(random, " ", add_key(list, m), m);
}

/* The last key is the longest, and is made up. */
static void
add_long_last(const list_recipe *self, uint64_t *random, key_list *list, size_t others_longest,
              void (*add_other)(const list_recipe *self, uint64_t *random, key_list *list)) {
    list_recipe others = *self;
    others.longest = others_longest;
    if (list->count + 1 < self->count) {
        add_other(&others, random, list);
    } else {
        make_up(random, add_key(list, self->longest), self->longest);
    }
}

static void add_made_up_and_long(const list_recipe *self, uint64_t *random, key_list *list) {
    add_long_last(self, random, list, self->shortest, add_made_up);
}

static void add_own_word_and_long(const list_recipe *self, uint64_t *random, key_list *list) {
    add_long_last(self, random, list, LONGEST, add_own_word);
}

static const list_recipe recipes[] = {
    {"made-up-11", 10000, 11, 30, add_made_up, TEXT, true},
    {"made-up-11", 1000000, 11, 30, add_made_up, TEXT, true},
    {"made-up-4", 10000, 4, 23, add_made_up, TEXT, false},
    {"one-short", 10001, 11, 30, add_one_short, TEXT, false},
    {"URLs", 10000, 0, LONGEST, add_url, TEXT, false},
    {"own-words-11", 10000, 11, LONGEST, add_own_word, TEXT, false},
    {"own-words-4", 10000, 4, LONGEST, add_own_word, TEXT, false},
    {"own-words-and-3000", 10001, 4, 3000, add_own_word_and_long, TEXT, false},
    {"made-up-and-3000", 10001, 11, 3000, add_made_up_and_long, TEXT, false},
    {"150-and-1-MiB", 100001, 150, 1 << 20, add_made_up_and_long, TEXT, false},
    {"copies", 20000, 12, 12, add_copy, TEXT, false},
    {"nested", LONGEST, 1, LONGEST, add_spaces, TEXT, false},
    {"13-grams", 10000, 0, GRAM_TOKENS, add_like_input, TOKENS, true},
    {"13-grams", 1000000, 0, GRAM_TOKENS, add_like_input, TOKENS, true},
    {"barcodes", 1000000, 0, 24, add_like_input, DNA, false},
    {"URLs-in-log", 10000, 0, LONGEST, add_url, LOG, false}};

/* ---- Calls */

typedef struct listing {
    const keys_case *what;
    size_t room;
    uint64_t *out; /* positions, which and total */
} listing;

static void run_find_all(void *argument) {
    const listing *const self = argument;
    bench_ok(cprim_keys_find_all(bench.queue, self->what->input, self->what->set,
                                 CPRIM_OUT(self->out, self->room),
                                 CPRIM_OUT(self->out + self->room, self->room),
                                 CPRIM_OUT(self->out + 2 * self->room, 1), NULL));
}

/* The list must be in order, and have each key as often as it is counted. */
static double time_find_all(const keys_case *what) {
    uint64_t *const counts = count_keys(what);
    listing timed = {what, 0, NULL};
    for (size_t key = 0; key < what->list->count; key++) {
        timed.room += counts[key];
    }
    const size_t bytes = (2 * timed.room + 1) * sizeof *timed.out;
    timed.out = bench_device_alloc(bytes);
    const double us = bench_time(run_find_all, &timed);
    uint64_t *const out = bench_malloc(bytes);
    bench_copy(out, timed.out, bytes);
    bool is_right = out[2 * timed.room] == timed.room;
    for (size_t i = 0; is_right && i < timed.room; i++) {
        const uint64_t key = out[timed.room + i];
        is_right = (i == 0 || out[i - 1] <= out[i]) && key < what->list->count && counts[key]-- > 0;
    }
    bench_expect(is_right, "the list does not agree with the counts");
    bench_device_free(timed.out);
    free(out);
    free(counts);
    return us;
}

static void measure_create(const key_list *list) {
    const size_t bytes = list->bounds[list->count] * cprim_type_size(list->type);
    const uint64_t start = cprim_now_ns();
    cprim_keys *const set = make_set(list);
    bench_record(bytes, &(bench_figure){"cprim", (double)(cprim_now_ns() - start) / 1000, false},
                 1);
    bench_note("A set of %zu keys takes %.1f times their %zu bytes (target 16).", list->count,
               (double)cprim_allocation_bytes(set->allocation) / (double)bytes, bytes);
    bench_ok(cprim_keys_destroy(set));
}

typedef enum keys_call { COUNT, FIND_ALL, COUNT_APART, CREATE, KEYS_CALLS } keys_call;

static void measure(keys_call call, keys_case what) {
    if (call == CREATE) {
        measure_create(what.list);
        return;
    }
    const double count = time_keys_count(&what);
    what.flags = call == COUNT_APART ? CPRIM_NON_OVERLAPPING : 0;
    const bench_figure figures[] = {
        {"cprim",
         call == FIND_ALL      ? time_find_all(&what)
         : call == COUNT_APART ? time_keys_count(&what)
                               : count,
         false},
        {"R", bench_read_time(what.input.data, bench.bytes), false},
        {"count", call != COUNT ? count : 0, false},
        {"Vectorscan", call == COUNT && bench.peers ? time_keys_peer(&what) : 0, true}};
    bench_record(bench.bytes, figures, COUNT_OF(figures));
}

static bool applies(keys_call call, const list_recipe *recipe) {
    const bool has_long_key = recipe->longest > LONGEST;
    const bool is_large = recipe->count > 100000;
    return (call == COUNT && !has_long_key) || (call == FIND_ALL && recipe->has_rare_matches) ||
           (call == COUNT_APART && !is_large) || (call == CREATE && is_large);
}

void bench_keys(void) {
    static const char *const names[KEYS_CALLS] = {"count", "find_all", "count-apart", "create"};
    char *const input = bench_device_alloc(bench.bytes);
    const contents *filled = NULL;
    for (const list_recipe *recipe = recipes; recipe < recipes + COUNT_OF(recipes); recipe++) {
        const cprim_type type = recipe->input == TOKENS ? CPRIM_U16 : CPRIM_U8;
        key_list list =
            new_key_list(type, recipe->count,
                         recipe->count * larger(recipe->shortest, LONGEST) + recipe->longest);
        cprim_keys *set = NULL;
        for (keys_call call = 0; call < KEYS_CALLS; call++) {
            if (!applies(call, recipe) ||
                !bench_begin_case("keys/%s/%s/%zu", names[call], recipe->name, recipe->count) ||
                block_of(recipe->input)->size == 0) {
                continue;
            }
            if (filled != block_of(recipe->input)) {
                filled = block_of(recipe->input);
                fill_with(input, filled);
            }
            for (uint64_t random = 1000; list.count < recipe->count;) {
                recipe->add(recipe, &random, &list);
            }
            set = set != NULL ? set : make_set(&list);
            const size_t n = type == CPRIM_U8 ? bench.bytes : bench.bytes / 2;
            measure(call, (keys_case){&list, set, CPRIM_VIEW_AS(type, input, n), 0});
        }
        bench_ok(cprim_keys_destroy(set));
        free_key_list(&list);
    }
    bench_device_free(input);
}
