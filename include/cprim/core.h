/* What every call needs: statuses, queues, views and options. <cprim.h> has the rules. */
#ifndef CPRIM_CORE_H
#define CPRIM_CORE_H

#include <stddef.h>
#include <stdint.h>

/* What stands between these has C linkage, and is exported. */
#ifdef __cplusplus
#define CPRIM_BEGIN_API                                                                            \
    extern "C" {                                                                                   \
    _Pragma("GCC visibility push(default)")
#define CPRIM_END_API                                                                              \
    _Pragma("GCC visibility pop")                                                                  \
    }
#else
#define CPRIM_BEGIN_API _Pragma("GCC visibility push(default)")
#define CPRIM_END_API _Pragma("GCC visibility pop")
#endif

CPRIM_BEGIN_API

/* ---- Errors ---------------------------------------------------------------------------------- */

typedef enum cprim_status {
    CPRIM_SUCCESS = 0,
    CPRIM_ERROR_NULL_HANDLE = 1,         /* a context, queue or event is NULL */
    CPRIM_ERROR_NULL_POINTER = 2,        /* a result pointer, or data with a count, is NULL */
    CPRIM_ERROR_INVALID_ENUM = 3,        /* unknown type, comparison or flag bit */
    CPRIM_ERROR_INVALID_VALUE = 4,       /* any other bad argument */
    CPRIM_ERROR_INVALID_DEVICE = 5,      /* no such device here, or memory of another device */
    CPRIM_ERROR_INVALID_QUEUE_FLAGS = 6, /* flags that contradict each other */
    CPRIM_ERROR_UNSUPPORTED = 7,         /* not on this device, or not during a capture */
    CPRIM_ERROR_NO_DEVICE = 8,           /* no GPU or usable driver, or the GPU is taken */
    CPRIM_ERROR_NO_KERNEL = 9,           /* the library was not built for this GPU */
    CPRIM_ERROR_OUT_OF_MEMORY = 10,      /* the handles stay usable */
    CPRIM_ERROR_TIMEOUT = 11,
    CPRIM_ERROR_DEVICE_FAULT = 12 /* a kernel or the GPU's runtime failed */
} cprim_status;

/* The constant's name, such as "CPRIM_ERROR_TIMEOUT". Never NULL. */
const char *cprim_status_name(cprim_status status);
/* This thread's latest failure as a sentence: the call, the argument, its value, the remedy. It is
 * empty before the first failure, and a call that succeeds leaves it alone. */
const char *cprim_last_error(void);
/* The CPRIM_VERSION of the library that is linked. */
const char *cprim_version(void);
/* "amd", "nvidia" or "host". `host` runs the kernels on the CPU and uses no GPU. */
const char *cprim_platform(void);

/* ---- Devices --------------------------------------------------------------------------------- */

/* With no GPU or no driver, the count is 0 and the call succeeds. */
cprim_status cprim_device_count(int *count);

typedef struct cprim_device_info {
    size_t size; /* set this to sizeof(cprim_device_info) first */
    char name[256];
    char architecture[64]; /* such as "gfx90a" or "sm_90" */
    char bus_id[32];       /* such as "0000:3b:00.0" */
    uint64_t memory_bytes;
    uint32_t wave_width;
    uint32_t compute_units;
} cprim_device_info;
cprim_status cprim_device_describe(int device, cprim_device_info *info);

/* The CPRIM_QUEUE_ flags that the device supports. */
cprim_status cprim_device_queue_flags(int device, uint32_t *supported);

/* ---- Contexts, queues and events -------------------------------------------------------------
 * A call that makes a handle sets it to NULL on failure. Destroying NULL succeeds. */

typedef struct cprim_context cprim_context; /* a set of devices, and their pools of scratch */
typedef struct cprim_queue cprim_queue;     /* where calls run, on one device */
typedef struct cprim_event cprim_event;     /* a point in a queue's work */

