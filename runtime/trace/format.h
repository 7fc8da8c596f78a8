/* The recording format, version 2: offsets, codes and the encodings of numbers.
 * docs/recording-format.md describes it. Released recordings must stay readable: add kinds of
 * record, and fields at the end of a record, and change nothing else without a new version. */
#ifndef CLTICK_RUNTIME_TRACE_FORMAT_H
#define CLTICK_RUNTIME_TRACE_FORMAT_H

#include "runtime/os/clock.h"

#include <endian.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define TRACE_MAGIC "\211CLTICK\n"
#define TRACE_CHUNK_MAGIC "CHNK"

enum {
    TRACE_VERSION = 2,
    /* The header is one block, and every chunk a whole number of them. */
    TRACE_BLOCK_SIZE = 4096,
    TRACE_MAX_CHUNK_SIZE = 64 << 20,
    TRACE_MAX_TEXT_SIZE = 16384
};

/* Offsets in the file's header. */
enum {
    HEADER_VERSION = 8,
    HEADER_CHECKSUM = 12,
    /* Recording processes update these four through a shared mapping. */
    HEADER_LENGTH = 16,
    HEADER_PROCESS_COUNT = 24,
    HEADER_UNRECORDED = 32,
    HEADER_STOP_ERROR = 40,
    /* `cltick run` writes the rest, which the checksum covers. */
    HEADER_RUN_ID = 48,
    HEADER_BOOT_ID = 56,
    HEADER_START = 64,
    HEADER_START_REALTIME = 72,
    HEADER_END = 80,
    HEADER_SEALED_CHUNKS = 88,
    HEADER_ENDING = 96,
    HEADER_ENDING_CODE = 100,
    HEADER_SAMPLE = 104,
    HEADER_STARTS_PAUSED = 108,
    HEADER_COMMAND_LINE = 112
};

enum trace_ending { TRACE_NOT_ENDED, TRACE_EXITED, TRACE_SIGNALLED };

/* The process of the chunks that `cltick run` adds at the end. */
#define TRACE_NO_PROCESS UINT32_MAX

/* Offsets in a chunk. */
enum {
    CHUNK_CHECKSUM = 4,
    CHUNK_SIZE = 8,
    CHUNK_PROCESS = 12,
    CHUNK_TIME = 16,
    CHUNK_RECORDS = 24
};

/* A record's first byte, which is stored last. */
enum trace_kind {
    TRACE_END_OF_CHUNK,
    TRACE_PROCESS,
    TRACE_THREAD,
    TRACE_QUEUE,
    TRACE_OPERATION,
    TRACE_COMMAND,
    TRACE_SKIPPED_COMMAND,
    TRACE_HOST_CALL,
    TRACE_RANGE_BEGIN,
    TRACE_RANGE_END,
    TRACE_PAUSE,
    TRACE_RESUME,
    TRACE_EXIT,
    TRACE_MODULE,
    TRACE_STACK,
    TRACE_SYMBOL,
    TRACE_BUILD,
    TRACE_TOTALS
};

/* What an operation, the name that commands share, stands for. */
enum trace_class {
    TRACE_KERNEL,
    TRACE_OTHER_COMMAND,
    TRACE_PRIMITIVE,
    TRACE_STEP,
    TRACE_RANGE,
    TRACE_FUNCTION,
    TRACE_CLASS_COUNT
};

/* What an OpenCL function is for, which is its operation's identity. */
enum trace_purpose {
    TRACE_FOR_OTHER,
    TRACE_FOR_STARTUP,
    TRACE_FOR_PROGRAMS,
    TRACE_FOR_BUILDING,
    TRACE_FOR_MEMORY,
    TRACE_FOR_LAUNCHING,
    TRACE_FOR_WAITING,
    TRACE_FOR_POLLING,
    TRACE_PURPOSE_COUNT
};

/* What a host call did to an object. */
enum trace_change { TRACE_UNCHANGED, TRACE_CREATED, TRACE_FREED };

/* The calls that are recorded before they return. Version 1 has only these, by number. */
enum trace_call {
    TRACE_FINISH,
    TRACE_WAIT_FOR_EVENTS,
    TRACE_BUILD_PROGRAM,
    TRACE_COMPILE_PROGRAM,
    TRACE_LINK_PROGRAM,
    TRACE_CALL_COUNT
};

struct trace_function {
    const char *name;
    enum trace_purpose purpose;
};

static inline struct trace_function trace_call_function(enum trace_call call)
{
    static const char *const names[TRACE_CALL_COUNT] = {
        "clFinish", "clWaitForEvents", "clBuildProgram", "clCompileProgram", "clLinkProgram"};
    return (struct trace_function){names[call], call <= TRACE_WAIT_FOR_EVENTS ? TRACE_FOR_WAITING
                                                                              : TRACE_FOR_BUILDING};
}

/* Offsets in a record. Its kind is followed by the length of its fields. */
enum {
    RECORD_LENGTH = 1,
    RECORD_FIELDS = 4,
    TRACE_MAX_RECORD_SIZE = 1 << 24,
    /* Commands and host calls begin alike, with the part that is filled in later. */
    RECORD_STATE = RECORD_FIELDS,
    RECORD_CALL_SPAN = 5,
    RECORD_STACK = 10,
    RECORD_RESULT = 13,
    TRACE_STACK_SIZE = RECORD_RESULT - RECORD_STACK,
    /* Totals begin with the part that grows. */
    TOTALS_COUNT = RECORD_FIELDS,
    TOTALS_SUM = 8,
    TOTALS_LONGEST = 16,
    TOTALS_TIME = 20
};

