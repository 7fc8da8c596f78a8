/* The calling thread's stack, and the files that its code comes from. These take the dynamic
 * linker's lock, so hold none of cltick's. */
#ifndef CLTICK_RUNTIME_OS_STACK_H
#define CLTICK_RUNTIME_OS_STACK_H

#include <dlfcn.h>
#include <execinfo.h>
#include <stddef.h>
#include <stdint.h>

/* The C library's unwinder. It gives no frames if the compiler's support library is missing. */
#define stack_unwind backtrace

/* The program or a shared library. The pointers hold while it stays loaded. */
struct module {
    /* NULL for code that belongs to no file. */
    const char *name;
    /* An address in memory less the same in the file. */
    uintptr_t bias;
    const void *build_id;
    size_t build_id_size;
};

struct module module_at(const void *address);

/* Absolute if the file can still be found. The caller frees it. NULL if memory ran out. */
char *module_path(const struct module *module);

/* A symbol of the program or of a library that it loaded for all to see, or NULL. */
static inline void *global_symbol(const char *name)
{
    void *symbol = dlsym(RTLD_DEFAULT, name);
    (void)dlerror();
    return symbol;
}

#endif
