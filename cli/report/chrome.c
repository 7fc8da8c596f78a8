/* Every command and host call in Chrome's trace event format, which Perfetto opens. It is printed
 * as it is read, since it can be far larger than memory. */
#include "cli/analysis/names.h"
#include "cli/report/chrome_text.h"
#include "cli/report/chrome_tracks.h"
#include "cli/report/formats.h"

enum { FLUSH_BYTES = 1 << 16 };

struct chrome {
    struct profile *profile;
    /* Numbers the arrows and the ranges. */
    uint64_t next_id;
    /* The events that have not been printed yet. */
    UT_string out;
    /* Collects the events of one command until its lane is known: each lacks its last members, the
     * track, and ends in a NUL. */
    UT_string draft;
};

static const char *quoted_name(struct chrome *chrome, struct row *row)
{
    if (!row->quoted_label) {
        char *label = row_label(row);
        char *quoted = chrome_quote(label);
        row->quoted_label = profile_intern(chrome->profile, quoted, strlen(quoted));
        free(quoted);
        free(label);
    }
    return row->quoted_label;
}

static void put_sizes(UT_string *out, const char *before, const uint64_t *sizes, unsigned count)
{
    put(out, before);
    for (unsigned i = 0; i < count; i++)
        put_number(out, i ? "," : "[", sizes[i]);
    put(out, "]");
}

/* What the program asked for, as members of "args". */
static void put_request(UT_string *out, const struct item *item)
{
    const struct trace_command *command = &item->record->command;
    unsigned dimensions = command->flags & COMMAND_DIMENSIONS;
    put_number(out, "\"id\":", item->id);
    put_number(out, ",\"queue\":", item->queue->number);
    if (dimensions)
        put_sizes(out, ",\"global_size\":", command->global_size, dimensions);
    if (dimensions && command->flags & COMMAND_HAS_LOCAL_SIZE)
        put_sizes(out, ",\"local_size\":", command->local_size, dimensions);
    if (command->bytes)
        put_number(out, ",\"bytes\":", command->bytes);
    struct trace_cursor waits = command->waits;
    for (uint64_t i = 0; i < command->wait_count; i++) {
        uint64_t back = trace_get(&waits);
        put_number(out, i ? "," : ",\"waits_for\":[",
                   back && back < item->id ? item->id - back : 0);
    }
    if (command->wait_count)
        put(out, "]");
}

static void put_times(UT_string *out, const struct trace_times *times)
{
    put_number(out, "\"queued\":", times->time[TRACE_QUEUED]);
    put_number(out, ",\"submit\":", times->time[TRACE_SUBMIT]);
    put_number(out, ",\"start\":", times->time[TRACE_START]);
    put_number(out, ",\"end\":", times->time[TRACE_END]);
    put_number(out, ",\"complete\":", times->time[TRACE_COMPLETE]);
    if (!times_were_repaired(times))
        return;
    put_number(out, ",\"repaired\":true,\"error_ns\":", times->error_ns);
    for (size_t i = 0; i < TRACE_TIME_COUNT; i++)
        put_word(out, i ? "," : ",\"sources\":[", time_source_name(times->source[i]));
    put(out, "]");
}

/* The name comes next. */
static void begin_event(UT_string *out, const char *phase, const char *category)
{
    put_word(out, ",\n{\"ph\":", phase);
    put_word(out, ",\"cat\":", category);
    put(out, ",\"name\":");
}

/* Leaves "args" open. */
static void put_slice(UT_string *out, int64_t start, int64_t end)
{
    put_time(out, ",\"ts\":", start);
    put_time(out, ",\"dur\":", end - start);
    put(out, ",\"args\":{");
}

static void put_arrow_end(UT_string *out, bool is_head, uint64_t id, int64_t time)
{
    put(out, is_head ? ",\n{\"ph\":\"f\",\"bp\":\"e\"" : ",\n{\"ph\":\"s\"");
    put_number(out, ",\"cat\":\"enqueue\",\"name\":\"enqueue\",\"id\":", id);
    put_time(out, ",\"ts\":", time);
}

static void flush(UT_string *out)
{
    (void)fwrite(utstring_body(out), 1, utstring_len(out), stdout);
    utstring_clear(out);
}

static void end_event(UT_string *out, const struct process *process, unsigned track)
{
    put_number(out, ",\"pid\":", process->index);
    put_number(out, ",\"tid\":", track);
    put(out, "}");
    if (utstring_len(out) >= FLUSH_BYTES)
        flush(out);
}

static void end_drafted_event(UT_string *draft)
{
    utstring_bincpy(draft, "", 1);
}

static void print_drafts(struct chrome *chrome, struct queue *queue, int64_t now)
{
    for (struct interval draft; interval_heap_pop(&queue->drafts, now, &draft);) {
        unsigned track = lane_track(queue, draft.start, draft.end);
        for (const char *event = draft.data; *event; event += strlen(event) + 1) {
            put(&chrome->out, event);
            end_event(&chrome->out, queue->process, track);
        }
        free(draft.data);
    }
}

static void draft_steps(struct chrome *chrome, struct item *item)
{
    UT_string *draft = &chrome->draft;
    int64_t previous_end = item->start;
    for (struct step step; walk_next_step(chrome->profile, item, &step);) {
        if (!step.record.has_times)
            continue;
        step.start = MAX_OF(step.start, previous_end);
        previous_end = MAX_OF(step.end, step.start);
        begin_event(draft, "X", "step");
        put(draft, quoted_name(chrome, step.row));
        put_slice(draft, step.start, previous_end);
        put_times(draft, &step.record.times);
        put_sizes(draft, ",\"global_size\":", &step.record.global_size, 1);
        put_sizes(draft, ",\"local_size\":", &step.record.local_size, 1);
        put(draft, "}");
        end_drafted_event(draft);
    }
}

