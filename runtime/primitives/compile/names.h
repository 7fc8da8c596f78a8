/* Keeps the names that the kernels use away from the caller's text, which follows them. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_COMPILE_NAMES_H
#define CLTICK_RUNTIME_PRIMITIVES_COMPILE_NAMES_H

#include <stdbool.h>
#include <stdio.h>

/* The length of the identifier or number at `text`. strspn would build a table for every call. */
static inline size_t name_length(const char *text)
{
    size_t length = 0;
    for (char c; (c = text[length]) == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') ||
                 (c >= 'A' && c <= 'Z');)
        length++;
    return length;
}

/* Writes the OpenCL C in `text`, and then undefines its macros. With `hides_declarations`, what it
 * declares at file scope also gets a name that starts with "cltick_". False if memory ran out. */
bool names_write_enclosed(FILE *source, const char *text, bool hides_declarations);

#endif
