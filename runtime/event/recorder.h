/* The recorder: writes what the program enqueues, waits for and builds to the recording that
 * `cltick run` opened for it.
 *
 * No hook fails or changes what the program sees: when the recorder runs out of memory or disk it
 * says so once and stops. Call the hooks with no lock held, and only while recorder_enabled. */
#ifndef CLTICK_RUNTIME_EVENT_RECORDER_H
#define CLTICK_RUNTIME_EVENT_RECORDER_H

#include "runtime/internal.h"

#include <cltick.h>
#include <stdbool.h>
#include <stdint.h>

struct call;
struct event_record;
struct recorder_entry;
struct recorder_queue;

/* Set by recorder_init and constant from then on. While it is set, every queue must profile. */
extern INTERNAL bool recorder_enabled;

/* Joins the recording at `path`, if that is not NULL, and keeps the pointer. Call at the process's
 * first OpenCL call and not at load time, so that a process that never uses OpenCL leaves no trace.
 * It calls no OpenCL function, and later calls do nothing. */
void recorder_init(const char *path);

/* ---- Queues ---------------------------------------------------------------------------------- */

/* May give NULL, which the other hooks accept. */
struct recorder_queue *recorder_queue_created(cl_device_id device, bool out_of_order);

/* The program is releasing its last reference. Call before the release goes down. */
void recorder_queue_released(struct recorder_queue *queue);

/* Ranges nest, per queue. */
void recorder_range_begin(struct recorder_queue *queue, const char *name);
void recorder_range_end(struct recorder_queue *queue);

/* ---- Commands -------------------------------------------------------------------------------- */

/* A command as the program gave it: the driver has not checked any of this yet. */
struct recorder_command {
    cl_command_type type;
    bool blocking;
    bool wants_event;
    cl_uint wait_count;
    const cl_event *wait_list;
    /* A kernel launch. */
    cl_kernel kernel;
    cl_uint work_dim;
    const size_t *global_size;
    const size_t *local_size;
    /* A transfer, fill or map. */
    size_t bytes;
    /* A primitive, which is one command with a child span for each step. `type` is not read. */
    const struct call *call;
};

struct recorder_ticket {
    struct recorder_entry *entry;
    /* Not 0 for a recorded command. Keep it for event_recorder_id if the program gets the event. */
    uint64_t id;
    /* The command needs an event and a record, whether or not the program asked for one. */
    bool needs_event;
};

/* Call just before the driver's enqueue, so that a command that hangs or crashes in it is known. */
void recorder_command_begin(struct recorder_queue *queue, const struct recorder_command *command,
                            struct recorder_ticket *ticket);

/* Call when the enqueue has returned `status`. If it succeeded and the ticket needs an event,
 * `record` is a reference that the recorder now owns (NULL if memory ran out); otherwise NULL. */
void recorder_command_end(const struct recorder_ticket *ticket, cl_int status,
                          struct event_record *record);

/* ---- The host's blocking calls and builds ---------------------------------------------------- */

enum recorder_call_kind {
    RECORDER_FINISH,
    RECORDER_WAIT_FOR_EVENTS,
    RECORDER_BUILD_PROGRAM,
    RECORDER_COMPILE_PROGRAM,
    RECORDER_LINK_PROGRAM
};

/* Bracket the call. `queue` is clFinish's, else NULL. The entry may be NULL. */
struct recorder_entry *recorder_call_begin(enum recorder_call_kind kind,
                                           struct recorder_queue *queue);
void recorder_call_end(struct recorder_entry *entry, cl_int status);

/* After a status query has told the program that a command has ended. Like a wait, this brings the
 * recording up to date, so that a crash right after it does not leave that command unfinished. */
void recorder_end_seen(void);

/* ---- What tells kernels of one name apart ---------------------------------------------------- */

/* After a successful clCreateProgramWith{Source,Binary,IL}. As in clCreateProgramWithSource, a part
 * with no size ends at its NUL. */
void recorder_program_created(cl_program program, cl_uint part_count, const char *const *parts,
                              const size_t *sizes);

/* Before clBuildProgram and clCompileProgram. */
void recorder_program_options(cl_program program, const char *options);

/* After a clLinkProgram that gave a program. */
void recorder_program_linked(cl_program program, const char *options, cl_uint input_count,
                             const cl_program *inputs);

/* Before every clReleaseKernel, the last or not. */
void recorder_kernel_released(cl_kernel kernel);

/* ---- What the event core provides -------------------------------------------------------------
 *
 * These may be called from any thread, a thread of the recorder's own and the program's callbacks
 * among them, and after the program has released the command's queue. They never block. */

enum { RECORDER_TIME_COUNT = 5 };

struct recorder_times {
    /* QUEUED, SUBMIT, START, END and COMPLETE: true and in order, on the device's time base. */
    cl_ulong time[RECORDER_TIME_COUNT];
    /* Each is a cltick_source. */
    uint8_t source[RECORDER_TIME_COUNT];
    cl_ulong error_ns;
};

/* Positive while the command is pending. CL_COMPLETE when `times` was filled in. Negative when it
 * failed or was cancelled, or CL_PROFILING_INFO_NOT_AVAILABLE when it ran but has no true times. */
cl_int event_record_poll(struct event_record *record, struct recorder_times *times);

/* The same for one step of a primitive whose record has polled as complete. */
cl_int event_record_poll_step(struct event_record *record, cl_uint step,
                              struct recorder_times *times);

/* Drops the reference that recorder_command_end was given. */
void event_record_release(struct event_record *record);

/* The ticket's id for an event that the program holds; 0 for any other, valid or not. */
uint64_t event_recorder_id(cl_event event);

#endif
