#include "bench/measure.h"

#include "bench/first_call.h"
#include "bench/floor.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Below this a GPU's time is mostly launching, which only the wall clock compares fairly. */
enum { SHORTEST_DEVICE_TIMED_JOB = 1 << 23 };
enum { MAX_SAMPLES = 4096 };
/* A contender that has used this many budgets sits out the remaining rounds. */
enum { OVERDRAFT = 5 };

struct entry {
    const struct contender *contender;
    struct job job;
    void *state;
    struct timing *timing;
    double spent_ns;
    double samples[MAX_SAMPLES];
};

static bool works_on_host(const struct contender *contender, const struct job *job)
{
    return contender->kind == HOST_PEER ||
           (contender->kind == OWN && job->workload.interface == CALL_HOST);
}

static void copy_array(const struct entry *entry, enum role from_role, enum role to_role)
{
    const struct array *from = &entry->job.arrays[from_role], *to = &entry->job.arrays[to_role];
    if (from->type && works_on_host(entry->contender, &entry->job))
        memcpy(to->host, from->host, to->bytes);
    else if (from->type)
        must(clEnqueueCopyBuffer(entry->job.device->queue, from->buffer, to->buffer, 0, 0,
                                 to->bytes, 0, NULL, NULL));
}

static void copy_inputs_to_outputs(const struct entry *entry)
{
    copy_array(entry, INPUT, OUTPUT);
    if (entry->job.workload.primitive == SORT)
        copy_array(entry, COMPANION, SECOND);
}

/* Returns the run's time by the job's stopwatch, where the contender has that one. */
static double run_once(struct entry *entry)
{
    const struct job *job = &entry->job;
    /* Beside a call on host arrays, a peer on the device pays for its transfers too. */
    bool transfers = job->workload.interface == CALL_HOST && entry->contender->kind == OPENCL_PEER;
    double prepared = wall_clock_ns(), device_ns = 0;
    if (job->in_place && job->workload.in_place) {
        copy_inputs_to_outputs(entry);
        must(clFinish(job->device->queue));
    }
    double start = wall_clock_ns();
    if (transfers)
        job_upload(job, INPUT, COMPANION);
    /* A peer that works only in place pays for keeping the input, where the case does. */
    if (job->in_place && !job->workload.in_place)
        copy_inputs_to_outputs(entry);
    const char *error = entry->contender->run(entry->state, &device_ns);
    if (transfers)
        job_download_results(job);
    double end = wall_clock_ns();
    entry->spent_ns += end - prepared;
    if (error)
        (void)snprintf(entry->timing->error, sizeof entry->timing->error, "%s", error);
    return device_ns > 0 ? device_ns : end - start;
}

static void check_outputs(const struct checker *checker, struct entry *entry)
{
    static const char *const names[] = {
        [OUTPUT] = "output", [SECOND] = "second output", [OUTPUT_COUNT] = "count"};
    const struct contender *contender = entry->contender;
    if (works_on_host(contender, &entry->job))
        job_upload(&entry->job, OUTPUT, OUTPUT_COUNT);
    for (enum role role = OUTPUT; role < ROLE_COUNT && !*entry->timing->error; role++) {
        const struct array *array = &entry->job.arrays[role];
        if (array->type &&
            array->right_digest != (contender->digest ? contender->digest(entry->state, role)
                                                      : checker_digest(checker, array)))
            (void)snprintf(entry->timing->error, sizeof entry->timing->error, "WRONG %s",
                           names[role]);
    }
}

static void run_checked(const struct checker *checker, struct entry *entry)
{
    const struct contender *contender = entry->contender;
    bool has_outputs = contender->kind != FLOOR && contender->kind != EMPTY_LAUNCH;
    if (has_outputs && !contender->digest)
        checker_spoil(checker, &entry->job);
    if (works_on_host(contender, &entry->job))
        job_download(&entry->job, OUTPUT, OUTPUT_COUNT);
    entry->spent_ns = 0;
    run_once(entry);
    if (has_outputs)
        check_outputs(checker, entry);
}

/* The first run of a turn pays for the switch from another contender, so later ones replace it. */
static void take_turn(struct entry *entry, double allowed_ns, size_t allowed_runs)
{
    struct timing *timing = entry->timing;
    size_t next = timing->runs;
    entry->samples[timing->runs++] = run_once(entry);
    while (entry->spent_ns < allowed_ns && next < allowed_runs && !*timing->error) {
        entry->samples[next++] = run_once(entry);
        timing->runs = next;
    }
}

