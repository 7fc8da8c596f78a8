#include "cli/analysis/memory.h"

/* Paints the slices that end by `time`. */
static void advance(struct memory_use *memory, struct process_memory *process, int64_t time)
{
    int64_t slice = MIN_OF((time - memory->window.from) / slice_width(memory->window), SLICES);
    for (; process->slice < slice; process->slice++) {
        memory->picture[process->slice] += process->slice_peak;
        process->slice_peak = process->bytes;
    }
}

void memory_use_add(struct memory_use *memory, const struct item *item)
{
    const struct trace_host_call *call = &item->record->call;
    struct process_memory *process = &memory->processes[item->process->index];
    if (!call->bytes || item->time > memory->window.to)
        return;
    advance(memory, process, item->time);
    process->bytes += call->change == TRACE_CREATED ? object_bytes(call) : -object_bytes(call);
    process->slice_peak = item->time < memory->window.from
                              ? process->bytes
                              : MAX_OF(process->slice_peak, process->bytes);
}

void memory_use_settle(struct memory_use *memory, const struct profile *profile)
{
    int64_t width = slice_width(memory->window);
    ARRAY_FOR_EACH (struct process *, process, &profile->processes)
        advance(memory, &memory->processes[(*process)->index], (*process)->last_time + width);
    for (int64_t slice = 0; slice < SLICES; slice++) {
        if (memory->picture[slice] > memory->peak_bytes) {
            memory->peak_bytes = memory->picture[slice];
            memory->peak_time = memory->window.from + slice * width;
        }
    }
}
