/* The caller's build options. Only folders reach the driver: any other option would also change
 * cltick's own kernels. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_JOB_OPTIONS_H
#define CLTICK_RUNTIME_PRIMITIVES_JOB_OPTIONS_H

#include "runtime/primitives/job/job.h"

#include <stdio.h>

enum {
    OPTIONS_MAX_BYTES = 8192,
    /* Room for what options_append_folders adds. */
    OPTIONS_FOLDERS_SIZE = 2 * OPTIONS_MAX_BYTES,
};

void options_check(struct job *job, const char *options);

/* These take options that have been checked, or NULL. */
void options_write_macros(const char *options, FILE *source);
void options_append_folders(const char *options, char *driver_options);

#endif
