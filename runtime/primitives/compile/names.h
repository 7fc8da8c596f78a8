/* Keeps the names that the kernels use away from the caller's text, which follows them. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_COMPILE_NAMES_H
#define CLTICK_RUNTIME_PRIMITIVES_COMPILE_NAMES_H

#include <stdbool.h>
#include <stdio.h>

/* Writes the OpenCL C in `text`, and then undefines its macros. With `hides_declarations`, what it
 * declares at file scope also gets a name that starts with "cltick_". False if memory ran out. */
bool names_write_enclosed(FILE *source, const char *text, bool hides_declarations);

#endif
