/* Puts a device's times on the host's time line. */
#ifndef CLTICK_CLI_ANALYSIS_PLACEMENT_H
#define CLTICK_CLI_ANALYSIS_PLACEMENT_H

#include "cli/analysis/walk.h"

/* Sets the start and end of a command that is done. It never starts before its enqueue. */
void place_command(struct item *item);

/* Call before each walk. The offset that the last walk found at its start is the first guess. */
void placement_restart(struct device *device);

#endif
