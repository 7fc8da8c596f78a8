/* Finds where calls come from. Unwinding costs ten launches, so it is done for a sample.
 *
 * Calls of one operation, at one depth of the stack and from the same Python frames, share a struct
 * recorder_caller. Its first call marks where the stack holds the return addresses, and a later
 * call that has another address in one of those places goes on to a caller of its own.
 *
 * Marks cover only the inner frames, and some stacks get none. So a caller's first few calls are
 * unwound, then ever fewer at random intervals, and the rest take the stack of the last that was.
 */
#include "runtime/recorder/python.h"
#include "runtime/recorder/table.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_NATIVE_FRAMES = 64,
    MAX_PYTHON_FRAMES = 48,
    MAX_MARKS = 24,
    /* Once there are this many callers, a changed mark no longer starts a new one. */
    MAX_MARKED_CALLERS = 1 << 12,
    /* Between two unwindings lie at most the calls so far, divided by one of these: by the second
     * if the caller's stacks have lately differed. */
    STEADY_DIVISOR = 2,
    VARIED_DIVISOR = 32,
    SAMPLES_OF_DOUBT = 20,
    MAX_INTERVAL = 2048,
    /* Past these, callers are told apart by operation alone, and new stacks are not recorded. */
    MAX_CALLERS = 1 << 16,
    MAX_STACKS = 1 << 16
};

struct stack {
    void *native[MAX_NATIVE_FRAMES];
    size_t native_count;
    struct python_frame python[MAX_PYTHON_FRAMES];
    size_t python_count;
};

static uint64_t module_number(const struct module *module)
{
    struct recorder_node *node =
        module->name ? table_find_or_add(&recorder.modules, hash_text(module->name, module->bias))
                     : NULL;
    if (!node || node->number)
        return node ? node->number : 0;
    struct trace_build_id id = trace_build_id(module->build_id, module->build_id_size);
    char *path = module_path(module);
    if (!path)
        trace_writer_stop(&recorder.writer, ENOMEM);
    uint8_t *at =
        path ? trace_writer_begin(&recorder.writer, 2, trace_text_size(path) + sizeof id.text)
             : NULL;
    if (at)
        trace_writer_commit(&recorder.writer, TRACE_MODULE,
                            trace_put_text(trace_put_text(at, path), id.text));
    free(path);
    return node->number = HASH_COUNT(recorder.modules);
}

static void write_stack(const struct stack *stack, const struct module *modules)
{
    for (size_t i = 0; i < stack->native_count; i++)
        (void)module_number(&modules[i]);
    size_t python_size = 0;
    for (size_t i = 0; i < stack->python_count; i++)
        python_size += python_frame_size(stack->python[i]);
    uint8_t *at = trace_writer_begin(&recorder.writer, 2 + 2 * stack->native_count, python_size);
    if (!at)
        return;
    at = trace_put(at, stack->native_count);
    /* A return address may already belong to the next line. */
    for (size_t i = 0; i < stack->native_count; i++)
        at = trace_put(trace_put(at, module_number(&modules[i])),
                       (uintptr_t)stack->native[i] - 1 - modules[i].bias);
    at = trace_put(at, stack->python_count);
    for (size_t i = 0; i < stack->python_count; i++)
        at = python_put_frame(at, stack->python[i]);
    trace_writer_commit(&recorder.writer, TRACE_STACK, at);
}

/* The frame of recorder_stack_slow, and its return address. The frames beyond are those that
 * recorder_stack sees. */
struct origin {
    const void *frame;
    const void *address;
};

/* Marks end where the stack recurses, since recursion can take endless paths to one line. */
static size_t count_before_recursion(void *const *addresses, size_t count)
{
    for (size_t i = 0; i < count; i++)
        for (size_t inner = 0; inner < i; inner++)
            if (addresses[inner] == addresses[i])
                return i;
    return count;
}

static struct stack_mark *mark(const struct stack *stack, struct origin origin)
{
    size_t first = 0;
    while (first < stack->native_count && stack->native[first++] != origin.address)
        continue;
    size_t count = stack->native_count - first;
    count = count_before_recursion(stack->native + first, count < MAX_MARKS ? count : MAX_MARKS);
    struct stack_mark *marks = malloc((count + 1) * sizeof *marks);
    if (marks)
        stack_mark(marks, stack->native + first, count, origin.frame);
    return marks;
}

/* A sanitizer wraps the unwinder, and its frame would be taken for the program's. */
static void drop_inner_frames(struct stack *stack, const void *own)
{
    size_t first = 0;
    while (first < stack->native_count && stack->native[first] != own)
        first++;
    if (first == stack->native_count)
        return;
    stack->native_count -= first;
    memmove(stack->native, stack->native + first, stack->native_count * sizeof *stack->native);
}

