#include "cli/run/staging.h"

#include "cli/output.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool create_folder(struct staging *staging)
{
    const char *parent = getenv("TMPDIR");
    bool usable = parent && *parent == '/' && !strpbrk(parent, UNSAFE_IN_LISTS);
    char *folder = text_format("%s/cltick-XXXXXX", usable ? parent : "/tmp");
    staging->folder = mkdtemp(folder);
    if (staging->folder)
        return true;
    complain("cannot create %s: %s", folder, strerror(errno));
    free(folder);
    return false;
}

char *staging_link(struct staging *staging, const char *name, const char *target)
{
    if (!staging->folder && !create_folder(staging))
        return NULL;
    char *link = text_format("%s/%s", staging->folder, name);
    if (symlink(target, link) == 0)
        return link;
    complain("cannot create %s: %s", link, strerror(errno));
    free(link);
    return NULL;
}

void staging_finish(struct staging *staging)
{
    DIR *listing = staging->folder ? opendir(staging->folder) : NULL;
    if (listing) {
        for (struct dirent *entry = NULL; (entry = readdir(listing));)
            (void)unlinkat(dirfd(listing), entry->d_name, 0);
        (void)closedir(listing);
        (void)rmdir(staging->folder);
    }
    free(staging->folder);
}

void environment_set(const char *name, const char *value)
{
    if (setenv(name, value, 1) != 0)
        out_of_memory();
}

void environment_add(const char *name, const char *value, bool in_front)
{
    const char *old = getenv(name);
    char *list = old && *old ? text_format("%s:%s", in_front ? value : old, in_front ? old : value)
                             : text_format("%s", value);
    environment_set(name, list);
    free(list);
}
