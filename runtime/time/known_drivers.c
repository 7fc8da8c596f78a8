/* The drivers whose timing has been measured. docs/timing.md lists what each gets wrong. */
#include "runtime/time/strategy.h"

#include <fnmatch.h>

/* PoCL and Intel's CPU runtime time only the empty command that closes a command buffer. */
#define COMMAND_BUFFER_ENDS_RIGHT [COMMAND_COMMAND_BUFFER] = METHOD_LEAD | METHOD_START_IS_WRONG
#define HOST_CLOCK(id) .has_host_clock = true, .host_clock = (id)
#define POCL(extra_quirks)                                                                         \
    {                                                                                              \
        .methods = {COMMAND_BUFFER_ENDS_RIGHT}, .quirks = QUIRK_COMPLETE_IS_END | (extra_quirks),  \
        HOST_CLOCK(CLOCK_MONOTONIC_RAW)                                                            \
    }

/* Names are shell patterns. The first row that matches applies. */
static const struct {
    const char *platform_name;
    const char *driver_version;
    const char *device_name;
    cl_device_type device_type;
    struct strategy strategy;
} known_drivers[] = {
    {"Portable Computing Language", "[1-6].*", "*", CL_DEVICE_TYPE_CPU,
     POCL(QUIRK_CANCEL_NEEDS_EVENT | QUIRK_CANCEL_DROPS_CALLBACKS)},
    {"Portable Computing Language", "7.*", "cpu*", CL_DEVICE_TYPE_CPU, POCL(0)},

    {"Intel(R) OpenCL",
     "202[6-9].*",
     "*",
     CL_DEVICE_TYPE_CPU,
     {.methods = {COMMAND_BUFFER_ENDS_RIGHT, [COMMAND_MARKER] = METHOD_QUEUED_BY_TIMER,
                  [COMMAND_BARRIER] = METHOD_QUEUED_BY_TIMER},
      HOST_CLOCK(CLOCK_MONOTONIC)}},

    /* A command that gives the GPU nothing to do has zeros, or an earlier command's times. */
    {"NVIDIA CUDA",
     "*",
     "*",
     CL_DEVICE_TYPE_GPU,
     {.methods = {[COMMAND_PLACEMENT] = METHOD_LEAD,
                  [COMMAND_SHARING] = METHOD_LEAD | METHOD_TRAIL,
                  [COMMAND_COMMAND_BUFFER] = METHOD_CHECK | METHOD_LEAD | METHOD_TRAIL,
                  [COMMAND_BARRIER] = METHOD_LEAD},
      .quirks = QUIRK_COMPLETE_IS_END | QUIRK_DEFERS_ENQUEUES | QUIRK_WAITING_MARKERS_UNTIMED}},

    /* Every event has the times 0, 1, 2, 3, 3. */
    {"rusticl",
     "22.*",
     "llvmpipe*",
     CL_DEVICE_TYPE_ALL,
     {.methods = {METHOD_HOST | METHOD_LEAD, METHOD_HOST | METHOD_LEAD, METHOD_HOST | METHOD_LEAD,
                  METHOD_HOST | METHOD_LEAD, METHOD_HOST | METHOD_LEAD, METHOD_HOST, METHOD_HOST},
      .quirks = QUIRKS_ALWAYS_ANSWERS | QUIRK_SYNCHRONOUS | QUIRK_FINISH_SKIPS_FLUSHED |
                QUIRK_CANCEL_DROPS_CALLBACKS,
      HOST_CLOCK(CLOCK_MONOTONIC)}},

    /* A simulator, which would report a calibration's commands among the program's. */
    {"Oclgrind",
     "*",
     "*",
     CL_DEVICE_TYPE_ALL,
     {.quirks = QUIRKS_ALWAYS_ANSWERS | QUIRK_COMPLETE_IS_END, HOST_CLOCK(CLOCK_REALTIME)}},
};

const struct strategy *strategy_of_known_driver(const struct driver_identity *identity)
{
    for (size_t i = 0; i < sizeof known_drivers / sizeof *known_drivers; i++) {
        if ((identity->device_type & known_drivers[i].device_type) &&
            fnmatch(known_drivers[i].platform_name, identity->platform_name, 0) == 0 &&
            fnmatch(known_drivers[i].driver_version, identity->driver_version, 0) == 0 &&
            fnmatch(known_drivers[i].device_name, identity->device_name, 0) == 0)
            return &known_drivers[i].strategy;
    }
    return NULL;
}
