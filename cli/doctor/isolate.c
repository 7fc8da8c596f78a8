#include "cli/doctor/isolate.h"

#include "cli/output.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TIME_LIMIT_S = 60 };

static int to_parent = -1;

static json_t *failure(const char *error)
{
    return json_pack("{so}", "error", json_text(error));
}

void isolate_send(json_t *part)
{
    if (part && json_dumpfd(part, to_parent, 0) != 0)
        _exit(EXIT_TROUBLE);
    json_decref(part);
    alarm(TIME_LIMIT_S);
}

/* Drivers' exit handlers are not run: some hang. */
_Noreturn static void send_and_exit(json_t *result)
{
    isolate_send(result);
    isolate_send(json_pack("{sb}", "ended", true));
    _exit(EXIT_SUCCESS);
}

void isolate_fail(const char *error)
{
    send_and_exit(failure(error));
}

static json_t *explain_end(int status)
{
    char *error = NULL;
    if (!WIFSIGNALED(status))
        error = text_format("the driver ended the process with status %d", WEXITSTATUS(status));
    else if (WTERMSIG(status) == SIGALRM)
        error = text_format("the driver had not finished after %d seconds", TIME_LIMIT_S);
    else
        error = text_format("the driver crashed: %s", strsignal(WTERMSIG(status)));
    json_t *result = failure(error);
    free(error);
    return result;
}

json_t *isolate(json_t *(*examine)(const void *subject), const void *subject)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return failure(strerror(errno));
    (void)fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        to_parent = ends[1];
        /* What a driver prints must not end up inside the JSON. */
        (void)dup2(STDERR_FILENO, STDOUT_FILENO);
        alarm(TIME_LIMIT_S);
        send_and_exit(examine(subject));
    }
    json_t *result = child < 0 ? failure(strerror(errno)) : json_object();
    (void)close(ends[1]);
    int status = 0;
    if (child > 0) {
        for (json_t *part = NULL; (part = json_loadfd(ends[0], JSON_DISABLE_EOF_CHECK, NULL));) {
            (void)json_object_update_recursive(result, part);
            json_decref(part);
        }
        (void)TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
        if (json_object_del(result, "ended") != 0)
            (void)json_object_update_new(result, explain_end(status));
    }
    (void)close(ends[0]);
    return result;
}
