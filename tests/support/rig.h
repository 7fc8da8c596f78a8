/* The OpenCL chores of every test and benchmark. They need only a loader: neither libcheck nor
 * cltick. A failure ends the process with a message and status 1, which also fails a test. */
#ifndef CLTICK_TESTS_SUPPORT_RIG_H
#define CLTICK_TESTS_SUPPORT_RIG_H

#include <cltick.h>
#include <stdbool.h>

enum { RIG_MAX_DEVICES = 64 };

/* rig_connect sets the first four. The last two are for the program's usual work, if it has any. */
extern struct rig {
    cl_platform_id platform;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    cl_kernel kernel;
    cl_mem buffer;
} rig;

#define must(call) rig_require((call), #call)
void rig_require(cl_int status, const char *what);

/* Lists the devices of all platforms, and gives their number, which is not 0. */
cl_uint rig_devices(cl_device_id devices[RIG_MAX_DEVICES]);

/* rig.device if that is set, else the first device. The loader's environment picks the driver. */
cl_device_id harness_device(void);
cl_context harness_context(void);
cl_command_queue harness_queue(cl_context context, cl_command_queue_properties properties);

void rig_connect(cl_command_queue_properties properties);
/* Releases the queue and the context. */
void rig_disconnect(void);

cl_mem rig_buffer(size_t bytes);
cl_event rig_gate(void);
cl_program rig_program(const char *source, const char *options);
/* The buffer, if not NULL, becomes the kernel's first argument. */
cl_kernel rig_kernel(cl_program program, const char *name, cl_mem buffer);
/* The same, from a program of its own. */
cl_kernel rig_build(const char *source, const char *name, cl_mem buffer);

/* On rig.queue. `awaited` may be NULL. */
cl_event rig_launch(cl_kernel kernel, size_t items, size_t group_size, cl_event awaited);

cl_int rig_status(cl_event event);
/* The status of a request for the event's end time. */
cl_int rig_query(cl_event event);
/* 0 if it is not available. */
cl_ulong rig_time(cl_event event, cl_profiling_info name);
/* The driver's own answer, past the loader and any door. */
cl_ulong rig_bare_time(cl_event event, cl_profiling_info name);
/* Gives the time from start to end, and releases the event. */
cl_ulong rig_take_duration(cl_event event);

#endif
