#include "cli/analysis/timeline.h"

#include <limits.h>
#include <math.h>

/* What can claim a moment, strongest first. */
enum level { LEVEL_KERNEL, LEVEL_TRANSFER, LEVEL_PAUSE, LEVEL_CALL, LEVEL_WAIT, LEVEL_COUNT };

enum { IS_ESTIMATED = 1, IS_FIRST_LAUNCH = 2, IS_COMPILING = 4 };
enum { FUNCTIONS_PER_GAP = 6, SHORTEST_GROUPED_GAP_NS = 20000, LONGEST_PLAIN_ENQUEUE_NS = 1000000 };

struct claim {
    int64_t until;
    struct usage *usage;
    enum budget_part part;
};

/* One process's time, given out from its start up to `position`. */
struct ledger {
    int64_t position;
    struct claim claims[LEVEL_COUNT];
    /* A first launch that is ready but has not started. Drivers compile then. */
    struct claim compiling;
    /* Commands that start later than the host has come. */
    struct interval_heap ahead;
    double budget_ns[PART_COUNT];
    /* While a device worked and the host was in no call that has a record. */
    double overlapped_ns;
    /* The command that ends last so far, and what the host has done since. */
    struct interval latest;
    int64_t own_code_ns;
    int64_t totalled_ns;
    struct host_time {
        const struct function *function;
        int64_t ns;
    } since_latest[FUNCTIONS_PER_GAP];
};

const char *budget_part_name(enum budget_part part)
{
    static const char *const names[PART_COUNT] = {
        "before the first call", "start-up",    "builds", "allocation", "transfers", "kernels",
        "launch overhead",       "other calls", "paused", "own code"};
    return names[part];
}

static enum budget_part part_of_function(const struct function *function)
{
    static const enum budget_part parts[TRACE_PURPOSE_COUNT] = {
        [TRACE_FOR_OTHER] = PART_OTHER_CALLS, [TRACE_FOR_STARTUP] = PART_STARTUP,
        [TRACE_FOR_PROGRAMS] = PART_BUILDS,   [TRACE_FOR_BUILDING] = PART_BUILDS,
        [TRACE_FOR_MEMORY] = PART_ALLOCATION, [TRACE_FOR_LAUNCHING] = PART_LAUNCHING,
        [TRACE_FOR_WAITING] = PART_LAUNCHING, [TRACE_FOR_POLLING] = PART_LAUNCHING};
    return parts[function->purpose];
}

/* Adds the share of each slice that lies from `start` to `end`. Gives the time within the window.
 */
static int64_t paint(float *picture, struct window window, int64_t start, int64_t end)
{
    start = MAX_OF(start, window.from) - window.from;
    end = MIN_OF(end, window.to) - window.from;
    int64_t width = slice_width(window);
    for (int64_t at = start; at < end;) {
        int64_t slice = at / width;
        int64_t stop = MIN_OF(end, (slice + 1) * width);
        picture[slice] += (float)(stop - at) / (float)width;
        at = stop;
    }
    return MAX_OF(end - start, 0);
}

static void note_host_time(struct ledger *ledger, const struct function *function, int64_t ns)
{
    struct host_time *least = ledger->since_latest;
    for (struct host_time *slot = least; slot < ledger->since_latest + FUNCTIONS_PER_GAP; slot++) {
        if (slot->function == function) {
            slot->ns += ns;
            return;
        }
        least = slot->ns < least->ns ? slot : least;
    }
    *least = (struct host_time){function, ns};
}

static void advance(struct timeline *timeline, struct ledger *ledger, int64_t to)
{
    while (ledger->position < to) {
        int64_t start = ledger->position;
        int64_t end = to;
        enum level strongest = LEVEL_COUNT;
        bool in_call = false;
        for (enum level level = LEVEL_COUNT; level-- > 0;) {
            if (ledger->claims[level].until > start) {
                end = MIN_OF(end, ledger->claims[level].until);
                strongest = level;
                in_call |= level >= LEVEL_PAUSE;
            }
        }
        const struct claim *claim = strongest < LEVEL_COUNT ? &ledger->claims[strongest] : NULL;
        if (!claim)
            ledger->own_code_ns += end - start;
        else if (strongest >= LEVEL_PAUSE)
            note_host_time(ledger, claim->usage->key.function, end - start);
        if (strongest == LEVEL_WAIT && ledger->compiling.until > start)
            claim = &ledger->compiling;

        enum budget_part part = claim ? claim->part : PART_OWN_CODE;
        double ns = (double)paint(timeline->pictures[part], timeline->window, start, end);
        ledger->budget_ns[part] += ns;
        if (claim == &ledger->compiling)
            claim->usage->compiling_ns += ns;
        if (claim)
            claim->usage->wall_ns += ns;
        ledger->overlapped_ns += claim && !in_call ? ns : 0;
        ledger->position = end;
    }
}

