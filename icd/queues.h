/* Queue creation, for the extension function that does the same as the core's. */
#ifndef CLTICK_ICD_QUEUES_H
#define CLTICK_ICD_QUEUES_H

#include "icd/hooks.h"

typedef __typeof__(&clCreateCommandQueueWithProperties) queue_creator;

cl_command_queue queues_create(queue_creator create, cl_context context, cl_device_id device,
                               const cl_queue_properties *properties, cl_int *errcode_ret);

#endif
