#include "cli/recording/header.h"

#include "cli/recording/reader.h"
#include "runtime/os/process.h"

#include <errno.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/random.h>
#include <unistd.h>

static int write_bytes(int file, const uint8_t *bytes, size_t size, uint64_t offset)
{
    ssize_t written = TEMP_FAILURE_RETRY(pwrite(file, bytes, size, (off_t)offset));
    return written < 0 ? errno : (size_t)written < size ? ENOSPC : 0;
}

static void store_checksum(uint8_t *header)
{
    trace_store(header + HEADER_CHECKSUM, 4,
                trace_checksum(header + HEADER_RUN_ID, TRACE_BLOCK_SIZE - HEADER_RUN_ID));
}

int trace_begin(int file, const char *command_line, uint32_t sample, bool starts_paused)
{
    uint8_t header[TRACE_BLOCK_SIZE] = TRACE_MAGIC;
    trace_store(header + HEADER_VERSION, 4, TRACE_VERSION);
    trace_store(header + HEADER_LENGTH, 8, TRACE_BLOCK_SIZE);
    if (getentropy(header + HEADER_RUN_ID, 8) != 0)
        return errno;
    trace_store(header + HEADER_BOOT_ID, 8, process_boot_id());
    trace_store(header + HEADER_START, 8, host_now());
    trace_store(header + HEADER_START_REALTIME, 8, host_read(CLOCK_REALTIME));
    trace_store(header + HEADER_SAMPLE, 4, sample);
    trace_store(header + HEADER_STARTS_PAUSED, 4, starts_paused);
    (void)snprintf((char *)header + HEADER_COMMAND_LINE, TRACE_BLOCK_SIZE - HEADER_COMMAND_LINE,
                   "%s", command_line);
    store_checksum(header);
    return write_bytes(file, header, sizeof header, 0);
}

/* A claim that failed for lack of room can leave the length and the file's size apart. */
static int trim(struct trace_reader *reader)
{
    uint64_t length = reader->limit - reader->limit % TRACE_BLOCK_SIZE;
    uint8_t bytes[8];
    trace_store(bytes, sizeof bytes, length);
    return ftruncate(reader->file, (off_t)length) != 0
               ? errno
               : write_bytes(reader->file, bytes, sizeof bytes, HEADER_LENGTH);
}

static int seal_chunks(int file, uint64_t *count)
{
    struct trace_reader reader;
    int error = trace_reader_init(&reader, file) ? 0 : EBADMSG;
    while (!error && trace_reader_next_chunk(&reader)) {
        uint8_t checksum[4];
        trace_store(checksum, sizeof checksum,
                    trace_checksum(reader.chunk + CHUNK_SIZE, reader.chunk_size - CHUNK_SIZE));
        error = write_bytes(file, checksum, sizeof checksum, reader.chunk_offset + CHUNK_CHECKSUM);
        *count += !error;
    }
    if (!error && reader.header.stop_error && reader.condition <= TRACE_TRUNCATED)
        error = trim(&reader);
    trace_reader_finish(&reader);
    return error;
}

int trace_end(int file, uint64_t time, enum trace_ending ending, uint32_t code, bool *still_open)
{
    uint8_t header[TRACE_BLOCK_SIZE];
    if (pread(file, header, sizeof header, 0) != sizeof header)
        return EBADMSG;
    trace_store(header + HEADER_END, 8, time);
    trace_store(header + HEADER_ENDING, 4, ending);
    trace_store(header + HEADER_ENDING_CODE, 4, code);

    bool alone = flock(file, LOCK_EX | LOCK_NB) == 0;
    *still_open = !alone && errno == EWOULDBLOCK;
    uint64_t sealed = 0;
    int error = alone ? seal_chunks(file, &sealed) : 0;
    (void)flock(file, LOCK_UN);
    trace_store(header + HEADER_SEALED_CHUNKS, 8, sealed);
    store_checksum(header);

    /* The fields between these two belong to the recording processes. */
    if (!error)
        error =
            write_bytes(file, header + HEADER_RUN_ID, HEADER_SAMPLE - HEADER_RUN_ID, HEADER_RUN_ID);
    return error ? error : write_bytes(file, header + HEADER_CHECKSUM, 4, HEADER_CHECKSUM);
}
