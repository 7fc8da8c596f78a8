/* Which ICD loaders this machine has, and whether they run layers. The CUDA toolkit's does not. */
#ifndef CLTICK_CLI_LOADER_H
#define CLTICK_CLI_LOADER_H

#include <stdbool.h>

#define LOADER_NAME "libOpenCL.so.1"

/* The loader to open: CLTICK_LOADER, or else LOADER_NAME. */
const char *loader_name(void);

/* The path of the loader that programs get by default, or NULL. The caller frees it. */
char *loader_default(void);

bool loader_reads_variable(const char *path, const char *name);
bool loader_honours_layers(const char *path);

/* The path of a loader on the library search path that honours layers, or NULL. The caller frees
 * it. */
char *loader_with_layers(void);

/* The same for all names of one library; the name itself if it is not found. The caller frees it.
 */
char *library_real_path(const char *name);

#endif
