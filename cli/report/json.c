/* The report as JSON. docs/profiler.md lists the members. */
#include "cli/analysis/places.h"
#include "cli/analysis/statistics.h"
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

static void set_figures(json_t *object, const struct figures *figures)
{
    set_integer(object, "total_ns", figures->total_ns);
    set_integer(object, "min_ns", figures->min_ns);
    set_integer(object, "median_ns", figures->median_ns);
    set_integer(object, "p99_ns", figures->p99_ns);
    set_integer(object, "max_ns", figures->max_ns);
}

static void set_sizes(json_t *object, const char *key, const uint64_t *sizes)
{
    json_t *array = set_child(object, key, json_array());
    for (size_t i = 0; i < COMMAND_DIMENSIONS && sizes[i]; i++)
        json_array_append_new(array, json_integer((json_int_t)MIN_OF(sizes[i], INT64_MAX)));
}

static void set_kernel(json_t *object, const struct row *kernel)
{
    char *demangled = name_demangled(kernel->key.name);
    set_text(object, "demangled", demangled);
    free(demangled);
    json_object_set_new(object, "program", json_sprintf("%016" PRIx64, kernel->key.identity));
    set_text(object, "options", kernel->options);
    if (kernel->resources.group_multiple) {
        set_integer(object, "local_memory_bytes", kernel->resources.local_memory);
        set_integer(object, "private_memory_bytes", kernel->resources.private_memory);
    }
    json_t *sizes = set_child(object, "sizes", json_array());
    ARRAY_FOR_EACH (struct row *, size, &kernel->parts) {
        if ((*size)->counts.enqueued == 0)
            continue;
        json_t *member = append_object(sizes);
        set_sizes(member, "global_size", (*size)->key.size.global);
        set_sizes(member, "local_size", (*size)->key.size.local);
        set_integer(member, "count", (*size)->counts.enqueued);
        set_figures(member, &(*size)->figures);
    }
}

static void set_place(json_t *object, const char *key, const struct place *place)
{
    if (!place)
        return;
    const struct frame *frame = &place->frame;
    json_t *member = set_child(object, key, json_object());
    char *function = name_demangled(frame->function);
    set_text(member, "text", place->key.text);
    set_text(member, "function", function);
    free(function);
    if (*frame->file) {
        set_text(member, "file", frame->file);
        set_integer(member, "line", frame->line);
    }
    if (frame->address) {
        set_text(member, "module", frame->address->module->key.path);
        set_integer(member, "address", frame->address->key);
    }
    if (*place->key.caller_text)
        set_text(member, "called_from", place->key.caller_text);
}

static json_t *append_row(json_t *array, const struct row *row, const struct summary *summary)
{
    json_t *object = append_object(array);
    set_text(object, "name", row->key.name);
    set_text(object, "kind", row_kind_name(row->kind));
    set_text(object, "device", row->key.device);
    set_integer(object, "variant", row->variant);
    set_text(object, "label", row->label);
    if (row->key.class == TRACE_KERNEL)
        set_kernel(object, row);
    set_counts(object, "count", &row->counts);
    json_object_set_new(object, "is_estimate", json_boolean(row->holds_estimates));
    set_figures(object, &row->figures);
    set_integer(object, "error_ns", row->error_ns);
    if (row->key.class == TRACE_RANGE) {
        set_integer(object, "busy_ns", row->busy_ns);
        return object;
    }
    json_object_set_new(object, "share", json_real(row_share(row, summary)));
    set_integer(object, "queue_wait_ns", row_mean_wait_ns(row));
    set_integer(object, "bytes", row->bytes);
    set_integer(object, "wall_ns", row->wall_ns);
    if (row->kind == KIND_TRANSFER)
        json_object_set_new(object, "gb_per_s", json_real(row_gigabytes_per_second(row)));
    if (row->counts.failed)
        json_object_set_new(object, "last_status", json_integer(row->error));
    if (row->first.count) {
        json_t *first = set_child(object, "first_launches", json_object());
        set_integer(first, "count", row->first.count);
        set_integer(first, "enqueue_ns", row->first.call_ns);
        set_integer(first, "queue_wait_ns", row->first.own_wait_ns);
        set_integer(first, "total_ns", row->first.run_ns);
    }
    return object;
}

