/* What each driver gets wrong, and what is done about it. docs/timing.md says the same in words. */
#include "runtime/time/strategy.h"

#include <fnmatch.h>
#include <stdlib.h>

#define HOST_CLOCK(id) .has_host_clock = true, .host_clock = (id)
#define MEASURED .trust = TRUST_MEASURED, .markers_are_true = true

/* PoCL and Intel's CPU runtime time only the empty command that closes a command buffer. */
#define COMMAND_BUFFER_ENDS_RIGHT [COMMAND_COMMAND_BUFFER] = METHOD_LEAD | METHOD_START_MAY_BE_LATE
#define POCL_CANCELS (QUIRK_CANCEL_NEEDS_EVENT | QUIRK_CANCEL_DROPS_CALLBACKS)
#define POCL_CPU(more_quirks)                                                                      \
    {                                                                                              \
        MEASURED, .methods = {COMMAND_BUFFER_ENDS_RIGHT},                                          \
                  .quirks = QUIRK_COMPLETE_IS_END | (more_quirks), HOST_CLOCK(CLOCK_MONOTONIC_RAW) \
    }

static const struct strategy unknown = {.quirks = QUIRKS_ALWAYS_ANSWERS | QUIRK_DEFERS_ENQUEUES};

static const struct strategy pocl_3 = POCL_CPU(POCL_CANCELS);
static const struct strategy pocl_6 = POCL_CPU(POCL_CANCELS | QUIRK_SKIPS_BARE_SVM_MAPS);
static const struct strategy pocl_7 = POCL_CPU(0);
static const struct strategy pocl_old = {.quirks = POCL_CANCELS};

/* START counts from a CUDA event that ran up to 2 ms after the driver read the host's clock. By
 * default nothing completes until somebody waits, so there must be no trail. */
#define POCL_CUDA(more_quirks)                                                                     \
    {                                                                                              \
        .trust = TRUST_SOURCE, .markers_are_true = true, .methods = {COMMAND_BUFFER_ENDS_RIGHT},   \
        .always = METHOD_QUEUED_MAY_BE_LATE,                                                       \
        .quirks =                                                                                  \
            QUIRK_COMPLETE_IS_END | QUIRK_FLOAT_START | QUIRK_ANSWERS_TOO_SOON | (more_quirks)     \
    }
static const struct strategy pocl_cuda = POCL_CUDA(QUIRK_COMPLETES_IN_WAITS);
static const struct strategy pocl_cuda_with_threads = POCL_CUDA(0);

/* Kernels, reads and writes are on the server's clock, and the rest on the client's. */
static const struct strategy pocl_remote = {MEASURED, .always = METHOD_HOST,
                                            .quirks = POCL_CANCELS | QUIRK_COMPLETE_IS_END |
                                                      QUIRK_KERNEL_LENGTHS_ONLY};

static const struct strategy intel_cpu = {
    MEASURED,
    .methods = {COMMAND_BUFFER_ENDS_RIGHT, [COMMAND_MARKER] = METHOD_QUEUED_BY_TIMER,
                [COMMAND_BARRIER] = METHOD_QUEUED_BY_TIMER},
    HOST_CLOCK(CLOCK_MONOTONIC)};

/* Markers are stamped on the host, before earlier work has ended. Queues share one engine, so maps,
 * which need none, get no copy in front. The driver derives every stamp from the timer query,
 * so if that fails the host's clock is used. */
static const struct strategy intel_gpu = {.trust = TRUST_SOURCE,
                                          .methods = {[COMMAND_COMMAND_BUFFER] = METHOD_BRACKET,
                                                      [COMMAND_MARKER] = METHOD_LEAD,
                                                      [COMMAND_BARRIER] = METHOD_LEAD},
                                          .without_timers = METHOD_HOST,
                                          .quirks = QUIRK_ANSWERS_TOO_SOON};

/* A command that gives the GPU nothing to do has zeros, or an earlier command's times. */
#define NVIDIA_QUIRKS                                                                              \
    (QUIRK_COMPLETE_IS_END | QUIRK_DEFERS_ENQUEUES | QUIRK_WAITING_MARKERS_UNTIMED)
static const struct strategy nvidia_580 = {
    MEASURED,
    .methods = {[COMMAND_PLACEMENT] = METHOD_LEAD,
                [COMMAND_SHARING] = METHOD_BRACKET,
                [COMMAND_COMMAND_BUFFER] = METHOD_CHECK | METHOD_BRACKET,
                [COMMAND_BARRIER] = METHOD_LEAD},
    .quirks = NVIDIA_QUIRKS};
static const struct strategy nvidia = {.quirks = NVIDIA_QUIRKS};

/* A command that gives the GPU nothing to do takes the END of the one before it in its batch, or
 * else of the one after it (ROCclr's updateCommandsState). A copy in front makes that the right
 * one. */
static const struct strategy rocm = {.trust = TRUST_SOURCE,
                                     .methods = {[COMMAND_PLACEMENT] = METHOD_BRACKET,
                                                 [COMMAND_SHARING] = METHOD_BRACKET,
                                                 [COMMAND_MARKER] = METHOD_LEAD,
                                                 [COMMAND_BARRIER] = METHOD_LEAD},
                                     .quirks = QUIRK_COMPLETE_IS_END | QUIRK_TIMER_SKIPS_SUSPEND};

