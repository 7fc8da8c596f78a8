#include "runtime/primitives/job.h"

#include "runtime/driver.h"
#include "runtime/primitives/overlap.h"

#include <string.h>

static bool job_has_room(struct job *job, size_t needed, size_t capacity)
{
    if (needed > capacity)
        job_fail(job, CL_OUT_OF_RESOURCES, "desc: the call needs too many arguments or launches");
    return needed <= capacity;
}

void job_fact(struct job *job, enum fact_kind kind, const char *name, size_t value)
{
    if (job_has_room(job, job->fact_count + 1, JOB_MAX_FACTS))
        job->facts[job->fact_count++] = (struct fact){name, kind, (cl_uint)value};
}

void job_cover(struct job *job, size_t count, const cltick_array *device_count, const char *label)
{
    if (count > JOB_MAX_COUNT)
        job_fail(job, CL_INVALID_VALUE, "count: %zu is over the limit of 2^%d", count,
                 JOB_COUNT_BITS);
    job->label = label;
    job->count = count;
    job->words[WORD_COUNT] = count;
    job->has_device_count = view_present(job_array(job, device_count,
                                                   &(struct array_rule){.name = "device_count",
                                                                        .items = 1,
                                                                        .optional = true,
                                                                        .types = TYPES_INDEX,
                                                                        .default_type = CLTICK_U32,
                                                                        .max_width = 1}));
}

void job_reserved(struct job *job, const char *field, const void *words, size_t bytes)
{
    static const cltick_scan_desc zeros;
    if (memcmp(words, &zeros, bytes) != 0)
        job_fail(job, CL_INVALID_VALUE,
                 "%s%sreserved: must be zero; was the struct initialised, and is this library as "
                 "new as the header?",
                 field ? field : "", field ? "." : "");
}

void job_source(struct job *job, const char *path)
{
    job_fact(job, FACT_SOURCE, path, 0);
}

void job_define(struct job *job, const char *name, size_t value)
{
    job_fact(job, FACT_DEFINE, name, value);
}

void job_push_word(struct job *job, cl_ulong value)
{
    if (job_has_room(job, job->word_count + 1, JOB_MAX_WORDS))
        job->words[job->word_count++] = value;
}

void job_word(struct job *job, const char *name, cl_ulong value)
{
    job_fact(job, FACT_WORDS, name, 0);
    job_push_word(job, value);
}

void job_bytes(struct job *job, const char *name, const void *bytes, size_t size)
{
    size_t words = divide_up(size, sizeof(cl_ulong));
    if (!job_has_room(job, job->word_count + words, JOB_MAX_WORDS))
        return;
    job_fact(job, FACT_WORDS, name, words);
    memset(job->words + job->word_count, 0, words * sizeof(cl_ulong));
    if (bytes)
        memcpy(job->words + job->word_count, bytes, size);
    job->word_count += words;
}

struct shape job_shape(const struct job *job, enum algorithm algorithm)
{
    struct shape shape = tuning_shape(algorithm, job->device->profile);
    shape.group = size_min(shape.group, job->max_group);
    return shape;
}

void job_registers(struct job *job, size_t registers)
{
    if (registers && job->device->is_nvidia) {
        job_fact(job, FACT_REGISTERS, NULL, registers);
        job_define(job, "CAPS_REGISTERS", 1);
    }
}

void job_work(struct job *job, size_t bytes)
{
    if (!job->has_work)
        job_define(job, "HAS_WORK", 1);
    job->has_work = true;
    job->work_bytes = size_max(job->work_bytes, bytes);
}

void job_step(struct job *job, struct job_step step)
{
    if (job_has_room(job, job->step_count + 1, CALL_MAX_STEPS))
        job->steps[job->step_count++] = step;
}

static void check_argument_size(struct job *job)
{
    size_t buffers = 1 + job->has_work + job->view_count;
    size_t bytes = job->word_count * sizeof *job->words + buffers * job->device->pointer_bytes;
    if (bytes > job->device->max_argument_bytes)
        job_fail(job, CL_OUT_OF_RESOURCES,
                 "%s: its arrays and operands need %zu bytes of kernel arguments, but the device "
                 "takes %zu (CL_DEVICE_MAX_PARAMETER_SIZE)",
                 job->label, bytes, job->device->max_argument_bytes);
}

cl_int job_plan(struct job *job, job_plan_fn *plan, const void *desc)
{
    job->status = CL_SUCCESS;
    job->snippets = (struct snippets){0};
    job->fact_count = job->word_count = job->view_count = job->step_count = 0;
    job->status_bytes = job->work_bytes = 0;
    job->has_work = job->has_device_count = job->changes_nothing = false;
    job->output_count = NULL;
    job_word(job, "epoch", 0);
    job_word(job, "pass", 0);
    job_word(job, "count", 0);

    job_define(job, "LOSES_COPIED_WRITES", job->device->loses_copied_writes);

    plan(job, desc);
    check_argument_size(job);
    if (!job->status)
        overlap_check(job);
    return job->status;
}

/* The order is that of KERNEL in kernels/common/call.cl. */
cl_int job_bind(const struct job *job, cl_kernel kernel, cl_mem status_buffer, cl_mem work_buffer)
{
    cl_mem buffers[JOB_MAX_VIEWS + 2];
    cl_uint count = 0;
    buffers[count++] = status_buffer;
    if (job->has_work)
        buffers[count++] = work_buffer;
    for (size_t v = 0; v < job->view_count; v++)
        buffers[count++] = job->views[v].buffer;

    cl_int status =
        driver.clSetKernelArg(kernel, 0, job->word_count * sizeof *job->words, job->words);
    for (cl_uint b = 0; b < count && !status; b++)
        status = driver.clSetKernelArg(kernel, b + 1, sizeof *buffers, &buffers[b]);
    return status;
}
