#include "cli/run/injection.h"

#include "cli/loader.h"
#include "cli/locate.h"
#include "cli/output.h"
#include "cli/run/substitute.h"

#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The layer reaches programs that look their functions up in the loader, and the preload those that
 * link to a loader without layers. The library sees each command once. */
static bool open_doors(struct staging *staging)
{
    char *library = locate_library();
    if (library && strpbrk(library, UNSAFE_IN_LISTS)) {
        char *link = staging_link(staging, CLTICK_LIBRARY_NAME, library);
        free(library);
        library = link;
    }
    if (!library)
        return false;
    /* ocl-icd leaves child processes only the first layer of the list. */
    const char *layers = getenv("OPENCL_LAYERS");
    size_t length = strlen(library);
    if (!layers || strncmp(layers, library, length) != 0 ||
        (layers[length] && layers[length] != ':'))
        environment_add("OPENCL_LAYERS", library, true);
    environment_add("LD_PRELOAD", library, false);
    /* AddressSanitizer refuses to start behind a preloaded library, in case that replaces malloc.
     */
    environment_add("ASAN_OPTIONS", "verify_asan_link_order=0", true);
    free(library);
    return true;
}

bool injection_init(struct injection *injection)
{
    *injection = (struct injection){.loader = loader_default()};
    injection->has_layers = injection->loader && loader_honours_layers(injection->loader);
    if (!open_doors(&injection->staging))
        return false;
    /* A program that looks its functions up in a loader without layers would miss both doors. */
    char *substitute = injection->loader && !injection->has_layers ? loader_with_layers() : NULL;
    if (!substitute)
        return true;
    injection->has_layers = substitute_loader(&injection->staging, substitute);
    free(substitute);
    return injection->has_layers;
}

void injection_finish(struct injection *injection)
{
    staging_finish(&injection->staging);
    free(injection->loader);
}

/* Opens the file that execvp ran, or gives -1. */
static int open_program(const char *program)
{
    const char *folders = getenv("PATH");
    if (strchr(program, '/') || !folders)
        return open(program, O_RDONLY | O_CLOEXEC);
    int file = -1;
    do {
        size_t length = strcspn(folders, ":");
        char *path = text_format("%.*s%s%s", (int)length, folders, length ? "/" : "", program);
        if (access(path, X_OK) == 0)
            file = open(path, O_RDONLY | O_CLOEXEC);
        free(path);
        folders += length;
    } while (file < 0 && *folders++);
    return file;
}

/* NULL if nothing about the file keeps cltick out. */
static const char *obstacle_in(int file)
{
    struct stat status;
    if (fstat(file, &status) == 0 && status.st_mode & (S_ISUID | S_ISGID))
        return "it is set-uid or set-gid, and such programs ignore layers and preloads";
    ElfW(Ehdr) header;
    if (pread(file, &header, sizeof header, 0) != sizeof header ||
        memcmp(header.e_ident, ELFMAG, SELFMAG) != 0)
        return NULL;
    if (header.e_ident[EI_CLASS] != (sizeof(void *) == 8 ? ELFCLASS64 : ELFCLASS32))
        return "it was built for another word size than this cltick";
    for (size_t i = 0; i < header.e_phnum; i++) {
        ElfW(Phdr) segment;
        if (pread(file, &segment, sizeof segment, (off_t)(header.e_phoff + i * sizeof segment)) ==
                sizeof segment &&
            segment.p_type == PT_INTERP)
            return NULL;
    }
    return "it is linked statically, so no library can be loaded into it";
}

void injection_explain_silence(const struct injection *injection, const char *program)
{
    int file = open_program(program);
    const char *obstacle = file >= 0 ? obstacle_in(file) : NULL;
    if (file >= 0)
        (void)close(file);
    if (obstacle)
        complain("no OpenCL call was seen in %s: %s", program, obstacle);
    else if (!injection->loader)
        complain("no OpenCL call was seen: no OpenCL loader (%s) is installed", LOADER_NAME);
    else if (!injection->has_layers)
        complain(
            "no OpenCL call was seen. If %s uses OpenCL, it probably opens %s with dlopen, and "
            "that loader ignores layers: install ocl-icd 2.3 or later",
            program, injection->loader);
    else
        complain(
            "no OpenCL call was seen. Probably %s did not get as far as using OpenCL, or found "
            "no platform ('cltick doctor' lists them). Otherwise it clears its environment, "
            "or opens a driver or a loader without layers by its path",
            program);
}
