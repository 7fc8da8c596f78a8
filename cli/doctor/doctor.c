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
    "Usage: cltick doctor [--format table|json]\n"
    "\n"
    "Grades each OpenCL device's timestamps without and with cltick, and measures its clock,\n"
    "launch latency, copy bandwidth and compute score. It takes a few seconds a device.\n"
    "\n"
    "Exit status: 0 if every device was examined, 1 if one could not be or there is none.\n";

#define DRIVERS                                                                                    \
    "on Debian or Ubuntu, pocl-opencl-icd for the CPU, nvidia-opencl-icd for an NVIDIA GPU, "      \
    "intel-opencl-icd for an Intel GPU, or mesa-opencl-icd for an AMD GPU"

struct subject {
    size_t number;
    const char *library; /* NULL for the bare driver */
};

static json_t *list_devices(const void *unused)
{
    (void)unused;
    struct rig rig;
    rig_load(&rig, NULL);
    json_t *devices = json_array();
    cl_uint platform_count = 0;
    for (size_t number = 0; number < rig_select(&rig, number, &platform_count); number++)
        json_array_append_new(
            devices, json_pack("{so so so}", "name", rig_device_text(&rig, CL_DEVICE_NAME),
                               "platform", rig_platform_text(&rig, CL_PLATFORM_NAME),
                               "driver_version", rig_device_text(&rig, CL_DRIVER_VERSION)));
    return json_pack("{so si}", "devices", devices, "platforms", (int)platform_count);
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
    json_t *found = json_pack("{so}", "commands", examine_commands(&rig));
    if (subject->library) {
        json_object_set_new(found, "clock", examine_clock(&rig));
        json_object_set_new(found, "launch", examine_launches(&rig));
        json_object_set_new(found, "copy_gb_per_s", examine_copies(&rig));
        json_object_set_new(found, "score", examine_score(&rig));
    } else {
        size_t claimed = 0;
        (void)rig.cl.clGetDeviceInfo(rig.device, CL_DEVICE_PROFILING_TIMER_RESOLUTION,
                                     sizeof claimed, &claimed, NULL);
        json_object_set_new(found, "claimed_resolution_ns", json_integer((json_int_t)claimed));
    }
    return found;
}

/* Moves the verdicts of one examination into their column, and the rest into the device. */
static void merge(json_t *device, json_t *found, const char *column)
{
    json_t *commands = json_object_get(device, "commands");
    const char *name = NULL;
    json_t *verdict = NULL;
    json_object_foreach(json_object_get(found, "commands"), name, verdict)
    {
        if (!json_object_get(commands, name))
            json_object_set_new(commands, name, json_object());
        json_object_set(json_object_get(commands, name), column, verdict);
    }
    json_object_update_missing(device, found);
    json_decref(found);
}

static void examine_device(json_t *device, size_t number, const char *library)
{
    json_object_set_new(device, "commands", json_object());
    merge(device, isolate(examine, &(struct subject){number, NULL}), "without");
    merge(device, isolate(examine, &(struct subject){number, library}), "with");
    static const char claim[] = "claimed_resolution_ns";
    (void)json_object_set(json_object_get(device, "clock"), claim, json_object_get(device, claim));
    json_object_del(device, claim);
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
    json_t *report = json_pack("{sn s[]}", "loader", "devices");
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
        examine_device(json_array_get(devices, number), number, library);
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
    bool as_json = false;
    for (int option = 0; (option = getopt_long(argc, argv, ":f:h", options, NULL)) != -1;) {
        if (option == 'h')
            return fputs(help, stdout) < 0;
        if (option != 'f')
            return option_error("doctor", option, argv);
        as_json = strcasecmp(optarg, "json") == 0;
        if (!as_json && strcasecmp(optarg, "table") != 0)
            return usage_error("doctor", "--format is table or json, not '%s'", optarg);
    }
    if (optind < argc)
        return usage_error("doctor", "unexpected argument '%s'", argv[optind]);
    char *library = locate_library();
    if (!library)
        return EXIT_TROUBLE;

    bool healthy = false;
    json_t *report = gather(library, &healthy);
    free(library);
    if (!as_json)
        page_print(report);
    else
        json_print(json_incref(report));
    json_decref(report);
    return healthy ? EXIT_SUCCESS : EXIT_FAILURE;
}
