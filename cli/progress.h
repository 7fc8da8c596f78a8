/* Tells on stderr how far a long job has come. A short one prints nothing. */
#ifndef CLTICK_CLI_PROGRESS_H
#define CLTICK_CLI_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

struct progress {
    const char *activity;
    uint64_t total;
    bool on_screen;
};

void progress_show(struct progress *progress, uint64_t done);
void progress_clear(struct progress *progress);

#endif
