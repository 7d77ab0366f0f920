#include <cprim.h>
#include <stdio.h>

int main(void) {
    const char text[] = "a haystack with a needle in it"; /* or device memory: the same call */
    cprim_context *context = NULL;
    cprim_queue *queue = NULL;
    size_t at = 0;

    if (cprim_context_create(NULL, 0, &context) || cprim_queue_create(context, 0, 0, &queue) ||
        cprim_search(queue, CPRIM_VIEW(text, sizeof text - 1), CPRIM_VIEW("needle", 6),
                     CPRIM_OUT(&at, 1), NULL)) {
        (void)fprintf(stderr, "%s\n", cprim_last_error());
        return 2;
    }
    printf("found at %zu, on %s\n", at, cprim_platform());

    cprim_queue_destroy(queue);
    cprim_context_destroy(context);
    return at == 18 ? 0 : 1;
}
