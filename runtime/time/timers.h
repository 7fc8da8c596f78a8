/* clGetDeviceAndHostTimer and clGetHostTimer, for drivers with and without them. */
#ifndef CLTICK_RUNTIME_TIME_TIMERS_H
#define CLTICK_RUNTIME_TIME_TIMERS_H

#include <cltick.h>

cl_int timers_read_both(cl_device_id id, cl_ulong *device_ns, cl_ulong *host_ns);
cl_int timers_read_host(cl_device_id id, cl_ulong *host_ns);

#endif
