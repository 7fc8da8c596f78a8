/* cltick: true OpenCL event times, and parallel primitives timed by them.
 *
 * Every function is thread-safe, returns a standard OpenCL error code unless it says otherwise, and
 * is also returned by clGetExtensionFunctionAddressForPlatform under its own name.
 *
 * In every struct zero means "default" or "absent". Structs have no padding, and their reserved
 * words must be zero. Whatever a descriptor points to is copied before the call returns.
 *
 * SPDX-License-Identifier: MIT */
#ifndef CLTICK_H
#define CLTICK_H

/* The Khronos default, without the note that their headers print about it. */
#if !defined(CL_TARGET_OPENCL_VERSION) && defined(CL_HPP_TARGET_OPENCL_VERSION)
#define CL_TARGET_OPENCL_VERSION CL_HPP_TARGET_OPENCL_VERSION
#elif !defined(CL_TARGET_OPENCL_VERSION)
#define CL_TARGET_OPENCL_VERSION 300
#endif

#include <CL/cl.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

#define CLTICK_VERSION_MAJOR 0
#define CLTICK_VERSION_MINOR 2
#define CLTICK_VERSION_PATCH 0

/* A version as one number, for comparing: #if CLTICK_VERSION >= CLTICK_MAKE_VERSION(0, 2, 0) */
#define CLTICK_MAKE_VERSION(major, minor, patch) (1000000 * (major) + 1000 * (minor) + (patch))
#define CLTICK_VERSION                                                                             \
    CLTICK_MAKE_VERSION(CLTICK_VERSION_MAJOR, CLTICK_VERSION_MINOR, CLTICK_VERSION_PATCH)

/* Listed among the platform's extensions when cltick is loaded. */
#define CLTICK_EXTENSION_NAME "cl_cltick"

/* ---- Errors ---------------------------------------------------------------------------------- */

/* Why this thread's last failed cltick call failed: the field and the cause. Never NULL. The text
 * is valid until the thread's next cltick call. */
const char *cltickGetLastError(void);
typedef const char *(*cltickGetLastError_fn)(void);

/* ---- Version and door ------------------------------------------------------------------------ */

/* The loaded library's version, as "major.minor.patch". */
const char *cltickGetVersion(void);
typedef const char *(*cltickGetVersion_fn)(void);

/* The same as a number: the CLTICK_VERSION that the loaded library was built with. */
cl_uint cltickGetVersionNumber(void);
typedef cl_uint (*cltickGetVersionNumber_fn)(void);

/* How the program's OpenCL calls reach cltick. */
typedef cl_uint cltick_door;
enum {
    /* They do not, so the program sees the driver's own times. */
    CLTICK_DOOR_NONE = 0,
    /* The loader runs cltick as a layer: OPENCL_LAYERS. */
    CLTICK_DOOR_LAYER,
    /* They bind to cltick's own exports: -lcltick before -lOpenCL, or LD_PRELOAD. */
    CLTICK_DOOR_LINK
};

/* The door through which `queue` was created. For NULL: the door that any queue has used so far. */
cltick_door cltickGetDoor(cl_command_queue queue);
typedef cltick_door (*cltickGetDoor_fn)(cl_command_queue);

/* ---- An event's times ------------------------------------------------------------------------
 *
 * Device times are nanoseconds on the time base of clGetEventProfilingInfo. The queries of this
 * section may be made inside event callbacks. They give CL_PROFILING_INFO_NOT_AVAILABLE for a
 * command that is pending, that failed or whose queue does not profile, and when no true time for
 * it exists. */

typedef cl_uint cltick_source;
enum {
    /* The driver's own value, bit for bit. */
    CLTICK_SOURCE_DRIVER = 0,
    /* A device timestamp taken next to the command. */
    CLTICK_SOURCE_NEIGHBOUR,
    /* The host's clock, for a device that has none. */
    CLTICK_SOURCE_HOST,
    /* The driver's value, rescaled, unwrapped or moved into order. */
    CLTICK_SOURCE_CORRECTED
};

typedef struct cltick_time {
    cl_ulong ns;
    /* How far from the truth `ns` may be. */
    cl_ulong error_ns;
    cltick_source source;
    cl_uint reserved_word;
} cltick_time;

typedef struct cltick_event_times {
    cltick_time queued;
    cltick_time submit;
    cltick_time start;
    cltick_time end;
    cltick_time complete;
    /* How long, between `start` and `end`, at least one command of a primitive or range ran. For
     * any other event it is `end` - `start`. */
    cl_ulong busy_ns;
    cl_ulong reserved[4];
} cltick_event_times;

/* What clGetEventProfilingInfo answers under cltick, with each time's source and error bound. */
cl_int cltickGetEventTimes(cl_event event, cltick_event_times *times);
typedef cl_int (*cltickGetEventTimes_fn)(cl_event, cltick_event_times *);

/* One kernel of a primitive; or one command, primitive or inner range of a range. */
typedef struct cltick_span {
    cltick_time start;
    cltick_time end;
    /* Valid while the program holds the event that was asked about. */
    const char *label;
    size_t reserved[3];
} cltick_span;

/* A range lists this many spans at most. Its own times and busy time cover all of its commands. */
#define CLTICK_MAX_SPANS 4096

/* Writes the event's first `capacity` child spans, in the order of their enqueues, and stores how
 * many it has in `count`. Either pointer may be NULL. An ordinary command has none. */
cl_int cltickGetEventSpans(cl_event event, size_t capacity, cltick_span *spans, size_t *count);
typedef cl_int (*cltickGetEventSpans_fn)(cl_event, size_t, cltick_span *, size_t *);

/* Converts one of the device's times to the host's CLOCK_MONOTONIC, following the drift between the
 * two. `error_ns` may be NULL. It gives a thread of cltick's up to 5 ms to read the device's clock
 * afresh, or half a second if it has no answer otherwise, or 10 s if the device has no queue. */
