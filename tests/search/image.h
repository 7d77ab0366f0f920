/* Everything that a case needs lies in one image, between guards, and goes to the device in one
 * copy: test processes share a GPU, and each wait costs them a turn. */
#ifndef CPRIM_TESTS_SEARCH_IMAGE_H
#define CPRIM_TESTS_SEARCH_IMAGE_H

#include "support/support.h"

typedef enum layout { PACKED, STRIDED, BACKWARDS, INDEXED, LAYOUTS } layout;

enum { GUARD = 256, MOST_PIECES = 32, LAYOUT_ROOM = 16 /* bytes an item, unless PACKED */ };

typedef struct test_image {
    unsigned char *host, *device;
    size_t capacity, used, piece_count;
    struct {
        size_t at, bytes;
    } pieces[MOST_PIECES];
} test_image;
extern test_image image;

/* With room for pieces of that many bytes in all. */
void begin_image(size_t bytes);
/* Returns the piece's offset. It holds TEST_GARBAGE. */
size_t add_piece(size_t bytes, size_t skew);
/* `skew` is in scalars. */
cprim_view add_view(cprim_type type, const unsigned char *items, size_t count, layout how,
                    size_t skew);
void upload_image(void);
/* Reads back the first `count` pieces, and asserts that the bytes around them are untouched. */
void download_pieces(size_t count);
/* Asserts item i of a downloaded output. */
void assert_position(size_t piece_at, cprim_type type, size_t i, uint64_t wanted);

#endif
