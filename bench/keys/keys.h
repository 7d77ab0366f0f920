/* What the benchmark's cases for many keys share. */
#ifndef CPRIM_BENCH_KEYS_KEYS_H
#define CPRIM_BENCH_KEYS_KEYS_H

#include "search/words.h"

/* Key k is items [bounds[k], bounds[k + 1]). */
typedef struct key_list {
    cprim_type type;
    size_t count;
    char *items;
    uint64_t *bounds;
} key_list;

key_list new_key_list(cprim_type type, size_t most_keys, size_t most_items);
/* Returns where its items go. */
void *add_key(key_list *list, size_t items);
void free_key_list(key_list *list);
cprim_view key_of(const key_list *list, size_t key);
cprim_keys *make_set(const key_list *list);

typedef struct keys_case {
    const key_list *list;
    const cprim_keys *set;
    cprim_view input; /* on the device */
    uint32_t flags;
} keys_case;

/* Every key's count, which the caller frees. */
uint64_t *count_keys(const keys_case *self);
/* Times cprim_keys_count, and checks some of the counts against cprim_count. */
double time_keys_count(const keys_case *self);

/* Vectorscan's time for the whole input, scaled from a part, on which it also checks every count.
 * 0 without it. */
double time_keys_peer(const keys_case *self);

/* These make up and measure a case of the hunt. They return its time in R, or 0 if it is not
 * wanted. */
double hunt_lists(unsigned number, words self, char *input, char *name, size_t name_size);
double hunt_keys(unsigned number, words self, char *input, char *name, size_t name_size);

#endif
