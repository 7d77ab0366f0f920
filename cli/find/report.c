/* Prints what `cprim find` has found. */
#include "find/find.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* What has been found in the file at hand. */
typedef struct file_state {
    uint64_t matches;
    uint64_t position; /* of the first or the last, */
    uint32_t key;      /* and its key */
    uint64_t resume;   /* no match may start before this item */
    uint64_t searched_bytes;
} file_state;

typedef struct find_report {
    const find_request *request;
    find_totals *totals;
    printer *out;
    file_state file;
    byte_buffer record;    /* the name of the FASTA record at hand, */
    uint64_t record_bases; /* and how many of its bases came before the segment */
    uint64_t *key_counts;  /* for --per-key: of each key, with each number of mismatches */

    bool has_matched, has_trouble;
    uint64_t searched_bytes;
    bool shows_progress;
    double progress_time; /* when it was last shown */
} find_report;

static size_t counts_per_key(const find_request *request) {
    return (size_t)request->mismatches + 1;
}

void *open_find_report(void *totals) {
    find_report *const self = allocate_zeros(1, sizeof *self);
    self->totals = totals;
    self->request = self->totals->request;
    return self;
}

void close_find_report(void *report) {
    find_report *const self = report;
    self->totals->has_matched |= self->has_matched;
    self->totals->has_trouble |= self->has_trouble;
    self->totals->searched_bytes += self->searched_bytes;
    free(self->record.data);
    free(self->key_counts);
    free(self);
}

/* ---- Standard error */

static void hide_progress(find_report *self) {
    if (self->shows_progress) {
        (void)fputs("\r\033[K", stderr);
        self->shows_progress = false;
    }
}

static void show_progress(find_report *self, const input_file *file) {
    const double mib = (double)self->file.searched_bytes / (1 << 20);
    if (mib < 16 || !self->out->has_turn || seconds_now() < self->progress_time + 0.1 ||
        !isatty(STDERR_FILENO)) {
        return;
    }
    (void)flush_printer(self->out);
    self->progress_time = seconds_now();
    self->shows_progress = true;
    if (file->size >= self->file.searched_bytes && !self->request->fasta) {
        (void)fprintf(stderr, "\rSearched %.0f of %.0f MiB\033[K", mib,
                      (double)file->size / (1 << 20));
    } else {
        (void)fprintf(stderr, "\rSearched %.0f MiB\033[K", mib);
    }
}

/* Offsets count in the file as it lies, so what is packed or encoded there stays so. */
static void name_format(const find_report *self, const input_file *file) {
    const find_request *const request = self->request;
    const file_format format = file->format;
    const bool has_items = request->type != NULL;
    /* A mark is only two bytes, which an array may well start with. */
    if (format == FORMAT_NONE || request->fasta || request->raw ||
        (has_items ? is_wide_text(format) || format == FORMAT_NPY : request->hex)) {
        return;
    }
    const char *const advice = format == FORMAT_NPY ? "use --npy to read its header"
                               : has_items || !(is_packed(format) || is_wide_text(format))
                                   ? "unpack it first"
                                   : "cprim grep and --fasta read its text";
    print_message(self->out, new_text("note that %s is %s, and is searched as it lies; %s",
                                      file->name, format_description(format), advice));
}

/* ---- Standard output */

static void print_name(const find_report *self, const input_file *file) {
    if (self->request->names_files) {
        print_text(self->out, file->name, strlen(file->name), ':');
    }
}

static void print_match(const find_report *self, const key_list *keys, const input_file *file,
                        uint64_t position, uint32_t key) {
    print_name(self, file);
    print_number(self->out, position, keys->path != NULL ? ':' : '\n');
    if (keys->path != NULL) {
        print_number(self->out, keys->lines[key], '\n');
    }
}

static void print_bed(const find_report *self, const pattern *wanted, uint64_t position,
                      uint32_t motif, uint32_t mismatches) {
    const key_list *const keys = wanted->keys;
    print_text(self->out, self->record.data, self->record.size, '\t');
    print_number(self->out, position, '\t');
    print_number(self->out, position + wanted->lengths[motif], '\t');
    if (keys->names != NULL) {
        print_text(self->out, keys->names[motif / 2], strlen(keys->names[motif / 2]), '\t');
    } else {
        print_text(self->out, key_bytes(keys, motif / 2), key_length(keys, motif / 2), '\t');
    }
    print_number(self->out, mismatches, '\t');
    print_text(self->out, motif % 2 == 0 ? "+" : "-", 1, '\n');
}

