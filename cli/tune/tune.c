#include "cli/tune/tune.h"

#include "cli/doctor/isolate.h"
#include "cli/locate.h"
#include "cli/table.h"
#include "cli/tune/save.h"
#include "cli/tune/search.h"
#include "runtime/primitives/sizes.h"

#include <getopt.h>
#include <strings.h>
#include <sys/mman.h>

static const char help[] =
    "Usage: cltick tune [--device N] [--time SECONDS] [ALGORITHM...]\n"
    "\n"
    "Checks the primitives' results on a device, searches for the kernel shapes that are fastest\n"
    "there, and saves them for every program of yours that uses that device and driver.\n"
    "Keep the device otherwise idle. Another run goes on from the shapes that were saved.\n"
    "Ctrl-C stops the search early, and keeps what it has gained.\n"
    "\n"
    "  -d, --device N      counting from 1, in doctor's order (default: the first GPU, else 1)\n"
    "  -t, --time SECONDS  about how long to take at most (default: 300)\n"
    "  ALGORITHM           such as sort or scan (default: all)\n"
    "\n"
    "Exit status: 1 if cltick's own shapes failed or gave wrong results, 2 for other trouble.\n";

enum { DEFAULT_SECONDS = 300, MOST_SECONDS = 24 * 60 * 60, MOST_DEVICES = 1 << 14 };

/* Each array. Two of them are larger than any GPU's cache. */
enum { MOST_BYTES = 128 << 20, LEAST_BYTES = 4 << 20 };

/* A child fills this in, in shared memory. */
struct subject {
    struct bench bench;
    bool has_number;
    struct tuning_description device;
    char title[512];
};