cl_int cltickDeviceToHostTime(cl_device_id device, cl_ulong device_ns, cl_ulong *host_ns,
                              cl_ulong *error_ns);
typedef cl_int (*cltickDeviceToHostTime_fn)(cl_device_id, cl_ulong, cl_ulong *, cl_ulong *);

/* ---- Ranges ---------------------------------------------------------------------------------- */

#define CLTICK_MAX_RANGE_DEPTH 64

/* Opens a range, inside those that are open on `queue`. It takes in every command that any thread
 * or library enqueues there until it is closed. `name` is copied. The queue must have come through
 * a door. */
cl_int cltickBeginRange(cl_command_queue queue, const char *name);
typedef cl_int (*cltickBeginRange_fn)(cl_command_queue, const char *);

/* Closes the queue's innermost range. `event`, if not NULL, receives a marker that completes after
 * the range's commands. On a profiling queue its times run from their first START to their last
 * END; markers and barriers among them do not count. */
cl_int cltickEndRange(cl_command_queue queue, cl_event *event);
typedef cl_int (*cltickEndRange_fn)(cl_command_queue, cl_event *);

/* ---- Timestamp sets --------------------------------------------------------------------------
 *
 * A set has a fixed number of slots. Each is reserved, written once by a queue, and read; clearing
 * the set frees them all. Slots written by queues of one device can be compared. */

typedef struct cltick_timestamps_object *cltick_timestamps;

#define CLTICK_MAX_TIMESTAMPS 16777216

cl_int cltickCreateTimestamps(size_t capacity, cltick_timestamps *set);
typedef cl_int (*cltickCreateTimestamps_fn)(size_t, cltick_timestamps *);

/* Reads that are under way still finish. */
cl_int cltickReleaseTimestamps(cltick_timestamps set);
typedef cl_int (*cltickReleaseTimestamps_fn)(cltick_timestamps);

/* Reserves the next `count` slots, 2 for a pair, and gives the first one's number. A set without
 * room for all of them is CL_OUT_OF_RESOURCES. */
cl_int cltickReserveTimestamps(cltick_timestamps set, size_t count, size_t *first);
typedef cl_int (*cltickReserveTimestamps_fn)(cltick_timestamps, size_t, size_t *);

/* Writes to a reserved slot the time at which a marker with this wait list completes. The queue
 * must profile. */
cl_int cltickEnqueueTimestamp(cl_command_queue queue, cltick_timestamps set, size_t slot,
                              cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                              cl_event *event);
typedef cl_int (*cltickEnqueueTimestamp_fn)(cl_command_queue, cltick_timestamps, size_t, cl_uint,
                                            const cl_event *, cl_event *);

/* Reserves the next slot and writes it, in one step. `slot`, if not NULL, receives its number. A
 * call that fails reserves nothing. */
cl_int cltickAppendTimestamp(cl_command_queue queue, cltick_timestamps set, size_t *slot,
                             cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                             cl_event *event);
typedef cl_int (*cltickAppendTimestamp_fn)(cl_command_queue, cltick_timestamps, size_t *, cl_uint,
                                           const cl_event *, cl_event *);

/* Flushes the queues that have slots to write and collects the times that are ready. It never
 * waits, but for one slot when polled on pocl-cuda, where nothing completes otherwise. `pending`,
 * if not NULL, receives how many written slots still have no outcome. */
cl_int cltickResolveTimestamps(cltick_timestamps set, size_t *pending);
typedef cl_int (*cltickResolveTimestamps_fn)(cltick_timestamps, size_t *);

/* What a read stores for each slot. */
typedef cl_uint cltick_unit;
enum {
    /* A cl_ulong: the device time. */
    CLTICK_NANOSECONDS = 0,
    /* A cl_double: the time since the first slot of the read, so that a pair gives 0 and its
     * duration. */
    CLTICK_MILLISECONDS
};

/* Waits for `count` written slots from `first` on, and stores them in `values`. */
cl_int cltickReadTimestamps(cltick_timestamps set, size_t first, size_t count, cltick_unit unit,
                            void *values);
typedef cl_int (*cltickReadTimestamps_fn)(cltick_timestamps, size_t, size_t, cltick_unit, void *);

/* The same without waiting. If it succeeds, `done` is called once, on another thread, with the
 * read's outcome. `values` must stay valid until then. */
typedef void (*cltick_read_callback)(cl_int status, void *user_data);
cl_int cltickReadTimestampsAsync(cltick_timestamps set, size_t first, size_t count,
                                 cltick_unit unit, void *values, cltick_read_callback done,
                                 void *user_data);
typedef cl_int (*cltickReadTimestampsAsync_fn)(cltick_timestamps, size_t, size_t, cltick_unit,
                                               void *, cltick_read_callback, void *);

/* How many slots are reserved. */
cl_int cltickGetTimestampsLength(cltick_timestamps set, size_t *length);
typedef cl_int (*cltickGetTimestampsLength_fn)(cltick_timestamps, size_t *);

/* Frees every slot, without waiting. Reads that are under way still give the old times. */
cl_int cltickClearTimestamps(cltick_timestamps set);
typedef cl_int (*cltickClearTimestamps_fn)(cltick_timestamps);

/* ---- Choosing a device ----------------------------------------------------------------------- */

/* The compute score of `cltick doctor`: millions of exchanges through local memory a second. It
 * builds a small kernel in a context of its own and runs it for some tens of milliseconds. A device
 * that computes a wrong result is CL_INVALID_OPERATION. */
cl_int cltickGetComputeScore(cl_device_id device, cl_double *score);
typedef cl_int (*cltickGetComputeScore_fn)(cl_device_id, cl_double *);

/* ---- Recording ------------------------------------------------------------------------------- */

