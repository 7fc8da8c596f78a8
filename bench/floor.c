#include "bench/floor.h"

#include <math.h>
#include <stdlib.h>

EMBED_SOURCE(floor_source, SOURCE_FILE("floor.cl"));

/* Both are many times the caches of their kind of device. */
enum { CPU_LIMIT = 1 << 28, GPU_LIMIT = 1 << 30 };
/* Vectors per group. */
enum { CPU_SPAN = 8192, GPU_READS_PER_ITEM = 8 };
enum { LONGEST_LAUNCH_BOUND_JOB = 1 << 16 };

static struct {
    const struct checker *checker;
    cl_program program;
    cl_mem from, to;
    size_t bytes;
} shared;

struct floor {
    const struct job *job;
    cl_kernel kernel; /* NULL: the driver's own copy */
    size_t bytes, global_size, local_size;
    double scale;
};

void floor_init(const struct checker *checker)
{
    shared.checker = checker;
    shared.program = device_program(checker->device, floor_source);
}

static void release_buffers(void)
{
    if (shared.bytes) {
        must(clReleaseMemObject(shared.from));
        must(clReleaseMemObject(shared.to));
    }
}

void floor_finish(void)
{
    release_buffers();
    must(clReleaseProgram(shared.program));
}

/* Random contents, since untouched pages and zeros both move faster than real data. */
static void grow_buffers(size_t bytes)
{
    if (bytes <= shared.bytes)
        return;
    release_buffers();
    shared.from = rig_buffer(bytes);
    shared.to = rig_buffer(bytes);
    shared.bytes = bytes;
    struct view words = {.bits = 64, .width = 1, .count = bytes / 8, .stride = 1};
    checker_fill(shared.checker, &(struct array){.view = words, .buffer = shared.from});
}

static struct floor *open_mover(const struct job *job, const char *kernel, double bytes,
                                size_t gpu_vectors_per_item)
{
    const struct device *device = job->device;
    if (job->workload.interface == CALL_HOST)
        return NULL;
    double limit = fmin(device->is_cpu ? CPU_LIMIT : GPU_LIMIT, (double)device->largest_buffer / 2);
    size_t vector_bytes = device->is_cpu ? sizeof(cl_uint8) : sizeof(cl_uint4);
    cl_uint count = (cl_uint)ceil(fmin(bytes, limit) / (double)vector_bytes);
    cl_uint span = device->is_cpu ? CPU_SPAN : (cl_uint)(device->group_size * gpu_vectors_per_item);

    struct floor *floor = allocate(sizeof *floor);
    *floor = (struct floor){.job = job,
                            .bytes = count * vector_bytes,
                            .global_size = (count + span - 1) / span * device->group_size,
                            .local_size = device->group_size,
                            .scale = fmax(1, bytes / limit)};
    /* The largest that this job's floors need, since their kernels hold on to the buffers. */
    double most = fmin(job_bytes_read(job) + job_bytes_written(job), limit);
    grow_buffers((size_t)most + vector_bytes);
    if (kernel) {
        floor->kernel = rig_kernel(shared.program, kernel, NULL);
        must(clSetKernelArg(floor->kernel, 0, sizeof shared.from, &shared.from));
        must(clSetKernelArg(floor->kernel, 1, sizeof shared.to, &shared.to));
        must(clSetKernelArg(floor->kernel, 2, sizeof count, &count));
        must(clSetKernelArg(floor->kernel, 3, sizeof span, &span));
    }
    return floor;
}

static void *open_kernel_copy(struct job *job)
{
    return open_mover(job, "copy_all", (job_bytes_read(job) + job_bytes_written(job)) / 2, 1);
}

static void *open_driver_copy(struct job *job)
{
    return open_mover(job, NULL, (job_bytes_read(job) + job_bytes_written(job)) / 2, 1);
}

/* Some devices read faster than they copy, which lowers the floor of a job that hardly writes. */
static void *open_read(struct job *job)
{
    double read = job_bytes_read(job), written = job_bytes_written(job);
    return written * 100 < read ? open_mover(job, "read_all", read + written, GPU_READS_PER_ITEM)
                                : NULL;
}

static void *open_empty(struct job *job)
{
    if (job->size > LONGEST_LAUNCH_BOUND_JOB)
        return NULL;
    struct floor *floor = allocate(sizeof *floor);
    *floor = (struct floor){job, rig_kernel(shared.program, "empty", NULL), 0, 1, 1, 1};
    return floor;
}

static const char *floor_run(void *state, double *device_ns)
{
    const struct floor *floor = state;
    cl_command_queue queue = floor->job->queue;
    cl_event event = NULL;
    cl_event *wanted = floor->job->device_clock ? &event : NULL;
    if (floor->kernel)
        must(clEnqueueNDRangeKernel(queue, floor->kernel, 1, NULL, &floor->global_size,
                                    &floor->local_size, 0, NULL, wanted));
    else
        must(clEnqueueCopyBuffer(queue, shared.from, shared.to, 0, 0, floor->bytes, 0, NULL,
                                 wanted));
    must(device_wait(queue, event, device_ns));
    return NULL;
}

static void floor_close(void *state)
{
    struct floor *floor = state;
    if (floor->kernel)
        must(clReleaseKernel(floor->kernel));
    free(floor);
}

double floor_scale(void *state)
{
    return ((const struct floor *)state)->scale;
}

const struct contender floor_contenders[FLOOR_CONTENDER_COUNT] = {
    {"kernel copy", FLOOR, open_kernel_copy, floor_run, floor_close, NULL, NULL},
    {"driver copy", FLOOR, open_driver_copy, floor_run, floor_close, NULL, NULL},
    {"kernel read", FLOOR, open_read, floor_run, floor_close, NULL, NULL},
    {"empty launch", EMPTY_LAUNCH, open_empty, floor_run, floor_close, NULL, NULL},
};
