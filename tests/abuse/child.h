/* Other processes, and a private folder for them to work in. */
#ifndef CLTICK_TESTS_ABUSE_CHILD_H
#define CLTICK_TESTS_ABUSE_CHILD_H

#include <limits.h>
#include <sys/types.h>

struct child {
    pid_t pid;
    int pipe;
    char output[4096]; /* the start of stdout and stderr together */
};

struct path {
    char text[PATH_MAX];
};

/* A program in the same folder as this one. */
struct path sibling_program(const char *name);

void child_start(struct child *child, const char *program, const char *argument);

/* Waits, and fails the test unless the child succeeded. */
void child_finish(struct child *child);

/* A libcheck fixture. */
void sandbox_create(void);
void sandbox_remove(void);

struct path sandbox_path(const char *name);

#endif
