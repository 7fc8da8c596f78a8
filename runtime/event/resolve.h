/* Decides a record's times, once, when somebody first asks after its command has ended. */
#ifndef CLTICK_RUNTIME_EVENT_RESOLVE_H
#define CLTICK_RUNTIME_EVENT_RESOLVE_H

#include "runtime/time/judge.h"

/* judge.h explains `may_wait`. */
enum outcome record_resolve(struct event_record *record, bool may_wait);

/* For the program's queries. It waits a moment, if need be, for the timing markers of a command
 * that has ended, but never for the command. */
enum outcome record_await(struct event_record *record);

/* Takes a reference of its own. NULL stands for the command of the set's own event. */
void record_add_to_set(struct span_set *set, struct event_record *record, unsigned roles,
                       const char *label);

/* CL_SUCCESS once `record->times` is there for the program to see. It leaves no message. */
static inline cl_int record_times(struct event_record *record)
{
    if (record->is_hidden)
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    enum outcome outcome = atomic_load_explicit(&record->outcome, memory_order_acquire);
    if (outcome != OUTCOME_TIMED)
        outcome = record_await(record);
    return outcome == OUTCOME_TIMED     ? CL_SUCCESS
           : outcome == OUTCOME_REFUSED ? CL_OUT_OF_RESOURCES
                                        : CL_PROFILING_INFO_NOT_AVAILABLE;
}

/* Leaves the message for a failure of record_times, and returns `status`. */
cl_int record_explain(const struct event_record *record, const char *field, cl_int status);

#endif
