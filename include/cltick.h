/* cltick: true OpenCL event times, and parallel primitives timed by them.
 *
 * Every function is thread-safe, returns a standard OpenCL error code unless it says otherwise, and
 * is also returned by clGetExtensionFunctionAddressForPlatform under its own name.
 *
 * In every struct zero means "default" or "absent". Structs have no padding and end in reserved
 * words, which must be zero. Whatever a descriptor points to is copied before the call returns.
 *
 * SPDX-License-Identifier: MIT */
#ifndef CLTICK_H
#define CLTICK_H

#include <CL/cl.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CLTICK_VERSION_MAJOR 0
#define CLTICK_VERSION_MINOR 1
#define CLTICK_VERSION_PATCH 0

/* Listed among the platform's extensions when cltick is loaded. */
#define CLTICK_EXTENSION_NAME "cl_cltick"

/* ---- Errors ---------------------------------------------------------------------------------- */

/* Why this thread's last failed cltick call failed: the field and the cause. Never NULL. The text
 * is valid until the thread's next cltick call. */
const char *cltickGetLastError(void);
typedef const char *(*cltickGetLastError_fn)(void);

/* ---- Arrays, operators and snippets ---------------------------------------------------------- */

typedef cl_uint cltick_type;
enum {
    CLTICK_U8 = 1,
    CLTICK_I8,
    CLTICK_U16,
    CLTICK_I16,
    CLTICK_U32,
    CLTICK_I32,
    CLTICK_U64,
    CLTICK_I64,
    CLTICK_F16,
    CLTICK_F32,
    CLTICK_F64,
    /* Item i is bit i % 8 of byte i / 8. For masks, and as the input of a scan or reduction. */
    CLTICK_BIT
};

/* A run of items in a buffer. Item i starts at byte (offset + i) * stride + field_offset.
 * An array with neither `buffer` nor `host` is absent. */
typedef struct cltick_array {
    cl_mem buffer;
    /* The type of each component. An output that leaves it zero takes its input's type and width;
     * counts, indices and bins default to CLTICK_U32. */
    cltick_type type;
    /* Components per item: 4 for a float4, 84 CLTICK_U8 for an 84-byte struct. Default 1. */
    cl_uint width;
    /* Items to skip. Any value; no alignment is needed. */
    size_t offset;
    /* For one field of an array of records: sizeof the record and offsetof the field, in bytes,
     * both multiples of the component's size. By default items are packed. */
    size_t stride;
    size_t field_offset;
    /* Host memory in place of `buffer`, for the blocking calls (cltickScan and its kin) only. */
    void *host;
    size_t reserved[2];
} cltick_array;

/* Built-in operators work per component. AND, OR and XOR need an integer type. */
typedef cl_uint cltick_op;
enum { CLTICK_SUM = 0, CLTICK_PRODUCT, CLTICK_MIN, CLTICK_MAX, CLTICK_AND, CLTICK_OR, CLTICK_XOR };

/* Snippets (`map`, `predicate`, and the two halves of an operator) are OpenCL C expressions.
 *
 * An item of width 1 is a scalar, one of width 2, 3, 4, 8 or 16 is the OpenCL vector, and any other
 * is a struct with one member, the array `s`. F16 components appear as float. The type of the
 * output's items is named `result_t`. `map` and `predicate` see the item as `x`, its index in the
 * call as the ulong `i`, and each operand under its name. They may be evaluated more than once per
 * item. A snippet that does not compile gives CL_BUILD_PROGRAM_FAILURE, with the compiler's words
 * in cltickGetLastError. */

/* The caller's own operator. It must be associative, need not be commutative, and sees only real
 * items, its own results and its identity. */
typedef struct cltick_custom_op {
    /* Combines `a`, the earlier item, with `b`, the later one. */
    const char *combine;
    const char *identity;
    size_t reserved[2];
} cltick_custom_op;

#define CLTICK_MAX_OPERANDS 8

/* A value that `map` or `predicate` reads at run time, so that changing it compiles nothing. */
typedef struct cltick_operand {
    const char *name;
    /* A scalar: points to one value of `type`. */
    const void *value;
    cltick_type type;
    cl_uint reserved_word;
    /* Or a packed array, which the snippet sees as a pointer to its first component. */
    cltick_array array;
    /* How many of the array's items the snippet may read. Default: up to the buffer's end. A host
     * array must give it. */
    size_t length;
    size_t reserved[2];
} cltick_operand;

