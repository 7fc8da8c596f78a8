/* A preload that fails one allocation: number TEST_FAIL_AT among those made in a process named
 * TEST_FAIL_IN by a file whose path holds TEST_FAIL_FROM. It then creates the file "failed". */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *old, size_t size);

static atomic_long countdown;
static const char *caller_file;

__attribute__((constructor)) static void read_settings(void)
{
    const char *number = getenv("TEST_FAIL_AT");
    const char *process = getenv("TEST_FAIL_IN");
    caller_file = getenv("TEST_FAIL_FROM");
    if (number && process && strcmp(process, program_invocation_short_name) == 0)
        countdown = strtol(number, NULL, 10);
}

static bool must_fail(const void *caller)
{
    if (countdown <= 0)
        return false;
    struct dl_find_object place;
    if (caller_file && (_dl_find_object((void *)caller, &place) != 0 ||
                        !strstr(place.dlfo_link_map->l_name, caller_file)))
        return false;
    if (--countdown != 0)
        return false;
    (void)close(open("failed", O_WRONLY | O_CREAT, 0600));
    errno = ENOMEM;
    return true;
}

void *malloc(size_t size)
{
    return must_fail(__builtin_return_address(0)) ? NULL : __libc_malloc(size);
}

void *calloc(size_t nmemb, size_t size)
{
    return must_fail(__builtin_return_address(0)) ? NULL : __libc_calloc(nmemb, size);
}

void *realloc(void *ptr, size_t size)
{
    return must_fail(__builtin_return_address(0)) ? NULL : __libc_realloc(ptr, size);
}
