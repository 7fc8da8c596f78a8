/* Turns the addresses in stacks into functions, files and lines. */
#ifndef CLTICK_CLI_ANALYSIS_SYMBOLS_H
#define CLTICK_CLI_ANALYSIS_SYMBOLS_H

#include "cli/analysis/profile.h"

/* After a walk: looks up each address that the recording has no symbol for, in the module's file
 * if that is still the same. Leaves every address with at least one frame. */
void symbols_look_up(struct profile *profile);

/* Adds the symbols to the recording, so that it reads the same without those files. */
void symbols_store(const struct profile *profile, const char *path);

/* cltick, the loader and the C library: frames that say nothing about the program. */
bool module_is_plumbing(const struct module *module);

#endif