/* New totals are started this often, so that a report can be limited to a part of the run. */
#define TRACE_TOTALS_PERIOD_NS (20 * MILLISECOND)

/* A command's second set of flags. */
enum { COMMAND_GAVE_EVENT = 1 };

enum trace_state {
    TRACE_IN_CALL,
    TRACE_PENDING,
    /* With times, unless sampling skipped it. */
    TRACE_DONE,
    /* The result of these two is an OpenCL error code. */
    TRACE_FAILED,
    TRACE_REJECTED,
    TRACE_STATE_COUNT
};

/* A command's flags. */
enum {
    COMMAND_DIMENSIONS = 3,
    COMMAND_HAS_LOCAL_SIZE = 1 << 2,
    COMMAND_HAS_BYTES = 1 << 3,
    COMMAND_HAS_WAITS = 1 << 4,
    COMMAND_HAS_STEPS = 1 << 5,
    COMMAND_BLOCKS = 1 << 6,
    COMMAND_IN_SAMPLE = 1 << 7
};

enum { TRACE_QUEUED, TRACE_SUBMIT, TRACE_START, TRACE_END, TRACE_COMPLETE, TRACE_TIME_COUNT };

enum {
    TRACE_MAX_NUMBER_SIZE = 10,
    TRACE_SPAN_SIZE = 5,
    TRACE_STATUS_SIZE = 4,
    /* QUEUED, a span to each later time, then the sources and the error bound. */
    TIMES_SPANS = 8,
    TIMES_QUALITY = TIMES_SPANS + (TRACE_TIME_COUNT - 1) * TRACE_SPAN_SIZE,
    TRACE_TIMES_SIZE = TIMES_QUALITY + 2,
    QUALITY_SOURCE_BITS = 2,
    QUALITY_ERROR_SHIFT = TRACE_TIME_COUNT * QUALITY_SOURCE_BITS,
    QUALITY_MAX_ERROR = 63,
    /* Spans are exact below 2^39 ns, which is nine minutes, and in units of 2^16 ns above. */
    SPAN_VALUE_BITS = 39,
    SPAN_COARSE_SHIFT = 16
};

static inline void trace_store(uint8_t *at, size_t size, uint64_t value)
{
    value = htole64(value);
    memcpy(at, &value, size);
}

static inline uint64_t trace_load(const uint8_t *at, size_t size)
{
    uint64_t value = 0;
    memcpy(&value, at, size);
    return le64toh(value);
}

static inline void trace_store_span(uint8_t *at, uint64_t nanoseconds)
{
    const uint64_t coarse = UINT64_C(1) << SPAN_VALUE_BITS;
    if (__builtin_expect(nanoseconds >= coarse, 0)) {
        nanoseconds >>= SPAN_COARSE_SHIFT;
        nanoseconds = coarse | (nanoseconds < coarse ? nanoseconds : coarse - 1);
    }
    trace_store(at, TRACE_SPAN_SIZE, nanoseconds);
}

static inline uint64_t trace_load_span(const uint8_t *at)
{
    const uint64_t coarse = UINT64_C(1) << SPAN_VALUE_BITS;
    uint64_t value = trace_load(at, 4) | (uint64_t)at[4] << 32;
    return value < coarse ? value : (value - coarse) << SPAN_COARSE_SHIFT;
}

/* Appends a number as LEB128 and gives the new end. */
static inline uint8_t *trace_put(uint8_t *at, uint64_t number)
{
    for (; __builtin_expect(number >= 0x80, 0); number >>= 7)
        *at++ = (uint8_t)(number | 0x80);
    *at++ = (uint8_t)number;
    return at;
}

/* How much of a text is kept. */
static inline size_t trace_text_size(const char *text)
{
    return strnlen(text, TRACE_MAX_TEXT_SIZE);
}

static inline uint8_t *trace_put_bytes(uint8_t *at, const void *bytes, size_t size)
{
    return mempcpy(trace_put(at, size), bytes, size);
}

static inline uint8_t *trace_put_text(uint8_t *at, const char *text)
{
    return trace_put_bytes(at, text, trace_text_size(text));
}

struct trace_build_id {
    char text[41];
};

/* A module's GNU build id as the format has it: the first 20 bytes, in hexadecimal. */
static inline struct trace_build_id trace_build_id(const uint8_t *bytes, size_t size)
{
    struct trace_build_id id = {""};
    for (size_t i = 0; i < 2 * size && i < sizeof id.text - 1; i++)
        id.text[i] = "0123456789abcdef"[i % 2 ? bytes[i / 2] & 15 : bytes[i / 2] >> 4];
    return id;
}

/* `times` are in order. */
static inline void trace_store_times(uint8_t *at, const uint64_t times[TRACE_TIME_COUNT],
                                     const uint8_t sources[TRACE_TIME_COUNT], uint64_t error_ns)
{
    /* 0 is left for "no times". */
    unsigned error = error_ns ? 65U - (unsigned)__builtin_clzll(error_ns) : 1;
    unsigned quality = (error < QUALITY_MAX_ERROR ? error : QUALITY_MAX_ERROR)
                       << QUALITY_ERROR_SHIFT;
    trace_store(at, 8, times[TRACE_QUEUED]);
    quality |= sources[TRACE_QUEUED];
#pragma GCC unroll 4
    for (size_t i = 1; i < TRACE_TIME_COUNT; i++) {
        trace_store_span(at + TIMES_SPANS + (i - 1) * TRACE_SPAN_SIZE, times[i] - times[i - 1]);
        quality |= (unsigned)sources[i] << (i * QUALITY_SOURCE_BITS);
    }
    trace_store(at + TIMES_QUALITY, 2, quality);
}

#endif
