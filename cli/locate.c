#include "cli/locate.h"

#include "cli/output.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

char *locate_library(void)
{
    char command[PATH_MAX];
    if (!realpath("/proc/self/exe", command)) {
        complain("cannot find where cltick is installed: /proc/self/exe: %s", strerror(errno));
        return NULL;
    }
    const char *bin = dirname(command);

    /* The installed tree, then the build tree. */
    static const char *const folders[] = {CLTICK_BIN_TO_LIB, "../lib"};
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
        char *candidate = text_format("%s/%s/%s", bin, folders[i], CLTICK_LIBRARY_NAME);
        char library[PATH_MAX];
        bool found = realpath(candidate, library) != NULL;
        free(candidate);
        if (found)
            return checked(strdup(library));
    }
    complain("cannot find %s in %s/%s", CLTICK_LIBRARY_NAME, bin, CLTICK_BIN_TO_LIB);
    return NULL;
}
