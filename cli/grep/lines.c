/* Turns matches into selected lines, and prints them. A line may span any number of segments, so
 * its fate is settled only at its end, and its text is held only if it may be printed. */
#include "grep/grep.h"
#include "grep/held_line.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Enough to see that a byte order mark starts its line. */
enum { LOOK_BACK_BYTES = 1 + UTF8_MARK_BYTES };

/* The line that is open. Its offsets count in the file. */
typedef struct line_state {
    uint64_t start;
    bool has_match;
    bool has_word_gap; /* where -w finds an empty key */
    /* For -x: whether it has more than a byte order mark and CRs, and where the last of that ends.
     */
    bool has_text;
    uint64_t text_end;
} line_state;

/* How far the file at hand has got. */
typedef struct file_state {
    line_state line;
    uint64_t selected;
    uint64_t match_end;           /* of the last match that was taken */
    uint64_t newlines;            /* before the segment */
    char before[LOOK_BACK_BYTES]; /* the segment */
    bool has_return;              /* inside its first line */
} file_state;

typedef struct grep_report {
    const grep_request *request;
    grep_totals *totals;
    uint64_t most_lines;
    bool inverts, visits_every_line;

    file_state file;
    held_line held;    /* what earlier segments had of the open line */
    byte_buffer match; /* for -o -x, until the line's end shows that it is whole */

    printer *out;
    const pattern *wanted;
    const segment *part;
    const char *text;           /* of the batch */
    size_t at;                  /* newlines before this have been dealt with */
    size_t counted_to, counted; /* so many newlines lie in the segment before this */

    bool has_selected, has_trouble;
} grep_report;

static void start_file(grep_report *self) {
    self->file = (file_state){0};
    memset(self->file.before, '\n', LOOK_BACK_BYTES);
    clear_held(&self->held);
}

bool counts_the_others(const grep_request *request) {
    return request->invert && request->output == GREP_COUNT && request->most_lines == UINT64_MAX;
}

void *open_grep_report(void *totals) {
    grep_report *const self = allocate_zeros(1, sizeof *self);
    self->totals = totals;
    const grep_request *const request = self->request = self->totals->request;
    self->most_lines = smaller(request->most_lines, request->output > GREP_COUNT ? 1 : UINT64_MAX);
    self->inverts = request->invert && !counts_the_others(request);
    self->visits_every_line = self->inverts || request->has_empty_key;
    start_file(self);
    return self;
}

void close_grep_report(void *report) {
    grep_report *const self = report;
    self->totals->has_selected |= self->has_selected;
    self->totals->has_trouble |= self->has_trouble;
    free_held(&self->held);
    free(self->match.data);
    free(self);
}

static uint64_t in_file(const grep_report *self, size_t index) {
    return self->part->origin + index - self->part->begin;
}

/* `distance` is from 1 to LOOK_BACK_BYTES. */
static char byte_before(const grep_report *self, size_t index, size_t distance) {
    const size_t inside = index - self->part->begin;
    return *(distance <= inside ? &self->text[index - distance]
                                : &self->file.before[LOOK_BACK_BYTES - (distance - inside)]);
}

/* Whether `index` is at its line's start, or only a byte order mark comes first. */
static bool starts_text(const grep_report *self, size_t index) {
    bool follows_mark = !self->request->raw;
    for (size_t i = 0; i < LOOK_BACK_BYTES && follows_mark; i++) {
        follows_mark = byte_before(self, index, LOOK_BACK_BYTES - i) == ("\n" UTF8_MARK)[i];
    }
    return follows_mark || byte_before(self, index, 1) == '\n';
}

static bool is_satisfied(const grep_report *self) {
    return self->file.selected >= self->most_lines;
}

static void print_name(const grep_report *self) {
    const input_file *const file = self->part->file;
    const grep_names names = self->request->names;
    if (names == NAMES_ALWAYS || (names == NAMES_IF_SEVERAL && !file->is_operand)) {
        print_text(self->out, file->name, strlen(file->name), ':');
    }
}

/* For the line that `index` is in. */
static void print_prefix(grep_report *self, size_t index, uint64_t offset) {
    print_name(self);
    if (self->request->line_numbers) {
        self->counted += count_newlines(self->text + self->counted_to, index - self->counted_to);
        self->counted_to = index;
        print_number(self->out, self->file.newlines + self->counted + 1, ':');
    }
    if (self->request->byte_offsets) {
        print_number(self->out, offset, ':');
    }
}

static bool has_several_keys(const grep_request *request) {
    return request->keys.count + (request->has_empty_key ? 1 : 0) > 1;
}

/* ---- Lines */

/* Where the open line starts, or else the segment. */
static size_t line_begin(const grep_report *self) {
    const segment *const part = self->part;
    return part->begin + (larger(self->file.line.start, part->origin) - part->origin);
}

