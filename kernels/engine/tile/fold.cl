/* Folding tiles on groups.
 *
 * Each pack's sum goes to local memory, where each work-item folds a stretch of ROWS of them. That
 * keeps the operands in order, and needs just one scan across the group. */
#include "collective/group.cl"
#include "engine/tile/rows.cl"

/* Beyond what rows.cl asks, the algorithm gives this. It folds the items of a pack that are
 * `valid`, and may mark some for emitting. */
INLINE sum_t row_fold(const call_t *c, const row_t *row, ulong i, uint valid, uint *marks);

typedef struct {
#if EMITS || !COMMUTES
    /* Aligned, a wide sum takes one access, and its parts do not meet in a bank. */
    sum_t sums[ROWS * GROUP] __attribute__((aligned(16)));
#endif
#ifdef ROWS_TAKE_NOTES
    uint notes[DIVIDE_UP(TILE, 32)];
#endif
    group_t group;
} shared_t;

INLINE sum_t held_fold_row(const call_t *c, held_t *held, bounds_t bounds, int r, bool whole)
{
    uint marks = 0;
    sum_t sum =
        row_fold(c, &held->row[r], row_index(bounds, r), row_valid(bounds, r, whole), &marks);
    held_mark(held, r, marks);
    return sum;
}

#if EMITS || !COMMUTES

INLINE void tile_fold_rows(const call_t *c, local shared_t *shared, held_t *held, bounds_t bounds,
                           int rows, bool whole)
{
    if (!whole)
        held_set_apart(held, bounds, rows);
    FOR_ROWS (r)
        shared->sums[r * GROUP + LOCAL_ID] = held_fold_row(c, held, bounds, r, whole);
}

/* Loads the tile, and gives its total and the fold of what precedes this work-item's stretch. */
INLINE carry_t tile_fold(const call_t *c, local shared_t *shared, held_t *held, bounds_t bounds,
                         int rows, carry_t *total)
{
    held_load(c, held, bounds, rows);
#ifdef ROWS_TAKE_NOTES
    /* While those loads are under way, the algorithm notes a bit for each item. */
    notes_write(c, shared->notes, bounds);
    FOR_ROWS (r)
        row_take_notes(&held->row[r], shared->notes, pack_place(bounds, r));
#endif
    if (bounds_are_whole(bounds, rows))
        tile_fold_rows(c, shared, held, bounds, rows, true);
    else
        tile_fold_rows(c, shared, held, bounds, rows, false);
    if (ROWS > 1 && rows > 1)
        group_barrier();
    sum_t stretch = shared->sums[LOCAL_ID * rows];
    FOR_ROWS (r) {
        if (r > 0)
            stretch = sum_combine(c, stretch, shared->sums[LOCAL_ID * rows + r]);
    }
    return group_scan(c, &shared->group, carry_from(stretch), total);
}

#endif

#if COMMUTES

/* This work-item's part of the tile's whole packs, which lie from place `first` through `last`. */
INLINE sum_t packs_fold(const call_t *c, bounds_t bounds, int first, int last)
{
    enum { rows = ROWS };
    held_t held;
    FOR_ROWS (r)
        row_load(c, &held.row[r], bounds, clamp(pack_place(bounds, r), first, last), true);
    sum_t sum = sum_identity(c);
    FOR_ROWS (r) {
        if (pack_place(bounds, r) >= first && pack_place(bounds, r) <= last)
            sum = sum_combine(c, sum, held_fold_row(c, &held, bounds, r, true));
    }
    return sum;
}

/* Adds this work-item's part of the tile. Checking each item is slow, so only the packs at the two
 * ends do it, unless there is just one row or the arrays are misaligned. */
INLINE carry_t bounds_fold(const call_t *c, bounds_t bounds, carry_t carry)
{
    int first = DIVIDE_UP(bounds.begin, PACK) * PACK, end = bounds.end / PACK * PACK;
    bool checks_all = CHECKS_EVERY_ITEM || bounds.end <= ROW || !rows_aligned(c, bounds.first);
    if (!checks_all && first < end)
        carry = carry_combine(c, carry, carry_from(packs_fold(c, bounds, first, end - PACK)));
    int checked = checks_all ? DIVIDE_UP(bounds.end, PACK) : 1 + (first <= end);
#pragma unroll 1
    for (int n = LOCAL_ID; n < checked; n += GROUP) {
        int k = checks_all ? n * PACK : n ? end : first - PACK;
        uint valid = pack_valid(bounds, k), marks;
        if (!valid)
            continue;
        row_t row;
        row_load(c, &row, bounds, k, false);
        carry = carry_combine(
            c, carry, carry_from(row_fold(c, &row, (ulong)(bounds.first + k), valid, &marks)));
    }
    return carry;
}

#endif

/* Gives every work-item the fold of the items from `begin` up to `end` that lie in the tiles at
 * `first`, `first + step` and so on. */
INLINE carry_t tiles_fold(const call_t *c, local shared_t *shared, long first, long step,
                          ulong begin, ulong end)
{
    carry_t carry = carry_identity(c);
    for (; first < (long)end; first += step) {
        bounds_t bounds = bounds_of(first, ROWS, begin, end);
#if COMMUTES
        carry = bounds_fold(c, bounds, carry);
#else
        held_t held;
        carry_t total;
        tile_fold(c, shared, &held, bounds, ROWS, &total);
        carry = carry_combine(c, carry, total);
        group_barrier();
#endif
    }
    return COMMUTES ? group_fold(c, &shared->group, carry) : carry;
}

INLINE carry_t range_fold(const call_t *c, local shared_t *shared, ulong begin, ulong end)
{
    long first = (long)begin - (long)((begin + c->arg.shift) % PACK);
    return tiles_fold(c, shared, first, TILE, begin, end);
}

#if EMITS
#include "engine/tile/scan.cl"
#endif
