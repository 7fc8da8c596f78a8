/* Shared libraries. No call leaves a failure behind for the program's own dlerror to find. */
#ifndef CLTICK_RUNTIME_OS_LIBRARY_H
#define CLTICK_RUNTIME_OS_LIBRARY_H

#include <stdbool.h>

/* Whatever follows this library in the search order, as a handle for library_function. */
void *library_next(void);

/* Its symbols stay out of the program's search order. NULL if it cannot be loaded. */
void *library_open(const char *name);
void library_close(void *library);

/* NULL if neither the library nor those that it needs have it. */
void (*library_function(void *library, const char *name))(void);
#define LIBRARY_FUNCTION(library, name) ((__typeof__(name) *)library_function(library, #name))

/* Opens the first library that is already loaded, has a file name that starts with `prefix` and is
 * accepted. NULL if there is none. */
void *library_find(const char *prefix, bool (*accepts)(void *library, void *data), void *data);

#endif
