#include "tests/support/shell.h"

#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TIMEOUT_S = 400, COMMAND_SIZE = 4096 };

static struct capture {
    struct capture *next;
    char text[];
} * captures;

void shell_add_to_path(const char *folder)
{
    char *path = NULL;
    ck_assert_int_gt(asprintf(&path, "%s:%s", folder, getenv("PATH")), 0);
    ck_assert_int_eq(setenv("PATH", path, 1), 0);
    free(path);
}

static void begin_test(void)
{
    char self[PATH_MAX];
    ck_assert_ptr_nonnull(realpath("/proc/self/exe", self));
    shell_add_to_path(dirname(self));
    ck_assert_int_eq(setrlimit(RLIMIT_CORE, &(struct rlimit){0}), 0);
    sandbox_enter();
}

static void end_test(void)
{
    for (struct capture *next = NULL; captures; captures = next) {
        next = captures->next;
        free(captures);
    }
    sandbox_leave();
}

TCase *shell_case(Suite *suite, const char *name)
{
    TCase *tests = tcase_create(name);
    tcase_add_checked_fixture(tests, begin_test, end_test);
    tcase_set_timeout(tests, TIMEOUT_S);
    suite_add_tcase(suite, tests);
    return tests;
}

static const char *capture_name(pid_t process, int stream)
{
    static char name[32];
    (void)snprintf(name, sizeof name, ".%ld.%d", (long)process, stream);
    return name;
}

pid_t shell_start(const char *command)
{
    pid_t process = fork();
    ck_assert_int_ge(process, 0);
    if (process > 0)
        return process;
    for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++)
        (void)dup2(open(capture_name(getpid(), stream), O_WRONLY | O_CREAT | O_CLOEXEC, 0600),
                   stream);
    execl("/bin/sh", "sh", "-c", command, NULL);
    _exit(EXIT_FAILURE);
}

static const char *captured(pid_t process, int stream)
{
    int file = open(capture_name(process, stream), O_RDONLY);
    struct stat status = {0};
    ck_assert_int_eq(fstat(file, &status), 0);
    struct capture *capture = calloc(1, sizeof *capture + (size_t)status.st_size + 1);
    ck_assert_ptr_nonnull(capture);
    ck_assert_int_eq(read(file, capture->text, (size_t)status.st_size), status.st_size);
    capture->next = captures;
    captures = capture;
    (void)close(file);
    (void)unlink(capture_name(process, stream));
    return capture->text;
}

struct outcome shell_wait(pid_t process)
{
    int status = 0;
    ck_assert_int_eq(waitpid(process, &status, 0), process);
    return (struct outcome){WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status),
                            captured(process, STDOUT_FILENO), captured(process, STDERR_FILENO)};
}

__attribute__((format(printf, 2, 0))) static struct outcome run(bool must_succeed,
                                                                const char *format, va_list list)
{
    char command[COMMAND_SIZE];
    ck_assert_int_lt(vsnprintf(command, sizeof command, format, list), sizeof command);
    struct outcome outcome = shell_wait(shell_start(command));
    ck_assert_msg(!must_succeed || outcome.status == 0, "%s gave %d: %.3000s", command,
                  outcome.status, *outcome.err ? outcome.err : outcome.out);
    return outcome;
}

struct outcome shell(const char *format, ...)
{
    va_list list;
    va_start(list, format);
    struct outcome outcome = run(false, format, list);
    va_end(list);
    return outcome;
}

struct outcome shell_ok(const char *format, ...)
{
    va_list list;
    va_start(list, format);
    struct outcome outcome = run(true, format, list);
    va_end(list);
    return outcome;
}