/* Under `cltick run`, stop and restart recording this process's commands and host calls. Commands
 * enqueued meanwhile are only counted. Pauses do not nest. With no recording they do nothing. */
cl_int cltickPauseRecording(void);
cl_int cltickResumeRecording(void);
typedef cl_int (*cltickPauseRecording_fn)(void);
typedef cl_int (*cltickResumeRecording_fn)(void);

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
 * An array with no `buffer`, `host` or `pointer` is absent. */
typedef struct cltick_array {
    cl_mem buffer;
    /* The type of each component. An output that leaves it zero takes its input's type and width;
     * counts (`device_count` too), offsets, indices that are written and bins default to
     * CLTICK_U32. */
    cltick_type type;
    /* Components per item: 4 for a float4, 84 CLTICK_U8 for an 84-byte struct. Default 1. */
    cl_uint width;
    /* Items to skip. Any value; no alignment is needed. */
    size_t offset;
    /* For one field of an array of records: sizeof the record and offsetof the field, in bytes,
     * both multiples of the component's size. By default items are packed. */
    size_t stride;
    size_t field_offset;
    /* Host memory in place of `buffer`, for the blocking calls (cltickScan and its kin) only.
     * An output's memory is written, so only an input's may really be const. */
    const void *host;
    /* Or shared virtual memory, or Intel's unified shared memory, of the queue's context. It may
     * point into an allocation. Like `host` it has no end, so limits must be given. */
    const void *pointer;
    size_t reserved[1];
} cltick_array;

/* A number of items that may be left out. Give it as CLTICK_LIMIT(n), which holds for every n, zero
 * included. A limit that is left out has its field's default. A bare number is refused, and so is a
 * negative n, such as (size_t)-1.
 * Bindings store n | CLTICK_LIMIT_GIVEN in a 64-bit integer, or 0 for the default. */
typedef struct cltick_limit {
    cl_ulong bits;
} cltick_limit;

#define CLTICK_LIMIT_GIVEN 0x8000000000000000ULL
#ifdef __cplusplus
#define CLTICK_LIMIT(items) (cltick_limit{static_cast<cl_ulong>(items) | CLTICK_LIMIT_GIVEN})
#else
#define CLTICK_LIMIT(items) ((cltick_limit){(cl_ulong)(items) | CLTICK_LIMIT_GIVEN})
#endif

/* Which of an array's items make up each row, for the primitives whose `count` counts rows. Give
 * `offsets` or `length`. An output with one item for each input item has it at the same place. */
typedef struct cltick_rows {
    /* `count` + 1 values that never decrease: row r has the items from offsets[r] up to
     * offsets[r + 1]. Negative ones are read as 0. If they decrease, results are unspecified, but
     * nothing outside the arrays is touched. */
    cltick_array offsets;
    /* With `offsets`: how many items the arrays hold; larger offsets are read as this. Default: as
     * many as the shortest has up to its buffer's end. Host arrays must give it. */
    cltick_limit item_limit;
    /* Without `offsets`, every row has `length` items, and item k of row r is item
     *     r / inner * outer_step + r % inner + k * item_step
     * of the array. By default rows follow each other. For an axis of a contiguous array, set
     * `inner` to the product of the later dimensions. Rows may share items if they are only read.
     */
    size_t length;
    size_t inner;      /* default: 1 */
    size_t item_step;  /* default: inner */
    size_t outer_step; /* default: length * item_step */
    size_t reserved[3];
} cltick_rows;

/* Built-in operators work per component. AND, OR and XOR need an integer type. */
typedef cl_uint cltick_op;
enum { CLTICK_SUM = 0, CLTICK_PRODUCT, CLTICK_MIN, CLTICK_MAX, CLTICK_AND, CLTICK_OR, CLTICK_XOR };

/* Snippets (`map`, `predicate`, `less` and both halves of an operator) are OpenCL C expressions.
 *
 * An item of width 1 is a scalar, one of width 2, 3, 4, 8 or 16 is the OpenCL vector, and any other
 * is a struct with one member, the array `s`. F16 components appear as float. The type of the
 * output's items is named `result_t`. `map` and `predicate` see the item as `x`, its index in the
 * call as the ulong `i`, and each operand under its name. They may be evaluated more than once per
 * item. A snippet that does not compile gives CL_BUILD_PROGRAM_FAILURE, with the compiler's words
 * in cltickGetLastError.
 *
 * A `statement` is one or more OpenCL C statements that run exactly once for each item, in no
 * particular order. It sees what `map` does, and also the operands that are `written`. */

/* How a descriptor's snippets are compiled. */
typedef struct cltick_build {
    /* Any of -I folder, -D name and -D name=value. Only the caller's text sees the macros. */
    const char *options;
    /* Types from the preamble, such as "struct stats", for `x` and for `result_t`. The array must
     * have an integer type, and a width that makes its items the size of that type. */
    const char *item_type;
    const char *result_type;
    size_t reserved[5];
} cltick_build;

/* The caller's own operator. It must be associative, need not be commutative, and sees only real
 * items, its own results and its identity. Both halves may read the operands, but for any that is
 * named a or b. */
typedef struct cltick_custom_op {
    /* Combines `a`, the earlier item, with `b`, the later one. */
    const char *combine;
    const char *identity;
    size_t reserved[2];
} cltick_custom_op;

#define CLTICK_MAX_OPERANDS 8

/* A value that snippets read at run time, so that changing it compiles nothing. */
typedef struct cltick_operand {
    const char *name;
    /* A scalar: points to one value of `type`. */
    const void *value;
    cltick_type type;
    /* The array is for `statement` to write, and to read. No other snippet sees it. */
    cl_bool written;
    /* Or a packed array of numbers, by default of `type`, which the snippet sees as a pointer to
     * its first component. F16 gives a pointer to half, for vload_half. */
    cltick_array array;
    /* How many of the array's items the snippet may read. Default: up to the buffer's end. A host
     * array must give it. */
    cltick_limit array_limit;
    size_t reserved[2];
} cltick_operand;

