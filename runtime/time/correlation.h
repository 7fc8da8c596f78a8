/* Maps between a device's clock and the host's, from moments at which both were read. */
#ifndef CLTICK_RUNTIME_TIME_CORRELATION_H
#define CLTICK_RUNTIME_TIME_CORRELATION_H

#include "runtime/time/times.h"

enum clock_side { SIDE_HOST, SIDE_DEVICE };

struct anchor {
    cl_ulong ns[2]; /* by side */
    cl_ulong error_ns;
};

enum { CORRELATION_MAX_ANCHORS = 64 };

struct correlation {
    struct anchor anchors[CORRELATION_MAX_ANCHORS]; /* oldest first */
    size_t count;
    struct anchor before_jump; /* the last from before the latest jump, or zeros */
};

/* Whether one of the clocks has jumped between the last anchor and this one. */
bool correlation_has_jumped(const struct correlation *correlation, const struct anchor *next);

/* Old anchors are thinned to make room. They are all dropped if one of the clocks has jumped. */
void correlation_add(struct correlation *correlation, struct anchor anchor);

/* The other side's time at the moment when `from` read `ns`. There must be an anchor. */
struct estimate correlation_convert(const struct correlation *correlation, enum clock_side from,
                                    cl_ulong ns);

/* The host's time for a device time from before the latest jump. There must have been one. */
struct estimate correlation_convert_old(const struct correlation *correlation, cl_ulong device_ns);

#endif
