#include "cli/analysis/placement.h"

/* Among this many enqueues one is usually short, which gives the offset a narrow bracket. */
enum { COMMANDS_TO_SETTLE = 32 };

void placement_restart(struct device *device)
{
    device->offset = device->settled_offset;
    device->commands_placed = 0;
    device->has_own_clock = false;
}

/* A driver stamps QUEUED during the enqueue call, whose start and length are known. So each command
 * brackets the offset between the two clocks. Moving the offset only as far as it must to stay
 * within each bracket follows drift, and costs the recorded program nothing. */
static int64_t place_queued(struct device *device, const struct item *item)
{
    const struct trace_command *command = &item->record->command;
    const uint64_t *time = command->times.time;
    int64_t latest = item->call_ns;
    if (command->flags & COMMAND_BLOCKS)
        latest = MAX_OF(latest - (int64_t)(time[TRACE_END] - time[TRACE_QUEUED]), 0);
    int64_t delay = (int64_t)(time[TRACE_QUEUED] + device->offset - (uint64_t)item->time);
    int64_t queued = item->time + (device->has_offset ? MAX_OF(MIN_OF(delay, latest), 0) : 0);

    bool own_clock = command->times.source[TRACE_QUEUED] == 0;
    if (own_clock || !device->has_own_clock) {
        device->offset = (uint64_t)queued - time[TRACE_QUEUED];
        device->has_offset = true;
        device->has_own_clock = own_clock;
        if (device->commands_placed++ < COMMANDS_TO_SETTLE)
            device->settled_offset = device->offset;
    }
    return queued;
}

void place_command(struct item *item)
{
    const struct trace_command *command = &item->record->command;
    struct queue *queue = item->queue;
    if (!command->has_times) {
        /* Sampling skipped it: assume that it ran as soon as it could, as long as the last did. */
        item->start = MAX_OF(item->time + item->call_ns, queue->out_of_order ? 0 : queue->last_end);
        item->ready = item->start;
        item->end =
            item->start +
            (int64_t)(item->size && item->size->latest_ns ? item->size : item->row)->latest_ns;
        queue->last_end = MIN_OF(item->end, LATEST_TIME);
        queue->last_was_measured = false;
        return;
    }
    const uint64_t *time = command->times.time;
    int64_t queued = place_queued(queue->device, item);
    item->ready = MAX_OF(queued, queue->out_of_order ? 0 : queue->last_end);
    item->start = queued + (int64_t)(time[TRACE_START] - time[TRACE_QUEUED]);
    /* A move of the offset must not make commands overlap that did not. */
    if (!queue->out_of_order && queue->last_was_measured &&
        time[TRACE_START] >= queue->last_device_end)
        item->start = MAX_OF(item->start, queue->last_end);
    item->row->latest_ns = time[TRACE_END] - time[TRACE_START];
    if (item->size)
        item->size->latest_ns = item->row->latest_ns;
    item->end = item->start + (int64_t)item->row->latest_ns;
    queue->last_end = MIN_OF(item->end, LATEST_TIME);
    queue->last_device_end = time[TRACE_END];
    queue->last_was_measured = true;
}