static void append_rows(json_t *array, const UT_array *rows, const struct summary *summary)
{
    ARRAY_FOR_EACH (struct row *, row, rows) {
        json_t *object = append_row(array, *row, summary);
        if ((*row)->kind != KIND_PRIMITIVE)
            continue;
        json_t *steps = set_child(object, "steps", json_array());
        ARRAY_FOR_EACH (struct row *, step, &(*row)->parts)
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
    set_integer(object, "format_version", header->version);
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

static void append_queue(json_t *array, const struct queue *queue, const struct timeline *timeline)
{
    int64_t busy_ns = timeline->queues[queue->index].busy_ns;
    json_t *object = append_object(array);
    set_integer(object, "process", queue->process->index);
    set_integer(object, "queue", queue->number);
    set_text(object, "device", queue->device->name);
    json_object_set_new(object, "out_of_order", json_boolean(queue->out_of_order));
    set_counts(object, "enqueued", &queue->counts);
    set_integer(object, "busy_ns", (uint64_t)busy_ns);
    set_integer(object, "idle_ns", (uint64_t)(window_length(timeline->window) - busy_ns));
    set_integer(object, "queue_wait_ns", queue->waits ? queue->wait_ns / queue->waits : 0);
}

static void append_gap(json_t *array, const struct gap *gap)
{
    json_t *object = append_object(array);
    set_integer(object, "process", gap->queue->process->index);
    set_text(object, "device", gap->queue->device->name);
    set_integer(object, "start_ns", (uint64_t)gap->start);
    set_integer(object, "duration_ns", (uint64_t)(gap->end - gap->start));
    set_text(object, "after", usage_row(gap->after)->key.name);
    set_text(object, "before", usage_row(gap->before)->key.name);
    json_object_set_new(object, "before_first_launch", json_boolean(gap->before_first_launch));
    set_text(object, "host", gap_host_name(gap));
    json_object_set_new(object, "host_share", json_real(gap->host_share));
    json_object_set_new(object, "is_estimate", json_boolean(gap->estimated));
}

static void append_gap_groups(json_t *array, const struct timeline *timeline)
{
    TABLE_FOR_EACH (const struct gap_group, group, timeline->gap_groups) {
        if (group->count < 2)
            continue;
        json_t *object = append_object(array);
        set_text(object, "after", group->key.after->key.name);
        set_text(object, "before", group->key.before->key.name);
        set_integer(object, "count", group->count);
        set_integer(object, "total_ns", (uint64_t)group->total_ns);
        set_integer(object, "own_code_ns", (uint64_t)group->own_code_ns);
        set_place(object, "after_place", group->key.after_place);
        set_place(object, "before_place", group->key.before_place);
    }
}

static void append_functions(json_t *array, const UT_array *functions)
{
    ARRAY_FOR_EACH (struct function *, function, functions) {
        json_t *object = append_object(array);
        set_text(object, "name", (*function)->name);
        set_integer(object, "count", (*function)->count);
        set_integer(object, "total_ns", (*function)->total_ns);
        set_integer(object, "longest_ns", (*function)->longest_ns);
    }
}

static void set_budget(json_t *root, const struct timeline *timeline)
{
    set_integer(root, "from_ns", (uint64_t)timeline->window.from);
    set_integer(root, "wall_ns", (uint64_t)window_length(timeline->window));
    json_t *array = set_child(root, "budget", json_array());
    for (enum budget_part part = 0; part < PART_COUNT; part++) {
        json_t *object = append_object(array);
        set_text(object, "name", budget_part_name(part));
        set_integer(object, "total_ns", (uint64_t)timeline->budget_ns[part]);
    }
}

static void append_findings(json_t *array, const UT_array *findings)
{
    ARRAY_FOR_EACH (struct finding, finding, findings) {
        json_t *object = append_object(array);
        set_text(object, "name", finding->kind);
        set_text(object, "title", finding->title);
        set_integer(object, "stake_ns", (uint64_t)finding->stake_ns);
        set_text(object, "cure", finding->cure);
        json_t *spots = set_child(object, "spots", json_array());
        for (unsigned i = 0; i < finding->spot_count; i++) {
            json_t *spot = append_object(spots);
            set_text(spot, "what", finding->spots[i].what);
            set_place(spot, "place", finding->spots[i].place);
        }
    }
}

static void append_failures(json_t *array, const struct analysis *analysis, bool routine)
{
    ARRAY_FOR_EACH (struct usage, failure, &analysis->failures) {
        if (failure_is_routine(failure) != routine)
            continue;
        json_t *object = append_object(array);
        set_text(object, "name", failure_function(failure));
        if (failure->key.row) {
            set_text(object, "command", usage_row(failure)->key.name);
            json_object_set_new(object, "refused", json_boolean(failure->was_refused));
        }
        if (failure->key.status != UNKNOWN_STATUS)
            json_object_set_new(object, "status", json_integer(failure->key.status));
        set_text(object, "error", error_name(failure->key.status).text);
        set_integer(object, "count", failure->count);
        set_place(object, "place", failure->place);
        if (*failure_log(analysis, failure))
            set_text(object, "log", failure_log(analysis, failure));
    }
}

static void append_sites(json_t *array, const UT_array *sites)
{
    ARRAY_FOR_EACH (struct usage, site, sites) {
        json_t *object = append_object(array);
        set_text(object, "name", usage_name(site));
        set_place(object, "place", site->place);
        set_integer(object, "count", site->count);
        set_integer(object, "wall_ns", (uint64_t)site->wall_ns);
        set_integer(object, "host_ns", site->host_ns);
        set_integer(object, "device_ns", site->device_ns);
    }
}

static void append_builds(json_t *array, const struct report *report)
{
    TABLE_FOR_EACH (const struct build, build, report->analysis.builds.table) {
        if (!build->count || !report_lists_name(report, build->kernels))
            continue;
        json_t *object = append_object(array);
        set_text(object, "name", build->kernels);
        set_text(object, "call", build->key.function->name);
        json_object_set_new(object, "program", json_sprintf("%016" PRIx64, build->key.identity));
        set_text(object, "options", build->options);
        set_integer(object, "count", build->count);
        set_integer(object, "repeats", build->repeats);
        set_integer(object, "total_ns", build->total_ns);
        set_place(object, "place", build->place);
        if (build->key.status) {
            set_text(object, "error", error_name((int32_t)build->key.status).text);
            set_text(object, "log", build->log);
        }
    }
}

static void set_memory(json_t *object, const struct memory_use *memory)
{
    set_integer(object, "peak_bytes", (uint64_t)memory->peak_bytes);
    set_integer(object, "peak_at_ns", (uint64_t)memory->peak_time);
    set_integer(object, "slice_ns", (uint64_t)slice_width(memory->window));
    json_t *array = set_child(object, "bytes", json_array());
    for (size_t slice = 0; slice < SLICES && memory->peak_bytes; slice++)
        json_array_append_new(array, json_integer(memory->picture[slice]));
}

static void append_loose_ends(json_t *array, const UT_array *ends)
{
    ARRAY_FOR_EACH (struct loose_end, end, ends) {
        json_t *object = append_object(array);
        set_text(object, "name", end->row ? end->row->key.name : end->function->name);
        set_integer(object, "process", end->process->index);
        set_integer(object, "thread", end->thread_id);
        if (end->queue)
            set_integer(object, "queue", end->queue->number);
        set_integer(object, "called_ns", (uint64_t)end->time);
        set_place(object, "place", place_of(end->stack));
        if (end->row) {
            set_integer(object, "id", end->id);
            json_object_set_new(object, "enqueue_returned", json_boolean(!end->in_call));
        }
    }
}

static void shorten_lists(json_t *root, unsigned top)
{
    static const char *const lists[] = {
        "findings", "failures", "rows",      "ranges",         "sites",     "builds",
        "host",     "queues",   "idle_gaps", "recurring_gaps", "in_flight", "unreturned_calls"};
    for (size_t i = 0; top && i < sizeof lists / sizeof *lists; i++)
        for (json_t *array = json_object_get(root, lists[i]); json_array_size(array) > top;)
            json_array_remove(array, json_array_size(array) - 1);
}

void report_json(const struct report *report)
{
    const struct analysis *analysis = &report->analysis;
    const struct summary *summary = &analysis->summary;
    const struct timeline *timeline = &analysis->timeline;
    const struct profile *profile = analysis->profile;
    json_t *root = json_object();
    set_budget(root, timeline);
    append_findings(set_child(root, "findings", json_array()), &report->findings);
    json_t *failures = set_child(root, "failures", json_array());
    append_failures(failures, analysis, false);
    append_failures(failures, analysis, true);
    json_t *commands = set_child(root, "commands", json_object());
    set_counts(commands, "enqueued", &summary->counts);
    set_integer(commands, "rejected", summary->rejected);
    set_integer(commands, "unrecorded", summary->unrecorded);
    append_rows(set_child(root, "rows", json_array()), &summary->rows, summary);
    append_rows(set_child(root, "ranges", json_array()), &summary->ranges, summary);
    append_sites(set_child(root, "sites", json_array()), &analysis->sites);
    append_builds(set_child(root, "builds", json_array()), report);
    append_functions(set_child(root, "host", json_array()), &summary->functions);
    set_memory(set_child(root, "memory", json_object()), &analysis->memory);

    json_t *array = set_child(root, "queues", json_array());
    UT_array busiest = timeline_queues(timeline, profile, report->top);
    const UT_array *queues = report->top ? &busiest : &profile->queues;
    ARRAY_FOR_EACH (struct queue *, queue, queues)
        append_queue(array, *queue, timeline);
    array_free(&busiest);
    array = set_child(root, "idle_gaps", json_array());
    for (unsigned i = 0; i < timeline->gap_count; i++)
        append_gap(array, &timeline->gaps[i]);
    append_gap_groups(set_child(root, "recurring_gaps", json_array()), timeline);
    append_loose_ends(set_child(root, "in_flight", json_array()), &summary->in_flight);
    append_loose_ends(set_child(root, "unreturned_calls", json_array()), &summary->unreturned);
    array = set_child(root, "processes", json_array());
    ARRAY_FOR_EACH (struct process *, process, &profile->processes)
        append_process(array, *process);
    array = set_child(root, "recordings", json_array());
    ARRAY_FOR_EACH (struct recording *, recording, &profile->recordings)
        append_recording(array, *recording);
    shorten_lists(root, report->top);
    json_print(root);
}
