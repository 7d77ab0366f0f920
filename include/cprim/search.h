/* Search for a key, a run, many keys, a motif or a suffix. <cprim.h> has the rules. */
#ifndef CPRIM_SEARCH_H
#define CPRIM_SEARCH_H

#include <cprim/core.h>

CPRIM_BEGIN_API

/* ---- Search: n is input.count, m is key.count ------------------------------------------------
 * Results are those of the C++ algorithms of the same names. Not found gives n, also when m > n.
 * Floats compare by value: -0 equals +0, and a NaN satisfies only NE. Input and key have the same
 * type, unless there is a predicate. CPRIM_EQ takes time linear in n + m on every input. The other
 * comparisons and predicates are fast on ordinary data, but can take n * m steps.
 *
 * The first four stream an input of 8 MiB or more that is in pageable memory, so it may be larger
 * than the device's. Up to 9 threads copy it through 32 MiB of pinned memory, which the context
 * keeps. The two pieces on the device come from the context too, even if you bring scratch. A
 * search stops copying at its match. */

/* The first position p at which input[p + j] OP key[j] for every j, like memmem. An empty key
 * gives 0.
 *
 *     input {1, 5, 2, 7}, key {2, 7}            position 2
 *     input {1, 5, 2, 7}, key {4}, CPRIM_GT     position 1
 *     input {1, 5, 2, 7}, key {7, 1}            position 4: not found */
cprim_status cprim_search(cprim_queue *queue, cprim_view input, cprim_view key, cprim_out position,
                          const cprim_options *options);
/* The start of the last match. An empty key gives n.
 *
 *     input "a:b:c", key ":"                    position 3 */
cprim_status cprim_find_end(cprim_queue *queue, cprim_view input, cprim_view key,
                            cprim_out position, const cprim_options *options);

/* How many matches there are. find_all also writes the first positions.count of them in ascending
 * order, and leaves the rest of `positions` as it was. Both its outputs are optional. An empty
 * key is INVALID_VALUE. find_all takes about n / 8 bytes of scratch, and either call with
 * NON_OVERLAPPING up to n / 3.
 *
 *     input "a:::b::", key "::"                 total 3, positions {1, 2, 5}
 *     the same with CPRIM_NON_OVERLAPPING       total 2, positions {1, 5} */
cprim_status cprim_count(cprim_queue *queue, cprim_view input, cprim_view key, cprim_out total,
                         const cprim_options *options);
cprim_status cprim_find_all(cprim_queue *queue, cprim_view input, cprim_view key,
                            cprim_out positions, cprim_out total, const cprim_options *options);

/* One search for each row of `input`. `keys` has one row, or one for each, and may lie inside the
 * input's own items. A position counts from its row's start, and not found gives the row's length.
 * CPRIM_EQ is linear in the rows' lengths, and with one key also in items plus rows. Of the items
 * in no row, only those near one are read, unless the rows share a key and cover much between them.
 * Scratch is 16 bytes a row, and with one key a byte for 8 items.
 *
 *     rows "a:", ":b" and "c::", key "::"       positions {2, 2, 1} */
cprim_status cprim_search_rows(cprim_queue *queue, cprim_rows input, cprim_rows keys,
                               cprim_out positions, const cprim_options *options);

/* ---- Runs, sets and neighbours ---------------------------------------------------------------
 * These compare items as the searches above do, give n if there is no match, and stop soon after
 * the first. */

/* The first position of `run` items in a row with input[p + j] OP value[0], like std::search_n.
 * `value` has one item. A run of 0 gives 0. The time does not grow with the run.
 *
 *     input {7, 1, 7, 7, 9}, value {7}, run 2               position 2
 *     input {7, 1, 7, 7, 9}, value {7}, run 3               position 5: not found
 *     input {7, 1, 7, 7, 9}, value {7}, run 3, CPRIM_GE     position 2 */
cprim_status cprim_search_n(cprim_queue *queue, cprim_view input, cprim_view value, size_t run,
                            cprim_out position, const cprim_options *options);
/* The first position p at which input[p] OP set[j] for some j, like strcspn. An empty set gives n.
 * CPRIM_EQ uses a hash table: time linear in n + m on average, and up to 32 m bytes of scratch. The
 * other comparisons are linear on packed scalars, and can take n * m steps on other input.
 *
 *     input "key = 1;", set ";="                position 4 */
cprim_status cprim_find_first_of(cprim_queue *queue, cprim_view input, cprim_view set,
                                 cprim_out position, const cprim_options *options);
