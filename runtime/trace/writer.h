/* Appends one process's records to a recording, through shared mappings of chunks that it claims.
 * What is stored there survives the process, however it ends. The caller serialises all calls. */
#ifndef CLTICK_RUNTIME_TRACE_WRITER_H
#define CLTICK_RUNTIME_TRACE_WRITER_H

#include "runtime/os/shared_file.h"
#include "runtime/trace/format.h"

#include <stdatomic.h>

/* Stays mapped while it is the writer's current chunk or holds a record still to be filled in. */
struct trace_chunk {
    uint8_t *bytes;
    size_t size;
    size_t pins;
};

struct trace_writer {
    uint8_t *next;
    size_t room;
    uint64_t last_time;
    struct trace_chunk *chunk;
    size_t next_chunk_size;
    uint8_t *header;
    uint32_t process;
    /* The errno value that stopped the writer, or 0. */
    int error;
    struct shared_file file;
};

/* Joins the recording as a new process, or else as TRACE_NO_PROCESS, whose failures are silent. On
 * failure the writer is stopped from the start. */
void trace_writer_init(struct trace_writer *writer, const char *path, bool as_process);

/* Call with no record pinned. */
void trace_writer_finish(struct trace_writer *writer);

/* Says why on stderr and in the recording's header, once. No room is given out afterwards. */
void trace_writer_stop(struct trace_writer *writer, int error);

/* Counts a command that has no record, because the process was paused or had stopped. */
void trace_writer_count_unrecorded(struct trace_writer *writer);

bool trace_writer_grow(struct trace_writer *writer, size_t size);

/* Zeroed room for a record of at most `size` bytes, or NULL if the writer has stopped. */
static inline uint8_t *trace_writer_reserve(struct trace_writer *writer, size_t size)
{
    return size <= writer->room || trace_writer_grow(writer, size) ? writer->next : NULL;
}

/* The same for a record of `numbers` numbers and `size` more bytes. Gives where its fields start.
 */
static inline uint8_t *trace_writer_begin(struct trace_writer *writer, size_t numbers, size_t size)
{
    uint8_t *record =
        trace_writer_reserve(writer, RECORD_FIELDS + numbers * TRACE_MAX_NUMBER_SIZE + size);
    return record ? record + RECORD_FIELDS : NULL;
}

/* Appends a host time, which is no earlier than the last one, to the reserved record. */
static inline uint8_t *trace_writer_put_time(struct trace_writer *writer, uint8_t *at,
                                             uint64_t time)
{
    at = trace_put(at, time - writer->last_time);
    writer->last_time = time;
    return at;
}

/* Stores a byte after the bytes that it declares valid, so that a process killed in between leaves
 * nothing half written. */
static inline void trace_publish(uint8_t *at, uint8_t value)
{
    atomic_store_explicit((_Atomic uint8_t *)at, value, memory_order_release);
}

/* Completes the reserved record, which ends at `end`. */
static inline void trace_writer_commit(struct trace_writer *writer, enum trace_kind kind,
                                       uint8_t *end)
{
    trace_store(writer->next + RECORD_LENGTH, RECORD_FIELDS - RECORD_LENGTH,
                (size_t)(end - writer->next) - RECORD_FIELDS);
    trace_publish(writer->next, (uint8_t)kind);
    writer->room -= (size_t)(end - writer->next);
    writer->next = end;
}

/* Keeps the latest record writable until trace_chunk_unpin. */
static inline struct trace_chunk *trace_writer_pin(struct trace_writer *writer)
{
    writer->chunk->pins++;
    return writer->chunk;
}

void trace_chunk_unmap(struct trace_chunk *chunk);

static inline void trace_chunk_unpin(struct trace_chunk *chunk)
{
    if (--chunk->pins == 0)
        trace_chunk_unmap(chunk);
}

#endif