static void start_line(grep_report *self, size_t index) {
    self->file.line = (line_state){.start = in_file(self, index)};
    clear_held(&self->held);
}

/* Notes what -x and -w need to know of the open line's part in this segment. */
static void follow_line(grep_report *self, size_t end) {
    const grep_request *const request = self->request;
    line_state *const line = &self->file.line;
    const size_t begin = line_begin(self);
    if (request->whole_lines) {
        while (!request->raw && end > begin && self->text[end - 1] == '\r') {
            end--;
        }
        if (end > begin) {
            line->has_text = !starts_text(self, end);
            line->text_end = in_file(self, end);
        }
    } else if (request->whole_words && request->has_empty_key) {
        for (size_t i = begin; i < end && !line->has_word_gap; i++) {
            line->has_word_gap = !is_word(byte_before(self, i, 1)) && !is_word(self->text[i]);
        }
    }
}

static bool matches_empty_key(const grep_report *self, size_t end) {
    const grep_request *const request = self->request;
    const line_state *const line = &self->file.line;
    if (request->whole_lines) {
        return !line->has_text;
    }
    return !request->whole_words || line->has_word_gap || !is_word(byte_before(self, end, 1));
}

static void print_line(grep_report *self, size_t end, bool has_key) {
    const grep_request *const request = self->request;
    if (request->output == GREP_LINES) {
        print_prefix(self, end, self->file.line.start);
        print_held(&self->held, self->out);
        print_text(self->out, self->text + line_begin(self), end - line_begin(self), '\n');
    } else if (request->output == GREP_MATCHES && request->whole_lines && has_key) {
        print_prefix(self, end, self->file.match_end - self->match.size);
        print_text(self->out, self->match.data, self->match.size, '\n');
        if (request->whole_words && !has_several_keys(request)) {
            print_bytes(self->out, "\n", 1); /* GNU grep then counts the newline into the match */
        }
    }
}

static void end_line(grep_report *self, size_t end) {
    const line_state *const line = &self->file.line;
    follow_line(self, end);
    /* `text_end` stays 0 without -x. */
    const bool has_key = line->has_match && self->file.match_end >= line->text_end;
    const bool has_match =
        has_key || (self->request->has_empty_key && matches_empty_key(self, end));
    if (has_match != self->inverts) {
        self->file.selected++;
        print_line(self, end, has_key);
    }
    start_line(self, end + 1);
}

/* Ends the lines that end before `to`. Of those, only the open one can have a match. */
static void advance(grep_report *self, size_t to) {
    while (self->at < to && !is_satisfied(self)) {
        const bool matters = self->file.line.has_match || self->visits_every_line;
        const char *const from = self->text + self->at;
        const char *const newline =
            matters ? memchr(from, '\n', to - self->at) : memrchr(from, '\n', to - self->at);
        self->at = newline != NULL && matters ? (size_t)(newline + 1 - self->text) : to;
        if (newline != NULL && matters) {
            end_line(self, self->at - 1);
        } else if (newline != NULL) {
            start_line(self, (size_t)(newline + 1 - self->text));
        }
    }
}

/* ---- Matches */

/* With -x, a match that a CR follows is whole only if the line has nothing else after it, which
 * end_line sees. */
static bool may_be_taken(const grep_report *self, size_t begin, size_t end) {
    const grep_request *const request = self->request;
    const char after = *(end < self->part->end ? &self->text[end] : "\n");
    if (request->whole_lines) {
        return in_file(self, end) > self->file.match_end && (after == '\n' || after == '\r') &&
               starts_text(self, begin);
    }
    if (in_file(self, begin) < self->file.match_end) {
        return false;
    }
    /* With several keys, GNU grep -o -w takes the end of one match as the start of a word. */
    const bool follows_a_match =
        has_several_keys(request) && in_file(self, begin) == self->file.match_end;
    return !request->whole_words ||
           ((follows_a_match || !is_word(byte_before(self, begin, 1))) && !is_word(after));
}

static void take_match(grep_report *self, const match_list *matches, size_t i) {
    const grep_request *const request = self->request;
    const size_t begin = matches->positions[i];
    const size_t length = self->wanted->lengths[key_of(matches, i)];
    if (!may_be_taken(self, begin, begin + length)) {
        return;
    }
    advance(self, begin);
    if (is_satisfied(self)) {
        return;
    }
    self->file.line.has_match = true;
    self->file.match_end = in_file(self, begin + length);
    if (request->output == GREP_MATCHES && request->whole_lines) {
        self->match.size = 0;
        append_bytes(&self->match, self->text + begin, length);
    } else if (request->output == GREP_MATCHES && !self->inverts) {
        print_prefix(self, begin, in_file(self, begin));
        print_text(self->out, self->text + begin, length, '\n');
    }
}

