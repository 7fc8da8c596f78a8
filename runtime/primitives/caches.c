#include "runtime/primitives/caches.h"

#include "runtime/driver.h"
#include "runtime/primitives/compile/program.h"
#include "runtime/primitives/lifetime.h"

#include <utlist.h>

struct cached_program {
    XXH128_hash_t key;
    struct program program;
    UT_hash_handle hh;
};

struct context_cache {
    cl_context context;

    /* Guarded by the registry's lock. */
    struct context_cache *next;
    size_t queue_count;
    bool listed;
    /* A door will report the context's release, so the programs can outlast its queues. */
    bool tracked;

    /* Held during a build, so that racing first calls compile once. */
    os_mutex lock;
    struct cached_program *programs;
};

static struct {
    os_mutex lock;
    struct queue_cache *queues;
    struct context_cache *contexts;
} registry = {.lock = MUTEX_INITIALIZER};

static void context_cache_destroy(struct context_cache *cache)
{
    struct cached_program *entry = cache->programs;
    HASH_CLEAR(hh, cache->programs);
    while (entry) {
        struct cached_program *next = entry->hh.next;
        driver.clReleaseProgram(entry->program.handle);
        free(entry);
        entry = next;
    }
    free(cache);
}

/* With the registry locked. */
static struct context_cache *context_cache_join(cl_context context, bool tracked)
{
    struct context_cache *cache = NULL;
    LL_SEARCH_SCALAR(registry.contexts, cache, context, context);
    if (!cache) {
        cache = calloc(1, sizeof *cache);
        if (!cache)
            return NULL;
        cache->context = context;
        cache->listed = true;
        cache->lock = (os_mutex)MUTEX_INITIALIZER;
        LL_PREPEND(registry.contexts, cache);
    }
    cache->queue_count++;
    cache->tracked |= tracked;
    return cache;
}

static void context_cache_leave(struct context_cache *cache)
{
    mutex_lock(&registry.lock);
    bool unused = --cache->queue_count == 0 && !(cache->listed && cache->tracked);
    if (unused && cache->listed)
        LL_DELETE(registry.contexts, cache);
    mutex_unlock(&registry.lock);
    if (unused)
        context_cache_destroy(cache);
}

static cl_int context_cache_program(struct context_cache *cache, const struct job *job,
                                    XXH128_hash_t key, struct program **program)
{
    struct cached_program *entry = NULL;
    HASH_FIND(hh, cache->programs, &key, sizeof key, entry);
    if (!entry && (entry = calloc(1, sizeof *entry))) {
        cl_int status = program_build(job, &entry->program);
        if (status) {
            free(entry);
            return status;
        }
        entry->key = key;
        HASH_ADD(hh, cache->programs, key, sizeof key, entry);
    }
    if (entry && entry->hh.tbl) {
        *program = &entry->program;
        return CL_SUCCESS;
    }
    if (entry)
        driver.clReleaseProgram(entry->program.handle);
    free(entry);
    return error_set(CL_OUT_OF_HOST_MEMORY, "%s: no memory to keep the program", job->label);
}

static void queue_cache_destroy(struct queue_cache *cache)
{
    struct kernel_set *set = cache->kernel_sets;
    HASH_CLEAR(hh, cache->kernel_sets);
    while (set) {
        struct kernel_set *next = set->hh.next;
        kernel_set_destroy(set);
        set = next;
    }
    scratch_release_all(&cache->scratch);
    host_store_destroy(cache->host_store);
    waiter_release(cache->side.probe);
    if (cache->side.program)
        driver.clReleaseProgram(cache->side.program);
    if (cache->side.queue)
        driver.clReleaseCommandQueue(cache->side.queue);
    if (cache->programs)
        context_cache_leave(cache->programs);
    if (cache->retains_queue)
        driver.clReleaseCommandQueue(cache->queue);
    free(cache);
}

void queue_cache_close(struct queue_cache *cache)
{
    mutex_lock(&registry.lock);
    bool unused = --cache->references == 0;
    mutex_unlock(&registry.lock);
    if (unused)
        queue_cache_destroy(cache);
}

/* Drops the queues that `matches` picks. Drivers are called to free them only after unlocking. */
static void registry_drop(bool (*matches)(const struct queue_cache *, const void *),
                          const void *key)
{
    struct queue_cache *dropped = NULL;
    mutex_lock(&registry.lock);
    for (struct queue_cache *cache = registry.queues, *next; cache; cache = next) {
        next = cache->hh.next;
        if (!matches(cache, key))
            continue;
        /* NOLINTNEXTLINE(clang-analyzer-*): the table is not empty while it holds `cache`. */
        HASH_DELETE(hh, registry.queues, cache);
        LL_PREPEND2(dropped, cache, next_dropped);
    }
    mutex_unlock(&registry.lock);
    while (dropped) {
        struct queue_cache *cache = dropped;
        dropped = cache->next_dropped;
        queue_cache_close(cache);
    }
}

static bool is_queue(const struct queue_cache *cache, const void *queue)
{
    return cache->queue == queue;
}

static bool is_in_context(const struct queue_cache *cache, const void *context)
{
    return !context || cache->context == context;
}

