#include "bench/check.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

EMBED_SOURCE(reference_source,
             SOURCE_FILE("items.h") SOURCE_FILE("reference.h") SOURCE_FILE("reference.cl"));

enum { MAX_WORK_ITEMS = 1 << 16, SHORTEST_CHUNK = 256, MOST_SPOILS = 64 };
enum { RESULT_BYTES = MAX_WORK_ITEMS * sizeof(struct progress) };

#define SET_ARGUMENT(kernel, index, value)                                                         \
    must(clSetKernelArg(kernel, index, sizeof(value), &(value)))

void checker_init(struct checker *checker, const struct device *device)
{
    cl_program program = device_program(device, reference_source);
    *checker = (struct checker){.device = device,
                                .fill = rig_kernel(program, "fill", NULL),
                                .digest = rig_kernel(program, "digest", NULL),
                                .walk = rig_kernel(program, "walk", NULL),
                                .results = rig_buffer(RESULT_BYTES),
                                .host_results = allocate(RESULT_BYTES)};
    must(clReleaseProgram(program));
}

void checker_finish(struct checker *checker)
{
    must(clReleaseKernel(checker->fill));
    must(clReleaseKernel(checker->digest));
    must(clReleaseKernel(checker->walk));
    must(clReleaseMemObject(checker->results));
    free(checker->host_results);
}

static size_t chunks_for(size_t count, size_t most)
{
    size_t chunks = count / SHORTEST_CHUNK + 1;
    return chunks < most ? chunks : most;
}

/* Returns how many work-items ran: at least as many as were asked for. */
static size_t launch(const struct checker *checker, cl_kernel kernel, size_t work_items)
{
    size_t local = checker->device->group_size, global = (work_items + local - 1) / local * local;
    must(clEnqueueNDRangeKernel(checker->device->queue, kernel, 1, NULL, &global, &local, 0, NULL,
                                NULL));
    must(clFinish(checker->device->queue));
    return global;
}

static void read_results(const struct checker *checker, size_t bytes)
{
    must(clEnqueueReadBuffer(checker->device->queue, checker->results, CL_TRUE, 0, bytes,
                             checker->host_results, 0, NULL, NULL));
}

void checker_fill(const struct checker *checker, const struct array *array)
{
    SET_ARGUMENT(checker->fill, 0, array->buffer);
    SET_ARGUMENT(checker->fill, 1, array->view);
    SET_ARGUMENT(checker->fill, 2, array->source);
    launch(checker, checker->fill, chunks_for(array->view.count, MAX_WORK_ITEMS));
}

uint64_t checker_digest(const struct checker *checker, const struct array *array)
{
    SET_ARGUMENT(checker->digest, 0, array->buffer);
    SET_ARGUMENT(checker->digest, 1, array->view);
    SET_ARGUMENT(checker->digest, 2, array->rule);
    SET_ARGUMENT(checker->digest, 3, checker->results);
    size_t count = launch(checker, checker->digest, chunks_for(array->view.count, MAX_WORK_ITEMS));
    read_results(checker, count * sizeof(uint64_t));
    uint64_t digest = 0;
    for (size_t i = 0; i < count; i++)
        digest += ((const uint64_t *)checker->host_results)[i];
    return digest;
}

static void walk(const struct checker *checker, const struct problem *problem, cl_ulong state_count)
{
    size_t bytes = state_count * sizeof(struct progress);
    must(clEnqueueWriteBuffer(checker->device->queue, checker->results, CL_TRUE, 0, bytes,
                              checker->host_results, 0, NULL, NULL));
    SET_ARGUMENT(checker->walk, 0, *problem);
    SET_ARGUMENT(checker->walk, 1, checker->results);
    SET_ARGUMENT(checker->walk, 2, state_count);
    launch(checker, checker->walk, state_count);
    read_results(checker, bytes);
}

/* Replaces what each chunk came to alone with the state in which it really starts. */
static uint64_t chain(const struct problem *problem, struct progress *states, size_t state_count)
{
    struct progress before = {0};
    for (size_t component = 0; component < problem->output.width; component++) {
        before = (struct progress){0};
        for (size_t i = component; i < state_count; i += problem->output.width) {
            struct progress alone = states[i];
            states[i] = before;
            before.picked += alone.picked;
            before.has_value &= !alone.restarted;
            if (alone.has_value)
                progress_add(&before, problem, alone.value, alone.index);
        }
    }
    return before.picked;
}

static struct problem problem_of(const struct job *job)
{
    const struct workload *w = &job->workload;
    bool own_keys = w->primitive == UNIQUE || w->primitive == RUN_LENGTH;
    struct problem problem = {.primitive = w->primitive,
                              .op = w->op,
                              .exclusive = w->exclusive,
                              .to_indices = w->to_indices,
                              .bin_width = job->bin_width,
                              .count = job->count,
                              .top_k = w->top_k,
                              .rows = job->arrays[OUTPUT].rule.rows,
                              .input = job->arrays[INPUT].source,
                              .keys = job->arrays[own_keys ? INPUT : COMPANION].source,
                              .output = job->arrays[OUTPUT].view,
                              .second = job->arrays[SECOND].view};
    problem.length = job->length;
    problem.inner = job->inner;
    if (w->primitive == SEGMENTED_REDUCE || w->primitive == REDUCE_ROWS ||
        w->primitive == SCAN_ROWS)
        problem.keys.pattern = SEGMENT_NUMBERS;
    return problem;
}

void checker_solve(const struct checker *checker, struct job *job)
{
    struct array *output = &job->arrays[OUTPUT], *second = &job->arrays[SECOND];
    struct array *count = &job->arrays[OUTPUT_COUNT];
    struct problem problem = problem_of(job);
    size_t chunks = chunks_for(job->count, MAX_WORK_ITEMS / problem.output.width);
    size_t state_count = chunks * problem.output.width;
    problem.chunk_length = job->count / chunks + 1;

    struct progress *states = memset(checker->host_results, 0, state_count * sizeof *states);
    uint64_t picked = 0;
    if (problem.primitive < SORT || workload_folds(&job->workload)) {
        walk(checker, &problem, state_count);
        picked = chain(&problem, states, state_count);
    }
    walk(checker, &problem, state_count);
    for (size_t i = 0; i < state_count; i++) {
        output->right_digest += states[i].output_digest;
        second->right_digest += states[i].second_digest;
    }
    if (count->type) {
        count->right_digest = digest_term(&count->view, 0, 0, picked);
        output->view.count = picked;
        second->view.count = problem.primitive == PARTITION ? job->count - picked : picked;
    }
}

/* Random contents must fail the check. A short output can be right by chance, but not every time.
 */
static void spoil(const struct checker *checker, const struct array *output)
{
    struct array noise = *output;
    noise.view.kind = UNSIGNED;
    for (uint64_t attempt = 0; attempt < MOST_SPOILS; attempt++) {
        noise.source = (struct source){.seed = UINT64_MAX / 3 + attempt};
        checker_fill(checker, &noise);
        if (checker_digest(checker, output) != output->right_digest)
            return;
    }
    errx(1, "results cannot be checked: %s does not run the benchmark's own kernels properly",
         checker->device->name);
}

void checker_spoil(const struct checker *checker, const struct job *job)
{
    for (enum role role = OUTPUT; role < ROLE_COUNT; role++)
        if (job->arrays[role].type && job->arrays[role].view.count > 0)
            spoil(checker, &job->arrays[role]);
}
