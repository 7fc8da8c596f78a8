/* The program's user events. Commands behind one are where drivers go wrong, so the event core
 * takes more care while any is open.
 *
 * One that fails cancels those commands, and PoCL 3.1 then aborts unless someone still holds each
 * of their events. So an event that we are done with is parked while that can happen. */
#ifndef CLTICK_RUNTIME_TIME_USER_EVENTS_H
#define CLTICK_RUNTIME_TIME_USER_EVENTS_H

#include "runtime/internal.h"
#include "runtime/time/device.h"

/* User events that are still to be set. Without a door there may always be one, so this starts at 1
 * until user_events_trust_door. */
extern INTERNAL atomic_size_t user_events_open;

/* Whether any has failed. */
extern INTERNAL atomic_bool user_events_have_failed;

/* The host time at which one was last set. */
extern INTERNAL _Atomic cl_ulong user_events_last_set;

static inline bool user_events_endanger(const struct timed_device *device)
{
    return (device->quirks & QUIRK_CANCEL_NEEDS_EVENT) && user_events_open > 0;
}

/* Call once a door is known to be in the program's path. */
void user_events_trust_door(void);

void user_events_note_created(void);
/* clSetUserEventStatus. */
cl_int user_events_set(cl_event event, cl_int execution_status);

/* Whether there may ever have been one. */
bool user_events_were_used(void);

/* Releases the event as soon as that is safe. */
cl_int user_events_park(cl_event event);

/* Releases the parked events whose commands have ended. */
void user_events_release_parked(void);

#endif
