#include "cli/run/injection.h"

#include "cli/loader.h"
#include "cli/locate.h"
#include "cli/output.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define UNVERSIONED_LOADER_NAME "libOpenCL.so"

/* The dynamic linker splits its lists at these, or expands them, and has no way to quote them. */
#define UNSAFE_IN_LISTS " :;$"

static const char *const link_names[] = {CLTICK_LIBRARY_NAME, LOADER_NAME, UNVERSIONED_LOADER_NAME};

static void add_to_list(const char *name, const char *value, bool in_front)
{
    const char *old = getenv(name);
    char *list = old && *old ? text_format("%s:%s", in_front ? value : old, in_front ? old : value)
                             : text_format("%s", value);
    if (setenv(name, list, 1) != 0)
        out_of_memory();
    free(list);
}

/* Gives the link's path, which the caller frees, or complains and gives NULL. */
static char *add_link(struct injection *injection, const char *name, const char *target)
{
    if (!injection->links) {
        const char *folder = getenv("TMPDIR");
        bool usable = folder && *folder == '/' && !strpbrk(folder, UNSAFE_IN_LISTS);
        char *links = text_format("%s/cltick-XXXXXX", usable ? folder : "/tmp");
        if (!mkdtemp(links)) {
            complain("cannot create %s: %s", links, strerror(errno));
            free(links);
            return NULL;
        }
        injection->links = links;
    }
    char *link = text_format("%s/%s", injection->links, name);
    if (symlink(target, link) == 0)
        return link;
    complain("cannot create %s: %s", link, strerror(errno));
    free(link);
    return NULL;
}

/* The layer reaches programs that look their functions up in the loader, and the preload those that
 * link to a loader without layers. The library sees each command once. */
static bool open_doors(struct injection *injection)
{
    char *library = locate_library();
    if (library && strpbrk(library, UNSAFE_IN_LISTS)) {
        char *link = add_link(injection, CLTICK_LIBRARY_NAME, library);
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
        add_to_list("OPENCL_LAYERS", library, true);
    add_to_list("LD_PRELOAD", library, false);
    /* AddressSanitizer refuses to start behind a preloaded library, in case that replaces malloc.
     */
    add_to_list("ASAN_OPTIONS", "verify_asan_link_order=0", true);
    free(library);
    return true;
}

/* A program that looks its functions up in a loader without layers would miss both doors, so it is
 * given one that has them, under both names that programs ask for. */
static bool substitute_loader(struct injection *injection)
{
    char *substitute = loader_with_layers();
    if (!substitute)
        return true;
    char *versioned = add_link(injection, LOADER_NAME, substitute);
    char *unversioned = versioned ? add_link(injection, UNVERSIONED_LOADER_NAME, substitute) : NULL;
    injection->has_layers = unversioned != NULL;
    if (injection->has_layers) {
        add_to_list("LD_PRELOAD", versioned, false);
        add_to_list("LD_LIBRARY_PATH", injection->links, true);
    }
    free(unversioned);
    free(versioned);
    free(substitute);
    return injection->has_layers;
}

bool injection_init(struct injection *injection)
{
    *injection = (struct injection){.loader = loader_default()};
    injection->has_layers = injection->loader && loader_honours_layers(injection->loader);
    return open_doors(injection) &&
           (injection->has_layers || !injection->loader || substitute_loader(injection));
}

void injection_finish(struct injection *injection)
{
    if (injection->links) {
        int folder = open(injection->links, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        for (size_t i = 0; folder >= 0 && i < sizeof link_names / sizeof *link_names; i++)
            (void)unlinkat(folder, link_names[i], 0);
        if (folder >= 0)
            (void)close(folder);
        (void)rmdir(injection->links);
    }
    free(injection->links);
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
