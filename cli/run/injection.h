/* Sets up the environment that brings the program's OpenCL calls to cltick. */
#ifndef CLTICK_CLI_RUN_INJECTION_H
#define CLTICK_CLI_RUN_INJECTION_H

#include "cli/run/staging.h"

struct injection {
    /* The default loader's path, or NULL if none is installed. */
    char *loader;
    /* Whether the loader that the program will get by default runs layers. */
    bool has_layers;
    struct staging staging;
};

/* Changes this process's environment. Complains and gives false on failure. */
bool injection_init(struct injection *injection);
void injection_finish(struct injection *injection);

/* Says why a program may have left nothing in the recording. */
void injection_explain_silence(const struct injection *injection, const char *program);

#endif
