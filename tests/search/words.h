/* Words over small alphabets that are hard for search, one letter a byte. */
#ifndef CPRIM_TESTS_WORDS_H
#define CPRIM_TESTS_WORDS_H

#include "oracle.h"

typedef enum word_family {
    WORD_RANDOM,   /* two to four letters */
    WORD_CONSTANT, /* the key has one other letter */
    WORD_PERIODIC, /* the key's period is broken once */
    WORD_NEAR_MISS,
    WORD_ROVING,
    WORD_SHORT_RUNS,  /* the key is periodic, and the input breaks the period just too often */
    WORD_HEADED_RUNS, /* the same, but the key's period starts after its first letter */
    WORD_FIBONACCI,
    WORD_THUE_MORSE,
    WORD_SPARSE, /* a lone 1 about once a key, among zeros */
    WORD_RUNS,   /* runs of up to two keys */
    WORD_FAMILIES
} word_family;

/* Fills `input` and `key`, with 0 < m <= n and letters below 4. The key is seldom in the input. */
void make_words(word_family family, uint64_t *random, unsigned char *input, size_t n,
                unsigned char *key, size_t m);

/* Spells letters as items. Letter 0 of a float is a zero of either sign, and with IGNORE_CASE a
 * letter has either case, both at random. Free the result. */
unsigned char *spell(const search_problem *problem, const unsigned char *letters, size_t count,
                     uint64_t *random);

/* Knuth, Morris and Pratt, for words on which the oracle's plain loop would take too long. */
match_list find_letters(const unsigned char *input, size_t n, const unsigned char *key, size_t m);

#endif