/* ---- Primitives ------------------------------------------------------------------------------
 *
 * Each is enqueued like an OpenCL command. It never blocks and never reads back; when it fails
 * nothing was enqueued; `event` spans all of its kernels. Every descriptor begins with:
 *
 *   count         How many items the call covers. Zero is valid.
 *   device_count  One U32 or U64 that an earlier command wrote. The call covers the smaller of it
 *                 and `count`.
 *   label         Names the call in spans and recordings. Default: the primitive's name.
 *
 * Those that take snippets also have:
 *
 *   preamble      OpenCL C placed before the snippets: functions and constants that they use.
 *   operands      `operand_count` run-time values for `map` or `predicate`.
 *
 * Arithmetic is done in the output's type (F16 in F32), and integers wrap. Float MIN and MAX
 * propagate NaN. Float results are the same bits on every run on one device. Counts and indices
 * are U32 or U64. Nothing outside the result is written. Unless a primitive says that it works in
 * place, an output that overlaps any other array is CL_MEM_COPY_OVERLAP. */

/* output[i] = input[0] op ... op input[i]. Works in place. */
typedef struct cltick_scan_desc {
    size_t count;
    cltick_array device_count;
    const char *label;
    /* May be absent when `map` does not use `x`. */
    cltick_array input;
    cltick_array output;
    /* Optional: one item, of the output's type, that receives `initial` op all items. */
    cltick_array total;
    cltick_op op;
    /* Leaves input[i] out of output[i]. */
    cl_bool exclusive;
    /* Replaces `op`. */
    cltick_custom_op custom_op;
    /* One item of the output's type that goes before the first. Default: the identity. */
    const void *initial;
    /* What to scan in place of `x`; converted to the output's type. */
    const char *map;
    const char *preamble;
    const cltick_operand *operands;
    size_t operand_count;
    size_t reserved[16];
} cltick_scan_desc;

/* output[0] = input[0] op ... op input[count - 1]; the identity for an empty input. */
typedef struct cltick_reduce_desc {
    size_t count;
    cltick_array device_count;
    const char *label;
    cltick_array input;
    cltick_array output;
    /* With MIN or MAX of width 1: receives the index of the first item that equals the result (all
     * bits set for an empty input). `output` is then optional. */
    cltick_array output_index;
    cltick_op op;
    cl_uint reserved_word;
    cltick_custom_op custom_op;
    const char *map;
    const char *preamble;
    const cltick_operand *operands;
    size_t operand_count;
    size_t reserved[16];
} cltick_reduce_desc;

/* Keeps, in order, the items that `mask` or `predicate` picks. Each output is optional. */
typedef struct cltick_compact_desc {
    size_t count;
    cltick_array device_count;
    const char *label;
    /* May be absent when there is no `output` and no snippet uses `x`. */
    cltick_array input;
    /* The input's type and width. */
    cltick_array output;
    cltick_array output_indices;
    /* The true number of matches, even when that exceeds the capacity. */
    cltick_array output_count;
    /* How many items the outputs hold. Default: `count`. */
    size_t output_capacity;
    /* Bits or integers, one per item; any non-zero value keeps. */
    cltick_array mask;
    const char *predicate;
    const char *preamble;
    const cltick_operand *operands;
    size_t operand_count;
    size_t reserved[16];
} cltick_compact_desc;

/* output[i] = 1 where `predicate` holds, else 0. */
typedef struct cltick_mask_desc {
    size_t count;
    cltick_array device_count;
    const char *label;
    cltick_array input;
    /* Bits or integers; its type must be given. */
    cltick_array output;
    const char *predicate;
    const char *preamble;
    const cltick_operand *operands;
    size_t operand_count;
    size_t reserved[16];
} cltick_mask_desc;

/* Stable partition: the items that `mask` or `predicate` picks, then the others. */
typedef struct cltick_partition_desc {
    size_t count;
    cltick_array device_count;
    const char *label;
    cltick_array input;
    cltick_array output;
    /* Optional: takes the other items, in place of the back of `output`, which saves a pass. Both
     * arrays must then have room for `count` items. */
    cltick_array output_rejected;
    /* Optional: how many were picked. */
    cltick_array output_count;
    cltick_array mask;
    const char *predicate;
    const char *preamble;
    const cltick_operand *operands;
    size_t operand_count;
    size_t reserved[16];
} cltick_partition_desc;

