/* The queue is made through the library's own door, as a program's would be, so that recordings
 * show its commands. */
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include "runtime/primitives/default_queue.h"

#include "runtime/driver.h"
#include "runtime/error.h"
#include "runtime/os/lock.h"

#include <stdatomic.h>

enum { MAX_PLATFORMS = 32 };

static os_mutex lock = MUTEX_INITIALIZER;
static struct default_queue shared;
/* For readers that must not take the lock. */
static _Atomic(cl_context) shared_context;

static cl_device_id first_device(cl_device_type type)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    if (driver.clGetPlatformIDs(MAX_PLATFORMS, platforms, &count))
        return NULL;
    for (cl_uint p = 0; p < count && p < MAX_PLATFORMS; p++) {
        cl_device_id device = NULL;
        if (!driver.clGetDeviceIDs(platforms[p], type, 1, &device, NULL) && device)
            return device;
    }
    return NULL;
}

static cl_int create_shared(void)
{
    cl_device_id device = first_device(CL_DEVICE_TYPE_GPU);
    if (!device)
        device = first_device(CL_DEVICE_TYPE_ALL);
    if (!device)
        return error_set(CL_DEVICE_NOT_FOUND, "queue: is NULL, and no OpenCL device was found; "
                                              "`cltick doctor` says what to install");
    cl_int status = CL_SUCCESS;
    shared.context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    if (shared.context)
        shared.queue = clCreateCommandQueue(shared.context, device, 0, &status);
    if (shared.context && !shared.queue)
        clReleaseContext(shared.context);
    if (status)
        return error_set(status, "queue: is NULL, and none could be created (%d)", status);
    atomic_store(&shared_context, shared.context);
    return CL_SUCCESS;
}

static cl_int retain_shared(void)
{
    cl_int status = clRetainContext(shared.context);
    if (!status && (status = clRetainCommandQueue(shared.queue)))
        clReleaseContext(shared.context);
    if (status)
        return error_set(status, "queue: the default queue could not be retained (%d)", status);
    return CL_SUCCESS;
}

cl_int default_queue_acquire(struct default_queue *held)
{
    cl_int status = driver_init();
    if (status)
        return status;
    mutex_lock(&lock);
    if (!shared.queue)
        status = create_shared();
    if (!status)
        status = retain_shared();
    *held = shared;
    mutex_unlock(&lock);
    return status;
}

void default_queue_release(struct default_queue held)
{
    clReleaseCommandQueue(held.queue);
    clReleaseContext(held.context);
}

bool default_queue_has_context(cl_context context)
{
    return atomic_load(&shared_context) == context;
}

void default_queue_drop(void)
{
    mutex_lock(&lock);
    struct default_queue held = shared;
    shared.queue = NULL;
    atomic_store(&shared_context, NULL);
    mutex_unlock(&lock);
    if (held.queue)
        default_queue_release(held);
}
