#include "cli/analysis/usage.h"

#include "cli/analysis/definitions.h"
#include "cli/analysis/places.h"

/* Up to this size, a transfer's time is nearly all latency. */
enum { SMALL_TRANSFER_BYTES = 16 << 10 };

static struct usage *find(struct usages *usages, const struct usage_key *key)
{
    struct usage *usage = NULL;
    HASH_FIND(hh, usages->table, key, sizeof *key, usage);
    if (!usage) {
        const struct usage wanted = {.key = *key, .place = place_of(key->stack)};
        TABLE_FIND_OR_ADD(usages->table, wanted, usage);
    }
    return usage;
}

static enum pattern pattern_of(struct thread_habit *thread, const struct item *item)
{
    enum pattern pattern = PATTERN_NONE;
    bool waits = item->function->purpose == TRACE_FOR_WAITING;
    if (item->kind == ITEM_COMMAND && item->row->kind != KIND_SYNCHRONIZATION) {
        uint64_t bytes = item->record->command.bytes;
        thread->latest_was_small = bytes && bytes <= SMALL_TRANSFER_BYTES;
        thread->latest_was_launch = item->row->kind <= KIND_PRIMITIVE;
        thread->commands_since_wait++;
        pattern = waits && thread->latest_was_small ? PATTERN_SMALL_TRANSFER : PATTERN_NONE;
    } else if (waits && thread->commands_since_wait == 1) {
        pattern = thread->latest_was_small    ? PATTERN_SMALL_TRANSFER
                  : thread->latest_was_launch ? PATTERN_LONE_WAIT
                                              : PATTERN_NONE;
    }
    if (waits)
        thread->commands_since_wait = 0;
    return pattern;
}

static void follow_object(struct usages *usages, struct usage *usage, const struct item *item)
{
    const struct trace_host_call *call = &item->record->call;
    const struct operation *creator = find_operation(item->process, call->creator);
    if (call->change == TRACE_FREED && creator && creator->function) {
        usage = find(usages,
                     &(struct usage_key){.stack = find_stack(item->process, call->creator_stack),
                                         .function = creator->function});
        usage->live--;
        usage->live_bytes -= object_bytes(call);
    } else if (call->change == TRACE_CREATED) {
        usage->live++;
        usage->live_bytes += object_bytes(call);
    }
}

static void count_call(struct usage *usage, const struct item *item)
{
    const struct trace_record *record = item->record;
    usage->count += item->kind == ITEM_TOTALS ? record->count : 1;
    usage->host_ns += (uint64_t)item->call_ns;
    if (item->kind == ITEM_TOTALS) {
        usage->totalled_ns += (uint64_t)item->call_ns;
    } else if (item->kind == ITEM_HOST_CALL) {
        usage->created += record->call.change == TRACE_CREATED;
        usage->freed += record->call.change == TRACE_FREED;
    } else if (item->kind == ITEM_COMMAND) {
        usage->device_ns += (uint64_t)(item->end - item->start);
        usage->was_refused |= record->state == TRACE_REJECTED;
        usage->events += record->command.gave_event && record->state != TRACE_REJECTED;
    }
}

struct usage *usages_add(struct usages *usages, const struct item *item, bool counts)
{
    struct usage_key key = {.stack = item->stack,
                            .row = item->size ? item->size : item->row,
                            .function = item->function};
    struct usage *usage = NULL;
    if (item->kind == ITEM_COMMAND || item->kind == ITEM_HOST_CALL) {
        struct thread_habit *thread = &usages->threads[item->thread->index];
        key.pattern = pattern_of(thread, item);
        key.status = item->record->state < TRACE_FAILED ? 0
                     : item->record->error              ? item->record->error
                                                        : UNKNOWN_STATUS;
        struct usage **latest = item->row ? &thread->latest_command : &thread->latest_call;
        if (!*latest || memcmp(&(*latest)->key, &key, sizeof key) != 0)
            *latest = find(usages, &key);
        usage = *latest;
    } else {
        usage = find(usages, &key);
    }
    if (item->kind == ITEM_HOST_CALL)
        follow_object(usages, usage, item);
    if (counts)
        count_call(usage, item);
    return usage;
}

void usages_finish(struct usages *usages)
{
    TABLE_FREE(usages->table, (void)0);
    free(usages->threads);
}

static int compare_places(const struct place *a, const struct place *b)
{
    if (!a || !b)
        return ORDER_OF(!a, !b);
    int order = strcmp(a->key.text, b->key.text);
    order = order ? order : strcmp(a->key.file, b->key.file);
    return order ? order : strcmp(a->key.caller_text, b->key.caller_text);
}

static int compare_keys(const void *a, const void *b)
{
    const struct usage *left = a;
    const struct usage *right = b;
    int order = compare_places(left->place, right->place);
    order = order ? order : ORDER_OF(!left->key.row, !right->key.row);
    order = order ? order : strcmp(usage_name(left), usage_name(right));
    return order ? order : ORDER_OF(left->key.status, right->key.status);
}

static int compare_costs(const void *a, const void *b)
{
    const struct usage *left = a;
    const struct usage *right = b;
    int order = ORDER_OF(right->wall_ns, left->wall_ns);
    order = order ? order : ORDER_OF(right->count, left->count);
    return order ? order : compare_keys(a, b);
}

static void merge(struct usage *into, const struct usage *usage)
{
    into->count += usage->count;
    into->host_ns += usage->host_ns;
    into->device_ns += usage->device_ns;
    into->wall_ns += usage->wall_ns;
    into->created += usage->created;
    into->freed += usage->freed;
    into->live += usage->live;
    into->live_bytes += usage->live_bytes;
    into->events += usage->events;
    into->was_refused |= usage->was_refused;
}

UT_array usages_by_place(const struct usages *usages, usage_filter *filter)
{
    UT_array list = ARRAY_OF(struct usage);
    TABLE_FOR_EACH (const struct usage, usage, usages->table) {
        struct usage copy = *usage;
        if (copy.count && filter(&copy))
            utarray_push_back(&list, &copy);
    }
    array_sort(&list, compare_keys);
    struct usage *items = ARRAY_ITEMS(struct usage, &list);
    unsigned kept = 0;
    for (unsigned i = 0; i < utarray_len(&list); i++) {
        if (kept && compare_keys(&items[kept - 1], &items[i]) == 0)
            merge(&items[kept - 1], &items[i]);
        else
            items[kept++] = items[i];
    }
    array_truncate(&list, kept);
    array_sort(&list, compare_costs);
    return list;
}
