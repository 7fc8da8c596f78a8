#include "runtime/os/process.h"

#include <fcntl.h>
#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t process_boot_id(void)
{
    int file = open("/proc/sys/kernel/random/boot_id", O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return 0;
    char text[64];
    ssize_t size = read(file, text, sizeof text);
    (void)close(file);
    return size > 0 ? XXH64(text, (size_t)size, 0) : 0;
}

long process_rank(void)
{
    static const char *const names[] = {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK",
                                        "SLURM_PROCID"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *text = secure_getenv(names[i]);
        char *end = NULL;
        long rank = text ? strtol(text, &end, 10) : -1;
        if (rank >= 0 && rank < INT32_MAX && end != text && !*end)
            return rank;
    }
    return -1;
}
