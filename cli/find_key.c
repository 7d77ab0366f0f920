/* Turns the key, as the user wrote it, into items. */
#include "find.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define SPACES " \t\r\n"

/* As much of a bad word as a message quotes. */
enum { QUOTED = 40 };

bool parse_type(const char *name, const item_type **type) {
    static const item_type types[] = {
        {"u8", CPRIM_U8, 1},     {"i8", CPRIM_I8, 1},   {"u16", CPRIM_U16, 2},
        {"i16", CPRIM_I16, 2},   {"u32", CPRIM_U32, 4}, {"i32", CPRIM_I32, 4},
        {"u64", CPRIM_U64, 8},   {"i64", CPRIM_I64, 8}, {"f16", CPRIM_F16, 2},
        {"bf16", CPRIM_BF16, 2}, {"f32", CPRIM_F32, 4}, {"f64", CPRIM_F64, 8}};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        if (strcasecmp(name, types[i].name) == 0) {
            *type = &types[i];
            return true;
        }
    }
    complain("--type is \"%s\"; use u8, i8, u16, i16, u32, i32, u64, i64, f16, bf16, f32 or f64",
             name);
    return false;
}

/* With room for a 0 after them. */
static bool allocate(find_key *key, size_t bytes) {
    key->bytes = malloc(bytes + 1);
    if (key->bytes == NULL) {
        complain("there is no memory for the key");
    }
    return key->bytes != NULL;
}

static int quoted(size_t length) {
    return length < QUOTED ? (int)length : QUOTED;
}

/* ---- Numbers */

static bool parse_integer(const char *word, size_t length, const item_type *type, uint64_t *bits) {
    const bool is_signed = type->name[0] == 'i';
    const uint64_t most = UINT64_MAX >> (64 - 8 * type->bytes + (is_signed ? 1 : 0));
    const uint64_t most_negative = is_signed ? most + 1 : 0;
    const bool is_negative = *word == '-';
    const char *const digits = word + (is_negative || *word == '+' ? 1 : 0);
    char *end = NULL;
    errno = 0;
    const uint64_t magnitude = strtoull(digits, &end, strncasecmp(digits, "0x", 2) == 0 ? 16 : 10);
    if (!isdigit((unsigned char)*digits) || end != word + length || errno != 0 ||
        magnitude > (is_negative ? most_negative : most)) {
        complain("the key has \"%.*s\"; for %s use whole numbers from %s%" PRIu64 " to %" PRIu64
                 ", between commas",
                 quoted(length), word, type->name, is_signed ? "-" : "", most_negative, most);
        return false;
    }
    *bits = is_negative ? 0 - magnitude : magnitude;
    return true;
}

/* Rounds to the nearest float with these fields, ties to even. False if a finite number does not
 * fit, or one that is not 0 rounds to it. */
static bool encode_float(double value, int exponent_bits, int fraction_bits, uint64_t *bits) {
    const int bias = (1 << (exponent_bits - 1)) - 1;
    const uint64_t infinity = (uint64_t)(2 * bias + 1) << fraction_bits;
    uint64_t magnitude = value == 0 ? 0 : infinity;
    if (value != 0 && isfinite(value) && ilogb(value) <= bias) {
        const int exponent = ilogb(value) > -bias ? ilogb(value) : 1 - bias;
        /* The leading 1 adds itself to the exponent's field. */
        magnitude = ((uint64_t)(exponent + bias - 1) << fraction_bits) +
                    (uint64_t)nearbyint(ldexp(fabs(value), fraction_bits - exponent));
    }
    *bits = magnitude | (signbit(value) ? UINT64_C(1) << (exponent_bits + fraction_bits) : 0);
    return (magnitude == infinity) == (isinf(value) != 0) && (magnitude == 0) == (value == 0);
}

