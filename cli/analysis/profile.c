#include "cli/analysis/profile.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* Recordings further apart than this, which is 36 years, are put this far apart. */
#define MAX_ORIGIN (INT64_C(1) << 60)

struct interned_text {
    UT_hash_handle hh;
    char text[];
};

void profile_init(struct profile *profile)
{
    *profile = (struct profile){.recordings = ARRAY_OF(struct recording *),
                                .processes = ARRAY_OF(struct process *),
                                .queues = ARRAY_OF(struct queue *)};
}

static void free_process(struct process *process)
{
    TABLE_FREE(process->devices, array_free(&element->coverage.heap.items));
    ARRAY_FOR_EACH (struct queue *, queue, &process->queues) {
        array_free(&(*queue)->open_ranges);
        array_free(&(*queue)->coverage.heap.items);
        free(*queue);
    }
    array_free(&process->threads);
    array_free(&process->queues);
    array_free(&process->operations);
    free(process);
}

void profile_finish(struct profile *profile)
{
    ARRAY_FOR_EACH (struct recording *, recording, &profile->recordings) {
        HASH_CLEAR(hh, (*recording)->processes);
        (void)close((*recording)->reader.file);
        trace_reader_finish(&(*recording)->reader);
        free(*recording);
    }
    ARRAY_FOR_EACH (struct process *, process, &profile->processes)
        free_process(*process);
    TABLE_FREE(profile->rows, (array_free(&element->durations), array_free(&element->steps)));
    TABLE_FREE(profile->texts, (void)0);
    array_free(&profile->recordings);
    array_free(&profile->processes);
    array_free(&profile->queues);
}

/* Runs on one machine share the monotonic clock. Others are aligned by the time of day. */
static int64_t origin_of(const struct profile *profile, const struct trace_header *header)
{
    const struct recording *reference = NULL;
    bool same_clock = false;
    ARRAY_FOR_EACH (struct recording *, other, &profile->recordings) {
        if (same_clock)
            break;
        reference = *other;
        same_clock = header->boot_id && header->boot_id == reference->reader.header.boot_id;
    }
    if (!reference)
        return 0;
    const struct trace_header *base = &reference->reader.header;
    int64_t lead = (int64_t)(same_clock ? header->start - base->start
                                        : header->start_realtime - base->start_realtime);
    return reference->origin + MAX_OF(MIN_OF(lead, MAX_ORIGIN), -MAX_ORIGIN);
}

static bool is_new(const struct profile *profile, const struct recording *recording)
{
    ARRAY_FOR_EACH (struct recording *, other, &profile->recordings) {
        if ((*other)->reader.header.run_id == recording->reader.header.run_id) {
            complain("%s and %s record the same run", (*other)->path, recording->path);
            return false;
        }
    }
    return true;
}

bool profile_adopt(struct profile *profile, const char *path, int file)
{
    struct recording *recording = checked(calloc(1, sizeof *recording));
    recording->path = path;
    bool readable = trace_reader_init(&recording->reader, file);
    if (!readable)
        complain("%s %s", path, recording->reader.problem);
    if (!readable || !is_new(profile, recording)) {
        (void)close(file);
        free(recording);
        return false;
    }
    recording->origin = origin_of(profile, &recording->reader.header);
    array_push_pointer(&profile->recordings, recording);
    int64_t earliest = MIN_OF(recording->origin, 0);
    ARRAY_FOR_EACH (struct recording *, each, &profile->recordings)
        (*each)->origin = MIN_OF((*each)->origin - earliest, MAX_ORIGIN);
    return true;
}

bool profile_open(struct profile *profile, const char *path)
{
    /* Without O_NONBLOCK, opening a named pipe would wait for a writer. */
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        complain("cannot open %s: %s", path, strerror(errno));
    return file >= 0 && profile_adopt(profile, path, file);
}

enum trace_condition profile_check(const struct profile *profile)
{
    enum trace_condition worst = TRACE_WHOLE;
    ARRAY_FOR_EACH (struct recording *, recording, &profile->recordings) {
        const struct trace_reader *reader = &(*recording)->reader;
        if (reader->condition != TRACE_WHOLE)
            complain("%s %s%s", (*recording)->path, reader->problem,
                     reader->condition == TRACE_UNREADABLE ? "" : "; using what is whole");
        worst = MAX_OF(worst, reader->condition);
    }
    return worst;
}

const char *profile_intern(struct profile *profile, const char *bytes, size_t size)
{
    size = strnlen(bytes, size);
    struct interned_text *entry = NULL;
    HASH_FIND(hh, profile->texts, bytes, size, entry);
    if (!entry) {
        entry = checked(calloc(1, sizeof *entry + size + 1));
        memcpy(entry->text, bytes, size);
        HASH_ADD_KEYPTR(hh, profile->texts, entry->text, size, entry);
    }
    return entry->text;
}

struct row *profile_row(struct profile *profile, struct operation *operation,
                        const struct device *device, struct row *parent)
{
    struct row *row = operation->latest_row;
    if (row && row->key.device == device->name && row->key.parent == parent)
        return row;
    struct row_key key;
    memset(&key, 0, sizeof key);
    key.class = operation->class;
    key.identity = operation->identity;
    key.name = operation->name;
    key.device = device->name;
    key.parent = parent;
    HASH_FIND(hh, profile->rows, &key, sizeof key, row);
    if (!row) {
        row = checked(calloc(1, sizeof *row));
        memcpy(&row->key, &key, sizeof key);
        row->options = operation->options;
        row->index = HASH_COUNT(profile->rows);
        row->durations = ARRAY_OF(uint64_t);
        row->steps = ARRAY_OF(struct row *);
        HASH_ADD(hh, profile->rows, key, sizeof key, row);
        if (parent)
            array_push_pointer(&parent->steps, row);
    }
    return operation->latest_row = row;
}
