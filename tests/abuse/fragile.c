#include "tests/abuse/fragile.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>

static bool (*_Atomic judge)(void);
static atomic_long live_blocks;

void fragile_watch(bool (*must_fail)(void))
{
    judge = must_fail;
}

long fragile_live_blocks(void)
{
    return live_blocks;
}

static bool refused(void)
{
    bool (*must_fail)(void) = judge;
    if (!must_fail || !must_fail())
        return false;
    errno = ENOMEM;
    return true;
}

/* The linker's --wrap sends the library's calls of `name` here. `grows` says whether a success
 * leaves one more block to free. */
#define WRAP(name, parameters, arguments, grows)                                                   \
    void *__real_##name parameters;                                                                \
    void *__wrap_##name parameters;                                                                \
    void *__wrap_##name parameters                                                                 \
    {                                                                                              \
        void *result = refused() ? NULL : __real_##name arguments;                                 \
        live_blocks += result && (grows);                                                          \
        return result;                                                                             \
    }

WRAP(malloc, (size_t size), (size), true)
WRAP(calloc, (size_t count, size_t size), (count, size), true)
WRAP(realloc, (void *old, size_t size), (old, size), !old)
WRAP(reallocarray, (void *old, size_t count, size_t size), (old, count, size), !old)
WRAP(aligned_alloc, (size_t alignment, size_t size), (alignment, size), true)
WRAP(strdup, (const char *text), (text), true)
WRAP(strndup, (const char *text, size_t length), (text, length), true)
WRAP(open_memstream, (char **text, size_t *size), (text, size), true)

int __real_scandirat(int folder, const char *path, void *entries, void *filter, void *compare);
int __wrap_scandirat(int folder, const char *path, void *entries, void *filter, void *compare);
/* The caller frees each entry, and their list. */
int __wrap_scandirat(int folder, const char *path, void *entries, void *filter, void *compare)
{
    int count = refused() ? -1 : __real_scandirat(folder, path, entries, filter, compare);
    live_blocks += count > 0 ? count + 1 : 0;
    return count;
}

void __real_free(void *block);
void __wrap_free(void *block);
void __wrap_free(void *block)
{
    live_blocks -= block != NULL;
    __real_free(block);
}
