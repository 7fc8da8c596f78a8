/* A user event that fails cancels the commands behind it, and PoCL 3.1 then aborts unless someone
 * still holds each of their events. So an event that we are done with is parked while that can
 * happen. */
#ifndef CLTICK_RUNTIME_EVENT_CANCELLATION_H
#define CLTICK_RUNTIME_EVENT_CANCELLATION_H

#include "runtime/time/device.h"

/* User events that are still to be set. It starts at 1, for those that no door would see. */
extern atomic_size_t cancellation_open_user_events;

static inline bool cancellation_threatens(const struct timed_device *device)
{
    return (device->quirks & QUIRK_CANCEL_NEEDS_EVENT) && cancellation_open_user_events > 0;
}

/* Call once a door is known to be in the program's path. */
void cancellation_trust_door(void);

void cancellation_user_event_created(void);
void cancellation_user_event_set(cl_int execution_status);

/* Whether any user event has failed. */
bool cancellation_has_happened(void);

/* Releases the event as soon as that is safe. */
cl_int cancellation_park(cl_event event);

/* Releases the parked events whose commands have ended. */
void cancellation_release_parked(void);

#endif
