/* Unrolls the kernels' loops in their text, for a compiler that does not. Having LLVM optimise
 * instead makes integers of odd widths, on which Mesa's translator ends the process. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_COMPILE_UNROLL_H
#define CLTICK_RUNTIME_PRIMITIVES_COMPILE_UNROLL_H

#include <stdbool.h>
#include <stdio.h>

/* Writes cltick's own `text` with a copy of the body for each turn of a FOR_UNROLLED or FOR_HELD
 * loop, or of a macro that begins with one. Other loops are left, and so are those with a break or
 * a counter that does not go up in even steps. Conditionals are not read, so all definitions of
 * such a macro must mean the same loop. False if memory ran out. */
bool unroll_write(FILE *out, const char *text);

#endif
