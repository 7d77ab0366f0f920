#include "model.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#define SPELL(self, ...) (void)sprintf((self)->text + strlen((self)->text), __VA_ARGS__)

static void accept(const motif_model *self, bool *accepts, unsigned byte) {
    accepts[byte] = true;
    if ((self->flags & CPRIM_IGNORE_CASE) != 0) {
        accepts[tolower((int)byte)] = accepts[toupper((int)byte)] = true;
    }
}

static void spell_byte(motif_model *self, uint64_t *random, unsigned byte) {
    if (byte == 0 || test_random(random) % 4 == 0) {
        SPELL(self, test_random(random) % 2 == 0 ? "\\x%02x" : "\\x%02X", byte);
    } else {
        SPELL(self, strchr("\\?[]{}^-", (int)byte) != NULL ? "\\%c" : "%c", (int)byte);
    }
}

static unsigned some_byte(uint64_t *random, unsigned letters) {
    return ('X' + (unsigned)test_random_below(random, letters)) % 256;
}

static void add_text_place(motif_model *self, uint64_t *random, unsigned letters, bool *accepts) {
    const size_t kind = test_random_below(random, 10);
    if (kind == 0) {
        SPELL(self, "?");
        memset(accepts, true, 256);
    } else if (kind <= 2) {
        SPELL(self, kind == 1 ? "[" : "[^");
        const unsigned single = some_byte(random, letters);
        const unsigned first = some_byte(random, letters);
        const unsigned last = first + (unsigned)test_random_below(random, (255 - first) / 16 + 1);
        spell_byte(self, random, single);
        spell_byte(self, random, first);
        SPELL(self, "-");
        spell_byte(self, random, last);
        SPELL(self, "]");
        accept(self, accepts, single);
        for (unsigned byte = first; byte <= last; byte++) {
            accept(self, accepts, byte);
        }
        for (unsigned byte = 0; kind == 2 && byte < 256; byte++) {
            accepts[byte] = !accepts[byte];
        }
    } else {
        const unsigned byte = some_byte(random, letters);
        spell_byte(self, random, byte);
        accept(self, accepts, byte);
    }
}

static void add_hex_place(motif_model *self, uint64_t *random, unsigned letters, bool *accepts) {
    char wanted[3];
    (void)sprintf(wanted, "%02x", some_byte(random, letters) & 0xff);
    for (size_t i = 0; i < 2; i++) {
        wanted[i] = (char)(test_random(random) % 6 == 0 ? '?' : wanted[i]);
        SPELL(self, "%c", test_random(random) % 2 == 0 ? wanted[i] : toupper(wanted[i]));
    }
    SPELL(self, "%s", (const char *[]){"", " ", "\t", "\r\n"}[test_random(random) % 4]);
    for (unsigned byte = 0; byte < 256; byte++) {
        if ((wanted[0] == '?' || wanted[0] == "0123456789abcdef"[byte / 16]) &&
            (wanted[1] == '?' || wanted[1] == "0123456789abcdef"[byte % 16])) {
            accept(self, accepts, byte);
        }
    }
}

static void add_dna_place(motif_model *self, uint64_t *random, unsigned letters, bool *accepts) {
    /* A letter, the bytes that it accepts, and those that its complement does. */
    static const char *const codes[][3] = {
        {"A", "A", "TU"},     {"C", "C", "G"},       {"G", "G", "C"},       {"T", "TU", "A"},
        {"U", "TU", "A"},     {"N", NULL, NULL},     {"R", "AG", "CTU"},    {"Y", "CTU", "AG"},
        {"S", "CG", "CG"},    {"W", "ATU", "ATU"},   {"K", "GTU", "AC"},    {"M", "AC", "GTU"},
        {"B", "CGTU", "ACG"}, {"D", "AGTU", "ACTU"}, {"H", "ACTU", "AGTU"}, {"V", "ACG", "CGTU"}};
    const char *const *const code = codes[test_random_below(random, letters) % COUNT_OF(codes)];
    const char *const bases = code[self->syntax == CPRIM_SYNTAX_DNA ? 1 : 2];
    SPELL(self, "%c", test_random(random) % 2 == 0 ? *code[0] : tolower(*code[0]));
    for (int byte = 0; byte < 256; byte++) {
        accepts[byte] = bases == NULL || (byte != 0 && strchr(bases, toupper(byte)) != NULL);
    }
}

void make_up_motif(motif_model *self, uint64_t *random, unsigned letters) {
    self->text[0] = '\0';
    memset(self->accepts, false, sizeof self->accepts);
    const bool has_braces = test_random(random) % 2 == 0;
    bool is_strict = false;
    for (size_t i = 0; i < self->length; i++) {
        const size_t place = self->syntax == CPRIM_SYNTAX_DNA_REVERSE ? self->length - 1 - i : i;
        if (has_braces && test_random(random) % (is_strict ? 3 : 8) == 0) {
            is_strict = !is_strict;
            SPELL(self, is_strict ? "{" : "}");
        }
        self->is_strict[place] = is_strict;
        (self->syntax == CPRIM_SYNTAX_TEXT ? add_text_place
         : self->syntax == CPRIM_SYNTAX_HEX
             ? add_hex_place
             : add_dna_place)(self, random, letters, self->accepts[place]);
    }
    SPELL(self, "%s", is_strict ? "}" : "");
}

/* One that the place accepts, or one that it rejects, if there is any. */
static uint8_t byte_for(const bool *accepts, bool accepted, uint64_t *random) {
    uint8_t byte = (uint8_t)test_random(random);
    for (unsigned tries = 0; tries < 256 && accepts[byte] != accepted; tries++) {
        byte++;
    }
    return byte;
}

uint8_t *make_up_input(const motif_model *self, uint64_t *random, size_t n) {
    const size_t m = self->length;
    uint8_t *const input = test_malloc(n);
    test_random_bytes(random, input, n);
    const size_t spacing = 1 + n / 200 + test_random_below(random, 2 * m);
    for (size_t at = 0; n >= m; at += 1 + test_random_below(random, 2 * spacing)) {
        const size_t start = at < n - m ? at : n - m;
        const size_t wrong = test_random_below(random, self->mismatches % 1000 + 2);
        for (size_t place = 0; place < m; place++) {
            const bool may_differ = !self->is_strict[place] || at % 8 == 0;
            input[start + place] = byte_for(
                self->accepts[place], !may_differ || test_random_below(random, m) >= wrong, random);
        }
        if (start == n - m) {
            break;
        }
    }
    return input;
}

motif_matches plain_matches(const motif_model *self, const uint8_t *input, size_t n) {
    motif_matches found = {0, test_malloc(n * sizeof(size_t)), test_malloc(n * sizeof(size_t))};
    for (size_t start = 0; start + self->length <= n; start++) {
        size_t wrong = 0;
        bool matches = true;
        for (size_t place = 0; matches && place < self->length; place++) {
            if (!self->accepts[place][input[start + place]]) {
                matches = !self->is_strict[place] && ++wrong <= self->mismatches;
            }
        }
        if (matches) {
            found.at[found.count] = start;
            found.mismatches[found.count++] = wrong;
            start += (self->flags & CPRIM_NON_OVERLAPPING) != 0 ? self->length - 1 : 0;
        }
    }
    return found;
}

void free_matches(motif_matches matches) {
    free(matches.at);
    free(matches.mismatches);
}
