#include "runtime/trace/writer.h"

#include "runtime/os/process.h"

#include <stdio.h>
#include <stdlib.h>

/* Chunks double from one block up to this, so that a short run leaves a small file. */
enum { FULL_CHUNK_SIZE = 256 << 10 };

static _Atomic uint64_t *shared_field(const struct trace_writer *writer, size_t offset)
{
    return (_Atomic uint64_t *)(void *)(writer->header + offset);
}

/* Adds to a header field that other processes update too, and gives its old value. No lock is
 * taken, since a process may be stopped or killed at any point. */
static uint64_t shared_add(const struct trace_writer *writer, size_t offset, uint64_t amount)
{
    _Atomic uint64_t *field = shared_field(writer, offset);
    uint64_t old = atomic_load(field);
    while (!atomic_compare_exchange_weak(field, &old, htole64(le64toh(old) + amount)))
        continue;
    return le64toh(old);
}

static const char *describe(int error)
{
    switch (error) {
    case EBADMSG:
        return "the file is not a recording that this version of cltick opened";
    case EREMOTE:
        return "the recording belongs to another machine; start cltick run on this one";
    case ESTALE:
        return "the file was replaced";
    default:
        return strerror(error);
    }
}

void trace_writer_stop(struct trace_writer *writer, int error)
{
    if (writer->error)
        return;
    writer->error = error;
    writer->room = 0;
    if (writer->process == TRACE_NO_PROCESS)
        return;
    if (writer->header)
        atomic_store(shared_field(writer, HEADER_STOP_ERROR), htole64((uint64_t)error));
    (void)fprintf(stderr, "cltick: process %ld runs on, but is no longer recorded: %s\n",
                  (long)process_id(), describe(error));
}

void trace_writer_count_unrecorded(struct trace_writer *writer)
{
    if (writer->header)
        (void)shared_add(writer, HEADER_UNRECORDED, 1);
}

static int check_header(const uint8_t *header)
{
    if (memcmp(header, TRACE_MAGIC, strlen(TRACE_MAGIC)) != 0 ||
        trace_load(header + HEADER_VERSION, 4) != TRACE_VERSION)
        return EBADMSG;
    /* Shared mappings are coherent only within one machine. */
    uint64_t ours = process_boot_id();
    uint64_t theirs = trace_load(header + HEADER_BOOT_ID, 8);
    return ours && theirs && ours != theirs ? EREMOTE : 0;
}

/* The header's mapping keeps the file locked for as long as the process lives, which tells `cltick
 * run` that the chunks may still change. */
void trace_writer_init(struct trace_writer *writer, const char *path, bool as_process)
{
    *writer = (struct trace_writer){.next_chunk_size = TRACE_BLOCK_SIZE,
                                    .last_time = host_now(),
                                    .file.path = path,
                                    .process = as_process ? 0 : TRACE_NO_PROCESS};
    uint8_t *header = NULL;
    int error = shared_file_join(&writer->file, TRACE_BLOCK_SIZE, &header);
    if (!error && (error = check_header(header)))
        shared_file_unmap(header, TRACE_BLOCK_SIZE);
    if (error) {
        trace_writer_stop(writer, error);
        return;
    }
    writer->header = header;
    if (as_process)
        writer->process = (uint32_t)shared_add(writer, HEADER_PROCESS_COUNT, 1);
}

void trace_writer_finish(struct trace_writer *writer)
{
    if (writer->chunk)
        trace_chunk_unpin(writer->chunk);
    if (writer->header)
        shared_file_unmap(writer->header, TRACE_BLOCK_SIZE);
}

static int start_chunk(struct trace_writer *writer, size_t size)
{
    struct trace_chunk *chunk = malloc(sizeof *chunk);
    uint64_t offset = shared_add(writer, HEADER_LENGTH, size);
    uint8_t *start = NULL;
    int error = chunk ? shared_file_map(&writer->file, offset, size, &start) : ENOMEM;
    if (error) {
        /* Hands the range back, unless another process has claimed one behind it. */
        uint64_t length = htole64(offset + size);
        (void)atomic_compare_exchange_strong(shared_field(writer, HEADER_LENGTH), &length,
                                             htole64(offset));
        free(chunk);
        return error;
    }
    *chunk = (struct trace_chunk){.bytes = start, .size = size, .pins = 1};
    trace_store(start + CHUNK_SIZE, 4, size);
    trace_store(start + CHUNK_PROCESS, 4, writer->process);
    trace_store(start + CHUNK_TIME, 8, writer->last_time);
    uint32_t magic = 0;
    memcpy(&magic, TRACE_CHUNK_MAGIC, sizeof magic);
    atomic_store_explicit((_Atomic uint32_t *)(void *)start, magic, memory_order_release);
    writer->next = start + CHUNK_RECORDS;
    writer->room = size - CHUNK_RECORDS;
    if (writer->chunk)
        trace_chunk_unpin(writer->chunk);
    writer->chunk = chunk;
    return 0;
}

bool trace_writer_grow(struct trace_writer *writer, size_t size)
{
    if (writer->error)
        return false;
    size_t chunk_size = writer->next_chunk_size;
    if (chunk_size < FULL_CHUNK_SIZE)
        writer->next_chunk_size *= 2;
    while (chunk_size - CHUNK_RECORDS < size && chunk_size <= TRACE_MAX_RECORD_SIZE)
        chunk_size *= 2;
    int error = chunk_size > TRACE_MAX_RECORD_SIZE ? E2BIG : start_chunk(writer, chunk_size);
    if (error)
        trace_writer_stop(writer, error);
    return !error;
}

void trace_chunk_unmap(struct trace_chunk *chunk)
{
    shared_file_unmap(chunk->bytes, chunk->size);
    free(chunk);
}
