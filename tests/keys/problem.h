/* A search for many keys, what plain loops make of it, and a check of every call against those. */
#ifndef CPRIM_TESTS_KEYS_PROBLEM_H
#define CPRIM_TESTS_KEYS_PROBLEM_H

#include "support/support.h"

/* Key k is items [bounds[k], bounds[k + 1]). Start with only `type` set. */
typedef struct key_list {
    cprim_type type;
    size_t count;
    unsigned char *items;
    uint64_t *bounds;
    size_t item_room, bound_room;
} key_list;

void add_key(key_list *list, const void *items, size_t count);
/* Keys of U8, from a list that ends with NULL. */
key_list keys_from(const char *const *strings);
#define KEYS_FROM(...) keys_from((const char *const[]){__VA_ARGS__, NULL})
cprim_rows rows_of(const key_list *list);
void free_keys(key_list *list);
cprim_keys *make_set(const key_list *list, uint32_t flags);

typedef struct key_problem {
    key_list keys;
    unsigned char *input;
    size_t n;
    uint32_t flags;   /* for the set */
    size_t skew;      /* items by which the input on the device is not aligned */
    bool is_pageable; /* and so are the outputs */
    uint64_t seed;    /* for the rows, the outputs' types and their room */
} key_problem;
void free_problem(key_problem *problem);

typedef struct key_match {
    uint64_t position, key;
} key_match;

typedef struct key_matches {
    size_t count;
    key_match *at; /* by position and then by key */
} key_matches;

void add_match(key_matches *matches, size_t position, size_t key);
/* Compares each key at each start. */
key_matches plain_key_matches(const key_problem *problem);

/* Every call, with and without overlap, against all the overlapping matches. Frees those. */
void check_calls(const key_problem *problem, key_matches all);
/* The same against plain_key_matches. Frees the problem, and returns how many matches it has. */
size_t check_problem(key_problem *problem);

#endif
