/* The parts of `cprim grep`. */
#ifndef CPRIM_CLI_GREP_H
#define CPRIM_CLI_GREP_H

#include "pipeline/pipeline.h"

#include <ctype.h>

/* Each overrides those before it. */
typedef enum grep_output {
    GREP_LINES,
    GREP_MATCHES,
    GREP_COUNT,
    GREP_FILES_WITH,
    GREP_FILES_WITHOUT,
    GREP_NOTHING
} grep_output;

typedef enum grep_names { NAMES_IF_SEVERAL, NAMES_ALWAYS, NAMES_NEVER } grep_names;

typedef struct grep_request {
    grep_output output;
    grep_names names;
    bool ignore_case, invert, whole_words, whole_lines;
    bool line_numbers, byte_offsets, is_recursive, hides_faults, raw;
    uint64_t most_lines; /* UINT64_MAX without -m */
    int device;
    key_list keys;
    bool has_empty_key; /* which the library does not take */
} grep_request;

static inline bool is_word(char byte) {
    return isalnum((unsigned char)byte) || byte == '_';
}

/* ---- pattern.c */

/* `wanted` may point to the other two, so this must not move. */
typedef struct grep_pattern {
    pattern wanted;
    boundary_rule rule;
    key_list flagged_keys;
} grep_pattern;

void open_grep_pattern(grep_pattern *self, const grep_request *request);
void close_grep_pattern(grep_pattern *self, gpu *device);

/* ---- lines.c */

/* What the reports of a search share, and add to. */
typedef struct grep_totals {
    const grep_request *request;
    bool has_selected, has_trouble;
} grep_totals;

/* For -v -c: the count is of all lines less those that match, which skips most of them. */
bool counts_the_others(const grep_request *request);

/* For a search_job. */
void *open_grep_report(void *totals);
verdict report_lines(void *report, printer *to, searcher *from, const segment *part);
void close_grep_report(void *report);

/* ---- run.c */

/* Returns the exit status. */
int run_grep(const grep_request *request, gpu *device, file_list *files);

#endif
