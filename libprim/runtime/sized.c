#include "runtime/sized.h"
#include "runtime/sizes.h"

#include <string.h>

/* No later options will be this large, so such a size is garbage, and is not worth reading. */
enum { LARGEST_OPTIONS = 4096 };

static size_t size_of(const void *theirs) {
    return *(const size_t *)theirs;
}

/* Every struct is aligned like its `size`, so an older one ends at a multiple of that. */
static bool cuts_a_field(size_t size, size_t our_size) {
    return size < our_size && size % sizeof(size_t) != 0;
}

cprim_status cprim_sized_read(void *ours, size_t our_size, const void *theirs,
                              const char *initializer) {
    const size_t size = size_of(theirs);
    if (size == 0 || size > LARGEST_OPTIONS || cuts_a_field(size, our_size)) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE, "options->size is %zu; start from %s", size,
                          initializer);
    }
    for (size_t i = our_size; i < size; i++) {
        if (((const unsigned char *)theirs)[i] != 0) {
            return cprim_fail(CPRIM_ERROR_INVALID_VALUE,
                              "options sets byte %zu, which cprim " CPRIM_VERSION
                              " does not know; link a newer cprim",
                              i);
        }
    }
    memcpy(ours, theirs, smaller(size, our_size));
    return CPRIM_SUCCESS;
}

cprim_status cprim_sized_check(const void *theirs, size_t our_size, const char *name,
                               const char *type) {
    CPRIM_TRY(cprim_need_result(theirs, name));
    const size_t size = size_of(theirs);
    if (size <= sizeof size || cuts_a_field(size, our_size)) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE, "%s->size is %zu; set it to sizeof(%s)", name,
                          size, type);
    }
    return CPRIM_SUCCESS;
}

void cprim_sized_write(void *theirs, const void *ours, size_t our_size) {
    memcpy((size_t *)theirs + 1, (const size_t *)ours + 1,
           smaller(size_of(theirs), our_size) - sizeof(size_t));
}