/* NULL and 0 take every device. One costs nothing until a queue is made on it. */
cprim_status cprim_context_create(const int *devices, size_t count, cprim_context **context);
/* Its queues keep it alive. On AMD its end does what cprim_context_release_captures does; elsewhere
 * graphs may outlive it. */
cprim_status cprim_context_destroy(cprim_context *context);
/* Frees the context's idle scratch and staging memory, and says how much (`bytes` may be NULL). It
 * does not touch what graphs hold. Nor does it wait for the context's calls: since freeing waits
 * for the device, it passes over a device on which they may still be running. Finish the queues
 * first to get everything back. */
cprim_status cprim_context_trim(cprim_context *context, size_t *bytes);
/* Says that no graph captured so far will run again, and frees what those hold. Only AMD needs
 * this, because HIP does not say when a graph is gone. Elsewhere a graph lets go by itself, once it
 * and all its instances are destroyed. */
cprim_status cprim_context_release_captures(cprim_context *context);

/* With no flags, calls run in order on a stream of the queue's own. Like one from hipStreamCreate,
 * it is ordered with the null stream in both directions: a call sees what an earlier hipMemcpy
 * wrote, and a later hipMemcpy sees what the call wrote. All flags but the last have Unified
 * Runtime's bits. */
enum {
    CPRIM_QUEUE_OUT_OF_ORDER = 0x001,         /* calls overlap; `after` and barriers order them */
    CPRIM_QUEUE_PROFILING = 0x002,            /* allows cprim_event_duration */
    CPRIM_QUEUE_ON_DEVICE = 0x004,            /* unsupported */
    CPRIM_QUEUE_ON_DEVICE_DEFAULT = 0x008,    /* unsupported */
    CPRIM_QUEUE_DISCARD_EVENTS = 0x010,       /* `done` and cprim_event_record are refused */
    CPRIM_QUEUE_PRIORITY_LOW = 0x020,         /* the device's lowest stream priority */
    CPRIM_QUEUE_PRIORITY_HIGH = 0x040,        /* and its highest */
    CPRIM_QUEUE_SUBMISSION_BATCHED = 0x080,   /* a hint: work is submitted at once */
    CPRIM_QUEUE_SUBMISSION_IMMEDIATE = 0x100, /* a hint, likewise */
    CPRIM_QUEUE_USE_DEFAULT_STREAM = 0x200,   /* the work goes on the null stream */
    CPRIM_QUEUE_SYNC_WITH_DEFAULT_STREAM = 0x400, /* the same as the default */
    CPRIM_QUEUE_LOW_POWER_EVENTS = 0x800,         /* waits sleep and do not spin */
    CPRIM_QUEUE_NON_BLOCKING = 0x10000            /* not ordered with the null stream */
};

/* Checks, in this order: `queue` (NULL_POINTER), `context` (NULL_HANDLE), unknown bits
 * (INVALID_ENUM), flags that contradict (INVALID_QUEUE_FLAGS), a device outside the context
 * (INVALID_DEVICE), flags that the device lacks (UNSUPPORTED). These contradict: LOW with HIGH,
 * BATCHED with IMMEDIATE, PROFILING with DISCARD_EVENTS, USE_DEFAULT_STREAM with OUT_OF_ORDER or a
 * priority, and NON_BLOCKING with USE_DEFAULT_STREAM or SYNC_WITH_DEFAULT_STREAM. */
cprim_status cprim_queue_create(cprim_context *context, int device, uint32_t flags,
                                cprim_queue **queue);
/* `stream` is the application's hipStream_t or cudaStream_t on `device`, and stays the
 * application's. NULL is the null stream; the per-thread stream is refused. The queue's flags are
 * 0. Wrapping is cheap enough to do for each call: scratch comes from the context's pool. */
cprim_status cprim_queue_wrap(cprim_context *context, int device, void *stream,
                              cprim_queue **queue);
