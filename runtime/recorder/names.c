/* Gives kernels, labels, functions and command types their numbers in the recording. Two kernels of
 * one name differ when their programs' code or build options do. */
#include "runtime/driver.h"
#include "runtime/recorder/table.h"

#include <errno.h>
#include <stdlib.h>

struct description {
    enum trace_class class;
    /* A kernel's program, another command's type, or a function's purpose. */
    uint64_t identity;
    const char *name;
    const char *options;
    cl_ulong local_memory;
    cl_ulong private_memory;
    size_t group_multiple;
};

static uint64_t key_of(const struct description *what)
{
    return hash_text(what->name, what->identity * TRACE_CLASS_COUNT + what->class);
}

static struct recorder_operation *operation(const struct description *what)
{
    struct recorder_node *node = table_find_or_add(&recorder.operations, key_of(what));
    if (!node || node->operation.number)
        return node ? &node->operation : NULL;
    const char *options = what->options ? what->options : "";
    uint8_t *at = trace_writer_begin(&recorder.writer, 7,
                                     trace_text_size(what->name) + trace_text_size(options));
    if (!at)
        return NULL;
    at = trace_put(trace_put(at, what->class), what->identity);
    at = trace_put_text(trace_put_text(at, what->name), options);
    at = trace_put(trace_put(at, what->local_memory), what->private_memory);
    trace_writer_commit(&recorder.writer, TRACE_OPERATION, trace_put(at, what->group_multiple));
    node->operation.number = HASH_COUNT(recorder.operations);
    return &node->operation;
}

struct recorder_operation *recorder_operation(enum trace_class class, uint64_t identity,
                                              const char *name)
{
    return operation(
        &(struct description){.class = class, .identity = identity, .name = name ? name : ""});
}

uint64_t recorder_program_identity(cl_program program, const char **options)
{
    const struct recorder_node *node = table_find(recorder.programs, (uintptr_t)program);
    *options = node && node->program.options ? node->program.options : "";
    return hash_text(*options, node ? node->program.code_hash : 0);
}

static void ask_resources(struct description *what, cl_kernel kernel, cl_device_id device)
{
    (void)driver.clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE,
                                          sizeof what->local_memory, &what->local_memory, NULL);
    (void)driver.clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_PRIVATE_MEM_SIZE,
                                          sizeof what->private_memory, &what->private_memory, NULL);
    (void)driver.clGetKernelWorkGroupInfo(kernel, device,
                                          CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE,
                                          sizeof what->group_multiple, &what->group_multiple, NULL);
}

__attribute__((cold, noinline)) static struct recorder_operation *learn_kernel(cl_kernel kernel,
                                                                               cl_device_id device)
{
    lock_drop(&recorder.lock);
    cl_program program = NULL;
    char *name = driver_kernel_name(kernel);
    bool valid = name && *name;
    if (valid)
        (void)driver.clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, NULL);
    lock_take(&recorder.lock);

    if (!name) {
        trace_writer_stop(&recorder.writer, ENOMEM);
        return NULL;
    }
    struct description what = {.class = TRACE_KERNEL, .name = valid ? name : "unknown kernel"};
    what.identity = recorder_program_identity(program, &what.options);
    /* Some programs create a kernel for every launch, so the driver is asked only about new ones.
     */
    if (valid && !table_find(recorder.operations, key_of(&what))) {
        lock_drop(&recorder.lock);
        ask_resources(&what, kernel, device);
        lock_take(&recorder.lock);
        what.identity = recorder_program_identity(program, &what.options);
    }
    struct recorder_operation *learnt = operation(&what);
    free(name);
    struct recorder_node *node =
        valid && learnt ? table_find_or_add(&recorder.kernels, (uintptr_t)kernel) : NULL;
    if (node)
        node->kernel_operation = learnt;
    return learnt;
}

struct recorder_operation *recorder_kernel_operation(cl_kernel kernel, cl_device_id device)
{
    const struct recorder_node *node = table_find(recorder.kernels, (uintptr_t)kernel);
    return node ? node->kernel_operation : learn_kernel(kernel, device);
}

void recorder_kernel_released(cl_kernel kernel)
{
    lock_take(&recorder.lock);
    struct recorder_node *node = table_find(recorder.kernels, (uintptr_t)kernel);
    if (node)
        table_remove(&recorder.kernels, node);
    lock_drop(&recorder.lock);
}

uint64_t recorder_device_number(cl_device_id device)
{
    struct recorder_node *node = table_find_or_add(&recorder.devices, (uintptr_t)device);
    if (node && !node->number)
        node->number = HASH_COUNT(recorder.devices);
    return node ? node->number : 0;
}
