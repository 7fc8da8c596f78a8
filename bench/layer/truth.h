/* Checks of an unmodified program's times against truth that does not come from its events. Each
 * prints what it found, and gives whether that meets the target. */
#ifndef CLTICK_BENCH_LAYER_TRUTH_H
#define CLTICK_BENCH_LAYER_TRUTH_H

#include "bench/layer/session.h"

bool check_kernels(const struct session *session);
bool check_neighbours(const struct session *session, int tries);
bool check_identity(const struct session *session);
bool check_clocks(const struct session *session, int seconds);
bool check_memory(const struct session *session);

/* Prints how each of the known traps ends, to be compared without and with cltick. */
void show_traps(void);

#endif