static bool parse_float(const char *word, size_t length, const item_type *type, uint64_t *bits) {
    const int exponent_bits = type->type == CPRIM_F16 ? 5 : type->type == CPRIM_F64 ? 11 : 8;
    const int fraction_bits = 8 * (int)type->bytes - 1 - exponent_bits;
    char *end = NULL;
    errno = 0;
    const double value = strtod(word, &end);
    const bool is_lost = errno != 0 && (value == 0 || isinf(value));
    if (end != word + length) {
        complain("the key has \"%.*s\"; for %s use numbers such as -1.5 or 2e-3, between commas",
                 quoted(length), word, type->name);
    } else if (isnan(value)) {
        complain("the key has a NaN, which equals nothing; give its bytes with --hex");
    } else if (is_lost || !encode_float(value, exponent_bits, fraction_bits, bits)) {
        complain("the key has \"%.*s\", which is too large or too small for %s", quoted(length),
                 word, type->name);
    } else {
        return true;
    }
    return false;
}

/* Numbers between commas or spaces, perhaps in brackets, as Python and JSON print a list. */
static bool parse_numbers(const char *text, const item_type *type, find_key *key) {
    const size_t item_bytes = type->bytes;
    if (!allocate(key, (strlen(text) / 2 + 1) * item_bytes)) {
        return false;
    }
    text += strspn(text, SPACES);
    const char *end = text + strlen(text);
    while (end > text && strchr(SPACES, end[-1]) != NULL) {
        end--;
    }
    if (end - text >= 2 && *text == '[' && end[-1] == ']') {
        end--;
        text += 1 + strspn(text + 1, SPACES);
    }
    while (text < end) {
        size_t length = strcspn(text, "," SPACES);
        length = length < (size_t)(end - text) ? length : (size_t)(end - text);
        uint64_t bits = 0;
        if (length == 0) {
            complain("the key has a comma with no number before it; write it like 101,2023,102");
            return false;
        }
        if (!(type->type >= CPRIM_F16 ? parse_float : parse_integer)(text, length, type, &bits)) {
            return false;
        }
        memcpy(key->bytes + key->size, &bits, item_bytes);
        key->size += item_bytes;
        text += length + strspn(text + length, SPACES);
        if (*text == ',') {
            text += 1 + strspn(text + 1, SPACES);
        }
    }
    return true;
}

/* ---- Hexadecimal */

static int digit_value(char digit) {
    return isdigit((unsigned char)digit) ? digit - '0' : (digit | 0x20) - 'a' + 10;
}

