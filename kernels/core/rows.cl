/* Where the items of each row of a cltick_rows are. c->count is the number of rows.
 *
 *   Arrays      offsets, if ROWS_BY_OFFSETS
 *   Arguments   row_span; without offsets row_length; and unless ROWS_CONSECUTIVE, row_inner,
 *               row_inner_reciprocal, row_item_step and row_outer_step
 *   Build keys  ROWS_BY_OFFSETS; ROWS_CONSECUTIVE, if items are neighbours and each row begins
 *               where the one before it ends, as with offsets */

#ifndef CORE_ROWS_CL
#define CORE_ROWS_CL

/* `length` items, from the place `first`. Whatever the offsets hold, they are within the arrays. */
typedef struct {
    ulong first, length;
} extent_t;

#if ROWS_CONSECUTIVE
#define ROW_ITEM_STEP(c) ((void)(c), (ulong)1)
#else
#define ROW_ITEM_STEP(c) ((c)->arg.row_item_step)
#endif

/* Far quicker than dividing. `reciprocal` is ULONG_MAX / divisor. */
INLINE ulong quotient_of(ulong number, ulong divisor, ulong reciprocal)
{
    ulong quotient = mul_hi(number, reciprocal);
    return quotient + (number - quotient * divisor >= divisor);
}

/* The place of the row's first item. With ROWS_CONSECUTIVE, `row` may be c->count. */
INLINE ulong row_first(const call_t *c, ulong row)
{
#if ROWS_BY_OFFSETS
    return min((ulong)max(offsets_get(c, row), (offsets_component)0), c->arg.row_span);
#elif ROWS_CONSECUTIVE
    return row * c->arg.row_length;
#else
    ulong outer = quotient_of(row, c->arg.row_inner, c->arg.row_inner_reciprocal);
    return outer * c->arg.row_outer_step + (row - outer * c->arg.row_inner);
#endif
}

INLINE extent_t row_extent(const call_t *c, ulong row)
{
    ulong first = row_first(c, row);
#if ROWS_BY_OFFSETS
    extent_t extent = {first, max(row_first(c, row + 1), first) - first};
#else
    extent_t extent = {first, c->arg.row_length};
#endif
    return extent;
}

/* The place of the row's item k. */
INLINE ulong row_place(const call_t *c, extent_t extent, ulong k)
{
    return extent.first + k * ROW_ITEM_STEP(c);
}

#endif