/* The first position p at which input[p] OP input[p + 1], like std::adjacent_find.
 *
 *     input {1, 3, 3, 2}                        position 1
 *     input {1, 3, 3, 2}, CPRIM_GT              position 2: the last item that is in order */
cprim_status cprim_adjacent_find(cprim_queue *queue, cprim_view input, cprim_out position,
                                 const cprim_options *options);

/* ---- Many keys in one pass -------------------------------------------------------------------
 * Keys and input are of one integer scalar type, and the input is packed. Keys may differ in
 * length, repeat, and contain each other. A match is a pair of a position and a key's number. The
 * work at a position is bounded whatever the keys. find_all and count stream a large pageable input
 * as cprim_search does.
 *
 * Several keys may match at one position, so an output that counts them all must be wide enough for
 * n times the most that can. U64 always is. */

typedef struct cprim_keys cprim_keys;

/* Key k is row k of `rows`. The set has its own copy, serves any queue on that device, and may
 * outlive the context. CPRIM_IGNORE_CASE is given here. An empty key is INVALID_VALUE, and the
 * message has its number; a set of no keys matches nothing.
 *
 * A set has up to 2^26 keys, each of up to 1 MiB, and 2 GiB in all. It takes 12 bytes of device
 * memory for each of those bytes and at most 68 for each key, and a small set up to 4 MiB more.
 *
 * This call waits, and cannot be captured. A failure and a scratch query give NULL. */
cprim_status cprim_keys_create(cprim_queue *queue, cprim_rows rows, cprim_keys **keys,
                               const cprim_options *options);
/* Safe while calls and graphs still use it. It may wait for the device. NULL is fine. */
cprim_status cprim_keys_destroy(cprim_keys *keys);

/* Every match, by position and then by key. It writes the first positions.count of them, and the
 * true total. `which` is as long as `positions`, and all three are optional. With
 * CPRIM_NON_OVERLAPPING it takes the leftmost match, the longest there, and the lowest number among
 * equals, then goes on from its end, like grep -F -o. Scratch is about a sixteenth of the input's
 * bytes, and with that flag at most 3 bytes an item or 100 MiB more, up to 3 GiB.
 *
 *     input "abcd", keys "ab", "abcd", "b"      positions {0, 0, 1}, which {0, 1, 2}, total 3
 *     the same with CPRIM_NON_OVERLAPPING       positions {0}, which {1}, total 1 */
cprim_status cprim_keys_find_all(cprim_queue *queue, cprim_view input, const cprim_keys *keys,
                                 cprim_out positions, cprim_out which, cprim_out total,
                                 const cprim_options *options);
/* counts[k] is how many of those matches are of key k. Scratch is 16 bytes more for each key.
 *
 *     input "abab", keys "ab", "ba", "c"        counts {2, 1, 0}
 *     the same with CPRIM_NON_OVERLAPPING       counts {2, 0, 0} */
cprim_status cprim_keys_count(cprim_queue *queue, cprim_view input, const cprim_keys *keys,
                              cprim_out counts, const cprim_options *options);
/* For each row, of the matches that lie wholly inside it: the first one's position from the row's
 * start, its key, and how many there are. All three are optional. A row with no match gives its
 * length, the number of keys, and 0; with CPRIM_MINUS_ONE the first two are all ones. It reads all
 * the items, of which there are fewer than 2^38, and its time is linear in those and the rows'
 * lengths. Scratch is 24 bytes a row, and a byte for 32 bytes of items.
 *
 *     rows "xab", "a" and "bb", keys "ab", "b"  positions {1, 1, 0}, which {0, 2, 1},
 *                                               counts {2, 0, 2} */
cprim_status cprim_keys_search_rows(cprim_queue *queue, cprim_rows input, const cprim_keys *keys,
                                    cprim_out positions, cprim_out which, cprim_out counts,
                                    const cprim_options *options);

/* ---- Motifs: wildcards, classes and mismatches, in packed U8 ---------------------------------
 * A motif has 1 to 256 places, and each place accepts a set of bytes. It matches wherever at most
 * `mismatches` places reject their byte. motifs.md has the syntax. */

#define CPRIM_MOTIF_MAX_PLACES 256

typedef enum cprim_syntax {
    CPRIM_SYNTAX_TEXT = 0,   /* such as "id=[0-9a-f]?" */
    CPRIM_SYNTAX_HEX,        /* such as "4d 5a ?? 0?" */
    CPRIM_SYNTAX_DNA,        /* such as "ACGTRY{NGG}" */
    CPRIM_SYNTAX_DNA_REVERSE /* the reverse complement of such a motif, for the other strand */
} cprim_syntax;

