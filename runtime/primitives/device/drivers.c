#include "runtime/primitives/device/drivers.h"

#include <stdlib.h>
#include <string.h>

#define POCL "Portable Computing Language"
#define VERSION(major, minor) (1000 * (major) + (minor))

/* A CPU's compiler is another one on each kind of host. */
#ifdef __x86_64__
enum { TRUSTED_ON_THIS_HOST = DRIVER_IS_TRUSTED };
#else
enum { TRUSTED_ON_THIS_HOST = 0 };
#endif

/* A device has the traits of every row whose conditions it meets; zero asks nothing. */
static const struct row {
    unsigned traits;
    const char *platform_word, *device_word;
    cl_device_type type;
    /* CL_DRIVER_VERSION is at least the first, and below the second. */
    long from, before;
} rows[] = {
    {DRIVER_IS_NVIDIA | DRIVER_KEEPS_ORDER, .platform_word = "NVIDIA"},
    {DRIVER_IS_TRUSTED, "NVIDIA", "H100", .from = VERSION(580, 0), VERSION(581, 0)},

    {DRIVER_RUNS_THREADS | DRIVER_MAKES_PROGRESS | DRIVER_NEEDS_PLAIN_BRANCHES, POCL,
     .type = CL_DEVICE_TYPE_CPU},
    {DRIVER_RUNS_ON_ZEN, POCL, "AMD", .type = CL_DEVICE_TYPE_CPU},
    {DRIVER_COPIES_KERNELS, POCL, .type = CL_DEVICE_TYPE_CPU, VERSION(3, 0), VERSION(4, 0)},
    {DRIVER_TAKES_BITCODE, POCL, .type = CL_DEVICE_TYPE_CPU, VERSION(3, 1), VERSION(3, 2)},
    {DRIVER_TAKES_BITCODE, POCL, .type = CL_DEVICE_TYPE_CPU, VERSION(7, 1), VERSION(7, 2)},
    {DRIVER_MISCOMPILES_GROUPS, POCL, .type = CL_DEVICE_TYPE_CPU, VERSION(4, 0), VERSION(7, 0)},
    {TRUSTED_ON_THIS_HOST, POCL, .type = CL_DEVICE_TYPE_CPU, VERSION(3, 1), VERSION(3, 2)},
    {TRUSTED_ON_THIS_HOST, POCL, .type = CL_DEVICE_TYPE_CPU, VERSION(6, 0), VERSION(6, 1)},
    {TRUSTED_ON_THIS_HOST, POCL, .type = CL_DEVICE_TYPE_CPU, VERSION(7, 1), VERSION(7, 2)},

    {DRIVER_RUNS_THREADS | DRIVER_KEEPS_ORDER, "Intel", .type = CL_DEVICE_TYPE_CPU},
    {TRUSTED_ON_THIS_HOST, "Intel", .type = CL_DEVICE_TYPE_CPU, VERSION(2026, 0), VERSION(2027, 0)},

    /* It is an interpreter, and a check would take minutes. */
    {DRIVER_IS_TRUSTED, .platform_word = "Oclgrind"},

    {DRIVER_KEEPS_ORDER, .platform_word = "rusticl"},
    {DRIVER_INLINES_TWICE, "rusticl", .from = VERSION(25, 0), VERSION(26, 2)},
    {DRIVER_INLINES_BEST_ALONE, "rusticl", .type = CL_DEVICE_TYPE_GPU, VERSION(26, 2)},
    {DRIVER_NEEDS_UNROLLING | DRIVER_SPLITS_VECTORS, "rusticl", "zink", .from = VERSION(26, 1)},
    {DRIVER_LOSES_COPIED_WRITES, "rusticl", .before = VERSION(26, 1)},
    {DRIVER_CONFUSES_NEIGHBOURS, "rusticl", "NVIDIA_PROPRIETARY", .from = 0},
    {DRIVER_LIMITS_LOOPS, .device_word = "llvmpipe"},
};

static long version_of(const char *text)
{
    char *rest = NULL;
    long major = strtol(text, &rest, 10), minor = *rest == '.' ? strtol(rest + 1, NULL, 10) : 0;
    return major < 100000 && minor < 1000 ? VERSION(major, minor) : 0;
}

unsigned driver_traits(const struct device_facts *facts)
{
    unsigned traits = 0;
    long version = version_of(facts->names.driver);
    for (const struct row *row = rows; row < rows + sizeof rows / sizeof *rows; row++)
        if ((!row->platform_word || strstr(facts->names.platform, row->platform_word)) &&
            (!row->device_word || strstr(facts->names.device, row->device_word)) &&
            (!row->type || facts->type & row->type) && version >= row->from &&
            (!row->before || version < row->before))
            traits |= row->traits;
    return traits;
}