/* A run is a stretch of equal neighbours. As in sorting, -0 equals +0 and all NaNs are equal. */

/* Keeps the first item of each run. Outputs and capacity are as for compaction. */
typedef struct cltick_unique_desc {
    size_t count;
    cltick_array device_count;
    const char *label;
    cltick_array input;
    cltick_array output;
    cltick_array output_indices;
    cltick_array output_count;
    size_t output_capacity;
    size_t reserved[16];
} cltick_unique_desc;

/* Gives each run's first item and its length. Outputs and capacity are as for compaction. */
typedef struct cltick_run_length_desc {
    size_t count;
    cltick_array device_count;
    const char *label;
    cltick_array input;
    cltick_array output;
    cltick_array output_lengths;
    cltick_array output_count;
    size_t output_capacity;
    size_t reserved[16];
} cltick_run_length_desc;

/* Reduces `input` over each run of `keys`. Capacity is as for compaction. */
typedef struct cltick_reduce_by_key_desc {
    size_t count;
    cltick_array device_count;
    const char *label;
    cltick_array keys;
    cltick_array input;
    cltick_array output;
    /* Optional: each run's first key, and the number of runs. */
    cltick_array output_keys;
    cltick_array output_count;
    size_t output_capacity;
    cltick_op op;
    cl_uint reserved_word;
    cltick_custom_op custom_op;
    const char *map;
    const char *preamble;
    const cltick_operand *operands;
    size_t operand_count;
    size_t reserved[16];
} cltick_reduce_by_key_desc;

/* Scans `input`, starting afresh at each run of `keys`. Works in place on `input`. */
typedef struct cltick_scan_by_key_desc {
    size_t count;
    cltick_array device_count;
    const char *label;
    cltick_array keys;
    cltick_array input;
    cltick_array output;
    cltick_op op;
    cl_bool exclusive;
    cltick_custom_op custom_op;
    const char *map;
    const char *preamble;
    const cltick_operand *operands;
    size_t operand_count;
    size_t reserved[16];
} cltick_scan_by_key_desc;

/* output[s] reduces the items from offsets[s] up to offsets[s + 1]; the identity where there are
 * none. `count` and `device_count` count segments. */
typedef struct cltick_segmented_reduce_desc {
    size_t count;
    cltick_array device_count;
    const char *label;
    cltick_array input;
    /* How many items `input` holds; larger offsets are read as this. Default: up to the buffer's
     * end. */
    size_t input_count;
    /* `count` + 1 U32 or U64 values that never decrease. If they do, results are unspecified, but
     * nothing outside the arrays is touched. */
    cltick_array offsets;
    cltick_array output;
    cltick_op op;
    cl_uint reserved_word;
    cltick_custom_op custom_op;
    const char *map;
    const char *preamble;
    const cltick_operand *operands;
    size_t operand_count;
    size_t reserved[16];
} cltick_segmented_reduce_desc;

/* Stable radix sort by the keys in `input`, which have width 1. NaNs go last (first when
 * descending), -0 equals +0, and every key keeps its bits. Each output is optional. Keys and values
 * each work in place. To sort records by one of their fields, give the field as `input` and the
 * whole records as the values; that works in place too. */
typedef struct cltick_sort_desc {
    size_t count;
    cltick_array device_count;
    const char *label;
    cltick_array input;
    cltick_array output;
    cltick_array values_input;
    cltick_array values_output;
    /* The permutation: where in `input` each sorted key came from. */
    cltick_array output_indices;
    cl_bool descending;
    cl_uint reserved_word;
    size_t reserved[16];
} cltick_sort_desc;

#define CLTICK_MAX_COLUMNS 16

/* One column of a gather or scatter: two arrays of the same type and width. */
typedef struct cltick_column {
    cltick_array input;
    cltick_array output;
} cltick_column;

/* Gather:  output[i] = input[indices[i]] in every column; all zero bits for an index out of range.
 * Scatter: output[indices[i]] = input[i] in every column; an index out of range is skipped, and a
 *          repeated one leaves its item unspecified. */
