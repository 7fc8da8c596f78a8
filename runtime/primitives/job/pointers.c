#include "runtime/primitives/job/pointers.h"

#include "runtime/driver.h"
#include "runtime/primitives/default_queue.h"

#include <CL/cl_ext.h>

/* Gives 0 if the pointer is not in an allocation of USM. */
static size_t take_usm(const struct job *job, struct memory *memory)
{
    cl_platform_id platform = NULL;
    if (driver.clGetDeviceInfo(job->device->id, CL_DEVICE_PLATFORM, sizeof platform, &platform,
                               NULL))
        return 0;
    clGetMemAllocInfoINTEL_fn ask =
        (clGetMemAllocInfoINTEL_fn)driver_extension(platform, "clGetMemAllocInfoINTEL");
    cl_unified_shared_memory_type_intel kind = CL_MEM_TYPE_UNKNOWN_INTEL;
    const void *base = NULL;
    size_t size = 0;
#define ASK(name, value) ask(job->context, memory->pointer, name, sizeof(value), &(value), NULL)
    if (!ask || ASK(CL_MEM_ALLOC_TYPE_INTEL, kind) || kind == CL_MEM_TYPE_UNKNOWN_INTEL ||
        ASK(CL_MEM_ALLOC_BASE_PTR_INTEL, base) || ASK(CL_MEM_ALLOC_SIZE_INTEL, size))
        return 0;
#undef ASK
    memory->set_pointer =
        (set_pointer_fn)driver_extension(platform, "clSetKernelArgMemPointerINTEL");
    return memory->set_pointer ? (uintptr_t)base + size - (uintptr_t)memory->pointer : 0;
}

static bool has_svm(const struct job *job)
{
    cl_device_svm_capabilities capabilities = 0;
    return driver.clSetKernelArgSVMPointer &&
           !driver.clGetDeviceInfo(job->device->id, CL_DEVICE_SVM_CAPABILITIES, sizeof capabilities,
                                   &capabilities, NULL) &&
           capabilities;
}

size_t view_take_pointer(struct job *job, struct view *view, const void *pointer)
{
    view->memory = (struct memory){MEMORY_POINTER, .pointer = pointer};
    view->origin = (uintptr_t)pointer;
    if (default_queue_has_context(job->context))
        job_fail(job, CL_INVALID_CONTEXT, "%s.pointer: needs a queue of its context, not NULL",
                 view->field);
    size_t size = take_usm(job, &view->memory);
    if (!size && has_svm(job)) {
        view->memory.set_pointer = driver.clSetKernelArgSVMPointer;
        size = SIZE_MAX;
    }
    if (!size)
        job_fail(job, CL_INVALID_OPERATION,
                 "%s.pointer: is not USM of the queue's context, and the device has no SVM",
                 view->field);
    view->bound = view->memory;
    return size;
}
