#include "runtime/os/stack.h"

#include <link.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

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
