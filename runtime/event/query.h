/* What the program may ask about an event's times. */
#ifndef CLTICK_RUNTIME_EVENT_QUERY_H
#define CLTICK_RUNTIME_EVENT_QUERY_H

#include "runtime/event/resolve.h"

/* CL_SUCCESS once `record->times` is there for the program to see. It leaves no message. */
static inline cl_int query_times(struct event_record *record)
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

/* Leaves the message for a failure of query_times, and returns `status`. */
cl_int query_explain(const struct event_record *record, const char *field, cl_int status);

#endif