/* The queue's hipStream_t or cudaStream_t. An OUT_OF_ORDER queue has several, and refuses. */
cprim_status cprim_queue_stream(cprim_queue *queue, void **stream);
/* Exactly what the queue was made with. */
cprim_status cprim_queue_flags(const cprim_queue *queue, uint32_t *flags);
cprim_status cprim_queue_device(const cprim_queue *queue, int *device);
cprim_status cprim_queue_context(const cprim_queue *queue, cprim_context **context);
/* Later calls on the queue start after all earlier ones. The host does not wait. */
cprim_status cprim_queue_barrier(cprim_queue *queue);
/* Waits for the queue's work. A fault on the device surfaces at a wait, as DEVICE_FAULT. */
cprim_status cprim_queue_finish(cprim_queue *queue);
/* Waits for the queue's work, unless the stream is the application's. The handle is gone even if
 * that wait reports a fault. While its own stream is being captured, the queue refuses and stays.
 */
cprim_status cprim_queue_destroy(cprim_queue *queue);

#define CPRIM_FOREVER UINT64_MAX
/* Marks everything now on the queue, the application's own kernels included. */
cprim_status cprim_event_record(cprim_queue *queue, cprim_event **event);
/* TIMEOUT leaves the event usable. A timeout of 0 only asks. */
cprim_status cprim_event_wait(cprim_event *event, uint64_t timeout_ns);
/* Waits for the `done` event of a call on a PROFILING queue, and gives the call's time on the
 * device. An event from cprim_event_record spans no call, and gives 0. */
cprim_status cprim_event_duration(cprim_event *event, uint64_t *ns);
/* Does not wait. Calls that were given the event in `after` still wait for its work. */
cprim_status cprim_event_destroy(cprim_event *event);

/* ---- Memory ----------------------------------------------------------------------------------
 * For convenience: memory from hipMalloc, cudaMalloc or a framework works as well. */

typedef enum cprim_memory { CPRIM_MEMORY_DEVICE = 0, CPRIM_MEMORY_PINNED = 1 } cprim_memory;
/* The contents are undefined. Zero bytes, and any failure, give NULL. */
cprim_status cprim_alloc(cprim_queue *queue, cprim_memory kind, size_t bytes, void **pointer);
/* Waits for the queue's earlier work, then frees; if the wait fails, it does not. NULL is fine. */
cprim_status cprim_free(cprim_queue *queue, void *pointer);

/* ---- Data ------------------------------------------------------------------------------------ */

typedef uint32_t cprim_type; /* a scalar in the low byte, a field count above it; 0 is invalid */
/* clang-format off */
enum {
    CPRIM_U8 = 1, CPRIM_I8, CPRIM_U16, CPRIM_I16, CPRIM_U32, CPRIM_I32, CPRIM_U64, CPRIM_I64,
    CPRIM_F16, CPRIM_BF16, CPRIM_F32, CPRIM_F64
};
/* clang-format on */
/* A struct or array of 1 to 256 fields of one scalar type: equal field by field, ordered
 * lexicographically (the first fields that are not equal decide). A tuple of one field is its
 * scalar. */
#define CPRIM_TUPLE(scalar, fields) ((cprim_type)(scalar) | ((cprim_type)(fields) - 1u) << 8)
/* Any other item of 1 to 2048 bytes. It can be moved, but has no comparison of its own. */
#define CPRIM_OPAQUE(bytes) CPRIM_TUPLE(0xff, bytes)

/* Items to read. `data` and `stride` must be aligned for the scalar. */
typedef struct cprim_view {
    const void *data;
    size_t count;
    ptrdiff_t stride; /* bytes from item to item; may be negative; 0 only for a single item */
    cprim_type type;
    cprim_type index_type;        /* U32, I32, U64 or I64 */
    const void *indices;          /* if set, item i is item indices[i] of `data`, */
    size_t extent;                /* which has this many items; an index outside is clamped */
    const uint64_t *actual_count; /* if set: see cprim_first */
    uint64_t reserved[1];         /* zero */
} cprim_view;