static void stake(struct claim *claim, struct claim rival)
{
    if (rival.until > claim->until)
        *claim = rival;
}

static void rank_gap(struct timeline *timeline, const struct ledger *ledger,
                     const struct interval *next)
{
    int64_t length = next->start - ledger->latest.end;
    unsigned rank = timeline->gap_count;
    while (rank > 0 && length > timeline->gaps[rank - 1].end - timeline->gaps[rank - 1].start)
        rank--;
    if (rank == MAX_GAPS)
        return;
    timeline->gap_count = MIN_OF(timeline->gap_count + 1, MAX_GAPS);
    for (unsigned i = timeline->gap_count - 1; i > rank; i--)
        timeline->gaps[i] = timeline->gaps[i - 1];
    struct host_time most = {NULL, ledger->own_code_ns - ledger->totalled_ns};
    for (size_t i = 0; i < FUNCTIONS_PER_GAP; i++)
        most = ledger->since_latest[i].ns > most.ns ? ledger->since_latest[i] : most;
    timeline->gaps[rank] =
        (struct gap){.queue = next->queue,
                     .start = ledger->latest.end,
                     .end = next->start,
                     .after = ledger->latest.data,
                     .before = next->data,
                     .before_first_launch = next->flags & IS_FIRST_LAUNCH,
                     .estimated = (next->flags | ledger->latest.flags) & IS_ESTIMATED,
                     .host = most.function,
                     .host_share = fmin((double)most.ns / (double)length, 1)};
}

static void close_gap(struct timeline *timeline, const struct ledger *ledger,
                      const struct interval *next)
{
    int64_t length = next->start - ledger->latest.end;
    if (!ledger->latest.data || length <= 0 ||
        !window_holds(timeline->window, ledger->latest.end) ||
        !window_holds(timeline->window, next->start))
        return;
    rank_gap(timeline, ledger, next);
    if (length < SHORTEST_GROUPED_GAP_NS)
        return;
    const struct usage *after = ledger->latest.data;
    const struct usage *before = next->data;
    const struct gap_group wanted = {
        .key = {usage_row(after), usage_row(before), after->place, before->place}};
    struct gap_group *group = NULL;
    TABLE_FIND_OR_ADD(timeline->gap_groups, wanted, group);
    group->count++;
    group->total_ns += length;
    group->own_code_ns += (double)ledger->own_code_ns;
}

static void start_command(struct timeline *timeline, struct ledger *ledger,
                          const struct interval *command)
{
    struct usage *usage = command->data;
    struct row *row = usage_row(usage);
    close_gap(timeline, ledger, command);
    if (command->end > ledger->latest.end || !ledger->latest.data) {
        ledger->latest = *command;
        ledger->own_code_ns = ledger->totalled_ns = 0;
        memset(ledger->since_latest, 0, sizeof ledger->since_latest);
    }
    stake(&ledger->claims[row_moves_data(row) ? LEVEL_TRANSFER : LEVEL_KERNEL],
          (struct claim){command->end, usage, row_moves_data(row) ? PART_TRANSFERS : PART_KERNELS});

    int64_t *device_busy_until = &timeline->device_busy_until[command->queue->device->index];
    row->first.own_wait_ns +=
        (uint64_t)MAX_OF(MIN_OF(command->wait_ns, command->start - *device_busy_until), 0);
    *device_busy_until = MAX_OF(*device_busy_until, command->end);
    struct queue_activity *queue = &timeline->queues[command->queue->index];
    queue->busy_ns += paint(queue->picture, timeline->window,
                            MAX_OF(command->start, queue->busy_until), command->end);
    queue->busy_until = MAX_OF(queue->busy_until, command->end);
}

