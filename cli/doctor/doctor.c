/* Gathers the report. This process never calls OpenCL: its children do. */
#include "cli/doctor/doctor.h"

#include "cli/doctor/examine.h"
#include "cli/doctor/isolate.h"
#include "cli/doctor/page.h"
#include "cli/loader.h"
#include "cli/locate.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: cltick doctor [--format table|json|issue]\n"
    "\n"
    "Grades each OpenCL device's timestamps without and with cltick, and measures its clock,\n"
    "launch latency, copy bandwidth and compute score. It also runs each primitive on a known\n"
    "input. That takes up to a minute a device; CLTICK_CHECK=never leaves it out.\n"
    "The format 'issue' is Markdown to paste into a report about a driver.\n"
    "\n"
    "Exit status: 0 if every device was examined, 1 if one could not be or there is none.\n";

#define DRIVERS                                                                                    \
    "on Debian or Ubuntu, pocl-opencl-icd for the CPU, nvidia-opencl-icd for an NVIDIA GPU, "      \
    "intel-opencl-icd for an Intel GPU, or mesa-opencl-icd for an AMD GPU"

struct subject {
    size_t number;
    const char *library; /* NULL for the bare driver */
    size_t first_step;
};

/* A driver that ends this many processes is given up on. */
enum { MOST_CRASHES = 3 };

/* The steps that follow the commands', with cltick. */
static const struct {
    const char *key;
    json_t *(*examine)(const struct rig *rig);
} measures[] = {
    {"clock", examine_clock}, {"launch", examine_launches},       {"copy_gb_per_s", examine_copies},
    {"score", examine_score}, {"primitives", examine_primitives},
};

