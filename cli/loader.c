#include "cli/loader.h"

#include "cli/output.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* A loader has no call that tells which variables it reads, but it must hold their names. */
bool loader_reads_variable(const char *path, const char *name)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    struct stat status;
    size_t size = fstat(file, &status) == 0 ? (size_t)status.st_size : 0;
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    (void)close(file);
    if (bytes == MAP_FAILED)
        return false;
    bool found = memmem(bytes, size, name, strlen(name) + 1) != NULL;
    (void)munmap(bytes, size);
    return found;
}

bool loader_honours_layers(const char *path)
{
    return loader_reads_variable(path, "OPENCL_LAYERS");
}

const char *loader_name(void)
{
    const char *path = getenv("CLTICK_LOADER");
    return path && *path ? path : LOADER_NAME;
}

char *loader_default(void)
{
    void *loader = dlopen(loader_name(), RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
    if (!loader)
        return NULL;
    struct link_map *map = NULL;
    char *path = dlinfo(loader, RTLD_DI_LINKMAP, &map) == 0 ? checked(strdup(map->l_name)) : NULL;
    (void)dlclose(loader);
    return path;
}

static bool is_substitute(const char *path)
{
    /* The search path may hold folders of 32-bit libraries too. */
    void *loader = loader_honours_layers(path) ? dlopen(path, RTLD_LAZY | RTLD_LOCAL) : NULL;
    if (!loader)
        return false;
    (void)dlclose(loader);
    return true;
}

/* Gives the real path of the first file of that name that is `acceptable`, or NULL. */
static char *search_for(const char *name, bool (*acceptable)(const char *path))
{
    void *self = checked(dlopen(NULL, RTLD_LAZY));
    Dl_serinfo sizes;
    if (dlinfo(self, RTLD_DI_SERINFOSIZE, &sizes) != 0)
        return NULL;
    Dl_serinfo *search = checked(malloc(sizes.dls_size));
    *search = sizes;
    unsigned count = dlinfo(self, RTLD_DI_SERINFO, search) == 0 ? search->dls_cnt : 0;
    const Dl_serpath *folders = search->dls_serpath;
    char *found = NULL;
    for (unsigned i = 0; i < count && !found; i++) {
        char *path = text_format("%s/%s", folders[i].dls_name, name);
        if (acceptable(path))
            found = checked(realpath(path, NULL));
        free(path);
    }
    free(search);
    return found;
}

char *loader_with_layers(void)
{
    return search_for(LOADER_NAME, is_substitute);
}

static bool exists(const char *path)
{
    return access(path, F_OK) == 0;
}

char *library_real_path(const char *name)
{
    char *path = strchr(name, '/') ? realpath(name, NULL) : search_for(name, exists);
    return path ? path : checked(strdup(name));
}
