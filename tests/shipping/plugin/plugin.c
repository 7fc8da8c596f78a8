/* Like PyOpenCL, it is linked to a loader and names the platform of its context. It opens cltick as
 * ctypes does, and prints the door that saw its queue and what two reductions give. */
#include "tests/support/rig.h"

#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <stdio.h>

#define CALL(name) (__extension__(name##_fn) dlsym(library, #name))

void run(void);
void run(void)
{
    rig.device = harness_device();
    must(clGetDeviceInfo(rig.device, CL_DEVICE_PLATFORM, sizeof rig.platform, &rig.platform, NULL));
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)rig.platform,
                                          0};
    cl_int status = CL_SUCCESS;
    /* The fake driver has no such function. */
    if ((*(cl_icd_dispatch **)rig.platform)->clCreateContextFromType) {
        rig.context = clCreateContextFromType(properties, CL_DEVICE_TYPE_ALL, NULL, NULL, &status);
        must(status);
        must(clReleaseContext(rig.context));
    }
    rig.context = clCreateContext(properties, 1, &rig.device, NULL, NULL, &status);
    must(status);
    rig.queue = harness_queue(rig.context, 0);

    void *library = dlopen("libcltick.so.0", RTLD_NOW | RTLD_LOCAL);
    must(!library);
    static const char *const doors[] = {
        [CLTICK_DOOR_NONE] = "none", [CLTICK_DOOR_LAYER] = "layer", [CLTICK_DOOR_LINK] = "link"};
    printf("%s", doors[CALL(cltickGetDoor)(rig.queue)]);
    cl_command_queue queues[] = {rig.queue, NULL};
    for (int i = 0; i < 2; i++) {
        cl_uint sum = 0;
        cltick_reduce_desc desc = {.count = 3,
                                   .input = {.host = (cl_uint[]){1, 2, 3}, .type = CLTICK_U32},
                                   .output = {.host = &sum}};
        (void)CALL(cltickReduce)(queues[i], &desc);
        printf(" %u", sum);
    }
    printf("; ");
}
