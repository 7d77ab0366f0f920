/* Gathers a sequence's blocks of a paged cache into one buffer, with one call. */
#include "check.h"

enum { POOL_BLOCKS = 256, BLOCK_TOKENS = 16, TOKEN_BYTES = 512, TOKENS = 1000 };
enum { BLOCK_BYTES = BLOCK_TOKENS * TOKEN_BYTES, BLOCKS = (TOKENS - 1) / BLOCK_TOKENS + 1 };

/* The block table: where the sequence's i-th block lies in the pool. */
static size_t pool_block(size_t i) {
    return (i * 37 + 11) % POOL_BLOCKS;
}

int main(void) {
    cprim_context *context = NULL;
    cprim_queue *queue = NULL;
    unsigned char *pool = NULL;
    unsigned char *packed = NULL;
    CHECK(cprim_context_create(NULL, 0, &context));
    CHECK(cprim_queue_create(context, 0, 0, &queue));
    CHECK(cprim_alloc(queue, CPRIM_MEMORY_DEVICE, POOL_BLOCKS * BLOCK_BYTES, (void **)&pool));
    CHECK(cprim_alloc(queue, CPRIM_MEMORY_DEVICE, TOKENS * TOKEN_BYTES, (void **)&packed));
    for (size_t block = 0; block < POOL_BLOCKS; block++) {
        CHECK(cprim_memset(queue, pool + block * BLOCK_BYTES, (int)block, BLOCK_BYTES, NULL));
    }

    /* These arrays could as well be on the device, written by an earlier kernel. */
    void *to[BLOCKS];
    const void *from[BLOCKS];
    size_t bytes[BLOCKS];
    for (size_t i = 0; i < BLOCKS; i++) {
        const size_t tokens_left = TOKENS - i * BLOCK_TOKENS;
        to[i] = packed + i * BLOCK_BYTES;
        from[i] = pool + pool_block(i) * BLOCK_BYTES;
        bytes[i] = tokens_left < BLOCK_TOKENS ? tokens_left * TOKEN_BYTES : BLOCK_BYTES;
    }
    CHECK(cprim_memcpy_batch(queue, to, from, CPRIM_VIEW(bytes, BLOCKS), NULL));

    static unsigned char result[TOKENS * TOKEN_BYTES];
    CHECK(cprim_memcpy(queue, result, packed, sizeof result, NULL));
    for (size_t i = 0; i < sizeof result; i++) {
        require(result[i] == pool_block(i / BLOCK_BYTES), "wrong byte");
    }
    printf("gathered %d tokens from %d blocks\n", TOKENS, BLOCKS);

    CHECK(cprim_free(queue, packed));
    CHECK(cprim_free(queue, pool));
    CHECK(cprim_queue_destroy(queue));
    CHECK(cprim_context_destroy(context));
    return 0;
}
