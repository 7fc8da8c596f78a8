/* Keeps each program's code and options, and writes what came of each build. */
#include "runtime/driver.h"
#include "runtime/recorder/table.h"

#include <errno.h>
#include <stdlib.h>

/* `code_hash` is NULL to keep the program's. */
static void describe_program(cl_program program, const uint64_t *code_hash, const char *options)
{
    char *copy = options ? strdup(options) : NULL;
    lock_take(&recorder.lock);
    (void)recorder_prepare_thread();
    if (options && !copy)
        trace_writer_stop(&recorder.writer, ENOMEM);
    struct recorder_node *node = table_find_or_add(&recorder.programs, (uintptr_t)program);
    char *spare = copy;
    if (node) {
        if (code_hash)
            node->program.code_hash = *code_hash;
        spare = node->program.options;
        node->program.options = copy;
    }
    lock_drop(&recorder.lock);
    free(spare);
}

void recorder_program_created(cl_program program, cl_uint part_count, const char *const *parts,
                              const size_t *sizes)
{
    uint64_t hash = 0;
    for (cl_uint i = 0; i < part_count && parts[i]; i++)
        hash = sizes && sizes[i] ? XXH64(parts[i], sizes[i], hash) : hash_text(parts[i], hash);
    describe_program(program, &hash, NULL);
}

void recorder_program_options(cl_program program, const char *options)
{
    describe_program(program, NULL, options);
}

void recorder_program_linked(cl_program program, const char *options, cl_uint input_count,
                             const cl_program *inputs)
{
    uint64_t hash = 0;
    const char *unused = NULL;
    lock_take(&recorder.lock);
    for (cl_uint i = 0; i < input_count; i++)
        hash = XXH64(&hash, sizeof hash, recorder_program_identity(inputs[i], &unused));
    lock_drop(&recorder.lock);
    describe_program(program, &hash, options);
}

/* With a device, its build log; without, the program's kernel names. The caller frees it. */
static char *ask_text(cl_program program, cl_device_id device)
{
    char *text = NULL;
    size_t size = 0;
    for (int round = 0; round < 2; round++) {
        cl_int status =
            device ? driver.clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, text,
                                                  &size)
                   : driver.clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, size, text, &size);
        if (status != CL_SUCCESS || text || !(text = calloc(size + 1, 1)))
            break;
    }
    return text;
}

/* The first on which the build failed, or else the first. NULL if there is none. */
static cl_device_id choose_device(cl_program program, cl_uint count, const cl_device_id *devices,
                                  bool failed)
{
    cl_device_id *all = NULL;
    if (!count || !devices) {
        size_t size = 0;
        (void)driver.clGetProgramInfo(program, CL_PROGRAM_DEVICES, 0, NULL, &size);
        devices = all = size ? calloc(1, size) : NULL;
        if (!all)
            return NULL;
        (void)driver.clGetProgramInfo(program, CL_PROGRAM_DEVICES, size, all, NULL);
        count = (cl_uint)(size / sizeof(cl_device_id));
    }
    cl_device_id chosen = devices[0];
    for (cl_uint i = 0; failed && i < count; i++) {
        cl_build_status status = CL_BUILD_NONE;
        (void)driver.clGetProgramBuildInfo(program, devices[i], CL_PROGRAM_BUILD_STATUS,
                                           sizeof status, &status, NULL);
        if (status == CL_BUILD_ERROR) {
            chosen = devices[i];
            break;
        }
    }
    free(all);
    return chosen;
}

void recorder_program_built(cl_program program, cl_uint device_count, const cl_device_id *devices,
                            cl_int status, bool has_kernels)
{
    bool failed = status == CL_BUILD_PROGRAM_FAILURE || status == CL_COMPILE_PROGRAM_FAILURE ||
                  status == CL_LINK_PROGRAM_FAILURE || status == CL_INVALID_BUILD_OPTIONS ||
                  status == CL_INVALID_COMPILER_OPTIONS;
    /* After any other error the handles may not be valid. */
    if (!program || (status != CL_SUCCESS && !failed))
        return;
    cl_device_id device = choose_device(program, device_count, devices, failed);
    char *asked =
        (failed ? device != NULL : has_kernels) ? ask_text(program, failed ? device : NULL) : NULL;
    const char *text = asked ? asked : "";

    lock_take(&recorder.lock);
    uint64_t thread = recorder_prepare_thread();
    const char *options = NULL;
    uint64_t identity = recorder_program_identity(program, &options);
    uint64_t device_number = recorder_device_number(device);
    uint8_t *at = thread ? trace_writer_begin(&recorder.writer, 6,
                                              trace_text_size(options) + trace_text_size(text))
                         : NULL;
    if (at) {
        at = trace_put(trace_put(trace_put(at, thread), identity), device_number);
        at = trace_put_text(trace_put_text(at, failed ? "" : text), options);
        trace_writer_commit(&recorder.writer, TRACE_BUILD, trace_put_text(at, failed ? text : ""));
    }
    lock_drop(&recorder.lock);
    free(asked);
}