typedef struct cprim_motif cprim_motif; /* in host memory, so it serves any device */

/* Bad text is INVALID_VALUE, and the sentence has the offset of the fault. */
cprim_status cprim_motif_create(const char *text, cprim_syntax syntax, uint32_t mismatches,
                                cprim_motif **motif);
/* Its places, which is also the length of a match. */
cprim_status cprim_motif_length(const cprim_motif *motif, size_t *length);
/* Safe once the calls that use it have returned: their work and graphs have a copy. NULL is fine.
 */
cprim_status cprim_motif_destroy(cprim_motif *motif);

/* Like cprim_find_all, and it streams pageable input in the same way. Beside each position it
 * writes that match's mismatches, as any integer type. All three outputs are optional. `mismatches`
 * is as long as `positions`; without those, it takes 8 bytes of scratch for each of its items. With
 * CPRIM_IGNORE_CASE a letter stands for both its cases, so [^a] rejects A too. The search takes the
 * same time on any data, and the list adds time for each match.
 *
 *     input "ACGTAGGtCGTCGG", DNA "ACGT{NGG}", 1    positions {0, 7}, mismatches {0, 1}, total 2 */
cprim_status cprim_motif_find_all(cprim_queue *queue, cprim_view input, const cprim_motif *motif,
                                  cprim_out positions, cprim_out mismatches, cprim_out total,
                                  const cprim_options *options);

/* ---- Many motifs in one pass -----------------------------------------------------------------
 * Each motif keeps its own length, syntax and mismatches, and matches as it would alone. The input
 * is as for cprim_motif_find_all. Motifs that are specific enough to be looked up share one pass,
 * as guides of 20 bases with up to 5 mismatches do. Each of the others costs a pass of its own. */

typedef struct cprim_motif_set cprim_motif_set;

/* The set has its own copy of up to 2^22 motifs, serves any queue on that device, and may outlive
 * the context. It takes at most 16 KiB of device memory a motif, plus 1 MiB. CPRIM_IGNORE_CASE is
 * given here. A NULL motif is refused by its number; a set of none matches nothing.
 *
 * This call waits, and cannot be captured. A failure and a scratch query give NULL. */
cprim_status cprim_motif_set_create(cprim_queue *queue, cprim_motif *const *motifs, size_t count,
                                    cprim_motif_set **set, const cprim_options *options);
/* Safe while calls and graphs still use it. It may wait for the device. NULL is fine. */
cprim_status cprim_motif_set_destroy(cprim_motif_set *set);

/* Every match, by position and then by motif. It writes as many as the first output that is wanted
 * has room for, and the true total. All four outputs are optional; `total` must be wide enough for
 * n times the number of motifs. Scratch is 18 bytes for each item of room and each motif, plus 33
 * MiB.
 *
 *     input "ACGT", DNA "CG", and "CC" with 1   positions {0, 1, 1}, which {1, 0, 1},
 *                                               mismatches {1, 0, 1}, total 3 */
cprim_status cprim_motif_set_find_all(cprim_queue *queue, cprim_view input,
                                      const cprim_motif_set *set, cprim_out positions,
                                      cprim_out which, cprim_out mismatches, cprim_out total,
                                      const cprim_options *options);
/* counts[k] is how many matches motif k has: {1, 2} above. Scratch is 8 bytes a motif. */
cprim_status cprim_motif_set_count(cprim_queue *queue, cprim_view input, const cprim_motif_set *set,
                                   cprim_out counts, const cprim_options *options);

/* ---- Longest suffix: prompt lookup for speculative decoding ---------------------------------- */

/* For each row of packed integers, the longest suffix of `shortest` to `longest` items that also
 * starts earlier in the row; the two may overlap. It gives the earliest such start, counted from
 * the row's own, and the suffix's length. With none, it gives the row's length and 0.
 * 1 <= shortest <= longest.
 *
 * `drafts` has the input's type, and k = drafts.count / rows items for each row: those that follow
 * that occurrence, up to the row's end, and then all ones. All three outputs are optional.
 *
 *     row {1, 2, 9, 1, 2, 7, 1, 2}, 1 to 3, k 4     position 0, length 2, draft {9, 1, 2, 7}
 *     the same with CPRIM_LATEST                    position 3, length 2, draft {7, 1, 2, -1} */
cprim_status cprim_longest_suffix(cprim_queue *queue, cprim_rows input, size_t shortest,
                                  size_t longest, cprim_out positions, cprim_out lengths,
                                  cprim_out drafts, const cprim_options *options);

CPRIM_END_API

#endif
