#include "cli/analysis/names.h"

#include <CL/cl.h>
#include <inttypes.h>
#include <libiberty/demangle.h>
#include <stdlib.h>

/* Extensions' types are given by value, since older headers lack some of them. */
static const struct command_type {
    cl_command_type type;
    enum row_kind kind;
    const char *name;
    const char *function;
} command_types[] = {
    {CL_COMMAND_READ_BUFFER, KIND_TRANSFER, "read buffer", "clEnqueueReadBuffer"},
    {CL_COMMAND_WRITE_BUFFER, KIND_TRANSFER, "write buffer", "clEnqueueWriteBuffer"},
    {CL_COMMAND_COPY_BUFFER, KIND_TRANSFER, "copy buffer", "clEnqueueCopyBuffer"},
    {CL_COMMAND_FILL_BUFFER, KIND_TRANSFER, "fill buffer", "clEnqueueFillBuffer"},
    {CL_COMMAND_MARKER, KIND_SYNCHRONIZATION, "marker", "clEnqueueMarkerWithWaitList"},
    {CL_COMMAND_BARRIER, KIND_SYNCHRONIZATION, "barrier", "clEnqueueBarrierWithWaitList"},
    {CL_COMMAND_MAP_BUFFER, KIND_MAP, "map buffer", "clEnqueueMapBuffer"},
    {CL_COMMAND_MAP_IMAGE, KIND_MAP, "map image", "clEnqueueMapImage"},
    {CL_COMMAND_UNMAP_MEM_OBJECT, KIND_MAP, "unmap", "clEnqueueUnmapMemObject"},
    {CL_COMMAND_READ_BUFFER_RECT, KIND_TRANSFER, "read buffer rect", "clEnqueueReadBufferRect"},
    {CL_COMMAND_WRITE_BUFFER_RECT, KIND_TRANSFER, "write buffer rect", "clEnqueueWriteBufferRect"},
    {CL_COMMAND_COPY_BUFFER_RECT, KIND_TRANSFER, "copy buffer rect", "clEnqueueCopyBufferRect"},
    {CL_COMMAND_READ_IMAGE, KIND_TRANSFER, "read image", "clEnqueueReadImage"},
    {CL_COMMAND_WRITE_IMAGE, KIND_TRANSFER, "write image", "clEnqueueWriteImage"},
    {CL_COMMAND_COPY_IMAGE, KIND_TRANSFER, "copy image", "clEnqueueCopyImage"},
    {CL_COMMAND_FILL_IMAGE, KIND_TRANSFER, "fill image", "clEnqueueFillImage"},
    {CL_COMMAND_COPY_IMAGE_TO_BUFFER, KIND_TRANSFER, "copy image to buffer",
     "clEnqueueCopyImageToBuffer"},
    {CL_COMMAND_COPY_BUFFER_TO_IMAGE, KIND_TRANSFER, "copy buffer to image",
     "clEnqueueCopyBufferToImage"},
    {CL_COMMAND_MIGRATE_MEM_OBJECTS, KIND_OTHER, "migrate", "clEnqueueMigrateMemObjects"},
    {CL_COMMAND_NDRANGE_KERNEL, KIND_KERNEL, "unknown kernel", "clEnqueueNDRangeKernel"},
    {CL_COMMAND_TASK, KIND_KERNEL, "unknown task", "clEnqueueTask"},
    {CL_COMMAND_NATIVE_KERNEL, KIND_KERNEL, "native kernel", "clEnqueueNativeKernel"},
    {CL_COMMAND_ACQUIRE_GL_OBJECTS, KIND_OTHER, "acquire GL objects", "clEnqueueAcquireGLObjects"},
    {CL_COMMAND_RELEASE_GL_OBJECTS, KIND_OTHER, "release GL objects", "clEnqueueReleaseGLObjects"},
    {CL_COMMAND_SVM_FREE, KIND_OTHER, "SVM free", "clEnqueueSVMFree"},
    {CL_COMMAND_SVM_MEMCPY, KIND_TRANSFER, "SVM copy", "clEnqueueSVMMemcpy"},
    {CL_COMMAND_SVM_MEMFILL, KIND_TRANSFER, "SVM fill", "clEnqueueSVMMemFill"},
    {CL_COMMAND_SVM_MAP, KIND_MAP, "SVM map", "clEnqueueSVMMap"},
    {CL_COMMAND_SVM_UNMAP, KIND_MAP, "SVM unmap", "clEnqueueSVMUnmap"},
    {CL_COMMAND_SVM_MIGRATE_MEM, KIND_OTHER, "SVM migrate", "clEnqueueSVMMigrateMem"},
    {0x12A8, KIND_KERNEL, "command buffer", "clEnqueueCommandBufferKHR"},
    {0x202D, KIND_OTHER, "acquire EGL objects", "clEnqueueAcquireEGLObjectsKHR"},
    {0x202E, KIND_OTHER, "release EGL objects", "clEnqueueReleaseEGLObjectsKHR"},
    {0x2042, KIND_SYNCHRONIZATION, "wait for semaphores", "clEnqueueWaitSemaphoresKHR"},
    {0x2043, KIND_SYNCHRONIZATION, "signal semaphores", "clEnqueueSignalSemaphoresKHR"},
    {0x2047, KIND_OTHER, "acquire external memory", "clEnqueueAcquireExternalMemObjectsKHR"},
    {0x2048, KIND_OTHER, "release external memory", "clEnqueueReleaseExternalMemObjectsKHR"},
    {0x4040, KIND_OTHER, "migrate", "clEnqueueMigrateMemObjectEXT"},
    {0x4204, KIND_TRANSFER, "USM fill", "clEnqueueMemFillINTEL"},
    {0x4205, KIND_TRANSFER, "USM copy", "clEnqueueMemcpyINTEL"},
    {0x4206, KIND_OTHER, "USM migrate", "clEnqueueMigrateMemINTEL"},
    {0x4207, KIND_OTHER, "USM advise", "clEnqueueMemAdviseINTEL"},
};

