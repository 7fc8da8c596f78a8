/* A device's compute score. Groups of work-items exchange values through local memory across
 * barriers, and end in an atomic add whose result is checked. */
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include "runtime/driver.h"
#include "runtime/error.h"

#define GROUP_SIZE 64
#define ROUNDS 128
#define TEXT(number) #number
#define OPTIONS(size, rounds) "-DGROUP_SIZE=" TEXT(size) " -DROUNDS=" TEXT(rounds)
#define LONG_ENOUGH_MS 20.0
enum { GROUPS = 512, MOST_LAUNCHES = 4096 };

static const char *source =
    "kernel void cltick_exchange(global uint *sum) {\n"
    "    local uint shared[GROUP_SIZE];\n"
    "    uint me = get_local_id(0), x = get_global_id(0);\n"
    "    for (uint round = 0; round < ROUNDS; round++) {\n"
    "        shared[me] = x;\n"
    "        barrier(CLK_LOCAL_MEM_FENCE);\n"
    "        x = (x >> 1) + shared[(me + 1 + round) % GROUP_SIZE] * 2654435761u;\n"
    "        barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    }\n"
    "    atomic_add(sum, x);\n"
    "}\n";

struct trial {
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    cl_kernel kernel;
    cl_mem sum;
    cltick_timestamps pair;
};

/* What one launch of the kernel adds to the sum. */
static cl_uint expected_sum(void)
{
    cl_uint sum = 0;
    for (cl_uint group = 0; group < GROUPS; group++) {
        cl_uint x[2][GROUP_SIZE];
        for (cl_uint me = 0; me < GROUP_SIZE; me++)
            x[0][me] = group * GROUP_SIZE + me;
        for (cl_uint round = 0; round < ROUNDS; round++) {
            const cl_uint *old = x[round % 2];
            for (cl_uint me = 0; me < GROUP_SIZE; me++)
                x[1 - round % 2][me] =
                    (old[me] >> 1) + old[(me + 1 + round) % GROUP_SIZE] * 2654435761U;
        }
        for (cl_uint me = 0; me < GROUP_SIZE; me++)
            sum += x[ROUNDS % 2][me];
    }
    return sum;
}

static cl_int trial_open(struct trial *trial, cl_device_id device)
{
    cl_platform_id platform = NULL;
    cl_int status = device ? driver.clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof platform,
                                                    &platform, NULL)
                           : CL_INVALID_DEVICE;
    if (status == CL_SUCCESS)
        trial->context = driver_create_context(platform, device, &status);
    if (status == CL_SUCCESS)
        trial->queue =
            driver.clCreateCommandQueue(trial->context, device, CL_QUEUE_PROFILING_ENABLE, &status);
    if (status == CL_SUCCESS)
        trial->program =
            driver.clCreateProgramWithSource(trial->context, 1, &source, NULL, &status);
    if (status == CL_SUCCESS)
        status = driver.clBuildProgram(trial->program, 1, &device, OPTIONS(GROUP_SIZE, ROUNDS),
                                       NULL, NULL);
    if (status == CL_SUCCESS)
        trial->kernel = driver.clCreateKernel(trial->program, "cltick_exchange", &status);
    if (status == CL_SUCCESS)
        trial->sum = driver.clCreateBuffer(trial->context, CL_MEM_READ_WRITE, sizeof(cl_uint), NULL,
                                           &status);
    if (status == CL_SUCCESS)
        status = driver.clSetKernelArg(trial->kernel, 0, sizeof(cl_mem), &trial->sum);
    if (status != CL_SUCCESS)
        return error_set(status, "device: cannot be given the score's kernel (error %d)", status);
    return cltickCreateTimestamps(2, &trial->pair);
}

static void trial_close(const struct trial *trial)
{
    if (trial->pair)
        (void)cltickReleaseTimestamps(trial->pair);
    if (trial->sum)
        driver.clReleaseMemObject(trial->sum);
    if (trial->kernel)
        driver.clReleaseKernel(trial->kernel);
    if (trial->program)
        driver.clReleaseProgram(trial->program);
    if (trial->queue)
        driver.clReleaseCommandQueue(trial->queue);
    if (trial->context)
        driver.clReleaseContext(trial->context);
}

static cl_int trial_run(const struct trial *trial, cl_uint launches, cl_uint expected,
                        double *milliseconds)
{
    const size_t items = (size_t)GROUPS * GROUP_SIZE;
    cl_uint sum = 0;
    (void)cltickClearTimestamps(trial->pair);
    cl_int status = driver.clEnqueueWriteBuffer(trial->queue, trial->sum, CL_TRUE, 0, sizeof sum,
                                                &sum, 0, NULL, NULL);
    if (status == CL_SUCCESS)
        status = cltickAppendTimestamp(trial->queue, trial->pair, NULL, 0, NULL, NULL);
    for (cl_uint i = 0; i < launches && status == CL_SUCCESS; i++)
        status = driver.clEnqueueNDRangeKernel(trial->queue, trial->kernel, 1, NULL, &items,
                                               &(size_t){GROUP_SIZE}, 0, NULL, NULL);
    if (status == CL_SUCCESS)
        status = cltickAppendTimestamp(trial->queue, trial->pair, NULL, 0, NULL, NULL);
    if (status == CL_SUCCESS)
        status = driver.clEnqueueReadBuffer(trial->queue, trial->sum, CL_TRUE, 0, sizeof sum, &sum,
                                            0, NULL, NULL);
    if (status != CL_SUCCESS)
        return error_set(status, "device: cannot run groups of %d (error %d)", GROUP_SIZE, status);
    if (sum != expected * launches)
        return error_set(CL_INVALID_OPERATION, "device: computes a wrong result");
    double values[2];
    if (cltickReadTimestamps(trial->pair, 0, 2, CLTICK_MILLISECONDS, values) || values[1] <= 0)
        return error_set(CL_PROFILING_INFO_NOT_AVAILABLE, "device: has no clock");
    *milliseconds = values[1];
    return CL_SUCCESS;
}

cl_int cltickGetComputeScore(cl_device_id device, cl_double *score)
{
    if (!score)
        return error_set(CL_INVALID_VALUE, "score: is NULL");
    struct trial trial = {0};
    cl_uint expected = expected_sum();
    cl_uint launches = 1;
    double milliseconds = 0;
    cl_int status = driver_init();
    if (status == CL_SUCCESS)
        status = trial_open(&trial, device);
    /* The first launch may compile. */
    if (status == CL_SUCCESS)
        status = trial_run(&trial, launches, expected, &milliseconds);
    for (; status == CL_SUCCESS; launches *= 4) {
        status = trial_run(&trial, launches, expected, &milliseconds);
        if (milliseconds >= LONG_ENOUGH_MS || launches >= MOST_LAUNCHES)
            break;
    }
    trial_close(&trial);
    if (status == CL_SUCCESS)
        *score = (double)GROUPS * GROUP_SIZE * ROUNDS * launches / milliseconds / 1e3;
    return status;
}
