/* Every command and host call in Chrome's trace event format, which Perfetto opens. It is printed
 * as it is read, since it can be far larger than memory. */
#include "cli/analysis/places.h"
#include "cli/report/report.h"

#include <inttypes.h>

/* The format's times are microseconds. These print nanoseconds, which are not negative, exactly. */
#define MICROSECONDS "%" PRId64 ".%03d"
#define AS_MICROSECONDS(ns) (int64_t)((ns) / 1000), (int)((ns) % 1000)

struct lane {
    unsigned track;
    int64_t end;
};

/* A viewer can only nest the slices of a track, so commands that overlap go on further lanes of
 * their queue. Drafts are the commands that still lack a lane. */
struct lanes {
    const struct queue *queue;
    struct interval_heap drafts;
    UT_array items;
};

struct chrome {
    const struct report *report;
    struct profile *profile;
    /* By the index of a row, a thread and a queue. */
    const char **quoted_labels;
    unsigned *thread_tracks;
    struct lanes *lanes;
    /* Numbers the arrows and the ranges. */
    uint64_t next_id;
    /* Collects the events of one command until its lane is known: each lacks its last member, the
     * track, and ends in a NUL. */
    FILE *draft;
    char *draft_bytes;
    size_t draft_size;
};

/* With more commands than this running at once, they overlap on the last lane. */
enum { MAX_LANES = 1024 };

static char *chrome_quote(const char *text)
{
    json_t *string = json_text(text);
    char *quoted = checked(json_dumps(string, JSON_ENCODE_ANY));
    json_decref(string);
    return quoted;
}

/* Frees the name. */
static void print_name(const char *what, const struct process *process, unsigned track, char *name,
                       uint64_t order)
{
    char *quoted = chrome_quote(name);
    printf(",\n{\"ph\":\"M\",\"name\":\"%s_name\",\"pid\":%u,\"tid\":%u,\"args\":{\"name\":%s}}"
           ",\n{\"ph\":\"M\",\"name\":\"%s_sort_index\",\"pid\":%u,\"tid\":%u,"
           "\"args\":{\"sort_index\":%" PRIu64 "}}",
           what, process->index, track, quoted, what, process->index, track, order);
    free(quoted);
    free(name);
}

/* Viewers take a track's number for a system-wide thread id, and one that equals a process's number
 * for that process's main thread. */
static unsigned new_track(const struct process *process, char *name, uint64_t order)
{
    static unsigned next_track = 1000000;
    print_name("thread", process, next_track, name, order);
    return next_track++;
}

static void name_process(const struct process *process)
{
    print_name("process", process, 0, process_label(process), process->index);
}

static unsigned thread_track(unsigned *tracks, const struct item *item)
{
    const struct thread *thread = item->thread;
    if (!tracks[thread->index])
        tracks[thread->index] =
            new_track(item->process,
                      text_format("thread %" PRIu64 " (%s)", thread->system_id, thread->name), 0);
    return tracks[thread->index];
}

static struct lane *add_lane(struct lanes *all)
{
    const struct queue *queue = all->queue;
    unsigned index = utarray_len(&all->items);
    char *name = index ? text_format("queue %u, lane %u", queue->number, index + 1)
                       : text_format("queue %u (%s%s)", queue->number, queue->device->name,
                                     queue->out_of_order ? ", out of order" : "");
    struct lane *lane = array_extend(&all->items);
    lane->track = new_track(queue->process, name, (uint64_t)queue->number * MAX_LANES + index);
    return lane;
}

/* Call in the order of the commands' starts. */
static unsigned lane_track(struct lanes *all, int64_t start, int64_t end)
{
    unsigned count = utarray_len(&all->items);
    struct lane *lanes = ARRAY_ITEMS(struct lane, &all->items);
    unsigned i = 0;
    while (i < count && i < MAX_LANES - 1 && lanes[i].end > start)
        i++;
    struct lane *lane = i < count ? &lanes[i] : add_lane(all);
    lane->end = MAX_OF(lane->end, end);
    return lane->track;
}

