#include "runtime/os/library.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <string.h>

static void *without_error(void *result)
{
    if (!result)
        (void)dlerror();
    return result;
}

void *library_next(void)
{
    return RTLD_NEXT;
}

void *library_open(const char *name)
{
    return without_error(dlopen(name, RTLD_NOW | RTLD_LOCAL));
}

void library_close(void *library)
{
    if (library)
        (void)dlclose(library);
}

void (*library_function(void *library, const char *name))(void)
{
    return __extension__(void (*)(void)) without_error(dlsym(library, name));
}

struct search {
    size_t to_skip;
    char path[PATH_MAX];
};

static int copy_path(struct dl_phdr_info *object, size_t size, void *data)
{
    (void)size;
    struct search *search = data;
    if (search->to_skip-- > 0)
        return 0;
    (void)snprintf(search->path, sizeof search->path, "%s", object->dlpi_name);
    return 1;
}

/* Libraries are opened outside the walk, which holds a lock that dlopen takes in the other order.
 */
void *library_find(const char *prefix, bool (*accepts)(void *library, void *data), void *data)
{
    for (size_t index = 0;; index++) {
        struct search search = {.to_skip = index};
        if (!dl_iterate_phdr(copy_path, &search))
            return NULL;
        if (!search.path[0] || strncmp(basename(search.path), prefix, strlen(prefix)) != 0)
            continue;
        void *library = without_error(dlopen(search.path, RTLD_LAZY | RTLD_NOLOAD));
        if (library && accepts(library, data))
            return library;
        library_close(library);
    }
}
