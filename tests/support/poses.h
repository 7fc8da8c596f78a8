/* What the GPUs that the tests cannot reach say about themselves. TEST_POSE names one, and the spy
 * then answers so for any device. */
#ifndef CLTICK_TESTS_SUPPORT_POSES_H
#define CLTICK_TESTS_SUPPORT_POSES_H

#include <CL/cl.h>
#include <stdbool.h>

struct pose {
    const char *name, *platform, *device, *extensions;
    cl_uint vendor, units;
    cl_ulong local_bytes;
    size_t max_group, group_multiple;
    /* Zero where the driver does not know the question. */
    cl_uint amd_wavefront, nvidia_generation;
    size_t intel_sizes[3];
    bool lacks_doubles;
    /* NULL for the real driver's. */
    const char *driver_version;
};

/* NULL without TEST_POSE. An unknown name ends the process. */
const struct pose *pose_chosen(void);

/* Gives the answer's size, or 0 to leave the question to the driver. */
size_t pose_device_info(const struct pose *pose, cl_device_info name, const void **answer);

#endif
