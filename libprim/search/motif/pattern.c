#include "search/motif/pattern.h"

#include "runtime/error.h"
#include "search/motif/parse.h"

#include <stdlib.h>
#include <string.h>

enum { NO_CLASS = CPRIM_MOTIF_MAX_PLACES };

static bool accepts_all(const cprim_byte_set *set) {
    return (set->words[0] & set->words[1] & set->words[2] & set->words[3]) == UINT64_MAX;
}

static void make_shift_or_table(const cprim_places *places, uint32_t *table) {
    for (uint32_t place = 0; place < places->count; place++) {
        for (unsigned byte = 0; byte < 256; byte++) {
            table[byte] |= (cprim_set_has(&places->accepted[place], byte) ? 0U : 1U)
                           << (CPRIM_SHIFT_OR_PLACES - 1 - place);
        }
    }
}

/* Fills the groups' tables, and returns how many classes there are. */
static uint32_t find_classes(const cprim_places *places, uint32_t *class_of, uint8_t *tables) {
    uint32_t count = 0;
    for (uint32_t place = 0; place < places->count; place++) {
        const cprim_byte_set *const set = &places->accepted[place];
        uint32_t twin = 0;
        while (memcmp(&places->accepted[twin], set, sizeof *set) != 0) {
            twin++;
        }
        if (twin < place || accepts_all(set)) {
            class_of[place] = twin < place ? class_of[twin] : NO_CLASS;
            continue;
        }
        for (unsigned byte = 0; byte < 256; byte++) {
            tables[count / CPRIM_GROUP_CLASSES * 256 + byte] |=
                (uint8_t)((cprim_set_has(set, byte) ? 0U : 1U) << count % CPRIM_GROUP_CLASSES);
        }
        class_of[place] = count++;
    }
    return count;
}

/* Lists the group's strict places, or its others, from quad `first` on. Returns the next quad. */
static uint8_t list_places(const cprim_places *places, const uint32_t *class_of, uint32_t group,
                           bool strict, cprim_quad *quads, uint8_t first) {
    uint32_t slot = 4U * first;
    for (uint32_t place = 0; place < places->count; place++) {
        if (class_of[place] / CPRIM_GROUP_CLASSES == group && places->is_strict[place] == strict) {
            quads[slot / 4].places[slot % 4] = (uint8_t)place;
            quads[slot / 4].classes[slot % 4] = (uint8_t)(class_of[place] % CPRIM_GROUP_CLASSES);
            slot++;
        }
    }
    for (; slot % 4 != 0; slot++) {
        quads[slot / 4].classes[slot % 4] = CPRIM_GROUP_CLASSES;
    }
    return (uint8_t)(slot / 4);
}

/* `pattern` is all zeros. */
static cprim_status compile(const char *text, cprim_syntax syntax, uint32_t mismatches,
                            bool fold_case, cprim_motif_pattern *pattern) {
    cprim_places places;
    CPRIM_TRY(cprim_parse_motif(text, syntax, fold_case, &places));
    cprim_motif_tests *const tests = &pattern->tests;
    tests->length = places.count;
    for (uint32_t place = 0; place < places.count; place++) {
        places.is_strict[place] |= mismatches == 0;
        const bool may_differ = !places.is_strict[place] && !accepts_all(&places.accepted[place]);
        tests->mismatches += may_differ && tests->mismatches < mismatches ? 1 : 0;
    }
    pattern->is_shift_or = tests->mismatches == 0 && places.count <= CPRIM_SHIFT_OR_PLACES;
    if (pattern->is_shift_or) {
        make_shift_or_table(&places, pattern->tables);
        return CPRIM_SUCCESS;
    }
    uint32_t class_of[CPRIM_MOTIF_MAX_PLACES];
    const uint32_t classes = find_classes(&places, class_of, (uint8_t *)pattern->tables);
    for (uint8_t end = 0; tests->group_count * CPRIM_GROUP_CLASSES < classes;) {
        const uint32_t group = tests->group_count++;
        const uint8_t strict_end = list_places(&places, class_of, group, true, tests->quads, end);
        end = list_places(&places, class_of, group, false, tests->quads, strict_end);
        tests->groups[group] = (cprim_class_group){strict_end, end};
    }
    return CPRIM_SUCCESS;
}

cprim_status cprim_motif_create(const char *text, cprim_syntax syntax, uint32_t mismatches,
                                cprim_motif **motif) {
    cprim_enter(__func__);
    CPRIM_TRY(cprim_need_result(motif, "motif"));
    *motif = NULL;
    if (text == NULL) {
        return cprim_fail(CPRIM_ERROR_NULL_POINTER, "text is NULL; pass the motif as a string");
    }
    if ((unsigned)syntax > CPRIM_SYNTAX_DNA_REVERSE) {
        return cprim_fail(CPRIM_ERROR_INVALID_ENUM,
                          "syntax is %d; use CPRIM_SYNTAX_TEXT, HEX, DNA or DNA_REVERSE",
                          (int)syntax);
    }
    cprim_motif *const made = calloc(1, sizeof *made);
    CPRIM_TRY(cprim_need_memory(made, "a motif"));
    cprim_status status = compile(text, syntax, mismatches, false, &made->as_written);
    if (status == CPRIM_SUCCESS) {
        status = compile(text, syntax, mismatches, true, &made->case_folded);
    }
    if (status != CPRIM_SUCCESS) {
        free(made);
        return status;
    }
    *motif = made;
    return CPRIM_SUCCESS;
}

cprim_status cprim_motif_length(const cprim_motif *motif, size_t *length) {
    cprim_enter(__func__);
    CPRIM_TRY(cprim_need_handle(motif, "motif"));
    CPRIM_TRY(cprim_need_result(length, "length"));
    *length = motif->as_written.tests.length;
    return CPRIM_SUCCESS;
}

cprim_status cprim_motif_destroy(cprim_motif *motif) {
    free(motif);
    return CPRIM_SUCCESS;
}
