#include "cli/tune/trial.h"

#include "cli/doctor/isolate.h"
#include "cli/tune/save.h"
#include "runtime/primitives/sizes.h"

#include <math.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    /* Counts are odd, so that the last tile is never whole. */
    SHORT_COUNT = 1001,
    FIRST_COUNT = (1 << 16) - 1,
    /* A count grows until a call takes this long, which is far below any watchdog's limit. */
    LONG_CALL_MS = 10,
    BATCHES = 7,
    MOST_BATCH_CALLS = 64,
};

static pid_t command;
static volatile sig_atomic_t was_interrupted;

static void note_interrupt(int number)
{
    (void)number;
    static const char note[] = "\ncltick: confirming the gains so far; Ctrl-C again drops them\n";
    if (getpid() != command)
        _exit(EXIT_TROUBLE);
    was_interrupted = true;
    (void)!write(STDERR_FILENO, note, sizeof note - 1);
}

void trials_catch_interrupt(void)
{
    struct sigaction action = {.sa_handler = note_interrupt,
                               .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
    command = getpid();
    /* A shell keeps Ctrl-C from its background jobs by ignoring it. */
    if (signal(SIGINT, SIG_IGN) != SIG_IGN)
        (void)sigaction(SIGINT, &action, NULL);
}

bool trials_were_interrupted(void)
{
    return was_interrupted;
}

void library_check(const struct rig *rig, cl_int status)
{
    if (status)
        isolate_fail(RIG_FUNCTION(rig, cltickGetLastError)());
}

void bench_connect(const struct bench *bench, struct rig *rig)
{
    cl_uint platform_count = 0;
    rig_load(rig, bench->library);
    if (rig_select(rig, bench->device_number, &platform_count) <= bench->device_number)
        isolate_fail("the device has gone");
}

/* How much of an array a call of so many items can touch. */
static size_t bytes_used(const struct call *call, size_t count)
{
    return count * size_max(call->item_bytes, sizeof(cl_uint));
}

static struct call call_open(const struct trial *trial, struct rig *rig, size_t most_items)
{
    char *setting = shape_text(trial->workload->tune_case->algorithm, trial->shape, NULL);
    (void)setenv("CLTICK_TUNING", setting, 1);
    free(setting);
    /* Results are checked here, and a retreat to other kernels would hide a wrong shape. */
    (void)setenv("CLTICK_CHECK", "never", 1);
    bench_connect(trial->bench, rig);
    rig_open_queue(rig, 0);

    struct call call = {.rig = rig, .item_bytes = trial->workload->item_bytes};
    for (size_t a = 0; a < ARRAYS; a++) {
        cl_int status = CL_SUCCESS;
        size_t bytes = size_min(bytes_used(&call, most_items), trial->bench->bytes);
        call.buffers[a] =
            rig->cl.clCreateBuffer(rig->context, CL_MEM_READ_WRITE, bytes, NULL, &status);
        rig_check(status, "creating a buffer");
        if (a < INPUTS)
            rig_check(rig->cl.clEnqueueWriteBuffer(rig->queue, call.buffers[a], CL_TRUE, 0, bytes,
                                                   trial->bench->inputs[a], 0, NULL, NULL),
                      "writing a buffer");
    }
    return call;
}

/* The mean time of so many calls in a row. */
static double time_calls(const struct tune_case *tune_case, struct call call, size_t calls)
{
    cl_event last = NULL;
    cl_ulong began = host_now();
    for (size_t i = 1; i <= calls; i++) {
        call.event = i == calls ? &last : NULL;
        library_check(call.rig, tune_case->enqueue(&call));
    }
    rig_wait(call.rig, last);
    call.rig->cl.clReleaseEvent(last);
    return (double)(host_now() - began) / (double)calls;
}

static double least_time(const struct tune_case *tune_case, const struct call *call, size_t calls,
                         size_t batches)
{
    double least = time_calls(tune_case, *call, calls);
    for (size_t b = 1; b < batches; b++)
        least = fmin(least, time_calls(tune_case, *call, calls));
    return least;
}

/* Hashes the outputs of the call and of a short one, from the device if `call.rig` is set. */
static cl_ulong hash_results(const struct tune_case *tune_case, struct call call)
{
    const struct rig *rig = call.rig;
    const size_t counts[] = {call.count, SHORT_COUNT};
    cl_ulong hash = 0;
    for (size_t c = 0; c < 2; c++) {
        call.count = counts[c];
        size_t bytes = bytes_used(&call, call.count);
        for (size_t a = OUTPUT; a < ARRAYS; a++) {
            call.host[a] = checked(calloc(bytes, 1));
            if (rig)
                rig_check(rig->cl.clEnqueueWriteBuffer(rig->queue, call.buffers[a], CL_TRUE, 0,
                                                       bytes, call.host[a], 0, NULL, NULL),
                          "clearing a buffer");
        }
        if (rig)
            (void)time_calls(tune_case, call, 1);
        else
            tune_case->answer(&call);
        for (size_t a = OUTPUT; a < ARRAYS; a++) {
            if (rig)
                rig_check(rig->cl.clEnqueueReadBuffer(rig->queue, call.buffers[a], CL_TRUE, 0,
                                                      bytes, call.host[a], 0, NULL, NULL),
                          "reading a buffer");
            hash = XXH3_64bits_withSeed(call.host[a], bytes, hash);
            free(call.host[a]);
        }
    }
    return hash;
}

static json_t *measure(const void *subject)
{
    const struct trial *trial = subject;
    const struct workload *workload = trial->workload;
    const struct tune_case *tune_case = workload->tune_case;
    size_t most = trial->bench->bytes / size_max(workload->item_bytes, sizeof(cl_uint));
    struct rig rig;
    struct call call = call_open(trial, &rig, workload->count ? workload->count : most);

    const double long_call = (double)(LONG_CALL_MS * MILLISECOND);
    call.count = workload->count ? workload->count : FIRST_COUNT;
    double time = least_time(tune_case, &call, 1, 3);
    while (!workload->count && time < long_call && 2 * call.count < most) {
        call.count = 2 * call.count + 1;
        time = least_time(tune_case, &call, 1, 3);
    }
    size_t calls = size_min((size_t)(long_call / time) + 1, MOST_BATCH_CALLS);
    time = least_time(tune_case, &call, calls, BATCHES);
    return json_pack("{sf sI sI}", "nanoseconds", time, "count", (json_int_t)call.count, "hash",
                     (json_int_t)hash_results(tune_case, call));
}

bool trial_run(struct trial *trial)
{
    struct workload *workload = trial->workload;
    bool began_after_interrupt = was_interrupted;
    json_t *result = isolate(measure, trial);
    /* A child that Ctrl-C ended says nothing about its shape. */
    if (was_interrupted && !began_after_interrupt) {
        json_decref(result);
        result = isolate(measure, trial);
    }
    const char *error = json_string_value(json_object_get(result, "error"));
    if (!error && !workload->answer) {
        workload->count = (size_t)json_integer_value(json_object_get(result, "count"));
        struct call call = {.count = workload->count, .item_bytes = workload->item_bytes};
        memcpy(call.host, trial->bench->inputs, sizeof trial->bench->inputs);
        workload->answer = hash_results(workload->tune_case, call);
    }
    if (!error && (cl_ulong)json_integer_value(json_object_get(result, "hash")) != workload->answer)
        error = "wrong results";
    trial->nanoseconds = json_real_value(json_object_get(result, "nanoseconds"));
    (void)snprintf(trial->error, sizeof trial->error, "%s", error ? error : "");
    json_decref(result);
    return !error;
}

static json_t *build(const void *subject)
{
    const struct trial *trial = subject;
    struct rig rig;
    struct call call = call_open(trial, &rig, FIRST_COUNT);
    call.count = FIRST_COUNT;
    (void)time_calls(trial->workload->tune_case, call, 1);
    return NULL;
}

void trials_build(const struct trial *trials, size_t count)
{
    (void)fflush(stdout);
    /* What goes wrong here goes wrong again when the trial is run, and is reported then. */
    for (size_t t = 0; t < count && count > 1; t++) {
        if (fork() == 0) {
            (void)isolate(build, &trials[t]);
            _exit(EXIT_SUCCESS);
        }
    }
    while (wait(NULL) > 0)
        ;
}
