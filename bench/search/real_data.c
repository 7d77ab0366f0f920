/* Searches in real text and in a real genome. Keys are cut from the data, and then altered in one
 * byte until they are absent from it. */
#include "measure.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_KEY = 10000 };

/* At most bench.bytes of it. */
static contents read_file(const char *path) {
    FILE *const file = fopen(path, "rb");
    if (file == NULL) {
        bench_die("cannot open %s: %s", path, strerror(errno));
    }
    contents read = {bench_malloc(bench.bytes), 0};
    read.size = fread(read.bytes, 1, bench.bytes, file);
    if (ferror(file) != 0) {
        bench_die("cannot read %s: %s", path, strerror(errno));
    }
    (void)fclose(file);
    return read;
}

static void need_size(const contents *data, const char *path) {
    if (data->size < 4 * LONGEST_KEY) {
        bench_die("%s has %zu usable bytes; give at least %d", path, data->size, 4 * LONGEST_KEY);
    }
}

static bool is_absent(const search_case *search, const char *key) {
    static unsigned long long *position;
    if (position == NULL) {
        position = bench_device_alloc(sizeof *position);
    }
    unsigned long long first = search->n;
    bench_copy(search->key, key, search->m);
    bench_copy(position, &first, sizeof first);
    bench_hip(launch_plain_search(search, position));
    bench_copy(&first, position, sizeof first);
    return first == search->n;
}

/* Tries each of `letters` two thirds along the key, and leaves the key on the device. */
static void alter_key(const search_case *search, const char *original, const char *letters) {
    char key[LONGEST_KEY];
    memcpy(key, original, search->m);
    for (; *letters != '\0'; letters++) {
        key[2 * search->m / 3] = *letters;
        if (is_absent(search, key)) {
            return;
        }
    }
    bench_die("no alteration makes the key absent");
}

/* The first place from `from` on that starts with `prefix`, or else `from`. */
static const char *find_start(const contents *text, size_t from, const char *prefix) {
    for (size_t at = from; at + LONGEST_KEY < text->size; at++) {
        if (memcmp(text->bytes + at, prefix, strlen(prefix)) == 0) {
            return text->bytes + at;
        }
    }
    return text->bytes + from;
}

const contents *bench_text(void) {
    static contents text;
    static bool tried;
    if (!tried && bench.text_path == NULL) {
        bench_note("The text cases are left out: give a file with --text.");
    } else if (!tried) {
        text = read_file(bench.text_path);
        need_size(&text, bench.text_path);
    }
    tried = true;
    return &text;
}

void fill_with(void *input, const contents *data) {
    bench_copy(input, data->bytes, data->size);
    for (size_t done = data->size; done < bench.bytes; done *= 2) {
        bench_copy((char *)input + done, input,
                   done < bench.bytes - done ? done : bench.bytes - done);
    }
}

void bench_search_text(void *input, void *key) {
    static const struct {
        const char *name, *prefix;
    } kinds[] = {{"any", ""}, {"spaces", "        "}, {"the", "the "}, {"return", "return "}};
    const size_t lengths[] = {3, 6, 10, 20, 50, 100};
    search_case search = {.type = CPRIM_U8, .input = input, .key = key};
    for (size_t i = 0; i < COUNT_OF(kinds) * COUNT_OF(lengths) * CALLS; i++) {
        const size_t number = i % (COUNT_OF(kinds) * COUNT_OF(lengths));
        const size_t kind = number / COUNT_OF(lengths);
        search.m = lengths[number % COUNT_OF(lengths)];
        search.call = (search_call)(i / (COUNT_OF(kinds) * COUNT_OF(lengths)));
        if (!bench_begin_case("%s/text-%s/U8/%zu", call_names[search.call], kinds[kind].name,
                              search.m) ||
            bench_text()->size == 0) {
            continue;
        }
        const contents *const text = bench_text();
        if (search.n == 0) {
            search.n = text->size;
            bench_copy(input, text->bytes, text->size);
        }
        alter_key(&search, find_start(text, text->size / 41 * (number + 1), kinds[kind].prefix),
                  "eqzQZ~`\1\2\3\377\376\375");
        measure_search(&search, search.n, PEER_IN_FULL, 0);
    }
}

/* Keeps the bases alone, in upper case. */
static void strip_fasta(contents *genome) {
    size_t kept = 0;
    bool in_header = false;
    for (size_t i = 0; i < genome->size; i++) {
        const unsigned char byte = (unsigned char)genome->bytes[i];
        in_header = byte == '>' || (in_header && byte != '\n' && byte != '\r');
        if (!in_header && isalpha(byte)) {
            genome->bytes[kept++] = (char)toupper(byte);
        }
    }
    genome->size = kept;
}

void bench_search_genome(void *input, void *key) {
    const size_t lengths[] = {32, 150, 1000, LONGEST_KEY};
    contents genome = {NULL, 0};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        if (!bench_begin_case("search/genome/U8/%zu", lengths[i])) {
            continue;
        }
        if (bench.genome_path == NULL) {
            bench_note("The genome cases are left out: give a FASTA file with --genome.");
            return;
        }
        if (genome.bytes == NULL) {
            genome = read_file(bench.genome_path);
            strip_fasta(&genome);
            need_size(&genome, bench.genome_path);
        }
        /* The genome over and over, then the key. */
        const search_case search = {
            .type = CPRIM_U8, .input = input, .key = key, .n = bench.bytes, .m = lengths[i]};
        fill_with(input, &genome);
        alter_key(&search, genome.bytes + genome.size / 7 * (i + 1), "ACGT");
        bench_copy((char *)input + search.n - search.m, key, search.m);
        measure_search(&search, search.n - search.m, PEER_IN_FULL, 0);
    }
    free(genome.bytes);
}
