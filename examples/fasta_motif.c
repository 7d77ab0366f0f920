/* Finds a motif in a FASTA genome, on both strands. For each match it prints the record, the
 * position of its leftmost base on the forward strand, counted from 1, and the strand.
 *
 *     fasta_motif GGATG genome.fna        zcat genome.fna.gz | fasta_motif GGATG */
#include "find_all.h"

#include <ctype.h>

typedef struct record {
    char *name;
    size_t start;
} record;

/* All records' bases in upper case. A '>' comes before each, so that no match spans two. */
static struct {
    char *bases;
    size_t length, room;
    record *records;
    size_t record_count;
} genome;

static void append(char base) {
    if (genome.length == genome.room) {
        genome.room = 2 * genome.room + 4096;
        genome.bases = resize(genome.bases, genome.room);
    }
    genome.bases[genome.length++] = base;
}

static void read_genome(FILE *file) {
    char *line = NULL;
    size_t room = 0;
    while (getline(&line, &room, file) > 0) {
        if (line[0] == '>') {
            append('>');
            char *const name = strndup(line + 1, strcspn(line + 1, " \t\r\n"));
            require(name != NULL, "out of memory");
            genome.records = resize(genome.records, (genome.record_count + 1) * sizeof(record));
            genome.records[genome.record_count++] = (record){name, genome.length};
            continue;
        }
        for (const unsigned char *c = (unsigned char *)line; *c != '\0' && *line != ';'; c++) {
            if (!isspace(*c)) {
                require(genome.record_count > 0, "this is not FASTA: a line with > must be first");
                append((char)toupper(*c));
            }
        }
    }
    require(feof(file), "cannot read the genome");
    free(line);
}

static void print_matches(cprim_queue *queue, const char *motif, char strand) {
    size_t count = 0;
    uint64_t *const positions = find_all(queue, genome.bases, genome.length, motif, &count);
    for (size_t i = 0, r = 0; i < count; i++) {
        while (r + 1 < genome.record_count && genome.records[r + 1].start <= positions[i]) {
            r++;
        }
        printf("%s\t%zu\t%c\n", genome.records[r].name,
               (size_t)positions[i] - genome.records[r].start + 1, strand);
    }
    free(positions);
}

int main(int argc, char **argv) {
    require(argc == 2 || argc == 3, "Usage: fasta_motif MOTIF [FILE]");
    char *const motif = argv[1];
    const size_t length = strlen(motif);
    require(length > 0 && strspn(motif, "ACGTacgt") == length, "a motif is made of A, C, G and T");
    FILE *const file = argc == 3 ? fopen(argv[2], "r") : stdin;
    require(file != NULL, "cannot open the genome");
    read_genome(file);
    (void)fclose(file);

    /* A match on the reverse strand is the reverse complement on the forward one. */
    char *const complement = resize(NULL, length + 1);
    complement[length] = '\0';
    for (size_t i = 0; i < length; i++) {
        motif[i] = (char)toupper(motif[i]);
        complement[length - 1 - i] = "TGCA"[strcspn("ACGT", (char[]){motif[i], '\0'})];
    }

    cprim_context *context = NULL;
    cprim_queue *queue = NULL;
    CHECK(cprim_context_create(NULL, 0, &context));
    CHECK(cprim_queue_create(context, 0, 0, &queue));
    print_matches(queue, motif, '+');
    print_matches(queue, complement, '-');
    CHECK(cprim_queue_destroy(queue));
    CHECK(cprim_context_destroy(context));
    free(complement);
    require(fflush(stdout) == 0 && !ferror(stdout), "cannot write the matches");
    return 0;
}
