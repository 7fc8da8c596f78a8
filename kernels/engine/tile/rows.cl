/* A tile in registers. Row r is GROUP neighbouring packs, one for each work-item, so that a row's
 * accesses coalesce.
 *
 * Functions here take `rows`, a constant up to ROWS, and `whole`, a constant that says that every
 * item is real. Most tiles are whole, and compile to code without a single bounds check. */
#include "engine/tiles.cl"

/* The algorithm gives row_t, which is what a work-item holds of a row, and these: whether its
 * arrays allow aligned packs from an index on; reading the pack at place k; and pack_clear and
 * pack_obscure for each. */
INLINE bool rows_aligned(const call_t *c, long first);
INLINE void row_load(const call_t *c, row_t *row, bounds_t bounds, int k, bool aligned);
INLINE void row_clear(row_t *row);
INLINE void row_obscure(row_t *row, uint zero);

#define ROW (GROUP * PACK)
#define TILE (ROWS * ROW)
#define FOR_ROWS(r)                                                                                \
    FOR_UNROLLED (int r = 0; r < ROWS; r++)                                                        \
        if (r < rows)

typedef struct {
    row_t row[ROWS];
    /* One bit for each item, which folding may set for emitting. */
    uint marks[DIVIDE_UP(ROWS * PACK, 32)];
} held_t;

/* The real items, from `begin` up to `end`, of the tile whose place 0 is item `first`. */
INLINE bounds_t bounds_of(long first, int rows, ulong begin, ulong end)
{
    bounds_t bounds = {first, (int)max((long)begin - first, 0L),
                       (int)min((long)end - first, (long)(rows * ROW))};
    return bounds;
}

INLINE bounds_t bounds_of_tile(const call_t *c, uint tile, int rows)
{
    return bounds_of((long)tile * (rows * ROW) - (long)c->arg.shift, rows, 0, c->count);
}

/* Short tiles never count: their time goes on fetching instructions, so they have just one path. */
INLINE bool bounds_are_whole(bounds_t bounds, int rows)
{
    return !CHECKS_EVERY_ITEM && rows == ROWS && bounds.begin == 0 && bounds.end == rows * ROW;
}

/* Zero, which with HIDES_TILE_ENDS a compiler knows only of a whole tile. */
INLINE uint bounds_zero(bounds_t bounds)
{
    return HIDES_TILE_ENDS ? (uint)bounds.begin >> 31 : 0;
}

/* The place in the tile of this work-item's pack of row r. */
INLINE int pack_place(bounds_t bounds, int r)
{
    return r * ROW + (LOCAL_ID + (int)bounds_zero(bounds)) * PACK;
}

INLINE ulong row_index(bounds_t bounds, int r)
{
    return (ulong)(bounds.first + pack_place(bounds, r));
}

/* A bit for each real item of the pack at place `k`. */
INLINE uint pack_valid(bounds_t bounds, int k)
{
    return ((1u << clamp(bounds.end - k, 0, PACK)) - 1) &
           ~((1u << clamp(bounds.begin - k, 0, PACK)) - 1);
}

INLINE uint row_valid(bounds_t bounds, int r, bool whole)
{
    return whole ? WHOLE_PACK : pack_valid(bounds, pack_place(bounds, r));
}

INLINE uint held_marks(const held_t *held, int r)
{
    return held->marks[r * PACK / 32] >> r * PACK % 32 & WHOLE_PACK;
}

/* Rows must be marked in order. */
INLINE void held_mark(held_t *held, int r, uint marks)
{
    int word = r * PACK / 32, place = r * PACK % 32;
    held->marks[word] = (place ? held->marks[word] : 0) | marks << place;
}

/* Makes the compiler forget what it has computed from the rows. Otherwise it keeps every unpacked
 * item from folding to emitting, and runs out of registers. */
INLINE void held_obscure(const call_t *c, held_t *held, int rows)
{
    uint zero = EMULATES_GROUPS ? 0 : UNKNOWN_ZERO(c);
    FOR_ROWS (r)
        row_obscure(&held->row[r], PACK > 4 ? zero : 0);
    FOR_UNROLLED (int w = 0; w < DIVIDE_UP(ROWS * PACK, 32); w++) {
        if (w * 32 < rows * PACK)
            held->marks[w] ^= zero;
    }
}

/* Leaves the path that checks each item nothing in common with the other. */
INLINE void held_set_apart(held_t *held, bounds_t bounds, int rows)
{
    FOR_ROWS (r)
        row_obscure(&held->row[r], bounds_zero(bounds));
}

/* Every load is issued before any is used. */
INLINE void held_load(const call_t *c, held_t *held, bounds_t bounds, int rows)
{
    if (bounds_are_whole(bounds, rows) && rows_aligned(c, bounds.first)) {
        FOR_ROWS (r)
            row_load(c, &held->row[r], bounds, pack_place(bounds, r), true);
    } else if (bounds.end > bounds.begin) {
        FOR_ROWS (r)
            row_load(c, &held->row[r], bounds, pack_place(bounds, r), false);
        held_set_apart(held, bounds, rows);
    } else {
        FOR_ROWS (r)
            row_clear(&held->row[r]);
    }
}
