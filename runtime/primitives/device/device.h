/* What planning needs to know about a device. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_DEVICE_DEVICE_H
#define CLTICK_RUNTIME_PRIMITIVES_DEVICE_DEVICE_H

#include "runtime/primitives/device/drivers.h"
#include "runtime/primitives/device/tuning.h"

#include <stdio.h>

/* The capabilities that a program is built for; kernels/arch/ explains them. */
struct target {
    bool cpu_engine, forward_progress, emulates_groups, uses_ptx, rolls_loops;
    unsigned char dialect, subgroup_size;
};

struct device {
    cl_device_id id;
    /* What programs are built for; and what those are built for that have only tile code. */
    struct target target, tile_target;
    /* The shapes of the CPU engine, and of tile code. */
    struct tuning cpu_tuning, tile_tuning;
    /* The row in families.c that `target` takes its shapes from. */
    const char *family;
    /* `cltick tune` has saved better ones for `target`. */
    bool is_tuned;
    struct tuning saved_tuning;
    unsigned traits;
    /* Its programs are tried on a known input before their first use. */
    bool needs_checks;
    bool is_cpu;
    bool has_fp64;
    /* PTX can ask the L2 cache for a whole range. */
    bool has_bulk_prefetch;
    /* How many compute units to launch groups for. */
    size_t units;
    size_t max_group;
    size_t local_bytes;
    size_t cache_bytes;
    size_t max_buffer_bytes;
    size_t max_argument_bytes, pointer_bytes;
    /* Differs between devices or drivers whose binaries may differ. */
    cl_ulong identity;
    /* The device and its driver, for messages. */
    char description[256];
};

/* Fails, with a message, on a device that cannot run the primitives. */
cl_int device_init(struct device *device, cl_device_id id);

/* Saved shapes hold only for the target that they were checked on. */
const struct tuning *device_tuning(const struct device *device, const struct target *target);

/* Tile code in plain OpenCL C 1.2. */
struct target device_portable_target(const struct device *device);

/* That, in the form that asks least of a compiler. */
struct target device_plain_target(const struct device *device);

/* kernels/arch/plain.cl explains the two forms of status word. They could be taken for each other,
 * so each has its own buffer. */
enum status_form { STATUS_WHOLE_TAGS, STATUS_SPLIT_TAGS, STATUS_FORMS };

static inline enum status_form target_status_form(const struct target *target)
{
    return target->cpu_engine || target->uses_ptx ? STATUS_WHOLE_TAGS : STATUS_SPLIT_TAGS;
}

/* Whether the subgroup kernels can take it. */
static inline bool is_subgroup_size(size_t size)
{
    return size >= 4 && size <= 64 && !(size & (size - 1));
}

/* Defines the macros that kernels/arch/ lists. */
void target_write(const struct target *target, const struct device *device, FILE *source);

#endif
