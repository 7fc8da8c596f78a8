#include "runtime/primitives/compile/source.h"

#include "runtime/primitives/compile/names.h"
#include "runtime/primitives/compile/snippet_text.h"
#include "runtime/primitives/compile/unroll.h"

#include <stdlib.h>
#include <string.h>

static const struct kernel_file *find_file(const char *path, size_t length)
{
    for (const struct kernel_file *file = kernel_files; file->path; file++)
        if (strncmp(file->path, path, length) == 0 && !file->path[length])
            return file;
    return NULL;
}

/* Drivers cannot open embedded files, so includes, which never stand on a first line, are replaced
 * by their text here. */
static void write_file(FILE *source, const char *path, size_t path_length)
{
    static const char directive[] = "\n#include \"";
    const struct kernel_file *file = find_file(path, path_length);
    if (!file) {
        (void)fprintf(source, "#error no file %.*s\n", (int)path_length, path);
        return;
    }
    const char *text = file->text;
    size_t line = 1;
    for (const char *include; (include = strstr(text, directive));) {
        (void)fprintf(source, "#line %zu \"%s\"\n%.*s\n", line, file->path, (int)(include - text),
                      text);
        const char *name = include + strlen(directive);
        write_file(source, name, strcspn(name, "\""));
        for (const char *end = name + strcspn(name, "\n"); text < end; text++)
            line += *text == '\n';
    }
    (void)fprintf(source, "#line %zu \"%s\"\n%s", line, file->path, text);
}

static void write_include(FILE *source, const char *path)
{
    write_file(source, path, strlen(path));
}

static void write_array_macros(FILE *source, const struct build_key *key,
                               const struct device *device)
{
    union array_key array = {.bits = key->value};
    cl_uint type = array.type;
    if (type == CLTICK_F64 && !device->has_fp64)
        type = CLTICK_U64; /* such an array is only moved */
    cl_uint bytes = type_info[type].bytes;
    const struct {
        const char *name;
        cl_uint value;
    } macros[] = {{"TYPE", type},
                  {"WIDTH", array.width},
                  {"COMPONENT_BYTES", bytes},
                  {"BYTES", bytes * array.width},
                  {"PACKED", array.packed},
                  {"ALIGNMENT", array.alignment},
                  {"MOVED", array.moved}};
    for (size_t m = 0; m < sizeof macros / sizeof *macros; m++)
        (void)fprintf(source, "#define %s_%s %u\n", key->name, macros[m].name, macros[m].value);
}

/* The lists from which core/call.cl makes the kernels' parameters, in the job's order. */
static void write_parameter_lists(FILE *source, const struct job *job)
{
    const struct build_key *end = job->keys + job->key_count;
    (void)fputs("#define ARRAYS(X)", source);
    for (const struct build_key *key = job->keys; key < end; key++)
        if (key->kind == KEY_ARRAY)
            (void)fprintf(source, " X(%s)", key->name);
    (void)fputs("\n#define ARGUMENTS(X)", source);
    for (const struct build_key *key = job->keys; key < end; key++) {
        if (key->kind == KEY_ARGUMENT && key->value)
            (void)fprintf(source, " X(%s[%u])", key->name, key->value);
        else if (key->kind == KEY_ARGUMENT)
            (void)fprintf(source, " X(%s)", key->name);
        if (key->kind != KEY_ARRAY)
            continue;
        (void)fprintf(source, " X(%s_start)", key->name);
        if (!(union array_key){.bits = key->value}.packed)
            (void)fprintf(source, " X(%s_stride)", key->name);
    }
    (void)fputs("\n", source);
}

static bool write_kernel_files(FILE *source, const struct job *job)
{
    const struct device *device = job->device;
    const struct build_key *end = job->keys + job->key_count;

    snippets_write_macros(&job->snippets, source);

    target_write(&job->target, device, source);
    for (const struct build_key *key = job->keys; key < end; key++) {
        if (key->kind == KEY_DEFINE)
            (void)fprintf(source, "#define %s %u\n", key->name, key->value);
        else if (key->kind == KEY_ARRAY)
            write_array_macros(source, key, device);
    }
    write_parameter_lists(source, job);

    write_include(source, "core/call.cl");
    for (const struct build_key *key = job->keys; key < end; key++) {
        if (key->kind != KEY_ARRAY)
            continue;
        (void)fprintf(source, "#define ARRAY %s\n", key->name);
        write_include(source, "core/array.cl");
        (void)fputs("#undef ARRAY\n", source);
    }
    for (const struct build_key *key = job->keys; key < end; key++)
        if (key->kind == KEY_SOURCE)
            write_include(source, key->name);
    return true;
}

/* The text that `write` writes, or NULL. */
static char *text_of(bool (*write)(FILE *, const struct job *), const struct job *job)
{
    char *text = NULL;
    size_t size = 0;
    FILE *source = open_memstream(&text, &size);
    if (!source)
        return NULL;
    bool failed = !write(source, job) || ferror(source);
    if (fclose(source) != 0 || failed) {
        free(text);
        return NULL;
    }
    return text;
}

static bool write_kernels(FILE *source, const struct job *job)
{
    if (!(job->device->traits & DRIVER_NEEDS_UNROLLING) || job->target.rolls_loops)
        return write_kernel_files(source, job);
    char *text = text_of(write_kernel_files, job);
    bool good = text && unroll_write(source, text);
    free(text);
    return good;
}

static bool write_program(FILE *source, const struct job *job)
{
    const struct snippets *snippets = &job->snippets;
    /* A snippet that is evaluated twice must give the same answer twice. */
    (void)fputs("#pragma OPENCL FP_CONTRACT OFF\n", source);
    if (job->device->has_fp64)
        (void)fputs("#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n", source);
    if (!snippets_any(snippets))
        return write_kernels(source, job);

    snippets_declare(snippets, source);
    char *kernels = text_of(write_kernels, job);
    /* Only a preamble declares anything at file scope. */
    bool good = kernels && names_write_enclosed(source, kernels, snippets->text[SNIPPET_PREAMBLE]);
    free(kernels);
    snippets_define(snippets, source);
    return good;
}

char *source_assemble(const struct job *job)
{
    return text_of(write_program, job);
}
