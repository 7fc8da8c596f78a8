/* One queue's own kernel objects for one program, since setting arguments is not thread-safe. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_COMPILE_KERNEL_SET_H
#define CLTICK_RUNTIME_PRIMITIVES_COMPILE_KERNEL_SET_H

#include "runtime/primitives/compile/program.h"

enum { KERNEL_SET_SIZE = 16, KERNEL_NAME_SIZE = 48 };

struct kernel_set {
    XXH128_hash_t key;
    UT_hash_handle hh;
    struct program *program;
    /* The tightest limit and the largest need among the kernels, as the driver reports them. */
    size_t max_group;
    size_t local_bytes;
    /* In the Khronos dialect, where the compiler may choose: that of all kernels, or 0. */
    size_t subgroup_size;
    cl_uint count;
    cl_kernel kernels[KERNEL_SET_SIZE];
    char names[KERNEL_SET_SIZE][KERNEL_NAME_SIZE];
};

cl_int kernel_set_create(struct program *program, const struct device *device,
                         struct kernel_set **result);

void kernel_set_destroy(struct kernel_set *set);

/* The kernel that its source declares as KERNEL(name), or NULL. */
cl_kernel kernel_set_find(const struct kernel_set *set, const char *name);

#endif
