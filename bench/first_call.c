#include "bench/first_call.h"

#include <err.h>
#include <ftw.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* Where cltick, the drivers and the peers keep compiled kernels. */
static const char *const cache_variables[] = {"CLTICK_CACHE_DIR", "POCL_CACHE_DIR",
                                              "CUDA_CACHE_PATH", "XDG_CACHE_HOME"};
enum { CACHE_COUNT = sizeof cache_variables / sizeof *cache_variables, OPEN_FOLDERS = 16 };

static double run_child(const struct contender *contender, const struct job *job,
                        const char *folder)
{
    char self[PATH_MAX], size[32], settings[CACHE_COUNT][PATH_MAX + 32];
    int ends[2];
    if (!realpath("/proc/self/exe", self) || pipe(ends) != 0)
        err(1, "starting a new process");
    (void)snprintf(size, sizeof size, "%zu", job->size);
    for (size_t i = 0; i < CACHE_COUNT; i++)
        (void)snprintf(settings[i], sizeof settings[i], "%s=%s/%zu", cache_variables[i], folder, i);
    const char *arguments[] = {
        "env",    settings[0],    settings[1],        settings[2], settings[3],
        self,     "--first-call", contender->name,    "--device",  job->device->name,
        "--size", size,           job->workload.name, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    pid_t child = 0;
    int status = posix_spawnp(&child, "env", &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    char text[64] = "";
    if (status != 0 || waitpid(child, &status, 0) < 0 || status != 0 ||
        read(ends[0], text, sizeof text - 1) <= 0)
        errx(1, "%s: %s's first call failed", job->workload.name, contender->name);
    close(ends[0]);
    return strtod(text, NULL);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

double first_call_spawn(const struct contender *contender, const struct job *job)
{
    char folder[] = P_tmpdir "/cltick-bench-XXXXXX";
    if (!mkdtemp(folder))
        err(1, "%s", folder);
    double duration_ns = run_child(contender, job, folder);
    if (job->workload.start == START_CACHED)
        duration_ns = run_child(contender, job, folder);
    if (nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) != 0)
        warn("%s", folder);
    return duration_ns;
}

void first_call_print(const struct contender *contender, struct job *job)
{
    job->queue = job->device->queue;
    job_allocate(job, true);
    job_upload(job, INPUT, OUTPUT_COUNT);
    double start = wall_clock_ns(), unused = 0;
    void *state = contender->open(job);
    const char *error = state ? contender->run(state, &unused) : "it has no such call";
    if (error)
        errx(1, "%s: %s", contender->name, error);
    printf("%.0f\n", wall_clock_ns() - start);
    contender->close(state);
    job_release(job);
}
