/* Prompt lookup, for speculative decoding: where did each sequence's last few tokens occur before?
 * What followed them there is a draft of what comes next. One call serves the whole batch. */
#include "check.h"

#include <string.h>

enum { BATCH = 3, NGRAM = 2, DRAFT = 3 };

int main(void) {
    /* In a server these arrays are on the device, and then the call does not wait. */
    const int32_t tokens[] = {5, 7, 8, 9, 4, 2, 7, 8, /**/ 1, 2, 3, 4, /**/ 6, 6, 1, 3, 3, 0, 6, 6};
    const int32_t offsets[BATCH + 1] = {0, 8, 12, 20};
    const cprim_view items = CPRIM_VIEW(tokens, (size_t)offsets[BATCH]);

    /* A key is its sequence's tail. The row that is searched stops a token short, so that the tail
     * does not find itself. */
    int32_t row_ends[BATCH];
    int32_t key_begins[BATCH];
    for (int row = 0; row < BATCH; row++) {
        row_ends[row] = offsets[row + 1] - 1;
        key_begins[row] = offsets[row + 1] - NGRAM;
    }
    const cprim_rows rows = {items, CPRIM_VIEW(offsets, BATCH), CPRIM_VIEW(row_ends, BATCH)};
    const cprim_rows keys = {items, CPRIM_VIEW(key_begins, BATCH), CPRIM_VIEW(offsets + 1, BATCH)};

    cprim_context *context = NULL;
    cprim_queue *queue = NULL;
    int32_t found[BATCH];
    CHECK(cprim_context_create(NULL, 0, &context));
    CHECK(cprim_queue_create(context, 0, 0, &queue));
    CHECK(cprim_search_rows(queue, rows, keys, CPRIM_OUT(found, BATCH), NULL));
    CHECK(cprim_queue_destroy(queue));
    CHECK(cprim_context_destroy(context));

    /* "Not found" is the row's length, which leaves no tokens for a draft. */
    int32_t drafts[BATCH][DRAFT] = {{0}};
    for (int row = 0; row < BATCH; row++) {
        const int32_t next = offsets[row] + found[row] + NGRAM;
        printf("draft %d:", row);
        for (int i = 0; i < DRAFT && next + i < offsets[row + 1]; i++) {
            drafts[row][i] = tokens[next + i];
            printf(" %d", drafts[row][i]);
        }
        printf("\n");
    }
    const int32_t wanted[BATCH][DRAFT] = {{9, 4, 2}, {0}, {1, 3, 3}};
    require(memcmp(drafts, wanted, sizeof wanted) == 0, "wrong draft");
    return 0;
}
