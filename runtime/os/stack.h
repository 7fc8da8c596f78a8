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

/* A return address, and where the stack holds it. A list of them ends at one whose `at` is NULL. */
struct stack_mark {
    const uintptr_t *at;
    uintptr_t value;
};

/* Looks for the return addresses, innermost first, in the stack above the frame `from`. Marks as
 * many as it finds, which is none on a coroutine's stack. `marks` needs room for `count` + 1. */
void stack_mark(struct stack_mark *marks, void *const *addresses, size_t count, const void *from);

/* The first mark whose place now holds another value, or NULL. Call it only at the depth at which
 * they were made: each mark that holds then shows that the next one's place is in a live frame. */
const struct stack_mark *stack_first_changed(const struct stack_mark *marks, uintptr_t *value);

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