/* Groups of whole bytes, each perhaps after 0x or \x. `text` ends in a 0 that `size` leaves out. */
static bool parse_hex(const char *text, size_t size, find_key *key) {
    static const char separators[] = ",:" SPACES;
    const char *const end = text + size;
    if (!allocate(key, size / 2)) {
        return false;
    }
    text += strncmp(text, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;
    for (text += strspn(text, separators); text < end; text += strspn(text, separators)) {
        const char *const group = text;
        text += strncasecmp(text, "0x", 2) == 0 || strncmp(text, "\\x", 2) == 0 ? 2 : 0;
        const size_t digits = strspn(text, "0123456789abcdefABCDEF");
        const bool is_followed_well =
            text + digits == end ||
            (text[digits] != '\0' && strchr(",:\\" SPACES, text[digits]) != NULL);
        if (digits == 0 || digits % 2 != 0 || !is_followed_well) {
            complain("the key has \"%.*s\"; with --hex use two hexadecimal digits for each byte",
                     quoted(strcspn(group, separators)), group);
            return false;
        }
        for (const char *const stop = text + digits; text < stop; text += 2) {
            key->bytes[key->size++] =
                (unsigned char)(digit_value(text[0]) << 4 | digit_value(text[1]));
        }
    }
    return true;
}

/* ---- Files */

/* Puts a 0 after the contents. */
static bool read_whole_file(const char *path, find_key *contents) {
    find_source source;
    if (!open_source(&source, path)) {
        return false;
    }
    bool ok = allocate(contents, LONGEST_KEY_BYTES + 1);
    while (ok && !source.ended && contents->size <= LONGEST_KEY_BYTES) {
        size_t got = 0;
        ok = read_source(&source, contents->bytes + contents->size,
                         LONGEST_KEY_BYTES + 1 - contents->size, &got);
        contents->size += got;
        contents->bytes[contents->size] = 0;
    }
    close_source(&source);
    if (ok && contents->size > LONGEST_KEY_BYTES) {
        complain("%s has more than %d MiB; use a shorter key", source.name,
                 LONGEST_KEY_BYTES >> 20);
        return false;
    }
    return ok;
}

/* Taken as raw items, such a file would quietly match nothing. */
static bool looks_like_numbers(const find_key *contents) {
    const char *const text = (const char *)contents->bytes;
    const size_t mark = strncmp(text, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;
    return contents->size > 2 &&
           mark + strspn(text + mark, "0123456789+-.e[],;" SPACES) == contents->size &&
           strpbrk(text, "0123456789") != NULL;
}

static bool read_key_file(const find_request *request, find_key *key) {
    if (request->hex) {
        find_key text = {0};
        const bool ok = read_whole_file(request->key_path, &text) &&
                        parse_hex((const char *)text.bytes, text.size, key);
        free(text.bytes);
        return ok;
    }
    if (!read_whole_file(request->key_path, key)) {
        return false;
    }
    if (request->type != NULL && looks_like_numbers(key)) {
        complain("%s looks like text, but a key file holds raw items; give the numbers as KEY, or "
                 "the bytes with --hex",
                 request->key_path);
        return false;
    }
    return true;
}

static bool read_key_text(const find_request *request, find_key *key) {
    const char *const text = request->key_text;
    if (request->hex) {
        return parse_hex(text, strlen(text), key);
    }
    if (request->type != NULL) {
        return parse_numbers(text, request->type, key);
    }
    if (!allocate(key, strlen(text))) {
        return false;
    }
    key->size = strlen(text);
    memcpy(key->bytes, text, key->size);
    return true;
}

bool read_key(const find_request *request, find_key *key) {
    key->type = request->type != NULL ? request->type->type : CPRIM_U8;
    key->item_bytes = request->type != NULL ? request->type->bytes : 1;
    if (!(request->key_path != NULL ? read_key_file : read_key_text)(request, key)) {
        return false;
    }
    if (key->size == 0) {
        complain("the key is empty; give at least one item");
        return false;
    }
    if (request->type != NULL && key->size % key->item_bytes != 0) {
        complain("the key has %zu bytes, which is not a whole number of %s items", key->size,
                 request->type->name);
        return false;
    }
    return true;
}

void explain_no_match(const find_request *request, const find_key *key) {
    if (request->key_path == NULL || request->hex) {
        return;
    }
    size_t text_bytes = 0;
    while (text_bytes < key->size &&
           (isprint(key->bytes[text_bytes]) || isspace(key->bytes[text_bytes]))) {
        text_bytes++;
    }
    const char *const text = (const char *)key->bytes;
    const char *const second_line = text + strcspn(text, "\n");
    const char *note = NULL;
    if (strncmp(text, BYTE_ORDER_MARK, 3) == 0) {
        note = "starts with a byte order mark";
    } else if (request->type != NULL) {
        note = text_bytes == key->size ? "looks like text, but is taken as raw items" : NULL;
    } else if (strncmp(text, "\xff\xfe", 2) == 0 || strncmp(text, "\xfe\xff", 2) == 0) {
        note = "starts with the byte order mark of UTF-16";
    } else if (text_bytes == key->size && second_line[strspn(second_line, SPACES)] != '\0') {
        note = "has several lines, which make one key and not a list";
    } else if (isspace(key->bytes[key->size - 1])) {
        note = "ends with a newline or a space";
    }
    if (note != NULL) {
        complain("no match; note that the key in %s %s", request->key_path, note);
    }
}