/* Packed items to write. */
typedef struct cprim_out {
    void *data;
    size_t count;
    cprim_type type;      /* positions and counts may be U32, I32, U64 or I64 */
    uint64_t reserved[2]; /* zero */
} cprim_out;

/* Row r is items[begins[r] .. ends[r]). For an Arrow offsets array, ends is begins + 1. The bounds
 * are U32, I32, U64 or I64. They may live on the device, so they are clamped to the items, and
 * begin > end is an empty row. Rows may overlap, and come in any order. */
typedef struct cprim_rows {
    cprim_view items, begins, ends;
} cprim_rows;

/* These build a packed view and an output. The first two take the type from the pointer, for the
 * integer types, float and double; plain char is U8, and void does not compile.
 *
 *     cprim_view column = CPRIM_VIEW(&matrix[0][3], rows);
 *     column.stride = sizeof matrix[0]; */
#define CPRIM_VIEW(pointer, count) cprim_make_view(CPRIM_TYPE_OF(pointer), pointer, count)
#define CPRIM_OUT(pointer, count) cprim_make_out(CPRIM_TYPE_OF(pointer), pointer, count)
#define CPRIM_VIEW_AS(type, pointer, count) cprim_make_view(type, pointer, count)
#define CPRIM_OUT_AS(type, pointer, count) cprim_make_out(type, pointer, count)
/* Stands for an output that you do not want, wherever a call says "optional". */
#define CPRIM_NO_OUT cprim_make_out(0, NULL, 0)

/* A view whose length is still on the device. It has min(view.count, *actual_count) items, as that
 * stands when the call runs. So one call's `total` is the next one's length, and a whole pipeline
 * is one graph with no wait:
 *
 *     cprim_select(queue, x, x, limit, CPRIM_OUT(kept, n), CPRIM_OUT(total, 1), &greater);
 *     cprim_reduce(queue, cprim_first(CPRIM_VIEW(kept, n), total), CPRIM_ADD, sum, NULL);
 *
 * `count` still sizes the scratch and the outputs, and output items past the actual count keep
 * their values, but for the positions of a top-k. Views that must be equally long take the least of
 * their actual counts. In rows, those of the bounds give the number of rows.
 *
 * The calls of sort.h, scan.h, select.h, histogram.h and transform.h take it. So do the `values` of
 * the sorted searches, and the rows of cprim_search_rows. Any other operand is UNSUPPORTED with it.
 */
static inline cprim_view cprim_first(cprim_view view, const uint64_t *actual_count) {
    view.actual_count = actual_count;
    return view;
}

/* ---- Arithmetic --------------------------------------------------------------------------------
 * It is done in the output's type, which is the input's or a wider one that holds all its values.
 * So U8 flags add up in a U64, and an I64 output for U64 input is refused. Integers wrap. F16 and
 * BF16 are computed in at least F32, and rounded once. MIN and MAX give NaN if they meet one, and
 * put -0 below +0. The result of no items is the identity: 0, 1, all ones, or the type's largest or
 * smallest value, which for floats is infinite.
 *
 * A float result depends only on the values passed: not on the run, the addresses, the card or the
 * width of its waves. A sum of F32 is off by at most 1e-5 of the sum of the magnitudes, at any
 * length. cprim_scatter is the one exception to both.
 *
 * Floats are not combined from left to right, but in groups. So a product may overflow or vanish on
 * its way where a plain loop's would not, and the running sums of positive floats may fall by their
 * last bits; a second scan with MAX makes them ascend. A sum of zeros is +0. */
typedef enum cprim_op {
    CPRIM_ADD = 1,
    CPRIM_MULTIPLY,
    CPRIM_MIN,
    CPRIM_MAX,
    CPRIM_AND, /* these three are for integers */
    CPRIM_OR,
    CPRIM_XOR,
    CPRIM_SUBTRACT, /* these five are for cprim_transform only */
    CPRIM_DIVIDE,
    CPRIM_REMAINDER,
    CPRIM_SHIFT_LEFT,
    CPRIM_SHIFT_RIGHT,
    CPRIM_ASSIGN /* for cprim_scatter only */
} cprim_op;

