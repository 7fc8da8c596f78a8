#include "cli/run/sentinel.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* A signal to a group reaches the sentinel first. But service managers signal each process in turn,
 * and `timeout` signals its child and then the group, so the sentinel waits a moment. */
enum { GRACE_NS = 30 * 1000 * 1000, STOPPED_AFTER_MS = 500 };

static pid_t sentinel;
static int channel = -1;

/* `pkill cltick` and its like must find only the real one, or the signal would seem the group's. */
static void disguise(char **argv)
{
    while (argv[1])
        argv++;
    char *line = program_invocation_name;
    size_t length = (size_t)(*argv + strlen(*argv) - line);
    (void)strncpy(line, "sentinel", length);
    (void)prctl(PR_SET_NAME, "sentinel");
    (void)prctl(PR_SET_DUMPABLE, 0);
}

static siginfo_t take_signal(int number, long patience_ns)
{
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    siginfo_t signal = {0};
    (void)TEMP_FAILURE_RETRY(sigtimedwait(&only, &signal, &(struct timespec){0, patience_ns}));
    return signal;
}

_Noreturn static void answer_until_closed(int socket)
{
    for (int number = 0; recv(socket, &number, sizeof number, 0) == sizeof number;) {
        siginfo_t signal = take_signal(number, GRACE_NS);
        (void)send(socket, &signal, sizeof signal, MSG_NOSIGNAL);
    }
    _exit(0);
}

void sentinel_start(char **argv)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return;
    sentinel = fork();
    if (sentinel == 0) {
        (void)prctl(PR_SET_PDEATHSIG, SIGKILL);
        (void)close(ends[0]);
        disguise(argv);
        answer_until_closed(ends[1]);
    }
    (void)close(ends[1]);
    channel = ends[0];
}

void sentinel_stop(void)
{
    if (sentinel > 0 && kill(sentinel, SIGKILL) == 0)
        (void)waitpid(sentinel, NULL, 0);
    (void)close(channel);
}

static bool ask(const siginfo_t *signal)
{
    if (sentinel <= 0 || send(channel, &signal->si_signo, sizeof(int), MSG_NOSIGNAL) < 0)
        return false;
    /* The group may have been stopped, and only this process continued. */
    while (poll(&(struct pollfd){channel, POLLIN, 0}, 1, STOPPED_AFTER_MS) == 0)
        (void)kill(sentinel, SIGCONT);
    siginfo_t seen;
    return recv(channel, &seen, sizeof seen, 0) == sizeof seen &&
           seen.si_signo == signal->si_signo && seen.si_code == signal->si_code &&
           seen.si_pid == signal->si_pid;
}

bool sentinel_also_received(const siginfo_t *signal)
{
    if (!ask(signal))
        return false;
    /* Ordinary signals do not queue: a second one may have merged with the first in the sentinel,
     * and not here. */
    while (signal->si_signo < SIGRTMIN && take_signal(signal->si_signo, 0).si_signo)
        (void)ask(signal);
    return true;
}
