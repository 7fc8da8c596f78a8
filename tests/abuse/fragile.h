/* A copy of the library, linked from the same objects, whose allocations can be made to fail. Those
 * of the driver, of libc and of the test are left alone. */
#ifndef CLTICK_TESTS_ABUSE_FRAGILE_H
#define CLTICK_TESTS_ABUSE_FRAGILE_H

#include <stdbool.h>

/* `must_fail`, if not NULL, is asked before each allocation. */
void fragile_watch(bool (*must_fail)(void));

/* Blocks that the library has allocated and not freed. */
long fragile_live_blocks(void);

#endif