/* ---- Options: NULL means the defaults, and so does a zero field ------------------------------
 *
 * Every call takes CPRIM_SYNCHRONOUS, the scratch fields, `after` and `done`. Calls that have no
 * use for a hint ignore it. The rest change results, and a call that lacks one refuses it:
 *
 *                                 compare, BITWISE,   predicate   flag or field of its own
 *                                 IGNORE_CASE
 *     search, find_end            yes                 yes         MINUS_ONE
 *     count, find_all             yes                 yes         NON_OVERLAPPING
 *     keys_create                 IGNORE_CASE         -           -
 *     keys_find_all, keys_count   -                   -           NON_OVERLAPPING
 *     keys_search_rows            -                   -           MINUS_ONE
 *     motif_find_all              IGNORE_CASE         -           NON_OVERLAPPING
 *     motif_set_create            IGNORE_CASE         -           -
 *     the searches for such a set -                   -           -
 *     longest_suffix              -                   -           MINUS_ONE, LATEST
 *     the other searches          yes                 -           MINUS_ONE
 *     sorted searches             -                   yes         DESCENDING, index
 *     index_create                -                   -           DESCENDING
 *     sorts, top-k, merge         -                   -           DESCENDING
 *     select, partition           yes                 -           -
 *     the three scans             -                   -           EXCLUSIVE
 *     all others                  -                   -           -
 */

/* Always applied as (input item) OP (key item). */
typedef enum cprim_compare {
    CPRIM_EQ = 0,
    CPRIM_NE,
    CPRIM_LT,
    CPRIM_LE,
    CPRIM_GT,
    CPRIM_GE
} cprim_compare;

enum {
    CPRIM_SYNCHRONOUS = 0x01,     /* for debugging: wait after each launch, name one that fails */
    CPRIM_BITWISE = 0x02,         /* EQ and NE compare floats by their bits */
    CPRIM_IGNORE_CASE = 0x04,     /* EQ and NE on U8 fold ASCII letters */
    CPRIM_NON_OVERLAPPING = 0x08, /* count and find_all take matches greedily from the left */
    CPRIM_DESCENDING = 0x10,      /* the order of sorted keys is the reverse */
    CPRIM_MINUS_ONE = 0x20,       /* "not found" gives all ones, which is -1 in a signed output */
    CPRIM_LATEST = 0x40,          /* longest_suffix takes the latest occurrence, not the earliest */
    CPRIM_EXCLUSIVE = 0x80        /* a scan leaves out the item itself */
};

typedef struct cprim_predicate cprim_predicate; /* made with <cprim/predicate.hpp> */
typedef struct cprim_index cprim_index;

typedef struct cprim_options {
    size_t size; /* sizeof(cprim_options) as the caller compiled it, so that the struct can grow */
    cprim_compare compare;
    uint32_t flags;
    const cprim_predicate *predicate; /* the caller's own comparison, in place of `compare` */
    const void *predicate_data;       /* handed to it; device or pinned memory */
    const cprim_index *index;         /* a prebuilt index of the sorted input */

    /* Hints for search. Any value is fine: they may change speed, never results. */
    uint32_t block_size;       /* threads that work on a tile together */
    uint32_t items_per_thread; /* the least input for each thread, so more means a smaller grid */
    uint32_t shared_key_bytes; /* how much of a long key goes into the table that skips input */

    size_t *scratch_needed; /* if set, check the call, write the size (never 0), and run nothing */
    void *scratch;          /* device memory to use in place of the queue's; any alignment, */
    size_t scratch_bytes;   /* any contents */

    cprim_event *const *after; /* start once these are complete, on whichever queue or device */
    size_t after_count;
    cprim_event **done; /* receives an event for this call, yours to destroy; a failure or a
                           scratch query leaves it alone */
} cprim_options;

/* A size of 0 is refused, and so is a larger struct than this library knows unless its extra bytes
 * are 0.
 *
 *     cprim_options options = CPRIM_OPTIONS_INIT;
 *     options.compare = CPRIM_GE; */
