/* counts_signals NUMBER [alone]: prints a line for each such signal, until SIGWINCH. With a second
 * argument it moves to a process group of its own. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    sigset_t awaited;
    sigemptyset(&awaited);
    sigaddset(&awaited, argc > 1 ? (int)strtol(argv[1], NULL, 10) : SIGTERM);
    sigaddset(&awaited, SIGWINCH);
    sigprocmask(SIG_BLOCK, &awaited, NULL);
    if (argc > 2 && setpgid(0, 0) != 0)
        return EXIT_FAILURE;
    for (const char *line = "ready";; line = "signal") {
        if (puts(line) < 0 || fflush(stdout) != 0)
            return EXIT_FAILURE;
        if (TEMP_FAILURE_RETRY(sigwaitinfo(&awaited, NULL)) == SIGWINCH)
            return EXIT_SUCCESS;
    }
}