typedef struct cltick_gather_desc {
    size_t count;
    cltick_array device_count;
    const char *label;
    /* Integers of any type. Negative ones are out of range. */
    cltick_array indices;
    /* Indices from this up are out of range. Default: as many items as the shortest of the indexed
     * arrays has up to its buffer's end. */
    size_t index_limit;
    const cltick_column *columns;
    size_t column_count;
    size_t reserved[16];
} cltick_gather_desc;
typedef cltick_gather_desc cltick_scatter_desc;

/* Counts the items in each of `bin_count` even bins over [lower, upper). Other items, NaNs among
 * them, are not counted. */
typedef struct cltick_histogram_desc {
    size_t count;
    cltick_array device_count;
    const char *label;
    /* Width 1. */
    cltick_array input;
    /* `bin_count` U32 or U64 values, all overwritten. */
    cltick_array output;
    size_t bin_count;
    /* Whole numbers for an integer input, whose bins are then exact. Default: 0 and `bin_count`. */
    cl_double lower;
    cl_double upper;
    size_t reserved[16];
} cltick_histogram_desc;

/* Declares three functions for a primitive, and a pointer type for each:
 *
 * cltickEnqueueX  enqueues it.
 *
 * cltickReserveX  builds the programs and allocates the queue's scratch that the same descriptor
 *                 would need, so that such a call, or a shorter one, compiles and allocates
 *                 nothing. `scratch_bytes`, if not NULL, receives the call's need.
 *
 * cltickX         runs it and waits. Arrays may give `host` in place of `buffer`. With a NULL queue
 *                 it uses one of its own, on the first GPU or else the first device. */
#define CLTICK_DECLARE_PRIMITIVE(Name, desc_type)                                                  \
    cl_int cltickEnqueue##Name(cl_command_queue queue, const desc_type *desc,                      \
                               cl_uint num_events_in_wait_list, const cl_event *event_wait_list,   \
                               cl_event *event);                                                   \
    cl_int cltickReserve##Name(cl_command_queue queue, const desc_type *desc,                      \
                               size_t *scratch_bytes);                                             \
    cl_int cltick##Name(cl_command_queue queue, const desc_type *desc);                            \
    typedef cl_int (*cltickEnqueue##Name##_fn)(cl_command_queue, const desc_type *, cl_uint,       \
                                               const cl_event *, cl_event *);                      \
    typedef cl_int (*cltickReserve##Name##_fn)(cl_command_queue, const desc_type *, size_t *);     \
    typedef cl_int (*cltick##Name##_fn)(cl_command_queue, const desc_type *);

/* Applies X(Name, descriptor type) to every primitive. */
#define CLTICK_FOR_EACH_PRIMITIVE(X)                                                               \
    X(Scan, cltick_scan_desc)                        /* cltickEnqueueScan */                       \
    X(Reduce, cltick_reduce_desc)                    /* cltickEnqueueReduce */                     \
    X(Compact, cltick_compact_desc)                  /* cltickEnqueueCompact */                    \
    X(Mask, cltick_mask_desc)                        /* cltickEnqueueMask */                       \
    X(Partition, cltick_partition_desc)              /* cltickEnqueuePartition */                  \
    X(Unique, cltick_unique_desc)                    /* cltickEnqueueUnique */                     \
    X(RunLength, cltick_run_length_desc)             /* cltickEnqueueRunLength */                  \
    X(ReduceByKey, cltick_reduce_by_key_desc)        /* cltickEnqueueReduceByKey */                \
    X(ScanByKey, cltick_scan_by_key_desc)            /* cltickEnqueueScanByKey */                  \
    X(SegmentedReduce, cltick_segmented_reduce_desc) /* cltickEnqueueSegmentedReduce */            \
    X(Sort, cltick_sort_desc)                        /* cltickEnqueueSort */                       \
    X(Gather, cltick_gather_desc)                    /* cltickEnqueueGather */                     \
    X(Scatter, cltick_scatter_desc)                  /* cltickEnqueueScatter */                    \
    X(Histogram, cltick_histogram_desc)              /* cltickEnqueueHistogram */

CLTICK_FOR_EACH_PRIMITIVE(CLTICK_DECLARE_PRIMITIVE)

/* Frees the programs and scratch kept for `context`, or for every context if it is NULL. Calls in
 * flight are unaffected. They are also freed when the program has released a context and its
 * queues. */
cl_int cltickReleaseCaches(cl_context context);
typedef cl_int (*cltickReleaseCaches_fn)(cl_context);

#ifdef __cplusplus
}
#endif

#endif
