/* The tracks of a Chrome trace. A viewer can only nest the slices of a track, so commands that
 * overlap go on further lanes of their queue. */
#ifndef CLTICK_CLI_REPORT_CHROME_TRACKS_H
#define CLTICK_CLI_REPORT_CHROME_TRACKS_H

#include "cli/analysis/walk.h"

#include <inttypes.h>

/* The format's times are microseconds. These print nanoseconds, which are not negative, exactly. */
#define MICROSECONDS "%" PRId64 ".%03d"
#define AS_MICROSECONDS(ns) (int64_t)((ns) / 1000), (int)((ns) % 1000)

struct lane {
    unsigned track;
    int64_t end;
};

/* A queue's lanes, and the commands that still lack one. */
struct lanes {
    const struct queue *queue;
    struct interval_heap drafts;
    UT_array items;
};

/* The text as a JSON string. The caller frees it. */
char *chrome_quote(const char *text);

/* Each gives a track's `tid`, and names the track when it is new. */
unsigned thread_track(unsigned *tracks, const struct item *item);

/* Call in the order of the commands' starts. */
unsigned lane_track(struct lanes *all, int64_t start, int64_t end);

void name_process(const struct process *process);

#endif
