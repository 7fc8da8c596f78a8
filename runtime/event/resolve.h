/* Decides a record's times, once, when somebody first asks after its command has ended. */
#ifndef CLTICK_RUNTIME_EVENT_RESOLVE_H
#define CLTICK_RUNTIME_EVENT_RESOLVE_H

#include "runtime/event/record.h"

/* Never waits, unless `may_probe` lets it read the clock of an unknown driver again. */
enum outcome record_resolve(struct event_record *record, bool may_probe);

/* For the program's queries. It waits a moment, if need be, for the timing markers of a command
 * that has ended, but never for the command. */
enum outcome record_await(struct event_record *record);

/* Never waits, and needs no profiling queue. */
bool record_has_failed(struct event_record *record);

/* The error code for OUTCOME_FAILED, or CL_PROFILING_INFO_NOT_AVAILABLE for OUTCOME_UNTIMED. */
cl_int record_error(const struct event_record *record);

#endif
