/* The file that a run records to. */
#ifndef CLTICK_CLI_RUN_TARGET_H
#define CLTICK_CLI_RUN_TARGET_H

#include <stdbool.h>

struct target {
    /* As the user would name it, and as the program must. */
    char *name;
    char *path;
    /* Where the file that it replaces waits until the program has started, or NULL. */
    char *replaced;
    int file;
    /* The name that was asked for, if this is one of several MPI ranks, which may all be given it.
     */
    const char *shared_name;
};

/* Creates an empty file: `requested`, or if that is NULL a new one named after the program. Gives
 * an errno value. */
int target_init(struct target *target, const char *requested, const char *program);

/* The program has started: lets go of the file that was replaced. */
void target_keep(struct target *target);

/* Removes the file, and puts back the one that it replaced. */
void target_discard(struct target *target);

void target_finish(struct target *target);

#endif
