/* What planning needs to know about a device. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_DEVICE_H
#define CLTICK_RUNTIME_PRIMITIVES_DEVICE_H

#include <cltick.h>
#include <stdbool.h>

enum kernel_class {
    CLASS_GPU,      /* one pass; groups wait for earlier groups */
    CLASS_CPU,      /* one pass; one work-item per core */
    CLASS_PORTABLE, /* the GPU's tile code in passes, with no waiting */
};

/* A column of the tuning table. */
enum profile {
    PROFILE_NVIDIA,   /* the GPU class with inline PTX */
    PROFILE_GPU,      /* tile code in plain OpenCL C, on a GPU */
    PROFILE_EMULATED, /* tile code on a CPU, where compile time matters most */
    PROFILE_CPU,
    PROFILE_COUNT
};

struct device {
    cl_device_id id;
    enum kernel_class kernel_class;
    enum profile profile;
    bool is_cpu;
    bool is_nvidia;
    bool is_mesa;
    /* See LOSES_COPIED_WRITES in kernels/common/types.cl. */
    bool loses_copied_writes;
    bool has_fp64;
    /* An in-order queue stays in order when one of its commands is cancelled. */
    bool keeps_order;
    /* PTX can ask the L2 cache for a whole range. */
    bool has_bulk_fetch;
    size_t units;
    size_t max_group;
    size_t local_bytes;
    size_t cache_bytes;
    size_t max_buffer_bytes;
    size_t max_argument_bytes, pointer_bytes;
    /* Differs between devices or drivers whose binaries may differ. */
    cl_ulong identity;
};

/* Fails, with a message, on a device that cannot run the primitives. */
cl_int device_init(struct device *device, cl_device_id id);

#endif
