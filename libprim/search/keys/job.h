/* What the kernels that search for a set of keys are given. */
#ifndef CPRIM_SEARCH_KEYS_JOB_H
#define CPRIM_SEARCH_KEYS_JOB_H

#include "device/prefix_sums.h"
#include "search/common/matches.h"
#include "search/keys/set.h"
#include "search/keys/tuning.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A match in a row is kept as its distance from the end and its key, in one word. */
#define CPRIM_MOST_KEY_ROW_ITEMS (UINT64_MAX / CPRIM_MOST_KEYS + 0ULL)

enum {
    /* The input that a word of the candidate bitmap stands for: a bit for 4 bytes. */
    CPRIM_CANDIDATE_WORD_BYTES = 256
};

typedef struct cprim_key_job {
    cprim_keys set;
    cprim_view input;
    cprim_comparison how;
    /* Bit i is set if a key's last byte may be in the i-th aligned word of memory, counted from
     * `skew` bytes before the input. */
    uint64_t *candidates;
    uint64_t candidate_words;
    uint32_t skew;

    uint64_t starts, segment_starts, segments;
    uint32_t compute_units;
    uint32_t filter_blocks; /* for each of them */
    cprim_search_counters *counters;
} cprim_key_job;

/* For each original: how often it was the longest key at a position, and how often it was a proper
 * prefix of that. Both start as zeros. */
typedef struct cprim_key_histogram {
    unsigned long long *longest, *as_prefix;
} cprim_key_histogram;

typedef struct cprim_key_listing {
    cprim_listing matches;
    cprim_out which; /* it may have no data */
} cprim_key_listing;

/* What the chunks so far leave for the next. */
typedef struct cprim_key_carry {
    uint64_t entry; /* its first starts that the last match covers */
    uint64_t matches;
} cprim_key_carry;

/* One chunk of a search without overlap, which has fewer than 2^31 starts. See non_overlapping.hip.
 */
typedef struct cprim_key_greedy {
    /* See longest_keys.hpp. A segment has a multiple of 32 starts, unless it is the last. */
    uint32_t *keys, *has_key;
    /* For each segment: its first start with a key, or else its end rounded up to 32. */
    uint32_t *firsts;

    uint32_t stretch_starts, stretches; /* a stretch is a whole number of segments */
    uint32_t *anchors;
    cprim_prefix_sums sums; /* of the stretches */

    uint32_t *needs_tree;
    cprim_greedy tree; /* each of its segments is CPRIM_TREE_STRETCHES stretches */

    const cprim_key_carry *carry; /* NULL in the first chunk */
    cprim_key_carry *next_carry;
    uint64_t origin;  /* of the chunk in the piece */
    uint64_t *resume; /* in the piece */
} cprim_key_greedy;

/* A row that is cut into segments. */
typedef struct cprim_long_row {
    cprim_listed_row listed;
    unsigned long long matches;
} cprim_long_row;

typedef struct cprim_key_rows {
    cprim_rows input;
    cprim_out positions, which, counts; /* each may have no data */
    bool gives_all_ones;
    uint64_t first, count; /* of this batch */
    cprim_long_row *list;
} cprim_key_rows;

/* Fills the candidate bitmap, which all the others read. */
hipError_t cprim_launch_key_filter(const cprim_key_job *job, hipStream_t stream);

hipError_t cprim_launch_key_histogram(const cprim_key_job *job,
                                      const cprim_key_histogram *histogram, hipStream_t stream);
/* With `overlapping`, a match of a key is one of its prefixes and copies too. */
hipError_t cprim_launch_key_counts(const cprim_keys *set, const cprim_key_histogram *histogram,
                                   bool overlapping, const cprim_out *counts, hipStream_t stream);
hipError_t cprim_launch_key_list(const cprim_key_job *job, const cprim_prefix_sums *sums,
                                 const cprim_key_listing *listing, hipStream_t stream);
hipError_t cprim_launch_key_anchors(const cprim_key_job *job, const cprim_key_greedy *greedy,
                                    hipStream_t stream);
/* Lists the matches that it takes, and with histogram->longest also counts them there. */
hipError_t cprim_launch_key_greedy(const cprim_key_job *job, const cprim_key_greedy *greedy,
                                   const cprim_key_listing *listing,
                                   const cprim_key_histogram *histogram, hipStream_t stream);
hipError_t cprim_launch_key_rows(const cprim_key_job *job, const cprim_key_rows *rows,
                                 hipStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
