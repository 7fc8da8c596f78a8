/* What the program is handed: environment variables, and a temporary folder that they point to. */
#ifndef CLTICK_CLI_RUN_STAGING_H
#define CLTICK_CLI_RUN_STAGING_H

#include <stdbool.h>

/* The dynamic linker splits its lists at these, or expands them, and has no way to quote them. */
#define UNSAFE_IN_LISTS " :;$"

struct staging {
    /* NULL until the first link. Its path is safe in lists. */
    char *folder;
};

/* Gives the new link's path, which the caller frees, or complains and gives NULL. */
char *staging_link(struct staging *staging, const char *name, const char *target);

/* Removes the folder and the files in it. */
void staging_finish(struct staging *staging);

void environment_set(const char *name, const char *value);

/* Adds to a list that is separated by colons. */
void environment_add(const char *name, const char *value, bool in_front);

#endif
