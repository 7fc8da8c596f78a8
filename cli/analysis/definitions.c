#include "cli/analysis/definitions.h"

enum { MAX_STACKS = 1 << 17 };

static const char *intern(struct profile *profile, struct trace_text text)
{
    return profile_intern(profile, text.bytes, text.size);
}

struct process *define_process(struct profile *profile, struct recording *recording,
                               const struct trace_record *record)
{
    struct process *process = checked(malloc(sizeof *process));
    array_push_pointer(&profile->processes, process);
    *process = (struct process){.number = record->process,
                                .index = utarray_len(&profile->processes),
                                .system_id = record->system_id,
                                .parent_id = record->parent_id,
                                .rank = record->rank,
                                .name = intern(profile, record->name),
                                .recording = recording,
                                .modules = ARRAY_OF(struct module *),
                                .stacks = ARRAY_OF(struct stack *),
                                .threads = ARRAY_OF(struct thread),
                                .queues = ARRAY_OF(struct queue *),
                                .operations = ARRAY_OF(struct operation)};
    HASH_ADD(hh, recording->processes, number, sizeof process->number, process);
    return process;
}

static struct device *define_device(struct profile *profile, struct process *process,
                                    const struct trace_record *record)
{
    struct device *device = NULL;
    HASH_FIND(hh, process->devices, &record->device, sizeof record->device, device);
    if (device)
        return device;
    device = checked(malloc(sizeof *device));
    *device = (struct device){.number = record->device,
                              .name = intern(profile, record->name),
                              .compute_units = (uint32_t)record->compute_units,
                              .index = profile->device_count++};
    HASH_ADD(hh, process->devices, number, sizeof device->number, device);
    return device;
}

static void define_queue(struct profile *profile, struct process *process,
                         const struct trace_record *record)
{
    struct queue *queue = checked(malloc(sizeof *queue));
    *queue = (struct queue){.process = process,
                            .device = define_device(profile, process, record),
                            .number = utarray_len(&process->queues) + 1,
                            .index = utarray_len(&profile->queues),
                            .out_of_order = record->out_of_order,
                            .open_ranges = ARRAY_OF(struct open_range)};
    array_push_pointer(&process->queues, queue);
    array_push_pointer(&profile->queues, queue);
}

static void define_operation(struct profile *profile, struct process *process,
                             const struct trace_record *record)
{
    const char *name = record->class == TRACE_OTHER_COMMAND
                           ? profile_format(profile, "%s", command_type_name(record->identity).text)
                           : intern(profile, record->name);
    *(struct operation *)array_extend(&process->operations) =
        (struct operation){.class = record->class,
                           .identity = record->identity,
                           .name = name,
                           .options = intern(profile, record->options),
                           .resources = record->resources,
                           .function = record->class == TRACE_FUNCTION
                                           ? profile_function(profile, name, record->identity)
                                           : NULL};
}

static struct module *module_of(struct profile *profile, const struct trace_record *record)
{
    struct module wanted = {
        .key = {intern(profile, record->name), intern(profile, record->build_id)}};
    struct module *module = NULL;
    TABLE_FIND_OR_ADD(profile->modules, wanted, module);
    return module;
}

static struct address *address_in(struct module *module, uint64_t offset)
{
    struct address wanted = {.key = offset, .module = module, .frames = ARRAY_OF(struct frame)};
    struct address *address = NULL;
    TABLE_FIND_OR_ADD(module->addresses, wanted, address);
    return address;
}

static void read_frames(struct profile *profile, struct trace_cursor *cursor,
                        const struct address *address, UT_array *frames)
{
    for (uint64_t left = trace_get(cursor); left && !cursor->overrun; left--) {
        struct frame *frame = array_extend(frames);
        frame->file = intern(profile, trace_get_text(cursor));
        frame->function = intern(profile, trace_get_text(cursor));
        frame->line = trace_get(cursor);
        frame->address = address;
    }
}

bool define_symbol(struct profile *profile, const struct trace_record *record)
{
    struct address *address = address_in(module_of(profile, record), record->address);
    struct trace_cursor cursor = record->frames;
    utarray_clear(&address->frames);
    read_frames(profile, &cursor, address, &address->frames);
    return !cursor.overrun;
}

struct stack *find_stack(struct process *process, uint64_t number)
{
    if (number == 0 || number > MAX_STACKS)
        return NULL;
    while (utarray_len(&process->stacks) < number)
        (void)array_extend(&process->stacks);
    struct stack **stack = ARRAY_ITEMS(struct stack *, &process->stacks) + (number - 1);
    if (!*stack) {
        *stack = checked(malloc(sizeof **stack));
        **stack = (struct stack){ARRAY_OF(struct address *), ARRAY_OF(struct frame), NULL};
    }
    return *stack;
}

static bool define_stack(struct profile *profile, struct process *process,
                         struct trace_cursor cursor)
{
    struct stack *stack = find_stack(process, ++process->stacks_defined);
    if (!stack)
        return false;
    for (uint64_t left = trace_get(&cursor); left && !cursor.overrun; left--) {
        uint64_t number = trace_get(&cursor);
        struct module **module = utarray_eltptr(&process->modules, number - 1);
        uint64_t offset = trace_get(&cursor);
        if (module)
            array_push_pointer(&stack->native, address_in(*module, offset));
    }
    read_frames(profile, &cursor, NULL, &stack->python);
    return !cursor.overrun;
}

bool define(struct profile *profile, struct process *process, const struct trace_record *record)
{
    if (record->kind == TRACE_THREAD)
        *(struct thread *)array_extend(&process->threads) = (struct thread){
            record->system_id, intern(profile, record->name), profile->thread_count++};
    else if (record->kind == TRACE_QUEUE)
        define_queue(profile, process, record);
    else if (record->kind == TRACE_OPERATION)
        define_operation(profile, process, record);
    else if (record->kind == TRACE_MODULE)
        array_push_pointer(&process->modules, module_of(profile, record));
    return record->kind != TRACE_STACK || define_stack(profile, process, record->frames);
}
