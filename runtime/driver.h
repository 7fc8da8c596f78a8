/* The way down: the next layer, the loader or the driver. The runtime calls OpenCL only through
 * this table, so that its own calls never come back in through a door. */
#ifndef CLTICK_RUNTIME_DRIVER_H
#define CLTICK_RUNTIME_DRIVER_H

#include <CL/cl_icd.h>

/* Valid after driver_init, which is cheap and may be called any number of times. */
extern cl_icd_dispatch driver;

/* Fails, with a message, when there is no loader to call. */
cl_int driver_init(void);

#endif
