#include "tests/support/spy.h"

#include "tests/support/poses.h"

#include <CL/cl_layer.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

struct spy spy;
static cl_icd_dispatch below;
static cl_icd_dispatch table;

static bool must_fail(void)
{
    return spy.must_fail && spy.must_fail();
}

static void *refuse(cl_int *error)
{
    if (error)
        *error = CL_OUT_OF_RESOURCES;
    return NULL;
}

/* Turns the test by which a primitive's kernels tell a call from a warm-up, so that they do
 * nothing.
 */
static const char **as_compiled(const char **source)
{
    static _Thread_local char *changed;
    const char *test = spy.miscompiles ? strstr(*source, "epoch != 0") : NULL;
    if (!test || (spy.miscompiles == SPY_ALL_BUT_PLAIN && strstr(*source, "ROLLS_LOOPS 1")))
        return source;
    free(changed);
    changed = strdup(*source);
    changed[test - *source + (int)strlen("epoch ")] = '=';
    return (const char **)&changed;
}

/* CALL(name, counting, parameters, arguments) returns a status, and
 * MAKE(type, name, counting, parameters, arguments) an object, with the status in `error`. */
#define WAITS cl_uint n, const cl_event *list, cl_event *event
#define WATCHED(CALL, MAKE)                                                                        \
    MAKE(cl_program, clCreateProgramWithSource, spy.objects_made++;                                \
         spy.programs_from_source++,                                                               \
         (cl_context a, cl_uint b, const char **c, const size_t *d, cl_int *error),                \
         (a, b, as_compiled(c), d, error))                                                         \
    MAKE(cl_program, clCreateProgramWithBinary, spy.objects_made++;                                \
         spy.programs_from_binary++,                                                               \
         (cl_context a, cl_uint b, const cl_device_id *c, const size_t *d,                         \
          const unsigned char **e, cl_int *f, cl_int *error),                                      \
         (a, b, c, d, e, f, error))                                                                \
    MAKE(cl_kernel, clCreateKernel, spy.objects_made++,                                            \
         (cl_program a, const char *b, cl_int *error), (a, b, error))                              \
    MAKE(cl_mem, clCreateBuffer, spy.objects_made++;                                               \
         spy.buffer_bytes += size,                                                                 \
         (cl_context a, cl_mem_flags b, size_t size, void *d, cl_int *error),                      \
         (a, b, size, d, error))                                                                   \
    MAKE(void *, clEnqueueMapBuffer, spy.waits++,                                                  \
         (cl_command_queue a, cl_mem b, cl_bool c, cl_map_flags d, size_t e, size_t f, WAITS,      \
          cl_int * error),                                                                         \
         (a, b, c, d, e, f, n, list, event, error))                                                \
    CALL(clCreateKernelsInProgram, spy.objects_made++,                                             \
         (cl_program a, cl_uint b, cl_kernel * c, cl_uint * d), (a, b, c, d))                      \
    CALL(clSetKernelArg, , (cl_kernel a, cl_uint b, size_t c, const void *d), (a, b, c, d))        \
    CALL(clEnqueueMarkerWithWaitList, spy.commands++, (cl_command_queue a, WAITS),                 \
         (a, n, list, event))                                                                      \
    CALL(clEnqueueBarrierWithWaitList, spy.commands++, (cl_command_queue a, WAITS),                \
         (a, n, list, event))                                                                      \
    CALL(clEnqueueFillBuffer, spy.commands++,                                                      \
         (cl_command_queue a, cl_mem b, const void *c, size_t d, size_t e, size_t f, WAITS),       \
         (a, b, c, d, e, f, n, list, event))                                                       \
    CALL(clEnqueueCopyBuffer, spy.commands++,                                                      \
         (cl_command_queue a, cl_mem b, cl_mem c, size_t d, size_t e, size_t f, WAITS),            \
         (a, b, c, d, e, f, n, list, event))                                                       \
    CALL(clEnqueueWriteBuffer, spy.commands++;                                                     \
         spy.waits += blocks,                                                                      \
         (cl_command_queue a, cl_mem b, cl_bool blocks, size_t d, size_t e, const void *f, WAITS), \
         (a, b, blocks, d, e, f, n, list, event))                                                  \
    CALL(clEnqueueReadBuffer, spy.waits++,                                                         \
         (cl_command_queue a, cl_mem b, cl_bool c, size_t d, size_t e, void *f, WAITS),            \
         (a, b, c, d, e, f, n, list, event))                                                       \
    CALL(clFinish, spy.waits++, (cl_command_queue a), (a))                                         \
    CALL(clWaitForEvents, spy.waits++, (cl_uint a, const cl_event *b), (a, b))

