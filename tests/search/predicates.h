#ifndef CPRIM_TESTS_SEARCH_PREDICATES_H
#define CPRIM_TESTS_SEARCH_PREDICATES_H

#include <cprim.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tagged {
    char tag;
    double value; /* after 7 bytes of padding */
} tagged;

typedef struct page {
    uint32_t words[512];
} page;

extern const cprim_predicate equal_i32;
extern const cprim_predicate same_tagged;   /* tagged, tagged: both fields are equal */
extern const cprim_predicate has_tag;       /* tagged, char */
extern const cprim_predicate close_floats;  /* within the float at predicate_data */
extern const cprim_predicate same_base;     /* char, char: N in the key is any letter */
extern const cprim_predicate ends_with;     /* page, uint32_t */
extern const cprim_predicate tagged_before; /* tagged, tagged: by value, then by tag */

#ifdef __cplusplus
}
#endif

#endif
