/* The text of a job's program. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_COMPILE_SOURCE_H
#define CLTICK_RUNTIME_PRIMITIVES_COMPILE_SOURCE_H

#include "runtime/primitives/job/job.h"

/* The files under kernels/, embedded by the build. The list ends with a NULL path. */
struct kernel_file {
    const char *path;
    const char *text;
};
extern const struct kernel_file kernel_files[];

/* The job's facts as macros, the kernel files with their includes resolved, and the snippets. The
 * caller frees it. NULL when memory runs out. */
char *source_assemble(const struct job *job);

#endif
