/* The shapes that `cltick tune` saves, and what the command asks the library about them. A file
 * holds only for the device, driver, kernel class and kernels that it was checked with:
 *
 *   # A comment.
 *   device=HEX
 *   build=HEX
 *   ALGORITHM.FIELD=N ...
 *   checksum=HEX
 */
#ifndef CLTICK_RUNTIME_PRIMITIVES_DEVICE_TUNING_FILE_H
#define CLTICK_RUNTIME_PRIMITIVES_DEVICE_TUNING_FILE_H

#include "runtime/primitives/device/device.h"
#include "runtime/primitives/hash.h"

#include <limits.h>

struct tuning_file {
    /* Empty if the user has no home folder. */
    char path[PATH_MAX];
    cl_ulong device, build;
};

/* It is of the shapes, not the text, so that an editor's changes to the layout do no harm. */
static inline cl_ulong tuning_checksum(const struct tuning_file *file, const struct tuning *tuning)
{
    return XXH3_64bits_withSeed(tuning, sizeof *tuning, file->device ^ file->build);
}

/* Gives the table's shapes for the device's target, with the file's changes if it returns true. A
 * file that cannot be used is reported on stderr. */
bool tuning_file_read(const struct device *device, struct tuning *tuning);

struct tuning_description {
    struct tuning_file file;
    char family[32];
    struct tuning table, saved;
    size_t max_group;
    bool limits_loops, uses_ptx;
};

void tuning_file_describe(const struct device *device, struct tuning_description *description);

/* The command looks this up by name. It is no part of the API, and `size` keeps apart builds that
 * disagree about the struct. */
#define TUNING_DESCRIBE_NAME "cltickInternalDescribeTuning"
typedef cl_int tuning_describe_fn(cl_device_id id, size_t size,
                                  struct tuning_description *description);
tuning_describe_fn tuning_describe;

#endif
