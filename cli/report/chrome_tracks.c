#include "cli/report/chrome_tracks.h"

#include "cli/analysis/names.h"

/* With more commands than this running at once, they overlap on the last lane. */
enum { MAX_LANES = 1024 };

char *chrome_quote(const char *text)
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

void name_process(const struct process *process)
{
    print_name("process", process, 0, process_label(process), process->index);
}

unsigned thread_track(unsigned *tracks, const struct item *item)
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

unsigned lane_track(struct lanes *all, int64_t start, int64_t end)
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
