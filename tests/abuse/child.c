#include "tests/abuse/child.h"

#include <check.h>
#include <fcntl.h>
#include <ftw.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static char sandbox[PATH_MAX];

static struct path join(const char *folder, const char *name)
{
    struct path path;
    ck_assert_int_lt(snprintf(path.text, sizeof path.text, "%s/%s", folder, name), PATH_MAX);
    return path;
}

struct path sibling_program(const char *name)
{
    char self[PATH_MAX];
    ck_assert_ptr_nonnull(realpath("/proc/self/exe", self));
    *strrchr(self, '/') = '\0';
    return join(self, name);
}

void child_start(struct child *child, const char *program, const char *argument)
{
    int ends[2];
    ck_assert_int_eq(pipe2(ends, O_CLOEXEC), 0);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
    char *arguments[] = {(char *)program, (char *)argument, NULL};
    ck_assert_int_eq(posix_spawn(&child->pid, program, &actions, NULL, arguments, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    child->pipe = ends[0];
}

void child_finish(struct child *child)
{
    FILE *stream = fdopen(child->pipe, "r");
    ck_assert_ptr_nonnull(stream);
    child->output[fread(child->output, 1, sizeof child->output - 1, stream)] = '\0';
    (void)fclose(stream);
    int status = 0;
    ck_assert_int_eq(waitpid(child->pid, &status, 0), child->pid);
    ck_assert_msg(status == 0, "wait status 0x%x: %.2000s", (unsigned)status, child->output);
}

void sandbox_create(void)
{
    const char *temporary = getenv("TMPDIR");
    (void)snprintf(sandbox, sizeof sandbox, "%s/cltick-test-XXXXXX",
                   temporary ? temporary : "/tmp");
    ck_assert_ptr_nonnull(mkdtemp(sandbox));
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

void sandbox_remove(void)
{
    ck_assert_int_eq(nftw(sandbox, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
}

struct path sandbox_path(const char *name)
{
    return join(sandbox, name);
}
