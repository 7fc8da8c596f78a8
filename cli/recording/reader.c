#include "cli/recording/reader.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Over two years. The limit lets all later arithmetic on times go unchecked. */
#define MAX_RUN_NS (UINT64_C(1) << 56)

uint32_t trace_checksum(const uint8_t *bytes, size_t size)
{
    uint32_t checksum = (uint32_t)XXH64(bytes, size, 0);
    return checksum ? checksum : 1;
}

/* Gives false. */
__attribute__((format(printf, 3, 4))) static bool
stop(struct trace_reader *reader, enum trace_condition condition, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(reader->problem, sizeof reader->problem, format, arguments);
    va_end(arguments);
    reader->condition = condition;
    reader->stopped = true;
    reader->cursor.at = reader->cursor.end;
    return false;
}

void trace_reader_reject(struct trace_reader *reader, const char *why)
{
    (void)stop(reader, TRACE_DAMAGED, "is damaged after byte %" PRIu64 ": %s", reader->chunk_offset,
               why);
}

static bool read_bytes(struct trace_reader *reader, uint8_t *bytes, size_t size, uint64_t offset)
{
    while (size > 0) {
        ssize_t got = TEMP_FAILURE_RETRY(pread(reader->file, bytes, size, (off_t)offset));
        if (got <= 0)
            return stop(reader, TRACE_UNREADABLE, "cannot be read: %s",
                        got < 0 ? strerror(errno) : "it shrank while it was open");
        bytes += got;
        size -= (size_t)got;
        offset += (uint64_t)got;
    }
    return true;
}

static void load_header(struct trace_header *header, const uint8_t *bytes)
{
    *header =
        (struct trace_header){.version = (unsigned)trace_load(bytes + HEADER_VERSION, 4),
                              .length = trace_load(bytes + HEADER_LENGTH, 8),
                              .process_count = trace_load(bytes + HEADER_PROCESS_COUNT, 8),
                              .unrecorded = trace_load(bytes + HEADER_UNRECORDED, 8),
                              .stop_error = (int)trace_load(bytes + HEADER_STOP_ERROR, 4),
                              .run_id = trace_load(bytes + HEADER_RUN_ID, 8),
                              .boot_id = trace_load(bytes + HEADER_BOOT_ID, 8),
                              .start = trace_load(bytes + HEADER_START, 8),
                              .start_realtime = trace_load(bytes + HEADER_START_REALTIME, 8),
                              .end = trace_load(bytes + HEADER_END, 8),
                              .sealed_chunks = trace_load(bytes + HEADER_SEALED_CHUNKS, 8),
                              .ending = (enum trace_ending)trace_load(bytes + HEADER_ENDING, 4),
                              .ending_code = (uint32_t)trace_load(bytes + HEADER_ENDING_CODE, 4),
                              .sample = (uint32_t)trace_load(bytes + HEADER_SAMPLE, 4)};
    memcpy(header->command_line, bytes + HEADER_COMMAND_LINE, sizeof header->command_line - 1);
}

static bool read_header(struct trace_reader *reader, size_t size)
{
    uint8_t bytes[TRACE_BLOCK_SIZE] = {0};
    if (!read_bytes(reader, bytes, size, 0))
        return false;
    size_t magic_size = strlen(TRACE_MAGIC);
    if (memcmp(bytes, TRACE_MAGIC, size < magic_size ? size : magic_size) != 0)
        return stop(reader, TRACE_UNREADABLE, "is not a cltick recording");
    uint64_t version = trace_load(bytes + HEADER_VERSION, 4);
    if (version > TRACE_VERSION)
        return stop(reader, TRACE_UNREADABLE,
                    "is in format version %" PRIu64 ", but this cltick reads only up to version "
                    "%d; use a newer cltick",
                    version, TRACE_VERSION);
    if (size < TRACE_BLOCK_SIZE)
        return stop(reader, TRACE_UNREADABLE, "is truncated inside its header, at byte %zu", size);

    struct trace_header *header = &reader->header;
    load_header(header, bytes);
    if (version == 0 || header->length < TRACE_BLOCK_SIZE || header->length % TRACE_BLOCK_SIZE ||
        header->ending > TRACE_SIGNALLED ||
        (header->ending != TRACE_NOT_ENDED && header->end - header->start > MAX_RUN_NS) ||
        trace_load(bytes + HEADER_CHECKSUM, 4) !=
            trace_checksum(bytes + HEADER_RUN_ID, TRACE_BLOCK_SIZE - HEADER_RUN_ID))
        return stop(reader, TRACE_UNREADABLE, "has a damaged header");
    return true;
}

bool trace_reader_init(struct trace_reader *reader, int file)
{
    *reader = (struct trace_reader){.file = file, .offset = TRACE_BLOCK_SIZE};
    struct stat status;
    if (fstat(file, &status) != 0)
        return stop(reader, TRACE_UNREADABLE, "cannot be read: %s", strerror(errno));
    if (!S_ISREG(status.st_mode))
        return stop(reader, TRACE_UNREADABLE, "is %s, not a recording in a regular file",
                    S_ISDIR(status.st_mode) ? "a directory" : "a pipe or a device");
    if (status.st_size == 0)
        return stop(reader, TRACE_UNREADABLE, "is empty, not a cltick recording");
    if (!read_header(reader,
                     status.st_size < TRACE_BLOCK_SIZE ? (size_t)status.st_size : TRACE_BLOCK_SIZE))
        return false;
    /* A running program may have added chunks meanwhile. */
    (void)fstat(file, &status);
    reader->file_size = (uint64_t)status.st_size;
    reader->limit =
        reader->file_size < reader->header.length ? reader->file_size : reader->header.length;
    return true;
}

