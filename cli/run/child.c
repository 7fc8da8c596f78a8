#include "cli/run/child.h"

#include "cli/run/run.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/prctl.h>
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

_Noreturn static void become(char **argv, pid_t parent, int error_pipe)
{
    /* SIGKILL cannot be passed on, so the kernel is asked to. */
    (void)prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(EXIT_RUN_FAILED);
    sigaction(SIGCHLD, &original_child_action, NULL);
    sigprocmask(SIG_SETMASK, &original_mask, NULL);
    execvp(argv[0], argv);
    int error = errno;
    _exit(write(error_pipe, &error, sizeof error) > 0 ? EXIT_NOT_FOUND : EXIT_RUN_FAILED);
}

pid_t child_start(char **argv)
{
    int error_pipe[2];
    if (pipe2(error_pipe, O_CLOEXEC) != 0)
        return -1;
    pid_t parent = getpid();
    pid_t child = fork();
    if (child == 0)
        become(argv, parent, error_pipe[1]);
    int error = errno;
    (void)close(error_pipe[1]);
    if (child > 0 && TEMP_FAILURE_RETRY(read(error_pipe[0], &error, sizeof error)) > 0) {
        (void)waitpid(child, NULL, 0);
        child = -1;
    }
    (void)close(error_pipe[0]);
    errno = error;
    return child;
}

/* The terminal signals the whole job, so the program has had those already; but a hang-up goes to
 * the session's leader alone. */
static bool is_for_program(const siginfo_t *signal, pid_t child)
{
    if (signal->si_code == SI_KERNEL)
        return signal->si_signo == SIGALRM || (signal->si_signo == SIGHUP && getsid(0) == getpid());
    return signal->si_code <= SI_USER && signal->si_pid != child && signal->si_pid != getpid();
}

int child_wait(pid_t child)
{
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        siginfo_t signal;
        if (sigwaitinfo(&held, &signal) > 0 && is_for_program(&signal, child))
            (void)kill(child, signal.si_signo);
    }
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
