#include "runtime/time/prober.h"

#include "runtime/driver.h"
#include "runtime/event/queue.h"
#include "runtime/os/clock.h"
#include "runtime/os/process.h"
#include "runtime/os/thread.h"
#include "runtime/time/calibration.h"

#include <stdlib.h>

/* At exit, a probe that waits is likely to be behind the program's work. Any other may be inside a
 * compiler, which must not be torn down under it. */
enum { EXIT_PATIENCE_WAITING_MS = 100, EXIT_PATIENCE_MS = 10000 };

struct job {
    enum probe_job kind;
    struct probe probe;
};

static atomic_int running;
static _Atomic long process;

static void stop_at_exit(void)
{
    probe_state = PROBES_STOP;
    for (int ms = 0; running && process == process_id() &&
                     ms < (probes_waiting == running ? EXIT_PATIENCE_WAITING_MS : EXIT_PATIENCE_MS);
         ms++)
        host_sleep(MILLISECOND);
    probe_state = PROBES_FREEZE;
}

static cl_context take_spare_context(struct timed_device *device)
{
    cl_context spare = atomic_exchange(&device->spare_context, NULL);
    return spare ? spare : driver_create_context(device->platform, device->id, NULL);
}

/* Keeps it for the next reading, unless the program has made a queue on the device meanwhile. */
static void keep_spare_context(struct timed_device *device, cl_context spare)
{
    struct context_device borrowed;
    device->spare_context = spare;
    if (queue_borrow_context(device, &borrowed) == CL_SUCCESS && borrowed.context) {
        driver.clReleaseContext(borrowed.context);
        device_release_spare_context(device);
    }
}

static void work(enum probe_job kind, struct probe *probe)
{
    struct timed_device *device = probe->device;
    cl_int status = CL_SUCCESS;
    if (kind == PROBE_READ_CLOCKS) {
        status = probe_open(probe, device->markers_are_true ? 0 : 2 * MARKER_COPY_BYTES);
        if (status == CL_SUCCESS)
            status = probe_read_clocks(probe);
        probe_close(probe);
        /* A reading with no time in it is a failed check. */
        if (status != CL_PROFILING_INFO_NOT_AVAILABLE)
            return;
        *probe = (struct probe){.device = device, .target = probe->target};
    }
    if (device->calibrations_left == 0)
        return;
    status = probe_open(probe, CALIBRATION_BYTES);
    if (status == CL_SUCCESS)
        status = calibration_run(probe);
    probe_close(probe);
    device->calibrations_left = status == CL_SUCCESS ? 0 : device->calibrations_left - 1;
}

static void finish(struct timed_device *device, cl_context context)
{
    if (context)
        driver.clReleaseContext(context);
    device->is_being_probed = false;
    running--;
}

static void *run(void *data)
{
    struct job job = *(struct job *)data;
    free(data);
    struct timed_device *device = job.probe.device;
    struct context_device *target = &job.probe.target;
    bool is_spare = !target->context;
    if (is_spare)
        *target = (struct context_device){take_spare_context(device), device->id};
    if (target->context)
        work(job.kind, &job.probe);
    if (is_spare)
        keep_spare_context(device, target->context);
    finish(device, is_spare ? NULL : target->context);
    return NULL;
}

void prober_start(struct timed_device *device, enum probe_job job, struct context_device target)
{
    if (atomic_exchange(&device->is_being_probed, true)) {
        if (target.context)
            driver.clReleaseContext(target.context);
        return;
    }
    device->probe_is_alone = !target.context;
    device->probe_is_overdue = false;
    running++;
    /* The driver is loaded by now, so this handler runs before its own. */
    if (atomic_exchange(&process, process_id()) == 0)
        (void)atexit(stop_at_exit);
    struct job *data = probe_state == PROBES_RUN ? malloc(sizeof *data) : NULL;
    if (data)
        *data = (struct job){job, {.device = device, .target = target}};
    if (!data || thread_start(run, data) != 0) {
        free(data);
        finish(device, target.context);
    }
}
