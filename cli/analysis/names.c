#include "cli/analysis/names.h"

#include <CL/cl.h>
#include <inttypes.h>

/* Extensions' types are given by value, since older headers lack some of them. */
static const struct command_type {
    cl_command_type type;
    enum row_kind kind;
    const char *name;
} command_types[] = {
    {CL_COMMAND_READ_BUFFER, KIND_TRANSFER, "read buffer"},
    {CL_COMMAND_WRITE_BUFFER, KIND_TRANSFER, "write buffer"},
    {CL_COMMAND_COPY_BUFFER, KIND_TRANSFER, "copy buffer"},
    {CL_COMMAND_FILL_BUFFER, KIND_TRANSFER, "fill buffer"},
    {CL_COMMAND_MARKER, KIND_SYNCHRONIZATION, "marker"},
    {CL_COMMAND_BARRIER, KIND_SYNCHRONIZATION, "barrier"},
    {CL_COMMAND_MAP_BUFFER, KIND_MAP, "map buffer"},
    {CL_COMMAND_MAP_IMAGE, KIND_MAP, "map image"},
    {CL_COMMAND_UNMAP_MEM_OBJECT, KIND_MAP, "unmap"},
    {CL_COMMAND_READ_BUFFER_RECT, KIND_TRANSFER, "read buffer rect"},
    {CL_COMMAND_WRITE_BUFFER_RECT, KIND_TRANSFER, "write buffer rect"},
    {CL_COMMAND_COPY_BUFFER_RECT, KIND_TRANSFER, "copy buffer rect"},
    {CL_COMMAND_READ_IMAGE, KIND_TRANSFER, "read image"},
    {CL_COMMAND_WRITE_IMAGE, KIND_TRANSFER, "write image"},
    {CL_COMMAND_COPY_IMAGE, KIND_TRANSFER, "copy image"},
    {CL_COMMAND_FILL_IMAGE, KIND_TRANSFER, "fill image"},
    {CL_COMMAND_COPY_IMAGE_TO_BUFFER, KIND_TRANSFER, "copy image to buffer"},
    {CL_COMMAND_COPY_BUFFER_TO_IMAGE, KIND_TRANSFER, "copy buffer to image"},
    {CL_COMMAND_MIGRATE_MEM_OBJECTS, KIND_OTHER, "migrate"},
    {CL_COMMAND_NDRANGE_KERNEL, KIND_KERNEL, "unknown kernel"},
    {CL_COMMAND_TASK, KIND_KERNEL, "unknown task"},
    {CL_COMMAND_NATIVE_KERNEL, KIND_KERNEL, "native kernel"},
    {CL_COMMAND_ACQUIRE_GL_OBJECTS, KIND_OTHER, "acquire GL objects"},
    {CL_COMMAND_RELEASE_GL_OBJECTS, KIND_OTHER, "release GL objects"},
    {CL_COMMAND_SVM_FREE, KIND_OTHER, "SVM free"},
    {CL_COMMAND_SVM_MEMCPY, KIND_TRANSFER, "SVM copy"},
    {CL_COMMAND_SVM_MEMFILL, KIND_TRANSFER, "SVM fill"},
    {CL_COMMAND_SVM_MAP, KIND_MAP, "SVM map"},
    {CL_COMMAND_SVM_UNMAP, KIND_MAP, "SVM unmap"},
    {CL_COMMAND_SVM_MIGRATE_MEM, KIND_OTHER, "SVM migrate"},
    {0x12A8, KIND_KERNEL, "command buffer"},
    {0x202D, KIND_OTHER, "acquire EGL objects"},
    {0x202E, KIND_OTHER, "release EGL objects"},
    {0x2042, KIND_SYNCHRONIZATION, "wait for semaphores"},
    {0x2043, KIND_SYNCHRONIZATION, "signal semaphores"},
    {0x2047, KIND_OTHER, "acquire external memory"},
    {0x2048, KIND_OTHER, "release external memory"},
    {0x4040, KIND_OTHER, "migrate"},
    {0x4204, KIND_TRANSFER, "USM fill"},
    {0x4205, KIND_TRANSFER, "USM copy"},
    {0x4206, KIND_OTHER, "USM migrate"},
    {0x4207, KIND_OTHER, "USM advise"},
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

enum row_kind row_kind(const struct row *row)
{
    static const enum row_kind kinds[TRACE_CLASS_COUNT] = {[TRACE_KERNEL] = KIND_KERNEL,
                                                           [TRACE_OTHER_COMMAND] = KIND_OTHER,
                                                           [TRACE_PRIMITIVE] = KIND_PRIMITIVE,
                                                           [TRACE_STEP] = KIND_STEP,
                                                           [TRACE_RANGE] = KIND_RANGE};
    const struct command_type *known =
        row->key.class == TRACE_OTHER_COMMAND ? find_type(row->key.identity) : NULL;
    return known ? known->kind : kinds[row->key.class];
}

const char *row_kind_name(const struct row *row)
{
    static const char *const names[] = {"kernel",          "primitive", "transfer", "map",
                                        "synchronization", "other",     "step",     "range"};
    return names[row_kind(row)];
}

char *row_label(const struct row *row)
{
    return row->variant ? text_format("%s #%u", row->key.name, row->variant)
                        : text_format("%s", row->key.name);
}

char *process_label(const struct process *process)
{
    return process->rank >= 0 ? text_format("%s rank %" PRId64, process->name, process->rank)
                              : text_format("%s %" PRIu64, process->name, process->system_id);
}

const char *host_call_name(enum trace_call call)
{
    static const char *const names[TRACE_CALL_COUNT] = {
        "clFinish", "clWaitForEvents", "clBuildProgram", "clCompileProgram", "clLinkProgram"};
    return names[call];
}

const char *time_source_name(uint8_t source)
{
    static const char *const names[1 << QUALITY_SOURCE_BITS] = {"driver", "neighbour", "host",
                                                                "corrected"};
    return names[source];
}