static const char *quoted_name(struct chrome *chrome, struct row *row)
{
    if (!chrome->quoted_labels[row->index]) {
        char *quoted = chrome_quote(row->label);
        chrome->quoted_labels[row->index] = profile_intern(chrome->profile, quoted, strlen(quoted));
        free(quoted);
    }
    return chrome->quoted_labels[row->index];
}

static void print_sizes(FILE *stream, const char *key, const uint64_t *sizes, unsigned count)
{
    (void)fprintf(stream, ",\"%s\":[", key);
    for (unsigned i = 0; i < count; i++)
        (void)fprintf(stream, "%s%" PRIu64, i ? "," : "", sizes[i]);
    (void)fputc(']', stream);
}

/* What the program asked for, as members of "args". */
static void print_request(FILE *stream, const struct item *item)
{
    const struct trace_command *command = &item->record->command;
    unsigned dimensions = command->flags & COMMAND_DIMENSIONS;
    (void)fprintf(stream, "\"id\":%" PRIu64 ",\"queue\":%u", item->id, item->queue->number);
    if (dimensions)
        print_sizes(stream, "global_size", command->global_size, dimensions);
    if (dimensions && command->flags & COMMAND_HAS_LOCAL_SIZE)
        print_sizes(stream, "local_size", command->local_size, dimensions);
    if (command->bytes)
        (void)fprintf(stream, ",\"bytes\":%" PRIu64, command->bytes);
    struct trace_cursor waits = command->waits;
    for (uint64_t i = 0; i < command->wait_count; i++) {
        uint64_t back = trace_get(&waits);
        (void)fprintf(stream, "%s%" PRIu64 "%s", i ? "," : ",\"waits_for\":[",
                      back && back < item->id ? item->id - back : 0,
                      i + 1 == command->wait_count ? "]" : "");
    }
}

static void print_times(FILE *stream, const struct trace_times *times)
{
    const uint64_t *time = times->time;
    (void)fprintf(stream,
                  "\"queued\":%" PRIu64 ",\"submit\":%" PRIu64 ",\"start\":%" PRIu64
                  ",\"end\":%" PRIu64 ",\"complete\":%" PRIu64,
                  time[0], time[1], time[2], time[3], time[4]);
    if (!times_were_repaired(times))
        return;
    (void)fprintf(stream,
                  ",\"repaired\":true,\"error_ns\":%" PRIu64 ",\"sources\":", times->error_ns);
    for (size_t i = 0; i < TRACE_TIME_COUNT; i++)
        (void)fprintf(stream, "%c\"%s\"", i ? ',' : '[', time_source_name(times->source[i]));
    (void)fputc(']', stream);
}

/* Leaves "args" open. */
static void begin_slice(FILE *stream, const char *category, const char *name, int64_t start,
                        int64_t end)
{
    (void)fprintf(stream,
                  ",\n{\"ph\":\"X\",\"cat\":\"%s\",\"name\":%s,\"ts\":" MICROSECONDS
                  ",\"dur\":" MICROSECONDS ",\"args\":{",
                  category, name, AS_MICROSECONDS(start), AS_MICROSECONDS(end - start));
}

static void print_arrow_end(FILE *stream, const char *phase, uint64_t id, int64_t time)
{
    (void)fprintf(stream,
                  ",\n{\"ph\":%s,\"cat\":\"enqueue\",\"name\":\"enqueue\",\"id\":%" PRIu64
                  ",\"ts\":" MICROSECONDS,
                  phase, id, AS_MICROSECONDS(time));
}

static void end_event(const struct process *process, unsigned track)
{
    printf(",\"pid\":%u,\"tid\":%u}", process->index, track);
}

