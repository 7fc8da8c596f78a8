/* One device, reached either through the bare loader or through cltick, with all that the
 * examinations enqueue on it. Each runs in a process of its own, which frees it all. */
#ifndef CLTICK_CLI_DOCTOR_RIG_H
#define CLTICK_CLI_DOCTOR_RIG_H

#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include "cli/output.h"
#include "runtime/os/clock.h"

#include <CL/cl_icd.h>
#include <cltick.h>

struct rig {
    cl_icd_dispatch cl;
    void *library; /* cltick, or NULL */

    cl_platform_id platform;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;

    cl_ulong largest_buffer;
    size_t bytes; /* of each buffer, and of `host` */
    cl_mem buffers[2];
    void *host;
    cl_kernel spin;
    size_t long_spin; /* work-items that take some milliseconds */
    cl_kernel empty;
};

/* Loads the loader, and the library at `library_path` in front of it unless that is NULL. */
void rig_load(struct rig *rig, const char *library_path);

/* Gives how many devices all platforms have, and selects the one of that number if it exists. */
size_t rig_select(struct rig *rig, size_t number, cl_uint *platform_count);

/* Makes a context and a queue for the selected device. */
void rig_open_queue(struct rig *rig, cl_command_queue_properties queue_properties);

/* The same with profiling, and also the buffers and kernels. */
void rig_open(struct rig *rig);

/* Ends the examination with {"error": ...} unless `status` is CL_SUCCESS. */
void rig_check(cl_int status, const char *doing);

/* Few sizes are used, since PoCL compiles a kernel again for each. */
size_t rig_group_size(size_t items);
cl_int rig_launch(const struct rig *rig, cl_kernel kernel, size_t items, cl_event *event);

/* Waits for the event itself: clFinish does not on every driver. */
void rig_wait(const struct rig *rig, cl_event event);

/* QUEUED to COMPLETE. False if the driver gives none. Releases the event. */
enum { QUEUED, SUBMIT, START, END, COMPLETE, TIMES };
bool rig_take_times(const struct rig *rig, cl_event event, cl_ulong times[TIMES]);

/* A string of the selected device's, or of its platform's. */
json_t *rig_device_text(const struct rig *rig, cl_device_info name);
json_t *rig_platform_text(const struct rig *rig, cl_platform_info name);

bool rig_has_opencl_1_2(const struct rig *rig);

/* One of cltick's functions, or an extension function of the driver's. */
#define RIG_FUNCTION(rig, name)                                                                    \
    ((name##_fn)(rig)->cl.clGetExtensionFunctionAddressForPlatform((rig)->platform, #name))

#endif
