/* A job is one call, described: which program, which arguments, how much scratch, which launches.
 * A primitive is a function that fills one in; enqueueing, reserving and the blocking calls all run
 * that same function.
 *
 * The first failure sticks in `status`, with its message, and later failures are ignored. So a plan
 * states its rules one after another, and need check `status` only before it relies on them.
 *
 * Every name is a string literal: programs are looked up by the names' addresses. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_JOB_H
#define CLTICK_RUNTIME_PRIMITIVES_JOB_H

#include "runtime/error.h"
#include "runtime/event/call.h"
#include "runtime/primitives/sizes.h"
#include "runtime/primitives/snippets.h"
#include "runtime/primitives/tuning.h"
#include "runtime/primitives/types.h"
#include "runtime/primitives/view.h"

enum {
    JOB_MAX_VIEWS = 2 * CLTICK_MAX_COLUMNS + 4,
    JOB_MAX_WORDS = 2 * JOB_MAX_VIEWS + 24,
    JOB_MAX_FACTS = JOB_MAX_VIEWS + JOB_MAX_WORDS + 48,
};

/* Above real use, and low enough that sums of counts never overflow a size_t. */
enum { JOB_COUNT_BITS = SIZE_MAX > UINT32_MAX ? 40 : 30 };
#define JOB_MAX_COUNT ((size_t)1 << JOB_COUNT_BITS)

/* The start of the status buffer holds 32-bit counters, which every kernel leaves at zero. The rest
 * holds 64-bit words whose high half is 2 * epoch or 2 * epoch + 1; see kernels/common/status.cl.
 */
enum { JOB_COUNTER_BYTES = 256 };

/* The words that every kernel gets. */
enum { WORD_EPOCH, WORD_PASS, WORD_COUNT };

enum fact_kind { FACT_SOURCE, FACT_DEFINE, FACT_WORDS, FACT_ARRAY, FACT_REGISTERS };

/* Something that the program's text depends on. Together with the snippets, the facts are its key.
 */
struct fact {
    const char *name;
    cl_uint kind;
    cl_uint value;
};

struct job_step {
    const char *label;
    const char *kernel;
    size_t groups;
    size_t group_size;
    cl_ulong pass; /* the kernel reads it as word.pass */
};

struct job {
    cl_int status;
    const struct device *device;
    cl_context context;
    /* Arrays may give host memory. */
    bool blocking;
    /* The device's limits, or less once a program built for them turned out not to fit. */
    size_t max_group;
    size_t local_bytes;

    const char *label;
    size_t count;
    bool has_device_count;
    /* The launches are needed only to give an event, or to wait for some. */
    bool changes_nothing;
    const struct view *output_count; /* may be NULL */
    struct snippets snippets;

    size_t fact_count, word_count, view_count, step_count;
    /* The status buffer's size, if kernels use it. It is zero or holds older epochs' words. */
    size_t status_bytes;
    /* The work buffer's size, if kernels use it. Its contents are arbitrary. */
    size_t work_bytes;
    /* Whether the kernels have a work buffer at all; each buffer argument costs launch time. */
    bool has_work;

    struct fact facts[JOB_MAX_FACTS];
    cl_ulong words[JOB_MAX_WORDS];
    struct view views[JOB_MAX_VIEWS];
    struct job_step steps[CALL_MAX_STEPS];
};

/* Describes the call in `desc`, which is not NULL. */
typedef void job_plan_fn(struct job *job, const void *desc);

#define job_fail(job, code, ...)                                                                   \
    ((job)->status ? (void)0 : (void)((job)->status = error_set(code, __VA_ARGS__)))

/* Takes the fields that every descriptor has. */
#define job_begin(job, desc, name)                                                                 \
    (job_reserved(job, NULL, (desc)->reserved, sizeof(desc)->reserved),                            \
     job_cover(job, (desc)->count, &(desc)->device_count, (desc)->label ? (desc)->label : (name)))

void job_cover(struct job *job, size_t count, const cltick_array *device_count, const char *label);

/* Requires the reserved words of `field` (NULL for the descriptor's own) to be zero. */
void job_reserved(struct job *job, const char *field, const void *words, size_t bytes);

/* Adds a file under kernels/ to the program, behind the arrays' accessors. */
void job_source(struct job *job, const char *path);

/* Adds "#define name value". Each new value means another program. */
void job_define(struct job *job, const char *name, size_t value);

/* Passes a run-time value, which kernels read as the ulong word.name. */
void job_word(struct job *job, const char *name, cl_ulong value);

/* Passes `size` bytes, or zeros for NULL, which kernels read as the ulong array word.name. */
void job_bytes(struct job *job, const char *name, const void *bytes, size_t size);

/* The algorithm's shape for this device, with `group` cut to what the device allows. */
struct shape job_shape(const struct job *job, enum algorithm algorithm);

/* Caps the registers per work-item, where the compiler has such an option. */
void job_registers(struct job *job, size_t registers);

/* Gives the kernels a work buffer, c->work, of at least this size. */
void job_work(struct job *job, size_t bytes);

void job_step(struct job *job, struct job_step step);

/* The two lists that the functions above, and job_array, append to. */
void job_fact(struct job *job, enum fact_kind kind, const char *name, size_t value);
void job_push_word(struct job *job, cl_ulong value);

/* Sets all of a kernel's arguments. */
cl_int job_bind(const struct job *job, cl_kernel kernel, cl_mem status_buffer, cl_mem work_buffer);

/* Empties the job and runs the plan. `device`, `context`, `blocking` and the limits are kept. */
cl_int job_plan(struct job *job, job_plan_fn *plan, const void *desc);

#endif