#define CLTICK_MAX_COLUMNS 16

/* One of several arrays that move together: an input and an output of the same type and width. */
typedef struct cltick_column {
    cltick_array input;
    cltick_array output;
} cltick_column;

/* ---- Primitives ------------------------------------------------------------------------------
 *
 * Each primitive X has a descriptor and three functions:
 *
 *   cltickEnqueueX  Enqueues it like an OpenCL command. It never blocks and never reads back; when
 *                   it fails nothing was enqueued; `event` spans all of its kernels.
 *   cltickReserveX  Builds the programs and allocates the queue's scratch that the same descriptor
 *                   would need, so that such a call, or a shorter one, compiles and allocates
 *                   nothing. `scratch_bytes`, if not NULL, receives the call's need.
 *   cltickX         Runs it and waits. Arrays may give `host` in place of `buffer`. With a NULL
 *                   queue it uses one of its own, on the first GPU or else the first device. If the
 *                   driver cancels it along with an earlier command, it gives an error.
 *
 * Every descriptor begins with:
 *
 *   count         How many items the call covers. Zero is valid.
 *   device_count  One count that an earlier command wrote. The call covers the smaller of it and
 *                 `count`, and nothing if it is negative.
 *   label         Names the call in spans and recordings. Default: the primitive's name.
 *
 * Those that take snippets also have:
 *
 *   preamble      OpenCL C placed before the snippets: what they use. It may take any name but
 *                 result_t and those that start with cltick_.
 *   operands      `operand_count` run-time values for the snippets.
 *   build         Optional: compiler options, and the caller's own types.
 *
 * Arithmetic is done in the output's type (F16 in F32), and integers wrap. Float MIN and MAX
 * propagate NaN. Float results are the same bits on every run on one device. Counts, indices,
 * offsets and bins are U32, I32, U64 or I64; a type that might not hold the result is refused.
 * Nothing outside the result is written. Unless a primitive says that it works in place, an output
 * that overlaps any other array is CL_MEM_COPY_OVERLAP. */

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
    const cltick_build *build;
    /* Also sees the prefix `before` the item and `after` it. `output` may then be absent, but still
     * gives the type of the arithmetic. */
    const char *statement;
    size_t reserved[14];
} cltick_scan_desc;

cl_int cltickEnqueueScan(cl_command_queue queue, const cltick_scan_desc *desc,
                         cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                         cl_event *event);
cl_int cltickReserveScan(cl_command_queue queue, const cltick_scan_desc *desc,
                         size_t *scratch_bytes);
cl_int cltickScan(cl_command_queue queue, const cltick_scan_desc *desc);

/* output[0] = input[0] op ... op input[count - 1]; the identity for an empty input. */
typedef struct cltick_reduce_desc {
    size_t count;
    cltick_array device_count;
    const char *label;
    cltick_array input;
    cltick_array output;
    /* With MIN or MAX of width 1: receives the index of the first item that equals the result, or
     * of the first NaN (all bits set for an empty input). `output` may then be absent, but still
     * gives the type of a `map`. */
    cltick_array output_index;
    cltick_op op;
    cl_uint reserved_word;
    cltick_custom_op custom_op;
    const char *map;
    const char *preamble;
    const cltick_operand *operands;
    size_t operand_count;
    const cltick_build *build;
    size_t reserved[15];
} cltick_reduce_desc;

cl_int cltickEnqueueReduce(cl_command_queue queue, const cltick_reduce_desc *desc,
                           cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                           cl_event *event);
cl_int cltickReserveReduce(cl_command_queue queue, const cltick_reduce_desc *desc,
                           size_t *scratch_bytes);
cl_int cltickReduce(cl_command_queue queue, const cltick_reduce_desc *desc);

/* Keeps, in order, the items that `mask` or `predicate` picks. Each output is optional.
 * `output` and the columns each work in place. */
typedef struct cltick_compact_desc {
    size_t count;
    cltick_array device_count;
    const char *label;
    /* May be absent when there is no `output` and no snippet uses `x`. */
    cltick_array input;
    /* The input's type and width. */
    cltick_array output;
    cltick_array output_indices;
    /* The true number of matches, even when that exceeds `output_limit`. */
    cltick_array output_count;
    /* How many items the outputs hold. Default: `count`. */
    cltick_limit output_limit;
    /* Bits or integers, one per item; any non-zero value keeps. */
    cltick_array mask;
    const char *predicate;
    const char *preamble;
    const cltick_operand *operands;
    size_t operand_count;
    const cltick_build *build;
    /* Runs for every item, picked or not. It also sees the ulongs `before` and `after`: how many
     * items are picked before this one, and up to and including it. */
    const char *statement;
    /* Further arrays, each compacted as `input` is. */
    const cltick_column *columns;
    size_t column_count;
    size_t reserved[12];
} cltick_compact_desc;

cl_int cltickEnqueueCompact(cl_command_queue queue, const cltick_compact_desc *desc,
                            cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                            cl_event *event);
cl_int cltickReserveCompact(cl_command_queue queue, const cltick_compact_desc *desc,
                            size_t *scratch_bytes);
cl_int cltickCompact(cl_command_queue queue, const cltick_compact_desc *desc);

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
    const cltick_build *build;
    size_t reserved[15];
} cltick_mask_desc;

cl_int cltickEnqueueMask(cl_command_queue queue, const cltick_mask_desc *desc,
                         cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                         cl_event *event);
cl_int cltickReserveMask(cl_command_queue queue, const cltick_mask_desc *desc,
                         size_t *scratch_bytes);
cl_int cltickMask(cl_command_queue queue, const cltick_mask_desc *desc);