static void run_until(struct timeline *timeline, struct ledger *ledger, int64_t now)
{
    for (struct interval next; interval_heap_pop(&ledger->ahead, now, &next);) {
        advance(timeline, ledger, next.start);
        if (next.flags & IS_COMPILING)
            stake(&ledger->compiling, (struct claim){next.end, next.data, PART_BUILDS});
        else
            start_command(timeline, ledger, &next);
    }
    advance(timeline, ledger, now);
}

/* A tool such as mpirun may look at the platforms, and then only waits for the others. */
static bool takes_part(const struct profile *profile, const struct process *process)
{
    return utarray_len(&process->queues) || utarray_len(&profile->queues) == 0;
}

void timeline_init(struct timeline *timeline, const struct profile *profile, struct window window)
{
    *timeline =
        (struct timeline){.window = window,
                          .queues = ZEROED(struct queue_activity, utarray_len(&profile->queues)),
                          .ledgers = ZEROED(struct ledger, utarray_len(&profile->processes)),
                          .device_busy_until = ZEROED(int64_t, profile->device_count)};
    ARRAY_FOR_EACH (struct process *, process, &profile->processes)
        timeline->ledgers[(*process)->index] = (struct ledger){
            .position = takes_part(profile, *process) ? (*process)->first_time : END_OF_TIME,
            .ahead = {ARRAY_OF(struct interval), UINT_MAX}};
}

static void add_command(struct timeline *timeline, struct ledger *ledger, const struct item *item,
                        struct usage *usage)
{
    bool is_first = item->first_launch && window_holds(timeline->window, item->time);
    interval_heap_push(&ledger->ahead,
                       (struct interval){.start = item->start,
                                         .end = item->end,
                                         .data = usage,
                                         .queue = item->queue,
                                         .wait_ns = is_first ? item->start - item->ready : 0,
                                         .flags = (item->estimated ? IS_ESTIMATED : 0) |
                                                  (item->first_launch ? IS_FIRST_LAUNCH : 0)});
    if (item->may_compile && item->ready < item->start)
        interval_heap_push(&ledger->ahead, (struct interval){.start = item->ready,
                                                             .end = item->start,
                                                             .data = usage,
                                                             .flags = IS_COMPILING});
}

void timeline_add(struct timeline *timeline, const struct item *item, struct usage *usage)
{
    struct ledger *ledger = &timeline->ledgers[item->process->index];
    run_until(timeline, ledger, item->time);
    if (item->kind == ITEM_TOTALS) {
        /* Only a long gap can be taken to hold the whole period of the totals. */
        if (item->time - ledger->latest.end >= (int64_t)TRACE_TOTALS_PERIOD_NS) {
            note_host_time(ledger, item->function, item->call_ns);
            ledger->totalled_ns += item->call_ns;
        }
        return;
    }
    if (item_is_work(item))
        add_command(timeline, ledger, item, usage);

    struct claim claim = {item->time + item->call_ns, usage, part_of_function(item->function)};
    enum level level = item->function->purpose == TRACE_FOR_WAITING ? LEVEL_WAIT : LEVEL_CALL;
    if (item->kind == ITEM_PAUSE) {
        level = LEVEL_PAUSE;
        claim.part = PART_PAUSED;
    } else if (item->record->state == TRACE_IN_CALL) {
        claim.until = item->process->last_time;
        claim.part = level == LEVEL_WAIT ? PART_OTHER_CALLS : claim.part;
    } else if ((item->row && row_moves_data(item->row)) ||
               usage->key.pattern == PATTERN_SMALL_TRANSFER) {
        claim.part = PART_TRANSFERS;
    } else if (item->may_compile && item->call_ns > LONGEST_PLAIN_ENQUEUE_NS) {
        claim.part = PART_BUILDS;
    }
    stake(&ledger->claims[level], claim);
}

/* The totals of quick calls have no place in time. They fell either in what looks like the
 * program's own code, or while a device worked, and are shared between the two. Polling is taken to
 * have fallen in the second, as far as it fits. Gives the share of the own code that remains. */
