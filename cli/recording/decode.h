/* Turns a chunk's bytes into records. It never reads past the end that it is given. */
#ifndef CLTICK_CLI_RECORDING_DECODE_H
#define CLTICK_CLI_RECORDING_DECODE_H

#include "runtime/trace/format.h"

struct trace_cursor {
    const uint8_t *at;
    const uint8_t *end;
    /* Set when a read runs past the end, after which every read gives zero. */
    bool overrun;
};

/* Points into the chunk, and has no NUL at its end. */
struct trace_text {
    const char *bytes;
    size_t size;
};

struct trace_times {
    uint64_t time[TRACE_TIME_COUNT];
    uint8_t source[TRACE_TIME_COUNT];
    /* An upper bound on the error of any of them. */
    uint64_t error_ns;
};

struct trace_command {
    /* COMMAND_* bits. */
    unsigned flags;
    /* For a failed or rejected command. */
    int32_t error;
    bool has_times;
    struct trace_times times;
    uint64_t global_size[COMMAND_DIMENSIONS];
    uint64_t local_size[COMMAND_DIMENSIONS];
    uint64_t bytes;
    /* Read each with trace_get. */
    uint64_t wait_count;
    struct trace_cursor waits;
    /* Read each with trace_next_step. */
    uint64_t step_count;
    struct trace_cursor steps;
    const uint8_t *step_times;
};

struct trace_step {
    uint64_t operation;
    uint64_t global_size;
    uint64_t local_size;
    bool has_times;
    struct trace_times times;
};

/* Only the fields that its kind has are set. Threads, queues and operations count from 1 in each
 * process, and nothing here checks that they were defined. */
struct trace_record {
    enum trace_kind kind;
    uint32_t process;
    uint64_t time;
    uint64_t thread;
    uint64_t queue;
    uint64_t operation;
    enum trace_state state;
    uint64_t call_ns;
    enum trace_call call;
    /* Of a process, a thread, a queue's device or an operation. */
    struct trace_text name;
    /* A process's or a thread's. */
    uint64_t system_id;
    uint64_t parent_id;
    int64_t rank;
    uint64_t device;
    bool out_of_order;
    enum trace_class class;
    uint64_t identity;
    struct trace_text options;
    struct trace_command command;
};

/* Reads one record, which is valid only if the cursor has not overrun. `record->time` must be that
 * of the record before. Gives false if the bytes are no record. */
bool trace_decode(struct trace_cursor *cursor, struct trace_record *record);

uint64_t trace_get(struct trace_cursor *cursor);

/* Takes the next step off a command that has one left. */
void trace_next_step(struct trace_command *command, struct trace_step *step);

#endif
