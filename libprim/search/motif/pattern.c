#include "search/motif/pattern.h"

#include "runtime/error.h"
#include "runtime/sizes.h"
#include "runtime/staging.h"

#include <stdlib.h>
#include <string.h>

enum { NO_CLASS = CPRIM_MOTIF_MAX_PLACES };

_Static_assert(256 * sizeof(uint32_t) <= CPRIM_BY_VALUE_BYTES, "the table of Shift-Or must fit");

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
        if (count % CPRIM_GROUP_CLASSES == 0) {
            memset(tables + count / CPRIM_GROUP_CLASSES * 256, 0, 256);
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

cprim_status cprim_read_motif(const cprim_motif *motif, bool fold_case, cprim_places *places,
                              cprim_motif_tests *tests) {
    CPRIM_TRY(cprim_parse_motif(motif->text, motif->syntax, fold_case, places));
    *tests = (cprim_motif_tests){.length = places->count};
    for (uint32_t place = 0; place < places->count; place++) {
        places->is_strict[place] |= motif->mismatches == 0;
        const bool may_differ = !places->is_strict[place] && !accepts_all(&places->accepted[place]);
        tests->mismatches += may_differ && tests->mismatches < motif->mismatches ? 1 : 0;
    }
    return CPRIM_SUCCESS;
}

void cprim_make_class_tests(const cprim_places *places, cprim_motif_tests *tests, uint8_t *tables) {
    uint32_t class_of[CPRIM_MOTIF_MAX_PLACES];
    const uint32_t classes = find_classes(places, class_of, tables);
    for (uint8_t end = 0; tests->group_count * CPRIM_GROUP_CLASSES < classes;) {
        const uint32_t group = tests->group_count++;
        const uint8_t strict_end = list_places(places, class_of, group, true, tests->quads, end);
        end = list_places(places, class_of, group, false, tests->quads, strict_end);
        tests->groups[group] = (cprim_class_group){strict_end, end};
    }
}

static cprim_status compile(const cprim_motif *motif, bool fold_case,
                            cprim_motif_pattern **pattern) {
    cprim_places places;
    cprim_motif_tests tests;
    uint8_t tables[CPRIM_MOST_GROUPS * 256];
    CPRIM_TRY(cprim_read_motif(motif, fold_case, &places, &tests));
    const bool is_shift_or = tests.mismatches == 0 && places.count <= CPRIM_SHIFT_OR_PLACES;
    if (!is_shift_or) {
        cprim_make_class_tests(&places, &tests, tables);
    }
    const size_t table_bytes = (size_t)tests.group_count * 256;
    cprim_motif_pattern *const made =
        calloc(1, sizeof *made + round_up(larger(table_bytes, 1), CPRIM_BY_VALUE_BYTES));
    CPRIM_TRY(cprim_need_memory(made, "a motif"));
    made->tests = tests;
    made->is_shift_or = is_shift_or;
    if (is_shift_or) {
        make_shift_or_table(&places, made->tables);
    } else {
        memcpy(made->tables, tables, table_bytes);
    }
    *pattern = made;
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
    const size_t text_bytes = strlen(text) + 1;
    cprim_motif *const made = calloc(1, sizeof *made + text_bytes);
    CPRIM_TRY(cprim_need_memory(made, "a motif"));
    made->syntax = syntax;
    made->mismatches = mismatches;
    memcpy(made->text, text, text_bytes);
    cprim_status status = compile(made, false, &made->as_written);
    made->case_folded = made->as_written;
    if (status == CPRIM_SUCCESS && syntax < CPRIM_SYNTAX_DNA) {
        status = compile(made, true, &made->case_folded);
    }
    if (status != CPRIM_SUCCESS) {
        cprim_motif_destroy(made);
        return status;
    }
    *motif = made;
    return CPRIM_SUCCESS;
}

cprim_status cprim_motif_length(const cprim_motif *motif, size_t *length) {
    cprim_enter(__func__);
    CPRIM_TRY(cprim_need_handle(motif, "motif"));
    CPRIM_TRY(cprim_need_result(length, "length"));
    *length = motif->as_written->tests.length;
    return CPRIM_SUCCESS;
}

cprim_status cprim_motif_destroy(cprim_motif *motif) {
    if (motif != NULL) {
        if (motif->case_folded != motif->as_written) {
            free(motif->case_folded);
        }
        free(motif->as_written);
        free(motif);
    }
    return CPRIM_SUCCESS;
}