/* Stable partition: the items that `mask` or `predicate` picks, then the others. Works in place. */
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
    const cltick_build *build;
    /* As for compaction. */
    const char *statement;
    /* Further arrays, each partitioned into its one output. `output` is then optional. */
    const cltick_column *columns;
    size_t column_count;
    size_t reserved[12];
} cltick_partition_desc;

cl_int cltickEnqueuePartition(cl_command_queue queue, const cltick_partition_desc *desc,
                              cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                              cl_event *event);
cl_int cltickReservePartition(cl_command_queue queue, const cltick_partition_desc *desc,
                              size_t *scratch_bytes);
cl_int cltickPartition(cl_command_queue queue, const cltick_partition_desc *desc);

/* A run is a stretch of equal neighbours. As in sorting, -0 equals +0 and all NaNs are equal. */

/* Keeps the first item of each run. Outputs, their limit, the statement and the columns are as for
 * compaction. Works in place. */
typedef struct cltick_unique_desc {
    size_t count;
    cltick_array device_count;
    const char *label;
    cltick_array input;
    cltick_array output;
    cltick_array output_indices;
    cltick_array output_count;
    cltick_limit output_limit;
    const char *statement;
    const char *preamble;
    const cltick_operand *operands;
    size_t operand_count;
    const cltick_build *build;
    const cltick_column *columns;
    size_t column_count;
    size_t reserved[9];
} cltick_unique_desc;

cl_int cltickEnqueueUnique(cl_command_queue queue, const cltick_unique_desc *desc,
                           cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                           cl_event *event);
cl_int cltickReserveUnique(cl_command_queue queue, const cltick_unique_desc *desc,
                           size_t *scratch_bytes);
cl_int cltickUnique(cl_command_queue queue, const cltick_unique_desc *desc);

/* Gives each run's first item and its length. Outputs and their limit are as for compaction. */
typedef struct cltick_run_length_desc {
    size_t count;
    cltick_array device_count;
    const char *label;
    cltick_array input;
    cltick_array output;
    cltick_array output_lengths;
    cltick_array output_count;
    cltick_limit output_limit;
    size_t reserved[16];
} cltick_run_length_desc;

cl_int cltickEnqueueRunLength(cl_command_queue queue, const cltick_run_length_desc *desc,
                              cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                              cl_event *event);
cl_int cltickReserveRunLength(cl_command_queue queue, const cltick_run_length_desc *desc,
                              size_t *scratch_bytes);
cl_int cltickRunLength(cl_command_queue queue, const cltick_run_length_desc *desc);

/* Reduces `input` over each run of `keys`. `output_limit` is as for compaction. */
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
    cltick_limit output_limit;
    cltick_op op;
    cl_uint reserved_word;
    cltick_custom_op custom_op;
    const char *map;
    const char *preamble;
    const cltick_operand *operands;
    size_t operand_count;
    const cltick_build *build;
    size_t reserved[15];
} cltick_reduce_by_key_desc;

cl_int cltickEnqueueReduceByKey(cl_command_queue queue, const cltick_reduce_by_key_desc *desc,
                                cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                                cl_event *event);
cl_int cltickReserveReduceByKey(cl_command_queue queue, const cltick_reduce_by_key_desc *desc,
                                size_t *scratch_bytes);
cl_int cltickReduceByKey(cl_command_queue queue, const cltick_reduce_by_key_desc *desc);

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
    const cltick_build *build;
    size_t reserved[15];
} cltick_scan_by_key_desc;

cl_int cltickEnqueueScanByKey(cl_command_queue queue, const cltick_scan_by_key_desc *desc,
                              cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                              cl_event *event);
cl_int cltickReserveScanByKey(cl_command_queue queue, const cltick_scan_by_key_desc *desc,
                              size_t *scratch_bytes);
cl_int cltickScanByKey(cl_command_queue queue, const cltick_scan_by_key_desc *desc);

/* output[s] reduces the items from offsets[s] up to offsets[s + 1]; the identity where there are
 * none. `count` and `device_count` count segments. */
typedef struct cltick_segmented_reduce_desc {
    size_t count;
    cltick_array device_count;
    const char *label;
    cltick_array input;
    /* How many items `input` holds; larger offsets are read as this. Default: up to the buffer's
     * end. A host array must give it. */
    cltick_limit input_limit;
    /* `count` + 1 values that never decrease. If they do, results are unspecified, but
     * nothing outside the arrays is touched. Negative ones are read as 0. */
    cltick_array offsets;
    cltick_array output;
    cltick_op op;
    cl_uint reserved_word;
    cltick_custom_op custom_op;
    const char *map;
    const char *preamble;
    const cltick_operand *operands;
    size_t operand_count;
    const cltick_build *build;
    size_t reserved[15];
} cltick_segmented_reduce_desc;

cl_int cltickEnqueueSegmentedReduce(cl_command_queue queue,
                                    const cltick_segmented_reduce_desc *desc,
                                    cl_uint num_events_in_wait_list,
                                    const cl_event *event_wait_list, cl_event *event);
cl_int cltickReserveSegmentedReduce(cl_command_queue queue,
                                    const cltick_segmented_reduce_desc *desc,
                                    size_t *scratch_bytes);
cl_int cltickSegmentedReduce(cl_command_queue queue, const cltick_segmented_reduce_desc *desc);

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
    /* The key of the item `x`, which may then have any width, or be absent. `output` receives these
     * keys, and gives their type even if it is absent. To move the items, make them the values. */
    const char *map;
    const char *preamble;
    const cltick_operand *operands;
    size_t operand_count;
    const cltick_build *build;
    /* Further arrays that move with the keys. Each works in place. */
    const cltick_column *columns;
    size_t column_count;
    size_t reserved[9];
} cltick_sort_desc;

