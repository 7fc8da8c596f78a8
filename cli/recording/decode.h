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
    bool has_times;
    struct trace_times times;
    uint64_t global_size[COMMAND_DIMENSIONS];
    uint64_t local_size[COMMAND_DIMENSIONS];
    uint64_t bytes;
    bool gave_event;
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

/* Only the fields that its kind has are set, and those that its version lacks are zero. Threads,
 * queues, operations, modules and stacks count from 1 in each process, and nothing here checks that
 * they were defined. */
struct trace_record {
    enum trace_kind kind;
    uint32_t process;
    uint64_t time;
    uint64_t thread;
    uint64_t queue;
    uint64_t operation;
    uint64_t stack;
    enum trace_state state;
    /* Of a command or a host call that failed or was refused. Version 1 has none for host calls. */
    int32_t error;
    uint64_t call_ns;
    /* Of a process, a thread, a queue's device, an operation, a module or a build. */
    struct trace_text name;
    /* A process's or a thread's. */
    uint64_t system_id;
    uint64_t parent_id;
    int64_t rank;
    uint64_t device;
    uint64_t compute_units;
    bool out_of_order;
    enum trace_class class;
    uint64_t identity;
    struct trace_text options;
    struct trace_text log;
    struct trace_text build_id;
    uint64_t address;
    struct trace_resources {
        uint64_t local_memory;
        uint64_t private_memory;
        uint64_t group_multiple;
    } resources;
    struct trace_host_call {
        /* In version 1, in place of an operation. */
        enum trace_call number;
        /* How long before `time` it began. */
        uint64_t lead_ns;
        enum trace_change change;
        uint64_t bytes;
        /* The operation and stack that created what it freed. */
        uint64_t creator;
        uint64_t creator_stack;
    } call;
    /* Of totals, whose sum is `call_ns`. */
    uint64_t count;
    uint64_t longest_ns;
    /* The frames of a stack or a symbol. */
    struct trace_cursor frames;
    struct trace_command command;
};

static inline bool trace_has_time(enum trace_kind kind)
{
    return (kind >= TRACE_COMMAND && kind <= TRACE_EXIT) || kind == TRACE_TOTALS;
}

/* Reads one record, which is valid only if the cursor has not overrun. `record->time` must be that
 * of the record before. Gives false if the bytes are no record. A kind that a later release added
 * is stepped over, and left in `record->kind`. */
bool trace_decode(struct trace_cursor *cursor, unsigned version, struct trace_record *record);

struct trace_text trace_get_text(struct trace_cursor *cursor);
uint64_t trace_get(struct trace_cursor *cursor);

/* Takes the next step off a command that has one left. */
void trace_next_step(struct trace_command *command, struct trace_step *step);

#endif
