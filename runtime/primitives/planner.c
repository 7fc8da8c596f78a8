#include "runtime/primitives/planner.h"

#include "runtime/primitives/caches.h"
#include "runtime/primitives/job/overlap.h"

#include <stdlib.h>
#include <string.h>

void job_release_parts(struct job *job)
{
    while (job->next) {
        struct job *part = job->next;
        job->next = part->next;
        free(part);
    }
}

static void check_argument_size(struct job *job)
{
    size_t buffers = 1 + job->work_buffers + job->view_count;
    size_t bytes =
        job->argument_count * sizeof *job->arguments + buffers * job->device->pointer_bytes;
    if (bytes > job->device->max_argument_bytes)
        job_fail(job, CL_OUT_OF_RESOURCES,
                 "%s: its arrays and operands need %zu bytes of kernel arguments, but the device "
                 "takes %zu (CL_DEVICE_MAX_PARAMETER_SIZE)",
                 job->label, bytes, job->device->max_argument_bytes);
}

static void job_prepend_launch(struct job *job, struct job_launch launch)
{
    job_add_launch(job, launch);
    if (job->status)
        return;
    memmove(job->launches + 1, job->launches, (job->launch_count - 1) * sizeof launch);
    job->launches[0] = launch;
}

/* Kernels must not read a CL_MEM_WRITE_ONLY buffer, though copy commands may. So they work on a
 * copy in scratch, which lies in its cache line as the original does. */
static void copy_write_only(struct job *job, struct view *view)
{
    enum { LINE_BYTES = 128 };
    size_t lead = view_first_byte(view) % LINE_BYTES;
    for (size_t b = 0; b < JOB_WORK_BUFFERS; b++)
        job->work_taken.bytes[b] = ROUND_UP(job->work.bytes[b], LINE_BYTES);
    struct work_place place =
        job_take_work(job, lead + view_end_byte(view) - view_first_byte(view));
    job_move_view(job, view, (struct memory){MEMORY_WORK, .work = place.buffer},
                  place.offset + lead);

    struct job_launch copy = {{.label = "copy"}, job, view};
    if (!view->filled)
        job_prepend_launch(job, copy);
    copy.step.pass = 1;
    job_add_launch(job, copy);
}

/* Empties the job, but for its target and limits, and runs the plan. */
static void job_plan(struct job *job, const struct job *parent, const void *desc)
{
    job_release_parts(job);
    job->status = CL_SUCCESS;
    job->check = NULL;
    job->kernels = NULL;
    job->snippets = (struct snippets){0};
    job->key_count = job->argument_count = job->view_count = job->launch_count = 0;
    job->status_bytes = job->work_buffers = job->registers = 0;
    job->work = parent ? parent->work : (struct work_sizes){0};
    job->work_taken = parent ? parent->work_taken : (struct work_sizes){0};
    job->has_device_count = job->changes_nothing = job->has_source = false;
    job->output_count = NULL;
    job_argument(job, "epoch", 0);
    job_argument(job, "pass", 0);
    job_argument(job, "count", 0);
    if (job->target.subgroup_size > job->max_group)
        job->target = device_portable_target(job->device);

    job->plan(job, desc);
    job->checks_loops = job->has_source && job_has_long_loops(job);
    if (job->checks_loops)
        job->status_bytes = size_max(job->status_bytes, STATUS_HEADER_BYTES);
    job_define(job, "CHECKS_LOOPS", job->checks_loops);
    job_define(job, "CONFUSES_NEIGHBOURS",
               job->device->traits & DRIVER_CONFUSES_NEIGHBOURS &&
                   snippets_mention(&job->snippets, "i"));
    job_define(job, "CAPS_REGISTERS", job->registers);
    job_define(job, "WORK_BUFFERS", job->work_buffers);
    check_argument_size(job);
    if (!job->status)
        overlap_check(job);
    for (struct view *view = job->views; view < job->views + job->view_count; view++)
        if (view->needs_copy && view->items && job->has_source)
            copy_write_only(job, view);
}

/* The compiler chose another subgroup size. The job tries that once, and then does without. */
static void job_take_subgroup_size(struct job *job, size_t size)
{
    bool is_first_try = job->target.subgroup_size == job->device->tile_target.subgroup_size;
    if (is_first_try && is_subgroup_size(size))
        job->target.subgroup_size = (unsigned char)size;
    else
        job->target = device_portable_target(job->device);
}

/* A driver may find that a kernel needs more than planned. Tightens the job's limits if so. */
static bool job_must_shrink(struct job *job)
{
    size_t group = 1;
    const struct kernel_set *kernels = job->kernels;
    for (size_t s = 0; s < job->launch_count; s++)
        if (job->launches[s].job == job)
            group = size_max(group, job->launches[s].step.group_size);
    if (group > kernels->max_group)
        job->max_group = size_min(job->max_group / 2, power_of_two_at_most(kernels->max_group));
    else if (kernels->local_bytes > job->device->local_bytes)
        job->local_bytes /= 2;
    else if (job->target.dialect == DIALECT_KHRONOS &&
             kernels->subgroup_size != job->target.subgroup_size)
        job_take_subgroup_size(job, kernels->subgroup_size);
    else
        return false;
    return true;
}

