#include "runtime/event/context.h"

#include "runtime/event/tables.h"

#include <stdlib.h>
#include <utlist.h>

struct context {
    struct context *next;
    cl_context handle;
    size_t references[2]; /* by holder */
};

/* Guarded by the tables' lock. */
static struct context *contexts;

static struct context *find(cl_context handle)
{
    struct context *context = NULL;
    LL_SEARCH_SCALAR(contexts, context, handle, handle);
    return context;
}

bool context_track(cl_context context, enum context_holder holder)
{
    tables_lock();
    struct context *entry = find(context);
    if (!entry) {
        entry = calloc(1, sizeof *entry);
        if (entry) {
            entry->handle = context;
            LL_PREPEND(contexts, entry);
        }
    }
    if (entry)
        entry->references[holder]++;
    tables_unlock();
    return entry != NULL;
}

void context_retain(cl_context context)
{
    tables_lock();
    struct context *entry = find(context);
    if (entry)
        entry->references[HELD_BY_PROGRAM]++;
    tables_unlock();
}

bool context_release(cl_context context, enum context_holder holder)
{
    tables_lock();
    struct context *entry = find(context);
    if (entry && entry->references[holder] > 0)
        entry->references[holder]--;
    bool last = entry && !entry->references[HELD_BY_PROGRAM] && !entry->references[HELD_BY_QUEUE];
    if (last) {
        LL_DELETE(contexts, entry);
        free(entry);
    }
    tables_unlock();
    return last;
}
