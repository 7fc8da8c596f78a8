#include "tests/support/sandbox.h"

#include <check.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { OPEN_FOLDERS = 16 };

static char folder[PATH_MAX];

void sandbox_enter(void)
{
    const char *parent = getenv("TMPDIR");
    (void)snprintf(folder, sizeof folder, "%s/cltick-test-XXXXXX",
                   parent && *parent == '/' ? parent : "/tmp");
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

void sandbox_leave(void)
{
    ck_assert_int_eq(chdir("/"), 0);
    ck_assert_int_eq(nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS), 0);
}

void sandbox_flip_bits(const char *file, off_t offset, uint8_t bits)
{
    int descriptor = open(file, O_RDWR);
    uint8_t byte = 0;
    ck_assert_int_eq(pread(descriptor, &byte, 1, offset), 1);
    byte ^= bits;
    ck_assert_int_eq(pwrite(descriptor, &byte, 1, offset), 1);
    (void)close(descriptor);
}