static int compare_times(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void time_in_turns(const struct session *session, struct entry *entries, size_t count)
{
    for (size_t round = 1; round <= session->rounds; round++)
        for (struct entry *entry = entries; entry < entries + count; entry++)
            if (!*entry->timing->error && entry->timing->runs < MAX_SAMPLES &&
                entry->spent_ns <= OVERDRAFT * session->budget_ns)
                take_turn(entry, session->budget_ns * (double)round / (double)session->rounds,
                          MAX_SAMPLES * round / session->rounds);
    for (struct entry *entry = entries; entry < entries + count; entry++) {
        struct timing *timing = entry->timing;
        double scale = entry->contender->kind == FLOOR ? floor_scale(entry->state) : 1;
        qsort(entry->samples, timing->runs, sizeof *entry->samples, compare_times);
        timing->least_ns = entry->samples[0] * scale;
        timing->median_ns = entry->samples[timing->runs / 2] * scale;
    }
}

static bool applies(const struct contender *contender, const struct job *job)
{
    if (job->workload.start != START_RUNNING)
        return contender->kind == OWN || contender->kind == OPENCL_PEER;
    return contender->kind != CUDA_PEER || job->workload.interface != CALL_HOST;
}

static void prepare(const struct session *session, struct job *job)
{
    bool needs_host = false;
    for (size_t i = 0; i < session->contender_count; i++)
        needs_host |= works_on_host(session->contenders[i], job);
    job_allocate(job, needs_host);
    for (enum role role = INPUT; role < OUTPUT; role++)
        if (job->arrays[role].type)
            checker_fill(&session->checker, &job->arrays[role]);
    if (needs_host)
        job_download(job, INPUT, DEVICE_COUNT);
    checker_solve(&session->checker, job);
}

static void compete(const struct session *session, const struct job *job, struct result *result)
{
    struct entry *entries = allocate(session->contender_count * sizeof *entries);
    struct entry *end = entries;
    for (size_t i = 0; i < session->contender_count; i++) {
        const struct contender *contender = end->contender = session->contenders[i];
        end->job = *job;
        if (contender->kind == OPENCL_PEER)
            end->job.queue = session->device.queue;
        end->state = applies(contender, job) ? contender->open(&end->job) : NULL;
        if (!end->state)
            continue;
        end->timing = &result->timings[result->timing_count++];
        end->timing->contender = contender;
        run_checked(&session->checker, end);
        end->timing->first_ns = end->spent_ns;
        end->spent_ns = 0;
        end++;
    }
    if (job->workload.start == START_RUNNING)
        time_in_turns(session, entries, result->timing_count);
    for (struct entry *entry = entries; entry < end; entry++) {
        struct timing *timing = entry->timing;
        if (entry->contender->kind == OWN && !*timing->error) {
            /* Once more, since a repeated call reuses scratch and so may go wrong differently. */
            run_checked(&session->checker, entry);
            result->scratch_bytes = own_scratch_bytes(entry->state);
        }
        if (job->workload.start != START_RUNNING && !*timing->error) {
            timing->median_ns = timing->least_ns = first_call_spawn(entry->contender, job);
            timing->runs = 1;
        }
        entry->contender->close(entry->state);
    }
    free(entries);
}

struct result measure(const struct session *session, const struct workload *workload, size_t size)
{
    const struct device *device = &session->device;
    struct job job = job_plan(workload, size, device);
    job.device_clock = session->stopwatch == STOPWATCH_AUTO
                           ? !device->is_cpu && job.count >= SHORTEST_DEVICE_TIMED_JOB
                           : session->stopwatch == STOPWATCH_DEVICE;
    job.device_clock &= workload->interface != CALL_HOST && workload->start == START_RUNNING;
    struct result result = {.name = workload->name, .size = size, .device_clock = job.device_clock};
    if (!job_fits(&job)) {
        result.skipped = "too large for this device";
        return result;
    }
    job.queue = device_queue(
        device, (job.device_clock ? CL_QUEUE_PROFILING_ENABLE : 0) |
                    (workload->out_of_order ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0));
    if (!job.queue) {
        result.skipped = "the device has no such queue";
        return result;
    }
    prepare(session, &job);
    result.bytes = job_bytes_read(&job) + job_bytes_written(&job);
    compete(session, &job, &result);
    job_release(&job);
    must(clReleaseCommandQueue(job.queue));
    return result;
}
