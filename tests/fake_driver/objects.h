/* The fake driver's insides. One lock guards all of them. */
#ifndef CLTICK_TESTS_FAKE_DRIVER_OBJECTS_H
#define CLTICK_TESTS_FAKE_DRIVER_OBJECTS_H

#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include "tests/fake_driver/fake.h"

#include <CL/cl_icd.h>
#include <pthread.h>

enum object_type { CONTEXT = 1, QUEUE, BUFFER, PROGRAM, KERNEL, EVENT, COMMAND_BUFFER };

/* The start of every handle. */
struct object {
    cl_icd_dispatch *dispatch;
    enum object_type type;
    cl_uint references;
    struct object *parent; /* held by this one */
    void *data;            /* freed with it */
};

struct _cl_platform_id {
    cl_icd_dispatch *dispatch;
};

struct _cl_device_id {
    cl_icd_dispatch *dispatch;
};

struct _cl_context {
    struct object object;
    atomic_int holders; /* the program's references, and its queues */
};

struct _cl_command_queue {
    struct object object;
    atomic_int program_references;
    size_t list_length;
    cl_queue_properties list[3];
    cl_event ended; /* of the batch that is running */
    cl_ulong awaited_until;
    int waiters;
    cl_command_queue_properties properties;
    cl_event pending; /* oldest first */
    cl_ulong idle_since;
    cl_ulong barrier_end;
    cl_ulong released;
    struct fake_truth last_kernels[2];
};

struct _cl_mem {
    struct object object;
    size_t size;
    cl_mem_flags flags;
    _Atomic cl_uint pattern;
};

struct callback {
    struct callback *next;
    void(CL_CALLBACK *function)(cl_event, cl_int, void *);
    void *user_data;
    cl_event event;
};

struct _cl_event {
    struct object object; /* its data is the wait list, until the command ends */
    cl_context context;
    cl_command_queue queue;
    cl_command_type command_type;
    enum fake_kind kind;
    cl_int status;
    bool is_cancelled;
    cl_uint wait_count;
    cl_ulong duration_ns;
    cl_ulong submitted;
    cl_ulong released; /* when the last user event in front of it was set */
    bool has_waited;
    bool has_ended; /* though its batch may not have */
    bool follows_kernel;
    struct fake_truth batch;
    cl_ulong borrowed;
    struct fake_truth truth;
    struct fake_truth stale;
    struct callback *callbacks;
    cl_event prev;
    cl_event next;
};

extern cl_icd_dispatch dispatch;
extern struct _cl_platform_id the_platform;
extern struct _cl_device_id the_device;
extern pthread_mutex_t lock;
extern _Thread_local cl_event event_in_callback;

/* Whether this call is the one that the script fails. */
bool must_fail(void);

/* A zeroed object with one reference. Gives NULL, and an error, if the script fails the call. */
void *object_create(enum object_type type, size_t size, void *parent, cl_int *errcode_ret);
bool object_is(const void *object, enum object_type type);
cl_int object_retain(void *object);
cl_int object_release(void *object);
void object_release_locked(struct object *object);

struct question {
    size_t capacity;
    void *value;
    size_t *size_ret;
};
#define QUESTION size_t capacity, void *value, size_t *size_ret
#define ANSWER(type, given)                                                                        \
    answer((struct question){capacity, value, size_ret}, &(type){given}, sizeof(type))
#define ANSWER_TEXT(text)                                                                          \
    answer((struct question){capacity, value, size_ret}, text, strlen(text) + 1)
cl_int answer(struct question question, const void *data, size_t size);

cl_ulong now(void);

/* The device: runs commands as time passes. */
#define WAITS cl_uint wait_count, const cl_event *wait_list, cl_event *event
#define WAITS_ON wait_count, wait_list, event
cl_int device_enqueue(cl_command_queue queue, cl_command_type type, enum fake_kind kind,
                      cl_ulong duration_ns, cl_bool blocking, WAITS);
void device_start_locked(void);
void device_flush_locked(cl_command_queue queue);
void device_advance_locked(void);
cl_int device_wait_locked(cl_event event);
void device_end_locked(cl_event event, cl_int status);

/* Each fills in its part of the dispatch table. */
void install_objects(void);
void install_programs(void);
void install_commands(void);
void install_events(void);
void *command_extension(const char *name);

#endif
