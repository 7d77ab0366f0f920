/* The table on standard output, progress on standard error, and the JSON. */
#include "bench.h"

#include <errno.h>
#include <regex.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LINE_BYTES = 512 };

#define FORMAT_INTO(text, format)                                                                  \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        (void)vsnprintf(text, sizeof(text), format, arguments);                                    \
        va_end(arguments);                                                                         \
    } while (0)

static struct {
    regex_t filter;
    char name[LINE_BYTES];
    unsigned cases, wrong, entries;
    FILE *json; /* goes to `partial_path`, which gets its real name once it is whole */
    char *partial_path;
} report;

static void show_progress(const char *text) {
    if (isatty(STDERR_FILENO)) {
        (void)fprintf(stderr, "\r\033[K%s", text);
    }
}

void bench_die(const char *format, ...) {
    char text[LINE_BYTES];
    FORMAT_INTO(text, format);
    show_progress("");
    (void)fprintf(stderr, "cprim-bench: %s%s%s\n", report.name, *report.name ? ": " : "", text);
    if (report.partial_path != NULL) {
        (void)remove(report.partial_path);
    }
    exit(2);
}

static void json_member(const char *before, const char *key, const char *text) {
    (void)fprintf(report.json, "%s\"%s\": \"", before, key);
    for (const unsigned char *c = (const unsigned char *)text; *c != '\0'; c++) {
        if (*c < ' ' || *c > '~' || *c == '"' || *c == '\\') {
            (void)fprintf(report.json, "\\u%04x", *c);
        } else {
            (void)fputc(*c, report.json);
        }
    }
    (void)fputc('"', report.json);
}

static void json_begin_entry(const char *key, const char *text) {
    json_member(report.entries++ == 0 ? "\n{" : ",\n{", key, text);
}

void bench_report_open(void) {
    if (regcomp(&report.filter, bench.filter, REG_EXTENDED | REG_NOSUB) != 0) {
        bench_die("the filter \"%s\" is not an extended regular expression", bench.filter);
    }
    const size_t room = strlen(bench.json_path) + sizeof ".partial";
    report.partial_path = bench_malloc(room);
    (void)snprintf(report.partial_path, room, "%s.partial", bench.json_path);
    report.json = fopen(report.partial_path, "w");
    if (report.json == NULL) {
        bench_die("cannot write %s: %s", bench.json_path, strerror(errno));
    }
    json_member("{", "version", cprim_version());
    json_member(", ", "commit", CPRIM_COMMIT);
    json_member(", ", "platform", cprim_platform());
    json_member(", ", "device", bench.info.name);
    (void)fprintf(report.json, ", \"runs\": %u, \"results\": [", bench.runs);
    printf("cprim %s on %s (%s). Microseconds, the median of %u runs; * is scaled from a prefix.\n",
           cprim_version(), bench.info.name, cprim_platform(), bench.runs);
}

bool bench_begin_case(const char *format, ...) {
    char name[LINE_BYTES];
    FORMAT_INTO(name, format);
    if (regexec(&report.filter, name, 0, NULL, 0) != 0) {
        return false;
    }
    memcpy(report.name, name, sizeof name);
    show_progress(name);
    return true;
}

void bench_record(size_t bytes, const bench_figure *figures, size_t count) {
    report.cases++;
    show_progress("");
    printf("%-44s", report.name);
    json_begin_entry("case", report.name);
    (void)fprintf(report.json, ", \"bytes\": %zu, \"us\": {", bytes);
    for (size_t i = 0; i < count; i++) {
        const bench_figure *const figure = &figures[i];
        if (i == 0) {
            printf(" %s %8.1f", figure->name, figure->us);
        } else if (figure->us > 0) {
            printf(" | %.3f x %s %.1f%s", figures->us / figure->us, figure->name, figure->us,
                   figure->scaled ? "*" : "");
        } else {
            continue;
        }
        (void)fprintf(report.json, "%s\"%s\": %.2f", i == 0 ? "" : ", ", figure->name, figure->us);
    }
    (void)fputs("}, \"scaled\": [", report.json);
    for (size_t i = 0, listed = 0; i < count; i++) {
        if (figures[i].scaled) {
            (void)fprintf(report.json, "%s\"%s\"", listed++ == 0 ? "" : ", ", figures[i].name);
        }
    }
    (void)fputs("]}", report.json);
    printf("\n");
    (void)fflush(stdout);
}

void bench_note(const char *format, ...) {
    char text[LINE_BYTES];
    FORMAT_INTO(text, format);
    show_progress("");
    printf("%s\n", text);
    json_begin_entry("note", text);
    (void)fputc('}', report.json);
}

void bench_expect(bool right, const char *format, ...) {
    if (!right) {
        char text[LINE_BYTES];
        FORMAT_INTO(text, format);
        report.wrong++;
        bench_note("WRONG: %s: %s", report.name, text);
    }
}

int bench_report_close(void) {
    *report.name = '\0';
    if (report.cases == 0) {
        bench_die("the filter \"%s\" takes no case", bench.filter);
    }
    (void)fprintf(report.json, "\n], \"wrong\": %u}\n", report.wrong);
    const bool written = ferror(report.json) == 0;
    if (fclose(report.json) != 0 || !written || rename(report.partial_path, bench.json_path) != 0) {
        bench_die("cannot write %s: %s", bench.json_path, strerror(errno));
    }
    printf("%u cases, %u wrong answers. The figures are in %s.\n", report.cases, report.wrong,
           bench.json_path);
    free(report.partial_path);
    regfree(&report.filter);
    return report.wrong == 0 ? 0 : 1;
}
