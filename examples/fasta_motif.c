/* Finds a motif of IUPAC letters in a FASTA genome, on both strands. For each match it prints the
 * record, the position of its leftmost base on the forward strand, counted from 1, and the strand.
 * `cprim find --fasta` does the same for genomes of any size.
 *
 *     fasta_motif GGATG genome.fna        fasta_motif 'GATTACAGATTACA{NGG}' genome.fna 2 */
#include "find_all.h"

#include <ctype.h>

typedef struct record {
    char *name;
    size_t start;
} record;

/* All records' bases, end to end. */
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
            char *const name = strndup(line + 1, strcspn(line + 1, " \t\r\n"));
            require(name != NULL, "out of memory");
            genome.records = resize(genome.records, (genome.record_count + 1) * sizeof(record));
            genome.records[genome.record_count++] = (record){name, genome.length};
            continue;
        }
        for (const unsigned char *c = (unsigned char *)line; *c != '\0' && *line != ';'; c++) {
            if (!isspace(*c)) {
                require(genome.record_count > 0, "this is not FASTA: a line with > must be first");
                append((char)*c);
            }
        }
    }
    require(feof(file), "cannot read the genome");
    free(line);
}

static size_t record_end(size_t r) {
    return r + 1 < genome.record_count ? genome.records[r + 1].start : genome.length;
}

static void print_matches(cprim_queue *queue, cprim_view bases, const cprim_motif *motif,
                          char strand) {
    size_t length = 0;
    size_t count = 0;
    CHECK(cprim_motif_length(motif, &length));
    CHECK(cprim_motif_find_all(queue, bases, motif, CPRIM_NO_OUT, CPRIM_NO_OUT,
                               CPRIM_OUT(&count, 1), NULL));
    size_t *const positions = resize(NULL, count * sizeof *positions);
    CHECK(cprim_motif_find_all(queue, bases, motif, CPRIM_OUT(positions, count), CPRIM_NO_OUT,
                               CPRIM_OUT(&count, 1), NULL));
    for (size_t i = 0, r = 0; i < count; i++) {
        while (record_end(r) <= positions[i]) {
            r++;
        }
        if (positions[i] + length <= record_end(r)) { /* or it spans two records */
            printf("%s\t%zu\t%c\n", genome.records[r].name,
                   positions[i] - genome.records[r].start + 1, strand);
        }
    }
    free(positions);
}

int main(int argc, char **argv) {
    require(argc >= 2 && argc <= 4, "Usage: fasta_motif MOTIF [FILE [MISMATCHES]]");
    char *end = NULL;
    const unsigned long mismatches = strtoul(argc == 4 ? argv[3] : "0", &end, 10);
    require(*end == '\0' && mismatches <= 256, "MISMATCHES is a number up to 256");
    cprim_motif *forward = NULL;
    cprim_motif *reverse = NULL;
    CHECK(cprim_motif_create(argv[1], CPRIM_SYNTAX_DNA, (uint32_t)mismatches, &forward));
    CHECK(cprim_motif_create(argv[1], CPRIM_SYNTAX_DNA_REVERSE, (uint32_t)mismatches, &reverse));
    FILE *const file = argc >= 3 ? fopen(argv[2], "r") : stdin;
    require(file != NULL, "cannot open the genome");
    read_genome(file);
    (void)fclose(file);

    cprim_context *context = NULL;
    cprim_queue *queue = NULL;
    void *on_device = NULL;
    CHECK(cprim_context_create(NULL, 0, &context));
    CHECK(cprim_queue_create(context, 0, 0, &queue));
    CHECK(cprim_alloc(queue, CPRIM_MEMORY_DEVICE, genome.length, &on_device));
    CHECK(cprim_memcpy(queue, on_device, genome.bases, genome.length, NULL));
    print_matches(queue, CPRIM_VIEW_AS(CPRIM_U8, on_device, genome.length), forward, '+');
    print_matches(queue, CPRIM_VIEW_AS(CPRIM_U8, on_device, genome.length), reverse, '-');
    CHECK(cprim_free(queue, on_device));
    CHECK(cprim_queue_destroy(queue));
    CHECK(cprim_context_destroy(context));
    CHECK(cprim_motif_destroy(forward));
    CHECK(cprim_motif_destroy(reverse));
    require(fflush(stdout) == 0 && !ferror(stdout), "cannot write the matches");
    return 0;
}
