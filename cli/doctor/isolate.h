/* Runs an examination in a child process, so that a driver that crashes or hangs is a finding. */
#ifndef CLTICK_CLI_DOCTOR_ISOLATE_H
#define CLTICK_CLI_DOCTOR_ISOLATE_H

#include <jansson.h>

/* Gives the object that `examine` returned, or one with only the member "error". */
json_t *isolate(json_t *(*examine)(const void *subject), const void *subject);

/* In the child: ends it with that error. */
_Noreturn void isolate_fail(const char *error);

/* In the child: takes a part of the result, which is kept even if the driver then crashes. The time
 * limit starts afresh. */
void isolate_send(json_t *part);

#endif
