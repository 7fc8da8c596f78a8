#include "tests/primitives/buffers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_HELD = 4096 };

static struct held {
    cl_mem buffer;
    cl_command_queue queue;
    cl_event gate, event;
    void *memory;
} held[MAX_HELD];
static size_t held_count;

static void hold(struct held thing)
{
    ck_assert(held_count < MAX_HELD &&
              (thing.buffer || thing.queue || thing.gate || thing.event || thing.memory));
    held[held_count++] = thing;
}

cl_mem buffer_adopt(cl_mem buffer)
{
    hold((struct held){.buffer = buffer});
    return buffer;
}

void *scratch_memory(size_t size)
{
    void *memory = calloc(size, 1);
    hold((struct held){.memory = memory});
    return memory;
}

cl_command_queue suite_keep_queue(cl_command_queue queue)
{
    hold((struct held){.queue = queue});
    return queue;
}

cl_event suite_keep_event(cl_event event)
{
    hold((struct held){.event = event});
    return event;
}

cl_command_queue suite_new_queue(cl_command_queue_properties properties)
{
    return suite_keep_queue(harness_queue(shared.context, properties));
}

cl_event suite_new_gate(cl_context context)
{
    cl_event gate = clCreateUserEvent(context, NULL);
    hold((struct held){.gate = gate});
    return gate;
}

cl_mem buffer_copy_of(const void *data, size_t size)
{
    return buffer_adopt(
        clCreateBuffer(shared.context, CL_MEM_COPY_HOST_PTR, size, (void *)data, NULL));
}

cl_mem buffer_repeating(const void *item, size_t item_size, size_t count)
{
    cl_mem buffer = buffer_adopt(clCreateBuffer(shared.context, 0, item_size * count, NULL, NULL));
    ck_assert_cl(clEnqueueFillBuffer(shared.queue, buffer, item, item_size, 0, item_size * count, 0,
                                     NULL, NULL));
    ck_assert_cl(clFinish(shared.queue));
    return buffer;
}

cl_mem buffer_part(cl_mem buffer, size_t origin, size_t size)
{
    return buffer_adopt(clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                          &(cl_buffer_region){origin, size}, NULL));
}

void *buffer_read(cl_mem buffer, size_t origin, size_t size, void *into)
{
    ck_assert_cl(
        clEnqueueReadBuffer(shared.queue, buffer, CL_TRUE, origin, size, into, 0, NULL, NULL));
    return into;
}

const char *buffer_difference(cl_mem buffer, const void *wanted, size_t size, size_t item_size)
{
    static char text[100];
    const char *found = buffer_read(buffer, 0, size, scratch_memory(size));
    for (size_t at = 0; at < size; at += item_size) {
        unsigned long long bits = 0;
        if (memcmp(found + at, (const char *)wanted + at, item_size) == 0)
            continue;
        memcpy(&bits, found + at, item_size);
        (void)snprintf(text, sizeof text, "item %zu is %llu (0x%llx)", at / item_size, bits, bits);
        return text;
    }
    return NULL;
}

void buffers_release_all(void)
{
    for (size_t i = 0; i < held_count; i++)
        if (held[i].gate) {
            (void)clSetUserEventStatus(held[i].gate, CL_COMPLETE); /* refused if it was set */
            clReleaseEvent(held[i].gate);
        }
    while (held_count > 0) {
        if (held[--held_count].buffer)
            clReleaseMemObject(held[held_count].buffer);
        if (held[held_count].queue)
            clReleaseCommandQueue(held[held_count].queue);
        if (held[held_count].event)
            clReleaseEvent(held[held_count].event);
        free(held[held_count].memory);
    }
}