static void print_drafts(struct lanes *lanes, int64_t now)
{
    for (struct interval draft; interval_heap_pop(&lanes->drafts, now, &draft);) {
        unsigned track = lane_track(lanes, draft.start, draft.end);
        for (const char *event = draft.data; *event; event += strlen(event) + 1) {
            (void)fputs(event, stdout);
            end_event(lanes->queue->process, track);
        }
        free(draft.data);
    }
}

static void draft_command(struct chrome *chrome, struct item *item, uint64_t arrow)
{
    FILE *draft = chrome->draft;
    rewind(draft);
    begin_slice(draft, row_kind_name(item->row->kind), quoted_name(chrome, item->row), item->start,
                item->end);
    print_request(draft, item);
    (void)fputs(item->first_launch ? ",\"first_launch\":true," : ",", draft);
    print_times(draft, &item->record->command.times);
    (void)fprintf(draft, "}%c", '\0');
    print_arrow_end(draft, "\"f\",\"bp\":\"e\"", arrow, item->start);
    (void)fputc('\0', draft);

    int64_t previous_end = item->start;
    for (struct step step; walk_next_step(chrome->profile, item, &step);) {
        if (!step.record.has_times)
            continue;
        step.start = MAX_OF(step.start, previous_end);
        previous_end = MAX_OF(step.end, step.start);
        begin_slice(draft, "step", quoted_name(chrome, step.row), step.start, previous_end);
        print_times(draft, &step.record.times);
        print_sizes(draft, "global_size", &step.record.global_size, 1);
        print_sizes(draft, "local_size", &step.record.local_size, 1);
        (void)fprintf(draft, "}%c", '\0');
    }
    if (fputc('\0', draft) == EOF || fflush(draft) != 0 || ferror(draft))
        out_of_memory();
    void *events =
        memcpy(checked(malloc(chrome->draft_size)), chrome->draft_bytes, chrome->draft_size);
    interval_heap_push(&chrome->lanes[item->queue->index].drafts,
                       (struct interval){.start = item->start, .end = item->end, .data = events});
    print_drafts(&chrome->lanes[item->queue->index], item->time);
}

/* A call that never returned is drawn to the end of its process's records. */
static int64_t call_end(const struct item *item)
{
    return item->record->state == TRACE_IN_CALL ? MAX_OF(item->process->last_time, item->time)
                                                : item->time + item->call_ns;
}

static void print_place(const struct item *item)
{
    const struct place *place = place_of(item->stack);
    char *quoted = place ? chrome_quote(place->key.text) : NULL;
    if (quoted)
        printf(",\"at\":%s", quoted);
    free(quoted);
}

static void print_command(struct chrome *chrome, struct item *item)
{
    static const char *const states[TRACE_STATE_COUNT] = {
        "enqueue never returned", "unfinished", "left out of the sample", "failed", "rejected"};
    const struct trace_record *record = item->record;
    unsigned track = thread_track(chrome->thread_tracks, item);
    printf(",\n{\"ph\":\"X\",\"cat\":\"enqueue\",\"name\":\"enqueue %s,\"ts\":" MICROSECONDS
           ",\"dur\":" MICROSECONDS ",\"args\":{",
           quoted_name(chrome, item->row) + 1, AS_MICROSECONDS(item->time),
           AS_MICROSECONDS(call_end(item) - item->time));
    if (record->command.has_times) {
        printf("\"id\":%" PRIu64, item->id);
    } else {
        print_request(stdout, item);
        printf(",\"state\":\"%s\"", states[record->state]);
    }
    if (record->state >= TRACE_FAILED)
        printf(",\"status\":%" PRId32, record->error);
    print_place(item);
    printf("%s}", record->command.flags & COMMAND_BLOCKS ? ",\"blocking\":true" : "");
    end_event(item->process, track);
    if (!record->command.has_times)
        return;
    print_arrow_end(stdout, "\"s\"", ++chrome->next_id, item->time);
    end_event(item->process, track);
    draft_command(chrome, item, chrome->next_id);
}