cl_int cltickEnqueueSort(cl_command_queue queue, const cltick_sort_desc *desc,
                         cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                         cl_event *event);
cl_int cltickReserveSort(cl_command_queue queue, const cltick_sort_desc *desc,
                         size_t *scratch_bytes);
cl_int cltickSort(cl_command_queue queue, const cltick_sort_desc *desc);

/* Sorts each row by itself, as cltickSort would. Items outside the rows are not written. `count`
 * and `device_count` count rows. */
typedef struct cltick_sort_rows_desc {
    size_t count;
    cltick_array device_count;
    const char *label;
    cltick_rows rows;
    cltick_array input;
    cltick_array output;
    cltick_array values_input;
    cltick_array values_output;
    /* Where in its row each sorted key came from. */
    cltick_array output_indices;
    cl_bool descending;
    cl_uint reserved_word;
    size_t reserved[16];
} cltick_sort_rows_desc;

cl_int cltickEnqueueSortRows(cl_command_queue queue, const cltick_sort_rows_desc *desc,
                             cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                             cl_event *event);
cl_int cltickReserveSortRows(cl_command_queue queue, const cltick_sort_rows_desc *desc,
                             size_t *scratch_bytes);
cl_int cltickSortRows(cl_command_queue queue, const cltick_sort_rows_desc *desc);

/* Stable merge sort by the caller's comparator. The arrays are as for cltickSort, but the items of
 * `input` may have any width. */
typedef struct cltick_sort_by_desc {
    size_t count;
    cltick_array device_count;
    const char *label;
    cltick_array input;
    cltick_array output;
    cltick_array values_input;
    cltick_array values_output;
    cltick_array output_indices;
    /* A snippet: whether the item `a` must go before the item `b`. It sees the operands too. If it
     * is no strict weak order, the result is some permutation of the input. */
    const char *less;
    const char *preamble;
    const cltick_operand *operands;
    size_t operand_count;
    const cltick_build *build;
    size_t reserved[16];
} cltick_sort_by_desc;

cl_int cltickEnqueueSortBy(cl_command_queue queue, const cltick_sort_by_desc *desc,
                           cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                           cl_event *event);
cl_int cltickReserveSortBy(cl_command_queue queue, const cltick_sort_by_desc *desc,
                           size_t *scratch_bytes);
cl_int cltickSortBy(cl_command_queue queue, const cltick_sort_by_desc *desc);

/* The first `k` items that a descending cltickSort would give, or an ascending one if `smallest`:
 * they are sorted, ties go to the earlier item, and NaNs count as the largest. Each output is
 * optional, and gets the smaller of `k` and `count` items. */
typedef struct cltick_top_k_desc {
    size_t count;
    cltick_array device_count;
    const char *label;
    cltick_array input;
    cltick_array output;
    cltick_array values_input;
    cltick_array values_output;
    cltick_array output_indices;
    size_t k;
    cl_bool smallest;
    cl_uint reserved_word;
    size_t reserved[16];
} cltick_top_k_desc;

cl_int cltickEnqueueTopK(cl_command_queue queue, const cltick_top_k_desc *desc,
                         cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                         cl_event *event);
cl_int cltickReserveTopK(cl_command_queue queue, const cltick_top_k_desc *desc,
                         size_t *scratch_bytes);
cl_int cltickTopK(cl_command_queue queue, const cltick_top_k_desc *desc);

/* cltickTopK of each row. The outputs are contiguous, with rows of `k` items: item j of row r is at
 * (r / inner * k + j) * inner + r % inner, which by default is r * k + j. A row of fewer than `k`
 * items leaves the rest of its places unwritten. `count` and `device_count` count rows. */
typedef struct cltick_top_k_rows_desc {
    size_t count;
    cltick_array device_count;
    const char *label;
    cltick_rows rows;
    cltick_array input;
    cltick_array output;
    cltick_array values_input;
    cltick_array values_output;
    /* Where in its row each key came from. */
    cltick_array output_indices;
    size_t k;
    cl_bool smallest;
    cl_uint reserved_word;
    size_t reserved[16];
} cltick_top_k_rows_desc;

cl_int cltickEnqueueTopKRows(cl_command_queue queue, const cltick_top_k_rows_desc *desc,
                             cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                             cl_event *event);
cl_int cltickReserveTopKRows(cl_command_queue queue, const cltick_top_k_rows_desc *desc,
                             size_t *scratch_bytes);
cl_int cltickTopKRows(cl_command_queue queue, const cltick_top_k_rows_desc *desc);

/* Gather:  output[i] = input[indices[i]] in every column; all zero bits for an index out of range.
 * Scatter: output[indices[i]] = input[i] in every column; an index out of range is skipped, and a
 *          repeated one leaves its item unspecified. */
typedef struct cltick_gather_desc {
    size_t count;
    cltick_array device_count;
    const char *label;
    /* Integers of any type. Negative ones are out of range. */
    cltick_array indices;
    /* How many items the indexed arrays hold: indices from this up are out of range. Default: as
     * many as the shortest has up to its buffer's end. Host arrays must give it. */
    cltick_limit indexed_limit;
    const cltick_column *columns;
    size_t column_count;
    /* For a scatter: output_indices[indices[i]] = i, which inverts a permutation. The columns are
     * then optional. */
    cltick_array output_indices;
    size_t reserved[8];
} cltick_gather_desc;
typedef cltick_gather_desc cltick_scatter_desc;

cl_int cltickEnqueueGather(cl_command_queue queue, const cltick_gather_desc *desc,
                           cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                           cl_event *event);
cl_int cltickReserveGather(cl_command_queue queue, const cltick_gather_desc *desc,
                           size_t *scratch_bytes);
cl_int cltickGather(cl_command_queue queue, const cltick_gather_desc *desc);

