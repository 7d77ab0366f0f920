/* Chooses what the device looks for. With -w and -x it may list matches that are not whole, and
 * lines.c then drops them, but it never lists many of those at one position. */
#include "grep/grep.h"

/* Up to this many matches at a position cost the host less than flagging the text would. */
enum { MOST_UNFLAGGED_DEPTH = 2 };

/* Whether a key could start inside a byte order mark, and run on into the line's text. */
static bool can_leave_a_mark(const key_list *keys) {
    for (size_t k = 0; k < keys->count; k++) {
        for (size_t skipped = 0; skipped < UTF8_MARK_BYTES; skipped++) {
            if (starts_with(key_bytes(keys, k), key_length(keys, k), &UTF8_MARK[skipped])) {
                return true;
            }
        }
    }
    return false;
}

/* A match that is no whole word or line may hide one that is. */
static bool needs_every_match(const grep_request *request) {
    return request->whole_lines ? can_leave_a_mark(&request->keys) : request->whole_words;
}

/* GNU grep -o -w takes the end of one match as the start of a word. No word goes on there, so this
 * matters only to a key that starts with another byte. */
static bool may_follow_a_match(const grep_request *request) {
    const key_list *const keys = &request->keys;
    if (request->output != GREP_MATCHES || request->whole_lines) {
        return false;
    }
    for (size_t k = 0; k < keys->count; k++) {
        if (!is_word(*key_bytes(keys, k))) {
            return true;
        }
    }
    return false;
}

static void fill_rule(const grep_request *request, bool follows_matches, boundary_rule *rule) {
    for (int value = 0; value < BYTE_VALUES; value++) {
        const char byte = (char)value;
        const bool comes_before = request->whole_lines
                                      ? byte == '\n' || byte == UTF8_MARK[UTF8_MARK_BYTES - 1]
                                      : !is_word(byte);
        const bool comes_after =
            request->whole_lines ? byte == '\n' || byte == '\r' : !is_word(byte);
        const int folded = request->ignore_case ? tolower(value) : value;
        rule->own[value] = (uint16_t)(folded | (follows_matches && !is_word(byte) ? MAY_START : 0));
        rule->to_next[value] = comes_before ? MAY_START : 0;
        rule->to_previous[value] = comes_after ? MAY_END : 0;
    }
}

void open_grep_pattern(grep_pattern *self, const grep_request *request) {
    const key_list *const keys = &request->keys;
    const bool needs_all = needs_every_match(request);
    *self = (grep_pattern){0};
    if (!needs_all || !can_flag_keys(keys) ||
        nesting_depth(keys, request->ignore_case) <= MOST_UNFLAGGED_DEPTH) {
        self->wanted = key_pattern(keys, request->ignore_case ? CPRIM_IGNORE_CASE : 0, needs_all);
        return;
    }
    const bool follows_matches = may_follow_a_match(request);
    fill_rule(request, follows_matches, &self->rule);
    self->flagged_keys = flag_keys(&self->rule, keys);
    /* Where the flags let only whole matches through, none of those hides a better one. */
    const bool is_exact = !request->whole_lines && !follows_matches;
    self->wanted = key_pattern(&self->flagged_keys, 0, !is_exact);
    self->wanted.boundaries = &self->rule;
}

void close_grep_pattern(grep_pattern *self, gpu *device) {
    free_pattern(&self->wanted, device);
    free_keys(&self->flagged_keys);
}
