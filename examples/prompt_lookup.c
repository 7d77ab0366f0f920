/* Prompt lookup, for speculative decoding: where did each sequence's last few tokens occur before?
 * What followed them there is a draft of what comes next. One call serves the whole batch. */
#include "check.h"

#include <string.h>

enum { BATCH = 3, SHORTEST = 2, LONGEST = 5, DRAFT = 3 };

int main(void) {
    /* In a server these arrays are on the device. The call then does not wait, and can be captured
     * once and replayed as the sequences grow. */
    const int32_t tokens[] = {5, 7, 8, 9, 4, 2, 7, 8, /**/ 1, 2, 3, 4, /**/ 6, 6, 1, 3, 3, 0, 6, 6};
    const int32_t offsets[BATCH + 1] = {0, 8, 12, 20};
    const cprim_rows rows = {CPRIM_VIEW(tokens, (size_t)offsets[BATCH]), CPRIM_VIEW(offsets, BATCH),
                             CPRIM_VIEW(offsets + 1, BATCH)};

    cprim_context *context = NULL;
    cprim_queue *queue = NULL;
    int32_t drafts[BATCH * DRAFT];
    CHECK(cprim_context_create(NULL, 0, &context));
    CHECK(cprim_queue_create(context, 0, 0, &queue));
    CHECK(cprim_longest_suffix(queue, rows, SHORTEST, LONGEST, CPRIM_NO_OUT, CPRIM_NO_OUT,
                               CPRIM_OUT(drafts, (size_t)BATCH * DRAFT), NULL));
    CHECK(cprim_queue_destroy(queue));
    CHECK(cprim_context_destroy(context));

    /* A draft that runs out of tokens goes on with -1. */
    for (int row = 0; row < BATCH; row++) {
        printf("draft %d:", row);
        for (int i = row * DRAFT; i < (row + 1) * DRAFT && drafts[i] != -1; i++) {
            printf(" %d", drafts[i]);
        }
        printf("\n");
    }
    const int32_t wanted[BATCH * DRAFT] = {9, 4, 2, /**/ -1, -1, -1, /**/ 1, 3, 3};
    require(memcmp(drafts, wanted, sizeof wanted) == 0, "wrong draft");
    return 0;
}