static const struct command_type *find_type(uint64_t type)
{
    for (size_t i = 0; i < sizeof command_types / sizeof *command_types; i++)
        if (command_types[i].type == type)
            return &command_types[i];
    return NULL;
}

struct short_text command_type_name(uint64_t type)
{
    const struct command_type *known = find_type(type);
    struct short_text name;
    if (known)
        (void)snprintf(name.text, sizeof name.text, "%s", known->name);
    else
        (void)snprintf(name.text, sizeof name.text, "command 0x%" PRIx64, type);
    return name;
}

enum row_kind kind_of_operation(enum trace_class class, uint64_t identity)
{
    static const enum row_kind kinds[TRACE_CLASS_COUNT] = {[TRACE_KERNEL] = KIND_KERNEL,
                                                           [TRACE_OTHER_COMMAND] = KIND_OTHER,
                                                           [TRACE_PRIMITIVE] = KIND_PRIMITIVE,
                                                           [TRACE_STEP] = KIND_STEP,
                                                           [TRACE_RANGE] = KIND_RANGE};
    const struct command_type *known = class == TRACE_OTHER_COMMAND ? find_type(identity) : NULL;
    return known ? known->kind : kinds[class];
}

const char *row_kind_name(enum row_kind kind)
{
    static const char *const names[] = {"kernel",          "primitive", "transfer", "map",
                                        "synchronization", "other",     "step",     "range"};
    return names[kind];
}

const char *enqueue_function_name(enum trace_class class, uint64_t identity)
{
    const struct command_type *known =
        find_type(class == TRACE_KERNEL ? CL_COMMAND_NDRANGE_KERNEL : identity);
    return known ? known->function : "enqueue";
}

