/* Reads a recording a chunk at a time, trusting nothing in it. */
#ifndef CLTICK_CLI_RECORDING_READER_H
#define CLTICK_CLI_RECORDING_READER_H

#include "cli/recording/decode.h"

struct trace_header {
    unsigned version;
    uint64_t length;
    uint64_t process_count;
    uint64_t unrecorded;
    int stop_error;
    uint64_t run_id;
    uint64_t boot_id;
    uint64_t start;
    uint64_t start_realtime;
    uint64_t end;
    uint64_t sealed_chunks;
    enum trace_ending ending;
    uint32_t ending_code;
    uint32_t sample;
    char command_line[TRACE_BLOCK_SIZE - HEADER_COMMAND_LINE];
};

enum trace_condition {
    TRACE_WHOLE,
    /* The records before the fault are good. */
    TRACE_TRUNCATED,
    TRACE_DAMAGED,
    /* Nothing can be read from it. */
    TRACE_UNREADABLE
};

struct trace_reader {
    int file;
    struct trace_header header;
    enum trace_condition condition;
    /* What is wrong, in words that can follow the file's name. */
    char problem[160];
    uint64_t file_size;
    /* Where reading ends, and where the current and the next chunk start. */
    uint64_t limit;
    uint64_t chunk_offset;
    uint64_t offset;
    uint64_t sealed_chunks;
    bool stopped;
    uint8_t *chunk;
    size_t chunk_size;
    size_t capacity;
    struct trace_cursor cursor;
    struct trace_record record;
};

/* Reads the header of a file that the caller keeps open. Gives false if it is unreadable. */
bool trace_reader_init(struct trace_reader *reader, int file);
void trace_reader_finish(struct trace_reader *reader);

/* Goes back to the first record. */
void trace_reader_rewind(struct trace_reader *reader);

/* Loads the next chunk into `chunk`. Gives false at the end, or at a fault. */
bool trace_reader_next_chunk(struct trace_reader *reader);

/* The next record, valid until the next call. NULL at the end, or at a fault. */
struct trace_record *trace_reader_next(struct trace_reader *reader);

/* Stops at the current record, which the caller found to make no sense. */
void trace_reader_reject(struct trace_reader *reader, const char *why);

/* Never 0, which marks a chunk that was not sealed. */
uint32_t trace_checksum(const uint8_t *bytes, size_t size);

#endif
