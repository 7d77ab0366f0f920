/* A libFuzzer target for cprim_motif_create; scripts/fuzz runs it. It needs no kernel, so it is
 * linked with the parser alone. The first two bytes are the syntax and the mismatches. */
#include "runtime/error.h"
#include "search/motif/parse.h"
#include "search/motif/pattern.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char sentence[512];

void cprim_enter(const char *function) {
    (void)function;
    sentence[0] = '\0';
}

void cprim_set_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(sentence, sizeof sentence, format, arguments);
    va_end(arguments);
}

static void require(bool holds, const char *claim) {
    if (!holds) {
        (void)fprintf(stderr, "Not true: %s. %s\n", claim, sentence);
        abort();
    }
}

static void check_sentence(size_t length) {
    const char *const offset = strstr(sentence, " at offset ");
    require(offset != NULL && strtoul(offset + strlen(" at offset "), NULL, 10) <= length,
            "the sentence has an offset in the text");
    for (const char *at = sentence; *at != '\0'; at++) {
        require(*at >= ' ' && *at <= '~', "the sentence is plain text");
    }
}

/* Read as the kernels would, for an input of that one byte over and over. */
static void count_rejecting(const cprim_motif_pattern *pattern, unsigned byte, uint8_t *strict,
                            uint8_t *loose) {
    const cprim_motif_tests *const tests = &pattern->tests;
    for (uint32_t place = 0; pattern->is_shift_or && place < tests->length; place++) {
        strict[place] = pattern->tables[byte] >> (CPRIM_SHIFT_OR_PLACES - 1 - place) & 1;
    }
    for (uint32_t group = 0, slot = 0; group < tests->group_count; group++) {
        const unsigned entry = ((const uint8_t *)pattern->tables)[256 * group + byte];
        for (; slot / 4 < tests->groups[group].end; slot++) {
            const cprim_quad *const quad = &tests->quads[slot / 4];
            (slot / 4 < tests->groups[group].strict_end ? strict : loose)[quad->places[slot % 4]] +=
                (uint8_t)(entry >> quad->classes[slot % 4] & 1);
        }
    }
}

static void check_pattern(const cprim_motif_pattern *pattern, const char *text, cprim_syntax syntax,
                          bool fold_case, unsigned byte) {
    cprim_places places;
    require(cprim_parse_motif(text, syntax, fold_case, &places) == CPRIM_SUCCESS &&
                places.count == pattern->tests.length && places.count >= 1 &&
                places.count <= CPRIM_MOTIF_MAX_PLACES,
            "there are 1 to 256 places");
    uint8_t strict[CPRIM_MOTIF_MAX_PLACES] = {0};
    uint8_t loose[CPRIM_MOTIF_MAX_PLACES] = {0};
    count_rejecting(pattern, byte, strict, loose);
    const bool is_letter = (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z';
    for (uint32_t place = 0; place < places.count; place++) {
        const bool accepts = cprim_set_has(&places.accepted[place], byte);
        const bool must = places.is_strict[place] || pattern->tests.mismatches == 0;
        require(strict[place] == (!accepts && must) && loose[place] == (!accepts && !must),
                "the tables test each place once");
        require(!fold_case || !is_letter ||
                    accepts == cprim_set_has(&places.accepted[place], byte ^ 0x20),
                "a folded place accepts both cases or neither");
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 2) {
        return -1;
    }
    const cprim_syntax syntax = (cprim_syntax)(data[0] % 4);
    char *const text = strndup((const char *)data + 2, size - 2);
    require(text != NULL, "there is memory");
    cprim_motif *motif = NULL;
    const cprim_status status = cprim_motif_create(text, syntax, data[1], &motif);
    if (status == CPRIM_SUCCESS) {
        check_pattern(motif->as_written, text, syntax, false, data[size / 2]);
        check_pattern(motif->case_folded, text, syntax, true, data[size - 1]);
    } else {
        require(status == CPRIM_ERROR_INVALID_VALUE && motif == NULL, "bad text gives no motif");
        check_sentence(strlen(text));
    }
    (void)cprim_motif_destroy(motif);
    free(text);
    return 0;
}
