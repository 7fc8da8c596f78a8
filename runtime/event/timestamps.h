/* A timestamp set's insides, shared by its writing and its reading. */
#ifndef CLTICK_RUNTIME_EVENT_TIMESTAMPS_H
#define CLTICK_RUNTIME_EVENT_TIMESTAMPS_H

#include "runtime/event/record.h"

/* Unwritten while both are 0. The marker is let go of once it has given its time. */
struct slot {
    struct event_record *marker;
    cl_ulong ns;
};

/* Copies `count` written slots, each with a reference to its marker, and flushes their queues. The
 * caller frees the copy with slots_free. Every failure leaves a message. */
cl_int timestamps_copy(cltick_timestamps set, size_t first, size_t count, struct slot **copy);

void slots_free(struct slot *slots, size_t count);

#endif
