/* Counts where matches or candidates are dense. */
#include "letters.h"
#include "measure.h"
#include "runtime/sizes.h"

#include <string.h>

enum { LONGEST_KEY = 100000, BLOCK = 1 << 20 };

static uint8_t block[BLOCK], key[LONGEST_KEY];

static letters_case make_case(const named_type *type, size_t m, void *input, void *device_key) {
    const size_t n = items_in(bench.bytes, type);
    return (letters_case){.search = {.type = type->type,
                                     .input = input,
                                     .key = device_key,
                                     .n = n,
                                     .m = m,
                                     .call = CALL_COUNT},
                          .block = block,
                          .key = key,
                          .block_length = smaller(BLOCK, n & (0 - n)) / (n < 4 * BLOCK ? 4 : 1)};
}

/* The key is zeros. So is the input: all of it, or in runs of 2 to 10 keys. */
static void run_zeros(letters_case self, const char *type, bool is_broken) {
    const size_t m = self.search.m;
    if (m > self.block_length ||
        !bench_begin_case("count/%s%s/%s/%zu", is_broken ? "zero-runs" : "zeros",
                          self.search.flags != 0 ? "-apart" : "", type, m)) {
        return;
    }
    memset(block, 0, BLOCK);
    memset(key, 0, m);
    uint64_t random = 1;
    for (size_t at = 0; is_broken && at < BLOCK; at += 2 * m + next_random(&random) % (8 * m)) {
        block[at] = 1;
    }
    measure_letters(&self);
}

/* NE on random letters; or GE, by itself or as a predicate, with one low item in 500. */
static void run_order(letters_case self, const char *name, const char *type) {
    if (!bench_begin_case("count/dense-%s/%s/%zu", name, type, self.search.m)) {
        return;
    }
    const bool is_order = self.search.compare == CPRIM_GE;
    uint64_t random = 1;
    for (size_t i = 0; i < BLOCK; i++) {
        const uint64_t bits = next_random(&random);
        block[i] = (uint8_t)(!is_order ? bits : bits % 500 == 0 ? 1 : 100 + bits % 97);
        key[i % LONGEST_KEY] = (uint8_t)(is_order ? 2 + (bits >> 32) % 97 : bits >> 32);
    }
    upload_letters(&self);
    measure_against_plain(&self.search);
}

void bench_dense(void *input, void *device_key) {
    static const named_type types[] = {
        {"U8", CPRIM_U8}, {"I16", CPRIM_I16}, {"I32", CPRIM_I32}, {"F64", CPRIM_F64}};
    const size_t lengths[] = {2, 16, 64, 257, 1000, LONGEST_KEY};
    for (size_t i = 0; i < COUNT_OF(types) * COUNT_OF(lengths) * 4; i++) {
        const named_type *const type = &types[i / 4 / COUNT_OF(lengths)];
        letters_case self = make_case(type, lengths[i / 4 % COUNT_OF(lengths)], input, device_key);
        self.search.flags = i % 2 == 0 ? 0 : CPRIM_NON_OVERLAPPING;
        run_zeros(self, type->name, i / 2 % 2 != 0);
    }
    const size_t order_lengths[] = {4, 32, 33, 100, 1000};
    for (size_t i = 0; i < COUNT_OF(order_lengths); i++) {
        letters_case self = make_case(types, order_lengths[i], input, device_key);
        self.search.compare = CPRIM_NE;
        run_order(self, "NE", "U8");
        self = make_case(&(named_type){"F32", CPRIM_F32}, order_lengths[i], input, device_key);
        self.search.compare = CPRIM_GE;
        run_order(self, "GE", "F32");
        self.search.predicate = &at_least_f32;
        run_order(self, "predicate", "F32");
    }
}
