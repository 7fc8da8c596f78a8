/* Runs the program so that whoever started cltick sees the program's own behaviour. */
#ifndef CLTICK_CLI_RUN_CHILD_H
#define CLTICK_CLI_RUN_CHILD_H

#include <sys/types.h>

/* From here on, signals wait for child_wait, which passes them on. Call it first. */
void child_hold_signals(void);

/* Gives the program's process id, or -1 with errno set if it could not be started. */
pid_t child_start(char **argv);

/* Gives its status, as waitpid does. */
int child_wait(pid_t child);

/* The exit status that a shell would give for it. */
int child_shell_status(int status);

/* Ends this process by the signal that ended the program, if one did; else gives its exit status.
 */
int child_imitate(int status);

#endif
