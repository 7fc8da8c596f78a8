#include "runtime/primitives/compile/disk_cache.h"

#include "runtime/settings.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { MAX_BINARY_BYTES = 256 << 20, NAME_SIZE = 96, KEY_DIGITS = 32 };

/* Entries of old drivers and old snippets go after this long without use. */
enum { STALE_SECONDS = 30 * 24 * 60 * 60 };

static const char extension[] = ".program";

/* An entry is a checksum and then the binary. The checksum is seeded with the key, so that it also
 * catches an entry under the wrong name. */
static XXH128_hash_t checksum_of(XXH128_hash_t key, const unsigned char *binary, size_t size)
{
    return XXH3_128bits_withSeed(binary, size, key.low64 ^ key.high64);
}

static void name_entry(char name[NAME_SIZE], XXH128_hash_t key, const char *ending)
{
    (void)snprintf(name, NAME_SIZE, "%016" PRIx64 "%016" PRIx64 "%s", key.high64, key.low64,
                   ending);
}

/* A binary is code, so nobody else may have been able to write it. */
static bool is_private(const struct stat *status)
{
    return status->st_uid == geteuid() && !(status->st_mode & (S_IWGRP | S_IWOTH));
}

static bool find_folder(char path[PATH_MAX])
{
    const char *chosen = settings_get()->cache_dir;
    const char *caches = secure_getenv("XDG_CACHE_HOME");
    const char *home = secure_getenv("HOME");
    int length = 0;
    if (chosen)
        length = snprintf(path, PATH_MAX, "%s", chosen);
    else if (caches && *caches == '/')
        length = snprintf(path, PATH_MAX, "%s/cltick", caches);
    else if (home && *home == '/')
        length = snprintf(path, PATH_MAX, "%s/.cache/cltick", home);
    return length > 0 && length < PATH_MAX;
}

static int open_folder(char *path, bool create)
{
    for (char *slash = strchr(path + 1, '/'); create && slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        (void)mkdir(path, S_IRWXU);
        *slash = '/';
    }
    if (create)
        (void)mkdir(path, S_IRWXU);
    return open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

static int open_cache(bool create)
{
    char path[PATH_MAX];
    int folder = find_folder(path) ? open_folder(path, create) : -1;
    struct stat status;
    if (folder >= 0 && (fstat(folder, &status) != 0 || !is_private(&status))) {
        static atomic_flag reported = ATOMIC_FLAG_INIT;
        if (settings_get()->cache_dir && !atomic_flag_test_and_set(&reported))
            settings_reject("CLTICK_CACHE_DIR", path,
                            "a folder of your own that nobody else can write (chmod go-w)");
        close(folder);
        return -1;
    }
    return folder;
}

static unsigned char *read_entry(int file, XXH128_hash_t key, size_t *size)
{
    XXH128_hash_t checksum;
    struct stat status;
    if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode) || !is_private(&status) ||
        status.st_size <= (off_t)sizeof checksum || status.st_size > MAX_BINARY_BYTES ||
        read(file, &checksum, sizeof checksum) != (ssize_t)sizeof checksum)
        return NULL;
    *size = (size_t)status.st_size - sizeof checksum;
    unsigned char *binary = malloc(*size);
    if (binary && read(file, binary, *size) == (ssize_t)*size &&
        XXH128_isEqual(checksum, checksum_of(key, binary, *size))) {
        (void)futimens(file, NULL);
        return binary;
    }
    free(binary);
    return NULL;
}

unsigned char *disk_cache_load(XXH128_hash_t key, size_t *size)
{
    int folder = open_cache(false);
    if (folder < 0)
        return NULL;
    char name[NAME_SIZE];
    name_entry(name, key, extension);
    int file = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    close(folder);
    if (file < 0)
        return NULL;
    unsigned char *binary = read_entry(file, key, size);
    close(file);
    return binary;
}

/* Removes only names that this file makes, whatever else the folder holds. Closes the folder. */
static void remove_stale_entries(int folder)
{
    DIR *listing = fdopendir(folder);
    if (!listing) {
        close(folder);
        return;
    }
    time_t now = time(NULL);
    for (const struct dirent *entry; (entry = readdir(listing));) {
        struct stat status;
        if (strspn(entry->d_name, "0123456789abcdef") == KEY_DIGITS &&
            strncmp(entry->d_name + KEY_DIGITS, extension, strlen(extension)) == 0 &&
            fstatat(folder, entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
            now - status.st_mtime > STALE_SECONDS)
            (void)unlinkat(folder, entry->d_name, 0);
    }
    closedir(listing);
}

/* Readers see the whole of the old file or the whole of the new one. */
static void replace_file(int folder, const char *name, const void *head, size_t head_size,
                         const void *body, size_t body_size)
{
    /* Writing past `ulimit -f` would kill the program. */
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && head_size + body_size > limit.rlim_cur)
        return;
    char draft[2 * NAME_SIZE];
    (void)snprintf(draft, sizeof draft, "%s.%ld", name, (long)gettid());
    int file = openat(folder, draft, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC,
                      S_IRUSR | S_IWUSR);
    if (file < 0)
        return;
    bool written = write(file, head, head_size) == (ssize_t)head_size &&
                   write(file, body, body_size) == (ssize_t)body_size;
    if (close(file) != 0 || !written || renameat(folder, draft, folder, name) != 0)
        (void)unlinkat(folder, draft, 0);
}

bool disk_cache_is_writable(void)
{
    int folder = open_cache(true);
    if (folder < 0)
        return false;
    bool writable = faccessat(folder, ".", W_OK, AT_EACCESS) == 0;
    close(folder);
    return writable;
}

void disk_cache_store(XXH128_hash_t key, const unsigned char *binary, size_t size)
{
    int folder = open_cache(true);
    if (folder < 0)
        return;
    char name[NAME_SIZE];
    name_entry(name, key, extension);
    XXH128_hash_t checksum = checksum_of(key, binary, size);
    replace_file(folder, name, &checksum, sizeof checksum, binary, size);
    remove_stale_entries(folder);
}

void disk_cache_dump_source(XXH128_hash_t key, const char *source)
{
    const char *chosen = settings_get()->dump_kernels;
    if (!chosen)
        return;
    char path[PATH_MAX];
    int folder =
        snprintf(path, sizeof path, "%s", chosen) < PATH_MAX ? open_folder(path, true) : -1;
    if (folder < 0) {
        settings_reject("CLTICK_DUMP_KERNELS", chosen, "a folder that can be written");
        return;
    }
    char name[NAME_SIZE];
    name_entry(name, key, ".cl");
    replace_file(folder, name, "", 0, source, strlen(source));
    close(folder);
}