/* Drops the lock meanwhile. Gives the stack's number, or 0, and makes marks unless `marks` is NULL.
 * Its frame, with its copy of the addresses, must lie below the origin's. */
__attribute__((noinline)) static uint32_t unwind(struct stack_mark **marks, struct origin origin)
{
    struct stack stack;
    lock_drop(&recorder.lock);
    stack.native_count = (size_t)stack_unwind(stack.native, MAX_NATIVE_FRAMES);
    drop_inner_frames(&stack, __builtin_return_address(0));
    stack.python_count = python_read_frames(stack.python, MAX_PYTHON_FRAMES);
    uint64_t key = XXH64(stack.native, stack.native_count * sizeof *stack.native,
                         XXH64(stack.python, stack.python_count * sizeof *stack.python, 0));
    if (marks && !stack.python_count)
        *marks = mark(&stack, origin);
    lock_take(&recorder.lock);
    struct recorder_node *node = table_find(recorder.stacks, key);
    if (node || HASH_COUNT(recorder.stacks) >= MAX_STACKS)
        return node ? (uint32_t)node->number : 0;

    struct module modules[MAX_NATIVE_FRAMES];
    lock_drop(&recorder.lock);
    for (size_t i = 0; i < stack.native_count; i++)
        modules[i] = module_at((char *)stack.native[i] - 1);
    lock_take(&recorder.lock);
    node = table_find_or_add(&recorder.stacks, key);
    if (node && !node->number) {
        node->number = HASH_COUNT(recorder.stacks);
        write_stack(&stack, modules);
    }
    return node ? (uint32_t)node->number : 0;
}

/* `parent` gets the last caller whose marks did not hold. */
static struct recorder_node *follow_marks(struct recorder_node *node,
                                          struct recorder_caller **parent)
{
    const struct stack_mark *changed = NULL;
    uintptr_t value = 0;
    for (int hops = 0; hops < MAX_MARKS && node && node->caller.marks &&
                       (changed = stack_first_changed(node->caller.marks, &value));
         hops++) {
        uint64_t key = XXH64(&value, sizeof value, node->key + (uintptr_t)changed->at);
        if (HASH_COUNT(recorder.callers) >= MAX_MARKED_CALLERS &&
            !table_find(recorder.callers, key))
            break;
        *parent = &node->caller;
        node = table_find_or_add(&recorder.callers, key);
    }
    return node;
}

static struct recorder_caller *find_caller(struct recorder_operation *operation, uintptr_t depth,
                                           struct recorder_caller **parent)
{
    struct python_frame frames[MAX_PYTHON_FRAMES];
    size_t count = python_read_frames(frames, MAX_PYTHON_FRAMES);
    uint64_t key = XXH64(frames, count * sizeof *frames, depth ^ operation->number << 48);
    if (HASH_COUNT(recorder.callers) >= MAX_CALLERS && !table_find(recorder.callers, key))
        key = operation->number;
    struct recorder_node *node = follow_marks(table_find_or_add(&recorder.callers, key), parent);
    operation->latest_caller = node ? &node->caller : NULL;
    operation->latest_depth = node && !python_is_readable ? depth : 0;
    return operation->latest_caller;
}

__attribute__((noinline)) uint32_t recorder_stack_slow(struct recorder_operation *operation,
                                                       uintptr_t depth)
{
    struct recorder_caller *parent = NULL;
    struct recorder_caller *caller = find_caller(operation, depth, &parent);
    if (!caller)
        return 0;
    if (caller->to_skip) {
        caller->to_skip--;
        return caller->stack;
    }
    /* The callers that several depths share come only after the limit, and so get no marks. */
    bool is_marked = !caller->calls && HASH_COUNT(recorder.callers) <= MAX_MARKED_CALLERS;
    struct stack_mark *marks = NULL;
    uint32_t stack =
        unwind(is_marked ? &marks : NULL,
               (struct origin){__builtin_frame_address(0), __builtin_return_address(0)});
    if (marks && parent && parent->stack == stack) {
        /* The parent had marked a stale copy of an address, which has since been overwritten. */
        free(parent->marks);
        parent->marks = marks;
        operation->latest_depth = 0;
    } else if (marks) {
        caller->marks = marks;
    }
    caller->doubt = caller->calls && stack != caller->stack ? SAMPLES_OF_DOUBT
                                                            : caller->doubt - (caller->doubt > 0);
    uint64_t interval = caller->calls / (caller->doubt ? VARIED_DIVISOR : STEADY_DIVISOR);
    caller->to_skip = caller->calls < 8
                          ? 0
                          : recorder_random() %
                                (uint32_t)(1 + (interval < MAX_INTERVAL ? interval : MAX_INTERVAL));
    caller->calls += 1 + caller->to_skip;
    return caller->stack = stack;
}
