#include "cli/analysis/profile.h"

#include "cli/recording/ranks.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* Recordings further apart than this, which is 36 years, are put this far apart. */
#define MAX_ORIGIN (INT64_C(1) << 60)

enum { MAX_SIZES = 256 };

struct interned_text {
    UT_hash_handle hh;
    char text[];
};

void profile_init(struct profile *profile)
{
    *profile = (struct profile){.recordings = ARRAY_OF(struct recording *),
                                .processes = ARRAY_OF(struct process *),
                                .queues = ARRAY_OF(struct queue *)};
    profile->enqueues = profile_function(profile, "enqueues", TRACE_FOR_LAUNCHING);
    profile->blocking_enqueues = profile_function(profile, "blocking enqueues", TRACE_FOR_WAITING);
    profile->pauses = profile_function(profile, "paused", TRACE_FOR_OTHER);
}

static void free_process(struct process *process)
{
    TABLE_FREE(process->devices, (void)0);
    ARRAY_FOR_EACH (struct queue *, queue, &process->queues) {
        array_free(&(*queue)->open_ranges);
        free(*queue);
    }
    ARRAY_FOR_EACH (struct stack *, stack, &process->stacks) {
        if (*stack) {
            array_free(&(*stack)->native);
            array_free(&(*stack)->python);
        }
        free(*stack);
    }
    array_free(&process->stacks);
    array_free(&process->modules);
    array_free(&process->threads);
    array_free(&process->queues);
    array_free(&process->operations);
    free(process);
}

static void free_addresses(struct module *module)
{
    TABLE_FREE(module->addresses, array_free(&element->frames));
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
    TABLE_FREE(profile->rows, (array_free(&element->durations), array_free(&element->parts)));
    TABLE_FREE(profile->functions, (void)0);
    TABLE_FREE(profile->modules, free_addresses(element));
    TABLE_FREE(profile->places, (void)0);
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
    recording->path = profile_format(profile, "%s", path);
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

static bool open_one(struct profile *profile, const char *path)
{
    /* Without O_NONBLOCK, opening a named pipe would wait for a writer. */
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        complain("cannot open %s: %s", path, strerror(errno));
    return file >= 0 && profile_adopt(profile, path, file);
}

bool profile_open(struct profile *profile, const char *path)
{
    UT_array ranks = access(path, F_OK) == 0 ? ARRAY_OF(long) : ranks_recorded(path);
    bool opened = utarray_len(&ranks) || open_one(profile, path);
    ARRAY_FOR_EACH (long, rank, &ranks) {
        char *name = rank_file_name(path, *rank);
        opened &= open_one(profile, name);
        free(name);
    }
    array_free(&ranks);
    return opened;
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

const char *profile_format(struct profile *profile, const char *format, ...)
{
    va_list list;
    va_start(list, format);
    char *text = text_format_list(format, list);
    va_end(list);
    const char *interned = profile_intern(profile, text, strlen(text));
    free(text);
    return interned;
}

struct function *profile_function(struct profile *profile, const char *name, uint64_t purpose)
{
    struct function *function = NULL;
    HASH_FIND_STR(profile->functions, name, function);
    if (!function) {
        function = ZEROED(struct function, 0);
        function->name = name;
        function->purpose =
            purpose < TRACE_PURPOSE_COUNT ? (enum trace_purpose)purpose : TRACE_FOR_OTHER;
        HASH_ADD_KEYPTR(hh, profile->functions, name, strlen(name), function);
    }
    return function;
}

static struct row *find_row(const struct profile *profile, const struct row_key *key)
{
    struct row *row = NULL;
    HASH_FIND(hh, profile->rows, key, sizeof *key, row);
    return row;
}

static struct row *add_row(struct profile *profile, const struct row_key *key)
{
    struct row *row = ZEROED(struct row, 0);
    memcpy(&row->key, key, sizeof *key);
    row->kind = kind_of_operation((enum trace_class)key->class, key->identity);
    row->label = key->name;
    row->options = "";
    row->index = HASH_COUNT(profile->rows);
    row->durations = ARRAY_OF(uint64_t);
    row->parts = ARRAY_OF(struct row *);
    HASH_ADD(hh, profile->rows, key, sizeof *key, row);
    if (key->parent)
        array_push_pointer(&key->parent->parts, row);
    return row;
}

struct row *profile_size_row(struct profile *profile, struct row *kernel,
                             const struct trace_command *launch)
{
    struct launch_size size;
    memcpy(size.global, launch->global_size, sizeof size.global);
    memcpy(size.local, launch->local_size, sizeof size.local);
    if (kernel->latest_part && memcmp(&kernel->latest_part->key.size, &size, sizeof size) == 0)
        return kernel->latest_part;
    struct row_key key;
    memcpy(&key, &kernel->key, sizeof key);
    key.parent = kernel;
    key.size = size;
    struct row *row = find_row(profile, &key);
    if (!row && utarray_len(&kernel->parts) >= MAX_SIZES) {
        key.size = (struct launch_size){0};
        row = find_row(profile, &key);
    }
    return kernel->latest_part = row ? row : add_row(profile, &key);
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
    row = find_row(profile, &key);
    if (!row) {
        row = add_row(profile, &key);
        row->options = operation->options;
        row->resources = operation->resources;
        row->compute_units = device->compute_units;
    }
    return operation->latest_row = row;
}
