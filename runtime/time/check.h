/* The check of a driver that was not measured. It rests on the program's own commands, and never
 * waits: only a failure starts a calibration, in the background. */
#ifndef CLTICK_RUNTIME_TIME_CHECK_H
#define CLTICK_RUNTIME_TIME_CHECK_H

#include "runtime/event/record.h"
#include "runtime/time/repair.h"

/* The first profiling queue on an unknown driver begins with one tiny copy, the origin. With that
 * to count from, the program's first command already shows how fast the clock runs. */
void check_queue_created(struct queue *queue);
void check_queue_released(struct queue *queue);
void check_read_origin(struct timed_device *device);

/* A driver that defers enqueues will need a fresh reading of its clock. */
void check_user_event_created(void);

/* For a command with METHOD_ON_TRIAL that is about to be enqueued. */
void check_count_trial(struct timed_device *device, enum command_class kind);

/* Whether neither this command, which has ended, nor any before it had a real timestamp. */
bool check_finds_no_clock(const struct event_record *record, const struct times *raw);

/* Turns the driver's counts into times. It comes before the timing markers are read, since a long
 * command shows a wrong rate best. */
void check_counts(const struct event_record *record, struct times *times);

/* Compares them with the evidence. With OUTCOME_TIMED, all five are true within their bounds. */
enum outcome check_times(const struct event_record *record, struct evidence *evidence,
                         bool trail_is_pending, struct times *times);

#endif