#define CPRIM_OPTIONS_INIT                                                                         \
    {sizeof(cprim_options), CPRIM_EQ, 0, NULL, NULL, NULL, 0, 0, 0, NULL, NULL, 0, NULL, 0, NULL}

CPRIM_END_API

/* ---- What the macros are made of ------------------------------------------------------------- */

/* The bytes in one item, or 0 if `type` is not a type. */
static inline size_t cprim_type_size(cprim_type type) {
    const size_t fields = (size_t)(type >> 8) + 1;
    const size_t scalar_bytes[] = {0, 1, 1, 2, 2, 4, 4, 8, 8, 2, 2, 4, 8};
    if ((type & 0xff) == 0xff) {
        return fields <= 2048 ? fields : 0;
    }
    return (type & 0xff) <= CPRIM_F64 && fields <= 256 ? fields * scalar_bytes[type & 0xff] : 0;
}

static inline cprim_view cprim_make_view(cprim_type type, const void *data, size_t count) {
    const cprim_view view = {data, count, (ptrdiff_t)cprim_type_size(type), type, 0, NULL, 0,
                             NULL, {0}};
    return view;
}

static inline cprim_out cprim_make_out(cprim_type type, void *data, size_t count) {
    const cprim_out out = {data, count, type, {0, 0}};
    return out;
}

/* The unsigned type of this size; each signed type follows its unsigned twin. */
#define CPRIM_UNSIGNED_OF(c_type)                                                                  \
    (sizeof(c_type) == 8 ? CPRIM_U64 : sizeof(c_type) == 4 ? CPRIM_U32 : CPRIM_U16)
/* clang-format off */
#define CPRIM_C_TYPES(X)                                                                           \
    X(char, CPRIM_U8) X(unsigned char, CPRIM_U8) X(signed char, CPRIM_I8)                          \
    X(unsigned short, CPRIM_U16) X(short, CPRIM_I16) X(unsigned, CPRIM_U32) X(int, CPRIM_I32)      \
    X(unsigned long, CPRIM_UNSIGNED_OF(long)) X(long, CPRIM_UNSIGNED_OF(long) + 1)                 \
    X(unsigned long long, CPRIM_U64) X(long long, CPRIM_I64) X(float, CPRIM_F32) X(double, CPRIM_F64)
/* clang-format on */

#ifdef __cplusplus
extern "C++" {
/* NOLINTBEGIN(bugprone-macro-parentheses): a type name cannot stand in parentheses */
#define CPRIM_TYPE_OVERLOAD(c_type, type)                                                          \
    constexpr cprim_type cprim_type_of(const volatile c_type *) {                                  \
        return type;                                                                               \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
CPRIM_C_TYPES(CPRIM_TYPE_OVERLOAD)
CPRIM_TYPE_OVERLOAD(bool, CPRIM_U8)
CPRIM_TYPE_OVERLOAD(char16_t, CPRIM_U16)
CPRIM_TYPE_OVERLOAD(char32_t, CPRIM_U32)
CPRIM_TYPE_OVERLOAD(wchar_t, CPRIM_UNSIGNED_OF(wchar_t) + (WCHAR_MIN < 0 ? 1 : 0))
#ifdef __cpp_char8_t
CPRIM_TYPE_OVERLOAD(char8_t, CPRIM_U8)
#endif
}
#define CPRIM_TYPE_OF(pointer) cprim_type_of(static_cast<decltype(&*(pointer))>(nullptr))
#else
/* NOLINTNEXTLINE(bugprone-macro-parentheses): a type name cannot stand in parentheses */
#define CPRIM_TYPE_CASE(c_type, type) , c_type : (type)
#define CPRIM_TYPE_OF(pointer)                                                                     \
    ((cprim_type) _Generic(*(pointer), _Bool: CPRIM_U8 CPRIM_C_TYPES(CPRIM_TYPE_CASE)))
#endif

#endif
