#include "cli/analysis/idleness.h"

enum { IS_ESTIMATED = 1, IS_FIRST_LAUNCH = 2 };

struct gap_search {
    struct idleness *idleness;
    const struct summary *summary;
};

static void paint(struct idleness *idleness, struct queue *queue, const struct summary *summary,
                  int64_t now)
{
    int64_t width = (summary->last_time - summary->first_time) / PICTURE_WIDTH + 1;
    struct interval part;
    struct interval before;
    while (coverage_pop(&queue->coverage, now, &part, &before)) {
        int64_t start = MAX_OF(part.start - summary->first_time, 0);
        int64_t end = part.end - summary->first_time;
        for (int64_t slice = start / width; slice < PICTURE_WIDTH && start < end; slice++) {
            int64_t stop = MIN_OF(end, (slice + 1) * width);
            idleness->pictures[queue->index][slice] += (double)(stop - start) / (double)width;
            start = stop;
        }
    }
}

static void find_gaps(struct idleness *idleness, struct device *device, int64_t now)
{
    struct interval part;
    struct interval before;
    while (coverage_pop(&device->coverage, now, &part, &before)) {
        int64_t length = part.start - before.end;
        unsigned place = idleness->gap_count;
        while (place > 0 &&
               length > idleness->gaps[place - 1].end - idleness->gaps[place - 1].start)
            place--;
        if (length <= 0 || place == MAX_GAPS)
            continue;
        idleness->gap_count = MIN_OF(idleness->gap_count + 1, MAX_GAPS);
        for (unsigned i = idleness->gap_count - 1; i > place; i--)
            idleness->gaps[i] = idleness->gaps[i - 1];
        idleness->gaps[place] =
            (struct gap){.device = device,
                         .start = before.end,
                         .end = part.start,
                         .after = before.data,
                         .before = part.data,
                         .before_first_launch = part.flags & IS_FIRST_LAUNCH,
                         .estimated = (part.flags | before.flags) & IS_ESTIMATED};
    }
}

static void search_work(struct item *item, void *context)
{
    struct gap_search *search = context;
    if (!item_is_work(item))
        return;
    struct interval interval = {item->start, item->end, item->row,
                                (item->estimated ? IS_ESTIMATED : 0) |
                                    (item->first_launch ? IS_FIRST_LAUNCH : 0)};
    interval_heap_push(&item->queue->coverage.heap, interval);
    paint(search->idleness, item->queue, search->summary, item->time);
    interval_heap_push(&item->queue->device->coverage.heap, interval);
    find_gaps(search->idleness, item->queue->device, item->time);
}

/* Calls come in the order of their starts, so this counts time once where threads overlap. */
static int64_t count_once(int64_t *counted_to, int64_t start, int64_t end)
{
    start = MAX_OF(start, *counted_to);
    *counted_to = MAX_OF(*counted_to, end);
    return MAX_OF(end - start, 0);
}

static void explain_gaps(struct item *item, void *context)
{
    struct idleness *idleness = context;
    if (item->kind == ITEM_RANGE)
        return;
    int64_t start = item->kind == ITEM_PAUSE ? item->start : item->time;
    int64_t end = item->kind == ITEM_PAUSE               ? item->end
                  : item->record->state == TRACE_IN_CALL ? END_OF_TIME
                                                         : item->time + item->call_ns;
    for (struct gap *gap = idleness->gaps; gap < idleness->gaps + idleness->gap_count; gap++) {
        if (gap->device->process != item->process || end <= gap->start || start >= gap->end)
            continue;
        int64_t from = MAX_OF(start, gap->start);
        int64_t to = MIN_OF(end, gap->end);
        unsigned activity = host_activity_of(item);
        gap->host_ns[activity] += count_once(&gap->host_counted_to[activity], from, to);
        gap->in_opencl_ns += count_once(&gap->counted_to, from, to);
    }
}

unsigned gap_host_activity(const struct gap *gap, double *share)
{
    unsigned main_activity = HOST_OUTSIDE;
    int64_t longest = gap->end - gap->start - gap->in_opencl_ns;
    for (unsigned activity = 0; activity < HOST_ACTIVITY_COUNT; activity++) {
        if (gap->host_ns[activity] > longest) {
            longest = gap->host_ns[activity];
            main_activity = activity;
        }
    }
    *share = (double)longest / (double)(gap->end - gap->start);
    return main_activity;
}

void idleness_init(struct idleness *idleness, struct profile *profile,
                   const struct summary *summary)
{
    *idleness = (struct idleness){
        .pictures = checked(calloc(utarray_len(&profile->queues) + 1, sizeof *idleness->pictures))};
    profile_walk(profile, "finding idle gaps", search_work,
                 &(struct gap_search){idleness, summary});
    ARRAY_FOR_EACH (struct queue *, queue, &profile->queues) {
        paint(idleness, *queue, summary, END_OF_TIME);
        find_gaps(idleness, (*queue)->device, END_OF_TIME);
    }
    if (idleness->gap_count)
        profile_walk(profile, "explaining idle gaps", explain_gaps, idleness);
}
