/* The parts of `cprim find`. A function that returns false has complained already. */
#ifndef CPRIM_CLI_FIND_H
#define CPRIM_CLI_FIND_H

#include "cli.h"

enum {
    /* Read at a time: enough to fill a GPU, and little enough to stay in the CPU's cache. */
    PIECE_BYTES = 16 << 20,
    /* There are four copies of a key's length, and all buffers together stay under 512 MiB. */
    LONGEST_KEY_BYTES = 64 << 20
};

typedef enum find_goal { FIND_ALL, FIND_FIRST, FIND_LAST, FIND_COUNT } find_goal;

typedef struct item_type {
    const char *name;
    cprim_type type;
    size_t bytes;
} item_type;

typedef struct find_request {
    find_goal goal;
    bool overlapping, ignore_case, hex, stats;
    bool names_files;
    const item_type *type; /* NULL for plain bytes */
    const char *key_text, *key_path;
    int device;
} find_request;

/* ---- find_key.c */

typedef struct find_key {
    cprim_type type;
    size_t item_bytes;
    unsigned char *bytes; /* to free, even after a failure */
    size_t size;
} find_key;

bool parse_type(const char *name, const item_type **type);
bool read_key(const find_request *request, find_key *key);
/* Points out what a key file may hold that the user did not mean. */
void explain_no_match(const find_request *request, const find_key *key);

/* ---- find_device.c */

typedef struct find_device {
    cprim_context *context;
    cprim_queue *queue;
    find_goal goal; /* of each search, which may be more than the request's */
    cprim_options options;
    cprim_view key;
    unsigned char *buffer; /* pinned: a piece, after less than a key's length of the one before */
    void *items;
    uint32_t *positions, *answer;
    bool failed; /* no further file can be searched */
    uint64_t searched_bytes, search_ns;
} find_device;

bool open_device(find_device *device, const find_request *request, const find_key *key);
void close_device(find_device *device);
/* Searches `count` items of the buffer, from `first` on. The answer is a position, or for
 * FIND_COUNT and FIND_ALL the number of matches. */
bool search_buffer(find_device *device, size_t first, size_t count, size_t *answer);
/* Some of the positions that FIND_ALL found. */
bool fetch_positions(find_device *device, size_t first, size_t count, uint32_t *positions);

/* ---- find_source.c */

typedef struct find_source {
    const char *name;
    int descriptor;
    bool is_regular;
    bool is_output; /* it is the regular file that standard output goes to */
    bool at_start;  /* it is regular, and nothing was read from it before */
    uint64_t size;  /* what is left of a regular file, or else 0 */
    uint64_t read_bytes;
    bool ended;
    double progress_time; /* when progress was last shown */
    bool shows_progress;
} find_source;

double seconds_now(void);
/* "-" is standard input. */
bool open_source(find_source *source, const char *path);
void close_source(find_source *source);
/* Reads `room` bytes. It reads less at the end, or if a pipe makes what has come wait too long. */
bool read_source(find_source *source, unsigned char *to, size_t room, size_t *got);
bool seek_source(find_source *source, uint64_t offset);
/* On standard error, if that is a terminal. Hide it before printing anything else. */
void show_progress(find_source *source);
void hide_progress(find_source *source);

/* ---- find_file.c */

/* Searches one file and prints its results. Returns the exit status for it alone. */
int find_in_file(find_device *device, const find_request *request, const char *path);

#endif