/* Only this cache still refers to the queue. A driver that counts otherwise costs memory or a
 * rebuild, never a result. */
static bool is_abandoned(const struct queue_cache *cache, const void *unused)
{
    (void)unused;
    if (!cache->retains_queue || cache->references != 1)
        return false;
    /* Events refer to their queue. */
    scratch_forget_ended(cache->scratch.slots);
    cl_uint references = 0;
    return !driver.clGetCommandQueueInfo(cache->queue, CL_QUEUE_REFERENCE_COUNT, sizeof references,
                                         &references, NULL) &&
           references == 1;
}

static cl_int queue_cache_init(struct queue_cache *cache)
{
    cl_device_id device = NULL;
    cl_int status =
        driver.clGetCommandQueueInfo(cache->queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL);
    if (!status)
        status = driver.clGetCommandQueueInfo(cache->queue, CL_QUEUE_CONTEXT, sizeof cache->context,
                                              &cache->context, NULL);
    if (!status)
        status = driver.clGetCommandQueueInfo(cache->queue, CL_QUEUE_PROPERTIES,
                                              sizeof cache->properties, &cache->properties, NULL);
    if (!status && !call_queue_is_tracked(cache->queue)) {
        status = driver.clRetainCommandQueue(cache->queue);
        cache->retains_queue = !status;
    }
    if (status)
        return error_set(status, "queue: is not a usable command queue (%d)", status);
    return device_init(&cache->device, device);
}

/* Takes a reference to the queue's cache. If it has none, `fresh`, if given, becomes it. */
static struct queue_cache *registry_find(cl_command_queue queue, struct queue_cache *fresh)
{
    struct queue_cache *cache = NULL;
    mutex_lock(&registry.lock);
    HASH_FIND_PTR(registry.queues, &queue, cache);
    if (!cache && fresh) {
        fresh->programs = context_cache_join(fresh->context, !fresh->retains_queue);
        if (fresh->programs)
            HASH_ADD_PTR(registry.queues, queue, fresh);
        cache = fresh->hh.tbl ? fresh : NULL;
    }
    if (cache)
        cache->references++;
    mutex_unlock(&registry.lock);
    return cache;
}

static cl_int queue_cache_create(cl_command_queue queue, struct queue_cache **result)
{
    struct queue_cache *fresh = calloc(1, sizeof *fresh);
    cl_int status = CL_SUCCESS;
    *result = NULL;
    if (fresh) {
        fresh->queue = queue;
        fresh->references = 1; /* the registry's */
        fresh->lock = (os_mutex)MUTEX_INITIALIZER;
        status = queue_cache_init(fresh);
        if (!status)
            *result = registry_find(queue, fresh);
        if (*result != fresh)
            queue_cache_destroy(fresh);
    }
    if (!*result)
        return status ? status : error_set(CL_OUT_OF_HOST_MEMORY, "queue: no memory for its cache");
    registry_drop(is_abandoned, NULL);
    return CL_SUCCESS;
}

cl_int queue_cache_open(cl_command_queue queue, struct queue_cache **cache)
{
    *cache = registry_find(queue, NULL);
    return *cache ? CL_SUCCESS : queue_cache_create(queue, cache);
}

static cl_int queue_cache_add_kernels(struct queue_cache *cache, const struct job *job,
                                      XXH128_hash_t key, struct kernel_set **set)
{
    struct program *program = NULL;
    mutex_lock(&cache->programs->lock);
    cl_int status = context_cache_program(cache->programs, job, key, &program);
    if (!status)
        status = kernel_set_create(program, &cache->device, set);
    mutex_unlock(&cache->programs->lock);
    if (status)
        return status;
    (*set)->key = key;
    HASH_ADD(hh, cache->kernel_sets, key, sizeof key, *set);
    if ((*set)->hh.tbl)
        return CL_SUCCESS;
    kernel_set_destroy(*set);
    return error_set(CL_OUT_OF_HOST_MEMORY, "%s: no memory to keep the kernels", job->label);
}

cl_int queue_cache_kernels(struct queue_cache *cache, const struct job *job,
                           const struct kernel_set **result)
{
    XXH128_hash_t key = program_key(job);
    struct kernel_set *set = NULL;
    HASH_FIND(hh, cache->kernel_sets, &key, sizeof key, set);
    cl_int status = set ? CL_SUCCESS : queue_cache_add_kernels(cache, job, key, &set);
    *result = status ? NULL : set;
    return status;
}

void primitives_forget_context(cl_context context)
{
    struct context_cache *unused = NULL;
    mutex_lock(&registry.lock);
    for (struct context_cache **link = &registry.contexts, *cache; (cache = *link);) {
        if (context && cache->context != context) {
            link = &cache->next;
            continue;
        }
        *link = cache->next;
        cache->listed = false;
        if (!cache->queue_count)
            LL_PREPEND(unused, cache);
    }
    mutex_unlock(&registry.lock);
    while (unused) {
        struct context_cache *cache = unused;
        unused = cache->next;
        context_cache_destroy(cache);
    }
    registry_drop(is_in_context, context);
}

void primitives_forget_queue(cl_command_queue queue)
{
    registry_drop(is_queue, queue);
}
