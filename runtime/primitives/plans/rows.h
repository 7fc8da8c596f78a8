/* The part of a plan that takes a cltick_rows; kernels/core/rows.cl is its other half. The job's
 * count is the number of rows. A plan calls rows_take, then rows_array for each array that the rows
 * lie in, and then rows_pass. */
#ifndef CLTICK_RUNTIME_PRIMITIVES_PLANS_ROWS_H
#define CLTICK_RUNTIME_PRIMITIVES_PLANS_ROWS_H

#include "runtime/primitives/job/arrays.h"

struct rows {
    bool by_offsets;
    /* Without offsets: the descriptor's fields, with their defaults filled in. */
    size_t length, inner, item_step, outer_step;
    /* Without offsets: row r is just the `length` items from r * length. */
    bool consecutive;
    /* Each of the first `span` items is in a row. */
    bool dense;
    /* The items that each array must hold, which may be ITEMS_TO_END. */
    size_t needed;
    /* The items that all the arrays so far do hold. No row reaches beyond them. */
    size_t span;
    const char *limit_field;
};

/* What the kernels know as ROWS_CONSECUTIVE. */
static inline bool rows_lie_together(const struct rows *rows)
{
    return rows->by_offsets || rows->consecutive;
}

/* Checks the descriptor's field `rows`. Rows that are `written` must not share items. */
struct rows rows_take(struct job *job, const cltick_rows *given, bool written);

/* The same for a descriptor that has just offsets and a limit, in the fields of these names. */
struct rows rows_of_offsets(struct job *job, const cltick_array *offsets, const char *field,
                            cltick_limit limit, const char *limit_field);

/* As job_array, but this sets the rule's `items`, and clears `filled` unless the rows are dense. */
const struct view *rows_array(struct job *job, struct rows *rows, const cltick_array *array,
                              struct array_rule rule);

/* Tells the kernels. Gives the most items that all the rows can have together. */
size_t rows_pass(struct job *job, const struct rows *rows);

#endif
