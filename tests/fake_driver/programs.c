/* Programs, whose binary is their source, and kernels, which are only names. */
#include "tests/fake_driver/objects.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NAME_SIZE = 64 };

/* Takes over `text`. */
static void *create_with_text(enum object_type type, void *parent, char *text, cl_int *errcode_ret)
{
    struct object *object = text ? object_create(type, sizeof *object, parent, errcode_ret) : NULL;
    if (object)
        object->data = text;
    else
        free(text);
    if (!text && errcode_ret)
        *errcode_ret = CL_OUT_OF_HOST_MEMORY;
    return object;
}

static const char *text_of(const void *object)
{
    return ((const struct object *)object)->data;
}

static size_t part_length(const char **parts, const size_t *lengths, cl_uint i)
{
    return lengths && lengths[i] ? lengths[i] : strlen(parts[i]);
}

static cl_program create_with_source(cl_context context, cl_uint count, const char **parts,
                                     const size_t *lengths, cl_int *errcode_ret)
{
    size_t size = 1;
    for (cl_uint i = 0; i < count; i++)
        size += part_length(parts, lengths, i);
    char *text = calloc(size, 1);
    char *end = text;
    for (cl_uint i = 0; text && i < count; i++)
        end = mempcpy(end, parts[i], part_length(parts, lengths, i));
    return create_with_text(PROGRAM, context, text, errcode_ret);
}

static cl_program create_with_binary(cl_context context, cl_uint count, const cl_device_id *devices,
                                     const size_t *lengths, const unsigned char **binaries,
                                     cl_int *binary_status, cl_int *errcode_ret)
{
    (void)count, (void)devices;
    if (binary_status)
        *binary_status = CL_SUCCESS;
    return create_with_source(context, 1, (const char **)binaries, lengths, errcode_ret);
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices,
                    const char *options, void(CL_CALLBACK *notify)(cl_program, void *), void *data)
{
    (void)program, (void)count, (void)devices, (void)options, (void)notify, (void)data;
    return must_fail() ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

/* There is no preprocessor here, so this finds the primitives' kernels by their macro: a line that
 * starts with KERNEL and has the name first in its brackets. */
static const char *next_kernel(const char *source, char name[NAME_SIZE])
{
    const char *line = strstr(source, "\nKERNEL");
    const char *bracket = line ? strchr(line, '(') : NULL;
    if (bracket)
        (void)snprintf(name, NAME_SIZE, "cltick_%.*s", (int)strcspn(bracket + 1, ",)"),
                       bracket + 1);
    return bracket;
}

/* Each class of a primitive may define a kernel of the same name. */
static bool is_named_again(const char *rest, const char *name)
{
    char later[NAME_SIZE];
    while ((rest = next_kernel(rest, later)))
        if (strcmp(later, name) == 0)
            return true;
    return false;
}

static cl_int answer_kernel_names(struct question question, const char *source)
{
    char names[16 * NAME_SIZE] = "", name[NAME_SIZE];
    for (const char *at = source; (at = next_kernel(at, name));) {
        size_t length = strlen(names);
        if (!is_named_again(at, name))
            (void)snprintf(names + length, sizeof names - length, "%s%s", length ? ";" : "", name);
    }
    return answer(question, names, strlen(names) + 1);
}

static cl_int get_program_info(cl_program program, cl_program_info name, QUESTION)
{
    size_t size = strlen(text_of(program));
    switch (name) {
    case CL_PROGRAM_NUM_DEVICES:
        return ANSWER(cl_uint, 1);
    case CL_PROGRAM_DEVICES:
        return ANSWER(cl_device_id, &the_device);
    case CL_PROGRAM_BINARY_SIZES:
        return ANSWER(size_t, size);
    case CL_PROGRAM_KERNEL_NAMES:
        return answer_kernel_names((struct question){capacity, value, size_ret}, text_of(program));
    case CL_PROGRAM_BINARIES:
        return answer((struct question){size, *(void **)value, NULL}, text_of(program), size);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int get_build_info(cl_program program, cl_device_id device, cl_program_build_info name,
                             QUESTION)
{
    (void)program, (void)device;
    return name == CL_PROGRAM_BUILD_LOG ? ANSWER_TEXT("") : CL_INVALID_VALUE;
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *errcode_ret)
{
    return create_with_text(KERNEL, program, strdup(name), errcode_ret);
}

static cl_int get_kernel_info(cl_kernel kernel, cl_kernel_info name, QUESTION)
{
    if (name == CL_KERNEL_PROGRAM)
        return ANSWER(void *, ((struct object *)kernel)->parent);
    return name == CL_KERNEL_FUNCTION_NAME ? ANSWER_TEXT(text_of(kernel)) : CL_INVALID_VALUE;
}

static cl_int get_group_info(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name,
                             QUESTION)
{
    (void)kernel, (void)device;
    if (name == CL_KERNEL_LOCAL_MEM_SIZE)
        return ANSWER(cl_ulong, 0);
    return name == CL_KERNEL_WORK_GROUP_SIZE ? ANSWER(size_t, 1024) : CL_INVALID_VALUE;
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    (void)kernel, (void)index, (void)size, (void)value;
    return must_fail() ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

void install_programs(void)
{
    dispatch.clCreateProgramWithSource = create_with_source;
    dispatch.clCreateProgramWithBinary = create_with_binary;
    dispatch.clBuildProgram = build;
    dispatch.clGetProgramInfo = get_program_info;
    dispatch.clGetProgramBuildInfo = get_build_info;
    dispatch.clCreateKernel = create_kernel;
    dispatch.clGetKernelInfo = get_kernel_info;
    dispatch.clGetKernelWorkGroupInfo = get_group_info;
    dispatch.clSetKernelArg = set_argument;
}