void trace_reader_finish(struct trace_reader *reader)
{
    free(reader->chunk);
    reader->chunk = NULL;
    reader->capacity = 0;
}

void trace_reader_rewind(struct trace_reader *reader)
{
    reader->offset = TRACE_BLOCK_SIZE;
    reader->sealed_chunks = 0;
    reader->stopped = false;
    reader->cursor = (struct trace_cursor){0};
}

/* Gives false. */
static bool reach_end(struct trace_reader *reader)
{
    const struct trace_header *header = &reader->header;
    if (reader->file_size < header->length)
        return stop(reader, TRACE_TRUNCATED,
                    "is truncated: it has %" PRIu64 " of %" PRIu64 " bytes", reader->file_size,
                    header->length);
    if (header->sealed_chunks && reader->sealed_chunks != header->sealed_chunks)
        return stop(reader, TRACE_DAMAGED,
                    "is damaged: it has %" PRIu64 " of %" PRIu64 " sealed chunks",
                    reader->sealed_chunks, header->sealed_chunks);
    if (header->sealed_chunks && reader->file_size > header->length)
        return stop(reader, TRACE_DAMAGED, "is damaged: other data follows byte %" PRIu64,
                    header->length);
    reader->stopped = true;
    return false;
}

static bool load_chunk(struct trace_reader *reader, uint64_t size)
{
    bool whole = size <= reader->limit - reader->offset;
    if (size == 0 || size % TRACE_BLOCK_SIZE || size > TRACE_MAX_CHUNK_SIZE ||
        size > reader->header.length - reader->offset) {
        trace_reader_reject(reader, "a chunk has an impossible size");
        return false;
    }
    reader->chunk_size = (size_t)(whole ? size : reader->limit - reader->offset);
    if (reader->chunk_size > reader->capacity) {
        trace_reader_finish(reader);
        reader->chunk = malloc(reader->chunk_size);
        if (!reader->chunk)
            return stop(reader, TRACE_UNREADABLE, "cannot be read: out of memory");
        reader->capacity = reader->chunk_size;
    }
    if (!read_bytes(reader, reader->chunk, reader->chunk_size, reader->offset))
        return false;

    uint64_t checksum = trace_load(reader->chunk + CHUNK_CHECKSUM, 4);
    if (whole && checksum &&
        checksum != trace_checksum(reader->chunk + CHUNK_SIZE, reader->chunk_size - CHUNK_SIZE)) {
        trace_reader_reject(reader, "a chunk does not match its checksum");
        return false;
    }
    reader->sealed_chunks += checksum != 0;
    reader->offset += reader->chunk_size;
    reader->record.process = (uint32_t)trace_load(reader->chunk + CHUNK_PROCESS, 4);
    reader->record.time = trace_load(reader->chunk + CHUNK_TIME, 8);
    reader->cursor = (struct trace_cursor){.at = reader->chunk + CHUNK_RECORDS,
                                           .end = reader->chunk + reader->chunk_size};
    return true;
}

bool trace_reader_next_chunk(struct trace_reader *reader)
{
    for (; !reader->stopped; reader->offset += TRACE_BLOCK_SIZE) {
        if (reader->offset + CHUNK_RECORDS > reader->limit)
            return reach_end(reader);
        reader->chunk_offset = reader->offset;
        uint8_t start[CHUNK_RECORDS];
        if (!read_bytes(reader, start, sizeof start, reader->offset))
            return false;
        if (memcmp(start, TRACE_CHUNK_MAGIC, strlen(TRACE_CHUNK_MAGIC)) == 0)
            return load_chunk(reader, trace_load(start + CHUNK_SIZE, 4));
        /* Blocks stay zero if the process that claimed them died before it used them. */
        if (trace_load(start, 8) != 0)
            trace_reader_reject(reader, "no chunk starts there");
    }
    return false;
}

struct trace_record *trace_reader_next(struct trace_reader *reader)
{
    struct trace_cursor *cursor = &reader->cursor;
    struct trace_record *record = &reader->record;
    while (cursor->at == cursor->end || *cursor->at == TRACE_END_OF_CHUNK)
        if (!trace_reader_next_chunk(reader))
            return NULL;
    bool valid = trace_decode(cursor, reader->header.version, record);
    if (cursor->overrun && reader->offset == reader->file_size &&
        reader->file_size < reader->header.length) {
        (void)reach_end(reader);
        return NULL;
    }
    if (!valid || cursor->overrun)
        trace_reader_reject(reader, "a record is malformed");
    else if (trace_has_time(record->kind) && record->time - reader->header.start > MAX_RUN_NS)
        trace_reader_reject(reader, "a time lies outside the run");
    return reader->stopped ? NULL : record;
}