cl_int cltickEnqueueScatter(cl_command_queue queue, const cltick_scatter_desc *desc,
                            cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                            cl_event *event);
cl_int cltickReserveScatter(cl_command_queue queue, const cltick_scatter_desc *desc,
                            size_t *scratch_bytes);
cl_int cltickScatter(cl_command_queue queue, const cltick_scatter_desc *desc);

/* Counts the items in each of `bin_count` bins, even ones over [lower, upper). Other items, NaNs
 * among them, are not counted. */
typedef struct cltick_histogram_desc {
    size_t count;
    cltick_array device_count;
    const char *label;
    /* Width 1. */
    cltick_array input;
    /* `bin_count` counts, all overwritten. */
    cltick_array output;
    size_t bin_count;
    /* Whole numbers for an integer input, whose bins are then exact. Default: 0 and `bin_count`. */
    cl_double lower;
    cl_double upper;
    /* The last bin also takes the items that equal its upper edge. */
    cl_bool closed;
    /* What to count in place of `x`, which may then have any width, or be absent. It is converted
     * to `map_type`, by default the input's. */
    cltick_type map_type;
    const char *map;
    const char *preamble;
    const cltick_operand *operands;
    size_t operand_count;
    const cltick_build *build;
    /* Optional, in place of `lower` and `upper`: `bin_count` + 1 edges that never decrease, in the
     * type of what is counted. Bin k is [edges[k], edges[k + 1]). */
    const cltick_array *edges;
    /* Optional: a number for each item. `output`, by default of their type, then receives each
     * bin's sum. Floats are as accurate and as reproducible as in a reduction. */
    const cltick_array *weights;
    size_t reserved[8];
} cltick_histogram_desc;

cl_int cltickEnqueueHistogram(cl_command_queue queue, const cltick_histogram_desc *desc,
                              cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                              cl_event *event);
cl_int cltickReserveHistogram(cl_command_queue queue, const cltick_histogram_desc *desc,
                              size_t *scratch_bytes);
cl_int cltickHistogram(cl_command_queue queue, const cltick_histogram_desc *desc);

/* output[i] = map(input[i]). Further arrays come in as operands, and further results leave through
 * `statement`. Works in place. */
typedef struct cltick_transform_desc {
    size_t count;
    cltick_array device_count;
    const char *label;
    /* May be absent when no snippet uses `x`. */
    cltick_array input;
    /* May be absent when there is a `statement` and no `map`. */
    cltick_array output;
    /* Converted to the output's type. Default: `x`, which must not be narrowed. */
    const char *map;
    const char *statement;
    const char *preamble;
    const cltick_operand *operands;
    size_t operand_count;
    const cltick_build *build;
    size_t reserved[16];
} cltick_transform_desc;

cl_int cltickEnqueueTransform(cl_command_queue queue, const cltick_transform_desc *desc,
                              cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                              cl_event *event);
cl_int cltickReserveTransform(cl_command_queue queue, const cltick_transform_desc *desc,
                              size_t *scratch_bytes);
cl_int cltickTransform(cl_command_queue queue, const cltick_transform_desc *desc);

/* output[r] reduces row r; the identity for an empty row. `count` and `device_count` count rows. In
 * `map`, `i` is the item's place in the array. */
typedef struct cltick_reduce_rows_desc {
    size_t count;
    cltick_array device_count;
    const char *label;
    cltick_rows rows;
    cltick_array input;
    cltick_array output;
    /* As for Reduce, but one for each row, and counted from the row's first item. */
    cltick_array output_indices;
    cltick_op op;
    cl_uint reserved_word;
    cltick_custom_op custom_op;
    const char *map;
    const char *preamble;
    const cltick_operand *operands;
    size_t operand_count;
    const cltick_build *build;
    size_t reserved[16];
} cltick_reduce_rows_desc;

cl_int cltickEnqueueReduceRows(cl_command_queue queue, const cltick_reduce_rows_desc *desc,
                               cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                               cl_event *event);
cl_int cltickReserveReduceRows(cl_command_queue queue, const cltick_reduce_rows_desc *desc,
                               size_t *scratch_bytes);
cl_int cltickReduceRows(cl_command_queue queue, const cltick_reduce_rows_desc *desc);

/* Scans each row by itself. Counts and `i` are as for ReduceRows. Works in place. */
typedef struct cltick_scan_rows_desc {
    size_t count;
    cltick_array device_count;
    const char *label;
    cltick_rows rows;
    cltick_array input;
    cltick_array output;
    cltick_op op;
    cl_bool exclusive;
    cltick_custom_op custom_op;
    const char *map;
    const char *preamble;
    const cltick_operand *operands;
    size_t operand_count;
    const cltick_build *build;
    size_t reserved[16];
} cltick_scan_rows_desc;

cl_int cltickEnqueueScanRows(cl_command_queue queue, const cltick_scan_rows_desc *desc,
                             cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                             cl_event *event);
cl_int cltickReserveScanRows(cl_command_queue queue, const cltick_scan_rows_desc *desc,
                             size_t *scratch_bytes);
cl_int cltickScanRows(cl_command_queue queue, const cltick_scan_rows_desc *desc);

/* Finds where each of `count` needles belongs among keys that are in Sort's order. If they are not,
 * results are unspecified, but at most the number of keys. */
typedef struct cltick_search_desc {
    size_t count;
    cltick_array device_count;
    const char *label;
    /* The needles, of the keys' type and in any order. If absent they are 0 to `count` - 1, which
     * needs integer keys; the lower bounds are then the offsets of rows, or cell starts. */
    cltick_array input;
    /* Width 1. */
    cltick_array keys;
    /* These two are to `keys` what `count` and `device_count` are to the needles. */
    size_t key_count;
    cltick_array device_key_count;
    /* How many keys go before the needle, and how many do not go after it. Each is optional. */
    cltick_array output_lower;
    cltick_array output_upper;
    cl_bool descending;
    cl_uint reserved_word;
    size_t reserved[16];
} cltick_search_desc;

