#include "cli/run/target.h"

#include "cli/recording/ranks.h"
#include "runtime/os/process.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PROGRAM_NAME_KEPT = 200 };

static int create(struct target *target, const char *path)
{
    target->file = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return target->file < 0 ? errno : 0;
}

static int create_new(struct target *target, const char *program)
{
    long rank = process_rank();
    char *stem = rank < 0 ? text_format("%.*s", PROGRAM_NAME_KEPT, basename(program))
                          : text_format("%.*s.rank%ld", PROGRAM_NAME_KEPT, basename(program), rank);
    int error = EEXIST;
    for (unsigned number = 1; error == EEXIST; number++) {
        free(target->name);
        target->name = number == 1 ? text_format("%s.cltick", stem)
                                   : text_format("%s.%u.cltick", stem, number);
        error = create(target, target->name);
    }
    free(stem);
    return error;
}

/* The old file is moved, not emptied: a program that still records to it would get SIGBUS. */
static int replace(struct target *target)
{
    struct stat status;
    if (stat(target->name, &status) != 0)
        return create(target, target->name);
    if (!S_ISREG(status.st_mode))
        return S_ISDIR(status.st_mode) ? EISDIR : ESPIPE;
    if (access(target->name, W_OK) != 0 || !(target->path = realpath(target->name, NULL)))
        return errno;
    char *aside = text_format("%.*s.cltick-%ld.old", (int)(basename(target->path) - target->path),
                              target->path, (long)getpid());
    if (rename(target->path, aside) != 0) {
        int error = errno;
        free(aside);
        return error;
    }
    target->replaced = aside;
    int error = create(target, target->path);
    if (!error)
        (void)fchmod(target->file, status.st_mode & ACCESSPERMS);
    return error;
}

/* As the launcher says; LONG_MAX if it does not. A batch script is not one of the ranks. */
static long rank_count(void)
{
    static const char *const names[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *text = getenv(names[i]);
        if (text && parse_count(text, INT32_MAX))
            return parse_count(text, INT32_MAX);
    }
    return process_rank() < 0 || (getenv("SLURM_PROCID") && !getenv("SLURM_STEP_ID") &&
                                  !getenv("PMI_RANK") && !getenv("PMIX_RANK"))
               ? 1
               : LONG_MAX;
}

int target_init(struct target *target, const char *requested, const char *program)
{
    *target = (struct target){.file = -1};
    long rank = process_rank();
    if (requested && rank >= 0 && rank_count() > 1)
        target->shared_name = requested;
    if (requested)
        target->name =
            target->shared_name ? rank_file_name(requested, rank) : checked(strdup(requested));
    int error = requested ? replace(target) : create_new(target, program);
    if (!error && !target->path && !(target->path = realpath(target->name, NULL)))
        error = errno;
    return error;
}

/* `cltick report` on the shared name must find this run, and no part of an earlier one. */
static void remove_earlier_run(const char *shared_name)
{
    struct stat status;
    if (lstat(shared_name, &status) == 0 && S_ISREG(status.st_mode))
        (void)unlink(shared_name);
    UT_array ranks = ranks_recorded(shared_name);
    ARRAY_FOR_EACH (long, rank, &ranks) {
        char *name = rank_file_name(shared_name, *rank);
        if (*rank >= rank_count())
            (void)unlink(name);
        free(name);
    }
    array_free(&ranks);
}

void target_keep(struct target *target)
{
    if (target->replaced)
        (void)unlink(target->replaced);
    free(target->replaced);
    target->replaced = NULL;
    if (target->shared_name)
        remove_earlier_run(target->shared_name);
}

void target_discard(struct target *target)
{
    if (target->replaced)
        (void)rename(target->replaced, target->path);
    else if (target->file >= 0)
        (void)unlink(target->name);
}

void target_finish(struct target *target)
{
    if (target->file >= 0)
        (void)close(target->file);
    free(target->name);
    free(target->path);
    free(target->replaced);
}
