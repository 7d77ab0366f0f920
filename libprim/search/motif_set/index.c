#include "search/motif_set/index.h"

#include "runtime/sizes.h"
#include "search/motif/pattern.h"
#include "search/motif_set/seeds.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* What cprim.h allows a motif, less its member and seeds. */
    MOTIF_BYTES = 16 * 1024 - 512,
    /* A key has up to two buckets. */
    KEY_BYTES = sizeof(cprim_seed_key) + 2 * sizeof(uint32_t),
    MOST_KEYS = 1 << 28,
    /* Every tile goes through all the shapes. Later seeds do without guards. */
    MOST_GUARDED_SHAPES = 256
};

static cprim_status reserve(cprim_host_array *array, size_t more) {
    if (array->bytes + more > array->room) {
        const size_t room = larger(2 * array->room, array->bytes + more);
        void *const data = realloc(array->data, room);
        if (data == NULL) {
            return cprim_need_memory(NULL, "a set of motifs");
        }
        array->data = data;
        array->room = room;
    }
    return CPRIM_SUCCESS;
}

/* With no `from`, it appends zeros. */
static cprim_status append(cprim_host_array *array, const void *from, size_t bytes) {
    if (bytes == 0) {
        return CPRIM_SUCCESS;
    }
    CPRIM_TRY(reserve(array, bytes));
    char *const to = (char *)array->data + array->bytes;
    if (from != NULL) {
        memcpy(to, from, bytes);
    } else {
        memset(to, 0, bytes);
    }
    array->bytes += bytes;
    return CPRIM_SUCCESS;
}

static cprim_status append_record(cprim_host_index *index, const void *from, size_t bytes,
                                  uint32_t *unit) {
    cprim_host_array *const records = &index->arrays[CPRIM_RECORDS];
    *unit = (uint32_t)(records->bytes / CPRIM_MEMBER_UNIT);
    CPRIM_TRY(append(records, from, bytes));
    return append(records, NULL, round_up(bytes, CPRIM_MEMBER_UNIT) - bytes);
}

/* Gives the number of shapes if it is none of them. */
static uint16_t find_shape(const cprim_host_index *index, const cprim_seed_shape *shape) {
    const cprim_seed_shape *const shapes = index->arrays[CPRIM_SHAPES].data;
    uint16_t number = 0;
    while (number < index->sizes.shape_count &&
           memcmp(&shapes[number], shape, sizeof *shape) != 0) {
        number++;
    }
    return number;
}

static cprim_status enter_shape(cprim_host_index *index, cprim_seed_shape shape, uint16_t *number) {
    const uint32_t count = index->sizes.shape_count;
    *number = find_shape(index, &shape);
    if (*number == count && count >= MOST_GUARDED_SHAPES) {
        shape = (cprim_seed_shape){.width = shape.width};
        *number = find_shape(index, &shape);
    }
    if (*number < count) {
        return CPRIM_SUCCESS;
    }
    index->sizes.shape_count++;
    return append(&index->arrays[CPRIM_SHAPES], &shape, sizeof shape);
}

static cprim_status add_seed(cprim_host_index *index, const cprim_coded_motif *motif,
                             cprim_seeding seeding, uint32_t number) {
    cprim_host_array *const seeds = &index->arrays[CPRIM_SEEDS];
    const cprim_seed_shape shape = cprim_shape_of_seed(motif, seeding, number);
    cprim_seed seed = cprim_describe_seed(motif, seeding, number);
    seed.motif = index->sizes.count;
    CPRIM_TRY(enter_shape(index, shape, &seed.shape));
    const cprim_seed_shape *const shapes = index->arrays[CPRIM_SHAPES].data;
    uint32_t *const filter = index->arrays[CPRIM_SEED_FILTER].data;

    uint32_t keys[MOTIF_BYTES / KEY_BYTES];
    const size_t count = cprim_list_seed_keys(motif, seeding, number, keys);
    for (size_t i = 0; i < count; i++) {
        const cprim_seed_key key = {CPRIM_KEY_HASH(keys[i], seed.shape),
                                    (uint32_t)(seeds->bytes / sizeof seed)};
        CPRIM_TRY(append(&index->arrays[CPRIM_SEED_KEYS], &key, sizeof key));
        if (shapes[seed.shape].guard_count == 0) {
            filter[CPRIM_SEED_FILTER_WORD(key.hash)] |= CPRIM_SEED_FILTER_MASK(key.hash);
        }
    }
    return append(seeds, &seed, sizeof seed);
}