static void take_matches(find_report *self, const searcher *from, const segment *part,
                         const match_list *matches) {
    const find_request *const request = self->request;
    const uint64_t shift = (request->fasta ? self->record_bases : part->origin) - part->begin;
    const size_t chosen = request->goal == FIND_LAST ? matches->count - 1 : 0;
    self->file.matches += matches->count;
    self->file.position = shift + matches->positions[chosen];
    self->file.key = key_of(matches, chosen);
    if (request->goal == FIND_PER_KEY) {
        for (size_t i = 0; i < matches->count; i++) {
            const size_t key = key_of(matches, i) / (request->fasta ? 2 : 1);
            const size_t mismatches = matches->mismatches != NULL ? matches->mismatches[i] : 0;
            self->key_counts[key * counts_per_key(request) + mismatches]++;
        }
    } else if (request->goal == FIND_ALL) {
        hide_progress(self);
        for (size_t i = 0; i < matches->count; i++) {
            const uint64_t position = shift + matches->positions[i];
            if (request->fasta) {
                print_bed(self, from->wanted, position, key_of(matches, i), matches->mismatches[i]);
            } else {
                print_match(self, from->wanted->keys, part->file, position, key_of(matches, i));
            }
        }
    }
}

/* The key's total, and then if mismatches are allowed, its matches with none, one, and so on. */
static void print_key_counts(const find_report *self, size_t key) {
    const size_t parts = counts_per_key(self->request);
    const uint64_t *const counts = self->key_counts + key * parts;
    uint64_t total = 0;
    for (size_t i = 0; i < parts; i++) {
        total += counts[i];
    }
    print_number(self->out, total, parts > 1 ? ':' : '\n');
    for (size_t i = 0; parts > 1 && i < parts; i++) {
        print_number(self->out, counts[i], i + 1 < parts ? ':' : '\n');
    }
}

static void print_summary(const find_report *self, const key_list *keys, const input_file *file) {
    const find_goal goal = self->request->goal;
    if (goal == FIND_PER_KEY) {
        for (size_t k = 0; k < keys->count; k++) {
            print_name(self, file);
            print_number(self->out, keys->lines[k], ':');
            print_key_counts(self, k);
        }
    } else if (goal == FIND_COUNT) {
        print_name(self, file);
        print_number(self->out, self->file.matches, '\n');
    } else if (goal != FIND_ALL && self->file.matches > 0) {
        print_match(self, keys, file, self->file.position, self->file.key);
    }
}

static void end_file(find_report *self, const key_list *keys, const segment *part) {
    hide_progress(self);
    name_format(self, part->file);
    const bool is_empty_genome = self->request->fasta && self->file.searched_bytes == 0;
    if (part->fault != NULL || is_empty_genome) {
        print_message(self->out, new_text("%s: %s", part->file->name,
                                          part->fault != NULL ? part->fault : "has no sequence"));
        self->has_trouble = true;
    } else {
        print_summary(self, keys, part->file);
        self->has_matched |= self->file.matches > 0;
        self->searched_bytes += self->file.searched_bytes;
    }
    if (self->key_counts != NULL) {
        memset(self->key_counts, 0,
               keys->count * counts_per_key(self->request) * sizeof *self->key_counts);
    }
    self->file = (file_state){0};
}

verdict report_matches(void *report, printer *to, searcher *from, const segment *part) {
    find_report *const self = report;
    const pattern *const wanted = from->wanted;
    const size_t item_bytes = wanted->keys->type->bytes;
    file_state *const file = &self->file;
    const bool stops_at_a_match = self->request->goal == FIND_FIRST || part->is_backwards;
    self->out = to;
    if (self->request->goal == FIND_PER_KEY && self->key_counts == NULL) {
        self->key_counts = allocate_zeros(wanted->keys->count * counts_per_key(self->request),
                                          sizeof *self->key_counts);
    }
    if (part->starts_record) {
        const char *const name = from->searched->names.data + part->name;
        self->record.size = self->record_bases = 0;
        append_bytes(&self->record, name, strlen(name));
    }
    size_t at = part->begin;
    if (!wanted->is_overlapping) {
        at += larger(file->resume, part->origin) - part->origin;
    }
    for (match_list matches; !(self->request->goal == FIND_FIRST && file->matches > 0) &&
                             next_matches(from, part, &at, &matches);) {
        take_matches(self, from, part, &matches);
    }
    file->resume = part->origin + at - part->begin;
    self->record_bases += part->starts_end - part->begin;
    file->searched_bytes += (part->starts_end - part->begin) * item_bytes;
    if (self->request->goal == FIND_FIRST && file->matches > 0) {
        file->searched_bytes = (file->position + wanted->lengths[file->key]) * item_bytes;
    }
    if (part->is_last || part->fault != NULL || (stops_at_a_match && file->matches > 0)) {
        end_file(self, wanted->keys, part);
        return FILE_DONE;
    }
    show_progress(self, part->file);
    return GO_ON;
}
