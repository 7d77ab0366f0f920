/* Input that is made to collide in the hashes of search/key/hash.hpp. */
#ifndef CPRIM_TESTS_SEARCH_COLLISIONS_H
#define CPRIM_TESTS_SEARCH_COLLISIONS_H

#include <stddef.h>
#include <stdint.h>

/* A word that the first hash takes for 0. */
uint32_t colliding_word(void);
/* Zeros, with that word at every 16th place for which the Thue-Morse sequence has a 1. Free it. */
uint32_t *colliding_words(size_t count);

#endif
