/* Adds the processes, threads, queues, operations and stacks that records define to a profile. */
#ifndef CLTICK_CLI_ANALYSIS_DEFINITIONS_H
#define CLTICK_CLI_ANALYSIS_DEFINITIONS_H

#include "cli/analysis/profile.h"

struct process *define_process(struct profile *profile, struct recording *recording,
                               const struct trace_record *record);

/* For the first walk. Does nothing for a record that is no definition, and gives false for one that
 * makes no sense. */
bool define(struct profile *profile, struct process *process, const struct trace_record *record);
bool define_symbol(struct profile *profile, const struct trace_record *record);

/* A slow call's stack is defined after the call's record, so this adds an empty one if need be. */
struct stack *find_stack(struct process *process, uint64_t number);

/* These give NULL for a number that is not defined. */
static inline struct thread *find_thread(const struct process *process, uint64_t number)
{
    return utarray_eltptr(&process->threads, number - 1);
}

static inline struct queue *find_queue(const struct process *process, uint64_t number)
{
    struct queue **queue = utarray_eltptr(&process->queues, number - 1);
    return queue ? *queue : NULL;
}

static inline struct operation *find_operation(const struct process *process, uint64_t number)
{
    return utarray_eltptr(&process->operations, number - 1);
}

#endif