static double charge_totals(double *budget_ns, double overlapped_ns, struct usages *usages)
{
    double polling_ns = 0;
    double others_ns = 0;
    TABLE_FOR_EACH (struct usage, usage, usages->table)
        *(usage->key.function->purpose == TRACE_FOR_POLLING ? &polling_ns : &others_ns) +=
            (double)usage->totalled_ns;
    double own_ns = budget_ns[PART_OWN_CODE];
    double hidden_ns = fmin(polling_ns, overlapped_ns);
    double share =
        own_ns /
        fmax(fmax(own_ns + overlapped_ns - hidden_ns, others_ns + polling_ns - hidden_ns), 1);
    TABLE_FOR_EACH (struct usage, usage, usages->table) {
        const struct function *function = usage->key.function;
        double ns = share * (double)usage->totalled_ns;
        if (function->purpose == TRACE_FOR_POLLING)
            ns *= 1 - hidden_ns / fmax(polling_ns, 1);
        usage->wall_ns += ns;
        budget_ns[part_of_function(function)] += ns;
        budget_ns[PART_OWN_CODE] -= ns;
    }
    return budget_ns[PART_OWN_CODE] / fmax(own_ns, 1);
}

static int compare_gap_groups(const struct gap_group *a, const struct gap_group *b)
{
    return ORDER_OF(b->total_ns, a->total_ns);
}

void timeline_settle(struct timeline *timeline, const struct profile *profile,
                     struct usages *usages)
{
    struct window window = timeline->window;
    struct coverage alive = {.heap = {ARRAY_OF(struct interval), UINT_MAX}};
    double budget_ns[PART_COUNT] = {0};
    double overlapped_ns = 0;
    double sum_ns = 0;
    ARRAY_FOR_EACH (struct process *, each, &profile->processes) {
        const struct process *process = *each;
        struct ledger *ledger = &timeline->ledgers[process->index];
        run_until(timeline, ledger, process->last_time);
        array_free(&ledger->ahead.items);
        for (size_t part = 0; part < PART_COUNT; part++) {
            budget_ns[part] += ledger->budget_ns[part];
            sum_ns += ledger->budget_ns[part];
        }
        overlapped_ns += ledger->overlapped_ns;
        struct interval life = {.start = MAX_OF(process->first_time, window.from),
                                .end = MIN_OF(process->last_time, window.to)};
        if (takes_part(profile, process) && process->last_time >= window.from)
            interval_heap_push(&alive.heap, life);
    }
    coverage_advance(&alive, END_OF_TIME);
    array_free(&alive.heap.items);

    double own_share = charge_totals(budget_ns, overlapped_ns, usages);
    double scale = sum_ns > (double)alive.busy ? (double)alive.busy / sum_ns : 1;
    if (alive.started)
        budget_ns[PART_BEFORE] =
            (double)paint(timeline->pictures[PART_BEFORE], window, 0, alive.start);
    int64_t left = window_length(window);
    for (size_t part = 0; part < PART_OWN_CODE; part++) {
        double ns = fmin(budget_ns[part] * (part == PART_BEFORE ? 1 : scale), (double)left);
        left -= timeline->budget_ns[part] = MIN_OF((int64_t)ns, left);
    }
    timeline->budget_ns[PART_OWN_CODE] = left;
    TABLE_FOR_EACH (struct usage, usage, usages->table) {
        usage->wall_ns *= scale;
        usage->compiling_ns *= scale;
        if (usage->key.row)
            usage_row(usage)->wall_ns += (uint64_t)usage->wall_ns;
    }
    TABLE_FOR_EACH (struct gap_group, group, timeline->gap_groups)
        group->own_code_ns *= scale * own_share;
    HASH_SORT(timeline->gap_groups, compare_gap_groups);
}

void timeline_finish(struct timeline *timeline)
{
    TABLE_FREE(timeline->gap_groups, (void)0);
    free(timeline->queues);
    free(timeline->ledgers);
    free(timeline->device_busy_until);
}

static int compare_by_work(const void *a, const void *b, void *queues)
{
    const struct queue_activity *activity = queues;
    return ORDER_OF(activity[(*(struct queue *const *)b)->index].busy_ns,
                    activity[(*(struct queue *const *)a)->index].busy_ns);
}

UT_array timeline_queues(const struct timeline *timeline, const struct profile *profile,
                         unsigned room)
{
    UT_array queues = ARRAY_OF(struct queue *);
    ARRAY_FOR_EACH (struct queue *, queue, &profile->queues)
        if ((*queue)->counts.enqueued)
            array_push_pointer(&queues, *queue);
    if (utarray_len(&queues) > room)
        qsort_r(queues.d, utarray_len(&queues), sizeof(struct queue *), compare_by_work,
                timeline->queues);
    return queues;
}
