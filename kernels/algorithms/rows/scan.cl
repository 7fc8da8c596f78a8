/* A scan of rows that follow each other: a scan by key, in which each row is a run.
 *
 *   Arrays      input (optional under a map), output
 *   Arguments   exclusive, rows, first_item; for a length, length_reciprocal and row_pattern; for
 *               offsets on groups, the region `first_rows`
 *   Build keys  those of core/rows.cl, collective/prelude.cl and algorithms/keyed/keyed.cl */
#include "core/rows.cl"

#define RUNS_ARE_ROWS

INLINE ulong row_count(const call_t *c)
{
    return min(c->arg.rows, DEVICE_COUNT(c));
}

/* The engine's count is of items, from item 0. So the arrays are made to begin with the first row.
 */
INLINE ulong call_cover_rows(call_t *c)
{
    if (!c->arg.rows)
        return 0;
    ulong first = c->arg.first_item = row_first(c, 0);
#ifdef input_TYPE
    c->arg.input_start += first * (input_TYPE == TYPE_BIT ? 1 : input_step(c));
#endif
    c->arg.output_start += first * output_step(c);
    return max(row_first(c, row_count(c)), first) - first;
}

#undef DEVICE_COUNT
#define DEVICE_COUNT(c) call_cover_rows(c)
#define SNIPPET_INDEX(c, i) ((i) + (c)->arg.first_item)
#include "core/input.cl"

#if ROWS_BY_OFFSETS
#define COUNT_IS_READ

/* In the engine's terms. Offsets that decrease can give any number. */
INLINE ulong row_head(const call_t *c, ulong row)
{
    return row_first(c, row) - c->arg.first_item;
}
#else
/* A bit for each of the 64 items from i on that begins a row. */
INLINE ulong heads_from(const call_t *c, ulong i)
{
    ulong length = c->arg.row_length;
    ulong into = i - quotient_of(i, length, c->arg.length_reciprocal) * length;
    ulong distance = into ? length - into : 0;
    return distance < 64 ? c->arg.row_pattern << distance : 0;
}
#endif

#if CPU_ENGINE
#include "algorithms/rows/heads_cpu.cl"
#else
#include "algorithms/rows/heads_tile.cl"
#endif

#include "algorithms/keyed/keyed.cl"
