/* Adds the processes, threads, queues and operations that records define to a profile. */
#ifndef CLTICK_CLI_ANALYSIS_DEFINITIONS_H
#define CLTICK_CLI_ANALYSIS_DEFINITIONS_H

#include "cli/analysis/profile.h"

struct process *define_process(struct profile *profile, struct recording *recording,
                               const struct trace_record *record);

/* Each counts the definition for the current walk, and adds it if no earlier walk has. */
void define_thread(struct profile *profile, struct process *process,
                   const struct trace_record *record);
void define_queue(struct profile *profile, struct process *process,
                  const struct trace_record *record);
void define_operation(struct profile *profile, struct process *process,
                      const struct trace_record *record);

/* These give NULL for a number that the current walk has not seen defined. */
static inline struct thread *find_thread(const struct process *process, uint64_t number)
{
    return number - 1 < process->walked.threads
               ? ARRAY_ITEMS(struct thread, &process->threads) + (number - 1)
               : NULL;
}

static inline struct queue *find_queue(const struct process *process, uint64_t number)
{
    return number - 1 < process->walked.queues
               ? ARRAY_ITEMS(struct queue *, &process->queues)[number - 1]
               : NULL;
}

static inline struct operation *find_operation(const struct process *process, uint64_t number)
{
    return number - 1 < process->walked.operations
               ? ARRAY_ITEMS(struct operation, &process->operations) + (number - 1)
               : NULL;
}

#endif