/* Up to Mesa 23.1 every event has the times 0, 1, 2, 3, 3. A GPU's commands complete together, at
 * the end of their batch. */
#define OLD_RUSTICL                                                                                \
    (QUIRKS_ALWAYS_ANSWERS | QUIRK_STATUS_DEADLOCKS | QUIRK_FINISH_SKIPS_FLUSHED |                 \
     QUIRK_CANCEL_DROPS_CALLBACKS)
static const struct strategy old_rusticl_cpu = {MEASURED, .always = METHOD_HOST,
                                                .quirks = OLD_RUSTICL | QUIRK_SYNCHRONOUS};
static const struct strategy old_rusticl_gpu = {MEASURED, .always = METHOD_HOST | METHOD_OWN_BATCH,
                                                .quirks = OLD_RUSTICL};

/* Later ones put a timestamp query on each side of a command. A GPU runs the first of them only
 * when the CPU has done its part of a transfer. */
#define RUSTICL                                                                                    \
    .trust = TRUST_SOURCE, .markers_are_true = true,                                               \
    .quirks = QUIRKS_ALWAYS_ANSWERS | QUIRK_QUERIES_BLOCK | QUIRK_COMPLETE_IS_END
static const struct strategy rusticl_cpu = {RUSTICL};
static const struct strategy rusticl_gpu = {
    RUSTICL, .methods = {[COMMAND_TRANSFER] = METHOD_LEAD | METHOD_START_MAY_BE_LATE,
                         [COMMAND_PLACEMENT] = METHOD_LEAD | METHOD_START_MAY_BE_LATE}};

/* Without VK_EXT_calibrated_timestamps it has no timers, and gives commands their batch's times. */
static const struct strategy clvk = {
    .trust = TRUST_SOURCE, .markers_are_true = true, .without_timers = METHOD_OWN_BATCH};

/* A simulator, which would report our own commands among the program's. */
static const struct strategy oclgrind = {
    MEASURED, .quirks = QUIRKS_ALWAYS_ANSWERS | QUIRK_COMPLETE_IS_END, HOST_CLOCK(CLOCK_REALTIME)};

#define POCL "Portable Computing Language"
#define CPU CL_DEVICE_TYPE_CPU
#define GPU CL_DEVICE_TYPE_GPU
#define ANY CL_DEVICE_TYPE_ALL

/* Names are shell patterns. The first row that matches applies. */
static const struct {
    const char *platform_name;
    const char *driver_version;
    const char *device_name;
    const char *device_version;
    cl_device_type device_type;
    const struct strategy *strategy;
} known_drivers[] = {
    {POCL, "*", "*", "*pocl-remote*", ANY, &pocl_remote},
    {POCL, "3.1*", "*", "*", CPU, &pocl_3},
    {POCL, "6.0*", "*", "*", CPU, &pocl_6},
    {POCL, "7.1*", "cpu*", "*", CPU, &pocl_7},
    {POCL, "*", "*", "*CUDA*", GPU, &pocl_cuda},
    {POCL, "[1-6].*", "*", "*", ANY, &pocl_old},
    {"Intel(R) OpenCL", "2026.*", "*", "*", CPU, &intel_cpu},
    {"Intel(R) OpenCL*Graphics", "*", "*", "*", GPU, &intel_gpu},
    {"NVIDIA CUDA", "580.*", "*", "*", GPU, &nvidia_580},
    {"NVIDIA CUDA", "*", "*", "*", GPU, &nvidia},
    {"AMD Accelerated Parallel Processing", "*(HSA*", "*", "*", GPU, &rocm},
    {"rusticl", "22.*", "llvmpipe*", "*", ANY, &old_rusticl_cpu},
    {"rusticl", "23.[01].*", "llvmpipe*", "*", ANY, &old_rusticl_cpu},
    {"rusticl", "22.*", "*", "*", ANY, &old_rusticl_gpu},
    {"rusticl", "23.[01].*", "*", "*", ANY, &old_rusticl_gpu},
    {"rusticl", "*", "llvmpipe*", "*", ANY, &rusticl_cpu},
    {"rusticl", "*", "*", "*", ANY, &rusticl_gpu},
    {"clvk", "*", "*", "*", ANY, &clvk},
    {"Oclgrind", "*", "*", "*", ANY, &oclgrind},
};

/* The driver reads this setting in the same way. */
static const struct strategy *as_configured(const struct strategy *strategy)
{
    const char *no_threads = getenv("POCL_CUDA_DISABLE_QUEUE_THREADS");
    return strategy == &pocl_cuda && no_threads && *no_threads != '1' ? &pocl_cuda_with_threads
                                                                      : strategy;
}

const struct strategy *strategy_of_driver(const struct driver_identity *identity)
{
    for (size_t i = 0; i < sizeof known_drivers / sizeof *known_drivers; i++) {
        if ((identity->device_type & known_drivers[i].device_type) &&
            fnmatch(known_drivers[i].platform_name, identity->platform_name, 0) == 0 &&
            fnmatch(known_drivers[i].driver_version, identity->driver_version, 0) == 0 &&
            fnmatch(known_drivers[i].device_name, identity->device_name, 0) == 0 &&
            fnmatch(known_drivers[i].device_version, identity->device_version, 0) == 0)
            return as_configured(known_drivers[i].strategy);
    }
    return &unknown;
}
