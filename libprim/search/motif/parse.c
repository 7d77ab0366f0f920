#include "search/motif/parse.h"

#include "runtime/error.h"

#include <stdio.h>
#include <string.h>

typedef struct parser {
    const char *text, *at;
    cprim_syntax syntax;
    bool fold_case;
} parser;

/* A byte that would not print goes by its number. */
static cprim_status refuse(const parser *self, const char *at, const char *cause) {
    const unsigned byte = (unsigned char)*at;
    char shown[16] = "its end";
    if (byte != 0) {
        (void)snprintf(shown, sizeof shown, byte >= ' ' && byte <= '~' ? "'%c'" : "the byte 0x%02x",
                       byte);
    }
    return cprim_fail(CPRIM_ERROR_INVALID_VALUE, "the motif has %s at offset %td, %s", shown,
                      at - self->text, cause);
}

/* These know ASCII only, whatever the application's locale. */
static bool is_letter(unsigned byte) {
    return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z';
}

static int digit_value(char digit) {
    return digit >= '0' && digit <= '9'   ? digit - '0'
           : digit >= 'a' && digit <= 'f' ? digit - 'a' + 10
           : digit >= 'A' && digit <= 'F' ? digit - 'A' + 10
                                          : -1;
}

static void add_range(const parser *self, cprim_byte_set *set, unsigned first, unsigned last) {
    for (unsigned byte = first; byte <= last; byte++) {
        const unsigned twin = self->fold_case && is_letter(byte) ? byte ^ 0x20 : byte;
        set->words[byte / 64] |= UINT64_C(1) << byte % 64;
        set->words[twin / 64] |= UINT64_C(1) << twin % 64;
    }
}

/* ---- Text */

static cprim_status read_byte(parser *self, unsigned *byte) {
    const char *const first = self->at++;
    if (*first != '\\') {
        *byte = (unsigned char)*first;
    } else if (first[1] == '\0') {
        return refuse(self, first, "with nothing to quote; write \\\\ for the byte itself");
    } else if (first[1] != 'x') {
        *byte = (unsigned char)*self->at++;
    } else if (digit_value(first[2]) < 0 || digit_value(first[3]) < 0) {
        return refuse(self, first, "but \\x needs two hexadecimal digits, as in \\x0a");
    } else {
        *byte = (unsigned)(16 * digit_value(first[2]) + digit_value(first[3]));
        self->at = first + 4;
    }
    return CPRIM_SUCCESS;
}

/* A dash with no byte after it stands for itself. */
static cprim_status read_range(parser *self, cprim_byte_set *set) {
    const char *const begin = self->at;
    unsigned first = 0;
    CPRIM_TRY(read_byte(self, &first));
    unsigned last = first;
    if (self->at[0] == '-' && self->at[1] != ']' && self->at[1] != '\0') {
        self->at++;
        CPRIM_TRY(read_byte(self, &last));
    }
    if (last < first) {
        return refuse(self, begin, "where a range runs backwards; put the lower byte first");
    }
    add_range(self, set, first, last);
    return CPRIM_SUCCESS;
}

static cprim_status read_class(parser *self, cprim_byte_set *set) {
    const char *const bracket = self->at++;
    const bool is_negated = *self->at == '^';
    self->at += is_negated ? 1 : 0;
    if (*self->at == ']') {
        return refuse(self, bracket, "whose class is empty; write \\] for that byte in a class");
    }
    while (*self->at != ']') {
        if (*self->at == '\0') {
            return refuse(self, bracket, "which no ] closes; write \\[ for the byte itself");
        }
        CPRIM_TRY(read_range(self, set));
    }
    self->at++;
    for (unsigned i = 0; is_negated && i < 4; i++) {
        set->words[i] = ~set->words[i];
    }
    return CPRIM_SUCCESS;
}

static cprim_status read_text_place(parser *self, cprim_byte_set *set) {
    if (*self->at == '[') {
        return read_class(self, set);
    }
    if (*self->at == '?') {
        self->at++;
        add_range(self, set, 0, 255);
        return CPRIM_SUCCESS;
    }
    unsigned byte = 0;
    CPRIM_TRY(read_byte(self, &byte));
    add_range(self, set, byte, byte);
    return CPRIM_SUCCESS;
}

/* ---- Hexadecimal and DNA */

