/* Checks of an unmodified program's times against truth that does not come from its events. Each
 * prints what it found, and gives whether that meets the target. */
#ifndef CLTICK_BENCH_LAYER_TRUTH_H
#define CLTICK_BENCH_LAYER_TRUTH_H

#include "runtime/os/clock.h"
#include "tests/support/rig.h"

extern bool is_nvidia;

bool check_kernels(void);
bool check_neighbours(int tries);
bool check_identity(void);
bool check_clocks(int seconds);
bool check_memory(void);

/* Prints how each of the known traps ends, to be compared without and with cltick. */
void show_traps(void);

#endif