static void choose_device(struct subject *subject)
{
    struct rig rig;
    cl_uint platforms = 0;
    rig_load(&rig, NULL);
    size_t count = rig_select(&rig, 0, &platforms);
    if (!count)
        isolate_fail("there is no OpenCL device; 'cltick doctor' says why");
    if (subject->bench.device_number >= count)
        isolate_fail(text_format("--device is at most %zu here", count));
    for (size_t number = count; !subject->has_number && number-- > 0;) {
        cl_device_type type = 0;
        (void)rig_select(&rig, number, &platforms);
        (void)rig.cl.clGetDeviceInfo(rig.device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
        if (type & CL_DEVICE_TYPE_GPU)
            subject->bench.device_number = number;
    }
}

static json_t *describe(const void *shared)
{
    struct subject *subject = *(struct subject *const *)shared;
    struct rig rig;
    choose_device(subject);
    bench_connect(&subject->bench, &rig);
    tuning_describe_fn *describe_tuning =
        (tuning_describe_fn *)rig.cl.clGetExtensionFunctionAddressForPlatform(rig.platform,
                                                                              TUNING_DESCRIBE_NAME);
    if (!describe_tuning)
        isolate_fail("the library is older than the command");
    library_check(&rig, describe_tuning(rig.device, sizeof subject->device, &subject->device));
    if (subject->device.limits_loops)
        isolate_fail("llvmpipe cannot be tuned: it cuts long loops short, so other shapes could "
                     "make calls fail");

    cl_ulong memory = 0;
    (void)rig.cl.clGetDeviceInfo(rig.device, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof memory, &memory,
                                 NULL);
    size_t share = memory / 32 < MOST_BYTES ? (size_t)(memory / 32) : MOST_BYTES;
    subject->bench.bytes = power_of_two_at_most(size_max(share, LEAST_BYTES));
    (void)snprintf(subject->title, sizeof subject->title, "%s (%s %s)",
                   json_string_value(rig_device_text(&rig, CL_DEVICE_NAME)),
                   json_string_value(rig_platform_text(&rig, CL_PLATFORM_NAME)),
                   json_string_value(rig_device_text(&rig, CL_DRIVER_VERSION)));
    return NULL;
}

static enum algorithm algorithm_of(const struct climb *climb)
{
    return climb->workload.tune_case->algorithm;
}

static void print_times(const struct climb *climbs, size_t count)
{
    struct table table = {.alignment = "lrrrrl"};
    table_titles(&table, "Algorithm|Items|Shapes|Built in|Best|Speed-up");
    for (const struct climb *climb = climbs; climb < climbs + count; climb++) {
        bool is_timed = climb->tried_count && !climb->table.error[0];
        table_cell(&table, "%s", algorithm_names[algorithm_of(climb)]);
        table_cell(&table, "%s", is_timed ? count_text(climb->workload.count).text : "");
        table_cell(&table, "%zu", climb->tried_count);
        table_cell(&table, "%s", is_timed ? duration_text(climb->table.nanoseconds).text : "");
        table_cell(&table, "%s", is_timed ? duration_text(climb->best.nanoseconds).text : "");
        if (climb_has_gained(climb))
            table_cell(&table, "%.2fx", climb->table.nanoseconds / climb->best.nanoseconds);
        else
            table_cell(&table, "%s", is_timed ? "none" : climb->tried_count ? "FAILED" : "no time");
    }
    table_print(&table, stdout);
}

/* Gives whether the built-in shapes all worked. */
static bool print_faults(const struct climb *climbs, size_t count)
{
    bool is_healthy = true;
    for (const struct climb *climb = climbs; climb < climbs + count; climb++) {
        const char *name = algorithm_names[algorithm_of(climb)];
        char *shape = shape_text(algorithm_of(climb), climb->rejected.shape, NULL);
        if (climb->table.error[0])
            complain("%s fails with cltick's own shape; please report it: %s", name,
                     climb->table.error);
        if (climb->rejected_count)
            complain("%s: passed over %zu that failed, such as %s: %s", name, climb->rejected_count,
                     shape, climb->rejected.error);
        is_healthy &= !climb->table.error[0];
        free(shape);
    }
    return is_healthy;
}

static void print_rows(const struct subject *subject)
{
    const struct tuning_description *device = &subject->device;
    (void)putchar('\n');
    print_line(stdout, "To contribute these rows for the family '%s', send them with the above:",
               device->family);
    for (enum algorithm a = 0; a < ALGORITHM_COUNT; a++)
        if (memcmp(&device->saved.shapes[a], &device->table.shapes[a], sizeof(struct shape)) != 0)
            shape_print_row(a, device->saved.shapes[a]);
}

static int tune(struct subject *subject, const bool wanted[ALGORITHM_COUNT], unsigned seconds)
{
    struct tuning_description *device = &subject->device;
    json_t *result = isolate(describe, &subject);
    const char *error = json_string_value(json_object_get(result, "error"));
    if (error)
        complain("%s", error);
    json_decref(result);
    if (error || !save_prepare(&device->file))
        return EXIT_TROUBLE;

    struct climb *climbs = checked(calloc(tune_case_count, sizeof *climbs));
    size_t count = 0;
    /* The CPU engine has one row for all sorts. */
    for (size_t c = 0; c < tune_case_count; c++)
        if (wanted[tune_cases[c].algorithm] &&
            !shape_is_absent(&device->table.shapes[tune_cases[c].algorithm]))
            climbs[count++].workload.tune_case = &tune_cases[c];
    if (!count) {
        complain("this device's kernels have no shape of that name; 'sort' covers all radix sorts");
        free(climbs);
        return EXIT_TROUBLE;
    }
    print_line(stdout, "Tuning %s for up to %u s.", subject->title, seconds);
    (void)putchar('\n');
    cases_make_inputs(subject->bench.inputs, subject->bench.bytes);
    search(&subject->bench, device, climbs, count, seconds);
    for (size_t i = 0; i < INPUTS; i++)
        free(subject->bench.inputs[i]);

    /* A shape that was saved earlier stays until it has been tried again. */
    for (const struct climb *climb = climbs; climb < climbs + count; climb++)
        if (climb->tried_count > 1)
            device->saved.shapes[algorithm_of(climb)] = climb->best.shape;
    print_times(climbs, count);
    (void)putchar('\n');
    (void)fflush(stdout);
    bool is_healthy = print_faults(climbs, count), is_saved = save(device, subject->title);
    free(climbs);
    if (memcmp(&device->saved, &device->table, sizeof device->table) == 0) {
        puts("Nothing beat cltick's own shapes, so there is nothing to save.");
    } else {
        if (is_saved)
            print_line(stdout, "Saved in %s", device->file.path);
        print_rows(subject);
    }
    return !is_saved ? EXIT_TROUBLE : is_healthy ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* Marks the algorithm of that name, or all if it is NULL. */
static bool want(bool wanted[ALGORITHM_COUNT], const char *name)
{
    bool is_known = false;
    for (const struct tune_case *c = tune_cases; c < tune_cases + tune_case_count; c++)
        if (!name || strcasecmp(name, algorithm_names[c->algorithm]) == 0)
            is_known = wanted[c->algorithm] = true;
    return is_known;
}

static int refuse_algorithm(const char *name)
{
    (void)fputs("The algorithms are:", stderr);
    for (size_t c = 0; c < tune_case_count; c++)
        (void)fprintf(stderr, " %s", algorithm_names[tune_cases[c].algorithm]);
    (void)fputc('\n', stderr);
    return usage_error("tune", "unknown algorithm '%s'", name);
}

int tune_main(int argc, char **argv)
{
    static const struct option options[] = {{"device", required_argument, NULL, 'd'},
                                            {"time", required_argument, NULL, 't'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    unsigned number = 0, seconds = DEFAULT_SECONDS;
    for (int option = 0; (option = getopt_long(argc, argv, ":d:t:h", options, NULL)) != -1;) {
        if (option == 'h')
            return fputs(help, stdout) < 0;
        if (option != 'd' && option != 't')
            return option_error("tune", option, argv);
        unsigned value = parse_count(optarg, option == 'd' ? MOST_DEVICES : MOST_SECONDS);
        if (!value)
            return usage_error("tune", "%s, not '%s'",
                               option == 'd' ? "--device is a number from 1"
                                             : "--time is a whole number of seconds, up to a day's",
                               optarg);
        *(option == 'd' ? &number : &seconds) = value;
    }
    bool wanted[ALGORITHM_COUNT] = {false};
    if (optind == argc)
        (void)want(wanted, NULL);
    for (int i = optind; i < argc; i++)
        if (!want(wanted, argv[i]))
            return refuse_algorithm(argv[i]);
    if (getenv("CLTICK_TUNING"))
        complain("CLTICK_TUNING is set, and a program that sees it uses no saved shapes");
    (void)unsetenv("CLTICK_TUNING");

    char *library = locate_library();
    if (!library)
        return EXIT_TROUBLE;
    struct subject *subject =
        mmap(NULL, sizeof *subject, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (subject == MAP_FAILED)
        out_of_memory();
    subject->bench = (struct bench){.library = library, .device_number = number ? number - 1 : 0};
    subject->has_number = number;
    int status = tune(subject, wanted, seconds);
    free(library);
    return status;
}
