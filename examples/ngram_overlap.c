/* ngram_overlap BENCHMARK CORPUS: names the documents of a training corpus that share 13 tokens in
 * a row with a benchmark. Both files hold 16-bit tokens, and token 0 ends a document.
 *
 * Each 13-gram is a row of the benchmark's own tokens, so nothing is copied to make the keys. */
#include "check.h"

enum { GRAM = 13, END_OF_DOCUMENT = 0 };

typedef struct token_file {
    uint16_t *tokens;
    size_t count;
    /* Room for a row at every token, and one more. */
    size_t *begins, *ends, rows;
} token_file;

static void *allocate(size_t count, size_t size) {
    void *const memory = calloc(count + 1, size);
    require(memory != NULL, "out of memory");
    return memory;
}

static token_file read_tokens(const char *path) {
    FILE *const file = fopen(path, "rb");
    require(file != NULL && fseek(file, 0, SEEK_END) == 0, "cannot open a token file");
    const long bytes = ftell(file);
    require(bytes >= 0 && bytes % 2 == 0, "a token file must have two bytes for each token");
    const size_t count = (size_t)bytes / 2;
    const token_file read = {allocate(count, sizeof(uint16_t)), count,
                             allocate(count, sizeof(size_t)), allocate(count, sizeof(size_t)), 0};
    require(fseek(file, 0, SEEK_SET) == 0 && fread(read.tokens, 2, count, file) == count,
            "cannot read a token file");
    (void)fclose(file);
    return read;
}

static void add_row(token_file *file, size_t begin, size_t end) {
    file->begins[file->rows] = begin;
    file->ends[file->rows++] = end;
}

static cprim_rows rows_of(const token_file *file) {
    return (cprim_rows){CPRIM_VIEW(file->tokens, file->count), CPRIM_VIEW(file->begins, file->rows),
                        CPRIM_VIEW(file->ends, file->rows)};
}

static void free_tokens(token_file *file) {
    free(file->tokens);
    free(file->begins);
    free(file->ends);
}

int main(int argc, char **argv) {
    require(argc == 3, "Usage: ngram_overlap BENCHMARK CORPUS");
    token_file benchmark = read_tokens(argv[1]);
    token_file corpus = read_tokens(argv[2]);
    for (size_t i = 0, run = 0; i < benchmark.count; i++) {
        run = benchmark.tokens[i] != END_OF_DOCUMENT ? run + 1 : 0;
        if (run >= GRAM) {
            add_row(&benchmark, i + 1 - GRAM, i + 1);
        }
    }
    for (size_t i = 0, begin = 0; i < corpus.count; i++) {
        if (corpus.tokens[i] == END_OF_DOCUMENT || i + 1 == corpus.count) {
            add_row(&corpus, begin, i + 1);
            begin = i + 1;
        }
    }

    cprim_context *context = NULL;
    cprim_queue *queue = NULL;
    cprim_keys *grams = NULL;
    size_t *const positions = allocate(corpus.rows, sizeof *positions);
    size_t *const which = allocate(corpus.rows, sizeof *which);
    CHECK(cprim_context_create(NULL, 0, &context));
    CHECK(cprim_queue_create(context, 0, 0, &queue));
    CHECK(cprim_keys_create(queue, rows_of(&benchmark), &grams, NULL));
    CHECK(cprim_keys_search_rows(queue, rows_of(&corpus), grams, CPRIM_OUT(positions, corpus.rows),
                                 CPRIM_OUT(which, corpus.rows), CPRIM_NO_OUT, NULL));
    CHECK(cprim_keys_destroy(grams));
    CHECK(cprim_queue_destroy(queue));
    CHECK(cprim_context_destroy(context));

    for (size_t document = 0; document < corpus.rows; document++) {
        if (which[document] < benchmark.rows) {
            printf("document %zu: token %zu is the benchmark's token %zu\n", document,
                   positions[document], benchmark.begins[which[document]]);
        }
    }
    free(positions);
    free(which);
    free_tokens(&benchmark);
    free_tokens(&corpus);
    return 0;
}
