/* The report as JSON. docs/profiler.md lists the members. */
#include "cli/analysis/idleness.h"
#include "cli/analysis/names.h"
#include "cli/report/report.h"

#include <inttypes.h>

static void set_integer(json_t *object, const char *key, uint64_t value)
{
    json_object_set_new(object, key, json_integer((json_int_t)MIN_OF(value, INT64_MAX)));
}

static void set_text(json_t *object, const char *key, const char *text)
{
    json_object_set_new(object, key, json_text(text));
}

static json_t *set_child(json_t *object, const char *key, json_t *child)
{
    json_object_set_new(object, key, child);
    return child;
}

static json_t *append_object(json_t *array)
{
    json_t *object = json_object();
    json_array_append_new(array, object);
    return object;
}

static void set_counts(json_t *object, const char *total_key, const struct counts *counts)
{
    set_integer(object, total_key, counts->enqueued);
    set_integer(object, "timed", counts->timed);
    set_integer(object, "failed", counts->failed);
    set_integer(object, "unfinished", counts->unfinished);
    set_integer(object, "estimated", counts->estimated);
    set_integer(object, "repaired", counts->repaired);
}

static json_t *append_row(json_t *array, const struct row *row, const struct summary *summary)
{
    json_t *object = append_object(array);
    set_text(object, "name", row->key.name);
    set_text(object, "kind", row_kind_name(row));
    set_text(object, "device", row->key.device);
    set_integer(object, "variant", row->variant);
    if (row->key.class == TRACE_KERNEL) {
        json_object_set_new(object, "program", json_sprintf("%016" PRIx64, row->key.identity));
        set_text(object, "options", row->options);
    }
    set_counts(object, "count", &row->counts);
    json_object_set_new(object, "is_estimate", json_boolean(row->holds_estimates));
    set_integer(object, "total_ns", row->total_ns);
    set_integer(object, "median_ns", row->median_ns);
    set_integer(object, "p99_ns", row->p99_ns);
    set_integer(object, "error_ns", row->error_ns);
    if (row->key.class == TRACE_RANGE) {
        set_integer(object, "busy_ns", row->busy_ns);
        return object;
    }
    json_object_set_new(object, "share", json_real(row_share(row, summary)));
    set_integer(object, "queue_wait_ns", row->mean_wait_ns);
    set_integer(object, "bytes", row->bytes);
    if (row_kind(row) == KIND_TRANSFER)
        json_object_set_new(object, "gb_per_s", json_real(row_gigabytes_per_second(row)));
    if (row->counts.failed)
        json_object_set_new(object, "last_status", json_integer(row->error));
    if (row->first.count) {
        json_t *first = set_child(object, "first_launches", json_object());
        set_integer(first, "count", row->first.count);
        set_integer(first, "enqueue_ns", row->first.call_ns);
        set_integer(first, "queue_wait_ns", row->first.wait_ns);
        set_integer(first, "total_ns", row->first.run_ns);
    }
    return object;
}

static void append_rows(json_t *array, const UT_array *rows, const struct summary *summary)
{
    ARRAY_FOR_EACH (struct row *, row, rows) {
        json_t *object = append_row(array, *row, summary);
        if (row_kind(*row) != KIND_PRIMITIVE)
            continue;
        json_t *steps = set_child(object, "steps", json_array());
        ARRAY_FOR_EACH (struct row *, step, &(*row)->steps)
            (void)append_row(steps, *step, summary);
    }
}

static void append_recording(json_t *array, const struct recording *recording)
{
    const struct trace_reader *reader = &recording->reader;
    const struct trace_header *header = &reader->header;
    json_t *object = append_object(array);
    set_text(object, "file", recording->path);
    set_text(object, "command", header->command_line);
    set_integer(object, "start_ns", (uint64_t)recording->origin);
    set_integer(object, "start_unix_ns", header->start_realtime);
    if (header->ending != TRACE_NOT_ENDED) {
        set_integer(object, "duration_ns", header->end - header->start);
        set_integer(object, header->ending == TRACE_EXITED ? "exit_status" : "signal",
                    header->ending_code);
    }
    set_integer(object, "sample", header->sample);
    if (header->stop_error)
        set_text(object, "stopped_early", strerror(header->stop_error));
    if (reader->condition != TRACE_WHOLE)
        set_text(object, "problem", reader->problem);
}

