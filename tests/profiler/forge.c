#include "tests/profiler/forge.h"

#include "cli/recording/header.h"

#include <check.h>
#include <fcntl.h>
#include <unistd.h>

enum { RECORD_ROOM = 512 };

/* The device's clock has nothing in common with the host's. */
#define DEVICE_EPOCH UINT64_C(1700000000000000000)

static uint8_t *begin(struct forge *forge)
{
    uint8_t *record = trace_writer_reserve(&forge->writer, RECORD_ROOM);
    ck_assert_ptr_nonnull(record);
    return record;
}

void forge_init(struct forge *forge, const char *path)
{
    *forge = (struct forge){.file = open(path, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0600)};
    ck_assert_int_eq(trace_begin(forge->file, "forged", 1, false), 0);
    struct trace_writer *writer = &forge->writer;
    trace_writer_init(writer, path, true);
    forge->start = writer->last_time = trace_load(writer->header + HEADER_START, 8);
    uint8_t *at = trace_put(trace_put(trace_put(begin(forge) + RECORD_FIELDS, 100), 99), 0);
    trace_writer_commit(writer, TRACE_PROCESS, trace_put_text(at, "forger"));
    trace_writer_commit(writer, TRACE_THREAD,
                        trace_put_text(trace_put(begin(forge) + RECORD_FIELDS, 100), "main"));
    for (uint64_t out_of_order = 0; out_of_order <= 1; out_of_order++) {
        at = trace_put(trace_put(begin(forge) + RECORD_FIELDS, 1), out_of_order);
        trace_writer_commit(writer, TRACE_QUEUE,
                            trace_put(trace_put_text(at, "device"), FORGED_COMPUTE_UNITS));
    }
}

void forge_finish(struct forge *forge)
{
    trace_writer_finish(&forge->writer);
    bool still_open = true;
    ck_assert_int_eq(
        trace_end(forge->file, forge->start + forge->length_ns, TRACE_EXITED, 0, &still_open), 0);
    ck_assert(!still_open);
    (void)close(forge->file);
}

uint64_t forge_operation(struct forge *forge, enum trace_class class, uint64_t identity,
                         const char *name)
{
    uint8_t *at = trace_put(trace_put(begin(forge) + RECORD_FIELDS, class), identity);
    at = trace_put_text(trace_put_text(at, name), forge->options ? forge->options : "");
    trace_writer_commit(&forge->writer, TRACE_OPERATION,
                        trace_put(trace_put(trace_put(at, 0), 0), FORGED_GROUP_MULTIPLE));
    return ++forge->operations;
}

void forge_command(struct forge *forge, const struct forged_command *command)
{
    uint8_t *record = begin(forge);
    record[RECORD_STATE] = command->error ? TRACE_FAILED : TRACE_DONE;
    trace_store_span(record + RECORD_CALL_SPAN, command->call_ns);
    uint64_t queued = DEVICE_EPOCH + command->at + (uint64_t)command->drift_ns;
    uint64_t start = queued + command->wait_ns;
    uint64_t end = start + command->run_ns;
    if (command->error)
        trace_store(record + RECORD_RESULT, TRACE_STATUS_SIZE, (uint32_t)command->error);
    else if (!command->skipped)
        trace_store_times(record + RECORD_RESULT, (uint64_t[]){queued, queued, start, end, end},
                          (uint8_t[]){0, 0, command->source, command->source, 0},
                          command->source ? 1000 : 0);

    uint8_t *at =
        record + RECORD_RESULT + (command->skipped ? TRACE_STATUS_SIZE : TRACE_TIMES_SIZE);
    *at++ = COMMAND_HAS_BYTES | (command->in_sample ? COMMAND_IN_SAMPLE : 0) |
            (command->blocks ? COMMAND_BLOCKS : 0) |
            (command->global_size ? 1 | COMMAND_HAS_LOCAL_SIZE : 0);
    at = trace_writer_put_time(&forge->writer, at, forge->start + command->at);
    at = trace_put(trace_put(at, 1), command->out_of_order ? 2 : 1);
    at = trace_put(at, command->operation);
    if (command->global_size)
        at = trace_put(trace_put(at, command->global_size), command->local_size);
    at = trace_put(at, command->bytes);
    trace_writer_commit(&forge->writer, command->skipped ? TRACE_SKIPPED_COMMAND : TRACE_COMMAND,
                        at);
}

void forge_host_call(struct forge *forge, uint64_t function, uint64_t at, uint64_t call_ns)
{
    uint8_t *record = begin(forge);
    record[RECORD_STATE] = TRACE_DONE;
    trace_store_span(record + RECORD_CALL_SPAN, call_ns);
    uint8_t *end = trace_writer_put_time(&forge->writer, record + RECORD_RESULT + TRACE_STATUS_SIZE,
                                         forge->start + at);
    trace_writer_commit(&forge->writer, TRACE_HOST_CALL,
                        trace_put(trace_put(trace_put(end, 1), 0), function));
}

void forge_totals(struct forge *forge, uint64_t function, uint64_t at, uint64_t sum_ns)
{
    uint8_t *record = begin(forge);
    trace_store(record + TOTALS_COUNT, 4, 1000);
    trace_store(record + TOTALS_SUM, 8, sum_ns);
    uint8_t *end = trace_writer_put_time(&forge->writer, record + TOTALS_TIME, forge->start + at);
    trace_writer_commit(&forge->writer, TRACE_TOTALS, trace_put(end, function));
}