/* All that a row in the table of drivers can match, and what it would have to know. */
static json_t *identify(const struct rig *rig)
{
    cl_device_type type = 0;
    size_t resolution = 0;
    (void)rig->cl.clGetDeviceInfo(rig->device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    (void)rig->cl.clGetDeviceInfo(rig->device, CL_DEVICE_PROFILING_TIMER_RESOLUTION,
                                  sizeof resolution, &resolution, NULL);
    return json_pack("{so so so so so ss s{} s{sI}}", "name", rig_device_text(rig, CL_DEVICE_NAME),
                     "platform", rig_platform_text(rig, CL_PLATFORM_NAME), "driver_version",
                     rig_device_text(rig, CL_DRIVER_VERSION), "platform_version",
                     rig_platform_text(rig, CL_PLATFORM_VERSION), "device_version",
                     rig_device_text(rig, CL_DEVICE_VERSION), "type",
                     type & CL_DEVICE_TYPE_GPU   ? "GPU"
                     : type & CL_DEVICE_TYPE_CPU ? "CPU"
                                                 : "other",
                     "commands", "clock", "claimed_resolution_ns", (json_int_t)resolution);
}

static json_t *list_devices(const void *unused)
{
    (void)unused;
    struct rig rig;
    rig_load(&rig, NULL);
    json_t *devices = json_array();
    cl_uint platform_count = 0;
    for (size_t number = 0; number < rig_select(&rig, number, &platform_count); number++)
        json_array_append_new(devices, identify(&rig));
    return json_pack("{so si}", "devices", devices, "platforms", (int)platform_count);
}

/* Announces a step, unless an earlier process has been through it. */
static bool begin_step(const struct subject *subject, size_t *step, const char *name)
{
    bool is_new = (*step)++ >= subject->first_step;
    if (is_new)
        isolate_send(json_pack("{sI ss}", "steps_begun", (json_int_t)*step, "step", name));
    return is_new;
}

static json_t *examine(const void *data)
{
    const struct subject *subject = data;
    struct rig rig;
    cl_uint platform_count = 0;
    rig_load(&rig, subject->library);
    if (rig_select(&rig, subject->number, &platform_count) <= subject->number)
        isolate_fail("the device has gone");
    rig_open(&rig);
    size_t step = 0;
    for (size_t i = 0; command_name(i); i++) {
        if (begin_step(subject, &step, command_name(i)))
            isolate_send(
                json_pack("{s{so*}}", "commands", command_name(i), examine_command(&rig, i)));
    }
    for (size_t i = 0; subject->library && i < sizeof measures / sizeof *measures; i++) {
        if (begin_step(subject, &step, measures[i].key))
            isolate_send(json_pack("{so}", measures[i].key, measures[i].examine(&rig)));
    }
    return NULL;
}

/* A step that ends its process is reported, and a new one goes on with the next. */
static void examine_device(json_t *device, struct subject subject)
{
    for (int crashes = 0; crashes < MOST_CRASHES; crashes++) {
        json_t *found = isolate(examine, &subject);
        const char *error = json_string_value(json_object_get(found, "error"));
        const char *step = json_string_value(json_object_get(found, "step"));
        const char *earlier = json_string_value(json_object_get(device, "error"));
        bool goes_on = error && step;
        subject.first_step = (size_t)json_integer_value(json_object_get(found, "steps_begun"));
        if (error)
            json_object_set_new(found, "error",
                                json_sprintf("%s%s%s, %s cltick: %s", earlier ? earlier : "",
                                             earlier ? "; " : "", step ? step : "setting up",
                                             subject.library ? "with" : "without", error));
        json_object_del(found, "step");
        json_object_del(found, "steps_begun");
        json_object_update_recursive(device, found);
        json_decref(found);
        if (!goes_on)
            break;
    }
}

static json_t *score_of(const json_t *devices, size_t number)
{
    return json_object_get(json_array_get(devices, number), "score");
}

static void rank(const json_t *devices)
{
    for (size_t i = 0; i < json_array_size(devices); i++) {
        const json_t *own = json_object_get(score_of(devices, i), "value");
        json_int_t place = 1;
        for (size_t k = 0; k < json_array_size(devices); k++)
            place += json_number_value(json_object_get(score_of(devices, k), "value")) >
                     json_number_value(own);
        if (json_is_number(own))
            json_object_set_new(score_of(devices, i), "rank", json_integer(place));
    }
}

static json_t *advice_for(const json_t *listing)
{
    if (!listing)
        return json_string("No OpenCL loader (" LOADER_NAME ") is installed. Install "
                           "ocl-icd-libopencl1 and a driver: " DRIVERS ".");
    const char *error = json_string_value(json_object_get(listing, "error"));
    if (error)
        return json_sprintf("The devices could not be listed: %s.", error);
    if (json_integer_value(json_object_get(listing, "platforms")) > 0)
        return json_string("No OpenCL platform has a device. Mesa's rusticl needs RUSTICL_ENABLE "
                           "(llvmpipe, radeonsi or iris); or install another driver: " DRIVERS ".");
    return json_sprintf("No OpenCL platform was found%s. Install a driver: " DRIVERS ".",
                        getenv("OCL_ICD_VENDORS") ? " where OCL_ICD_VENDORS points" : "");
}

static json_t *gather(const char *library, bool *healthy)
{
    /* The bare driver has to be bare. */
    (void)unsetenv("OPENCL_LAYERS");
    (void)unsetenv("OPENCL_LAYER_PATH");
    char *loader = loader_default();
    json_t *report = json_pack(
        "{so sn s[]}", "cltick",
        json_sprintf("%d.%d.%d", CLTICK_VERSION_MAJOR, CLTICK_VERSION_MINOR, CLTICK_VERSION_PATCH),
        "loader", "devices");
    json_t *devices = json_object_get(report, "devices");
    json_t *listing = loader ? isolate(list_devices, NULL) : NULL;
    if (loader)
        json_object_set_new(report, "loader",
                            json_pack("{so sb}", "path", json_text(loader), "honours_layers",
                                      loader_honours_layers(loader)));
    (void)json_array_extend(devices, json_object_get(listing, "devices"));
    *healthy = json_array_size(devices) > 0;
    if (!*healthy)
        json_object_set_new(report, "advice", advice_for(listing));
    for (size_t number = 0; number < json_array_size(devices); number++) {
        examine_device(json_array_get(devices, number), (struct subject){number, NULL, 0});
        examine_device(json_array_get(devices, number), (struct subject){number, library, 0});
        *healthy &= !json_object_get(json_array_get(devices, number), "error");
    }
    rank(devices);
    json_decref(listing);
    free(loader);
    return report;
}

int doctor_main(int argc, char **argv)
{
    static const struct option options[] = {
        {"format", required_argument, NULL, 'f'}, {"help", no_argument, NULL, 'h'}, {0}};
    const char *format = "table";
    for (int option = 0; (option = getopt_long(argc, argv, ":f:h", options, NULL)) != -1;) {
        if (option == 'h')
            return fputs(help, stdout) < 0;
        if (option != 'f')
            return option_error("doctor", option, argv);
        format = optarg;
        if (strcasecmp(format, "table") != 0 && strcasecmp(format, "json") != 0 &&
            strcasecmp(format, "issue") != 0)
            return usage_error("doctor", "--format is table, json or issue, not '%s'", optarg);
    }
    if (optind < argc)
        return usage_error("doctor", "unexpected argument '%s'", argv[optind]);
    char *library = locate_library();
    if (!library)
        return EXIT_TROUBLE;

    bool healthy = false;
    json_t *report = gather(library, &healthy);
    free(library);
    if (strcasecmp(format, "table") == 0)
        page_print(report);
    else if (strcasecmp(format, "issue") == 0)
        page_print_issue(report);
    else
        json_print(json_incref(report));
    json_decref(report);
    return healthy ? EXIT_SUCCESS : EXIT_FAILURE;
}
