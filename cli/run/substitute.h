/* Gives the program a loader that runs layers, in place of one that does not. */
#ifndef CLTICK_CLI_RUN_SUBSTITUTE_H
#define CLTICK_CLI_RUN_SUBSTITUTE_H

#include "cli/run/staging.h"

/* The program still sees the same platforms in the same order. Complains and gives false on
 * failure. */
bool substitute_loader(struct staging *staging, const char *loader);

#endif
