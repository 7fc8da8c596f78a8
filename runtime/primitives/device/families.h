/* The device table's families, with their shapes. drivers.h has its other half. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_DEVICE_FAMILIES_H
#define CLTICK_RUNTIME_PRIMITIVES_DEVICE_FAMILIES_H

#include "runtime/primitives/device/facts.h"
#include "runtime/primitives/device/tuning.h"

struct family {
    const char *name;
    /* A device belongs to the first family whose conditions it meets; zero asks nothing. */
    cl_uint vendor;
    const char *platform_word, *device_word;
    size_t least_subgroup;
    /* Gives the shapes that this one leaves out. */
    const struct family *parent;
    struct tuning tuning;
};

/* For the CPU engine, for tile code on a CPU, and for NVIDIA with PTX or just its shuffles. */
extern const struct family family_cpu, family_emulated, family_nvidia_ptx, family_nvidia_subgroup;

const struct family *family_of_gpu(const struct device_facts *facts);

struct tuning family_tuning(const struct family *family);

#endif
