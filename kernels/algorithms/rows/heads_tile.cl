/* Where rows begin in a group's tile, as engine/tile/picks.cl would say it. */

#if ROWS_BY_OFFSETS

#include "algorithms/rows/sizes.h"
#include "collective/prelude.cl"
#include "core/hunt.cl"

/* A prelude finds the first row that begins at or after each step of the table. */
#define FIRST_ROWS(c) ((global ulong *)WORK(c, first_rows))

INLINE void first_rows_find(const call_t *c)
{
    ulong entry = get_global_id(0), i = min(entry * ROWS_TABLE_STEP, c->count);
    if (!c->count || entry >= ROWS_TABLE_ENTRIES(c->count))
        return;
    hunt_t hunt = {i != 0, i ? row_count(c) : 0, (float)i, (float)(c->count - i + 1)};
    HUNT(hunt, row, row_head(c, row), <, i)
    FIRST_ROWS(c)[entry] = hunt.low;
}

#define SCAN_PRELUDE first_rows_find

#define ROWS_TAKE_NOTES

INLINE void head_note(local uint *notes, bounds_t bounds, ulong head)
{
    ulong place = head - (ulong)bounds.first;
    if (place < (uint)bounds.end)
        atomic_or(notes + (uint)place / 32, 1u << (uint)place % 32);
}

/* Rows from .x up to .y, among which are all that begin from item `begin` up to `end`. */
INLINE ulong2 rows_near(const call_t *c, ulong begin, ulong end)
{
    ulong low = FIRST_ROWS(c)[begin / ROWS_TABLE_STEP];
    return (ulong2)(low, max(FIRST_ROWS(c)[DIVIDE_UP(end, ROWS_TABLE_STEP)], low));
}

/* The first of the rows from `low` through `high` that begins at item i or later. A hunt would take
 * too many registers beside a tile. */
INLINE ulong row_bisect(const call_t *c, ulong i, ulong low, ulong high)
{
    while (low < high) {
        ulong middle = (low + high) / 2;
        if (row_head(c, middle) < i)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

#define PLACES (ROWS * GROUP * PACK)

/* As engine/tile/prefetch.cl does for the items. */
INLINE void offsets_prefetch(const call_t *c, bounds_t bounds)
{
#if PREFETCHES && offsets_PACKED
    ulong later = (ulong)bounds.first + c->arg.ahead;
    if (LOCAL_ID == GROUP - 1 && later + PLACES <= c->count) {
        ulong2 rows = rows_near(c, later, later + PLACES);
        range_prefetch(offsets_address(c, rows.x),
                       (uint)min(rows.y - rows.x, (ulong)PLACES) * offsets_BYTES);
    }
#else
    (void)c, (void)bounds;
#endif
}

/* Leaves a bit for each place of the tile at which a row begins. */
INLINE void notes_write(const call_t *c, local uint *notes, bounds_t bounds)
{
    enum { AT_ONCE = LOADS_IN_FLIGHT > 1 ? 8 : 1 };
    for (int word = LOCAL_ID; word < DIVIDE_UP(PLACES, 32); word += GROUP)
        notes[word] = 0;
    prelude_await(c);
    ulong2 near = 0;
    if (bounds.end > bounds.begin)
        near =
            rows_near(c, (ulong)(bounds.first + bounds.begin), (ulong)(bounds.first + bounds.end));
    offsets_prefetch(c, bounds);
    ulong low = near.x, high = near.y;
    if (high - low <= 16 * (PLACES + 2 * ROWS_TABLE_STEP)) {
        uint rows = (uint)(high - low);
#pragma unroll 1
        for (uint n = (uint)LOCAL_ID; n < rows; n += AT_ONCE * GROUP) {
            ulong heads[AT_ONCE];
            FOR_UNROLLED (uint a = 0; a < AT_ONCE; a++)
                heads[a] = row_head(c, low + min(n + a * GROUP, rows - 1));
            FOR_UNROLLED (uint a = 0; a < AT_ONCE; a++)
                if (n + a * GROUP < rows)
                    head_note(notes, bounds, heads[a]);
        }
    } else {
        /* Nearly all of these rows are empty, so each item looks for its own. */
#pragma unroll 1
        for (int k = bounds.begin + LOCAL_ID; k < bounds.end; k += GROUP)
            head_note(notes, bounds,
                      row_head(c, row_bisect(c, (ulong)(bounds.first + k), low, high)));
    }
    group_barrier();
}

#endif

#define ROW_HAS_INPUT 1

typedef struct {
    input_pack input;
    /* With offsets: from bit 0 on, the pack's items that begin a row. */
    uint heads;
} row_t;

INLINE bool rows_aligned(const call_t *c, long first)
{
    return (void)c, (void)first, input_pack_aligned(c, first);
}

INLINE void row_load(const call_t *c, row_t *row, bounds_t bounds, int k, bool aligned)
{
    row->input = input_pack_load(c, bounds, k, aligned);
    row->heads = 0;
}

INLINE void row_clear(row_t *row)
{
    input_pack_clear(&row->input);
    row->heads = 0;
}

#define row_take_notes(row, notes, k) ((row)->heads = (notes)[(uint)(k) / 32] >> (uint)(k) % 32)

INLINE void row_obscure(row_t *row, uint zero)
{
    input_pack_obscure(&row->input, zero);
}

INLINE uint row_pick(const call_t *c, const row_t *row, ulong i, uint valid)
{
#if ROWS_BY_OFFSETS
    (void)c, (void)i;
    return row->heads & valid;
#else
    (void)row;
    /* The first pack may begin before item 0. */
    return (uint)heads_from(c, i + PACK * c->arg.row_length) & valid;
#endif
}
