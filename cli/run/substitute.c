#include "cli/run/substitute.h"

#include "cli/containers.h"
#include "cli/loader.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <limits.h>

#define DRIVER_LIST "OCL_ICD_FILENAMES"
#define DRIVER_FOLDER "OCL_ICD_VENDORS"

/* The folder's next file that names a driver, or NULL. The caller frees it. */
static char *next_driver_file(DIR *listing, const char *folder)
{
    for (struct dirent *entry = NULL; listing && (entry = readdir(listing));)
        if (fnmatch("*.icd", entry->d_name, 0) == 0)
            return text_format("%s/%s", folder, entry->d_name);
    return NULL;
}

struct driver {
    char *name;
    char *real_path;
};

static void add_driver(UT_array *drivers, const char *text, size_t length)
{
    struct driver added = {.name = checked(strndup(text, length))};
    added.real_path = library_real_path(added.name);
    bool is_new = length > 0;
    ARRAY_FOR_EACH (struct driver, driver, drivers)
        is_new &= strcmp(driver->real_path, added.real_path) != 0;
    if (is_new) {
        *(struct driver *)array_extend(drivers) = added;
    } else {
        free(added.name);
        free(added.real_path);
    }
}

/* As the CUDA toolkit's loader does: the list first, then the folder in its own order, each once.
 */
static UT_array list_drivers(const char *list)
{
    UT_array drivers = ARRAY_OF(struct driver);
    do {
        size_t length = strcspn(list, ":");
        add_driver(&drivers, list, length);
        list += length;
    } while (*list++);

    const char *folder = getenv(DRIVER_FOLDER);
    folder = folder ? folder : "/etc/OpenCL/vendors";
    DIR *listing = opendir(folder);
    for (char *path = NULL; (path = next_driver_file(listing, folder)); free(path)) {
        FILE *file = fopen(path, "re");
        char line[PATH_MAX];
        if (file && fgets(line, sizeof line, file))
            add_driver(&drivers, line, strcspn(line, "\n"));
        if (file)
            (void)fclose(file);
    }
    if (listing)
        (void)closedir(listing);
    return drivers;
}

static bool write_line(const char *path, const char *line)
{
    FILE *file = fopen(path, "we");
    bool written = file && fprintf(file, "%s\n", line) > 0;
    if (file && fclose(file) == 0 && written)
        return true;
    complain("cannot write %s: %s", path, strerror(errno));
    return false;
}

/* For a loader that reads only the folder. The order of a folder's files cannot be chosen, so they
 * are created first and then filled in the order that they turn out to have. */
static bool stage_drivers(const char *folder, const char *list)
{
    UT_array drivers = list_drivers(list);
    bool staged = true;
    for (unsigned i = 0; staged && i < utarray_len(&drivers); i++) {
        char *path = text_format("%s/%u.icd", folder, i);
        staged = write_line(path, "");
        free(path);
    }
    DIR *listing = checked(opendir(folder));
    ARRAY_FOR_EACH (struct driver, driver, &drivers) {
        char *path = next_driver_file(listing, folder);
        staged = staged && path && write_line(path, driver->name);
        free(path);
        free(driver->name);
        free(driver->real_path);
    }
    (void)closedir(listing);
    array_free(&drivers);
    environment_set(DRIVER_FOLDER, folder);
    return staged;
}

bool substitute_loader(struct staging *staging, const char *loader)
{
    /* Programs ask for it under both names. */
    char *versioned = staging_link(staging, LOADER_NAME, loader);
    char *unversioned = versioned ? staging_link(staging, "libOpenCL.so", loader) : NULL;
    bool done = unversioned != NULL;
    if (done) {
        environment_set("CLTICK_LOADER", versioned);
        environment_add("LD_LIBRARY_PATH", staging->folder, true);
        /* ocl-icd would put the platform with the most GPUs first. */
        environment_set("OCL_ICD_PLATFORM_SORT", "none");
    }
    const char *list = getenv(DRIVER_LIST);
    if (done && list && !loader_reads_variable(loader, DRIVER_LIST))
        done = stage_drivers(staging->folder, list);
    free(unversioned);
    free(versioned);
    return done;
}