static void append_process(json_t *array, const struct process *process)
{
    json_t *object = append_object(array);
    set_integer(object, "process", process->index);
    set_text(object, "name", process->name);
    set_integer(object, "pid", process->system_id);
    set_integer(object, "parent_pid", process->parent_id);
    if (process->rank >= 0)
        set_integer(object, "rank", (uint64_t)process->rank);
    json_object_set_new(object, "ran_exit_handlers", json_boolean(process->exited));
}

static void append_queue(json_t *array, const struct queue *queue, const struct summary *summary)
{
    json_t *object = append_object(array);
    set_integer(object, "process", queue->process->index);
    set_integer(object, "queue", queue->number);
    set_text(object, "device", queue->device->name);
    json_object_set_new(object, "out_of_order", json_boolean(queue->out_of_order));
    set_counts(object, "enqueued", &queue->counts);
    set_integer(object, "busy_ns", (uint64_t)queue->coverage.busy);
    set_integer(
        object, "idle_ns",
        (uint64_t)MAX_OF(summary->last_time - summary->first_time - queue->coverage.busy, 0));
    set_integer(object, "queue_wait_ns", queue->waits ? queue->wait_ns / queue->waits : 0);
}

static void append_gap(json_t *array, const struct gap *gap)
{
    json_t *object = append_object(array);
    double share = 0;
    set_integer(object, "process", gap->device->process->index);
    set_text(object, "device", gap->device->name);
    set_integer(object, "start_ns", (uint64_t)gap->start);
    set_integer(object, "duration_ns", (uint64_t)(gap->end - gap->start));
    set_text(object, "after", gap->after->key.name);
    set_text(object, "before", gap->before->key.name);
    json_object_set_new(object, "before_first_launch", json_boolean(gap->before_first_launch));
    set_text(object, "host", host_activity_name(gap_host_activity(gap, &share)));
    json_object_set_new(object, "host_share", json_real(share));
    json_object_set_new(object, "is_estimate", json_boolean(gap->estimated));
}

static void append_host_totals(json_t *array, const struct summary *summary)
{
    for (unsigned activity = 0; activity < HOST_ACTIVITY_COUNT; activity++) {
        const struct host_total *host = &summary->host[activity];
        if (host->count == 0)
            continue;
        json_t *object = append_object(array);
        set_text(object, "name", host_activity_name(activity));
        set_integer(object, "count", host->count);
        set_integer(object, "total_ns", host->total_ns);
        set_integer(object, "longest_ns", host->longest_ns);
    }
}

static void append_loose_ends(json_t *array, const UT_array *ends)
{
    ARRAY_FOR_EACH (struct loose_end, end, ends) {
        json_t *object = append_object(array);
        set_text(object, "name", end->row ? end->row->key.name : host_call_name(end->call));
        set_integer(object, "process", end->process->index);
        set_integer(object, "thread", end->thread_id);
        if (end->queue)
            set_integer(object, "queue", end->queue->number);
        set_integer(object, "called_ns", (uint64_t)end->time);
        if (end->row) {
            set_integer(object, "id", end->id);
            json_object_set_new(object, "enqueue_returned", json_boolean(!end->in_call));
        }
    }
}

void report_json(struct profile *profile, const struct summary *summary)
{
    struct idleness idleness;
    idleness_init(&idleness, profile, summary);
    json_t *report = json_object();
    json_t *commands = set_child(report, "commands", json_object());
    set_counts(commands, "enqueued", &summary->counts);
    set_integer(commands, "rejected", summary->rejected);
    set_integer(commands, "unrecorded", summary->unrecorded);
    append_rows(set_child(report, "rows", json_array()), &summary->rows, summary);
    append_rows(set_child(report, "ranges", json_array()), &summary->ranges, summary);
    append_host_totals(set_child(report, "host", json_array()), summary);

    json_t *array = set_child(report, "queues", json_array());
    ARRAY_FOR_EACH (struct queue *, queue, &profile->queues)
        append_queue(array, *queue, summary);
    array = set_child(report, "idle_gaps", json_array());
    for (unsigned i = 0; i < idleness.gap_count; i++)
        append_gap(array, &idleness.gaps[i]);
    append_loose_ends(set_child(report, "in_flight", json_array()), &summary->in_flight);
    append_loose_ends(set_child(report, "unreturned_calls", json_array()), &summary->unreturned);
    array = set_child(report, "processes", json_array());
    ARRAY_FOR_EACH (struct process *, process, &profile->processes)
        append_process(array, *process);
    array = set_child(report, "recordings", json_array());
    ARRAY_FOR_EACH (struct recording *, recording, &profile->recordings)
        append_recording(array, *recording);
    json_print(report);
    free(idleness.pictures);
}
