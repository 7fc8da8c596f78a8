/* Gives kernels, labels and command types their numbers in the recording. Two kernels of one name
 * differ when their programs' code or build options do. */
#include "runtime/driver.h"
#include "runtime/recorder/state.h"

#include <errno.h>
#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Every key is a handle or a hash, in 64 bits. */
#define HASH_FUNCTION(key, size, hash)                                                             \
    ((hash) = (unsigned)(*(const uint64_t *)(key)*0x9e3779b97f4a7c15U >> 32))
#define HASH_NONFATAL_OOM 1
#include <uthash.h>

struct node {
    uint64_t key;
    union {
        struct recorder_operation operation;
        struct recorder_operation *kernel_operation;
        uint64_t device_number;
        struct {
            uint64_t code_hash;
            char *options;
        } program;
    };
    UT_hash_handle hh;
};

/* Guarded by recorder.lock. A program's node stays until its address is reused, since its kernels
 * may outlive the release of its handle. */
static struct names {
    struct node *operations;
    struct node *kernels;
    struct node *programs;
    struct node *devices;
} names;

static inline struct node *find(struct node *table, uint64_t key)
{
    struct node *node = NULL;
    HASH_FIND(hh, table, &key, sizeof key, node);
    return node;
}

/* Gives a zeroed node if there was none, and NULL if memory ran out. */
static struct node *find_or_add(struct node **table, uint64_t key)
{
    struct node *node = find(*table, key);
    if (node)
        return node;
    node = calloc(1, sizeof *node);
    if (node) {
        node->key = key;
        HASH_ADD(hh, *table, key, sizeof key, node);
        if (node->hh.tbl)
            return node;
    }
    free(node);
    trace_writer_stop(&recorder.writer, ENOMEM);
    return NULL;
}

static uint64_t hash_text(const char *text, uint64_t seed)
{
    return XXH64(text, strlen(text), seed);
}

/* `identity` is a kernel's program, or another command's type. */
static struct recorder_operation *operation(enum trace_class class, uint64_t identity,
                                            const char *name, const char *options)
{
    struct node *node =
        find_or_add(&names.operations, hash_text(name, identity * TRACE_CLASS_COUNT + class));
    if (!node || node->operation.number)
        return node ? &node->operation : NULL;
    uint8_t *record = trace_writer_reserve(&recorder.writer, (size_t)5 * TRACE_MAX_NUMBER_SIZE +
                                                                 trace_text_size(name) +
                                                                 trace_text_size(options));
    if (!record)
        return NULL;
    uint8_t *at = trace_put(trace_put(record + 1, class), identity);
    trace_writer_commit(&recorder.writer, TRACE_OPERATION,
                        trace_put_text(trace_put_text(at, name), options));
    node->operation.number = HASH_COUNT(names.operations);
    return &node->operation;
}

struct recorder_operation *recorder_label_operation(enum trace_class class, const char *label)
{
    return operation(class, 0, label ? label : "", "");
}

struct recorder_operation *recorder_type_operation(cl_command_type type)
{
    return operation(TRACE_OTHER_COMMAND, type, "", "");
}

static struct recorder_operation *kernel_operation(cl_program program, const char *name)
{
    const struct node *node = find(names.programs, (uintptr_t)program);
    const char *options = node && node->program.options ? node->program.options : "";
    return operation(TRACE_KERNEL, hash_text(options, node ? node->program.code_hash : 0), name,
                     options);
}

__attribute__((cold, noinline)) static struct recorder_operation *learn_kernel(cl_kernel kernel)
{
    lock_drop(&recorder.lock);
    cl_program program = NULL;
    char *name = driver_kernel_name(kernel);
    bool valid = name && *name;
    if (valid)
        (void)driver.clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, NULL);
    lock_take(&recorder.lock);

    if (!name) {
        trace_writer_stop(&recorder.writer, ENOMEM);
        return NULL;
    }
    struct recorder_operation *learnt = kernel_operation(program, valid ? name : "unknown kernel");
    free(name);
    struct node *node = valid && learnt ? find_or_add(&names.kernels, (uintptr_t)kernel) : NULL;
    if (node)
        node->kernel_operation = learnt;
    return learnt;
}

struct recorder_operation *recorder_kernel_operation(cl_kernel kernel)
{
    const struct node *node = find(names.kernels, (uintptr_t)kernel);
    return node ? node->kernel_operation : learn_kernel(kernel);
}

void recorder_kernel_released(cl_kernel kernel)
{
    lock_take(&recorder.lock);
    struct node *node = find(names.kernels, (uintptr_t)kernel);
    if (node)
        HASH_DELETE(hh, names.kernels, node);
    lock_drop(&recorder.lock);
    free(node);
}

uint64_t recorder_device_number(cl_device_id device)
{
    struct node *node = find_or_add(&names.devices, (uintptr_t)device);
    if (node && !node->device_number)
        node->device_number = HASH_COUNT(names.devices);
    return node ? node->device_number : 0;
}

/* `code_hash` is NULL to keep the program's. */
static void describe_program(cl_program program, const uint64_t *code_hash, const char *options)
{
    char *copy = options ? strdup(options) : NULL;
    lock_take(&recorder.lock);
    (void)recorder_prepare_thread();
    if (options && !copy)
        trace_writer_stop(&recorder.writer, ENOMEM);
    struct node *node = find_or_add(&names.programs, (uintptr_t)program);
    char *spare = copy;
    if (node) {
        if (code_hash)
            node->program.code_hash = *code_hash;
        spare = node->program.options;
        node->program.options = copy;
    }
    lock_drop(&recorder.lock);
    free(spare);
}

void recorder_program_created(cl_program program, cl_uint part_count, const char *const *parts,
                              const size_t *sizes)
{
    uint64_t hash = 0;
    for (cl_uint i = 0; i < part_count; i++)
        hash = sizes && sizes[i] ? XXH64(parts[i], sizes[i], hash) : hash_text(parts[i], hash);
    describe_program(program, &hash, NULL);
}

void recorder_program_options(cl_program program, const char *options)
{
    describe_program(program, NULL, options);
}

void recorder_program_linked(cl_program program, const char *options, cl_uint input_count,
                             const cl_program *inputs)
{
    uint64_t hash = 0;
    lock_take(&recorder.lock);
    for (cl_uint i = 0; i < input_count; i++) {
        const struct node *input = find(names.programs, (uintptr_t)inputs[i]);
        if (input)
            hash = hash_text(input->program.options ? input->program.options : "",
                             hash ^ input->program.code_hash);
    }
    lock_drop(&recorder.lock);
    describe_program(program, &hash, options);
}

void recorder_names_forget(void)
{
    /* Keeps leak checkers quiet. */
    __attribute__((used)) static struct names abandoned;
    if (names.programs || names.devices)
        abandoned = names;
    names = (struct names){0};
}
