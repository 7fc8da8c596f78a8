/* Real drivers, as their source or a run showed them. docs/timing.md says which is which. */
#include "tests/fake_driver/fake.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ROCclr: VirtualGPU::updateCommandsState, Command's constructor and HostQueue::terminate. */
#define ROCM                                                                                       \
    .platform_name = "AMD Accelerated Parallel Processing",                                        \
    .driver_version = "3635.0 (HSA1.1,LC)",                                                        \
    .faults = {[FAKE_MARKER] = FAKE_BORROWED, [FAKE_BARRIER] = FAKE_BORROWED},                     \
    .completes_in_batches = true, .release_waits = true, .frees_contexts = true,                   \
    .has_timers = true
#define RUSTICL .platform_name = "rusticl", .always_answers = true
#define POCL .platform_name = "Portable Computing Language"

static const struct {
    const char *name;
    struct fake_script script;
} personalities[] = {
    {"unknown", {.has_timers = true}},
    {"rocm", {ROCM}},
    /* The host's stamps are on CLOCK_MONOTONIC and the GPU's on CLOCK_BOOTTIME. */
    {"rocm-suspended",
     {ROCM, .host_stamp_offset_ns = -600000000000, .timer_offset_ns = -600000000000}},
    /* compute-runtime: Event::submitCommand stamps a marker on the CPU, and releaseQueue waits. */
    {"intel-gpu",
     {.platform_name = "Intel(R) OpenCL Graphics",
      .driver_version = "22.43.24595",
      .faults = {[FAKE_KERNEL] = FAKE_START_BEFORE_SUBMIT,
                 [FAKE_MARKER] = FAKE_EARLY,
                 [FAKE_BARRIER] = FAKE_EARLY},
      .has_one_engine = true,
      .release_waits = true,
      .is_eager = true,
      .has_timers = true,
      .bytes_per_ns = 20}},
    /* Mesa's core/event.rs and core/queue.rs, before and after they gained timestamps. */
    {"rusticl-23.1",
     {RUSTICL, .driver_version = "23.1.9", .device_name = "AMD Radeon Graphics",
      .faults = FAKE_EVERY_KIND(FAKE_PLACEHOLDERS), .completes_in_batches = true,
      .status_deadlocks = true}},
    {"rusticl-26",
     {RUSTICL, .driver_version = "26.1.6", .device_name = "llvmpipe", .queries_block = true,
      .has_timers = true}},
    {"zink",
     {RUSTICL, .driver_version = "26.1.6", .device_name = "zink Vulkan 1.4",
      .faults = {[FAKE_TRANSFER] = FAKE_SLIVER}, .queries_block = true, .has_timers = true}},
    /* cvk_command_batch::set_profiling_info, on a device without calibrated timestamps. */
    {"clvk",
     {.platform_name = "clvk",
      .driver_version = "3.0 CLVK on Vulkan",
      .faults = {[FAKE_KERNEL] = FAKE_BATCH},
      .completes_in_batches = true}},
    /* pocl_cuda_update_event, with the default of no queue threads. */
    {"pocl-cuda",
     {POCL, .driver_version = "7.1", .device_version = "OpenCL 3.0 PoCL HSTR: CUDA-sm_90",
      .host_stamp_offset_ns = 2000000, .step = 512, .completes_in_waits = true,
      .exits_on_long_fills = true}},
    /* finish_running_cmd in its communication.c. */
    {"pocl-remote",
     {POCL, .driver_version = "6.0", .device_version = "OpenCL 3.0 PoCL HSTR: pocl-remote: cpu",
      .faults = {[FAKE_KERNEL] = FAKE_SERVER_CLOCK, [FAKE_MIGRATION] = FAKE_SERVER_CLOCK}}},
    {"crashes-on-barriers", {.fatal_command = CL_COMMAND_BARRIER}},
};

void fake_play(const char *personality)
{
    for (size_t i = 0; i < sizeof personalities / sizeof *personalities; i++) {
        if (strcmp(personality, personalities[i].name) == 0) {
            fake = personalities[i].script;
            return;
        }
    }
    (void)fprintf(stderr, "the fake driver cannot play %s\n", personality);
    abort();
}

__attribute__((constructor)) static void read_environment(void)
{
    const char *personality = getenv("FAKE_PERSONALITY");
    if (personality)
        fake_play(personality);
}
