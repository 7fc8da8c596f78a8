/* A tile in registers. Row r is GROUP neighbouring packs, one for each work-item, so that a row's
 * accesses coalesce. The algorithm gives:
 *
 *   row_t          what a work-item holds of a row
 *   rows_aligned   whether the arrays that it reads allow aligned packs from an index on
 *   row_load       reads it
 *
 * Functions here take `rows`, a constant up to ROWS, and `whole`, a constant that says that every
 * item is real. Most tiles are whole, and compile to code without a single bounds check. */
#include "common/tiles.cl"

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
INLINE span_t span_of(long first, int rows, ulong begin, ulong end)
{
    span_t span = {first, (int)max((long)begin - first, 0L),
                   (int)min((long)end - first, (long)(rows * ROW))};
    return span;
}

INLINE span_t span_of_tile(const call_t *c, uint tile, int rows)
{
    return span_of((long)tile * (rows * ROW) - (long)c->word.shift, rows, 0, c->count);
}

/* Short tiles never count: their time goes on fetching instructions, so they have just one path. */
INLINE bool span_is_whole(span_t span, int rows)
{
    return rows == ROWS && span.begin == 0 && span.end == rows * ROW;
}

/* The place in the tile of this work-item's pack of row r. */
INLINE int row_place(int r)
{
    return r * ROW + LOCAL_ID * PACK;
}

INLINE ulong row_index(span_t span, int r)
{
    return (ulong)(span.first + row_place(r));
}

/* A bit for each real item of the pack at place `k`. */
INLINE uint pack_valid(span_t span, int k)
{
    return ((1u << clamp(span.end - k, 0, PACK)) - 1) &
           ~((1u << clamp(span.begin - k, 0, PACK)) - 1);
}

INLINE uint row_valid(span_t span, int r, bool whole)
{
    return whole ? WHOLE_PACK : pack_valid(span, row_place(r));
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
#if PTX
    typedef uint any_word __attribute__((may_alias));
    uint zero = UNKNOWN_ZERO(c);
    FOR_ROWS (r) {
        FOR_UNROLLED (uint w = 0; w < (PACK > 4 ? sizeof(row_t) / 4 : 0); w++)
            ((private any_word *)&held->row[r])[w] ^= zero;
    }
    FOR_UNROLLED (int w = 0; w < DIVIDE_UP(ROWS * PACK, 32); w++) {
        if (w * 32 < rows * PACK)
            held->marks[w] ^= zero;
    }
#else
    (void)c, (void)held, (void)rows;
#endif
}

/* Every load is issued before any is used. */
INLINE void held_load(const call_t *c, held_t *held, span_t span, int rows)
{
    if (span_is_whole(span, rows) && rows_aligned(c, span.first)) {
        FOR_ROWS (r)
            row_load(c, &held->row[r], span, row_place(r), true);
    } else if (span.end > span.begin) {
        FOR_ROWS (r)
            row_load(c, &held->row[r], span, row_place(r), false);
    } else {
        const row_t nothing = {0};
        FOR_ROWS (r)
            held->row[r] = nothing;
    }
}