static cprim_status read_hex_place(parser *self, cprim_byte_set *set) {
    unsigned value = 0;
    unsigned known = 0;
    for (const char *const end = self->at + 2; self->at < end; self->at++) {
        const int digit = digit_value(*self->at);
        if (digit < 0 && *self->at != '?') {
            return refuse(self, self->at,
                          "where a digit should be; write each byte as two of 0-9, a-f and ?");
        }
        value = 16 * value + (digit < 0 ? 0 : (unsigned)digit);
        known = 16 * known + (digit < 0 ? 0 : 15);
    }
    for (unsigned byte = 0; byte < 256; byte++) {
        if ((byte & known) == value) {
            add_range(self, set, byte, byte);
        }
    }
    return CPRIM_SUCCESS;
}

static cprim_status read_dna_place(parser *self, cprim_byte_set *set) {
    /* The bits of a letter's number, counted from 1, are its bases: A, C, G and T. */
    static const char letters[] = "acmgrsvtwyhkdbn";
    static const char *const bases[] = {"a", "c", "g", "tu"};
    const char lower = (char)(*self->at | 0x20);
    const char *const found = strchr(letters, lower == 'u' ? 't' : lower);
    if (found == NULL) {
        return refuse(self, self->at, "which is no IUPAC letter; use those of ACGTURYSWKMBDHVN");
    }
    self->at++;
    if (*found == 'n') {
        add_range(self, set, 0, 255);
    }
    for (unsigned i = 0; i < 4; i++) {
        const char *base = bases[self->syntax == CPRIM_SYNTAX_DNA_REVERSE ? 3 - i : i];
        for (; ((found - letters + 1) >> i & 1) != 0 && *base != '\0'; base++) {
            add_range(self, set, (unsigned)*base, (unsigned)*base);
        }
    }
    return CPRIM_SUCCESS;
}

/* ---- The whole motif */

static cprim_status read_place(parser *self, bool is_strict, cprim_places *places) {
    if (places->count == CPRIM_MOTIF_MAX_PLACES) {
        return refuse(self, self->at, "after all the 256 places that it may have; shorten it");
    }
    cprim_byte_set *const set = &places->accepted[places->count];
    *set = (cprim_byte_set){{0}};
    places->is_strict[places->count++] = is_strict;
    return self->syntax == CPRIM_SYNTAX_TEXT  ? read_text_place(self, set)
           : self->syntax == CPRIM_SYNTAX_HEX ? read_hex_place(self, set)
                                              : read_dna_place(self, set);
}

static cprim_status read_places(parser *self, cprim_places *places) {
    const char *brace = NULL; /* the one that is open */
    uint32_t places_before_brace = 0;
    while (*self->at != '\0') {
        if (*self->at == '{') {
            if (brace != NULL) {
                return refuse(self, self->at, "inside other braces; close those first");
            }
            brace = self->at++;
            places_before_brace = places->count;
        } else if (*self->at == '}') {
            if (brace == NULL || places->count == places_before_brace) {
                return refuse(self, self->at, "with no { and places before it; leave it out");
            }
            brace = NULL;
            self->at++;
        } else if (self->syntax == CPRIM_SYNTAX_HEX && strchr(" \t\n\v\f\r", *self->at) != NULL) {
            self->at++;
        } else {
            CPRIM_TRY(read_place(self, brace != NULL, places));
        }
    }
    if (brace != NULL) {
        return refuse(self, brace, "which no } closes; add one");
    }
    return places->count > 0 ? CPRIM_SUCCESS
                             : refuse(self, self->at, "before any place; give it at least one");
}

static void reverse(cprim_places *places) {
    for (uint32_t left = 0, right = places->count - 1; left < right; left++, right--) {
        const cprim_byte_set accepted = places->accepted[left];
        const bool is_strict = places->is_strict[left];
        places->accepted[left] = places->accepted[right];
        places->is_strict[left] = places->is_strict[right];
        places->accepted[right] = accepted;
        places->is_strict[right] = is_strict;
    }
}

cprim_status cprim_parse_motif(const char *text, cprim_syntax syntax, bool fold_case,
                               cprim_places *places) {
    parser self = {text, text, syntax, fold_case || syntax >= CPRIM_SYNTAX_DNA};
    places->count = 0;
    CPRIM_TRY(read_places(&self, places));
    if (syntax == CPRIM_SYNTAX_DNA_REVERSE) {
        reverse(places);
    }
    return CPRIM_SUCCESS;
}
