/* What a motif's text means, and how bad text is refused. */
#include "support/support.h"

#include <stdio.h>

/* `wanted` has a mark under each start: its mismatches, or a space. */
static void check_text(cprim_syntax syntax, const char *text, uint32_t allowed, uint32_t flags,
                       const char *input, const char *wanted) {
    test_describe("\"%s\" in \"%s\"", text, input);
    cprim_motif *motif = NULL;
    uint32_t positions[64];
    uint8_t mismatches[64];
    size_t total = 0;
    const cprim_options options = {.size = sizeof options, .flags = flags};
    ASSERT_OK(cprim_motif_create(text, syntax, allowed, &motif));
    ASSERT_OK(cprim_motif_find_all(test_queue(), CPRIM_VIEW(input, strlen(input)), motif,
                                   CPRIM_OUT(positions, 64), CPRIM_OUT(mismatches, 64),
                                   CPRIM_OUT(&total, 1), &options));
    ASSERT_OK(cprim_motif_destroy(motif));
    char marks[65] = "";
    for (size_t i = 0; i < total; i++) {
        memset(marks + strlen(marks), ' ', positions[i] - strlen(marks));
        marks[positions[i]] = (char)('0' + mismatches[i]);
    }
    cr_assert_str_eq(marks, wanted, "%s gives \"%s\"", test_description(), marks);
}

Test(syntax, text) {
    const cprim_syntax text = CPRIM_SYNTAX_TEXT;
    check_text(text, "a?c", 0, 0, "abc a\nc ac", "0   0");
    check_text(text, "[a-c0][^,]", 0, 0, "a,b.0xdx", "  0 0");
    check_text(text, "[-a][a-]", 0, 0, "-- aa b-", "0  0");
    check_text(text, "[\\]\\x41-\\x43][?{[]", 0, 0, "]? B{ C[ ]a", "0  0  0");
    check_text(text, "\\?\\\\\\{\\n]^", 0, 0, "a\\{n]^?\\{n]^", "      0");
    check_text(text, "\xc3\xa9\\xFf", 0, 0, "\xc3\xa9\xff", "0");
    check_text(text, "a{b}c", 2, 0, "abc xbx axc", "0   2");
    check_text(text, "??", 0, CPRIM_NON_OVERLAPPING, "abcde", "0 0");
    check_text(text, "[^\\x00-\\xff]a", 1, 0, "aab", "1");
}

Test(syntax, case_is_folded_for_letters_only_and_before_a_class_is_negated) {
    check_text(CPRIM_SYNTAX_TEXT, "[^a]", 0, CPRIM_IGNORE_CASE, "aAb", "  0");
    check_text(CPRIM_SYNTAX_TEXT, "[Y-\\[]", 0, CPRIM_IGNORE_CASE, "yZ[{x", "000");
    check_text(CPRIM_SYNTAX_TEXT, "\\xc1@", 0, CPRIM_IGNORE_CASE, "\xe1@\xc1`\xc1@", "    0");
    check_text(CPRIM_SYNTAX_HEX, "4?", 0, CPRIM_IGNORE_CASE, "@`Aap", "0 00");
}

Test(syntax, hexadecimal) {
    check_text(CPRIM_SYNTAX_HEX, "4d 5A ?? 0?", 0, 0, "MZ.\n MZ.\x1f", "0");
    check_text(CPRIM_SYNTAX_HEX, "\t?1{ 62 }63\r\n", 1, 0, "Abc abd axc", "0   1");
}

Test(syntax, dna) {
    check_text(CPRIM_SYNTAX_DNA, "ACGT{NGG}", 1, 0, "ACGTAGGtCGTCGG", "0      1");
    check_text(CPRIM_SYNTAX_DNA_REVERSE, "ACGT{NGG}", 1, 0, "CCGACGaCCTACGT", "1      0");
    check_text(CPRIM_SYNTAX_DNA, "u", 0, 0, "TtUuAN", "0000");
    check_text(CPRIM_SYNTAX_DNA, "R", 0, 0, "agRNc", "00");
    check_text(CPRIM_SYNTAX_DNA, "N", 0, 0, "aN\n", "000");
}

static void check_refused(cprim_syntax syntax, const char *text, const char *fragment) {
    test_describe("\"%s\"", text);
    cprim_motif *motif = (cprim_motif *)&motif;
    ASSERT_REFUSED(cprim_motif_create(text, syntax, 1, &motif), CPRIM_ERROR_INVALID_VALUE,
                   fragment);
    ASSERT_EQUAL(motif, NULL);
}

Test(syntax, bad_text_is_refused_with_its_offset) {
    const char *const texts[][2] = {{"", "its end at offset 0"},
                                    {"ab\\", "offset 2, with nothing to quote"},
                                    {"a\\x", "offset 1, but \\x needs"},
                                    {"a\\x4", "offset 1, but \\x needs"},
                                    {"[a\\x4]", "offset 2, but \\x needs"},
                                    {"ab[cd", "'[' at offset 2, which no ]"},
                                    {"[^", "offset 0, which no ]"},
                                    {"[a-", "offset 0, which no ]"},
                                    {"[a-\\", "offset 3, with nothing"},
                                    {"a[]b]", "offset 1, whose class is empty"},
                                    {"[^]", "offset 0, whose class is empty"},
                                    {"[az-b]", "'z' at offset 2, where a range runs backwards"},
                                    {"a{b", "offset 1, which no }"},
                                    {"{a{b}}", "offset 2, inside other braces"},
                                    {"ab}", "'}' at offset 2"},
                                    {"a{}", "'}' at offset 2"}};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        check_refused(CPRIM_SYNTAX_TEXT, texts[i][0], texts[i][1]);
    }
    check_refused(CPRIM_SYNTAX_HEX, " \n", "its end at offset 2");
    check_refused(CPRIM_SYNTAX_HEX, "4d 5", "its end at offset 4, where a digit");
    check_refused(CPRIM_SYNTAX_HEX, "4 d", "' ' at offset 1");
    check_refused(CPRIM_SYNTAX_HEX, "0x4d", "'x' at offset 1");
    check_refused(CPRIM_SYNTAX_HEX, "4{d}", "'{' at offset 1");
    check_refused(CPRIM_SYNTAX_DNA, "AC GT", "' ' at offset 2, which is no IUPAC letter");
    check_refused(CPRIM_SYNTAX_DNA, "ACGT\r", "the byte 0x0d at offset 4");
    check_refused(CPRIM_SYNTAX_DNA_REVERSE,
                  "\xef\xbb\xbf"
                  "A",
                  "the byte 0xef at offset 0");
}

Test(syntax, a_motif_has_at_most_256_places) {
    char text[2 * 257 + 1] = "";
    memset(text, 'a', sizeof text - 1);
    check_refused(CPRIM_SYNTAX_TEXT, text, "offset 256, after all the 256 places");
    check_refused(CPRIM_SYNTAX_HEX, text, "offset 512, after all the 256 places");
    check_refused(CPRIM_SYNTAX_DNA_REVERSE, text, "offset 256");
}
