/* Kernels of 1, 5 and 20 ms in one flush, the second held back by a user event. The truth is the
 * GPU's %globaltimer on NVIDIA, and elsewhere two flags that the kernel writes to host memory. */
#include "bench/layer/truth.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>

enum { KERNELS = 3, ITEMS = 256, PAGE = 4096, TRIAL_TURNS = 500, ROUNDS = 100, MOST_TRIES = 50 };
#define GATE_NS (10 * MILLISECOND)
#define NAP_NS (20 * MICROSECOND)
#define LONGEST_BLINK_NS (200 * MICROSECOND)

/* One group, so that its barriers frame all the work, and one short loop, for llvmpipe. */
static const char flagging_source[] =
    "#define STIR x = (x ^ (x >> 7)) * 2654435761u;\n"
    "#define STIR4 STIR STIR STIR STIR\n"
    "kernel void work(volatile global ulong *flags, uint turns) {\n"
    "    uint x = get_local_id(0) + 1;\n"
    "    if (x == 1) flags[0] = 1;\n"
    "    barrier(CLK_GLOBAL_MEM_FENCE);\n"
    "    for (uint i = 0; i < turns; i++) { STIR4 STIR4 STIR4 STIR4 }\n"
    "    if (x == 0) flags[2] = 1;\n"
    "    barrier(CLK_GLOBAL_MEM_FENCE);\n"
    "    if (get_local_id(0) == 0) flags[1] = 1;\n"
    "}\n";

static const char timing_source[] =
    "ulong now(void) { ulong t; asm volatile(\"mov.u64 %0, %%globaltimer;\" : \"=l\"(t)); return "
    "t; }\n"
    "kernel void work(global ulong *flags, uint turns) {\n"
    "    ulong began = now(), t = began;\n"
    "    while (t - began < turns * 1000ul) t = now();\n"
    "    if (get_local_id(0) == 0) { flags[0] = began; flags[1] = t; }\n"
    "}\n";

struct trial {
    volatile cl_ulong *flags[KERNELS];
    cl_mem buffers[KERNELS];
    cl_ulong truth[KERNELS][2];
    cl_ulong reported[KERNELS];
    cl_ulong enqueue_ns;
    int repeats;
    bool was_missed; /* the watcher was not running when a flag changed */
};

/* It naps, since a spinning thread would take a core from the driver, or wait long for one. */
static void *watch_flags(void *data)
{
    struct trial *trial = data;
    prctl(PR_SET_TIMERSLACK, 1);
    cl_ulong looked = host_now();
    for (int k = 0; k < KERNELS; k++) {
        for (int flag = 0; flag < 2; flag++) {
            for (cl_ulong now = host_now(); !trial->flags[k][flag]; now = host_now()) {
                looked = now;
                host_sleep(NAP_NS);
            }
            trial->truth[k][flag] = host_now();
            trial->was_missed |= trial->truth[k][flag] - looked > LONGEST_BLINK_NS;
        }
    }
    return NULL;
}

static void run_once(cl_kernel kernel, const cl_uint turns[KERNELS], struct trial *trial)
{
    pthread_t watcher = 0;
    trial->was_missed = false;
    for (int k = 0; k < KERNELS; k++)
        trial->flags[k][0] = trial->flags[k][1] = 0;
    if (!is_nvidia)
        must(pthread_create(&watcher, NULL, watch_flags, trial));

    cl_event events[KERNELS];
    cl_event gate = rig_gate();
    cl_ulong began = host_now();
    for (int k = 0; k < KERNELS; k++) {
        must(clSetKernelArg(kernel, 0, sizeof(cl_mem), &trial->buffers[k]));
        must(clSetKernelArg(kernel, 1, sizeof(cl_uint), &turns[k]));
        events[k] = rig_launch(kernel, ITEMS, ITEMS, k == 1 ? gate : NULL);
    }
    must(clFlush(rig.queue));
    trial->enqueue_ns = host_now() - began;
    host_sleep(GATE_NS);
    must(clSetUserEventStatus(gate, CL_COMPLETE));
    must(clWaitForEvents(KERNELS, events));

    if (!is_nvidia)
        pthread_join(watcher, NULL);
    for (int k = 0; k < KERNELS; k++) {
        trial->reported[k] = rig_time(events[k], CL_PROFILING_COMMAND_END) -
                             rig_time(events[k], CL_PROFILING_COMMAND_START);
        if (is_nvidia)
            must(clEnqueueReadBuffer(rig.queue, trial->buffers[k], CL_TRUE, 0,
                                     sizeof trial->truth[k], trial->truth[k], 0, NULL, NULL));
        must(clReleaseEvent(events[k]));
    }
    must(clReleaseEvent(gate));
}