static cprim_status add_motif(cprim_host_index *index, const cprim_motif *motif, bool fold_case,
                              size_t most_keys) {
    cprim_motif_index *const sizes = &index->sizes;
    cprim_places places;
    cprim_motif_tests tests;
    uint8_t tables[CPRIM_MOST_GROUPS * 256];
    CPRIM_TRY(cprim_read_motif(motif, fold_case, &places, &tests));
    cprim_make_class_tests(&places, &tests, tables);
    const size_t quads = tests.group_count != 0 ? tests.groups[tests.group_count - 1].end : 0;
    const size_t test_bytes = offsetof(cprim_motif_tests, quads) + quads * sizeof(cprim_quad);
    const size_t table_bytes = (size_t)tests.group_count * 256;

    const cprim_coded_motif coded = cprim_code_motif(&places, tests.mismatches);
    const size_t affordable = (MOTIF_BYTES - test_bytes - table_bytes) / KEY_BYTES;
    cprim_set_member member = {.seeding =
                                   cprim_choose_seeds(&coded, smaller(most_keys, affordable))};
    CPRIM_TRY(append_record(index, &tests, test_bytes, &member.tests));
    CPRIM_TRY(append_record(index, tables, table_bytes, &member.tables));
    CPRIM_TRY(append(&index->arrays[CPRIM_MEMBERS], &member, sizeof member));
    for (uint32_t number = 0; number < member.seeding.count; number++) {
        CPRIM_TRY(add_seed(index, &coded, member.seeding, number));
    }
    if (member.seeding.count == 0) {
        CPRIM_TRY(append(&index->arrays[CPRIM_UNSEEDED], &sizes->count, sizeof sizes->count));
        sizes->unseeded_count++;
    }
    sizes->shortest =
        sizes->count == 0 ? tests.length : (uint32_t)smaller(sizes->shortest, tests.length);
    sizes->longest = (uint32_t)larger(sizes->longest, tests.length);
    sizes->most_mismatches = (uint32_t)larger(sizes->most_mismatches, tests.mismatches);
    sizes->count++;
    return CPRIM_SUCCESS;
}

/* A counting sort of the keys. */
static cprim_status fill_buckets(cprim_host_index *index) {
    cprim_host_array *const array = &index->arrays[CPRIM_SEED_KEYS];
    const size_t count = array->bytes / sizeof(cprim_seed_key);
    uint32_t bits = 1;
    while ((size_t)1 << bits < count) {
        bits++;
    }
    index->sizes.bucket_bits = bits;
    const size_t bucket_count = (size_t)1 << bits;
    CPRIM_TRY(append(&index->arrays[CPRIM_BUCKETS], NULL, (bucket_count + 1) * sizeof(uint32_t)));
    uint32_t *const bounds = index->arrays[CPRIM_BUCKETS].data;
    const cprim_seed_key *const keys = array->data;
    for (size_t i = 0; i < count; i++) {
        bounds[keys[i].hash >> (32 - bits)]++;
    }
    for (size_t i = 0; i < bucket_count; i++) {
        bounds[i + 1] += bounds[i];
    }
    cprim_seed_key *const sorted = malloc(larger(array->bytes, 1));
    CPRIM_TRY(cprim_need_memory(sorted, "a set of motifs"));
    for (size_t i = 0; i < count; i++) {
        sorted[--bounds[keys[i].hash >> (32 - bits)]] = keys[i];
    }
    free(array->data);
    *array = (cprim_host_array){sorted, array->bytes, array->bytes};
    return CPRIM_SUCCESS;
}

cprim_status cprim_index_motifs(cprim_motif *const *motifs, size_t count, bool fold_case,
                                cprim_host_index *index) {
    CPRIM_TRY(append(&index->arrays[CPRIM_SEED_FILTER], NULL,
                     CPRIM_SEED_FILTER_WORDS * sizeof(uint32_t)));
    for (size_t i = 0; i < count; i++) {
        CPRIM_TRY(add_motif(index, motifs[i], fold_case, MOST_KEYS / count));
    }
    return fill_buckets(index);
}

void cprim_free_host_index(cprim_host_index *index) {
    for (size_t i = 0; i < CPRIM_INDEX_ARRAYS; i++) {
        free(index->arrays[i].data);
    }
}