static void take_matches(grep_report *self, const searcher *from, const match_list *matches) {
    /* Each is in a line of its own, so those in the middle can be counted unseen. */
    if (from->first_in_line && self->request->output == GREP_COUNT && !self->visits_every_line &&
        self->most_lines == UINT64_MAX && matches->count > 2) {
        take_match(self, matches, 0);
        self->file.selected += matches->count - 2;
        take_match(self, matches, matches->count - 1);
        return;
    }
    for (size_t i = 0; i < matches->count && !is_satisfied(self); i++) {
        take_match(self, matches, i);
    }
}

/* ---- Files */

static void complain_of_file(grep_report *self) {
    const grep_request *const request = self->request;
    const input_file *const file = self->part->file;
    const char *const fault = self->part->fault;
    const bool wants_notes = file->is_operand && !request->raw && request->output != GREP_NOTHING;
    self->has_trouble |= fault != NULL;
    if (request->hides_faults) {
        return;
    }
    if (fault != NULL) {
        print_message(self->out, new_text("%s: %s", file->name, fault));
    } else if (wants_notes && (file->format == FORMAT_ZIP || file->format == FORMAT_LZ4)) {
        print_message(self->out,
                      new_text("note that %s is %s, and is searched as it lies; unpack it first",
                               file->name, format_description(file->format)));
    } else if (wants_notes && self->file.has_return) {
        print_message(self->out, new_text("note that %s has CRs and no LF, so it is one line; "
                                          "pipe it through tr '\\r' '\\n'",
                                          file->name));
    }
}

static void end_file(grep_report *self) {
    const grep_output output = self->request->output;
    const segment *const part = self->part;
    const input_file *const file = part->file;
    file_state *const state = &self->file;
    const uint64_t open_start = state->line.start;
    state->has_return &= open_start == 0;
    if (!is_satisfied(self) && part->fault == NULL && open_start < in_file(self, part->end)) {
        end_line(self, part->end);
        state->newlines++;
    } else if (is_satisfied(self) && output <= GREP_COUNT && file->is_standard_input &&
               file->is_regular && !file->is_converted) {
        /* The next program can go on after the last line that -m took. */
        (void)lseek(STDIN_FILENO, (off_t)(file->start + smaller(open_start, file->size)), SEEK_SET);
    }
    const uint64_t selected = counts_the_others(self->request)
                                  ? state->newlines + part->newlines - state->selected
                                  : state->selected;
    complain_of_file(self);
    /* The count of a part would pass for the whole file's. A folder has one in GNU grep. */
    if (part->fault == NULL || (file->is_folder && file->was_opened)) {
        if (output == GREP_COUNT) {
            print_name(self);
            print_number(self->out, selected, '\n');
        } else if (output == (selected > 0 ? GREP_FILES_WITH : GREP_FILES_WITHOUT)) {
            print_text(self->out, file->name, strlen(file->name), '\n');
        }
    }
    self->has_selected |= selected > 0;
    start_file(self);
}

/* Keeps what the next segment needs of this one. */
static void end_segment(grep_report *self) {
    const segment *const part = self->part;
    follow_line(self, part->starts_end);
    if (self->request->output == GREP_LINES) {
        hold_bytes(&self->held, self->text + line_begin(self), part->starts_end - line_begin(self));
    }
    for (size_t i = 0; i < LOOK_BACK_BYTES; i++) {
        self->file.before[i] = byte_before(self, part->starts_end, LOOK_BACK_BYTES - i);
    }
    self->file.newlines += part->newlines;
}

verdict report_lines(void *report, printer *to, searcher *from, const segment *part) {
    grep_report *const self = report;
    self->out = to;
    self->wanted = from->wanted;
    self->part = part;
    self->text = from->searched->bytes;
    self->at = self->counted_to = part->begin;
    self->counted = 0;
    size_t next = part->begin;
    if (!self->wanted->is_overlapping) {
        next += larger(self->file.match_end, part->origin) - part->origin;
    }
    /* The device takes a segment's start for a word's, and a false match there may hide others. */
    if (self->wanted->boundaries != NULL && !self->wanted->is_overlapping &&
        is_word(byte_before(self, part->begin, 1))) {
        next = larger(next, part->begin + 1);
    }
    for (match_list matches; !is_satisfied(self) && next_matches(from, part, &next, &matches);) {
        take_matches(self, from, &matches);
    }
    advance(self, part->starts_end);
    if (self->file.line.start == 0 && part->starts_end > part->begin) {
        const size_t size = part->starts_end - part->begin - (part->is_last ? 1 : 0);
        self->file.has_return |= memchr(self->text + part->begin, '\r', size) != NULL;
    }
    if (part->is_last || part->fault != NULL || is_satisfied(self)) {
        end_file(self);
        return self->request->output == GREP_NOTHING && self->has_selected ? ALL_DONE : FILE_DONE;
    }
    end_segment(self);
    return GO_ON;
}
