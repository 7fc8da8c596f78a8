/* Finds the user's own line in each stack. */
#ifndef CLTICK_CLI_ANALYSIS_PLACES_H
#define CLTICK_CLI_ANALYSIS_PLACES_H

#include "cli/analysis/profile.h"

/* After a walk: looks up symbols, and sets each stack's place. */
void places_find(struct profile *profile);

/* An array of struct frame, innermost first, without cltick's and Python's own. */
UT_array stack_frames(const struct stack *stack);

/* "solver.cpp:21 (main)", or without debug information "main (solver+0x11a2)". The caller frees it.
 */
char *frame_text(const struct frame *frame);

static inline const struct place *place_of(const struct stack *stack)
{
    return stack ? stack->place : NULL;
}

#endif
