#include "image.h"

#include "runtime/view.h"

#include <sanitizer/asan_interface.h>
#include <stdlib.h>

test_image image;

void begin_image(size_t bytes) {
    bytes += MOST_PIECES * 4 * GUARD;
    if (bytes > image.capacity) {
        ASSERT_HIP(hipFree(image.device));
        free(image.host);
        image.capacity = 2 * bytes;
        image.host = test_malloc(image.capacity);
        ASSERT_HIP(hipMalloc((void **)&image.device, image.capacity));
    }
    memset(image.host, TEST_GARBAGE, bytes);
    image.used = 0;
    image.piece_count = 0;
}

size_t add_piece(size_t bytes, size_t skew) {
    const size_t at = (image.used + GUARD - 1) / GUARD * GUARD + GUARD + skew;
    image.pieces[image.piece_count].at = at;
    image.pieces[image.piece_count++].bytes = bytes;
    image.used = at + bytes;
    return at;
}

void upload_image(void) {
    ASSERT_HIP(hipMemcpy(image.device, image.host, image.used + GUARD, hipMemcpyDefault));
    ASSERT_HIP(hipStreamSynchronize(NULL));
    ASAN_POISON_MEMORY_REGION(image.device, image.used + GUARD);
    for (size_t i = 0; i < image.piece_count; i++) {
        ASAN_UNPOISON_MEMORY_REGION(image.device + image.pieces[i].at, image.pieces[i].bytes);
    }
}

cprim_view add_view(cprim_type type, const unsigned char *items, size_t count, layout how,
                    size_t skew) {
    const size_t size = cprim_type_size(type);
    const size_t step = size + (how == PACKED ? 0 : cprim_scalar_size(type));
    const size_t at = add_piece(count == 0 ? 0 : (count - 1) * step + size,
                                skew * cprim_scalar_size(type) % GUARD);
    cprim_view view = CPRIM_VIEW_AS(type, image.device + at, count);
    if (count == 0 || how == PACKED) {
        memcpy(image.host + at, items, count * size);
        return view;
    }
    view.stride = (ptrdiff_t)step;
    if (how == BACKWARDS) {
        view.data = image.device + at + (count - 1) * step;
        view.stride = -view.stride;
    }
    unsigned char *indices = NULL;
    if (how == INDEXED) {
        view.index_type = CPRIM_U32 + (cprim_type)(count % 4);
        view.extent = count;
        const size_t indices_at = add_piece(count * cprim_type_size(view.index_type), 0);
        view.indices = image.device + indices_at;
        indices = image.host + indices_at;
    }
    for (size_t i = 0; i < count; i++) {
        /* A step that is a prime above any count visits every place. */
        const uint64_t place = how == INDEXED     ? (i * 15485863 + 5) % count
                               : how == BACKWARDS ? count - 1 - i
                                                  : i;
        memcpy(image.host + at + place * step, items + i * size, size);
        if (indices != NULL) {
            const size_t index_bytes = cprim_type_size(view.index_type);
            memcpy(indices + i * index_bytes, &place, index_bytes);
        }
    }
    return view;
}

void download_pieces(size_t count) {
    ASSERT_HIP(hipDeviceSynchronize());
    ASAN_UNPOISON_MEMORY_REGION(image.device, image.capacity);
    ASSERT_HIP(hipMemcpy(image.host, image.device, image.pieces[count].at, hipMemcpyDefault));
    for (size_t i = 0, at = 0; i <= count; at += image.pieces[i++].bytes) {
        for (; at < image.pieces[i].at; at++) {
            const unsigned char guard_byte = image.host[at];
            ASSERT_EQUAL(guard_byte, TEST_GARBAGE);
        }
    }
}

void assert_position(size_t piece_at, cprim_type type, size_t i, uint64_t wanted) {
    const size_t bytes = cprim_type_size(type);
    uint64_t position = 0;
    memcpy(&position, image.host + piece_at + i * bytes, bytes);
    ASSERT_EQUAL(position, bytes == 4 ? (uint32_t)wanted : wanted);
}
