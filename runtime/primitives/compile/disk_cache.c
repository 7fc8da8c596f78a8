#include "runtime/primitives/compile/disk_cache.h"

#include "runtime/os/file.h"
#include "runtime/settings.h"

#include <inttypes.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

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

static bool is_entry(const char *name)
{
    return strspn(name, "0123456789abcdef") == KEY_DIGITS &&
           strncmp(name + KEY_DIGITS, extension, strlen(extension)) == 0;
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

/* A binary is code, so nobody else may have been able to write it. */
static int open_cache(bool create)
{
    char path[PATH_MAX];
    int folder = find_folder(path) ? folder_open(path, create) : -1;
    if (folder < 0 || folder_is_private(folder))
        return folder;
    static atomic_flag reported = ATOMIC_FLAG_INIT;
    if (settings_get()->cache_dir && !atomic_flag_test_and_set(&reported))
        settings_reject("CLTICK_CACHE_DIR", path,
                        "a folder of your own that nobody else can write (chmod go-w)");
    folder_close(folder);
    return -1;
}

unsigned char *disk_cache_load(XXH128_hash_t key, size_t *size)
{
    int folder = open_cache(false);
    if (folder < 0)
        return NULL;
    char name[NAME_SIZE];
    name_entry(name, key, extension);
    XXH128_hash_t checksum;
    unsigned char *binary =
        folder_read_file(folder, name, &checksum, sizeof checksum, MAX_BINARY_BYTES, size);
    folder_close(folder);
    if (binary && XXH128_isEqual(checksum, checksum_of(key, binary, *size)))
        return binary;
    free(binary);
    return NULL;
}

bool disk_cache_is_writable(void)
{
    int folder = open_cache(true);
    if (folder < 0)
        return false;
    bool writable = folder_is_writable(folder);
    folder_close(folder);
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
    folder_replace_file(folder, name, &checksum, sizeof checksum, binary, size);
    folder_remove_unused(folder, is_entry, STALE_SECONDS);
    folder_close(folder);
}

void disk_cache_dump_source(XXH128_hash_t key, const char *source)
{
    const char *chosen = settings_get()->dump_kernels;
    if (!chosen)
        return;
    int folder = folder_open(chosen, true);
    if (folder < 0) {
        settings_reject("CLTICK_DUMP_KERNELS", chosen, "a folder that can be written");
        return;
    }
    char name[NAME_SIZE];
    name_entry(name, key, ".cl");
    folder_replace_file(folder, name, "", 0, source, strlen(source));
    folder_close(folder);
}
