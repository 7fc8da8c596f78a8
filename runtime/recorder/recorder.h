/* The recorder: writes the program's commands and calls to the recording that
 * `cltick run` opened for it.
 *
 * No hook fails or changes what the program sees: when the recorder runs out of memory or disk it
 * says so once and stops. Call the hooks with no lock held, and only while recorder_enabled. */
#ifndef CLTICK_RUNTIME_RECORDER_RECORDER_H
#define CLTICK_RUNTIME_RECORDER_RECORDER_H

#include "runtime/internal.h"
#include "runtime/trace/format.h"

#include <cltick.h>
#include <stdbool.h>
#include <stdint.h>

struct call;
struct event_record;
struct recorder_entry;
struct recorder_operation;
struct recorder_queue;
struct trace_chunk;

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
    /* Not 0 for a recorded command. record_recorder_id gives it back for a wait list. */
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

/* Bracket the call. `queue` is clFinish's, else NULL. The entry may be NULL. */
struct recorder_entry *recorder_call_begin(enum trace_call kind, struct recorder_queue *queue);
void recorder_call_end(struct recorder_entry *entry, cl_int status);

/* Reads the times of the commands that have ended, so that a crash right afterwards does not leave
 * them unfinished. Waits do this; so must a status query that tells the program of an end. */
void recorder_catch_up(void);

/* ---- Every other call ------------------------------------------------------------------------ */

/* One for each OpenCL function, in static storage. Set only `what`. */
struct recorder_function {
    struct trace_function what;
    /* Guarded by the recorder's lock, and valid while `generation` is the recorder's. */
    unsigned generation;
    struct recorder_operation *operation;
    uint8_t *totals;
    struct trace_chunk *chunk;
    uint64_t totals_until;
};

struct recorder_call {
    uint64_t began;
    uint64_t ended;
    cl_int status;
};

struct recorder_object {
    const void *handle;
    uint64_t bytes;
    /* The operation and the stack of the call that created it. */
    uint64_t creator;
    uint32_t stack;
    int references;
};

/* Call one of these three as soon as the function has returned. `handle` is NULL if it failed. */
void recorder_returned(struct recorder_function *function, uint64_t began, cl_int status);
void recorder_created(struct recorder_function *function, const struct recorder_call *call,
                      const void *handle, uint64_t bytes);
void recorder_released(struct recorder_function *function, uint64_t began, cl_int status,
                       struct recorder_object freed);

/* Call before a retain or release goes down. Gives the object if that frees it, or else zeros. */
struct recorder_object recorder_count_reference(const void *handle, int change);
/* Takes such an object back when the driver refuses to free it. recorder_released calls this. */
void recorder_keep(struct recorder_object freed);

/* ---- Programs and kernels -------------------------------------------------------------------- */

/* After a successful clCreateProgramWith{Source,Binary,IL}. As in clCreateProgramWithSource, a part
 * with no size ends at its NUL. */
void recorder_program_created(cl_program program, cl_uint part_count, const char *const *parts,
                              const size_t *sizes);

/* Before clBuildProgram and clCompileProgram. */
void recorder_program_options(cl_program program, const char *options);

/* After a clLinkProgram that gave a program. */
void recorder_program_linked(cl_program program, const char *options, cl_uint input_count,
                             const cl_program *inputs);

/* Right after recorder_call_end for a build. `has_kernels` if it is a finished executable. */
void recorder_program_built(cl_program program, cl_uint device_count, const cl_device_id *devices,
                            cl_int status, bool has_kernels);

/* Before every clReleaseKernel, the last or not. */
void recorder_kernel_released(cl_kernel kernel);

#endif
