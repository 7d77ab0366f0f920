#include <cprim.h>
#include <stdio.h>

/* The two most frequent ids. The same calls take device memory, and then none of them waits. */
int main(void) {
    int ids[] = {7, 3, 9, 7, 3, 7, 5, 7};
    int values[8];
    int counts[8];
    int top[2];
    uint64_t distinct = 0;
    const cprim_options largest = {sizeof largest, .flags = CPRIM_DESCENDING};
    cprim_context *context = NULL;
    cprim_queue *queue = NULL;

    if (cprim_context_create(NULL, 0, &context) || cprim_queue_create(context, 0, 0, &queue) ||
        cprim_sort(queue, CPRIM_VIEW(ids, 8), CPRIM_OUT(ids, 8), CPRIM_NO_OUT, NULL) ||
        cprim_unique(queue, CPRIM_VIEW(ids, 8), CPRIM_OUT(values, 8), CPRIM_OUT(counts, 8),
                     CPRIM_OUT(&distinct, 1), NULL) ||
        cprim_top_k(queue, cprim_first(CPRIM_VIEW(counts, 8), &distinct), 2, CPRIM_NO_OUT,
                    CPRIM_OUT(top, 2), &largest)) {
        (void)fprintf(stderr, "%s\n", cprim_last_error());
        return 2;
    }
    printf("%d, then %d, on %s\n", values[top[0]], values[top[1]], cprim_platform());

    cprim_queue_destroy(queue);
    cprim_context_destroy(context);
    return values[top[0]] == 7 && values[top[1]] == 3 ? 0 : 1;
}
