/* Programs and kernels. They are hooked only for a recording, which times builds and tells apart
 * kernels that share a name. */
#include "icd/hooks.h"
#include "runtime/recorder/recorder.h"

static cl_program created(cl_program program, cl_uint count, const void *parts, const size_t *sizes)
{
    if (program && recorder_enabled)
        recorder_program_created(program, count, parts, sizes);
    return program;
}

static struct recorder_entry *begin_build(enum trace_call kind, cl_program program,
                                          const char *options)
{
    if (!recorder_enabled)
        return NULL;
    if (program)
        recorder_program_options(program, options);
    return recorder_call_begin(kind, NULL);
}

/* Kernels are not asked for where there is a callback: a query could wait for the build. */
static cl_int end_build(struct recorder_entry *entry, cl_int status, cl_program program,
                        cl_uint count, const cl_device_id *devices, bool has_kernels)
{
    if (entry) {
        recorder_call_end(entry, status);
        recorder_program_built(program, count, devices, status, has_kernels);
    }
    return status;
}

HOOK(cl_program, clCreateProgramWithSource,
     (cl_context context, cl_uint count, const char **strings, const size_t *lengths,
      cl_int *errcode_ret),
     (context, count, strings, lengths, errcode_ret))
{
    return created(driver.clCreateProgramWithSource(context, count, strings, lengths, errcode_ret),
                   count, strings, lengths);
}

HOOK(cl_program, clCreateProgramWithBinary,
     (cl_context context, cl_uint count, const cl_device_id *devices, const size_t *lengths,
      const unsigned char **binaries, cl_int *binary_status, cl_int *errcode_ret),
     (context, count, devices, lengths, binaries, binary_status, errcode_ret))
{
    return created(driver.clCreateProgramWithBinary(context, count, devices, lengths, binaries,
                                                    binary_status, errcode_ret),
                   count, binaries, lengths);
}

HOOK(cl_program, clCreateProgramWithIL,
     (cl_context context, const void *il, size_t length, cl_int *errcode_ret),
     (context, il, length, errcode_ret))
{
    return created(driver.clCreateProgramWithIL(context, il, length, errcode_ret), 1, &il, &length);
}

HOOK(cl_int, clBuildProgram,
     (cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
      program_callback notify, void *user_data),
     (program, count, devices, options, notify, user_data))
{
    struct recorder_entry *entry = begin_build(TRACE_BUILD_PROGRAM, program, options);
    return end_build(entry,
                     driver.clBuildProgram(program, count, devices, options, notify, user_data),
                     program, count, devices, !notify);
}

HOOK(cl_int, clCompileProgram,
     (cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
      cl_uint header_count, const cl_program *headers, const char **header_names,
      program_callback notify, void *user_data),
     (program, count, devices, options, header_count, headers, header_names, notify, user_data))
{
    struct recorder_entry *entry = begin_build(TRACE_COMPILE_PROGRAM, program, options);
    return end_build(entry,
                     driver.clCompileProgram(program, count, devices, options, header_count,
                                             headers, header_names, notify, user_data),
                     program, count, devices, false);
}

HOOK(cl_program, clLinkProgram,
     (cl_context context, cl_uint count, const cl_device_id *devices, const char *options,
      cl_uint input_count, const cl_program *inputs, program_callback notify, void *user_data,
      cl_int *errcode_ret),
     (context, count, devices, options, input_count, inputs, notify, user_data, errcode_ret))
{
    cl_int status = CL_SUCCESS;
    struct recorder_entry *entry = begin_build(TRACE_LINK_PROGRAM, NULL, NULL);
    cl_program program = driver.clLinkProgram(context, count, devices, options, input_count, inputs,
                                              notify, user_data, &status);
    if (program && recorder_enabled)
        recorder_program_linked(program, options, input_count, inputs);
    report(errcode_ret, end_build(entry, status, program, count, devices, !notify));
    return program;
}

HOOK(cl_int, clReleaseKernel, (cl_kernel kernel), (kernel))
{
    if (recorder_enabled)
        recorder_kernel_released(kernel);
    return driver.clReleaseKernel(kernel);
}