/* A run whose truth is unknown says nothing, whatever was reported. */
static void run_trial(cl_kernel kernel, const cl_uint turns[KERNELS], struct trial *trial)
{
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        run_once(kernel, turns, trial);
        if (!trial->was_missed)
            return;
        trial->repeats++;
    }
    (void)fputs("the machine is too busy to watch the kernels' flags\n", stderr);
    exit(2);
}

static double true_ms(const struct trial *trial, int k)
{
    return (double)(trial->truth[k][1] - trial->truth[k][0]) / 1e6;
}

static int by_size(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

bool check_kernels(void)
{
    static const double wanted_ms[KERNELS] = {1, 5, 20};
    cl_kernel kernel = rig_build(is_nvidia ? timing_source : flagging_source, "work", NULL);
    struct trial trial = {0};
    char *pages = aligned_alloc(PAGE, (size_t)KERNELS * PAGE);
    for (int k = 0; k < KERNELS; k++) {
        trial.flags[k] = (cl_ulong *)(pages + (size_t)k * PAGE);
        trial.buffers[k] =
            clCreateBuffer(rig.context, CL_MEM_USE_HOST_PTR, PAGE, (void *)trial.flags[k], NULL);
    }
    cl_uint turns[KERNELS] = {TRIAL_TURNS, TRIAL_TURNS, TRIAL_TURNS};
    for (int warm_up = 0; warm_up < 3; warm_up++) {
        run_trial(kernel, turns, &trial);
        double turns_per_ms = turns[2] / (true_ms(&trial, 2) + 0.01);
        for (int k = 0; k < KERNELS; k++)
            turns[k] = (cl_uint)(wanted_ms[k] * turns_per_ms);
    }

    double errors[KERNELS][ROUNDS];
    int hits[KERNELS] = {0};
    cl_ulong longest_enqueue = 0;
    for (int round = 0; round < ROUNDS; round++) {
        run_trial(kernel, turns, &trial);
        if (trial.enqueue_ns > longest_enqueue)
            longest_enqueue = trial.enqueue_ns;
        for (int k = 0; k < KERNELS; k++) {
            double error = (double)trial.reported[k] / 1e6 - true_ms(&trial, k);
            hits[k] += (error < 0 ? -error : error) <= 1 + 0.02 * true_ms(&trial, k);
            errors[k][round] = error;
        }
    }
    bool good = true;
    for (int k = 0; k < KERNELS; k++) {
        qsort(errors[k], ROUNDS, sizeof(double), by_size);
        printf(
            "kernel of %4.1f ms: within 1 ms + 2%% in %d of %d; error %+.3f ms (%+.3f to %+.3f)\n",
            true_ms(&trial, k), hits[k], ROUNDS, errors[k][ROUNDS / 2], errors[k][0],
            errors[k][ROUNDS - 1]);
        good &= hits[k] == ROUNDS;
        must(clReleaseMemObject(trial.buffers[k]));
    }
    printf("three enqueues and a flush, with the gate shut: at most %.3f ms\n",
           (double)longest_enqueue / 1e6);
    printf("runs repeated because the watcher missed a flag: %d\n", trial.repeats);
    must(clReleaseKernel(kernel));
    free(pages);
    return good;
}
