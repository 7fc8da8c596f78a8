/* Buffers, queues and memory on the shared context that last until the test ends. */
#ifndef CLTICK_TESTS_PRIMITIVES_BUFFERS_H
#define CLTICK_TESTS_PRIMITIVES_BUFFERS_H

#include "tests/primitives/suite.h"

/* These take over a reference. */
cl_mem buffer_adopt(cl_mem buffer);
cl_command_queue suite_keep_queue(cl_command_queue queue);
cl_event suite_keep_event(cl_event event);

cl_mem buffer_copy_of(const void *data, size_t size);
cl_mem buffer_repeating(const void *item, size_t item_size, size_t count);
cl_mem buffer_part(cl_mem buffer, size_t origin, size_t size);

#define BUFFER_OF(type, ...) buffer_copy_of((type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}))
#define BUFFER_FILLED(type, value, count) buffer_repeating(&(type){value}, sizeof(type), count)

/* Reads through the shared queue, and returns `into`. */
void *buffer_read(cl_mem buffer, size_t origin, size_t size, void *into);

#define BUFFER_ITEM(type, buffer, index)                                                           \
    (*(type *)buffer_read(buffer, (index) * sizeof(type), sizeof(type), &(type){0}))

/* A copy of the first `count` items. */
#define BUFFER_ITEMS(type, buffer, count)                                                          \
    ((type *)buffer_read(buffer, 0, (count) * sizeof(type), scratch_memory((count) * sizeof(type))))

/* One assertion for a whole array, since each of libcheck's costs a system call. */
#define ck_assert_all(index, count, condition)                                                     \
    do {                                                                                           \
        size_t index = 0;                                                                          \
        while (index < (count) && (condition))                                                     \
            index++;                                                                               \
        ck_assert_msg(index == (count), "%s fails at %zu of %zu", #condition, index,               \
                      (size_t)(count));                                                            \
    } while (0)

/* NULL if the buffer starts with these bytes; else its first differing item, in words. */
const char *buffer_difference(cl_mem buffer, const void *wanted, size_t size, size_t item_size);

/* The buffer starts with these items. */
#define ck_assert_buffer(buffer, type, ...)                                                        \
    do {                                                                                           \
        const type wanted[] = {__VA_ARGS__};                                                       \
        const char *difference = buffer_difference(buffer, wanted, sizeof wanted, sizeof *wanted); \
        ck_assert_msg(!difference, "%s is not {%s}: %s", #buffer, #__VA_ARGS__, difference);       \
    } while (0)

/* Host memory, zeroed. */
void *scratch_memory(size_t size);

/* A queue that no call has used. */
cl_command_queue suite_new_queue(cl_command_queue_properties properties);

/* A user event. If the test ends early, it is completed, so that no later test hangs. */
cl_event suite_new_gate(cl_context context);

void buffers_release_all(void);

/* A packed array for a descriptor: ARRAY(in, U32). */
#define ARRAY(memory, Type) ((cltick_array){.buffer = (memory), .type = CLTICK_##Type})

/* Succeeds, or fails the test with the library's message. */
#define ck_assert_cltick(call)                                                                     \
    do {                                                                                           \
        cl_int call_status = (call);                                                               \
        ck_assert_msg(call_status == CL_SUCCESS, "error %d: %s", call_status,                      \
                      cltickGetLastError());                                                       \
    } while (0)

/* On the shared queue. */
#define ENQUEUE(Name, desc_type, ...)                                                              \
    ck_assert_cltick(cltickEnqueue##Name(shared.queue, &(desc_type){__VA_ARGS__}, 0, NULL, NULL))

#endif
