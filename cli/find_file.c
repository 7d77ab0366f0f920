/* Searches one file, a piece at a time. */
#include "find.h"
#include "runtime/pieces.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct file_search {
    find_device *device;
    const find_request *request;
    find_source source;
    size_t item_bytes, key_items;
    uint64_t matches;  /* for --first and --last, 0 or 1 */
    uint64_t position; /* for --first and --last */
    uint64_t resume;   /* no match may start before this item */
} file_search;

/* printf would take most of the time when matches are dense. */
static void print_line(const file_search *self, uint64_t number) {
    if (self->request->names_files) {
        (void)fputs(self->source.name, stdout);
        (void)putchar_unlocked(':');
    }
    char digits[20];
    size_t count = 0;
    do {
        digits[count++] = (char)('0' + number % 10);
        number /= 10;
    } while (number != 0);
    while (count > 0) {
        (void)putchar_unlocked(digits[--count]);
    }
    (void)putchar_unlocked('\n');
}

static bool flush_output(void) {
    if (fflush(stdout) != 0 || ferror(stdout)) {
        complain("cannot write the output: %s", strerror(errno));
        return false;
    }
    return true;
}

static bool print_positions(file_search *self, uint64_t origin, size_t total) {
    enum { BATCH = 1 << 16 };
    static uint32_t positions[BATCH];
    hide_progress(&self->source);
    for (size_t first = 0; first < total; first += BATCH) {
        const size_t count = total - first < BATCH ? total - first : BATCH;
        if (!fetch_positions(self->device, first, count, positions)) {
            return false;
        }
        for (size_t i = 0; i < count; i++) {
            print_line(self, origin + positions[i]);
        }
        if (!flush_output()) {
            return false;
        }
    }
    return true;
}

/* The buffer holds `count` items from item `origin` on. */
static bool search_piece(file_search *self, uint64_t origin, size_t count) {
    const find_request *const request = self->request;
    const size_t covered = larger(self->resume, origin) - origin;
    size_t answer = 0;
    origin += covered;
    count -= covered;
    if (count < self->key_items) {
        return true;
    }
    if (!search_buffer(self->device, covered, count, &answer)) {
        return false;
    }
    if (request->goal == FIND_FIRST || request->goal == FIND_LAST) {
        if (answer < count) {
            self->matches = 1;
            self->position = origin + answer;
        }
        return true;
    }
    self->matches += answer;
    if (answer > 0 && !request->overlapping) {
        uint32_t last = 0;
        if (!fetch_positions(self->device, answer - 1, 1, &last)) {
            return false;
        }
        self->resume = origin + last + self->key_items;
    }
    return request->goal == FIND_COUNT || answer == 0 || print_positions(self, origin, answer);
}

static bool check_whole_items(file_search *self, uint64_t bytes) {
    if (bytes % self->item_bytes != 0) {
        hide_progress(&self->source);
        complain("%s: has %" PRIu64 " bytes, which is not a whole number of %s items",
                 self->source.name, bytes, self->request->type->name);
        return false;
    }
    return true;
}

/* The buffer has `held` bytes of the piece already. A pipe may give less than the rest. */
static bool read_piece(file_search *self, const cprim_cut *cut, cprim_span piece, size_t *held) {
    find_source *const source = &self->source;
    size_t got = 0;
    show_progress(source);
    if ((cut->backwards && !seek_source(source, piece.first * self->item_bytes)) ||
        !read_source(source, self->device->buffer + *held, piece.count * self->item_bytes - *held,
                     &got)) {
        return false;
    }
    *held += got;
    if (cut->backwards && source->ended) {
        hide_progress(source);
        complain("%s: became shorter while it was read", source->name);
        return false;
    }
    if (cut->backwards) {
        source->read_bytes = source->size - piece.first * self->item_bytes;
    }
    return !source->ended || check_whole_items(self, source->read_bytes);
}

/* Backwards is for --last, which need not read what lies before its match. */
static bool search_pieces(file_search *self, bool backwards) {
    unsigned char *const buffer = self->device->buffer;
    const size_t overlap = self->key_items - 1;
    const cprim_cut cut = {backwards ? self->source.size / self->item_bytes : SIZE_MAX,
                           PIECE_BYTES / self->item_bytes + overlap, overlap, backwards};
    const bool stops_at_a_match = backwards || self->request->goal == FIND_FIRST;
    size_t passed = 0;
    size_t held = 0;
    while (passed < cprim_starts_in(&cut, cut.items) && !self->source.ended &&
           !(stops_at_a_match && self->matches > 0)) {
        const cprim_span piece = cprim_piece_after(&cut, passed);
        if (!read_piece(self, &cut, piece, &held) ||
            !search_piece(self, piece.first, held / self->item_bytes)) {
            return false;
        }
        const size_t starts = cprim_starts_in(&cut, held / self->item_bytes);
        passed += starts;
        held = backwards ? 0 : held - starts * self->item_bytes;
        memmove(buffer, buffer + starts * self->item_bytes, held);
    }
    return true;
}

static bool search_source(file_search *self) {
    const find_source *const source = &self->source;
    const find_goal goal = self->request->goal;
    if (source->is_output && goal == FIND_ALL) {
        complain("%s: is also the output, so the search might never end", source->name);
        return false;
    }
    if (!check_whole_items(self, source->size)) {
        return false;
    }
    /* Small files, as in /proc and /sys, may not have the size that they claim. */
    return search_pieces(self, goal == FIND_LAST && source->at_start &&
                                   source->size > PIECE_BYTES + self->key_items * self->item_bytes);
}

int find_in_file(find_device *device, const find_request *request, const char *path) {
    file_search self = {.device = device,
                        .request = request,
                        .item_bytes = cprim_type_size(device->key.type),
                        .key_items = device->key.count};
    if (!open_source(&self.source, path)) {
        return EXIT_TROUBLE;
    }
    const bool ok = search_source(&self);
    close_source(&self.source);
    if (!ok) {
        return EXIT_TROUBLE;
    }
    const bool stopped = request->goal == FIND_FIRST && self.matches > 0;
    device->searched_bytes +=
        stopped ? (self.position + self.key_items) * self.item_bytes : self.source.read_bytes;
    if (request->goal == FIND_COUNT) {
        print_line(&self, self.matches);
    } else if (request->goal != FIND_ALL && self.matches > 0) {
        print_line(&self, self.position);
    }
    return !flush_output() ? EXIT_TROUBLE : self.matches > 0 ? 0 : 1;
}
