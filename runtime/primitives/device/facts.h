/* What a driver says about a device. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_DEVICE_FACTS_H
#define CLTICK_RUNTIME_PRIMITIVES_DEVICE_FACTS_H

#include <cltick.h>
#include <stdbool.h>

enum { FACTS_NAME_SIZE = 1024, FACTS_LIST_LENGTH = 16 };
enum { NVIDIA_VENDOR = 0x10de, AMD_VENDOR = 0x1002, INTEL_VENDOR = 0x8086 };

struct device_facts {
    cl_device_type type;
    cl_uint vendor, units, address_bits;
    cl_bool little_endian;
    cl_ulong local_bytes, cache_bytes, max_buffer_bytes;
    size_t max_group, max_items[FACTS_LIST_LENGTH], max_argument_bytes;
    char profile[FACTS_NAME_SIZE];
    struct {
        char device[FACTS_NAME_SIZE], version[FACTS_NAME_SIZE], driver[FACTS_NAME_SIZE];
        char platform[FACTS_NAME_SIZE], platform_version[FACTS_NAME_SIZE];
    } names;

    /* These are zero where the driver does not know the question. */
    cl_device_fp_config doubles;
    cl_uint nvidia_generation, amd_wavefront;
    /* The sizes that a kernel may ask for, the least first; or else the one that it is likely to
     * get. */
    size_t subgroup_sizes[FACTS_LIST_LENGTH];
    bool has_embedded_int64, has_khronos_shuffle, has_intel_shuffle;
};

/* Fails with a message. */
cl_int device_facts_query(struct device_facts *facts, cl_device_id id);

#endif
