#include "harness.h"

#include "search/image.h"

#include <inttypes.h>
#include <stdlib.h>

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Goes on with what stands `distance` earlier. Returns the new length. */
static size_t repeat(uint8_t *letters, size_t length, size_t distance, size_t end) {
    for (; length < end; length++) {
        letters[length] = letters[length - distance];
    }
    return length;
}

/* Grows from the row's end, so that its suffix is what recurs. */
void make_row(row_family family, uint64_t *random, uint8_t *letters, size_t count) {
    test_random_bytes(random, letters, count);
    const size_t scale = (size_t)4 << test_random_below(random, 14);
    const size_t period =
        family == ROW_CONSTANT ? 1 : 1 + test_random_below(random, family == ROW_RUNS ? 4 : scale);
    size_t done = least(family == ROW_FIBONACCI ? 2 : period, count);
    for (size_t before = 1; done < count;) {
        const size_t next = least(done + 1 + test_random_below(random, scale), count);
        if (family == ROW_FIBONACCI) {
            const size_t length = done;
            done = repeat(letters, done, done, least(done + before, count));
            before = length;
        } else if (family == ROW_NESTED) {
            done = repeat(letters, done, done,
                          least(done + test_random_below(random, 4 * done), count)) +
                   1;
        } else if (family == ROW_COPIES) {
            done = repeat(letters, done, done, next) + test_random_below(random, scale);
        } else {
            done = family <= ROW_BINARY ? count : repeat(letters, done, period, count);
        }
    }
    for (size_t i = 0; family == ROW_RUNS && (i += 1 + test_random_below(random, scale)) < count;) {
        letters[i]++;
    }
    for (size_t i = 0; (family == ROW_BINARY || family == ROW_THUE_MORSE) && i < count; i++) {
        letters[i] = (uint8_t)(family == ROW_BINARY ? letters[i] % 2 : __builtin_parityll(i));
    }
    for (size_t i = 0; i < count / 2; i++) {
        const uint8_t letter = letters[i];
        letters[i] = letters[count - 1 - i];
        letters[count - 1 - i] = letter;
    }
}

suffix_setup one_row(const uint8_t *letters, const size_t *n, size_t longest) {
    static const size_t zero = 0;
    return (suffix_setup){letters, *n, 1,         &zero,     n,         1,         longest,
                          3,       0,  CPRIM_I32, CPRIM_U64, CPRIM_U64, CPRIM_U64, 0};
}

typedef struct answer {
    size_t position, length;
} answer;

/* Gusfield's Z algorithm, from the row's end. */
static answer plain_answer(const suffix_setup *setup, const uint8_t *row, size_t n) {
    size_t *const common = test_malloc(n * sizeof *common);
    answer best = {n, 0};
    for (size_t shift = 1, left = 0, right = 0; shift < n; shift++) {
        size_t length = shift < right ? least(common[shift - left], right - shift) : 0;
        while (shift + length < n && row[n - 1 - length] == row[n - 1 - shift - length]) {
            length++;
        }
        common[shift] = length;
        if (shift + length > right) {
            left = shift;
            right = shift + length;
        }
        length = least(length, setup->longest);
        if (length >= setup->shortest &&
            (length > best.length ||
             (length == best.length && (setup->flags & CPRIM_LATEST) == 0))) {
            best = (answer){n - shift - length, length};
        }
    }
    free(common);
    return best;
}

/* Wide items differ in one byte only, and which one depends on the letter. */
static uint64_t item_of(uint8_t letter, size_t bytes) {
    return (uint64_t)letter << 8 * (bytes > 1 ? letter % bytes : 0);
}

static cprim_view add_numbers(cprim_type type, const size_t *numbers, size_t count) {
    const size_t bytes = cprim_type_size(type);
    const size_t at = add_piece(count * bytes, 0);
    for (size_t i = 0; i < count; i++) {
        memcpy(image.host + at + i * bytes, &numbers[i], bytes);
    }
    return CPRIM_VIEW_AS(type, image.device + at, count);
}

static cprim_out out_at(cprim_type type, size_t at, size_t count) {
    return type != 0 ? CPRIM_OUT_AS(type, image.device + at, count) : CPRIM_NO_OUT;
}

static void assert_row(const suffix_setup *setup, size_t number) {
    const size_t bytes = cprim_type_size(setup->type);
    const size_t end = least(setup->ends[number], setup->n);
    const size_t n = end - least(setup->begins[number], end);
    const uint8_t *const row = setup->letters + end - n;
    const answer wanted = plain_answer(setup, row, n);
    if (setup->positions != 0) {
        const bool gives_all_ones = wanted.length == 0 && (setup->flags & CPRIM_MINUS_ONE) != 0;
        assert_position(image.pieces[0].at, setup->positions, number,
                        gives_all_ones ? UINT64_MAX : wanted.position);
    }
    if (setup->lengths != 0) {
        assert_position(image.pieces[1].at, setup->lengths, number, wanted.length);
    }
    for (size_t i = 0; i < setup->draft_items; i++) {
        const size_t from = wanted.position + wanted.length + i;
        uint64_t draft = from < n ? 0 : UINT64_MAX;
        memcpy(&draft, image.host + image.pieces[2].at + (number * setup->draft_items + i) * bytes,
               bytes);
        ASSERT_EQUAL(draft, from < n ? item_of(row[from], bytes) : UINT64_MAX);
    }
}

void check_suffixes(const suffix_setup *setup) {
    test_describe("type %" PRIu32 ", %zu rows in %zu items, %zu to %zu, flags %" PRIu32
                  ", skew %zu, CPRIM_TEST_SEED=%" PRIu64,
                  setup->type, setup->rows, setup->n, setup->shortest, setup->longest, setup->flags,
                  setup->skew, test_seeds().at[0]);
    const size_t bytes = cprim_type_size(setup->type);
    const size_t rows = setup->rows;
    const size_t drafts = rows * setup->draft_items;
    begin_image((setup->n + drafts) * bytes + 32 * rows);
    const size_t positions_at = add_piece(rows * cprim_type_size(setup->positions), 0);
    const size_t lengths_at = add_piece(rows * cprim_type_size(setup->lengths), 0);
    const size_t drafts_at = add_piece(drafts * bytes, bytes);
    const size_t items_at = add_piece(setup->n * bytes, setup->skew * bytes % GUARD);
    for (size_t i = 0; i < setup->n; i++) {
        const uint64_t item = item_of(setup->letters[i], bytes);
        memcpy(image.host + items_at + i * bytes, &item, bytes);
    }
    cprim_rows input = {.items = CPRIM_VIEW_AS(setup->type, image.device + items_at, setup->n)};
    input.begins = add_numbers(setup->bounds, setup->begins, rows);
    input.ends = add_numbers(setup->bounds, setup->ends, rows);
    upload_image();
    const cprim_options options = {.size = sizeof options, .flags = setup->flags};
    ASSERT_OK(cprim_longest_suffix(
        test_queue(), input, setup->shortest, setup->longest,
        out_at(setup->positions, positions_at, rows), out_at(setup->lengths, lengths_at, rows),
        out_at(drafts > 0 ? setup->type : 0, drafts_at, drafts), &options));
    download_pieces(3);
    for (size_t number = 0; number < rows; number++) {
        assert_row(setup, number);
    }
}
