#include "cli/run/child.h"

#include "cli/run/run.h"
#include "cli/run/sentinel.h"

#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* What a shell gives as the status of a program that a signal ended, less the signal's number. */
enum { SIGNAL_STATUS_BASE = 128 };

static sigset_t held;
static sigset_t original_mask;
static struct sigaction original_child_action;

void child_hold_signals(void)
{
    sigfillset(&held);
    /* The shell must see this process stop when the terminal stops the job. */
    sigdelset(&held, SIGTSTP);
    sigdelset(&held, SIGTTIN);
    sigdelset(&held, SIGTTOU);
    sigprocmask(SIG_BLOCK, &held, &original_mask);
    /* If it was ignored, the program's status would be thrown away. */
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &original_child_action);
}

_Noreturn static void become(char **argv, pid_t parent, int channel)
{
    /* SIGKILL cannot be passed on, so the kernel is asked to. */
    (void)prctl(PR_SET_PDEATHSIG, SIGKILL);
    char go = 0;
    if (getppid() != parent || read(channel, &go, 1) != 1)
        _exit(EXIT_RUN_FAILED);
    sigaction(SIGCHLD, &original_child_action, NULL);
    sigprocmask(SIG_SETMASK, &original_mask, NULL);
    execvp(argv[0], argv);
    int error = errno;
    _exit(write(channel, &error, sizeof error) > 0 ? EXIT_NOT_FOUND : EXIT_RUN_FAILED);
}

pid_t child_start(char **argv)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return -1;
    pid_t parent = getpid();
    pid_t child = fork();
    if (child == 0)
        become(argv, parent, ends[1]);
    int error = errno;
    (void)close(ends[1]);
    if (child > 0) {
        /* Forked second, the sentinel has no signal that the program lacks. */
        sentinel_start(argv);
        (void)send(ends[0], "", 1, MSG_NOSIGNAL);
    }
    if (child > 0 && TEMP_FAILURE_RETRY(read(ends[0], &error, sizeof error)) > 0) {
        (void)waitpid(child, NULL, 0);
        sentinel_stop();
        child = -1;
    }
    (void)close(ends[0]);
    errno = error;
    return child;
}

static void pass_on(const siginfo_t *signal, pid_t child)
{
    /* The kernel's news of this process's own children and pipes. */
    bool from_process = signal->si_code <= SI_USER;
    if (from_process ? signal->si_pid == getpid() : signal->si_code != SI_KERNEL)
        return;
    /* The program has had what went to the group, unless it has left the group. */
    bool has_had_it = sentinel_also_received(signal) && getpgid(child) == getpgrp();
    if (has_had_it || (from_process && signal->si_pid == child))
        return;
    if (signal->si_code == SI_QUEUE)
        (void)sigqueue(child, signal->si_signo, signal->si_value);
    else
        (void)kill(child, signal->si_signo);
}

int child_wait(pid_t child)
{
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        siginfo_t signal;
        if (sigwaitinfo(&held, &signal) > 0)
            pass_on(&signal, child);
    }
    sentinel_stop();
    return status;
}

int child_shell_status(int status)
{
    return WIFSIGNALED(status) ? SIGNAL_STATUS_BASE + WTERMSIG(status) : WEXITSTATUS(status);
}

int child_imitate(int status)
{
    if (!WIFSIGNALED(status))
        return WEXITSTATUS(status);
    int number = WTERMSIG(status);
    (void)fflush(NULL);
    /* A core dump of this process would replace the program's. */
    (void)prctl(PR_SET_DUMPABLE, 0);
    (void)signal(number, SIG_DFL);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    (void)raise(number);
    return child_shell_status(status);
}