static void draft_command(struct chrome *chrome, struct item *item, uint64_t arrow)
{
    UT_string *draft = &chrome->draft;
    utstring_clear(draft);
    begin_event(draft, "X", row_kind_name(item->row));
    put(draft, quoted_name(chrome, item->row));
    put_slice(draft, item->start, item->end);
    put_request(draft, item);
    put(draft, item->first_launch ? ",\"first_launch\":true," : ",");
    put_times(draft, &item->record->command.times);
    put(draft, "}");
    end_drafted_event(draft);
    put_arrow_end(draft, true, arrow, item->start);
    end_drafted_event(draft);
    draft_steps(chrome, item);

    /* With the string's own NUL, which ends the list. */
    size_t size = utstring_len(draft) + 1;
    void *events = memcpy(checked(malloc(size)), utstring_body(draft), size);
    interval_heap_push(&item->queue->drafts,
                       (struct interval){.start = item->start, .end = item->end, .data = events});
    print_drafts(chrome, item->queue, item->time);
}

/* A call that never returned is drawn to the end of its process's records. */
static int64_t call_end(const struct item *item)
{
    return item->record->state == TRACE_IN_CALL ? MAX_OF(item->process->last_time, item->time)
                                                : item->time + item->call_ns;
}

static void print_command(struct chrome *chrome, struct item *item)
{
    static const char *const states[TRACE_STATE_COUNT] = {
        "enqueue never returned", "unfinished", "left out of the sample", "failed", "rejected"};
    const struct trace_record *record = item->record;
    UT_string *out = &chrome->out;
    unsigned track = thread_track(item->process, item->thread);
    begin_event(out, "X", "enqueue");
    put(out, "\"enqueue ");
    put(out, quoted_name(chrome, item->row) + 1);
    put_slice(out, item->time, call_end(item));
    if (record->command.has_times) {
        put_number(out, "\"id\":", item->id);
    } else {
        put_request(out, item);
        put_word(out, ",\"state\":", states[record->state]);
    }
    int64_t status = record->command.error;
    if (record->state >= TRACE_FAILED)
        put_number(out, status < 0 ? ",\"status\":-" : ",\"status\":", (uint64_t)llabs(status));
    put(out, record->command.flags & COMMAND_BLOCKS ? ",\"blocking\":true}" : "}");
    end_event(out, item->process, track);
    if (!record->command.has_times)
        return;
    put_arrow_end(out, false, ++chrome->next_id, item->time);
    end_event(out, item->process, track);
    draft_command(chrome, item, chrome->next_id);
}

static void print_host_call(struct chrome *chrome, struct item *item)
{
    UT_string *out = &chrome->out;
    unsigned track = thread_track(item->process, item->thread);
    begin_event(out, "X", "host");
    put_word(out, "", host_call_name(item->record->call));
    put_slice(out, item->time, call_end(item));
    put_word(out, "\"state\":",
             item->record->state == TRACE_IN_CALL ? "never returned"
             : item->record->state == TRACE_DONE  ? "succeeded"
                                                  : "failed");
    if (item->queue)
        put_number(out, ",\"queue\":", item->queue->number);
    put(out, "}");
    end_event(out, item->process, track);
}

/* Ranges and pauses may overlap anything, so they are what the format calls asynchronous. */
static void print_span(struct chrome *chrome, const struct item *item)
{
    UT_string *out = &chrome->out;
    bool is_range = item->kind == ITEM_RANGE;
    chrome->next_id++;
    for (int is_end = 0; is_end <= 1; is_end++) {
        begin_event(out, is_end ? "e" : "b", is_range ? "range" : "pause");
        put(out, is_range ? quoted_name(chrome, item->row) : "\"recording paused\"");
        put_number(out, ",\"id\":", chrome->next_id);
        put_time(out, ",\"ts\":", is_end ? item->end : item->start);
        if (is_range && !is_end) {
            put_number(out, ",\"args\":{\"queue\":", item->queue->number);
            put_number(out, ",\"busy_ns\":", (uint64_t)item->busy);
            put(out, "}");
        }
        end_event(out, item->process, item->process->index);
    }
}

static void print_item(struct item *item, void *context)
{
    if (item->kind == ITEM_COMMAND)
        print_command(context, item);
    else if (item->kind == ITEM_HOST_CALL)
        print_host_call(context, item);
    else if (!item->is_empty)
        print_span(context, item);
}

void report_chrome(struct profile *profile)
{
    struct chrome chrome = {.profile = profile};
    utstring_init(&chrome.out);
    utstring_init(&chrome.draft);
    utstring_reserve(&chrome.out, 2 * FLUSH_BYTES);
    /* Every later event starts with a comma. */
    printf("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n"
           "{\"ph\":\"M\",\"name\":\"process_labels\",\"pid\":1,\"tid\":0,"
           "\"args\":{\"labels\":\"cltick\"}}");
    profile_walk(profile, "writing the trace", print_item, &chrome);
    ARRAY_FOR_EACH (struct queue *, queue, &profile->queues)
        print_drafts(&chrome, *queue, END_OF_TIME);
    flush(&chrome.out);
    ARRAY_FOR_EACH (struct process *, process, &profile->processes)
        name_process(*process);
    (void)puts("\n]}");
    utstring_done(&chrome.out);
    utstring_done(&chrome.draft);
}