#define DEFINE(type, name, counting, parameters, arguments, failure)                               \
    static type watch_##name parameters                                                            \
    {                                                                                              \
        if (must_fail())                                                                           \
            return failure;                                                                        \
        counting;                                                                                  \
        return below.name arguments;                                                               \
    }
#define DEFINE_CALL(...) DEFINE(cl_int, __VA_ARGS__, CL_OUT_OF_RESOURCES)
#define DEFINE_MAKE(...) DEFINE(__VA_ARGS__, refuse(error))
WATCHED(DEFINE_CALL, DEFINE_MAKE)

/* Whether the variable is set to some text of the program's source. */
static bool program_has(cl_program program, const char *variable)
{
    const char *text = getenv(variable);
    size_t size = 0;
    if (!text || below.clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, NULL, &size))
        return false;
    char *source = calloc(size + 1, 1);
    bool has = source && !below.clGetProgramInfo(program, CL_PROGRAM_SOURCE, size, source, NULL) &&
               strstr(source, text);
    free(source);
    return has;
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                     const size_t *offset, const size_t *global, const size_t *local, WAITS)
{
    cl_program program = NULL;
    if (getenv("TEST_SLOW_IF") || getenv("TEST_SKIP_IF"))
        below.clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof program, &program, NULL);
    if (program_has(program, "TEST_SLOW_IF"))
        nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
    if (getenv("TEST_SKIP_LAUNCHES") || program_has(program, "TEST_SKIP_IF"))
        return below.clEnqueueMarkerWithWaitList(queue, n, list, event);
    cl_ulong needed = 0;
    if (spy.local_memory)
        below.clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE, sizeof needed,
                                       &needed, NULL);
    if (needed > spy.local_memory || (spy.max_items && local && *local > spy.max_items) ||
        must_fail())
        return CL_OUT_OF_RESOURCES;
    cl_int status = below.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local,
                                                 n, list, event);
    spy.commands += status == CL_SUCCESS;
    spy.launches += status == CL_SUCCESS && queue == spy.watched_queue;
    return status;
}

/* TEST_ONLY_BUILD ends the process with the outcome of its first build, for drivers that cannot run
 * anything. */
static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices,
                    const char *options, void(CL_CALLBACK *notify)(cl_program, void *), void *data)
{
    if (program_has(program, "TEST_REFUSE_IF"))
        return CL_OUT_OF_RESOURCES;
    /* The driver behind a pose does not know the option that Mesa is given. */
    if (pose_chosen() && options && strstr(options, "-disable-llvm-passes"))
        options = "-w -cl-std=CL3.0";
    cl_int status = below.clBuildProgram(program, count, devices, options, notify, data);
    if (getenv("TEST_ONLY_BUILD"))
        _Exit(status ? EXIT_FAILURE : EXIT_SUCCESS);
    return status;
}

static cl_int answer(const void *answer, size_t size, size_t room, void *value, size_t *size_out)
{
    if (value && room < size)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, answer, size);
    if (size_out)
        *size_out = size;
    return CL_SUCCESS;
}

