#include "runtime/os/stack.h"

#include <link.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* For code that reads other functions' frames, padding included. */
#define READS_FRAMES __attribute__((no_sanitize("address", "thread")))

/* Arm signs a saved return address in these upper bits. */
enum { SIGNATURE_BITS = 16 };

/* Where the calling thread's own stack ends, or 0 if `frame` is not in it. */
static uintptr_t stack_end(const void *frame)
{
    static _Thread_local void *start;
    static _Thread_local size_t size;
    pthread_attr_t attributes;
    if (!size && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        (void)pthread_attr_getstack(&attributes, &start, &size);
        (void)pthread_attr_destroy(&attributes);
    }
    return (uintptr_t)frame - (uintptr_t)start < size ? (uintptr_t)start + size : 0;
}

READS_FRAMES void stack_mark(struct stack_mark *marks, void *const *addresses, size_t count,
                             const void *from)
{
    uintptr_t end = stack_end(from);
    size_t found = 0;
    for (const uintptr_t *at = from; (uintptr_t)at < end && found < count; at++)
        if ((uint64_t)(*at ^ (uintptr_t)addresses[found]) << SIGNATURE_BITS == 0)
            marks[found++] = (struct stack_mark){at, *at};
    marks[found].at = NULL;
}

READS_FRAMES const struct stack_mark *stack_first_changed(const struct stack_mark *marks,
                                                          uintptr_t *value)
{
    for (; marks->at; marks++) {
        if (*marks->at != marks->value) {
            *value = *marks->at;
            return marks;
        }
    }
    return NULL;
}

struct search {
    uintptr_t address;
    struct module module;
};

static void find_build_id(struct module *module, const ElfW(Phdr) * segment)
{
    const char *at = (const char *)(module->bias + segment->p_vaddr);
    const char *end = at + segment->p_memsz;
    size_t padding = segment->p_align == 8 ? 7 : 3;
    while (end - at >= (ptrdiff_t)sizeof(ElfW(Nhdr))) {
        const ElfW(Nhdr) *note = (const void *)at;
        const char *content = at + ((sizeof *note + note->n_namesz + padding) & ~padding);
        if (note->n_type == NT_GNU_BUILD_ID && note->n_namesz == sizeof "GNU" &&
            memcmp(note + 1, "GNU", sizeof "GNU") == 0 && note->n_descsz <= end - content) {
            module->build_id = content;
            module->build_id_size = note->n_descsz;
        }
        at = content + ((note->n_descsz + padding) & ~padding);
    }
}

static int visit_module(struct dl_phdr_info *object, size_t size, void *data)
{
    (void)size;
    struct search *search = data;
    const ElfW(Phdr) *end = object->dlpi_phdr + object->dlpi_phnum;
    bool holds = false;
    for (const ElfW(Phdr) *segment = object->dlpi_phdr; segment < end; segment++)
        holds |= segment->p_type == PT_LOAD &&
                 search->address - object->dlpi_addr - segment->p_vaddr < segment->p_memsz;
    if (!holds)
        return 0;
    search->module = (struct module){object->dlpi_name, object->dlpi_addr, "", 0};
    for (const ElfW(Phdr) *segment = object->dlpi_phdr; segment < end; segment++)
        if (segment->p_type == PT_NOTE)
            find_build_id(&search->module, segment);
    return 1;
}

struct module module_at(const void *address)
{
    struct search search = {.address = (uintptr_t)address};
    (void)dl_iterate_phdr(visit_module, &search);
    return search.module;
}

char *module_path(const struct module *module)
{
    char *path = realpath(*module->name ? module->name : "/proc/self/exe", NULL);
    return path ? path : strdup(module->name);
}
