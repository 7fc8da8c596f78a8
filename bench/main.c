/* cltick-bench: times the primitives beside a device copy and their peers. */
#include "bench/first_call.h"
#include "bench/floor.h"
#include "bench/options.h"
#include "bench/report.h"

#include <dlfcn.h>
#include <err.h>
#include <stdlib.h>
#include <string.h>

enum {
    GPU_SIZE = 1 << 28,
    CPU_SIZE = 1 << 26,
    GPU_BUDGET_MS = 20,
    CPU_BUDGET_MS = 200,
    ROUNDS = 5
};

/* Global, since the modules that an embedded Python loads need its symbols. */
static const struct contender *load_peer(const char *name, bool required)
{
    char file[128];
    (void)snprintf(file, sizeof file, "cltick-bench-%s.so", name);
    void *module = dlopen(file, RTLD_NOW | RTLD_GLOBAL);
    const char *failure = module ? NULL : dlerror();
    if (failure && required)
        errx(1, "%s (-DCLTICK_BENCH_PEERS=ON builds the peers whose libraries are installed)",
             failure);
    /* The message for a module that was never built begins with its bare name. */
    if (failure && strncmp(failure, file, strlen(file)) != 0)
        warnx("leaving out %s: %s", name, failure);
    return module ? dlsym(module, "bench_peer") : NULL;
}

static void add_contenders(struct session *session, const char *named_peers)
{
    session->contenders[session->contender_count++] = &own_contender;
    for (size_t i = 0; i < FLOOR_CONTENDER_COUNT; i++)
        session->contenders[session->contender_count++] = &floor_contenders[i];
    const char *usual = session->device.is_cpu ? "boost,pyopencl,tbb,highway,highway-all"
                        : strstr(session->device.name, "NVIDIA") ? "cub,boost,pyopencl"
                                                                 : "boost,pyopencl";
    char *list = strdup(named_peers ? named_peers : usual);
    for (char *rest = list; rest && session->contender_count < MAX_CONTENDERS;) {
        const char *name = strsep(&rest, ",");
        const struct contender *peer = strcmp(name, "none") ? load_peer(name, named_peers) : NULL;
        if (peer)
            session->contenders[session->contender_count++] = peer;
    }
    free(list);
}

static void choose_sizes(struct options *options, const struct device *device)
{
    size_t usual = device->is_cpu ? CPU_SIZE : GPU_SIZE;
    while (options->default_sweep_sizes && options->sizes[options->size_count - 1] > usual)
        options->size_count--;
    if (options->size_count == 0)
        options->sizes[options->size_count++] = usual;
}

/* Returns whether cltick got every result right. A peer's failure is only reported. */
static bool run_cases(const struct session *session, const struct options *options, json_t *results,
                      bool print)
{
    double deadline = wall_clock_ns() + (double)options->limit_s * 1e9;
    bool right = true;
    for (const struct workload *w = options->cases; w < options->cases + options->case_count; w++) {
        for (size_t i = 0; i < (w->size ? 1 : options->size_count); i++) {
            size_t size = w->size ? w->size : options->sizes[i];
            struct result result = {.name = w->name, .size = size, .skipped = "past --limit"};
            if (!options->limit_s || wall_clock_ns() < deadline)
                result = measure(session, w, size);
            right &= result.timings[0].contender != &own_contender || !*result.timings[0].error;
            json_array_append_new(results, report_entry(&result));
            if (print)
                report_line(session, &result);
        }
    }
    return right;
}

static bool run_session(struct session *session, const struct options *options)
{
    const char *path = options->json_path;
    FILE *json = !path ? NULL : strcmp(path, "-") == 0 ? stdout : fopen(path, "w");
    if (path && !json)
        err(1, "%s", path);
    size_t usual_budget_ms = session->device.is_cpu ? CPU_BUDGET_MS : GPU_BUDGET_MS;
    session->budget_ns = 1e6 * (double)(options->budget_ms ? options->budget_ms : usual_budget_ms);
    session->rounds = options->rounds ? options->rounds : ROUNDS;
    session->stopwatch = options->stopwatch;
    add_contenders(session, options->peers);
    checker_init(&session->checker, &session->device);
    floor_init(&session->checker);

    if (json != stdout)
        report_heading(session);
    json_t *document = report_document(session);
    bool right = run_cases(session, options, json_object_get(document, "results"), json != stdout);
    if (json && (json_dumpf(document, json, JSON_INDENT(1) | JSON_REAL_PRECISION(6)) != 0 ||
                 fputc('\n', json) == EOF || fclose(json) != 0))
        err(1, "%s", path);
    json_decref(document);
    floor_finish();
    checker_finish(&session->checker);
    return right;
}

int main(int argc, char **argv)
{
    static struct options options;
    options_parse(&options, argc, argv);
    struct session session = {.device = device_open(options.device)};
    choose_sizes(&options, &session.device);
    bool right = true;
    if (options.first_call) {
        struct job job = job_plan(options.cases, options.sizes[0], &session.device);
        bool is_own = strcmp(options.first_call, own_contender.name) == 0;
        first_call_print(is_own ? &own_contender : load_peer(options.first_call, true), &job);
    } else {
        right = run_session(&session, &options);
    }
    rig_disconnect();
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