struct short_text error_name(int32_t status)
{
#define NAMED(name) [-CL_##name] = #name
    /* clang-format off */
    static const char *const names[] = {
        NAMED(DEVICE_NOT_FOUND), NAMED(DEVICE_NOT_AVAILABLE), NAMED(COMPILER_NOT_AVAILABLE),
        NAMED(MEM_OBJECT_ALLOCATION_FAILURE), NAMED(OUT_OF_RESOURCES), NAMED(OUT_OF_HOST_MEMORY),
        NAMED(PROFILING_INFO_NOT_AVAILABLE), NAMED(MEM_COPY_OVERLAP), NAMED(IMAGE_FORMAT_MISMATCH),
        NAMED(IMAGE_FORMAT_NOT_SUPPORTED), NAMED(BUILD_PROGRAM_FAILURE), NAMED(MAP_FAILURE),
        NAMED(MISALIGNED_SUB_BUFFER_OFFSET), NAMED(EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
        NAMED(COMPILE_PROGRAM_FAILURE), NAMED(LINKER_NOT_AVAILABLE), NAMED(LINK_PROGRAM_FAILURE),
        NAMED(DEVICE_PARTITION_FAILED), NAMED(KERNEL_ARG_INFO_NOT_AVAILABLE), NAMED(INVALID_VALUE),
        NAMED(INVALID_DEVICE_TYPE), NAMED(INVALID_PLATFORM), NAMED(INVALID_DEVICE),
        NAMED(INVALID_CONTEXT), NAMED(INVALID_QUEUE_PROPERTIES), NAMED(INVALID_COMMAND_QUEUE),
        NAMED(INVALID_HOST_PTR), NAMED(INVALID_MEM_OBJECT), NAMED(INVALID_IMAGE_FORMAT_DESCRIPTOR),
        NAMED(INVALID_IMAGE_SIZE), NAMED(INVALID_SAMPLER), NAMED(INVALID_BINARY),
        NAMED(INVALID_BUILD_OPTIONS), NAMED(INVALID_PROGRAM), NAMED(INVALID_PROGRAM_EXECUTABLE),
        NAMED(INVALID_KERNEL_NAME), NAMED(INVALID_KERNEL_DEFINITION), NAMED(INVALID_KERNEL),
        NAMED(INVALID_ARG_INDEX), NAMED(INVALID_ARG_VALUE), NAMED(INVALID_ARG_SIZE),
        NAMED(INVALID_KERNEL_ARGS), NAMED(INVALID_WORK_DIMENSION), NAMED(INVALID_WORK_GROUP_SIZE),
        NAMED(INVALID_WORK_ITEM_SIZE), NAMED(INVALID_GLOBAL_OFFSET), NAMED(INVALID_EVENT_WAIT_LIST),
        NAMED(INVALID_EVENT), NAMED(INVALID_OPERATION), NAMED(INVALID_GL_OBJECT),
        NAMED(INVALID_BUFFER_SIZE), NAMED(INVALID_MIP_LEVEL), NAMED(INVALID_GLOBAL_WORK_SIZE),
        NAMED(INVALID_PROPERTY), NAMED(INVALID_IMAGE_DESCRIPTOR), NAMED(INVALID_COMPILER_OPTIONS),
        NAMED(INVALID_LINKER_OPTIONS), NAMED(INVALID_DEVICE_PARTITION_COUNT),
        NAMED(INVALID_PIPE_SIZE), NAMED(INVALID_DEVICE_QUEUE), NAMED(INVALID_SPEC_ID),
        NAMED(MAX_SIZE_RESTRICTION_EXCEEDED)};
    /* clang-format on */
    struct short_text name;
    if (status < 0 && status > -(int32_t)(sizeof names / sizeof *names) && names[-status])
        (void)snprintf(name.text, sizeof name.text, "CL_%s", names[-status]);
    else if (status == UNKNOWN_STATUS)
        name = (struct short_text){"an error"};
    else
        (void)snprintf(name.text, sizeof name.text, "error %" PRId32, status);
    return name;
}

const char *time_source_name(uint8_t source)
{
    static const char *const names[1 << QUALITY_SOURCE_BITS] = {"driver", "neighbour", "host",
                                                                "corrected"};
    return names[source];
}

static void append_piece(const char *piece, size_t size, void *text)
{
    char *longer = text_format("%s%.*s", *(char **)text, (int)size, piece);
    free(*(char **)text);
    *(char **)text = longer;
}

static char *demangle(const char *name, int options)
{
    char *text = text_format("%s", "");
    bool is_mangled = cplus_demangle_v3_callback(name, options, append_piece, &text);
    /* SYCL names a kernel after a type. */
    static const char prefix[] = "typeinfo name for ";
    char *result = text_format("%s", !is_mangled                    ? name
                                     : strstr(text, prefix) == text ? text + strlen(prefix)
                                                                    : text);
    free(text);
    return result;
}

char *name_demangled(const char *name)
{
    return demangle(name, DMGL_PARAMS | DMGL_ANSI);
}

static bool skip(const char **at, const char *word)
{
    bool found = strncmp(*at, word, strlen(word)) == 0;
    *at += found ? strlen(word) : 0;
    return found;
}

/* Gives the end of the bracket that opens at `at`. */
static const char *after_bracket(const char *at)
{
    int depth = 0;
    do
        depth += (strchr("<({[", *at) != NULL) - (strchr(">)}]", *at) != NULL);
    while (*++at && depth > 0);
    return at;
}

/* Copies one qualified name as its last `kept` parts, and gives the end of the copy. The last part
 * keeps its template arguments if `kept` is over 1, each of them shortened in turn. */
static char *shorten(const char **from, char *to, int kept)
{
    const char *at = *from;
    char *start = to;
    char *part = to;
    while (*at && *at != ',' && *at != '>') {
        if (skip(&at, "::operator()") || skip(&at, " const") ||
            skip(&at, "(anonymous namespace)::"))
            continue;
        if (to == part && skip(&at, "operator")) {
            size_t length = strncmp(at, "()", 2) == 0 ? 2 : strspn(at, "<>=!+-*/%&|^~[]");
            to = mempcpy(stpcpy(to, "operator"), at, length);
            at += length;
        } else if (skip(&at, "::")) {
            /* Only the last part shows its arguments, and a lambda is only a scope. */
            *to = '\0';
            to = part + strcspn(part, "<");
            if (to == part || (strcmp(part, "lambda") == 0 && part > start)) {
                to = part;
                continue;
            }
            size_t length = kept > 1 ? (size_t)(to - part) : 0;
            memmove(start, part, length);
            part = to = length ? stpcpy(start + length, "::") : start;
        } else if (*at == '<' && kept > 1) {
            while (*at == '<' || *at == ',') {
                *to++ = *at++;
                at += *at == ' ';
                to = shorten(&at, to, 1);
            }
            to = skip(&at, ">") ? stpcpy(to, ">") : to;
        } else if (strchr("<({[", *at)) {
            to = strncmp(at, "{lambda", strlen("{lambda")) == 0 ? stpcpy(to, "lambda") : to;
            at = after_bracket(at);
        } else if (*at == ' ' && strchr("<>", at[1])) {
            at++;
        } else {
            *to++ = *at++;
        }
    }
    *from = at;
    return to;
}

char *name_shortened(const char *name)
{
    char *whole = demangle(name, DMGL_ANSI);
    if (strcmp(whole, name) == 0)
        return whole;
    char *text = checked(malloc(strlen(whole) + 1));
    const char *at = whole;
    *shorten(&at, text, 2) = '\0';
    free(whole);
    return text;
}
