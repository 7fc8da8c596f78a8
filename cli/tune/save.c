#include "cli/tune/save.h"

#include "cli/output.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

char *shape_text(enum algorithm algorithm, struct shape shape, const struct shape *base)
{
    struct shape before = base ? *base : (struct shape){0};
    char *text = checked(strdup(""));
    for (const struct shape_field *field = shape_fields; field->name; field++) {
        unsigned value = *shape_value(&shape, field->offset);
        if (value == *shape_value(&before, field->offset))
            continue;
        char *longer = text_format("%s%s%s.%s=%u", text, *text ? " " : "",
                                   algorithm_names[algorithm], field->name, value);
        free(text);
        text = longer;
    }
    return text;
}

void shape_print_row(enum algorithm algorithm, struct shape shape)
{
    const char *separator = "";
    printf("    [ALGORITHM_%s] = {", algorithm_names[algorithm]);
    for (const struct shape_field *field = shape_fields; field->name; field++) {
        if (*shape_value(&shape, field->offset)) {
            printf("%s.%s = %u", separator, field->name, *shape_value(&shape, field->offset));
            separator = ", ";
        }
    }
    puts("},");
}

bool save_prepare(const struct tuning_file *file)
{
    if (!file->path[0]) {
        complain("there is nowhere to save the shapes: set HOME or XDG_CONFIG_HOME");
        return false;
    }
    char *folder = checked(strdup(file->path));
    for (char *slash = folder; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        (void)mkdir(folder, S_IRWXU);
        *slash = '/';
    }
    strrchr(folder, '/')[1] = '\0';
    bool is_writable = access(folder, W_OK) == 0;
    if (!is_writable)
        complain("cannot save the shapes in %s: %s", folder, strerror(errno));
    free(folder);
    return is_writable;
}

static bool write_file(const char *path, const struct tuning_description *device, const char *title)
{
    FILE *stream = fopen(path, "we");
    if (!stream)
        return false;
    print_line(stream, "# Saved by 'cltick tune' for %s.", title);
    print_line(stream, "# Delete this file to go back to cltick's own shapes. Edits are refused.");
    print_line(stream, "device=%016" PRIx64, (uint64_t)device->file.device);
    print_line(stream, "build=%016" PRIx64, (uint64_t)device->file.build);
    for (enum algorithm a = 0; a < ALGORITHM_COUNT; a++) {
        char *changes = shape_text(a, device->saved.shapes[a], &device->table.shapes[a]);
        if (*changes)
            print_line(stream, "%s", changes);
        free(changes);
    }
    print_line(stream, "checksum=%016" PRIx64,
               (uint64_t)tuning_checksum(&device->file, &device->saved));
    bool is_written = !ferror(stream);
    return fclose(stream) == 0 && is_written;
}

bool save(const struct tuning_description *device, const char *title)
{
    const char *path = device->file.path;
    char *draft = text_format("%s.%ld", path, (long)getpid());
    bool is_saved = memcmp(&device->saved, &device->table, sizeof device->table) == 0
                        ? unlink(path) == 0 || errno == ENOENT
                        : write_file(draft, device, title) && rename(draft, path) == 0;
    if (!is_saved) {
        complain("cannot save %s: %s", path, strerror(errno));
        (void)unlink(draft);
    }
    free(draft);
    return is_saved;
}
