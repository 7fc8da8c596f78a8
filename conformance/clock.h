/* The judge of truth: the host's own clock, read round the calls, against an event's times.
 *
 * An interval on the device can never be longer than the host's interval round it, however loaded
 * the machine is, so one breach of that fails a rule. It can be much shorter when the host is slow
 * to wake, so a rule about that fails only if every one of its ATTEMPTS does. */
#ifndef CLTICK_CONFORMANCE_CLOCK_H
#define CLTICK_CONFORMANCE_CLOCK_H

#include "conformance/host.h"

#include <stdbool.h>

enum { ATTEMPTS = 40 };

struct times {
    cl_ulong queued;
    cl_ulong submit;
    cl_ulong start;
    cl_ulong end;
    cl_ulong complete;
};

/* Fails the rule unless the five are available and in order. */
struct times times_of(cl_event event);

cl_long elapsed(cl_ulong from, cl_ulong to);

/* Two times of one device, give or take its resolution. */
void require_order(cl_ulong earlier, cl_ulong later, const char *what);

/* A device interval against a host interval, give or take 1 ms and 1%. */
void require_at_most(cl_long device, cl_long host, const char *what);
void require_at_least(cl_long device, cl_long host, const char *what);

/* Whether the device interval is most of the host interval round it. Fails the rule if it is
 * longer, or if it is too short on the last attempt. */
bool fills_interval(cl_long device, cl_long host, int attempt, const char *what);

#endif
