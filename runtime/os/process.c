#include "runtime/os/process.h"

#include "runtime/os/file.h"

#include <sched.h>
#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t process_boot_id(void)
{
    char text[64];
    ssize_t size = file_read("/proc/sys/kernel/random/boot_id", text, sizeof text);
    return size > 0 ? XXH64(text, (size_t)size, 0) : 0;
}

size_t process_core_count(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores) : 1;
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
