/* Works out one command's true times from the driver's, its timing markers' and the host's. */
#ifndef CLTICK_RUNTIME_TIME_JUDGE_H
#define CLTICK_RUNTIME_TIME_JUDGE_H

#include "runtime/event/record.h"

/* Some drivers answer a query about a running command only when it ends. Without `may_wait` they
 * are not asked. Nothing else here waits. */
enum outcome judge_command(const struct event_record *record, bool may_wait, struct times *times);

/* Never waits, and needs no profiling queue. */
bool record_has_failed(struct event_record *record);

/* The error code for OUTCOME_FAILED, or CL_PROFILING_INFO_NOT_AVAILABLE for OUTCOME_UNTIMED. */
cl_int record_error(const struct event_record *record);

#endif
