#include "runtime/recorder/python.h"

#include "runtime/os/stack.h"
#include "runtime/trace/format.h"

#include <stdlib.h>
#include <sys/types.h>

/* Offsets in CPython's structures on 64-bit hosts. No call gives frames without the lock. */
static const struct layout {
    long minor_version;
    /* PyThreadState's frame, and for the versions that reach it through a _PyCFrame, that one's. */
    int frame, inner_frame;
    /* In a frame. */
    int previous, code, position;
    /* The unit of a position that is an index; 0 if it is an address. */
    int position_unit;
    /* In a PyCodeObject. The function's name follows. */
    int file;
} layouts[] = {{9, 24, -1, 24, 32, 104, 1, 104}, {10, 24, -1, 24, 32, 96, 2, 104},
               {11, 56, 8, 48, 32, 56, 0, 112},  {12, 56, 0, 8, 0, 56, 0, 112},
               {13, 72, -1, 8, 0, 56, 0, 112},   {14, 72, -1, 8, 0, 56, 0, 112}};

/* The low bits of a frame's reference to its code are tags from 3.14 on. */
enum { OBJECT_TYPE = 8, TYPE_BASIC_SIZE = 32, REFERENCE_TAGS = 3 };
enum { MAX_FRAMES_SEEN = 256, MAX_TEXT_LENGTH = 400 };

bool python_is_readable;

/* None of these functions changes anything. */
static struct {
    const struct layout *layout;
    const char *code_type;
    const char *text_type;
    const char *(*version)(void);
    int (*is_running)(void);
    const char *(*this_thread)(void);
    int (*line_at)(const void *code, int position);
    ssize_t (*text_length)(const void *text);
    uint32_t (*text_character)(const void *text, ssize_t index);
} python;

static bool look_up(void *target, const char *name)
{
    void *symbol = global_symbol(name);
    memcpy(target, &symbol, sizeof symbol);
    return symbol != NULL;
}

void python_init(void)
{
    /* Builds without the interpreter's lock, which have this symbol, lay objects out differently.
     */
    if (sizeof(void *) != 8 || !look_up(&python.version, "Py_GetVersion") ||
        global_symbol("_Py_DecRefShared") || strncmp(python.version(), "3.", 2) != 0)
        return;
    long minor_version = strtol(python.version() + 2, NULL, 10);
    for (size_t i = 0; i < sizeof layouts / sizeof *layouts; i++)
        if (layouts[i].minor_version == minor_version)
            python.layout = &layouts[i];
    python_is_readable = python.layout && look_up(&python.code_type, "PyCode_Type") &&
                         look_up(&python.text_type, "PyUnicode_Type") &&
                         look_up(&python.is_running, "Py_IsInitialized") &&
                         look_up(&python.this_thread, "PyGILState_GetThisThreadState") &&
                         look_up(&python.line_at, "PyCode_Addr2Line") &&
                         look_up(&python.text_length, "PyUnicode_GetLength") &&
                         look_up(&python.text_character, "PyUnicode_ReadChar");
}

static const char *pointer_at(const char *object, int offset)
{
    return *(const char *const *)(const void *)(object + offset);
}

static intptr_t position_in(const char *frame, const char *code)
{
    const struct layout *layout = python.layout;
    if (layout->position_unit)
        return *(const int *)(const void *)(frame + layout->position) * layout->position_unit;
    /* The instructions follow the object. */
    return pointer_at(frame, layout->position) - code -
           (intptr_t)pointer_at(python.code_type, TYPE_BASIC_SIZE);
}

size_t python_read_frames(struct python_frame *frames, size_t capacity)
{
    const struct layout *layout = python.layout;
    const char *thread = python_is_readable && python.is_running() ? python.this_thread() : NULL;
    const char *frame = thread ? pointer_at(thread, layout->frame) : NULL;
    if (frame && layout->inner_frame >= 0)
        frame = pointer_at(frame, layout->inner_frame);
    size_t count = 0;
    for (int seen = 0; frame && count < capacity && seen < MAX_FRAMES_SEEN; seen++) {
        const char *code =
            (const char *)((uintptr_t)pointer_at(frame, layout->code) & ~(uintptr_t)REFERENCE_TAGS);
        /* The interpreter also has frames of its own, without code. */
        if (code && pointer_at(code, OBJECT_TYPE) == python.code_type)
            frames[count++] = (struct python_frame){code, position_in(frame, code)};
        frame = pointer_at(frame, layout->previous);
    }
    return count;
}

static ssize_t length_of(const char *text)
{
    return pointer_at(text, OBJECT_TYPE) == python.text_type ? python.text_length(text) : 0;
}

static const char *file_of(struct python_frame frame)
{
    return pointer_at(frame.code, python.layout->file);
}

static const char *function_of(struct python_frame frame)
{
    return pointer_at(frame.code, python.layout->file + (int)sizeof(void *));
}

size_t python_frame_size(struct python_frame frame)
{
    size_t length = (size_t)(length_of(file_of(frame)) + length_of(function_of(frame)));
    return 3 * TRACE_MAX_NUMBER_SIZE +
           4 * (length < 2 * MAX_TEXT_LENGTH ? length : 2 * MAX_TEXT_LENGTH);
}

/* As UTF-8, which Python's own conversion would have to allocate. Of a long text, the end. */
static uint8_t *put_text(uint8_t *at, const char *text)
{
    uint8_t bytes[4 * MAX_TEXT_LENGTH];
    size_t size = 0;
    ssize_t length = length_of(text);
    for (ssize_t i = length > MAX_TEXT_LENGTH ? length - MAX_TEXT_LENGTH : 0; i < length; i++) {
        uint32_t code = python.text_character(text, i);
        unsigned more = (unsigned)(code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
        bytes[size++] = (uint8_t)((more ? 0xff80U >> more : 0) | code >> 6 * more);
        while (more--)
            bytes[size++] = (uint8_t)(0x80 | (code >> 6 * more & 0x3f));
    }
    return trace_put_bytes(at, bytes, size);
}

uint8_t *python_put_frame(uint8_t *at, struct python_frame frame)
{
    at = put_text(put_text(at, file_of(frame)), function_of(frame));
    int line = python.line_at(frame.code, (int)frame.position);
    return trace_put(at, line > 0 ? (uint64_t)line : 0);
}
