/* A job is one program's share of a call: which program, which arguments, how much scratch, which
 * launches. A primitive is a plan, a function that fills one in; enqueueing, reserving and the
 * blocking calls all run that same function. A plan may call others, whose jobs are its parts.
 *
 * The first failure sticks in `status`, with its message, and later failures are ignored. So a plan
 * states its rules one after another, and need check `status` only before it relies on them.
 *
 * Every name is a string literal: programs are looked up by the names' addresses. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_JOB_JOB_H
#define CLTICK_RUNTIME_PRIMITIVES_JOB_JOB_H

#include "kernels/core/sizes.h"
#include "runtime/error.h"
#include "runtime/event/call.h"
#include "runtime/primitives/device/device.h"
#include "runtime/primitives/job/types.h"
#include "runtime/primitives/job/view.h"
#include "runtime/primitives/sizes.h"

enum {
    JOB_MAX_VIEWS = 2 * CLTICK_MAX_COLUMNS + CLTICK_MAX_OPERANDS + 8,
    JOB_MAX_ARGUMENTS = 2 * JOB_MAX_VIEWS + 24,
    JOB_MAX_KEYS = JOB_MAX_VIEWS + JOB_MAX_ARGUMENTS + 48,
    JOB_WORK_BUFFERS = 4,
};

/* Above real use, and low enough that sums of counts never overflow a size_t. */
enum { JOB_COUNT_BITS = SIZE_MAX > UINT32_MAX ? 40 : 30 };
#define JOB_MAX_COUNT ((size_t)1 << JOB_COUNT_BITS)

/* The arguments that every kernel gets. */
enum { ARGUMENT_EPOCH, ARGUMENT_PASS, ARGUMENT_COUNT };

enum key_kind { KEY_SOURCE, KEY_DEFINE, KEY_ARGUMENT, KEY_ARRAY, KEY_POINTER };

/* Something that the program's text depends on. With the snippets, these identify it. */
struct build_key {
    const char *name;
    cl_uint kind;
    cl_uint value;
};

/* A KEY_ARRAY's value: what the program's text needs to know about the array. */
union array_key {
    cl_uint bits;
    struct {
        cl_uint type : 4, packed : 1, alignment : 5, moved : 1, width : 21;
    };
};

enum snippet {
    SNIPPET_PREAMBLE,
    /* These three come from a cltick_build. */
    SNIPPET_OPTIONS,
    SNIPPET_ITEM_TYPE,
    SNIPPET_RESULT_TYPE,
    /* From here on, each becomes a function. */
    SNIPPET_MAP,
    SNIPPET_STATEMENT,
    SNIPPET_PREDICATE,
    SNIPPET_COMBINE,
    SNIPPET_IDENTITY,
    SNIPPET_LESS,
    SNIPPET_COUNT
};

struct item_type {
    cltick_type type; /* 0 when there is no such item */
    size_t width;
};

/* Points into the caller's descriptor, so it is valid only while the job is planned. */
struct snippets {
    const char *text[SNIPPET_COUNT];
    const cltick_operand *operands;
    size_t operand_count;
    struct item_type item;   /* of x */
    struct item_type result; /* result_t */
    const cltick_build *build;
    /* The statement sees `before` and `after`. */
    bool has_prefixes;
};

/* Whether the caller's text has that identifier, or may get it from a header. */
bool snippets_mention(const struct snippets *snippets, const char *word);

struct job_step {
    const char *label;
    const char *kernel;
    size_t groups;
    size_t group_size;
    cl_ulong pass; /* the kernel reads it as arg.pass */
};

/* A step of a job or of one of its parts. */
struct job_launch {
    struct job_step step;
    struct job *job;
    /* If not NULL, the step only copies this view to its `bound` memory or, if step.pass, back. */
    const struct view *copied;
};

struct job;

/* Describes the call in `desc`, which is not NULL. */
typedef void job_plan_fn(struct job *job, const void *desc);

enum verdict {
    VERDICT_NONE, /* there has been no check, or it could not be made */
    VERDICT_RIGHT,
    VERDICT_WRONG,
    VERDICT_BUSY, /* it would have had to wait behind the program's work */
};

/* Tries the job's program, or the nearest that has no snippets of the caller's, on a known input.
 */
typedef enum verdict job_check_fn(const struct job *job);

enum job_mode {
    JOB_ENQUEUED,
    JOB_BLOCKING,  /* arrays may give host memory */
    JOB_RESERVING, /* nothing runs, and what is planned must serve shorter calls too */
    /* These belong to a check, of the usual kernels or of the plain ones. */
    JOB_TRIAL,
    JOB_PLAIN_TRIAL,
};

