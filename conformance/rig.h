/* The device under test, and what the rules need to work it. Objects from here are released when
 * the rule ends. */
#ifndef CLTICK_CONFORMANCE_RIG_H
#define CLTICK_CONFORMANCE_RIG_H

#include "conformance/rule.h"

#include <CL/cl_ext.h>
#include <stdbool.h>

extern struct rig {
    cl_platform_id platform;
    cl_device_id device;
    cl_context context;
    int version; /* the device's: 120 for OpenCL 1.2 */
} rig;

/* Each choice is a number from 0, or part of a name, or NULL for the first that has a device.
 * Returns false if there is no such device. `description` then lists the ones that there are. */
bool rig_open(const char *platform, const char *device, char *description, size_t capacity);

void rig_release_objects(void);

void rig_need_version(int version);
bool rig_has_extension(const char *name);

/* A query whose answer is a number of at most 64 bits; zero if the device does not know it. */
cl_ulong rig_device_number(cl_device_info name);

/* Skips the rule if the platform has no such function. */
void *rig_look_up(const char *name);
#define LOOK_UP(name) ((name##_fn)rig_look_up(#name))

cl_command_queue rig_queue(cl_command_queue_properties properties);
cl_mem rig_buffer(size_t size, const void *contents);
cl_mem rig_image(size_t side);
cl_event rig_user_event(void);

/* A place for an enqueue to put its event. */
cl_event *rig_event_slot(void);

/* A kernel whose time is proportional to its global size. */
cl_kernel rig_busy_kernel(void);

size_t rig_group_size(void);

/* The global size at which it takes about this long. */
size_t rig_busy_size(unsigned milliseconds);

/* Enqueues it, behind `gate` if that is not NULL. */
cl_event rig_launch(cl_command_queue queue, size_t size, cl_event gate);

/* A finalised command buffer that launches it. Skips the rule if the device has none. */
cl_command_buffer_khr rig_command_buffer(cl_command_queue queue, size_t size);

void rig_wait(cl_event event);
cl_int rig_status(cl_event event);

#endif