static void job_fit(struct job *job, const struct job *parent, const void *desc,
                    struct target target)
{
    job->status = CL_SUCCESS;
    job->label = "";
    job->target = target;
    job->max_group = job->device->max_group;
    job->local_bytes = job->device->local_bytes;
    do {
        if (!job->max_group || !job->local_bytes) {
            job_fail(job, CL_OUT_OF_RESOURCES,
                     "%s: the kernels fit neither the device's work-groups nor its local memory",
                     job->label);
            return;
        }
        job_plan(job, parent, desc);
        if (!job->status && job->has_source)
            job->status = queue_cache_kernels(job->cache, job, &job->kernels);
    } while (!job->status && job->kernels && job_must_shrink(job));
}

static enum verdict job_verdict(const struct job *job)
{
    if (job->status || !job->kernels || !job->check)
        return VERDICT_NONE;
    struct program *program = job->kernels->program;
    if (program->verdict != VERDICT_NONE)
        return program->verdict;
    enum verdict verdict = job->check(job);
    if (verdict != VERDICT_BUSY)
        program_note_verdict(program, verdict);
    return verdict;
}

void job_refuse_driver(struct job *job)
{
    job_fail(job, CL_INVALID_DEVICE,
             "%s: even the plainest kernels give wrong results on a known input with %s",
             job->label, job->device->description);
}

/* A program that is wrong, does not build or cannot be checked yet gives way to the plain one. */
static void job_fall_back(struct job *job, const struct job *parent, const void *desc)
{
    enum verdict verdict = job_verdict(job);
    bool failed_to_build =
        job->status == CL_BUILD_PROGRAM_FAILURE || job->status == CL_INVALID_BUILD_OPTIONS;
    /* The CPU engine has no barriers, and so is the plainer code for a CPU's compiler. */
    bool is_doubtful = verdict == VERDICT_BUSY && !job->target.cpu_engine;
    if (!job->target.rolls_loops && (failed_to_build || verdict == VERDICT_WRONG || is_doubtful)) {
        job_fit(job, parent, desc, device_plain_target(job->device));
        verdict = job_verdict(job);
        /* If the plain form builds, no snippet is to blame. Later calls then skip the failure. */
        if (failed_to_build && !job->status) {
            job->cache->device.target = job->target;
            job->cache->device.is_tuned = false;
        }
    }
    if (verdict == VERDICT_WRONG)
        job_refuse_driver(job);
}

/* Saved shapes were checked with only a few types, and with none of the caller's snippets. If the
 * table's work where they do not, the queue uses those from then on. */
static void job_leave_saved_shapes(struct job *job, const struct job *parent, const void *desc)
{
    struct device *device = &job->cache->device;
    device->is_tuned = false;
    job_fit(job, parent, desc, device->target);
    device->is_tuned = job->status != CL_SUCCESS;
}

static cl_int job_settle(struct job *job, const struct job *parent, job_plan_fn *plan,
                         const void *desc)
{
    const struct device *device = job->device = &job->cache->device;
    job->context = job->cache->context;
    job->next = NULL;
    job->is_part = parent != NULL;
    job->plan = plan;
    job_fit(job, parent, desc,
            job->mode == JOB_PLAIN_TRIAL ? device_plain_target(device) : device->target);
    bool may_blame_shapes = job->status && job->status != CL_INVALID_VALUE && device->is_tuned;
    if (may_blame_shapes && job->mode != JOB_PLAIN_TRIAL)
        job_leave_saved_shapes(job, parent, desc);
    if (device->needs_checks && job->mode < JOB_TRIAL)
        job_fall_back(job, parent, desc);
    return job->status;
}

cl_int job_prepare(struct job *job, struct queue_cache *cache, enum job_mode mode,
                   const struct job *checked, job_plan_fn *plan, const void *desc)
{
    job->cache = cache;
    job->mode = mode;
    job->checked = checked;
    return job_settle(job, NULL, plan, desc);
}

void job_call(struct job *job, job_plan_fn *plan, const void *desc)
{
    struct job *part = job->status ? NULL : malloc(sizeof *part), *last = job;
    if (!part) {
        job_fail(job, CL_OUT_OF_HOST_MEMORY, "%s: no memory for its plan", job->label);
        return;
    }
    part->cache = job->cache;
    part->mode = job->mode;
    part->checked = NULL;
    const struct job *parent = job;
    job->status = job_settle(part, parent, plan, desc);
    while (last->next)
        last = last->next;
    last->next = part;
    job->work = part->work;
    for (size_t s = 0; s < part->launch_count; s++)
        job_add_launch(job, part->launches[s]);
}
