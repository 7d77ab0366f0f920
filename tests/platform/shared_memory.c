/* A kernel whose blocks share out all the work must have them all on the device at once. `host` has
 * AMD's 64 KiB of shared memory for each compute unit, which is less than most NVIDIA cards have.
 */
#include "support/support.h"

#include <cprim_host.h>

enum { KIB = 1024, UNIT_SHARED_BYTES = 64 * KIB };

/* Enough to fill the device. */
static cprim_view large_input(test_buffer *buffer) {
    *buffer = test_buffer_new((size_t)test_device_info().compute_units * 256 * KIB, 0);
    return CPRIM_VIEW((uint8_t *)buffer->data, buffer->bytes);
}

/* The lower bound shows that the grid has as many blocks as fit. */
static void assert_grids_fitted(size_t least_bytes) {
    const uint64_t demand = cprim_host_take_shared_demand();
    cr_assert(demand >= least_bytes && demand <= UNIT_SHARED_BYTES, "a unit needs %zu bytes",
              (size_t)demand);
}

Test(shared_memory, motifs) {
    test_buffer buffer;
    const cprim_view input = large_input(&buffer);
    for (uint32_t mismatches = 0; mismatches < 2; mismatches++) {
        cprim_motif *motif = NULL;
        size_t total = 1;
        ASSERT_OK(cprim_motif_create("ACGT", CPRIM_SYNTAX_DNA, mismatches, &motif));
        ASSERT_OK(cprim_motif_find_all(test_queue(), input, motif, CPRIM_NO_OUT, CPRIM_NO_OUT,
                                       CPRIM_OUT(&total, 1), NULL));
        ASSERT_EQUAL(total, 0);
        assert_grids_fitted(48 * KIB);
        ASSERT_OK(cprim_motif_destroy(motif));
    }
    test_buffer_free(&buffer);
}

Test(shared_memory, many_keys) {
    static const uint32_t bounds[] = {0, 6};
    const cprim_rows rows = {CPRIM_VIEW("needle", 6), CPRIM_VIEW(bounds, 1),
                             CPRIM_VIEW(bounds + 1, 1)};
    test_buffer buffer;
    cprim_keys *keys = NULL;
    size_t total = 1;
    ASSERT_OK(cprim_keys_create(test_queue(), rows, &keys, NULL));
    ASSERT_OK(
        cprim_keys_count(test_queue(), large_input(&buffer), keys, CPRIM_OUT(&total, 1), NULL));
    ASSERT_EQUAL(total, 0);
    assert_grids_fitted(48 * KIB);
    ASSERT_OK(cprim_keys_destroy(keys));
    test_buffer_free(&buffer);
}

Test(shared_memory, a_key_that_skips_input) {
    uint8_t key[200];
    test_random_bytes(&(uint64_t){1}, key, sizeof key);
    test_buffer buffer;
    size_t at = 0;
    ASSERT_OK(cprim_search(test_queue(), large_input(&buffer), CPRIM_VIEW(key, sizeof key),
                           CPRIM_OUT(&at, 1), NULL));
    ASSERT_EQUAL(at, buffer.bytes);
    assert_grids_fitted(32 * KIB);
    test_buffer_free(&buffer);
}

Test(shared_memory, a_list_of_a_short_key) {
    test_buffer buffer;
    const uint8_t key = TEST_GARBAGE;
    size_t at = 0;
    size_t total = 0;
    ASSERT_OK(cprim_find_all(test_queue(), large_input(&buffer), CPRIM_VIEW(&key, 1),
                             CPRIM_OUT(&at, 1), CPRIM_OUT(&total, 1), NULL));
    ASSERT_EQUAL(total, buffer.bytes);
    assert_grids_fitted(16 * KIB); /* CPRIM_HOST_BLOCKS may limit this grid */
    test_buffer_free(&buffer);
}