struct job {
    cl_int status;
    enum job_mode mode;
    bool is_part;              /* of another plan */
    const struct job *checked; /* by this trial; NULL in other modes, and in parts */
    job_plan_fn *plan;
    job_check_fn *check; /* may be NULL */
    struct queue_cache *cache;
    const struct device *device;
    cl_context context;
    /* The device's target and limits, or less once a program built for them turned out not to fit.
     */
    struct target target;
    size_t max_group;
    size_t local_bytes;

    const char *label;
    size_t count;
    bool has_device_count, has_source;
    /* The launches are needed only to give an event, or to wait for some. */
    bool changes_nothing;
    const struct view *output_count; /* may be NULL */
    struct snippets snippets;

    size_t key_count, argument_count, view_count, launch_count;
    /* The status buffer's size, if kernels use it. It is zero or holds older epochs' words. */
    size_t status_bytes;
    /* The work buffers' sizes, for the parts too, and how much of each is given out. Their contents
     * are arbitrary. */
    struct work_sizes {
        size_t bytes[JOB_WORK_BUFFERS];
    } work, work_taken;
    /* How many the kernels have; each buffer argument costs launch time. */
    size_t work_buffers;
    /* NVIDIA's cap for each work-item, or 0. */
    size_t registers;
    /* The kernels raise STATUS_LOOP_ALARM if llvmpipe has cut a loop short. */
    bool checks_loops;

    /* NULL if the job has only parts. */
    const struct kernel_set *kernels;
    /* A list of all the call's jobs, in which each comes before its parts. */
    struct job *next;

    struct build_key keys[JOB_MAX_KEYS];
    cl_ulong arguments[JOB_MAX_ARGUMENTS];
    struct view views[JOB_MAX_VIEWS];
    struct job_launch launches[CALL_MAX_STEPS];
};

#define job_fail(job, code, ...)                                                                   \
    ((job)->status ? (void)0 : (void)((job)->status = error_set(code, __VA_ARGS__)))

/* Requires the reserved words of `field` (NULL for the descriptor's own) to be zero. */
void job_reserved(struct job *job, const char *field, const void *words, size_t bytes);

/* Adds a file under kernels/ to the program, behind the arrays' accessors. */
void job_source(struct job *job, const char *path);

/* Adds "#define name value". Each new value means another program. */
void job_define(struct job *job, const char *name, size_t value);

/* What has been given for a descriptor's field, or NULL; and for a macro, or 0. */
const struct view *job_find_view(const struct job *job, const char *field);
size_t job_find_define(const struct job *job, const char *name);

/* Passes a run-time value, which kernels read as the ulong arg.name. */
void job_argument(struct job *job, const char *name, cl_ulong value);

/* Passes `size` bytes, or zeros for NULL, which kernels read as the ulong array arg.name. */
void job_argument_bytes(struct job *job, const char *name, const void *bytes, size_t size);

/* The algorithm's shape for this device, with `group` cut to what the device allows. If it has none
 * for the CPU engine, the job takes tile code from here on. */
struct shape job_shape(struct job *job, enum algorithm algorithm);

/* Caps the registers per work-item, where the compiler has such an option. */
void job_registers(struct job *job, size_t registers);

/* Defines PREFETCHES, and arg.ahead: the items in `kib` for each compute unit, or `least`. */
void job_prefetch(struct job *job, size_t kib, size_t item_bytes, size_t least);

struct work_place {
    size_t buffer, offset;
};

struct work_place job_take_work(struct job *job, size_t bytes);

/* Gives the kernels so much work memory, which they find at WORK(c, name). */
void job_region(struct job *job, const char *name, size_t bytes);

/* All the scratch that a call needs. */
size_t job_scratch_bytes(const struct job *job);

/* Whether a work-item must take as few items as it can, since llvmpipe limits its loops, and the
 * items are wide or a snippet has loops. Ask once the arrays and the snippets have been given. */
bool job_has_long_loops(const struct job *job);

/* Tells the kernels how a look-back waits. */
void job_lookback(struct job *job);

/* Fails the job if one launch could not have so many groups. job_step does this for its own. */
void job_check_groups(struct job *job, size_t groups, size_t group_size);

void job_step(struct job *job, struct job_step step);
void job_add_launch(struct job *job, struct job_launch launch);

/* Launches a prelude, if it has groups, or else gives how many the next launch needs for it: see
 * kernels/collective/prelude.cl. */
size_t job_prelude(struct job *job, struct job_step prelude, bool may_join);

/* The two lists that the functions above, and job_array, append to. */
void job_key(struct job *job, enum key_kind kind, const char *name, size_t value);
void job_push_argument(struct job *job, cl_ulong value);

/* Gives the kernels a copy of the view, whose first byte is at `offset` in `bound`. */
void job_move_view(struct job *job, struct view *view, struct memory bound, size_t offset);

/* Sets all of a kernel's arguments. */
cl_int job_bind(const struct job *job, cl_kernel kernel, cl_mem status_buffer,
                const cl_mem work_buffers[JOB_WORK_BUFFERS]);

#endif