cl_int cltickEnqueueSearch(cl_command_queue queue, const cltick_search_desc *desc,
                           cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                           cl_event *event);
cl_int cltickReserveSearch(cl_command_queue queue, const cltick_search_desc *desc,
                           size_t *scratch_bytes);
cl_int cltickSearch(cl_command_queue queue, const cltick_search_desc *desc);

/* Merges two arrays of keys that are in Sort's order: gives what sorting `input` followed by
 * `other_input` would. If they are not in order, results are unspecified, but nothing outside the
 * arrays is touched. Each output is optional, and needs room for `count` + `other_count` items. */
typedef struct cltick_merge_desc {
    size_t count;
    cltick_array device_count;
    const char *label;
    cltick_array input;
    cltick_array values_input;
    /* The second array, with the same types. */
    size_t other_count;
    cltick_array other_device_count;
    cltick_array other_input;
    cltick_array other_values_input;
    cltick_array output;
    cltick_array values_output;
    /* Where each key came from. Item j of `other_input` is `count` + j. */
    cltick_array output_indices;
    /* How many keys were merged, which device counts may lower. */
    cltick_array output_count;
    cl_bool descending;
    cl_uint reserved_word;
    size_t reserved[16];
} cltick_merge_desc;

cl_int cltickEnqueueMerge(cl_command_queue queue, const cltick_merge_desc *desc,
                          cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                          cl_event *event);
cl_int cltickReserveMerge(cl_command_queue queue, const cltick_merge_desc *desc,
                          size_t *scratch_bytes);
cl_int cltickMerge(cl_command_queue queue, const cltick_merge_desc *desc);

/* Finds the first item that `mask` or `predicate` picks, and stops reading soon after it. */
typedef struct cltick_find_desc {
    size_t count;
    cltick_array device_count;
    const char *label;
    /* May be absent when no snippet uses `x`. */
    cltick_array input;
    /* One index; all bits set if nothing is picked. */
    cltick_array output_index;
    cltick_array mask;
    const char *predicate;
    const char *preamble;
    const cltick_operand *operands;
    size_t operand_count;
    const cltick_build *build;
    size_t reserved[16];
} cltick_find_desc;

cl_int cltickEnqueueFind(cl_command_queue queue, const cltick_find_desc *desc,
                         cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                         cl_event *event);
cl_int cltickReserveFind(cl_command_queue queue, const cltick_find_desc *desc,
                         size_t *scratch_bytes);
cl_int cltickFind(cl_command_queue queue, const cltick_find_desc *desc);

/* Applies X(Name, descriptor type) to every primitive. */
#define CLTICK_FOR_EACH_PRIMITIVE(X)                                                               \
    X(Scan, cltick_scan_desc)                                                                      \
    X(Reduce, cltick_reduce_desc)                                                                  \
    X(Compact, cltick_compact_desc)                                                                \
    X(Mask, cltick_mask_desc)                                                                      \
    X(Partition, cltick_partition_desc)                                                            \
    X(Unique, cltick_unique_desc)                                                                  \
    X(RunLength, cltick_run_length_desc)                                                           \
    X(ReduceByKey, cltick_reduce_by_key_desc)                                                      \
    X(ScanByKey, cltick_scan_by_key_desc)                                                          \
    X(SegmentedReduce, cltick_segmented_reduce_desc)                                               \
    X(Sort, cltick_sort_desc)                                                                      \
    X(Gather, cltick_gather_desc)                                                                  \
    X(Scatter, cltick_scatter_desc)                                                                \
    X(Histogram, cltick_histogram_desc)                                                            \
    X(Transform, cltick_transform_desc)                                                            \
    X(ReduceRows, cltick_reduce_rows_desc)                                                         \
    X(ScanRows, cltick_scan_rows_desc)                                                             \
    X(Search, cltick_search_desc)                                                                  \
    X(Merge, cltick_merge_desc)                                                                    \
    X(Find, cltick_find_desc)                                                                      \
    X(SortRows, cltick_sort_rows_desc)                                                             \
    X(SortBy, cltick_sort_by_desc)                                                                 \
    X(TopK, cltick_top_k_desc)                                                                     \
    X(TopKRows, cltick_top_k_rows_desc)

/* Each of their functions has a pointer type too, such as cltickEnqueueScan_fn. */
#define CLTICK_POINTER_TYPES(Name, desc_type)                                                      \
    typedef cl_int (*cltickEnqueue##Name##_fn)(cl_command_queue, const desc_type *, cl_uint,       \
                                               const cl_event *, cl_event *);                      \
    typedef cl_int (*cltickReserve##Name##_fn)(cl_command_queue, const desc_type *, size_t *);     \
    typedef cl_int (*cltick##Name##_fn)(cl_command_queue, const desc_type *);
CLTICK_FOR_EACH_PRIMITIVE(CLTICK_POINTER_TYPES)
#undef CLTICK_POINTER_TYPES

/* Runs the primitive of this name, such as "Scan", on a known input and the queue's device. Gives
 * CL_INVALID_DEVICE if the result is wrong. `needs_plain`, unless NULL, says whether the usual
 * kernels were wrong, so that calls take slower ones. */
cl_int cltickCheckPrimitive(cl_command_queue queue, const char *name, cl_bool *needs_plain);
typedef cl_int (*cltickCheckPrimitive_fn)(cl_command_queue, const char *, cl_bool *);

/* Frees the programs and scratch kept for `context`, or for every context if it is NULL. Calls in
 * flight are unaffected. They are also freed when the program has released a context and its
 * queues. */
cl_int cltickReleaseCaches(cl_context context);
typedef cl_int (*cltickReleaseCaches_fn)(cl_context);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif
