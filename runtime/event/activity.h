/* Tells whether any of a kind of call overlapped a stretch of code, without making either wait. */
#ifndef CLTICK_RUNTIME_EVENT_ACTIVITY_H
#define CLTICK_RUNTIME_EVENT_ACTIVITY_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* The high half counts the calls that have begun, the low half those still under way. */
typedef _Atomic uint64_t activity;

#define ACTIVITY_STEP (((uint64_t)1 << 32) + 1)

static inline void activity_enter(activity *calls)
{
    atomic_fetch_add(calls, ACTIVITY_STEP);
}

static inline void activity_leave(activity *calls)
{
    atomic_fetch_sub(calls, 1);
}

/* `mark` is the value at the stretch's start. `own` is 1 if the stretch lies in such a call. */
static inline bool activity_overlapped(activity *calls, uint64_t mark, uint32_t own)
{
    return (uint32_t)mark != own || atomic_load(calls) != mark;
}

#endif
