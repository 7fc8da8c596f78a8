#include "cli/analysis/definitions.h"

#include "cli/analysis/names.h"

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
                                .threads = ARRAY_OF(struct thread),
                                .queues = ARRAY_OF(struct queue *),
                                .operations = ARRAY_OF(struct operation)};
    HASH_ADD(hh, recording->processes, number, sizeof process->number, process);
    return process;
}

void define_thread(struct profile *profile, struct process *process,
                   const struct trace_record *record)
{
    if (++process->walked.threads > utarray_len(&process->threads))
        *(struct thread *)array_extend(&process->threads) = (struct thread){
            record->system_id, intern(profile, record->name), profile->thread_count++};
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
                              .process = process,
                              .coverage.heap = interval_heap_create(false)};
    HASH_ADD(hh, process->devices, number, sizeof device->number, device);
    return device;
}

void define_queue(struct profile *profile, struct process *process,
                  const struct trace_record *record)
{
    if (++process->walked.queues <= utarray_len(&process->queues))
        return;
    struct queue *queue = checked(malloc(sizeof *queue));
    *queue = (struct queue){.process = process,
                            .device = define_device(profile, process, record),
                            .number = process->walked.queues,
                            .index = utarray_len(&profile->queues),
                            .out_of_order = record->out_of_order,
                            .open_ranges = ARRAY_OF(struct open_range),
                            .coverage.heap = interval_heap_create(!record->out_of_order)};
    array_push_pointer(&process->queues, queue);
    array_push_pointer(&profile->queues, queue);
}

void define_operation(struct profile *profile, struct process *process,
                      const struct trace_record *record)
{
    if (++process->walked.operations <= utarray_len(&process->operations))
        return;
    struct short_text type = command_type_name(record->identity);
    *(struct operation *)array_extend(&process->operations) =
        (struct operation){.class = record->class,
                           .identity = record->identity,
                           .name = record->class == TRACE_OTHER_COMMAND
                                       ? profile_intern(profile, type.text, sizeof type.text)
                                       : intern(profile, record->name),
                           .options = intern(profile, record->options)};
}
