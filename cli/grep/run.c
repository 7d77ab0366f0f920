/* Carries out a request of `cprim grep`. */
#include "grep/grep.h"

/* GNU grep then opens no file, and so prints no count. */
static bool cannot_select(const grep_request *request) {
    const bool takes_every_line =
        request->has_empty_key && !request->whole_words && !request->whole_lines;
    return request->most_lines == 0 ||
           (request->keys.count == 0 &&
            (request->invert ? takes_every_line : !request->has_empty_key));
}

int run_grep(const grep_request *request, gpu *device, file_list *files) {
    const grep_output output = request->output;
    if (cannot_select(request) && output != GREP_FILES_WITHOUT) {
        return 1;
    }
    grep_pattern search;
    open_grep_pattern(&search, request);
    grep_totals totals = {.request = request};
    search_job job = {
        .device = device,
        .wanted = &search.wanted,
        .plan = {.type = request->keys.type,
                 .overlap = search.wanted.longest, /* -w and -x look at the byte after a match */
                 .mode = request->raw           ? READ_BYTES
                         : request->whole_lines ? READ_KEY_LINES
                                                : READ_TEXT,
                 .is_lines = true,
                 .counts_newlines = request->line_numbers || counts_the_others(request),
                 .refuses_output = output < GREP_COUNT && request->most_lines > 1,
                 .folder_advice = "add -r to search it"},
        .first_in_line = output != GREP_MATCHES && !request->whole_words && !request->whole_lines,
        .open_report = open_grep_report,
        .report = report_lines,
        .close_report = close_grep_report,
        .totals = &totals};
    const bool is_written = run_search(&job, files);
    close_grep_pattern(&search, device);
    const bool is_forgiven = output == GREP_NOTHING && totals.has_selected;
    return !is_written || (totals.has_trouble && !is_forgiven) ? EXIT_TROUBLE
           : totals.has_selected                               ? 0
                                                               : 1;
}