static cl_int describe_device(cl_device_id device, cl_device_info name, size_t room, void *value,
                              size_t *size_out)
{
    if (name == CL_DEVICE_DOUBLE_FP_CONFIG && spy.hide_fp64)
        return answer(&(cl_device_fp_config){0}, sizeof(cl_device_fp_config), room, value,
                      size_out);
    if (name == CL_DEVICE_LOCAL_MEM_SIZE && spy.local_memory)
        return answer(&spy.local_memory, sizeof spy.local_memory, room, value, size_out);
    if (name == CL_DRIVER_VERSION && spy.driver_version)
        return answer(spy.driver_version, strlen(spy.driver_version) + 1, room, value, size_out);
    if (name == CL_DEVICE_PROFILE && spy.profile)
        return answer(spy.profile, strlen(spy.profile) + 1, room, value, size_out);
    if (name == CL_DEVICE_MAX_WORK_ITEM_SIZES && spy.max_items)
        return answer((size_t[]){spy.max_items, 1, 1}, 3 * sizeof(size_t), room, value, size_out);
    if (name == CL_DEVICE_MAX_PARAMETER_SIZE && spy.max_argument_bytes)
        return answer(&spy.max_argument_bytes, sizeof(size_t), room, value, size_out);
    if (name == CL_DEVICE_MAX_MEM_ALLOC_SIZE && spy.max_buffer_bytes)
        return answer(&spy.max_buffer_bytes, sizeof spy.max_buffer_bytes, room, value, size_out);
    const struct pose *pose = pose_chosen();
    const void *posed = NULL;
    size_t size = pose ? pose_device_info(pose, name, &posed) : 0;
    if (size)
        return answer(posed, size, room, value, size_out);
    cl_int status = below.clGetDeviceInfo(device, name, room, value, size_out);
    if (status == CL_SUCCESS && name == CL_DEVICE_EXTENSIONS && value && spy.hide_fp64) {
        char *extension = strstr(value, "cl_khr_fp64");
        if (extension)
            memset(extension, ' ', strlen("cl_khr_fp64"));
    }
    return status;
}

static cl_int describe_platform(cl_platform_id platform, cl_platform_info name, size_t room,
                                void *value, size_t *size_out)
{
    const struct pose *pose = pose_chosen();
    if (name == CL_PLATFORM_NAME && pose)
        return answer(pose->platform, strlen(pose->platform) + 1, room, value, size_out);
    return below.clGetPlatformInfo(platform, name, room, value, size_out);
}

cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                      size_t *param_value_size_ret)
{
    cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (param_name != CL_LAYER_API_VERSION)
        return CL_INVALID_VALUE;
    return answer(&version, sizeof version, param_value_size, param_value, param_value_size_ret);
}

static cl_int describe_event(cl_event event, cl_event_info name, size_t room, void *value,
                             size_t *size_out)
{
    if (name == CL_EVENT_COMMAND_EXECUTION_STATUS && spy.status_blocks)
        (void)below.clWaitForEvents(1, &event);
    return below.clGetEventInfo(event, name, room, value, size_out);
}

static cl_int init(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                   cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret)
{
    size_t size = num_entries * sizeof(void *);
    size = size < sizeof below ? size : sizeof below;
    memcpy(&below, target_dispatch, size);
    table = below;
#define OVERRIDE_CALL(name, ...) table.name = watch_##name;
#define OVERRIDE_MAKE(type, name, ...) OVERRIDE_CALL(name, )
    WATCHED(OVERRIDE_CALL, OVERRIDE_MAKE)
    table.clEnqueueNDRangeKernel = launch;
    table.clBuildProgram = build;
    table.clGetEventInfo = describe_event;
    table.clGetDeviceInfo = describe_device;
    table.clGetPlatformInfo = describe_platform;
    *num_entries_ret = (cl_uint)(size / sizeof(void *));
    *layer_dispatch_ret = &table;
    spy.active = true;
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                   cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret)
{
    return init(num_entries, target_dispatch, num_entries_ret, layer_dispatch_ret);
}

/* Newer Khronos loaders call this one. Debian's headers do not declare it yet. */
cl_int clInitLayerWithProperties(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                                 cl_uint *num_entries_ret,
                                 const cl_icd_dispatch **layer_dispatch_ret,
                                 const cl_properties *properties);
cl_int clInitLayerWithProperties(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                                 cl_uint *num_entries_ret,
                                 const cl_icd_dispatch **layer_dispatch_ret,
                                 const cl_properties *properties)
{
    (void)properties;
    return init(num_entries, target_dispatch, num_entries_ret, layer_dispatch_ret);
}

void spy_install(void)
{
    Dl_info self;
    const char *others = getenv("OPENCL_LAYERS");
    char *layers = NULL;
    if (!dladdr(&below, &self) ||
        asprintf(&layers, "%s%s%s", self.dli_fname, others ? ":" : "", others ? others : "") < 0)
        abort();
    if (!spy.active)
        setenv("OPENCL_LAYERS", layers, 1);
    free(layers);
}
