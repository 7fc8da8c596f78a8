#include "cli/run/target.h"

#include "cli/output.h"
#include "runtime/os/process.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PROGRAM_NAME_KEPT = 200 };

static int create(struct target *target, const char *path)
{
    int file = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    /* If stderr was closed, messages for it must not land in the recording. */
    target->file = file < 0 ? file : fcntl(file, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    int error = target->file < 0 ? errno : 0;
    if (file >= 0)
        (void)close(file);
    return error;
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

int target_init(struct target *target, const char *requested, const char *program)
{
    *target = (struct target){.file = -1, .name = requested ? checked(strdup(requested)) : NULL};
    int error = requested ? replace(target) : create_new(target, program);
    if (!error && !target->path && !(target->path = realpath(target->name, NULL)))
        error = errno;
    return error;
}

void target_keep(struct target *target)
{
    if (target->replaced)
        (void)unlink(target->replaced);
    free(target->replaced);
    target->replaced = NULL;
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
