/* What the program may ask about an event's times. */
#ifndef CLTICK_RUNTIME_EVENT_QUERY_H
#define CLTICK_RUNTIME_EVENT_QUERY_H

#include "runtime/event/record.h"

/* CL_SUCCESS once `record->times` is there for the program to see. It leaves no message. */
cl_int query_times(struct event_record *record);

/* Leaves the message for a failure of query_times, and returns `status`. */
cl_int query_explain(const struct event_record *record, const char *field, cl_int status);

#endif
