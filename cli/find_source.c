/* Reads files and pipes, and shows how far it has got. */
#include "find.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* Both the longest that a pipe's bytes wait for more, and the time between progress lines. */
static const double moment = 0.1;

double seconds_now(void) {
    struct timespec now = {0, 0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static bool fail(find_source *source, const char *cause) {
    hide_progress(source);
    complain("%s: %s", source->name, cause);
    return false;
}

static bool describe(find_source *source) {
    struct stat file;
    struct stat output;
    if (fstat(source->descriptor, &file) != 0) {
        return fail(source, strerror(errno));
    }
    if (S_ISDIR(file.st_mode)) {
        return fail(source, "is a folder; name the files in it");
    }
    const off_t offset = S_ISREG(file.st_mode) ? lseek(source->descriptor, 0, SEEK_CUR) : -1;
    if (offset >= 0) {
        source->is_regular = true;
        source->at_start = offset == 0;
        source->size = file.st_size > offset ? (uint64_t)(file.st_size - offset) : 0;
        source->is_output = fstat(STDOUT_FILENO, &output) == 0 && output.st_dev == file.st_dev &&
                            output.st_ino == file.st_ino;
    }
    return true;
}

bool open_source(find_source *source, const char *path) {
    const bool is_standard = strcmp(path, "-") == 0;
    *source = (find_source){.name = is_standard ? "(standard input)" : path,
                            .descriptor = is_standard ? dup(STDIN_FILENO) : open(path, O_RDONLY)};
    if (source->descriptor < 0) {
        return fail(source, strerror(errno));
    }
    if (!describe(source)) {
        close_source(source);
        return false;
    }
    return true;
}

void close_source(find_source *source) {
    hide_progress(source);
    (void)close(source->descriptor);
}

bool read_source(find_source *source, unsigned char *to, size_t room, size_t *got) {
    double deadline = 0;
    for (*got = 0; *got < room && !source->ended;) {
        if (!source->is_regular) {
            struct pollfd wanted = {.fd = source->descriptor, .events = POLLIN};
            const int wait_ms = *got == 0 ? -1 : (int)((deadline - seconds_now()) * 1e3);
            if ((*got > 0 && wait_ms <= 0) || poll(&wanted, 1, wait_ms) == 0) {
                break;
            }
        }
        const ssize_t count = read(source->descriptor, to + *got, room - *got);
        if (count < 0 && errno != EINTR && errno != EAGAIN) {
            return fail(source, strerror(errno));
        }
        deadline = *got == 0 ? seconds_now() + moment : deadline;
        source->ended = count == 0;
        *got += count > 0 ? (size_t)count : 0;
    }
    source->read_bytes += *got;
    return true;
}

bool seek_source(find_source *source, uint64_t offset) {
    return lseek(source->descriptor, (off_t)offset, SEEK_SET) >= 0 || fail(source, strerror(errno));
}

void show_progress(find_source *source) {
    const double now = seconds_now();
    if (source->ended || source->read_bytes < PIECE_BYTES || now < source->progress_time + moment ||
        !isatty(STDERR_FILENO)) {
        return;
    }
    source->progress_time = now;
    source->shows_progress = true;
    const double mib = (double)source->read_bytes / (1 << 20);
    if (source->size >= source->read_bytes) {
        (void)fprintf(stderr, "\rSearched %.0f of %.0f MiB\033[K", mib,
                      (double)source->size / (1 << 20));
    } else {
        (void)fprintf(stderr, "\rSearched %.0f MiB\033[K", mib);
    }
}

void hide_progress(find_source *source) {
    if (source->shows_progress) {
        (void)fputs("\r\033[K", stderr);
        source->shows_progress = false;
    }
}
