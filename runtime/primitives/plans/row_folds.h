/* The ways to fold rows, among which row_folds.c chooses once the arrays have been taken. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_PLANS_ROW_FOLDS_H
#define CLTICK_RUNTIME_PRIMITIVES_PLANS_ROW_FOLDS_H

#include "runtime/primitives/plans/arithmetic.h"
#include "runtime/primitives/plans/rows.h"

/* Reduces rows that follow each other, and have at most `items` in all. */
void segments_plan(struct job *job, const struct view *input, size_t items,
                   struct value_sizes sizes);

/* Reduces or scans any rows of one length. */
void axis_plan(struct job *job, const struct rows *rows, const struct view *input,
               struct value_sizes sizes, bool scans);

#endif