static void print_host_call(struct chrome *chrome, struct item *item)
{
    unsigned track = thread_track(chrome->thread_tracks, item);
    char *name = chrome_quote(item->function->name);
    begin_slice(stdout, "host", name, item->time, call_end(item));
    free(name);
    printf("\"state\":\"%s\"", item->record->state == TRACE_IN_CALL ? "never returned"
                               : item->record->state == TRACE_DONE  ? "succeeded"
                                                                    : "failed");
    if (item->queue)
        printf(",\"queue\":%u", item->queue->number);
    print_place(item);
    (void)putchar('}');
    end_event(item->process, track);
}

/* Ranges and pauses may overlap anything, so they are what the format calls asynchronous. */
static void print_span(struct chrome *chrome, const struct item *item)
{
    bool is_range = item->row != NULL;
    chrome->next_id++;
    for (int is_end = 0; is_end <= 1; is_end++) {
        printf(",\n{\"ph\":\"%c\",\"cat\":\"%s\",\"name\":%s,\"id\":%" PRIu64
               ",\"ts\":" MICROSECONDS,
               is_end ? 'e' : 'b', is_range ? "range" : "pause",
               is_range ? quoted_name(chrome, item->row) : "\"recording paused\"", chrome->next_id,
               AS_MICROSECONDS(is_end ? item->end : item->start));
        if (is_range && !is_end)
            printf(",\"args\":{\"queue\":%u,\"busy_ns\":%" PRId64 "}", item->queue->number,
                   item->busy);
        end_event(item->process, item->process->index);
    }
}

static void print_item(struct item *item, void *context)
{
    const struct report *report = ((struct chrome *)context)->report;
    if (item->kind == ITEM_TOTALS || item->kind == ITEM_BUILD ||
        !window_holds(report->analysis.summary.window, item->time) ||
        !(item->row ? report_lists_row(report, item->row)
                    : report_lists_name(report, item->function->name)))
        return;
    if (item->kind == ITEM_COMMAND && item->row)
        print_command(context, item);
    else if (item->kind == ITEM_HOST_CALL)
        print_host_call(context, item);
    else if (!item->is_empty)
        print_span(context, item);
}

void report_chrome(const struct report *report)
{
    struct profile *profile = report->analysis.profile;
    struct chrome chrome = {.report = report,
                            .profile = profile,
                            .quoted_labels = ZEROED(const char *, HASH_COUNT(profile->rows)),
                            .thread_tracks = ZEROED(unsigned, profile->thread_count),
                            .lanes = ZEROED(struct lanes, utarray_len(&profile->queues))};
    ARRAY_FOR_EACH (struct queue *, queue, &profile->queues)
        chrome.lanes[(*queue)->index] = (struct lanes){
            *queue, interval_heap_create(!(*queue)->out_of_order), ARRAY_OF(struct lane)};
    chrome.draft = checked(open_memstream(&chrome.draft_bytes, &chrome.draft_size));
    /* Every later event starts with a comma. */
    printf("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n"
           "{\"ph\":\"M\",\"name\":\"process_labels\",\"pid\":1,\"tid\":0,"
           "\"args\":{\"labels\":\"cltick\"}}");
    profile_walk(profile, "writing the trace", print_item, &chrome);
    for (unsigned i = 0; i < utarray_len(&profile->queues); i++) {
        print_drafts(&chrome.lanes[i], END_OF_TIME);
        array_free(&chrome.lanes[i].drafts.items);
        array_free(&chrome.lanes[i].items);
    }
    ARRAY_FOR_EACH (struct process *, process, &profile->processes)
        name_process(*process);
    (void)puts("\n]}");
    (void)fclose(chrome.draft);
    free(chrome.draft_bytes);
    free(chrome.quoted_labels);
    free(chrome.thread_tracks);
    free(chrome.lanes);
}
