#include "runtime/primitives/device/tuning_file.h"

#include "runtime/os/file.h"
#include "runtime/primitives/compile/source.h"
#include "runtime/settings.h"

#include <inttypes.h>
#include <stdatomic.h>

enum { MOST_BYTES = 64 << 10 };

#define BLANKS " \t\r\n"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static const struct tuning *table_of(const struct device *device)
{
    return device->target.cpu_engine ? &device->cpu_tuning : &device->tile_tuning;
}

/* Shapes that were checked with other kernels prove nothing about these. */
static cl_ulong build_identity(const struct device *device)
{
    cl_ulong hash = XXH3_64bits_withSeed(table_of(device), sizeof(struct tuning), CLTICK_VERSION);
    for (const struct kernel_file *file = kernel_files; file->path; file++)
        hash = XXH3_64bits_withSeed(file->text, strlen(file->text), hash);
    return hash;
}

/* Fills in all but the build. */
static void tuning_file_locate(struct tuning_file *file, const struct device *device)
{
    const char *settings = secure_getenv("XDG_CONFIG_HOME"), *home = secure_getenv("HOME");
    bool is_in_home = !settings || *settings != '/';
    const char *folder = is_in_home ? home : settings;
    file->device = XXH3_64bits_withSeed(&device->target, sizeof device->target, device->identity);
    if (!folder || *folder != '/' ||
        snprintf(file->path, PATH_MAX, "%s%s/cltick/%016" PRIx64 ".tuning", folder,
                 is_in_home ? "/.config" : "", (uint64_t)file->device) >= PATH_MAX)
        file->path[0] = '\0';
}

/* Takes the word if it is NAME=HEX. */
static bool take_number(const char *word, const char *name, cl_ulong *number)
{
    if (strncmp(word, name, strlen(name)) != 0)
        return false;
    char *end = NULL;
    *number = strtoull(word + strlen(name), &end, 16);
    return !*end;
}

/* Gives NULL, or what is wrong with the text. */
static const char *parse(char *text, const struct tuning_file *file, struct tuning *tuning)
{
    cl_ulong device = 0, build = 0, checksum = 0;
    bool is_understood = true;
    if (strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        text += strlen(BYTE_ORDER_MARK);
    for (char *comment = text; (comment = strchr(comment, '#'));)
        memset(comment, ' ', strcspn(comment, "\r\n"));
    for (char *rest = NULL, *word = strtok_r(text, BLANKS, &rest); word;
         word = strtok_r(NULL, BLANKS, &rest))
        is_understood &= take_number(word, "device=", &device) ||
                         take_number(word, "build=", &build) ||
                         take_number(word, "checksum=", &checksum) || !tuning_apply(tuning, word);
    /* The checksum comes last, so without it the other numbers may have been cut short. */
    if (checksum && device && device != file->device)
        return "it is for another device or driver";
    if (checksum && build && build != file->build)
        return "it is for another version of cltick";
    if (!is_understood || !device || !build || checksum != tuning_checksum(file, tuning))
        return "it is damaged, edited or not in UTF-8";
    return NULL;
}

bool tuning_file_read(const struct device *device, struct tuning *tuning)
{
    static atomic_flag reported = ATOMIC_FLAG_INIT;
    struct tuning_file file;
    tuning_file_locate(&file, device);
    *tuning = *table_of(device);
    char *text = calloc(MOST_BYTES + 1, 1);
    ssize_t size = text ? file_read(file.path, text, MOST_BYTES) : FILE_ABSENT;
    if (size == FILE_ABSENT) {
        free(text);
        return false;
    }
    file.build = build_identity(device);
    const char *fault = size < 0             ? "it cannot be read"
                        : size == MOST_BYTES ? "it is too long"
                                             : parse(text, &file, tuning);
    free(text);
    if (fault)
        *tuning = *table_of(device);
    if (fault && !atomic_flag_test_and_set(&reported))
        settings_reject_file(file.path, fault, "Run 'cltick tune' again, or delete the file");
    return !fault;
}

void tuning_file_describe(const struct device *device, struct tuning_description *description)
{
    *description = (struct tuning_description){.file.build = build_identity(device),
                                               .table = *table_of(device),
                                               .max_group = device->max_group,
                                               .limits_loops = device->traits & DRIVER_LIMITS_LOOPS,
                                               .uses_ptx = device->target.uses_ptx};
    (void)snprintf(description->family, sizeof description->family, "%s", device->family);
    tuning_file_locate(&description->file, device);
    (void)tuning_file_read(device, &description->saved);
}
